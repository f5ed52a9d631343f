/* variants.c: the other trees that an instruction covers, given one that it does.
 *
 * In turn: its special cases, with an operand fixed; its uses in narrower modes; and each order of
 * the operands that commute. A special case has one operand less, so the recursion ends. */
#include "md/grammar/builder.h"

enum { MAX_ORDERS = 64 };

typedef VEC(Rtx *) RtxVec;

typedef struct {
    GrammarBuilder *builder;
    RuleHead head;
} Family;

static const DraftOperand *operand_of(const Family *family, const Rtx *x) {
    return x->op == OP_OPERAND ? &family->head.draft->operands[x->id] : NULL;
}

static Rtx *with_kid(Arena *arena, const Rtx *x, unsigned index, Rtx *kid) {
    Rtx *copy = rtx_shallow_copy(arena, x);
    copy->kids[index] = kid;
    return copy;
}

static Rtx *exchanged(Arena *arena, const Rtx *x) {
    Rtx *copy = with_kid(arena, x, 0, x->kids[1]);
    copy->kids[1] = x->kids[0];
    if (op_is(x->op, OPF_COMPARES))
        copy->op = op_swapped(x->op);
    return copy;
}

static RtxVec orders_of(const Family *family, Rtx *x) {
    Arena *arena = family->builder->arena;
    RtxVec orders = {0};
    VEC_PUSH(arena, &orders, x);
    for (unsigned i = 0; i < x->count; i++) {
        RtxVec kids = orders_of(family, x->kids[i]);
        for (uint32_t k = 1, before = orders.count; k < kids.count; k++)
            for (uint32_t j = 0; j < before && orders.count < MAX_ORDERS; j++)
                VEC_PUSH(arena, &orders, with_kid(arena, orders.items[j], i, kids.items[k]));
    }
    if (!op_is(x->op, OPF_COMMUTES | OPF_COMPARES))
        return orders;
    for (uint32_t j = 0, before = orders.count; j < before; j++)
        VEC_PUSH(arena, &orders, exchanged(arena, orders.items[j]));
    return orders;
}

static void add_orders(const Family *family, Variant variant, Rtx *tree) {
    RtxVec orders = orders_of(family, tree);
    VEC_FOR_EACH (order, &orders) {
        variant.tree = *order;
        store_rule(family->builder, family->head, &variant);
    }
}

static Rtx *in_mode(Arena *arena, const Rtx *x, Mode mode) {
    Rtx *copy = rtx_shallow_copy(arena, x);
    copy->mode = mode;
    return copy;
}

static const Bank *bank_of(const Family *family, const DraftOperand *operand) {
    if (!operand || !operand->decl || operand->decl->kind != TYPE_REGISTER)
        return NULL;
    return &family->builder->gen->banks.items[operand->decl->bank];
}

/* `x` in mode `narrow`, if it gives the sign extension of that result when its operands are
 * sign-extended from that mode; else null. */
static Rtx *narrowed(const Family *family, const Rtx *x, Mode narrow) {
    Arena *arena = family->builder->arena;
    const Bank *bank = bank_of(family, operand_of(family, x));
    if (draft_is_constant(family->head.draft, x) ||
        (bank && bank->extended_mode == narrow && x->mode == bank->mode))
        return in_mode(arena, x, narrow);
    if (op_is(x->op, OPF_COMPARES))
        return in_mode(arena, x, narrow);
    if (x->op == OP_SIGN_EXTEND && x->kids[0]->mode == narrow)
        return x->kids[0];
    if (x->op == OP_SIGN_EXTEND || x->op == OP_ZERO_EXTEND)
        return x->kids[0]->mode < narrow ? in_mode(arena, x, narrow) : NULL;
    if (!(x->op >= OP_SMIN && x->op <= OP_NOT) && x->op != OP_IF_THEN_ELSE)
        return NULL;
    Rtx *copy = in_mode(arena, x, narrow);
    for (unsigned i = x->op == OP_IF_THEN_ELSE; i < x->count; i++) {
        copy->kids[i] = narrowed(family, x->kids[i], narrow);
        if (!copy->kids[i])
            return NULL;
    }
    return copy;
}

/* Sign extension keeps both the signed and the unsigned order. */
static Rtx *with_narrow_comparison(const Family *family, const Rtx *x) {
    Arena *arena = family->builder->arena;
    if (x->op == OP_BRANCH || x->op == OP_IF_THEN_ELSE) {
        Rtx *condition = with_narrow_comparison(family, x->kids[0]);
        return condition ? with_kid(arena, x, 0, condition) : NULL;
    }
    const Bank *bank =
        op_is(x->op, OPF_COMPARES) ? bank_of(family, operand_of(family, x->kids[0])) : NULL;
    if (!bank || bank->extended_mode == MODE_VOID || x->kids[1]->count)
        return NULL;
    Rtx *left = narrowed(family, x->kids[0], bank->extended_mode);
    Rtx *right = narrowed(family, x->kids[1], bank->extended_mode);
    return left && right ? rtx_binary(arena, x->op, x->mode, left, right) : NULL;
}

static bool may_be_memory(const Family *family, const Rtx *x) {
    const DraftOperand *operand = operand_of(family, x);
    return x->op == OP_MEM ||
           (operand && operand->decl && operand_has_memory_case(family->builder, operand->decl));
}

static void add_narrow_results(const Family *family, Variant variant, Rtx *tree) {
    add_orders(family, variant, tree);
    if (family->head.result_operand == NO_OPERAND)
        return;
    const Bank *bank = &family->builder->gen->banks.items[family->head.result];
    Rtx *narrow = NULL;
    if (bank->extended_mode != MODE_VOID && tree->mode == bank->mode)
        narrow = narrowed(family, tree, bank->extended_mode);
    if (narrow)
        add_orders(family, variant, narrow);

    /* The bits above a narrow value are free, so an extending load is a plain one too. */
    bool extends = tree->op == OP_ZERO_EXTEND || tree->op == OP_SIGN_EXTEND;
    if (extends && may_be_memory(family, tree->kids[0]) &&
        tree->kids[0]->mode != bank->extended_mode)
        add_orders(family, variant, tree->kids[0]);
}

static bool is_int(const Rtx *x, int64_t value) {
    return x->op == OP_CONST && x->value == value;
}

/* What `x`, which has just had an operand made constant, is in the IR's terms; or null. */
static Rtx *simplified(const Family *family, const Rtx *x) {
    Arena *arena = family->builder->arena;
    if (x->count != 2 || !mode_is_int(x->kids[0]->mode))
        return NULL;
    Rtx *a = x->kids[0];
    Rtx *b = x->kids[1];
    bool has_identity_zero = x->op == OP_PLUS || x->op == OP_IOR || x->op == OP_XOR;
    if (has_identity_zero && (is_int(a, 0) || is_int(b, 0)))
        return is_int(a, 0) ? b : a;
    if (x->op == OP_MINUS && is_int(b, 0))
        return a;
    if (x->op == OP_MINUS && is_int(a, 0))
        return rtx_unary(arena, OP_NEG, x->mode, b);
    if (x->op == OP_XOR && is_int(b, -1))
        return rtx_unary(arena, OP_NOT, x->mode, a);
    if (x->op == OP_LTU && is_int(b, 1))
        return rtx_binary(arena, OP_EQ, x->mode, a, rtx_int(arena, a->mode, 0));
    if (x->op == OP_LTU && is_int(a, 0))
        return rtx_binary(arena, OP_NE, x->mode, b, a);
    Mode low = is_int(b, 0xff) ? MODE_I8 : is_int(b, 0xffff) ? MODE_I16 : MODE_VOID;
    if (x->op == OP_AND && low != MODE_VOID && low < x->mode &&
        bank_of(family, operand_of(family, a)))
        return rtx_unary(arena, OP_ZERO_EXTEND, x->mode, in_mode(arena, a, low));
    return NULL;
}

/* The tree with an operand made constant, if that makes it simpler; else null. */
static Rtx *specialized(const Family *family, const Rtx *x, FixedOperand fixed) {
    Arena *arena = family->builder->arena;
    for (unsigned i = 0; i < x->count; i++) {
        const Rtx *kid = x->kids[i];
        if (kid->op == OP_OPERAND && kid->id == fixed.operand)
            return simplified(family,
                              with_kid(arena, x, i, rtx_int(arena, kid->mode, fixed.value)));
        Rtx *changed = specialized(family, kid, fixed);
        if (changed)
            return with_kid(arena, x, i, changed);
    }
    return NULL;
}

static void add_family(const Family *family, Variant variant);

static void add_special_case(const Family *family, Variant variant, FixedOperand fixed) {
    variant.tree = specialized(family, variant.tree, fixed);
    const DraftOperand *lone = variant.tree ? operand_of(family, variant.tree) : NULL;
    if (!variant.tree || (lone && lone->tied != NO_OPERAND))
        return;
    variant.fixed[variant.fixed_count++] = fixed;
    /* A test for zero by the carry gives way to one by a flag that arithmetic sets too. */
    Family second_choice = *family;
    if (family->head.result >= NT_FIRST_CHOICE && op_is(variant.tree->op, OPF_COMPARES)) {
        Draft *dearer = draft_copy(family->builder, family->head.draft);
        dearer->cost++;
        second_choice.head.draft = dearer;
    }
    add_family(&second_choice, variant);
}

static void add_family(const Family *family, Variant variant) {
    static const int64_t special_values[] = {0, 1, -1, 0xff, 0xffff};
    add_narrow_results(family, variant, variant.tree);
    Rtx *narrow = with_narrow_comparison(family, variant.tree);
    if (narrow)
        add_narrow_results(family, variant, narrow);

    const Draft *draft = family->head.draft;
    for (unsigned i = 0; i < draft->operand_count && !draft->test; i++) {
        const DraftOperand *operand = &draft->operands[i];
        if (rtx_count_operand(variant.tree, i) != 1 || !operand->decl || operand->decl->test)
            continue;
        HardReg zero = draft_zero_register(family->builder, operand);
        if (zero != NO_REG)
            add_special_case(family, variant, (FixedOperand){(uint8_t)i, zero, 0});
        for (size_t k = 0; k < COUNT_OF(special_values); k++)
            if (operand->decl->kind == TYPE_IMMEDIATE &&
                operand_type_fits(&operand->decl->immediate, special_values[k]))
                add_special_case(family, variant,
                                 (FixedOperand){(uint8_t)i, NO_REG, special_values[k]});
    }
}

/* A carry that is summed with: expansion may have made it a narrow value, and extended that. */
static Rtx *with_narrow_carry(const Family *family, const Rtx *x) {
    Arena *arena = family->builder->arena;
    Mode narrow = mode_int(family->builder->gen->machine.layout.unit_bits);
    for (unsigned i = 0; i < x->count; i++) {
        const DraftOperand *operand = operand_of(family, x->kids[i]);
        Rtx *changed = with_narrow_carry(family, x->kids[i]);
        if (operand && operand->flag_test && x->kids[i]->mode > narrow)
            changed = rtx_unary(arena, OP_ZERO_EXTEND, x->kids[i]->mode,
                                in_mode(arena, x->kids[i], narrow));
        if (changed)
            return with_kid(arena, x, i, changed);
    }
    return NULL;
}

void variants_add(GrammarBuilder *builder, RuleHead head, Variant variant) {
    if (immediates_add_masks(builder, head, variant))
        return;
    Family family = {builder, head};
    split_addresses_offer(builder, head, variant.tree);
    add_family(&family, variant);
    variant.tree = with_narrow_carry(&family, variant.tree);
    if (variant.tree)
        add_family(&family, variant);
}
