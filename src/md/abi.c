/* abi.c: define_abi and define_convention. */
#include "md/generator.h"

static unsigned integer_bank(const Generator *gen) {
    return gen->machine.bank_of_mode[gen->machine.layout.word_mode];
}

static void read_list(Generator *gen, const Sexp *names, RegisterList *list, bool is_first) {
    if (names->count > MAX_LISTED_REGISTERS) {
        diag_error(gen->context, names->loc, "a list has at most %d registers",
                   MAX_LISTED_REGISTERS);
        return;
    }
    for (uint32_t i = 0; i < names->count; i++) {
        HardReg reg = gen_register(gen, names->items[i]);
        if (reg == NO_REG)
            continue;
        uint8_t bank = gen->registers.items[reg].bank;
        if (list->count > 0 && bank != list->bank)
            diag_error(gen->context, names->items[i]->loc, "a list's registers share one bank");
        list->bank = bank;
        list->registers[list->count++] = reg;
    }
    if (is_first && list->count > 0 && list->bank != integer_bank(gen))
        diag_error(gen->context, names->loc, "the first list is for integers; it may be []");
}

/* The word "stack" may end the lists, to say what is always so. */
static void read_lists(Generator *gen, const Sexp *clause, RegisterLists *lists) {
    for (uint32_t i = 1; clause && i < clause->count; i++) {
        const Sexp *item = clause->items[i];
        if (i == clause->count - 1 && sexp_is(clause, "arguments") &&
            strcmp(item->text, "stack") == 0)
            return;
        if (item->kind != SEXP_VECTOR)
            diag_error(gen->context, item->loc, "expected registers in brackets");
        else if (lists->count == MAX_REGISTER_LISTS)
            diag_error(gen->context, item->loc, "there are at most %d lists", MAX_REGISTER_LISTS);
        else {
            read_list(gen, item, &lists->lists[lists->count], lists->count == INTEGER_LIST);
            lists->count++;
        }
    }
}

/* Whether the clause is there with the second of two words. */
static bool read_choice(Generator *gen, const Sexp *directive, const char *head, const char *usual,
                        const char *other) {
    const Sexp *clause = sexp_find(directive, head);
    return clause && gen_keyword(gen, clause, 1, (const char *const[]){usual, other, NULL}) == 1;
}

static void read_private_routines(Generator *gen, const Sexp *clause) {
    const char *names = " ";
    for (uint32_t i = 1; clause && i < clause->count; i++)
        if (sexp_expect(gen->context, clause, i, SEXP_STRING, "a routine's name in quotes"))
            names = arena_printf(&gen->context->arena, "%s%s ", names, clause->items[i]->text);
    gen->machine.convention.private_routines = clause ? gen_text(gen, names) : 0;
}

static void read_aggregates(Generator *gen, const Sexp *directive) {
    static const char *const policies[] = {"by_reference", "on_stack", "in_words", NULL};
    Convention *convention = &gen->machine.convention;
    const Sexp *clause = sexp_find(directive, "aggregates");
    if (clause)
        convention->aggregates = (Passing)gen_keyword(gen, clause, 1, policies);
    convention->returns_aggregates_in_words =
        convention->aggregates == PASS_IN_WORDS &&
        !read_choice(gen, directive, "aggregate_results", "alike", "in_memory");
    if ((clause = sexp_find(directive, "word_limit")))
        convention->word_limit = (uint8_t)gen_integer(gen, clause, 1, 1, UINT8_MAX);
    clause = sexp_find(directive, "classify");
    if (clause && sexp_expect(gen->context, clause, 1, SEXP_CODE, "C in braces")) {
        buffer_text(&gen->declarations, "#include \"target/classify.h\"\n");
        convention->classifier = gen_fragment(
            gen, "AbiQuery *query = subject; const AbiType *type = query->type;", clause->items[1]);
    }
}

static void read_stack_arguments(Generator *gen, const Sexp *directive) {
    Convention *convention = &gen->machine.convention;
    static const char *const overflows[] = {"split", "whole", "rest", NULL};
    const Sexp *overflow = sexp_find(directive, "overflow");
    unsigned extent = overflow ? gen_keyword(gen, overflow, 1, overflows) : 0;
    convention->overflows_whole = extent >= 1;
    convention->overflows_for_good = extent == 2;
    convention->stack_slot = gen_alignment(gen, directive, "stack_slot", convention->stack_slot);
    convention->aligns_named_pairs = read_choice(gen, directive, "aligned_pairs", "unnamed", "all");
    uint16_t align = gen_alignment(gen, directive, "max_argument_align", 1);
    if (align > convention->max_stack_align)
        convention->max_stack_align = align;
    convention->max_aggregate_align =
        gen_alignment(gen, directive, "max_aggregate_align", convention->max_stack_align);
    const Sexp *clause = sexp_find(directive, "reserved_stack");
    if (clause)
        convention->reserved_stack = (uint16_t)gen_integer(gen, clause, 1, 0, 4096);
}

static void read_extension(Generator *gen, const Sexp *clause) {
    Mode mode = clause ? gen_mode_item(gen, clause, 1) : MODE_VOID;
    if (mode && (!mode_is_int(mode) || mode > gen->machine.layout.word_mode))
        diag_error(gen->context, clause->items[1]->loc, "expected an integer mode, a word at most");
    else if (mode)
        gen->machine.convention.extension = mode;
}

static HardReg read_register(Generator *gen, const Sexp *clause) {
    const Sexp *name = clause ? sexp_item(gen->context, clause, 1, "a register") : NULL;
    return name ? gen_register(gen, name) : NO_REG;
}

static void read_registers_kept(Generator *gen, const Sexp *directive) {
    const Sexp *saved = sexp_find(directive, "callee_saved");
    for (uint32_t i = 1; saved && i < saved->count; i++)
        gen->machine.callee_saved =
            regset_or(gen->machine.callee_saved, gen_register_set(gen, saved->items[i]));
    const Sexp *clause = sexp_find(directive, "return_address");
    if (!clause)
        diag_error(gen->context, directive->loc,
                   "define_abi needs (return_address REGISTER) or (return_address stack)");
    else if (clause->count < 2 || strcmp(clause->items[1]->text, "stack") != 0)
        gen->machine.link_register = read_register(gen, clause);
    if (gen->machine.link_register != NO_REG && clause && clause->count > 2)
        gen->machine.convention.return_offset = (uint8_t)gen_integer(gen, clause, 2, 0, UINT8_MAX);
}

static void read_variadic(Generator *gen, const Sexp *directive) {
    Convention *convention = &gen->machine.convention;
    static const char *const styles[] = {"pointer", "save_area", "stack", NULL};
    bool has_registers = convention->arguments.lists[INTEGER_LIST].count > 0;
    bool is_contiguous = gen->machine.link_register != NO_REG && !convention->overflows_whole &&
                         convention->aggregates != PASS_ON_STACK;
    const Sexp *clause = sexp_find(directive, "variadic");
    if (clause)
        convention->variadic = (VariadicStyle)gen_keyword(gen, clause, 1, styles);
    else if (has_registers && !is_contiguous)
        convention->variadic = VARIADIC_STACK;
    bool has_area = convention->variadic == VARIADIC_SAVE_AREA;
    convention->count_register = read_register(gen, sexp_find(directive, "variadic_count"));
    convention->overflows_whole |= has_area && !sexp_find(directive, "overflow");
    if (has_area && !convention->overflows_whole)
        diag_error(gen->context, directive->loc, "(variadic save_area) needs (overflow whole)");
    if (convention->variadic == VARIADIC_POINTER && has_registers && !is_contiguous)
        diag_error(gen->context, directive->loc,
                   "saved argument registers would not run on into the stack arguments: "
                   "this convention needs (variadic save_area) or (variadic stack)");
}

static void declare_va_list(Generator *gen) {
    const Convention *convention = &gen->machine.convention;
    Arena *arena = &gen->context->arena;
    const char *declaration = "typedef void *__builtin_va_list;";
    if (convention->variadic == VARIADIC_SAVE_AREA)
        declaration = arena_printf(arena,
                                   "typedef struct __va_list_tag { unsigned __offsets[%u]; "
                                   "void *__stack, *__area; } __builtin_va_list[1];",
                                   convention->arguments.count);
    gen->machine.prelude = gen_text(
        gen, arena_printf(arena, "%s%s\n", gen->strings.items + gen->machine.prelude, declaration));
}

static void read_result_address(Generator *gen, const Sexp *clause) {
    static const char *const fates[] = {"lost", "returned", "popped", NULL};
    unsigned fate = clause ? gen_keyword(gen, clause, 1, fates) : 0;
    gen->machine.convention.returns_result_address = fate >= 1;
    gen->machine.convention.pops_result_address = fate == 2;
}

static void read_convention(Generator *gen, const Sexp *directive) {
    static const char *const clauses[] = {"arguments",
                                          "results",
                                          "aggregates",
                                          "aggregate_results",
                                          "word_limit",
                                          "classify",
                                          "result_address",
                                          "overflow",
                                          "word_order",
                                          "result_words",
                                          "stack_slot",
                                          "saved_arguments",
                                          "divmod_routines",
                                          "private_routines",
                                          "aligned_pairs",
                                          "max_argument_align",
                                          "max_aggregate_align",
                                          "reserved_stack",
                                          "extend",
                                          "variadic",
                                          "variadic_count",
                                          "float_arguments",
                                          "entry_address",
                                          "callee_saved",
                                          "return_address",
                                          NULL};
    Convention *convention = &gen->machine.convention;
    sexp_check_clauses(gen->context, directive, 1, clauses);
    read_lists(gen, sexp_find(directive, "arguments"), &convention->arguments);
    read_lists(gen, sexp_find(directive, "results"), &convention->results);
    read_result_address(gen, sexp_find(directive, "result_address"));
    convention->floats_must_lead = read_choice(gen, directive, "float_arguments", "any", "leading");
    convention->reverses_words = read_choice(gen, directive, "word_order", "listed", "reversed");
    convention->rounds_results =
        read_choice(gen, directive, "result_words", "exact", "power_of_two");
    convention->entry_register = read_register(gen, sexp_find(directive, "entry_address"));
    if (sexp_find(directive, "divmod_routines"))
        convention->divmod_mode = gen_mode_item(gen, sexp_find(directive, "divmod_routines"), 1);
    read_private_routines(gen, sexp_find(directive, "private_routines"));
    read_aggregates(gen, directive);
    read_stack_arguments(gen, directive);
    read_extension(gen, sexp_find(directive, "extend"));
    read_registers_kept(gen, directive);
    read_variadic(gen, directive);
}

void gen_read_abi(Generator *gen) {
    const DataLayout *layout = &gen->machine.layout;
    gen->machine.convention = (Convention){.extension = layout->word_mode,
                                           .stack_slot = layout->mode_size[layout->word_mode],
                                           .max_stack_align = layout->mode_size[layout->word_mode],
                                           .count_register = NO_REG,
                                           .entry_register = NO_REG};
    const Sexp *directive = gen_find_directive(gen, "define_abi");
    if (directive)
        read_convention(gen, directive);
    declare_va_list(gen);
}

static void read_named_convention(Generator *gen, const Sexp *directive) {
    static const char *const clauses[] = {"arguments", "reserved_stack", "preserved", NULL};
    const Sexp *name =
        sexp_expect(gen->context, directive, 1, SEXP_STRING, "an attribute in quotes");
    if (!name)
        return;
    sexp_check_clauses(gen->context, directive, 2, clauses);
    NamedConvention convention = {.attribute = gen_text(gen, name->text),
                                  .is_usual = directive->count == 2};
    read_lists(gen, sexp_find(directive, "arguments"), &convention.arguments);
    const Sexp *clause = sexp_find(directive, "reserved_stack");
    if (clause)
        convention.reserved_stack = (uint16_t)gen_integer(gen, clause, 1, 0, 4096);
    clause = sexp_find(directive, "preserved");
    for (uint32_t i = 1; clause && i < clause->count; i++)
        convention.preserved =
            regset_or(convention.preserved, gen_register_set(gen, clause->items[i]));
    VEC_PUSH(&gen->context->arena, &gen->named_conventions, convention);
}

void gen_read_named_conventions(Generator *gen) {
    VEC_FOR_EACH (directive, &gen->directives)
        if (sexp_is(*directive, "define_convention"))
            read_named_convention(gen, *directive);
}
