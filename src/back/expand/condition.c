/* condition.c: the equivalent forms of a condition, and the search for one with a cover. */
#include "back/expand/condition.h"

Condition condition_of(Expander *e, Value x) {
    if (!is_comparison(e, x))
        return (Condition){OP_NE, x, ir_int(e->fn, mode_of(e, x), 0)};
    return (Condition){ir_op(e->fn, x), ir_arg(e->fn, x, 0), ir_arg(e->fn, x, 1)};
}

Condition condition_reversed(const Expander *e, Condition c) {
    return (Condition){op_reversed(c.op, mode_of(e, c.x)), c.x, c.y};
}

Condition condition_swapped(Condition c) {
    return (Condition){op_swapped(c.op), c.y, c.x};
}

Value emit_condition(Expander *e, Condition c) {
    return build_raw(&e->b, c.op, e->layout->scalar_mode[SCALAR_INT], (Value[]){c.x, c.y}, 2);
}

bool covers_condition(Expander *e, Use use, Condition c) {
    Shape shape = {use.op ? use.op : c.op, use.mode, mode_of(e, c.x), use.op ? c.op : OP_NOP};
    return covers_shape(e, shape, c.y);
}

bool condition_adjust_constant(Expander *e, Condition *c) {
    static const Op adjusted[OP_COUNT] = {
        [OP_LT] = OP_LE,   [OP_LE] = OP_LT,   [OP_GT] = OP_GE,   [OP_GE] = OP_GT,
        [OP_LTU] = OP_LEU, [OP_LEU] = OP_LTU, [OP_GTU] = OP_GEU, [OP_GEU] = OP_GTU};
    Mode mode = mode_of(e, c->x);
    if (!mode_is_int(mode) || !is_constant(e, c->y) || is_equality(c->op))
        return false;
    bool rises = c->op == OP_LE || c->op == OP_GT || c->op == OP_LEU || c->op == OP_GTU;
    Bits least = is_unsigned_order(c->op) ? 0 : sign_bit(mode);
    Bits old = ir_bits(e->fn, c->y), moved = (rises ? old + 1 : old - 1) & bits_mask(mode);
    if ((rises ? moved : old) == least)
        return false;
    *c = (Condition){adjusted[c->op], c->x, ir_const(e->fn, mode, moved)};
    return true;
}

static bool find_same_sense(Expander *e, Use use, Condition *c) {
    if (covers_condition(e, use, *c))
        return true;
    Condition other = *c;
    if (!condition_adjust_constant(e, &other) || !covers_condition(e, use, other)) {
        other = condition_swapped(*c);
        if (!covers_condition(e, use, other))
            return false;
    }
    *c = other;
    return true;
}

static bool find_in_mode(Expander *e, Use use, Condition c, CoveredForm *form) {
    Condition reversed = condition_reversed(e, c);
    /* Reversing costs a branch nothing, where a changed constant may no longer be 0. */
    bool prefers_reversed =
        use.op != OP_NOP && !covers_condition(e, use, c) && covers_condition(e, use, reversed);
    *form = (CoveredForm){c, false, use.mode};
    if (!prefers_reversed && find_same_sense(e, use, &form->condition))
        return true;
    *form = (CoveredForm){reversed, true, use.mode};
    return find_same_sense(e, use, &form->condition);
}

bool find_covered_form(Expander *e, Use use, Condition c, CoveredForm *form) {
    if (find_in_mode(e, use, c, form))
        return true;
    if (use.op != OP_NOP)
        return false;
    for (Mode mode = e->word; mode >= MODE_I8; mode--)
        if (mode != use.mode && find_in_mode(e, (Use){OP_NOP, mode}, c, form))
            return true;
    return false;
}

static bool covers_on_registers(Expander *e, Use use, Op op, Mode operand_mode) {
    if (use.op != OP_NOP)
        return shape_cost(e, (Shape){use.op, use.mode, operand_mode, op}) != NO_COVER;
    for (Mode mode = e->word; mode >= MODE_I8; mode--)
        if (covers_conversion(e, op, mode, operand_mode))
            return true;
    return false;
}

bool has_comparison(Expander *e, Use use, Op op, Mode operand_mode) {
    Op reversed = op_reversed(op, operand_mode);
    return covers_on_registers(e, use, op, operand_mode) ||
           covers_on_registers(e, use, reversed, operand_mode) ||
           covers_on_registers(e, use, op_swapped(op), operand_mode) ||
           covers_on_registers(e, use, op_swapped(reversed), operand_mode);
}

unsigned branchless_length(Expander *e, Condition c, Mode mode) {
    Mode operand_mode = mode_of(e, c.x);
    Use use = {OP_NOP, mode};
    CoveredForm form;
    if (find_covered_form(e, use, c, &form))
        return 1 + form.is_reversed;
    if (!mode_is_int(operand_mode))
        return 0;
    if (is_sign_test(e, c) && has_with(e, OP_LSHIFTRT, operand_mode, mode_bits(operand_mode) - 1))
        return c.op == OP_LT ? 1 : 2;
    if (is_equality(c.op))
        return has_comparison(e, use, OP_LTU, operand_mode) ? 2 - is_zero(e, c.y) : 0;
    return has_comparison(e, use, other_signedness(c.op), operand_mode) ? 3 : 0;
}

Op other_signedness(Op op) {
    return is_unsigned_order(op) ? op - (OP_LTU - OP_LT) : op + (OP_LTU - OP_LT);
}

Condition flip_signedness(Expander *e, Condition c) {
    Value x = emit_sign_flip(e, c.x);
    return (Condition){other_signedness(c.op), x, emit_sign_flip(e, c.y)};
}

Value emit_difference(Expander *e, Condition c) {
    if (is_constant(e, c.y))
        return emit_bits(e, OP_PLUS, c.x, -ir_bits(e->fn, c.y));
    return emit(e, OP_MINUS, c.x, c.y);
}

static bool has_float_comparison(Expander *e, Op op, Mode mode) {
    return op_float_outcomes[op] && (has_comparison(e, AS_BRANCH, op, mode) ||
                                     has_comparison(e, (Use){OP_NOP, e->word}, op, mode));
}

bool can_compare_floats(Expander *e, Condition c) {
    Condition first, second;
    return has_float_comparison(e, c.op, mode_of(e, c.x)) ||
           find_conjunction(e, c, &first, &second) ||
           find_conjunction(e, condition_reversed(e, c), &first, &second);
}

bool find_conjunction(Expander *e, Condition c, Condition *first, Condition *second) {
    Mode mode = mode_of(e, c.x);
    /* Only a NaN differs from itself, and asking so raises no exception. */
    if (c.op == OP_ORDERED && has_float_comparison(e, OP_EQ, mode)) {
        *first = (Condition){OP_EQ, c.x, c.x};
        *second = (Condition){OP_EQ, c.y, c.y};
        return true;
    }
    for (Op a = OP_EQ; a <= OP_UNGE; a++) {
        for (Op b = a + 1; b <= OP_UNGE && a != c.op; b++) {
            if (b == c.op ||
                (op_float_outcomes[a] & op_float_outcomes[b]) != op_float_outcomes[c.op] ||
                !has_float_comparison(e, a, mode) || !has_float_comparison(e, b, mode))
                continue;
            *first = (Condition){a, c.x, c.y};
            *second = (Condition){b, c.x, c.y};
            return true;
        }
    }
    return false;
}
