/* branch.c: gives each branch a condition that the target can branch on. */
#include "back/expand/condition.h"
#include "back/expand/recipes.h"
#include "ir/cfg.h"

static Value branch_on(Expander *e, Value branch, Condition c) {
    set_operand(e, branch, 0, emit_condition(e, c));
    return branch;
}

static Value resolve_branch(Expander *e, const Operation *o) {
    BlockId block = e->b.block;
    cfg_keep_only_edge(e->fn, block, ir_block(e->fn, block)->succs.items[is_zero(e, o->x)]);
    e->has_changed = e->has_lost_edges = true;
    return SETTLED;
}

static Condition with_zero(Expander *e, Op op, Value x) {
    return (Condition){op, x, ir_int(e->fn, mode_of(e, x), 0)};
}

static bool can_test_zero(Expander *e, Op op, Mode mode) {
    CoveredForm form;
    return find_covered_form(e, AS_BRANCH, with_zero(e, op, ir_undef(e->fn, mode)), &form);
}

/* As on a machine that sets a register on less-than, and branches only on equality. */
static Value branch_on_value(Expander *e, Value branch, Condition c) {
    CoveredForm form;
    if (!find_covered_form(e, (Use){OP_NOP, e->word}, c, &form))
        return branch_on(e, branch, with_zero(e, OP_NE, emit_compare(e, c.op, e->word, c.x, c.y)));
    c = form.condition;
    Value flag = build_raw(&e->b, c.op, form.mode, (Value[]){c.x, c.y}, 2);
    return branch_on(e, branch, with_zero(e, form.is_reversed ? OP_EQ : OP_NE, flag));
}

static Value branch_twice(Expander *e, Value branch, Condition first, Condition second) {
    Value first_holds = emit_condition(e, first);
    branch_on_both(e, branch, first_holds);
    return branch_on(e, branch, second);
}

static Value derive_float_branch(Expander *e, Value branch, Condition c) {
    Condition first, second;
    if (find_conjunction(e, c, &first, &second))
        return branch_twice(e, branch, first, second);
    if (!find_conjunction(e, condition_reversed(e, c), &first, &second))
        return DECLINED;
    exchange_successors(e, branch);
    return branch_twice(e, branch, first, second);
}

static Value derive_equality_branch(Expander *e, Value branch, Condition c) {
    Mode mode = mode_of(e, c.x);
    if (can_test_zero(e, OP_EQ, mode))
        return branch_on(e, branch, with_zero(e, c.op, emit_difference(e, c)));
    if (has_comparison(e, AS_BRANCH, OP_LTU, mode))
        return branch_on(e, branch,
                         with_zero(e, c.op == OP_EQ ? OP_LEU : OP_GTU, emit_difference(e, c)));
    if (!can_test_zero(e, OP_LT, mode))
        return DECLINED;
    /* Only for 0 is it true that the number is not negative and the one below it is. */
    Value difference = emit_difference(e, c), below = emit_int(e, OP_PLUS, difference, -1);
    if (c.op == OP_NE)
        exchange_successors(e, branch);
    return branch_twice(e, branch, with_zero(e, OP_GE, difference), with_zero(e, OP_LT, below));
}

/* A value that is negative just when x < y. The difference overflows only when the signs differ,
 * and then the sign of one operand tells. */
static Value less_as_sign(Expander *e, Value x, Value y, bool is_unsigned) {
    Value difference = emit_difference(e, (Condition){OP_LT, x, y}), telling = is_unsigned ? y : x;
    if (has_bitwise(e, mode_of(e, x))) {
        Value signs_differ = emit(e, OP_XOR, x, y);
        Value correction = emit(e, OP_AND, signs_differ, emit(e, OP_XOR, difference, telling));
        return emit(e, OP_XOR, difference, correction);
    }
    Value y_is_negative = emit_test_int(e, OP_LT, y, 0);
    if (is_constant(e, y_is_negative)) {
        Op same_sign = is_zero(e, y_is_negative) ? OP_GE : OP_LT;
        return emit_select(e, emit_test_int(e, same_sign, x, 0), difference, telling);
    }
    Fork fork = fork_begin(e, emit_test_int(e, OP_LT, x, 0));
    fork_else(e, &fork, emit_select(e, y_is_negative, difference, telling));
    return fork_end(e, &fork, emit_select(e, y_is_negative, telling, difference));
}

static Value branch_on_sign_bit(Expander *e, Value branch, Condition c) {
    Mode mode = mode_of(e, c.x);
    if (!covers(e, OP_AND, mode) || !can_test_zero(e, OP_EQ, mode))
        return DECLINED;
    Value bit = emit_bits(e, OP_AND, c.x, sign_bit(mode));
    return branch_on(e, branch, with_zero(e, c.op == OP_LT ? OP_NE : OP_EQ, bit));
}

static Value derive_order_branch(Expander *e, Value branch, Condition c) {
    Mode mode = mode_of(e, c.x);
    if (has_comparison(e, AS_BRANCH, other_signedness(c.op), mode))
        return branch_on(e, branch, flip_signedness(e, c));
    if (is_sign_test(e, c))
        return branch_on_sign_bit(e, branch, c);
    if (c.op == OP_GT || c.op == OP_LE || c.op == OP_GTU || c.op == OP_LEU)
        c = condition_swapped(c);
    Value sign = less_as_sign(e, c.x, c.y, is_unsigned_order(c.op));
    return branch_on(e, branch,
                     with_zero(e, c.op == OP_LT || c.op == OP_LTU ? OP_LT : OP_GE, sign));
}

Value expand_branch(Expander *e, const Operation *o) {
    if (is_constant(e, o->x))
        return resolve_branch(e, o);
    Condition c = condition_of(e, o->x);
    if (!is_comparison(e, o->x))
        return branch_on(e, o->value, c);
    if (covers_condition(e, AS_BRANCH, c))
        return SETTLED;
    CoveredForm form;
    if (find_covered_form(e, AS_BRANCH, c, &form)) {
        if (form.is_reversed)
            exchange_successors(e, o->value);
        return branch_on(e, o->value, form.condition);
    }
    if (is_split(e, mode_of(e, c.x)) && compares_by_chain(e, c.op, mode_of(e, c.x)))
        return branch_by_chain(e, o);
    bool is_integer = mode_is_int(mode_of(e, c.x));
    if (is_integer && is_equality(c.op))
        return derive_equality_branch(e, o->value, c);
    if (branchless_length(e, c, e->word) && (!is_integer || can_test_zero(e, OP_NE, e->word)))
        return branch_on_value(e, o->value, c);
    return is_integer ? derive_order_branch(e, o->value, c) : derive_float_branch(e, o->value, c);
}
