/* compare.c: comparisons of modes that a target cannot compare, and their values as 0 or 1. */
#include "back/expand/condition.h"
#include "back/expand/recipes.h"

static bool can_compare(Expander *e, const Operation *o, Mode mode) {
    Use value = {OP_NOP, e->word};
    Op order = is_unsigned_order(o->op) ? OP_LTU : OP_LT;
    return has_comparison(e, AS_BRANCH, order, mode) || has_comparison(e, value, order, mode);
}

/* Either extension keeps equality and unsigned order. */
static Value compare_in_wider_mode(Expander *e, const Operation *o) {
    Mode wide = wider_mode(e, o->operand_mode);
    while (wide < e->word && !can_compare(e, o, wide))
        wide = wider_mode(e, wide);
    bool needs_sign = !is_equality(o->op) && !is_unsigned_order(o->op);
    Op extension = needs_sign ? OP_SIGN_EXTEND : cheaper_extension(e, wide, o->operand_mode);
    Value x = emit_resize(e, extension, wide, o->x);
    return emit_compare(e, o->op, o->mode, x, emit_resize(e, extension, wide, o->y));
}

Value change_compared_mode(Expander *e, const Operation *o) {
    Mode mode = o->operand_mode;
    if (mode_is_float(mode))
        return can_compare_floats(e, (Condition){o->op, o->x, o->y}) ? SETTLED
                                                                     : compare_by_routine(e, o);
    if (mode == e->word || can_compare(e, o, mode))
        return SETTLED;
    if (mode < e->word)
        return compare_in_wider_mode(e, o);
    if (!is_split(e, mode))
        return SETTLED;
    if (!compares_by_chain(e, o->op, mode) || high_half_decides(e, o->op, halves_of(e, o->y).low))
        return split_comparison(e, o);
    /* Each user branches on a chain of its own. */
    VEC_PUSH(e->scratch, &e->shells, o->value);
    return SETTLED;
}

static Value emit_value(Expander *e, Condition c, Mode mode) {
    return emit_compare(e, c.op, mode, c.x, c.y);
}

static Value negate_flag(Expander *e, Value flag) {
    if (has(e, OP_XOR, mode_of(e, flag)))
        return emit_int(e, OP_XOR, flag, 1);
    return emit(e, OP_MINUS, ir_int(e->fn, mode_of(e, flag), 1), flag);
}

static Value value_of_form(Expander *e, CoveredForm form, Mode mode) {
    Condition c = form.condition;
    Value flag = build_raw(&e->b, c.op, form.mode, (Value[]){c.x, c.y}, 2);
    return emit_resize(e, OP_ZERO_EXTEND, mode, form.is_reversed ? negate_flag(e, flag) : flag);
}

static Value value_of_sign_test(Expander *e, Condition c, Mode mode) {
    Value sign = emit_int(e, OP_LSHIFTRT, c.x, width_of(e, c.x) - 1);
    return emit_resize(e, OP_ZERO_EXTEND, mode, c.op == OP_LT ? sign : negate_flag(e, sign));
}

static Value value_of_equality(Expander *e, Condition c, Mode mode) {
    Mode operand_mode = mode_of(e, c.x);
    Condition with_zero = {c.op, emit_difference(e, c), ir_int(e->fn, operand_mode, 0)};
    CoveredForm form;
    if (!find_covered_form(e, (Use){OP_NOP, mode}, with_zero, &form)) {
        with_zero.op = c.op == OP_EQ ? OP_LEU : OP_GTU;
        find_covered_form(e, (Use){OP_NOP, mode}, with_zero, &form);
    }
    return value_of_form(e, form, mode);
}

/* The cases that branchless_length counts. */
static Value value_of_integer_condition(Expander *e, Condition c, Mode mode) {
    Mode operand_mode = mode_of(e, c.x);
    if (is_sign_test(e, c) && has_with(e, OP_LSHIFTRT, operand_mode, mode_bits(operand_mode) - 1))
        return value_of_sign_test(e, c, mode);
    if (is_equality(c.op))
        return value_of_equality(e, c, mode);
    return emit_value(e, flip_signedness(e, c), mode);
}

static Value value_of_conjunction(Expander *e, Condition c, Mode mode) {
    Condition first, second;
    if (!has(e, OP_AND, mode) || !find_conjunction(e, c, &first, &second) ||
        !branchless_length(e, first, mode) || !branchless_length(e, second, mode))
        return DECLINED;
    Value first_holds = emit_value(e, first, mode);
    return emit(e, OP_AND, first_holds, emit_value(e, second, mode));
}

static Value value_of_float_condition(Expander *e, Condition c, Mode mode) {
    Value flag = value_of_conjunction(e, c, mode);
    if (flag != DECLINED)
        return flag;
    flag = value_of_conjunction(e, condition_reversed(e, c), mode);
    return flag != DECLINED ? negate_flag(e, flag) : DECLINED;
}

static Value value_by_choice(Expander *e, const Operation *o, Condition c) {
    Value one = ir_int(e->fn, o->mode, 1), zero = ir_int(e->fn, o->mode, 0);
    Value condition = emit_condition(e, c);
    if (covers_condition(e, (Use){OP_IF_THEN_ELSE, o->mode}, c))
        return build_raw(&e->b, OP_IF_THEN_ELSE, o->mode, (Value[]){condition, one, zero}, 3);
    Fork fork = fork_begin(e, condition);
    fork_else(e, &fork, one);
    return fork_end(e, &fork, zero);
}

Value derive_comparison(Expander *e, const Operation *o) {
    Value described = expand_by_description(e, o);
    if (described != DECLINED)
        return described;
    Condition c = {o->op, o->x, o->y};
    if (!has_bank(e, o->mode) || is_paired(e, o->mode))
        return emit_convert(e, OP_ZERO_EXTEND, o->mode, emit_value(e, c, e->word));
    CoveredForm form;
    if (find_covered_form(e, (Use){OP_NOP, o->mode}, c, &form))
        return value_of_form(e, form, o->mode);
    Value flag = DECLINED;
    if (mode_is_float(o->operand_mode))
        flag = value_of_float_condition(e, c, o->mode);
    else if (branchless_length(e, c, o->mode))
        flag = value_of_integer_condition(e, c, o->mode);
    return flag != DECLINED ? flag : value_by_choice(e, o, c);
}
