/* floating.c: floating operations and conversions that a target lacks.
 *
 * A float that no bank holds is kept as an integer of its width. Its arithmetic is calls, whose
 * arguments and results the ABI makes into integers with bitcasts, which dissolve here. */
#include "back/expand/recipes.h"

enum { NARROWEST_ROUTINE_MODE = MODE_I32 };

static Mode bits_mode(Mode mode) {
    return mode_int(mode_bits(mode));
}

static bool is_soft(const Expander *e, Mode mode) {
    return mode_is_float(mode) && !has_bank(e, mode) && bits_mode(mode) != MODE_VOID;
}

static Value bits_of(Expander *e, Value x) {
    if (is_soft(e, mode_of(e, x)))
        return halves_of(e, x).low;
    return emit_convert(e, OP_BITCAST, bits_mode(mode_of(e, x)), x);
}

Value soften_float(Expander *e, const Operation *o) {
    if (o->op == OP_BITCAST && is_soft(e, o->operand_mode))
        return bits_of(e, o->x);
    if (!is_soft(e, o->mode))
        return DECLINED;
    switch (o->op) {
    case OP_BITCAST: return set_halves(e, o->value, o->x, 0);
    case OP_MEM:
        return set_halves(e, o->value, load_part(e, o->value, bits_mode(o->mode), o->x, 0), 0);
    case OP_STORE: store_part(e, o->value, o->x, 0, bits_of(e, o->y)); return DELETED;
    case OP_IF_THEN_ELSE:
        return set_halves(e, o->value, emit_select(e, o->x, bits_of(e, o->y), bits_of(e, o->z)), 0);
    default: return DECLINED;
    }
}

static Value change_sign_bit(Expander *e, const Operation *o) {
    Bits sign = sign_bit(o->mode);
    Value bits = bits_of(e, o->x);
    bits = o->op == OP_NEG ? emit_bits(e, OP_XOR, bits, sign) : emit_bits(e, OP_AND, bits, ~sign);
    if (o->op == OP_COPYSIGN)
        bits = emit_union(e, bits, emit_bits(e, OP_AND, bits_of(e, o->y), sign));
    return emit_convert(e, OP_BITCAST, o->mode, bits);
}

/* For a format that is no integer's width. The sign heads its last 16 bits. */
static Value copy_sign_through_slot(Expander *e, const Operation *o) {
    Access access;
    Value slot = new_temporary(e, o->mode, o->mode, &access);
    uint64_t offset =
        e->layout->is_big_endian ? 0 : (mode_bits(o->mode) - 16) / e->layout->unit_bits;
    build_store(&e->b, slot, o->y, access);
    Value top = build_load(&e->b, MODE_I16, build_offset(&e->b, slot, (int64_t)offset),
                           access_at(access, offset));
    Value magnitude = emit_unary(e, OP_ABS, o->x), negated = emit_unary(e, OP_NEG, magnitude);
    return emit_select(e, emit_test_int(e, OP_LT, top, 0), negated, magnitude);
}

static Value derive_sign(Expander *e, const Operation *o) {
    if (bits_mode(o->mode) != MODE_VOID)
        return change_sign_bit(e, o);
    return o->op == OP_COPYSIGN ? copy_sign_through_slot(e, o) : DECLINED;
}

static unsigned precision(Mode mode) {
    static const uint8_t digits[MODE_COUNT] = {
        [MODE_F16] = 11, [MODE_F32] = 24, [MODE_F64] = 53, [MODE_F80] = 64, [MODE_F128] = 113};
    return digits[mode];
}

/* Rounding twice is harmless where the wider format has twice the digits and two more. */
static Value in_wider_format(Expander *e, const Operation *o) {
    for (Mode wide = o->mode + 1; wide < MODE_COUNT; wide++) {
        if (precision(wide) < 2 * precision(o->mode) + 2 || !covers(e, o->op, wide))
            continue;
        Value operands[2] = {emit_convert(e, OP_FLOAT_EXTEND, wide, o->x)};
        if (o->y)
            operands[1] = emit_convert(e, OP_FLOAT_EXTEND, wide, o->y);
        return emit_convert(e, OP_FLOAT_TRUNCATE, o->mode,
                            build_op(&e->b, o->op, wide, operands, 0));
    }
    return DECLINED;
}

static Value call_square_root(Expander *e, const Operation *o) {
    const Mode *modes = e->layout->scalar_mode;
    const char *routine = o->mode == modes[SCALAR_DOUBLE]        ? "sqrt"
                          : o->mode == modes[SCALAR_FLOAT]       ? "sqrtf"
                          : o->mode == modes[SCALAR_LONG_DOUBLE] ? "sqrtl"
                                                                 : "sqrtf128";
    return emit_library_call(e, routine, o->mode, &o->x, 1, true);
}

static Value power_of_two(Expander *e, Mode mode, unsigned exponent) {
    Bits power = (Bits)1 << exponent, result = 0;
    eval_op(OP_UNSIGNED_FLOAT, mode, MODE_I128, &power, &result);
    return ir_const(e->fn, mode, result);
}

/* For an `x` whose top bit is set. */
static Value float_of_large_unsigned(Expander *e, Mode mode, Value x) {
    if (precision(mode) >= width_of(e, x))
        return emit(e, OP_PLUS, emit_convert(e, OP_FLOAT, mode, x),
                    power_of_two(e, mode, width_of(e, x)));
    /* The bit that halving drops must still count in the rounding. */
    Value halved = emit_int(e, OP_LSHIFTRT, x, 1);
    Value half =
        emit_convert(e, OP_FLOAT, mode, emit(e, OP_IOR, halved, emit_int(e, OP_AND, x, 1)));
    return emit(e, OP_PLUS, half, half);
}

static Value derive_float_of_integer(Expander *e, const Operation *o) {
    Op extension = o->op == OP_FLOAT ? OP_SIGN_EXTEND : OP_ZERO_EXTEND;
    FOR_EACH_WIDER_MODE(wide, e, o->operand_mode)
    if (covers_conversion(e, OP_FLOAT, o->mode, wide))
        return emit_convert(e, OP_FLOAT, o->mode, emit_convert(e, extension, wide, o->x));
    if (o->operand_mode < (Mode)NARROWEST_ROUTINE_MODE)
        return emit_convert(e, OP_FLOAT, o->mode,
                            emit_convert(e, extension, (Mode)NARROWEST_ROUTINE_MODE, o->x));
    if (!covers_conversion(e, OP_FLOAT, o->mode, o->operand_mode))
        return DECLINED;
    Fork fork = fork_begin(e, emit_test_int(e, OP_GE, o->x, 0));
    fork_else(e, &fork, emit_convert(e, OP_FLOAT, o->mode, o->x));
    return fork_end(e, &fork, float_of_large_unsigned(e, o->mode, o->x));
}

static Value fix_and_truncate(Expander *e, const Operation *o, Mode wide) {
    return emit_convert(e, OP_TRUNCATE, o->mode, emit_convert(e, OP_FIX, wide, o->x));
}

static Value derive_integer_of_float(Expander *e, const Operation *o) {
    FOR_EACH_WIDER_MODE(wide, e, o->mode)
    if (covers_conversion(e, OP_FIX, wide, o->operand_mode))
        return fix_and_truncate(e, o, wide);
    if (o->mode < (Mode)NARROWEST_ROUTINE_MODE)
        return fix_and_truncate(e, o, (Mode)NARROWEST_ROUTINE_MODE);
    if (!covers_conversion(e, OP_FIX, o->mode, o->operand_mode))
        return DECLINED;
    Value limit = power_of_two(e, o->operand_mode, mode_bits(o->mode) - 1);
    Fork fork = fork_begin(e, emit_test(e, OP_GE, o->x, limit));
    Value excess = emit_convert(e, OP_FIX, o->mode, emit(e, OP_MINUS, o->x, limit));
    fork_else(e, &fork, emit_sign_flip(e, excess));
    return fork_end(e, &fork, emit_convert(e, OP_FIX, o->mode, o->x));
}

Value derive_float(Expander *e, const Operation *o) {
    if (!mode_is_float(o->mode) && !mode_is_float(o->operand_mode))
        return DECLINED;
    switch (o->op) {
    case OP_NEG:
    case OP_ABS:
    case OP_COPYSIGN: return derive_sign(e, o);
    case OP_PLUS:
    case OP_MINUS:
    case OP_MULT:
    case OP_DIV: return in_wider_format(e, o);
    case OP_SQRT: return call_square_root(e, o);
    case OP_FLOAT:
    case OP_UNSIGNED_FLOAT: return derive_float_of_integer(e, o);
    case OP_FIX:
    case OP_UNSIGNED_FIX: return derive_integer_of_float(e, o);
    case OP_BITCAST: return bitcast_through_slot(e, o);
    default: return DECLINED;
    }
}

/* Each routine gives an integer that compares with 0 as its operands do with each other.
 * Where the ABI extends no results, libgcc's set only as much as the narrowest one has. */
static Value call_comparison(Expander *e, const Operation *o, Op op, bool is_reversed) {
    Mode int_mode = e->layout->scalar_mode[SCALAR_INT];
    Mode extension = e->target->machine->convention.extension;
    Mode trusted = extension < int_mode ? extension : int_mode;
    const char *routine =
        shape_routine_name(e->scratch, (Shape){op, int_mode, o->operand_mode, OP_NOP});
    Value order = emit_library_call(e, routine, int_mode, (Value[]){o->x, o->y}, 2, true);
    if (order == DECLINED)
        return DECLINED;
    Op test = op == OP_UNORDERED ? OP_NE : op;
    return emit_compare(e, is_reversed ? op_reversed(test, int_mode) : test, o->mode,
                        build_resize(&e->b, order, trusted, true), ir_int(e->fn, trusted, 0));
}

Value compare_by_routine(Expander *e, const Operation *o) {
    if (o->op == OP_UNEQ || o->op == OP_LTGT) {
        bool is_ltgt = o->op == OP_LTGT;
        Value first = emit_compare(e, is_ltgt ? OP_LT : OP_EQ, o->mode, o->x, o->y);
        Value second = emit_compare(e, is_ltgt ? OP_GT : OP_UNORDERED, o->mode, o->x, o->y);
        return emit_union(e, first, second);
    }
    bool is_reversed = o->op > OP_UNORDERED;
    return call_comparison(e, o, is_reversed ? op_reversed(o->op, o->operand_mode) : o->op,
                           is_reversed);
}
