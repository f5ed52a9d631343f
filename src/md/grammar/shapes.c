/* shapes.c: finds the trees that a meaning can stand for: values, stores and other effects.
 *
 * Flags that an instruction sets along the way are ignored, since no flag is live between two
 * tiles. Of several registers that it sets, each in turn is the result and the rest are scratch. */
#include "md/grammar/builder.h"

static bool writes_flag(const GrammarBuilder *builder, const Rtx *statement) {
    return (statement->op == OP_SET || statement->op == OP_CLOBBER) &&
           flags_is_flag(builder, statement->kids[0]);
}

static bool mentions_flag(const GrammarBuilder *builder, const Rtx *x) {
    for (unsigned i = 0; i < x->count; i++)
        if (mentions_flag(builder, x->kids[i]))
            return true;
    return flags_is_flag(builder, x);
}

static bool only_writes_flags(const GrammarBuilder *builder, const Rtx *meaning) {
    for (unsigned i = 0; i < meaning->count; i++)
        if (!writes_flag(builder, meaning->kids[i]))
            return false;
    return meaning->count > 0;
}

static bool is_ignored(const GrammarBuilder *builder, const Rtx *statement) {
    return writes_flag(builder, statement) ||
           (statement->op == OP_CLOBBER && statement->kids[0]->op == OP_REG &&
            regset_has(builder->gen->machine.reserved, statement->kids[0]->id));
}

static bool clobbers_link(const GrammarBuilder *builder, const Rtx *statement) {
    return statement->op == OP_CLOBBER && statement->kids[0]->op == OP_REG &&
           statement->kids[0]->id == builder->gen->machine.link_register;
}

void shapes_drop_ignored(const GrammarBuilder *builder, Draft *draft) {
    Rtx *meaning = draft->meaning;
    unsigned kept = 0;
    for (unsigned i = 0; i < meaning->count; i++) {
        if (clobbers_link(builder, meaning->kids[i]))
            draft->clobbers_link = true;
        else if (!is_ignored(builder, meaning->kids[i]))
            meaning->kids[kept++] = meaning->kids[i];
    }
    meaning->count = (uint8_t)kept;
}

/* The number of ones in a mask of low bits, or 0 for any other constant. */
static unsigned mask_width(const Rtx *x) {
    uint64_t mask = (uint64_t)x->value;
    bool is_mask = x->op == OP_CONST && x->value > 0 && (mask & (mask + 1)) == 0;
    return is_mask ? (unsigned)__builtin_popcountll(mask) : 0;
}

/* A count that is too large is undefined in the IR, so masking it changes nothing. */
static void unmask_counts(Draft *draft, Rtx *x) {
    for (unsigned i = 0; i < x->count; i++)
        unmask_counts(draft, x->kids[i]);
    if (!op_is_shift(x->op))
        return;
    Rtx *count = x->kids[1];
    unsigned low_bits = count->mode != x->mode ? mode_bits(count->mode) : 0;
    if (count->op == OP_AND && count->kids[0]->op == OP_OPERAND && mask_width(count->kids[1]) &&
        count->kids[1]->value >= (int64_t)mode_bits(x->mode) - 1) {
        low_bits = mask_width(count->kids[1]);
        count = count->kids[0];
    }
    if (count->op != OP_OPERAND && count->op != OP_CONST)
        return;
    if (count->op == OP_OPERAND && low_bits && rtx_count_operand(draft->meaning, count->id) == 1)
        draft->operands[count->id].low_bits = (uint8_t)low_bits;
    count->mode = x->mode;
    x->kids[1] = count;
}

static bool sets_register(const Rtx *statement) {
    return (statement->op == OP_SET || statement->op == OP_CLOBBER) &&
           statement->kids[0]->op == OP_OPERAND;
}

static bool has_effect(const Rtx *x) {
    for (unsigned i = 0; i < x->count; i++)
        if (has_effect(x->kids[i]))
            return true;
    return op_is(x->op, OPF_EFFECT | OPF_WRITES);
}

/* The one statement that does more than set a register; null if there is none or several. */
static Rtx *find_effect(const Rtx *meaning, unsigned *count) {
    Rtx *found = NULL;
    *count = 0;
    for (unsigned i = 0; i < meaning->count; i++) {
        Rtx *statement = meaning->kids[i];
        if (statement->op != OP_USE && (!sets_register(statement) || has_effect(statement))) {
            found = statement;
            ++*count;
        }
    }
    return *count == 1 ? found : NULL;
}

static void derive_value(GrammarBuilder *builder, const Draft *draft, FormId form, const Rtx *set) {
    unsigned result = set->kids[0]->id;
    RuleHead head = {draft, form, draft->operands[result].decl->bank, (uint8_t)result};
    Rtx *value = set->kids[1];
    /* The IR subtracts no constant. */
    if (value->op == OP_MINUS && value->kids[1]->op == OP_CONST && value->kids[1]->value > 0)
        value = rtx_binary(builder->arena, OP_PLUS, value->mode, value->kids[0],
                           rtx_int(builder->arena, value->mode, -value->kids[1]->value));
    variants_add(builder, head, (Variant){.tree = value});
}

static void derive_effect(GrammarBuilder *builder, const Draft *draft, FormId form, Rtx *effect) {
    if (sets_register(effect)) {
        derive_value(builder, draft, form, effect);
        return;
    }
    if (effect->op == OP_SET && effect->kids[0]->op == OP_MEM) {
        Rtx *place = effect->kids[0];
        effect = rtx_binary(builder->arena, OP_STORE, place->mode, place->kids[0], effect->kids[1]);
    }
    if (effect->op != OP_SET && effect->op != OP_CLOBBER)
        variants_add(builder, (RuleHead){draft, form, NT_STATEMENT, NO_OPERAND},
                     (Variant){.tree = effect});
}

static bool loads(const Rtx *x) {
    for (unsigned i = 0; i < x->count; i++)
        if (loads(x->kids[i]))
            return true;
    return op_is(x->op, OPF_READS);
}

/* A load that steps its pointer is no way to step a number. */
static bool loads_besides(const Rtx *meaning, unsigned statement) {
    return loads(meaning) && !loads(meaning->kids[statement]);
}

static void derive_results(GrammarBuilder *builder, Draft *draft) {
    Draft *stored = draft_copy(builder, draft);
    unmask_counts(draft, draft->meaning);
    memcpy(stored->operands, draft->operands, sizeof draft->operands);

    unsigned effect_count;
    Rtx *effect = find_effect(draft->meaning, &effect_count);
    if (effect_count > 1)
        return;
    FormId form = store_form(builder, stored);
    if (draft->is_real && !effect && draft->meaning->count == 1 &&
        draft->meaning->kids[0]->op == OP_SET)
        VEC_PUSH(builder->arena, &builder->plain_values, draft);
    if (effect)
        derive_effect(builder, draft, form, effect);
    for (unsigned i = 0; !effect && i < draft->meaning->count; i++)
        if (draft->meaning->kids[i]->op == OP_SET && !loads_besides(draft->meaning, i))
            derive_value(builder, draft, form, draft->meaning->kids[i]);
}

static void offer_step(GrammarBuilder *builder, Draft *draft) {
    shapes_drop_ignored(builder, draft);
    const Rtx *meaning = draft->meaning;
    if (meaning->count != 1 || meaning->kids[0]->op != OP_SET || !sets_register(meaning->kids[0]))
        return;
    draft_assign_roles(builder, draft);
    VEC_PUSH(builder->arena, &builder->plain_values, draft);
}

/* A jump that keeps the top bits of (pc) is absolute, where no code has any of them set. */
static void drop_region(const GrammarBuilder *builder, Rtx *set) {
    const Rtx *to = set->op == OP_SET && set->kids[0]->op == OP_PC ? set->kids[1] : NULL;
    if (!to || to->op != OP_IOR)
        return;
    const Rtx *region = to->kids[to->kids[1]->op == OP_AND];
    if (region->op != OP_AND || region->kids[1]->op != OP_CONST ||
        (region->kids[0]->op != OP_PC && region->kids[0]->op != OP_HERE))
        return;
    VEC_FOR_EACH (memory, &builder->gen->memories)
        if (memory->holds & HOLDS_CODE &&
            memory->origin + memory->size <= -(uint64_t)region->kids[1]->value)
            set->kids[1] = to->kids[region == to->kids[0]];
}

/* A link register in a bank of its own is saved by way of its copies, so those need tiles. */
static void expose_link_copy(GrammarBuilder *builder, Draft *draft) {
    const Generator *gen = builder->gen;
    Rtx *set = draft->meaning->count == 1 ? draft->meaning->kids[0] : NULL;
    if (!set || set->op != OP_SET || !is_link_apart(&gen->machine, gen->registers.items))
        return;
    for (unsigned i = 0; i < 2; i++) {
        Rtx *link = set->kids[i];
        if (link->op != OP_REG || link->id != gen->machine.link_register ||
            set->kids[!i]->op != OP_OPERAND)
            continue;
        unsigned bank = gen->registers.items[link->id].bank;
        RegSet only = {0};
        regset_add(&only, link->id);
        DraftOperand operand = {.decl = operand_of_bank(builder, bank, only), .is_implicit = true};
        set->kids[i] = rtx_leaf(builder->arena, OP_OPERAND, link->mode,
                                draft_add_operand(builder, draft, operand), 0);
    }
}

void shapes_derive(GrammarBuilder *builder, Draft *draft) {
    if (draft->is_only_a_step) {
        offer_step(builder, draft);
        return;
    }
    uint32_t errors = diag_error_count(builder->context);
    if (draft->is_real && mentions_flag(builder, draft->meaning))
        VEC_PUSH(builder->arena, &builder->flag_users, draft_copy(builder, draft));
    if (only_writes_flags(builder, draft->meaning)) {
        draft_assign_roles(builder, draft);
        VEC_PUSH(builder->arena, &builder->compares, draft);
        return;
    }
    draft->zero_flags = flags_telling_zero(builder, draft);
    for (unsigned i = 0; i < draft->meaning->count; i++)
        drop_region(builder, draft->meaning->kids[i]);
    expose_link_copy(builder, draft);
    shapes_drop_ignored(builder, draft);
    flags_replace_tests(builder, draft);
    draft_assign_roles(builder, draft);
    if (draft->finds_early_definitions)
        text_find_early_definitions(draft);
    if (errors == diag_error_count(builder->context) && !control_derive(builder, draft) &&
        !steps_derive(builder, draft) && !skips_collect(builder, draft))
        derive_results(builder, draft);
}
