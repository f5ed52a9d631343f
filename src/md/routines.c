/* routines.c: define_routine. */
#include "md/generator.h"

static void add_parameter(Generator *gen, Routine *routine, const Sexp *name) {
    Text text = gen_text(gen, name->text);
    bool is_taken = !text || gen_find_register(gen, name->text) != NO_REG;
    for (unsigned i = 0; i < routine->parameter_count; i++)
        is_taken |= routine->parameters[i] == text;
    if (is_taken)
        diag_error(gen->context, name->loc, "'%s' cannot name a parameter here", name->text);
    else if (routine->parameter_count == MAX_ROUTINE_PARAMETERS)
        diag_error(gen->context, name->loc, "a routine has at most %d parameters",
                   MAX_ROUTINE_PARAMETERS);
    else
        routine->parameters[routine->parameter_count++] = text;
}

/* (define_routine "name@parameter@parameter" "assembly" (section "name")) */
static void read_routine(Generator *gen, const Sexp *directive) {
    Context *context = gen->context;
    const Sexp *head = sexp_expect(context, directive, 1, SEXP_STRING, "a name in quotes");
    const Sexp *body =
        head ? sexp_expect(context, directive, 2, SEXP_STRING, "assembly in quotes") : NULL;
    if (!body)
        return;
    SexpVec words = sexp_split(&context->arena, head, '@');
    SourcePlace place = source_place(context, body->loc);
    Routine routine = {.name = gen_text(gen, words.count ? words.items[0]->text : ""),
                       .text = gen_text(gen, body->text),
                       .file = gen_text(gen, basename(place.path)),
                       .line = place.line};
    sexp_check_clauses(context, directive, 3, (const char *[]){"section", NULL});
    const Sexp *section = sexp_find(directive, "section");
    if (section && sexp_expect(context, section, 1, SEXP_STRING, "a name in quotes"))
        routine.section = gen_text(gen, section->items[1]->text);
    for (uint32_t i = 1; i < words.count; i++)
        add_parameter(gen, &routine, words.items[i]);
    if (!routine.name)
        diag_error(context, head->loc, "expected the routine's name");
    VEC_FOR_EACH (other, &gen->routines)
        if (other->name == routine.name && other->parameter_count == routine.parameter_count)
            diag_error(context, head->loc, "routine '%s' is defined twice", head->text);
    VEC_PUSH(&context->arena, &gen->routines, routine);
}

void gen_read_routines(Generator *gen) {
    VEC_FOR_EACH (directive, &gen->directives)
        if (sexp_is(*directive, "define_routine"))
            read_routine(gen, *directive);
}
