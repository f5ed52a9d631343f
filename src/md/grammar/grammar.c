/* grammar.c: reads the directives that make up the tree grammar, in the order they need. */
#include "md/grammar/builder.h"

static void declare_effect(GrammarBuilder *builder, const Sexp *directive) {
    Context *context = builder->context;
    if (sexp_expect(context, directive, 1, SEXP_LIST, "the effect's name and parameters") &&
        sexp_item(context, directive, 2, "a statement, or a vector of them"))
        VEC_PUSH(builder->arena, &builder->effects, (Sexp *)directive);
}

static void declare(GrammarBuilder *builder, const Sexp *directive) {
    uint32_t errors = diag_error_count(builder->context);
    if (sexp_is(directive, "define_operand"))
        operands_declare(builder, directive);
    else if (sexp_is(directive, "define_effect"))
        declare_effect(builder, directive);
    else
        constraints_declare(builder, directive);
    if (diag_error_count(builder->context) != errors)
        unsound_set_aside(builder, directive);
}

static void define(GrammarBuilder *builder, const Sexp *directive) {
    uint32_t errors = diag_error_count(builder->context);
    if (sexp_is(directive, "define_instruction"))
        instruction_define(builder, directive);
    else if (sexp_is(directive, "define_insn") || sexp_is(directive, "define_insn_and_split"))
        insn_define(builder, directive);
    if (diag_error_count(builder->context) != errors)
        unsound_set_aside(builder, directive);
}

/* Index 0 of each table means "none". */
static void reserve_null_entries(Generator *gen) {
    Arena *arena = &gen->context->arena;
    VEC_PUSH(arena, &gen->operand_types, (OperandType){.nonterminal = NO_NONTERMINAL});
    VEC_PUSH(arena, &gen->forms, (Form){0});
    VEC_PUSH(arena, &gen->patterns, (PatternNode){0});
}

static const OperandType *type_at(const Generator *gen, const Rule *rule, const PatternNode *node) {
    uint32_t operand = gen->forms.items[rule->form].first_operand + node->id;
    return &gen->operand_types.items[gen->form_operands.items[operand].type];
}

static bool is_register_like(const Generator *gen, const Rule *rule, const PatternNode *node) {
    return node->op == OP_OPERAND ? type_at(gen, rule, node)->kind != TYPE_IMMEDIATE
                                  : node->count > 0;
}

/* What the rule adds to a register to make an address, or null. */
static const PatternNode *addend_of_address(const Generator *gen, const Rule *rule) {
    const PatternNode *sum = &gen->patterns.items[rule->pattern];
    if (sum->op == OP_MEM)
        sum++;
    else if (rule->result != gen->machine.grammar.address)
        return NULL;
    bool has_base =
        sum->op == OP_PLUS && sum[1].op == OP_OPERAND && is_register_like(gen, rule, &sum[1]);
    return has_base ? &sum[2] : NULL;
}

static void widen_offsets(Machine *machine, const OperandType *offset) {
    if (offset->low < machine->least_offset)
        machine->least_offset = offset->low < INT32_MIN ? INT32_MIN : (int32_t)offset->low;
    if (offset->high > machine->most_offset)
        machine->most_offset = offset->high > INT32_MAX ? INT32_MAX : (int32_t)offset->high;
}

static const PatternNode *after_tree(const PatternNode *node) {
    for (unsigned left = 1; left; node++)
        left += node->count - 1U;
    return node;
}

/* (if_then_else CONDITION (OPERATION ...) OLD), where OLD is in the result's register. */
static bool is_predicated(const Generator *gen, const Rule *rule) {
    const PatternNode *choice = &gen->patterns.items[rule->pattern];
    if (choice->op != OP_IF_THEN_ELSE)
        return false;
    const PatternNode *arm = after_tree(choice + 1), *old = after_tree(arm);
    uint32_t operands = gen->forms.items[rule->form].first_operand;
    return arm->count > 0 && old->op == OP_OPERAND &&
           gen->form_operands.items[operands + old->id].tied == rule->result_operand;
}

/* What the optimizer wants to know of the instructions. */
static void summarize(Generator *gen) {
    Machine *machine = &gen->machine;
    machine->has_conditional_move =
        machine->grammar.by_root[OP_IF_THEN_ELSE][machine->layout.word_mode].count > 0;
    machine->has_flags = gen->grammar_builder->flag_tests.count > 0;
    machine->has_skips = gen->grammar_builder->skips.count > 0;
    VEC_FOR_EACH (rule, &gen->rules) {
        machine->has_predicates |= is_predicated(gen, rule);
        const PatternNode *addend = addend_of_address(gen, rule);
        if (addend && is_register_like(gen, rule, addend))
            machine->has_indexed_addressing = true;
        else if (addend && addend->op == OP_OPERAND)
            widen_offsets(machine, type_at(gen, rule, addend));
    }
}

void gen_read_grammar(Generator *gen) {
    Context *context = gen->context;
    GrammarBuilder *builder = ARENA_NEW(&context->arena, GrammarBuilder);
    *builder = (GrammarBuilder){.gen = gen, .context = context, .arena = &context->arena};
    gen->grammar_builder = builder;
    gen->machine.grammar.nonterminal_count = NT_FIRST_CHOICE;
    gen->machine.grammar.address = NO_NONTERMINAL;
    reserve_null_entries(gen);

    VEC_FOR_EACH (directive, &gen->directives)
        declare(builder, *directive);
    constraints_finish(builder);
    VEC_FOR_EACH (directive, &gen->directives)
        if (!unsound_is_aside(builder, *directive))
            define(builder, *directive);
    skips_derive(builder);
    constants_derive(builder);
    inverted_derive(builder);
    flags_derive_compares(builder);
    chains_derive(builder);
    gen_pair_classes(gen);
    control_link_inverses(builder);
    store_rule_index(builder);
    summarize(gen);
}
