/* shifts.c: rotates from shifts, and shifts from whatever there is: shifts by a constant or by one
 * bit, multiply and divide, or only sums and sign tests. */
#include "back/expand/recipes.h"
#include "ir/bits.h"

enum { MOST_UNROLLED_STEPS = 4 };

static int rotate_cost(Expander *e, Mode mode, unsigned left) {
    return operations_cost_with(e->operations, e->scratch, (Shape){.op = OP_ROTATE, .mode = mode},
                                left);
}

/* By the cheapest two rotates that the target has, or else by one bit first. */
static Value rotate_in_steps(Expander *e, Value x, unsigned left) {
    Mode mode = mode_of(e, x);
    unsigned width = mode_bits(mode), best = 1;
    int least = INT32_MAX;
    if (rotate_cost(e, mode, 1) == NO_COVER)
        return DECLINED;
    for (unsigned first = 1; first < width; first++) {
        int a = rotate_cost(e, mode, first), b = rotate_cost(e, mode, (left - first) % width);
        if (a != NO_COVER && b != NO_COVER && a + b < least) {
            least = a + b;
            best = first;
        }
    }
    return emit_int(e, OP_ROTATE, emit_int(e, OP_ROTATE, x, best), (left - best) % width);
}

static Value derive_rotate(Expander *e, const Operation *o) {
    bool is_left = o->op == OP_ROTATE;
    Op opposite = is_left ? OP_ROTATERT : OP_ROTATE;
    int64_t count_mask = mode_bits(o->mode) - 1;
    Value count = emit_int(e, OP_AND, o->y, count_mask);
    if (is_zero(e, count))
        return o->x;
    Value rest = emit_int(e, OP_AND, emit_unary(e, OP_NEG, o->y), count_mask);
    if (covers_shape(e, (Shape){.op = opposite, .mode = o->mode}, rest))
        return emit(e, opposite, o->x, rest);
    if (is_constant(e, count) && !has_with(e, OP_ASHIFT, o->mode, 2)) {
        Value in_steps = rotate_in_steps(e, o->x, (unsigned)ir_bits(e->fn, is_left ? count : rest));
        if (in_steps != DECLINED)
            return in_steps;
    }
    Value ahead = emit(e, is_left ? OP_ASHIFT : OP_LSHIFTRT, o->x, count);
    Value around = emit(e, is_left ? OP_LSHIFTRT : OP_ASHIFT, o->x, rest);
    return is_constant(e, count) ? emit_union(e, ahead, around) : emit(e, OP_IOR, ahead, around);
}

/* Moving x up by half its range turns one right shift into the other, but for an offset. */
static Value shift_by_other_right_shift(Expander *e, const Operation *o) {
    bool is_signed = o->op == OP_ASHIFTRT;
    Op other = is_signed ? OP_LSHIFTRT : OP_ASHIFTRT;
    Value shifted = emit(e, other, emit_sign_flip(e, o->x), o->y);
    return emit(e, OP_MINUS, shifted,
                emit(e, other, ir_const(e->fn, o->mode, sign_bit(o->mode)), o->y));
}

Value repeat_one_bit_shift(Expander *e, Op op, Value initial, Value count) {
    Repeat loop = repeat_begin(e);
    Value x = repeat_variable(e, &loop, initial), steps = repeat_variable(e, &loop, count);
    Value shifted = emit_int(e, op, x, 1), remaining = emit_int(e, OP_PLUS, steps, -1);
    repeat_assign(e, x, shifted);
    repeat_assign(e, steps, remaining);
    repeat_while(e, &loop, emit_test_int(e, OP_NE, remaining, 0));
    return shifted;
}

static Value shift_bit_by_bit(Expander *e, const Operation *o, unsigned count) {
    unsigned half = mode_bits(o->mode) / 2;
    Value x = o->x;
    if (count >= half && o->op != OP_ASHIFTRT && has_with(e, OP_ROTATE, o->mode, half) &&
        has(e, OP_AND, o->mode)) {
        Bits kept = low_mask(half) << (o->op == OP_ASHIFT ? half : 0);
        x = emit_bits(e, OP_AND, emit_int(e, OP_ROTATE, x, half), kept);
        return emit_int(e, o->op, x, count - half);
    }
    if (count > MOST_UNROLLED_STEPS && (e->options->for_size || mode_bits(o->mode) > 8))
        return repeat_one_bit_shift(e, o->op, o->x, o->y);
    while (count-- > 0)
        x = emit_int(e, o->op, x, 1);
    return x;
}

/* Collects the top `count` bits of `initial`, as doubling brings each to the sign. */
static Value gather_top_bits(Expander *e, Value initial, Value count) {
    Mode mode = mode_of(e, initial);
    Value zero = ir_int(e->fn, mode, 0);
    Repeat loop = repeat_begin(e);
    Value x = repeat_variable(e, &loop, initial), steps = repeat_variable(e, &loop, count);
    Value result = repeat_variable(e, &loop, zero);
    Value bit = emit_compare(e, OP_LT, mode, x, zero);
    Value next = emit(e, OP_PLUS, emit(e, OP_PLUS, result, result), bit);
    Value remaining = emit_int(e, OP_PLUS, steps, -1);
    repeat_assign(e, x, emit(e, OP_PLUS, x, x));
    repeat_assign(e, result, next);
    repeat_assign(e, steps, remaining);
    repeat_while(e, &loop, emit_test_int(e, OP_NE, remaining, 0));
    return next;
}

/* Divides the bits below the sign, and puts the sign bit where it would have gone. */
static Value shift_by_signed_division(Expander *e, const Operation *o, unsigned count) {
    Bits sign = sign_bit(o->mode), divisor = (Bits)1 << count;
    Fork fork = fork_begin(e, emit_test_int(e, OP_LT, o->x, 0));
    Value quotient = emit_bits(e, OP_DIV, emit_sign_flip(e, o->x), divisor);
    fork_else(e, &fork, emit_bits(e, OP_PLUS, quotient, sign >> count));
    return fork_end(e, &fork, emit_bits(e, OP_DIV, o->x, divisor));
}

/* Whether a shift by a constant takes the same few instructions for any count. */
static bool has_long_shifts(Expander *e, Op op, Mode mode) {
    if (op == OP_ASHIFT)
        return has_with(e, op, mode, 2) || (has(e, OP_MULT, mode) && mode_bits(mode) > 8);
    return has_with(e, OP_LSHIFTRT, mode, 2) || has_with(e, OP_ASHIFTRT, mode, 2) ||
           (!has_with(e, op, mode, 1) && (has(e, OP_UDIV, mode) || has(e, OP_DIV, mode)));
}

static Value left_shift_by_constant(Expander *e, const Operation *o, unsigned count) {
    if (count == 1)
        return emit(e, OP_PLUS, o->x, o->x);
    if (count > 2 && has_long_shifts(e, OP_ASHIFT, o->mode))
        return emit_bits(e, OP_MULT, o->x, (Bits)1 << count);
    return shift_bit_by_bit(e, o, count);
}

static Value right_shift_by_constant(Expander *e, const Operation *o, unsigned count) {
    unsigned width = mode_bits(o->mode);
    Op other = o->op == OP_ASHIFTRT ? OP_LSHIFTRT : OP_ASHIFTRT;
    if (has_with(e, other, o->mode, count))
        return shift_by_other_right_shift(e, o);
    if (count == width - 1) {
        Value filled = ir_int(e->fn, o->mode, o->op == OP_ASHIFTRT ? -1 : 1);
        Fork fork = fork_begin(e, emit_test_int(e, OP_LT, o->x, 0));
        fork_else(e, &fork, filled);
        return fork_end(e, &fork, ir_int(e->fn, o->mode, 0));
    }
    if (has_with(e, o->op, o->mode, 1))
        return shift_bit_by_bit(e, o, count);
    if (o->op == OP_ASHIFTRT)
        return shift_by_other_right_shift(e, o);
    if (has(e, OP_UDIV, o->mode))
        return emit_bits(e, OP_UDIV, o->x, (Bits)1 << count);
    if (has(e, OP_DIV, o->mode))
        return shift_by_signed_division(e, o, count);
    if (has_with(e, OP_ASHIFTRT, o->mode, 1))
        return shift_bit_by_bit(e, o, count);
    return gather_top_bits(e, o->x, ir_int(e->fn, o->mode, width - count));
}

/* One shift by a constant for each bit of the count that may be set, the highest first. */
static Value shift_in_stages(Expander *e, const Operation *o) {
    uint64_t clear_bits = bits_known(e->fn, o->y).zero;
    Value x = o->x, count = o->y;
    for (int64_t step = mode_bits(o->mode) / 2; step > 0; step /= 2) {
        if (clear_bits & (uint64_t)step)
            continue;
        Value rest = emit_int(e, OP_PLUS, count, -step);
        Value is_set = emit_test_int(e, OP_GE, rest, 0);
        Fork fork = fork_begin(e, is_set);
        fork_else(e, &fork, emit_int(e, o->op, x, step));
        x = fork_end(e, &fork, x);
        count = emit_select(e, is_set, rest, count);
    }
    return x;
}

static Value shift_by_variable(Expander *e, const Operation *o) {
    Op other = o->op == OP_ASHIFTRT ? OP_LSHIFTRT : OP_ASHIFTRT;
    if (o->op != OP_ASHIFT && has(e, other, o->mode))
        return shift_by_other_right_shift(e, o);
    if (has_long_shifts(e, o->op, o->mode))
        return shift_in_stages(e, o);
    /* The count is cut short so that a wild one, whose result nothing uses, still ends soon. */
    Value count = mode_bits(o->mode) > 8 ? emit_int(e, OP_AND, o->y, mode_bits(o->mode) - 1) : o->y;
    if (o->op == OP_ASHIFT || has_with(e, o->op, o->mode, 1) || has_with(e, other, o->mode, 1)) {
        Fork fork = fork_begin(e, emit_test_int(e, OP_NE, count, 0));
        fork_else(e, &fork, repeat_one_bit_shift(e, o->op, o->x, count));
        return fork_end(e, &fork, o->x);
    }
    if (o->op == OP_ASHIFTRT)
        return shift_by_other_right_shift(e, o);
    Value kept = emit(e, OP_MINUS, ir_int(e->fn, o->mode, mode_bits(o->mode)), count);
    return gather_top_bits(e, o->x, kept);
}

Value derive_shift(Expander *e, const Operation *o) {
    if (o->op == OP_ROTATE || o->op == OP_ROTATERT)
        return derive_rotate(e, o);
    if (!op_is_plain_shift(o->op))
        return DECLINED;
    if (o->mode < e->word && !covers(e, OP_PLUS, o->mode))
        return DECLINED;
    if (!is_constant(e, o->y))
        return shift_by_variable(e, o);
    Bits count = ir_bits(e->fn, o->y);
    if (count == 0 || count >= mode_bits(o->mode))
        return o->x;
    return o->op == OP_ASHIFT ? left_shift_by_constant(e, o, (unsigned)count)
                              : right_shift_by_constant(e, o, (unsigned)count);
}
