/* generator.c: the order of the generator's parts, and the helpers that they share. */
#include "md/generator.h"

#include <inttypes.h>

/* Each is read by one of the parts. Any other would be ignored, so it is refused. */
static const char *const known_directives[] = {
    "define_constants",
    "define_c",
    "define_machine",
    "define_prelude",
    "define_memory",
    "define_device",
    "define_reset",
    "define_interrupts",
    "define_linker",
    "define_elf",
    "define_option",
    "define_tuning",
    "define_toolchain",
    "define_registers",
    "define_register_class",
    "define_abi",
    "define_convention",
    "define_frame",
    "define_handler",
    "define_assembler",
    "define_operand_modifier",
    "define_operand",
    "define_relocation",
    "define_elf_relocation",
    "define_alias",
    "define_encoding",
    "define_padding",
    "define_directive",
    "define_effect",
    "define_predicate",
    "define_constraint",
    "define_register_constraint",
    "define_instruction",
    "define_insn",
    "define_expand",
    "define_split",
    "define_insn_and_split",
    "define_peephole2",
    "define_attr",
    "define_delay",
    "define_routine",
    "define_automaton",
    "automata_option",
    "define_cpu_unit",
    "define_query_cpu_unit",
    "define_reservation",
    "define_insn_reservation",
    "define_bypass",
    "exclusion_set",
    "presence_set",
    "absence_set",
    "final_presence_set",
    "final_absence_set",
    "define_function_unit",
    NULL,
};

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

/* A misspelt directive is read as the one that was meant, so that the rest can be checked. */
static void report_directive(Generator *gen, Sexp *directive) {
    Spelling search = spelling_start(sexp_head(directive));
    for (const char *const *name = known_directives; *name; name++)
        spelling_consider(&search, *name);
    for (const char *const *name = md_reader_directives; *name; name++)
        spelling_consider(&search, *name);
    diag_error(gen->context, directive->loc, "unknown directive '%s'%s", search.wrong,
               spelling_hint(&gen->context->arena, &search));
    if (search.best && is_among(search.best, known_directives))
        directive->items[0] =
            sexp_atom(&gen->context->arena, SEXP_NAME, directive->loc, search.best);
    else if (search.best)
        gen->lacks_foundation = true;
}

static void check_directives(Generator *gen) {
    VEC_FOR_EACH (directive, &gen->directives)
        if (!is_among(sexp_head(*directive), known_directives))
            report_directive(gen, *directive);
}

static void read_conventions(Generator *gen) {
    uint32_t errors = diag_error_count(gen->context);
    gen_read_cases(gen, "define_abi", gen_read_abi);
    gen_read_named_conventions(gen);
    gen_read_cases(gen, "define_frame", gen_read_frame);
    gen_read_handlers(gen);
    if (diag_error_count(gen->context) == errors)
        gen_check_convention(gen);
    gen_read_cases(gen, "define_assembler", gen_read_syntax);
}

/* Without registers, a description serves only to check C against its data layout. */
static void read_patterns(Generator *gen) {
    if (gen->banks.count == 0)
        return;
    gen_read_grammar(gen);
    gen_read_transforms(gen);
}

static void run_steps(Generator *gen) {
    static void (*const steps[])(Generator *) = {
        gen_read_machine,  gen_read_options,     gen_read_attributes, gen_read_toolchain,
        gen_read_memories, gen_read_registers,   gen_read_devices,    read_conventions,
        read_patterns,     gen_store_attributes, gen_read_pipeline,   gen_read_delays,
        gen_read_routines, gen_read_isa};
    for (size_t i = 0; i < COUNT_OF(steps) && !gen->lacks_foundation; i++)
        steps[i](gen);
}

bool gen_read_all(Generator *gen, Context *context, const Description *description) {
    uint32_t errors = diag_error_count(context);
    *gen = (Generator){.context = context};
    diag_hide_repeats(context, true); /* an iterator's copies share their mistakes */
    gen->directives = md_expand(context, description->directives);
    gen->lacks_foundation = diag_error_count(context) != errors;
    VEC_PUSH(&context->arena, &gen->strings, '\0');
    check_directives(gen);
    if (!gen_find_directive(gen, "define_machine")) {
        diag_error(context, description->files.items[0]->start,
                   "the description has no define_machine");
        gen->lacks_foundation = true;
    }
    run_steps(gen);
    diag_hide_repeats(context, false);
    return diag_error_count(context) == errors;
}

void gen_free(Generator *gen) {
    buffer_free(&gen->declarations);
}

Text gen_text(Generator *gen, const char *text) {
    if (!*text)
        return 0;
    Arena *arena = &gen->context->arena;
    Name name = name_of(&gen->context->names, text);
    Text offset = map_get(&gen->text_of_name, name);
    if (offset)
        return offset;
    offset = gen->strings.count;
    size_t size = strlen(text) + 1;
    VEC_RESERVE(arena, &gen->strings, offset + size);
    memcpy(gen->strings.items + offset, text, size);
    gen->strings.count += (uint32_t)size;
    map_put(arena, &gen->text_of_name, name, offset);
    return offset;
}

const Sexp *gen_find_directive(Generator *gen, const char *head) {
    const Sexp *first = NULL;
    VEC_FOR_EACH (directive, &gen->directives) {
        if (!sexp_is(*directive, head))
            continue;
        if (first) {
            diag_error(gen->context, (*directive)->loc, "a description has only one %s", head);
            diag_note(gen->context, first->loc, "the first is here");
            break;
        }
        first = *directive;
    }
    return first;
}

int64_t gen_integer(Generator *gen, const Sexp *list, uint32_t index, int64_t low, int64_t high) {
    const Sexp *item = sexp_expect(gen->context, list, index, SEXP_INT, "an integer");
    if (item && item->value >= low && item->value <= high)
        return item->value;
    if (item)
        diag_error(gen->context, item->loc, "expected an integer from %" PRId64 " to %" PRId64, low,
                   high);
    return low;
}

uint16_t gen_alignment(Generator *gen, const Sexp *directive, const char *head, uint16_t usual) {
    const Sexp *clause = sexp_find(directive, head);
    if (!clause)
        return usual;
    int64_t align = gen_integer(gen, clause, 1, 1, 1 << 15);
    if (align & (align - 1))
        diag_error(gen->context, clause->items[1]->loc, "an alignment is a power of two");
    return (uint16_t)align;
}

unsigned gen_keyword(Generator *gen, const Sexp *list, uint32_t index, const char *const *words) {
    const char *given = index < list->count ? list->items[index]->text : "";
    const char *known = "one of:";
    for (unsigned i = 0; words[i]; i++) {
        if (strcmp(words[i], given) == 0)
            return i;
        known = arena_printf(&gen->context->arena, "%s %s", known, words[i]);
    }
    const Sexp *item = sexp_item(gen->context, list, index, known);
    if (item)
        diag_error(gen->context, item->loc, "expected %s%s", known,
                   spelling_hint_among(&gen->context->arena, given, words));
    return 0;
}

Mode gen_mode(Generator *gen, SourceLoc loc, const char *name) {
    Mode mode;
    if (mode_from_rtl_name(name, gen->machine.layout.unit_bits, &mode))
        return mode;
    diag_error(gen->context, loc, "unknown mode '%s'", name);
    diag_note(gen->context, NO_LOC,
              "QI, HI, SI and DI are integers of 1, 2, 4 and 8 units, SF and DF are floats, and BI "
              "is a flag");
    return MODE_VOID;
}

Mode gen_mode_item(Generator *gen, const Sexp *list, uint32_t index) {
    const Sexp *name = sexp_expect(gen->context, list, index, SEXP_NAME, "a mode");
    return name ? gen_mode(gen, name->loc, name->text) : MODE_VOID;
}

uint16_t gen_condition(Generator *gen, const Sexp *expression) {
    if (expression->kind != SEXP_STRING) {
        diag_error(gen->context, expression->loc, "expected a C condition in quotes");
        return 0;
    }
    if (!expression->text[strspn(expression->text, " \t\n")])
        return 0;
    for (uint32_t i = 0; i < gen->conditions.count; i++)
        if (strcmp(gen->conditions.items[i]->text, expression->text) == 0)
            return (uint16_t)(i + 1);
    if (gen->conditions.count == UINT16_MAX)
        diag_fatal(gen->context, expression->loc, "more than %d conditions", UINT16_MAX);
    VEC_PUSH(&gen->context->arena, &gen->conditions, expression);
    return (uint16_t)gen->conditions.count;
}

FragmentId gen_fragment(Generator *gen, const char *prologue, const Sexp *code) {
    if (code->kind != SEXP_STRING && code->kind != SEXP_CODE) {
        diag_error(gen->context, code->loc, "expected C, in braces or in quotes");
        return 0;
    }
    for (uint32_t i = 0; i < gen->fragments.count; i++) {
        const Fragment *other = &gen->fragments.items[i];
        if (other->code->loc == code->loc && strcmp(other->code->text, code->text) == 0 &&
            strcmp(other->prologue, prologue) == 0)
            return (FragmentId)(i + 1);
    }
    if (gen->fragments.count == UINT16_MAX)
        diag_fatal(gen->context, code->loc, "more than %d fragments of C", UINT16_MAX);
    Arena *arena = &gen->context->arena;
    VEC_PUSH(arena, &gen->fragments,
             (Fragment){arena_strndup(arena, prologue, strlen(prologue)), code});
    return (FragmentId)gen->fragments.count;
}

Text gen_words(Generator *gen, const Sexp *directive, const char *head) {
    Context *context = gen->context;
    const Sexp *clause = sexp_find(directive, head);
    const char *words = "";
    for (uint32_t i = 1; clause && i < clause->count; i++) {
        const Sexp *word = sexp_expect(context, clause, i, SEXP_STRING, "a word in quotes");
        if (word)
            words = arena_printf(&context->arena, "%s%s%s", words, *words ? " " : "", word->text);
    }
    return gen_text(gen, words);
}
