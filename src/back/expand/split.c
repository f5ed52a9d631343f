/* split.c: an integer that no bank holds becomes two halves, which are split again if need be.
 *
 * The instruction stays as a shell until the end, so that its users can find the halves. */
#include "back/expand/recipes.h"

static Mode half_mode(Mode mode) {
    return mode_int(mode_bits(mode) / 2);
}

/* The mode of `Halves.low`. */
static Mode part_mode(Mode mode) {
    return mode_is_float(mode) ? mode_int(mode_bits(mode)) : half_mode(mode);
}

Halves halves_of(Expander *e, Value x) {
    if (is_paired(e, mode_of(e, x)))
        return halves_of_pair(e, x);
    Func *fn = e->fn;
    Mode mode = part_mode(mode_of(e, x));
    if (ir_op(fn, x) == OP_UNDEF)
        return (Halves){ir_undef(fn, mode), ir_undef(fn, mode)};
    if (is_constant(e, x)) {
        Bits bits = ir_bits(fn, x);
        return (Halves){ir_const(fn, mode, bits), ir_const(fn, mode, bits >> width_of(e, x) / 2)};
    }
    uint32_t place = map_get(&e->halves_of, x);
    if (!place)
        diag_internal(fn->module->context, "%s in mode %s has no parts", op_info[ir_op(fn, x)].name,
                      mode_name(mode_of(e, x)));
    Halves halves = e->halves.items[place - 1];
    return (Halves){ir_resolve(fn, halves.low), halves.high ? ir_resolve(fn, halves.high) : 0};
}

Value set_halves(Expander *e, Value x, Value low, Value high) {
    if (is_paired(e, mode_of(e, x)))
        return join_halves(e, mode_of(e, x), (Halves){low, high});
    VEC_PUSH(e->scratch, &e->halves, (Halves){low, high});
    map_put(e->scratch, &e->halves_of, x, e->halves.count);
    VEC_PUSH(e->scratch, &e->shells, x);
    e->has_changed = true;
    return SETTLED;
}

static Value new_part_phi(Expander *e, Value whole) {
    Mode mode = part_mode(mode_of(e, whole));
    Value phi = build_phi(e->fn, e->b.block, mode), unknown = placeholder(e, mode);
    for (uint32_t i = 0; i < ir_inst(e->fn, whole)->arg_count; i++)
        ir_push_arg(e->fn, phi, unknown);
    return phi;
}

Value split_phi(Expander *e, const Operation *o) {
    if (part_mode(o->mode) == MODE_VOID)
        return DECLINED;
    Value low = new_part_phi(e, o->value);
    return set_halves(e, o->value, low, mode_is_int(o->mode) ? new_part_phi(e, o->value) : 0);
}

void fill_split_phi(Expander *e, Value phi) {
    Halves parts = halves_of(e, phi);
    for (uint32_t i = 0; i < ir_inst(e->fn, phi)->arg_count; i++) {
        Halves operand = halves_of(e, ir_arg(e->fn, phi, i));
        set_operand(e, parts.low, i, operand.low);
        if (parts.high)
            set_operand(e, parts.high, i, operand.high);
    }
}

static Halves split_extension(Expander *e, const Operation *o) {
    Mode half = half_mode(o->mode);
    Value low = emit_resize(e, o->op, half, o->x);
    return (Halves){low, o->op == OP_SIGN_EXTEND ? emit_sign_mask(e, low) : ir_int(e->fn, half, 0)};
}

static Halves split_sum(Expander *e, Op op, Halves x, Halves y) {
    Mode half = mode_of(e, x.low);
    Value low = emit(e, op, x.low, y.low), high = emit(e, op, x.high, y.high);
    if (is_zero(e, y.low))
        return (Halves){low, high};
    Value carry = op == OP_PLUS ? emit_compare(e, OP_LTU, half, low, y.low)
                                : emit_compare(e, OP_LTU, half, x.low, y.low);
    return (Halves){low, emit(e, op, high, carry)};
}

static bool is_sign_extension(Expander *e, Value whole) {
    const Func *fn = e->fn;
    if (ir_op(fn, whole) == OP_SIGN_EXTEND)
        return true;
    if (ir_op(fn, whole) == OP_ZERO_EXTEND && is_paired(e, half_mode(mode_of(e, whole))))
        return mode_of(e, ir_arg(fn, whole, 0)) < half_mode(mode_of(e, whole));
    Halves x = halves_of(e, whole);
    if (is_constant(e, x.low) && is_constant(e, x.high))
        return ir_int_value(fn, x.high) == (ir_int_value(fn, x.low) < 0 ? -1 : 0);
    if (ir_op(fn, x.high) != OP_ASHIFTRT || ir_arg(fn, x.high, 0) != x.low)
        return false;
    Value count = ir_arg(fn, x.high, 1);
    return is_constant(e, count) && ir_int_value(fn, count) == width_of(e, x.low) - 1;
}

static Value add_product(Expander *e, Value sum, Value x, Value y) {
    return is_zero(e, x) || is_zero(e, y) ? sum : emit(e, OP_PLUS, sum, emit(e, OP_MULT, x, y));
}

static Halves split_product(Expander *e, const Operation *o) {
    Halves x = halves_of(e, o->x), y = halves_of(e, o->y);
    Value low = emit(e, OP_MULT, x.low, y.low);
    bool is_unsigned = is_zero(e, x.high) && is_zero(e, y.high);
    if (!is_unsigned && is_sign_extension(e, o->x) && is_sign_extension(e, o->y))
        return (Halves){low, emit(e, OP_SMUL_HIGHPART, x.low, y.low)};
    Value high = emit(e, OP_UMUL_HIGHPART, x.low, y.low);
    high = add_product(e, high, x.low, y.high);
    return (Halves){low, add_product(e, high, x.high, y.low)};
}

/* A shift moves bits from the `source` half into the `sink` half. */
typedef struct {
    Op op, sink_op, opposite;
    Value source, sink;
} WideShift;

static WideShift wide_shift(Op op, Halves x) {
    return op == OP_ASHIFT ? (WideShift){op, OP_ASHIFT, OP_LSHIFTRT, x.low, x.high}
                           : (WideShift){op, OP_LSHIFTRT, OP_ASHIFT, x.high, x.low};
}

static Halves shifted_halves(const WideShift *shift, Value source, Value sink) {
    return shift->op == OP_ASHIFT ? (Halves){source, sink} : (Halves){sink, source};
}

/* What is left in the source half when all its bits have gone. */
static Value shift_filler(Expander *e, const WideShift *shift) {
    return shift->op == OP_ASHIFTRT ? emit_sign_mask(e, shift->source)
                                    : ir_int(e->fn, mode_of(e, shift->source), 0);
}

static Halves shift_by_constant(Expander *e, WideShift shift, unsigned count) {
    unsigned width = width_of(e, shift.source);
    if (count == 0)
        return shifted_halves(&shift, shift.source, shift.sink);
    if (count >= width) {
        Value sink = emit_int(e, shift.op, shift.source, count % width);
        return shifted_halves(&shift, shift_filler(e, &shift), sink);
    }
    Value crossing = emit_int(e, shift.opposite, shift.source, width - count);
    Value sink = emit_union(e, emit_int(e, shift.sink_op, shift.sink, count), crossing);
    return shifted_halves(&shift, emit_int(e, shift.op, shift.source, count), sink);
}

static Halves shift_by_variable(Expander *e, WideShift shift, Value count) {
    unsigned width = width_of(e, shift.source);
    Value within = emit_int(e, OP_AND, count, width - 1);
    Value source = emit(e, shift.op, shift.source, within);
    /* In two steps, since a shift by the whole width is undefined. */
    Value rest = emit(e, OP_MINUS, ir_int(e->fn, mode_of(e, count), width - 1), within);
    Value crossing = emit(e, shift.opposite, emit_int(e, shift.opposite, shift.source, 1), rest);
    Value sink = emit_union(e, emit(e, shift.sink_op, shift.sink, within), crossing);
    Value filler = shift_filler(e, &shift);
    Value is_short = emit_test_int(e, OP_LT, count, width);
    sink = emit_select(e, is_short, sink, source);
    return shifted_halves(&shift, emit_select(e, is_short, source, filler), sink);
}

static Halves split_shift(Expander *e, Op op, Halves x, Halves count) {
    if (is_constant(e, count.low))
        return shift_by_constant(e, wide_shift(op, x), (unsigned)ir_bits(e->fn, count.low));
    return shift_by_variable(e, wide_shift(op, x), count.low);
}

/* Counts in `first`, unless that is 0. */
static Value count_zeros(Expander *e, Op op, Value first, Value second) {
    Value past_first = emit_int(e, OP_PLUS, emit_unary(e, op, second), width_of(e, first));
    Value in_first = emit_unary(e, op, first);
    return emit_select(e, emit_test_int(e, OP_NE, first, 0), in_first, past_first);
}

static Halves split_bit_count(Expander *e, Op op, Halves x) {
    Value zero = ir_int(e->fn, mode_of(e, x.low), 0);
    if (op == OP_CLZ)
        return (Halves){count_zeros(e, op, x.high, x.low), zero};
    if (op == OP_CTZ)
        return (Halves){count_zeros(e, op, x.low, x.high), zero};
    Value in_low = emit_unary(e, op, x.low);
    return (Halves){emit(e, OP_PLUS, in_low, emit_unary(e, op, x.high)), zero};
}

static Halves split_unary(Expander *e, Op op, Halves x) {
    if (op == OP_BSWAP && width_of(e, x.low) == 8)
        return (Halves){x.high, x.low};
    Value low = emit_unary(e, op, x.low), high = emit_unary(e, op, x.high);
    return op == OP_BSWAP ? (Halves){high, low} : (Halves){low, high};
}

static Halves split_bitwise(Expander *e, Op op, Halves x, Halves y) {
    Value low = emit(e, op, x.low, y.low);
    return (Halves){low, emit(e, op, x.high, y.high)};
}

static Halves split_choice(Expander *e, Value condition, Halves if_true, Halves if_false) {
    Value low = emit_select(e, condition, if_true.low, if_false.low);
    return (Halves){low, emit_select(e, condition, if_true.high, if_false.high)};
}

static Halves split_load(Expander *e, const Operation *o) {
    Mode half = half_mode(o->mode);
    Value first = load_part(e, o->value, half, o->x, 0);
    Value second = load_part(e, o->value, half, o->x, e->layout->mode_size[half]);
    return e->layout->is_big_endian ? (Halves){second, first} : (Halves){first, second};
}

static Value split_store(Expander *e, const Operation *o) {
    Halves value = halves_of(e, o->y);
    bool is_big_endian = e->layout->is_big_endian;
    /* A device on a narrow bus takes both halves of its register when the low one is written. */
    bool high_first = is_big_endian || (o->mode == e->layout->word_mode &&
                                        ir_inst(e->fn, o->value)->flags & INST_VOLATILE);
    for (unsigned step = 0; step < 2; step++) {
        bool is_high = high_first != step;
        uint64_t offset = is_high != is_big_endian ? e->layout->mode_size[half_mode(o->mode)] : 0;
        store_part(e, o->value, o->x, offset, is_high ? value.high : value.low);
    }
    return DELETED;
}

/* Both halves are 0 if there is no way by halves. */
static Halves split_result(Expander *e, const Operation *o) {
    switch (o->op) {
    case OP_SIGN_EXTEND:
    case OP_ZERO_EXTEND:
    case OP_ANY_EXTEND: return split_extension(e, o);
    case OP_MEM: return split_load(e, o);
    case OP_PLUS:
    case OP_MINUS: return split_sum(e, o->op, halves_of(e, o->x), halves_of(e, o->y));
    case OP_MULT: return split_product(e, o);
    case OP_AND:
    case OP_IOR:
    case OP_XOR: {
        Operation ordered = with_dying_operand_first(e, o);
        return split_bitwise(e, o->op, halves_of(e, ordered.x), halves_of(e, ordered.y));
    }
    case OP_NOT:
    case OP_BSWAP: return split_unary(e, o->op, halves_of(e, o->x));
    case OP_ASHIFT:
    case OP_LSHIFTRT:
    case OP_ASHIFTRT: return split_shift(e, o->op, halves_of(e, o->x), halves_of(e, o->y));
    case OP_CLZ:
    case OP_CTZ:
    case OP_POPCOUNT: return split_bit_count(e, o->op, halves_of(e, o->x));
    case OP_IF_THEN_ELSE: return split_choice(e, o->x, halves_of(e, o->y), halves_of(e, o->z));
    default: return (Halves){0};
    }
}

static bool is_widening_product(Expander *e, const Operation *o) {
    return (is_zero(e, halves_of(e, o->x).high) && is_zero(e, halves_of(e, o->y).high)) ||
           (is_sign_extension(e, o->x) && is_sign_extension(e, o->y));
}

/* Where the products of halves are themselves sequences. */
static bool is_long_product(Expander *e, const Operation *o) {
    return e->options->for_size && is_paired(e, half_mode(o->mode)) && !is_widening_product(e, o);
}

/* Whether the work by halves would be too long to repeat at each use. */
static bool prefers_routine(Expander *e, const Operation *o) {
    bool has_many_words = half_mode(o->mode) > e->layout->word_mode;
    switch (o->op) {
    case OP_MULT: return has_many_words || !has(e, OP_MULT, e->word) || is_long_product(e, o);
    case OP_ASHIFT:
    case OP_LSHIFTRT:
    case OP_ASHIFTRT:
        return !is_constant(e, halves_of(e, o->y).low) && o->mode > e->layout->word_mode &&
               (has_many_words || (e->options->for_size && !shifts_by_chain(e, o)));
    default: return false;
    }
}

Value split_integer(Expander *e, const Operation *o) {
    if (o->op == OP_TRUNCATE && is_split(e, o->operand_mode))
        return emit_resize(e, OP_ANY_EXTEND, o->mode, halves_of(e, o->x).low);
    if (!is_split(e, o->mode))
        return DECLINED;
    if (o->op == OP_STORE)
        return split_store(e, o);
    Value by_routine = prefers_routine(e, o) ? emit_routine(e, o) : DECLINED;
    if (by_routine != DECLINED)
        return by_routine;
    Value by_chain = split_by_chain(e, o);
    if (by_chain != DECLINED)
        return by_chain;
    Halves result = split_result(e, o);
    return result.low ? set_halves(e, o->value, result.low, result.high) : DECLINED;
}

Value split_narrow_product(Expander *e, const Operation *o) {
    if (!is_split(e, o->mode) || !covers(e, OP_UMUL_HIGHPART, e->word) ||
        (is_constant(e, o->y) && is_power_of_two(ir_bits(e->fn, o->y))) ||
        !is_widening_product(e, o))
        return DECLINED;
    Halves product = split_product(e, o);
    return set_halves(e, o->value, product.low, product.high);
}

static Value split_equality(Expander *e, const Operation *o, Halves x, Halves y) {
    Mode half = mode_of(e, x.low);
    Op differ = has(e, OP_XOR, half) ? OP_XOR : OP_MINUS;
    Halves difference = split_bitwise(e, differ, x, y);
    Value any = has(e, OP_IOR, half)
                    ? emit(e, OP_IOR, difference.low, difference.high)
                    : emit_select(e, difference.low, difference.low, difference.high);
    return emit_compare(e, o->op, o->mode, any, ir_int(e->fn, half, 0));
}

bool high_half_decides(const Expander *e, Op op, Value y_low) {
    if (!is_constant(e, y_low) || op == OP_EQ || op == OP_NE)
        return false;
    bool excludes_y = op == OP_LT || op == OP_LTU || op == OP_GE || op == OP_GEU;
    return ir_bits(e->fn, y_low) == (excludes_y ? 0 : bits_mask(mode_of(e, y_low)));
}

Value split_comparison(Expander *e, const Operation *o) {
    Halves x = halves_of(e, o->x), y = halves_of(e, o->y);
    if (o->op == OP_EQ || o->op == OP_NE)
        return split_equality(e, o, x, y);
    Value by_high = emit_compare(e, o->op, o->mode, x.high, y.high);
    if (high_half_decides(e, o->op, y.low))
        return by_high;
    Op unsigned_op = o->op < OP_LTU ? o->op + (OP_LTU - OP_LT) : o->op;
    Value by_low = emit_compare(e, unsigned_op, o->mode, x.low, y.low);
    return emit_select(e, emit_test(e, OP_EQ, x.high, y.high), by_low, by_high);
}
