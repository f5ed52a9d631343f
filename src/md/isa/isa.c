/* isa.c: the order in which the ISA's tables are made, define_directive and define_padding. */
#include "md/isa/builder.h"

enum { MAX_FLAGS = 16 };

const Target *isa_view(IsaBuilder *b) {
    Generator *gen = b->gen;
    gen->isa_terms.items = b->terms.terms.items;
    gen->isa_terms.count = b->terms.terms.count;
    b->view.machine = &gen->machine;
#define TABLE(Type, name)                                                                          \
    b->view.name = gen->name.items;                                                                \
    b->view.name##_count = gen->name.count;
#include "target/tables.def"
#undef TABLE
    return &b->view;
}

uint16_t flag_bit(IsaBuilder *b, const Sexp *clause) {
    const Sexp *name = sexp_expect(b->context, clause, 1, SEXP_NAME, "the name of a flag");
    if (!name)
        return 0;
    uint32_t index = 0;
    while (index < b->flags.count && strcmp(b->flags.items[index], name->text) != 0)
        index++;
    if (index == MAX_FLAGS) {
        diag_error(b->context, name->loc, "the assembler has at most %d flags", MAX_FLAGS);
        return 0;
    }
    if (index == b->flags.count)
        VEC_PUSH(b->arena, &b->flags, name->text);
    return (uint16_t)(1U << index);
}

static void read_directive(IsaBuilder *b, const Sexp *list) {
    static const char *const actions[] = {"set", "clear", "push", "pop", "ignore", "same_as", NULL};
    const Sexp *text = sexp_expect(b->context, list, 1, SEXP_STRING, "the directive in quotes");
    if (!text)
        return;
    if (text->text[0] != '.')
        diag_error(b->context, text->loc, "a directive starts with a dot");
    sexp_check_clauses(b->context, list, 2, actions);
    IsaDirective directive = {.text = gen_text(b->gen, text->text),
                              .pushes = sexp_find(list, "push") != NULL,
                              .pops = sexp_find(list, "pop") != NULL,
                              .ignores_rest = sexp_find(list, "ignore") != NULL};
    for (uint32_t i = 2; i < list->count; i++) {
        if (sexp_is(list->items[i], "set"))
            directive.sets |= flag_bit(b, list->items[i]);
        else if (sexp_is(list->items[i], "clear"))
            directive.clears |= flag_bit(b, list->items[i]);
        else if (sexp_is(list->items[i], "same_as") &&
                 sexp_expect(b->context, list->items[i], 1, SEXP_STRING, "a directive in quotes"))
            directive.synonym = gen_text(b->gen, list->items[i]->items[1]->text);
    }
    VEC_PUSH(b->arena, &b->gen->isa_directives, directive);
}

static void read_no_op(IsaBuilder *b, const Sexp *units) {
    const Target *target = isa_view(b);
    unsigned unit = isa_unit_octets(target);
    IsaNoOp no_op = {.length = (uint8_t)(units->count * unit)};
    if (units->count != b->gen->isa_no_ops.count + 1 || units->count * unit > sizeof no_op.octets) {
        diag_error(b->context, units->loc,
                   "each no-op has one unit more than the one before, up to %zu octets",
                   sizeof no_op.octets);
        return;
    }
    for (uint32_t i = 0; i < units->count; i++)
        isa_store(target, no_op.octets + (size_t)i * unit, unit,
                  (uint64_t)gen_integer(b->gen, units, i, 0,
                                        (int64_t)(isa_low_mask(unit * 8) & INT64_MAX)));
    VEC_PUSH(b->arena, &b->gen->isa_no_ops, no_op);
}

static void read_padding(IsaBuilder *b) {
    const Sexp *list = gen_find_directive(b->gen, "define_padding");
    for (uint32_t i = 1; list && i < list->count; i++)
        if (sexp_expect(b->context, list, i, SEXP_VECTOR, "a no-op's units in [ ]"))
            read_no_op(b, list->items[i]);
    b->gen->machine.isa.padding = template_build(b, &(TemplateSource){.text = "nop"});
}

static void read_directives(IsaBuilder *b) {
    VEC_FOR_EACH (directive, &b->gen->directives)
        if (sexp_is(*directive, "define_directive"))
            read_directive(b, *directive);
}

/* The system's linker takes no object without its ELF machine number. */
static bool has_encodings(const Generator *gen) {
    if (gen->machine.triple && !gen->machine.elf.machine)
        return false;
    VEC_FOR_EACH (directive, &gen->directives)
        if (sexp_is(*directive, "define_instruction") && sexp_find(*directive, "encoding"))
            return true;
    return false;
}

void gen_read_isa(Generator *gen) {
    if (!gen->grammar_builder || !has_encodings(gen))
        return;
    Arena *arena = &gen->context->arena;
    IsaBuilder b = {.gen = gen,
                    .grammar = gen->grammar_builder,
                    .context = gen->context,
                    .arena = arena,
                    .terms.arena = arena};
    /* What may exist under any options counts. */
    b.view.conditions = memset(ARENA_RAW(arena, bool, UINT16_MAX), true, UINT16_MAX);
    gen->machine.isa.has_encodings = true;
    VEC_PUSH(arena, &b.flags, "full_size");
    VEC_PUSH(arena, &b.flags, "fixed_size");
    VEC_PUSH(arena, &gen->isa_templates, (IsaRange){0});

    void (*const checks[])(IsaBuilder *) = {decoding_build, lexicon_build, spellings_build,
                                            far_branches_derive, read_directives};
    void (*const steps[])(IsaBuilder *) = {relocations_build, forms_match, read_padding,
                                           interrupts_read, shortenings_derive};
    shorthands_declare(&b);
    entries_read(&b);
    relocations_read_functions(&b);
    /* The first few pass over an instruction that has a mistake. The rest would miss it. */
    for (size_t i = 0; i < COUNT_OF(checks) && !b.has_unsound_choice; i++)
        checks[i](&b);
    for (size_t i = 0; i < COUNT_OF(steps) && diag_error_count(gen->context) == 0; i++)
        steps[i](&b);
    isa_view(&b);
}
