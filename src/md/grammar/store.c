/* store.c: puts forms, patterns and rules into the plug-in's tables. */
#include "md/grammar/builder.h"

#include "base/buffer.h"

uint32_t store_pattern(Generator *gen, const Rtx *x) {
    uint32_t start = gen->patterns.count;
    PatternNode node = {x->op, x->mode, x->count, x->id, x->value};
    VEC_PUSH(&gen->context->arena, &gen->patterns, node);
    for (unsigned i = 0; i < x->count; i++)
        store_pattern(gen, x->kids[i]);
    return start;
}

static uint8_t effects_of(const Rtx *x) {
    uint8_t flags = (op_is(x->op, OPF_READS) ? FORM_READS : 0) |
                    (op_is(x->op, OPF_WRITES) ? FORM_WRITES : 0) |
                    (op_is(x->op, OPF_EFFECT) ? FORM_EFFECT : 0);
    if (x->op == OP_SET && x->kids[0]->op == OP_MEM)
        return FORM_WRITES | effects_of(x->kids[1]);
    for (unsigned i = 0; i < x->count; i++)
        flags |= effects_of(x->kids[i]);
    return flags;
}

static void note_commuting_operand(Form *form, const Draft *draft) {
    const Rtx *meaning = draft->meaning;
    if (meaning->op != OP_PARALLEL || meaning->count != 1 || meaning->kids[0]->op != OP_SET)
        return;
    const Rtx *value = meaning->kids[0]->kids[1];
    if (!op_is(value->op, OPF_COMMUTES) || value->kids[0]->op != OP_OPERAND ||
        value->kids[1]->op != OP_OPERAND)
        return;
    for (unsigned i = 0; i < 2; i++) {
        if (draft->operands[value->kids[i]->id].tied != NO_OPERAND &&
            draft->operands[value->kids[!i]->id].tied == NO_OPERAND) {
            form->flags |= FORM_COMMUTES;
            form->commutes_with = (uint8_t)value->kids[!i]->id;
        }
    }
}

static FormOperand form_operand(GrammarBuilder *builder, const DraftOperand *operand) {
    const OperandDecl *decl = operand->decl;
    if (decl && decl->kind == TYPE_REGISTER && operand->role &&
        !gen_class(builder->gen, decl->bank, decl->registers, operand->mode))
        return (FormOperand){.tied = NO_OPERAND};
    return (FormOperand){.type = operand->role ? operand_type(builder, operand) : 0,
                         .mode = operand->text_mode ? operand->text_mode : operand->mode,
                         .role = operand->role | (operand->is_early ? ROLE_EARLY : 0),
                         .tied = operand->tied,
                         .low_bits = operand->low_bits};
}

FormId store_form(GrammarBuilder *builder, const Draft *draft) {
    Generator *gen = builder->gen;
    /* A choice's forms are stored when its type is first asked for, so ask before storing ours. */
    FormOperand operands[MAX_FORM_OPERANDS];
    for (unsigned i = 0; i < draft->operand_count; i++)
        operands[i] = form_operand(builder, &draft->operands[i]);

    SourcePlace place = source_place(builder->context, draft->loc);
    const char *slash = strrchr(place.path, '/');
    Form form = {.name = gen_text(gen, draft->name),
                 .text = gen_text(gen, draft->text),
                 .output = draft->output,
                 .first_operand = gen->form_operands.count,
                 .operand_count = (uint8_t)draft->operand_count,
                 .flags = effects_of(draft->meaning) | (draft->clobbers_link ? FORM_LINKS : 0) |
                          (draft->is_divisible ? FORM_DIVISIBLE : 0),
                 .alternative = (uint8_t)draft->alternative,
                 .row = draft->row,
                 .zero_flags = draft->zero_flags,
                 .meaning = store_pattern(gen, draft->meaning),
                 .source = gen_text(gen, arena_printf(builder->arena, "%s:%u",
                                                      slash ? slash + 1 : place.path, place.line))};
    note_commuting_operand(&form, draft);
    if (!draft->is_never_skipped && !draft->output && !strchr(draft->text, '\n') &&
        (draft->is_real || draft->cost < 2 * INSTRUCTION_COST))
        form.flags |= FORM_IS_SINGLE;
    if (draft->meaning->op == OP_OPERAND && strcmp(draft->text, "%0") == 0)
        form.flags |= FORM_IS_OPERAND;
    for (unsigned i = 0; i < draft->operand_count; i++)
        VEC_PUSH(builder->arena, &gen->form_operands, operands[i]);
    VEC_PUSH(builder->arena, &gen->forms, form);
    return gen->forms.count - 1;
}

static const FormOperand *stored_operands(const Generator *gen, FormId form) {
    const FormOperand *all = gen->form_operands.items;
    return all ? all + gen->forms.items[form].first_operand : NULL;
}

/* Whether a tree that the selector builds could ever look like this. */
static bool can_occur(const Generator *gen, const Rtx *x) {
    if (x->op == OP_REG || x->op == OP_PC || x->op == OP_HERE || x->op == OP_FIELD)
        return false;
    if (x->mode != MODE_VOID && gen->machine.bank_of_mode[x->mode] == NO_BANK)
        return false;
    for (unsigned i = 0; i < x->count; i++)
        if (!can_occur(gen, x->kids[i]))
            return false;
    return true;
}

static bool is_fixed(const Variant *variant, unsigned operand) {
    for (unsigned i = 0; i < variant->fixed_count; i++)
        if (variant->fixed[i].operand == operand)
            return true;
    return false;
}

static bool gives_every_use(const Generator *gen, RuleHead head, const Variant *variant) {
    const FormOperand *operands = stored_operands(gen, head.form);
    for (unsigned i = 0; i < head.draft->operand_count; i++) {
        if (head.draft->operands[i].role && !operands[i].type)
            return false;
        if (operands[i].role == ROLE_USE && !rtx_count_operand(variant->tree, i) &&
            !is_fixed(variant, i) && !gen->operand_types.items[operands[i].type].is_global_base)
            return false;
    }
    return true;
}

/* Describes what a pattern matches and at what extra cost, whatever its operands' numbers. */
static void append_signature(Buffer *out, const FormOperand *operands, const Rtx *root,
                             const Rtx *x) {
    buffer_printf(out, "(%d:%d ", x->op, x->mode);
    if (x->op == OP_OPERAND)
        buffer_printf(out, "%d %d %d %d", operands[x->id].type, operands[x->id].tied != NO_OPERAND,
                      operands[x->id].low_bits,
                      rtx_count_operand(root, x->id) > 1 ? (int)x->id : -1);
    else
        buffer_printf(out, "%u %lld", x->id, (long long)x->value);
    for (unsigned i = 0; i < x->count; i++)
        append_signature(out, operands, root, x->kids[i]);
}

/* An earlier rule that matches the same trees for no more makes this one useless. */
static bool is_shadowed(GrammarBuilder *builder, RuleHead head, const Rtx *tree) {
    const Draft *draft = head.draft;
    const FormOperand *operands = stored_operands(builder->gen, head.form);
    Buffer text = {0};
    buffer_printf(&text, "%d %d %u %d [%s]", head.result, draft->test, draft->size,
                  head.result_operand == NO_OPERAND ? 0 : operands[head.result_operand].type,
                  draft->condition);
    append_signature(&text, operands, tree, tree);
    Name signature = name_intern(&builder->context->names, text.data, text.length);
    buffer_free(&text);

    uint32_t cost_plus_one = map_get(&builder->cost_of_signature, signature);
    if (cost_plus_one && cost_plus_one - 1 <= draft->cost)
        return true;
    map_put(builder->arena, &builder->cost_of_signature, signature, draft->cost + 1);
    return false;
}

static unsigned count_covered(const Draft *draft, const Rtx *x) {
    if (x->op == OP_OPERAND)
        return draft_is_constant(draft, x);
    unsigned count = 1;
    for (unsigned i = 0; i < x->count; i++)
        count += count_covered(draft, x->kids[i]);
    return count;
}

static bool has_constant_first(const Draft *draft, const Rtx *x) {
    for (unsigned i = 0; i < x->count; i++)
        if (has_constant_first(draft, x->kids[i]))
            return true;
    return op_is(x->op, OPF_COMMUTES | OPF_COMPARES) && draft_is_constant(draft, x->kids[0]) &&
           !draft_is_constant(draft, x->kids[1]);
}

static void file_under(GrammarBuilder *builder, Rule rule, Op root, Mode mode) {
    VEC_PUSH(builder->arena, &builder->rules, (PendingRule){rule, root, mode, false});
}

/* A pattern that is one immediate goes under each leaf that it takes. */
static void file_rule(GrammarBuilder *builder, Rule rule, RuleHead head, const Rtx *tree) {
    const Generator *gen = builder->gen;
    const OperandType *type = NULL;
    if (tree->op == OP_OPERAND)
        type = &gen->operand_types.items[stored_operands(gen, head.form)[tree->id].type];
    if (!type || type->kind != TYPE_IMMEDIATE) {
        file_under(builder, rule, tree->op, grammar_key_mode(tree));
        VEC_LAST(&builder->rules).is_unusual = has_constant_first(head.draft, tree);
        return;
    }
    if (type->low <= type->high)
        file_under(builder, rule, OP_CONST, tree->mode);
    if (type->low <= type->high && head.result >= NT_FIRST_CHOICE)
        file_under(builder, rule, OP_SLOT_OFFSET, tree->mode);
    if (type->symbols)
        file_under(builder, rule, OP_SYMBOL, tree->mode);
    rule.kid_ops[0] = OP_SYMBOL;
    if (type->symbols && type->takes_offset)
        file_under(builder, rule, OP_PLUS, tree->mode);
}

/* By the operation at the root, under any store or conversion. */
static CostKind cost_kind_of(RuleHead head, const Rtx *x) {
    if (head.result >= NT_FIRST_CHOICE)
        return COST_OF_OTHER;
    while (x->op == OP_STORE || op_is(x->op, OPF_CONVERTS))
        x = x->kids[x->count - 1];
    unsigned to_float = mode_is_float(x->mode) ? COST_OF_FLOAT_ADD - COST_OF_ADD : 0;
    switch (x->op) {
    case OP_PLUS:
    case OP_MINUS: return head.draft->is_real ? COST_OF_ADD + to_float : COST_OF_OTHER;
    case OP_MULT:
    case OP_SMUL_HIGHPART:
    case OP_UMUL_HIGHPART: return COST_OF_MULTIPLY + to_float;
    case OP_DIV:
    case OP_UDIV:
    case OP_MOD:
    case OP_UMOD: return COST_OF_DIVIDE + to_float;
    default: return COST_OF_OTHER;
    }
}

static bool is_long_immediate(const Machine *machine, const OperandDecl *decl) {
    return decl && decl->kind == TYPE_IMMEDIATE &&
           decl->width >= mode_bits(machine->layout.pointer_mode);
}

/* An immediate as wide as an address takes a word of its own, so a short form wins a tie. */
static unsigned cost_of(const GrammarBuilder *builder, RuleHead head) {
    const Machine *machine = &builder->gen->machine;
    const Draft *draft = head.draft;
    if (machine->triple || draft->cost % INSTRUCTION_COST ||
        (!draft->is_real && head.result < NT_FIRST_CHOICE))
        return draft->cost;
    bool is_long = false, has_short = false;
    for (unsigned i = 0; i < draft->operand_count; i++)
        is_long |= is_long_immediate(machine, draft->operands[i].decl);
    if (is_long && head.result >= NT_FIRST_CHOICE)
        return draft->cost + 1; /* an instruction such as `inc` may do without the case */
    for (uint32_t i = 0; is_long && i < builder->operands.count; i++) {
        const OperandDecl *decl = builder->operands.items[i];
        has_short |= decl->kind == TYPE_IMMEDIATE && decl->format.base == ISA_ABSOLUTE &&
                     !is_long_immediate(machine, decl);
    }
    return draft->cost + has_short;
}

void store_rule(GrammarBuilder *builder, RuleHead head, const Variant *variant) {
    Generator *gen = builder->gen;
    const Draft *draft = head.draft;
    const Rtx *tree = variant->tree;
    if (!can_occur(gen, tree) || !gives_every_use(gen, head, variant) ||
        (head.result < MAX_BANKS && !(gen->banks.items[head.result].modes >> tree->mode & 1)) ||
        is_shadowed(builder, head, tree))
        return;

    Sexp *condition =
        sexp_atom(builder->arena, SEXP_STRING, draft->condition_loc, draft->condition);
    Rule rule = {.pattern = store_pattern(gen, tree),
                 .form = head.form,
                 .result = head.result,
                 .cost = (uint16_t)cost_of(builder, head),
                 .cost_for_size = (uint16_t)(draft->size ? draft->size : cost_of(builder, head)),
                 .condition = gen_condition(gen, condition),
                 .test = draft->test,
                 .first_fixed = gen->fixed_operands.count,
                 .fixed_count = (uint8_t)variant->fixed_count,
                 .result_operand = head.result_operand,
                 .cost_kind = cost_kind_of(head, tree),
                 .size = (uint8_t)count_covered(draft, tree)};
    for (unsigned i = 0; i < tree->count && i < COUNT_OF(rule.kid_ops); i++)
        rule.kid_ops[i] = tree->kids[i]->op == OP_OPERAND ? OP_NOP : tree->kids[i]->op;
    for (unsigned i = 0; i < variant->fixed_count; i++)
        VEC_PUSH(builder->arena, &gen->fixed_operands, variant->fixed[i]);
    file_rule(builder, rule, head, tree);
}

static void place_rules(GrammarBuilder *builder, bool unusual) {
    Generator *gen = builder->gen;
    VEC_FOR_EACH (pending, &builder->rules) {
        if (pending->is_unusual != unusual)
            continue;
        RuleRange *range = &gen->machine.grammar.by_root[pending->root][pending->mode];
        gen->rules.items[range->first + range->count + range->unusual_count] = pending->rule;
        ++*(unusual ? &range->unusual_count : &range->count);
    }
}

/* A counting sort, which keeps the description's order: of equal covers the first wins. */
void store_rule_index(GrammarBuilder *builder) {
    Generator *gen = builder->gen;
    Grammar *grammar = &gen->machine.grammar;
    VEC_FOR_EACH (pending, &builder->rules)
        grammar->by_root[pending->root][pending->mode].count++;
    uint32_t next = 0;
    for (unsigned op = 0; op < OP_COUNT; op++) {
        for (unsigned mode = 0; mode < MODE_COUNT; mode++) {
            RuleRange *range = &grammar->by_root[op][mode];
            range->first = next;
            next += range->count;
            range->count = 0;
        }
    }
    VEC_RESERVE(builder->arena, &gen->rules, next);
    gen->rules.count = next;
    place_rules(builder, false);
    place_rules(builder, true);
}
