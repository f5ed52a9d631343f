/* bitwise.c: and, or, xor and not from each other or from arithmetic; counts of bits; bswap. */
#include "back/expand/recipes.h"

/* x & low_mask(count), with no `and`. */
static Value low_bits(Expander *e, Value x, unsigned count) {
    unsigned spare = width_of(e, x) - count;
    if (count == 0)
        return ir_int(e->fn, mode_of(e, x), 0);
    return emit_int(e, OP_LSHIFTRT, emit_int(e, OP_ASHIFT, x, spare), spare);
}

/* For a mask that is one run of ones, or of zeros. */
static Value mask_by_shifts(Expander *e, Value x, Bits mask) {
    Bits holes = ~mask & bits_mask(mode_of(e, x));
    bool is_run = mask && is_power_of_two((mask >> trailing_zeros(mask)) + 1);
    Bits run = is_run ? mask : holes;
    if (!run || !is_power_of_two((run >> trailing_zeros(run)) + 1))
        return DECLINED;
    Value up_to_end = low_bits(e, x, bit_length(run));
    Value field = emit(e, OP_MINUS, up_to_end, low_bits(e, x, trailing_zeros(run)));
    return is_run ? field : emit(e, OP_MINUS, x, field);
}

/* Doubling brings each pair of bits to the signs in turn. */
static Value and_by_sign_tests(Expander *e, const Operation *o) {
    Value zero = ir_int(e->fn, o->mode, 0);
    Repeat loop = repeat_begin(e);
    Value x = repeat_variable(e, &loop, o->x), y = repeat_variable(e, &loop, o->y);
    Value result = repeat_variable(e, &loop, zero);
    Value count = repeat_variable(e, &loop, ir_int(e->fn, e->word, mode_bits(o->mode)));
    Value both = emit_select(e, emit_test(e, OP_LT, x, zero), y, zero);
    Value bit = emit_compare(e, OP_LT, o->mode, both, zero);
    Value next = emit(e, OP_PLUS, emit(e, OP_PLUS, result, result), bit);
    Value remaining = emit_int(e, OP_PLUS, count, -1);
    repeat_assign(e, x, emit(e, OP_PLUS, x, x));
    repeat_assign(e, y, emit(e, OP_PLUS, y, y));
    repeat_assign(e, result, next);
    repeat_assign(e, count, remaining);
    repeat_while(e, &loop, emit_test_int(e, OP_NE, remaining, 0));
    return next;
}

/* x + y is (x & y) + (x | y), so either gives the other. */
static Value sum_less(Expander *e, const Operation *o, Value excess) {
    return emit(e, OP_MINUS, emit(e, OP_PLUS, o->x, o->y), excess);
}

static Value derive_and(Expander *e, const Operation *o) {
    if (has(e, OP_IOR, o->mode))
        return sum_less(e, o, emit(e, OP_IOR, o->x, o->y));
    Value masked = is_constant(e, o->y) ? mask_by_shifts(e, o->x, ir_bits(e->fn, o->y)) : DECLINED;
    return masked != DECLINED ? masked : and_by_sign_tests(e, o);
}

static Value derive_xor(Expander *e, const Operation *o) {
    if (is_constant(e, o->y) && ir_bits(e->fn, o->y) == sign_bit(o->mode))
        return emit_sign_flip(e, o->x);
    if (is_constant(e, o->y) && ir_bits(e->fn, o->y) == bits_mask(o->mode))
        return emit_unary(e, OP_NOT, o->x);
    Value common = emit(e, OP_AND, o->x, o->y);
    if (has(e, OP_IOR, o->mode))
        return emit(e, OP_MINUS, emit(e, OP_IOR, o->x, o->y), common);
    return sum_less(e, o, emit(e, OP_PLUS, common, common));
}

static Value derive_not(Expander *e, const Operation *o) {
    if (has_with(e, OP_XOR, o->mode, -1))
        return emit_int(e, OP_XOR, o->x, -1);
    return emit(e, OP_MINUS, ir_int(e->fn, o->mode, -1), o->x);
}

/* The low `run` bits of every 2 * run: 0x5555, 0x3333, 0x0f0f. */
static Bits alternating_mask(Mode mode, unsigned run) {
    return bits_mask(mode) / (((Bits)1 << run) + 1);
}

static Value lower_runs(Expander *e, Value x, unsigned run) {
    return emit_bits(e, OP_AND, x, alternating_mask(mode_of(e, x), run));
}

static Value upper_runs(Expander *e, Value x, unsigned run) {
    return lower_runs(e, emit_int(e, OP_LSHIFTRT, x, run), run);
}

/* Sums ever wider fields, side by side. From an octet up, no sum can outgrow its field. */
static Value derive_popcount(Expander *e, Value x) {
    unsigned width = width_of(e, x);
    x = emit(e, OP_MINUS, x, upper_runs(e, x, 1));
    Value upper = upper_runs(e, x, 2);
    x = emit(e, OP_PLUS, lower_runs(e, x, 2), upper);
    x = lower_runs(e, emit(e, OP_PLUS, x, emit_int(e, OP_LSHIFTRT, x, 4)), 4);
    if (width > 16 && has(e, OP_MULT, mode_of(e, x)))
        return emit_int(e, OP_LSHIFTRT, emit_bits(e, OP_MULT, x, bits_mask(mode_of(e, x)) / 0xff),
                        width - 8);
    for (unsigned run = 8; run < width; run *= 2)
        x = emit(e, OP_PLUS, x, emit_int(e, OP_LSHIFTRT, x, run));
    return emit_int(e, OP_AND, x, 0xff);
}

static Value derive_clz(Expander *e, Value x) {
    for (unsigned run = 1; run < width_of(e, x); run *= 2)
        x = emit(e, OP_IOR, x, emit_int(e, OP_LSHIFTRT, x, run));
    return emit_unary(e, OP_POPCOUNT, emit_unary(e, OP_NOT, x));
}

static Value derive_ctz(Expander *e, const Operation *o) {
    Value lowest = emit(e, OP_AND, o->x, emit_unary(e, OP_NEG, o->x));
    if (!has(e, OP_CLZ, o->mode))
        return emit_unary(e, OP_POPCOUNT, emit_int(e, OP_PLUS, lowest, -1));
    Value top = ir_int(e->fn, o->mode, mode_bits(o->mode) - 1);
    return emit(e, OP_MINUS, top, emit_unary(e, OP_CLZ, lowest));
}

/* Exchanges neighbouring octets, then pairs of them, and last the halves. */
static Value derive_bswap(Expander *e, Value x) {
    unsigned half = width_of(e, x) / 2;
    for (unsigned run = 8; run < half; run *= 2) {
        Value lowered = upper_runs(e, x, run);
        x = emit_union(e, emit_int(e, OP_ASHIFT, lower_runs(e, x, run), run), lowered);
    }
    return half < 8 ? x : emit_int(e, OP_ROTATE, x, half);
}

/* A call is smaller than any of these. Every libgcc swaps 32 bits, but counts only in a word. */
static Value call_bit_routine(Expander *e, const Operation *o) {
    bool swaps = o->op == OP_BSWAP;
    bool counts =
        o->op == OP_POPCOUNT || o->op == OP_CLZ || (o->op == OP_CTZ && !has(e, OP_CLZ, o->mode));
    Mode mode = o->op == OP_POPCOUNT && o->mode < e->word ? e->word : o->mode;
    if (!(swaps || (counts && mode == e->word)) || (mode != MODE_I32 && mode != MODE_I64))
        return DECLINED;
    const char *routine =
        arena_printf(e->scratch, "__%s%s2", op_info[o->op].name, mode == MODE_I32 ? "si" : "di");
    if (is_compiling(e, routine))
        return DECLINED;
    Value x = emit_resize(e, OP_ZERO_EXTEND, mode, o->x);
    Mode result = swaps ? mode : e->layout->scalar_mode[SCALAR_INT];
    return emit_resize(e, OP_ZERO_EXTEND, o->mode,
                       emit_library_call(e, routine, result, &x, 1, true));
}

Value derive_bitwise(Expander *e, const Operation *o) {
    /* Where there are no narrow sums, each step would be widened on its own. */
    bool is_awkward = o->mode < e->word && !covers(e, OP_PLUS, o->mode);
    if (is_awkward && o->op != OP_BSWAP)
        return DECLINED;
    Value called = e->options->for_size ? call_bit_routine(e, o) : DECLINED;
    if (called != DECLINED)
        return called;
    switch (o->op) {
    case OP_AND: return derive_and(e, o);
    case OP_IOR: return sum_less(e, o, emit(e, OP_AND, o->x, o->y));
    case OP_XOR: return derive_xor(e, o);
    case OP_NOT: return derive_not(e, o);
    case OP_POPCOUNT: return derive_popcount(e, o->x);
    case OP_CLZ: return derive_clz(e, o->x);
    case OP_CTZ: return derive_ctz(e, o);
    case OP_BSWAP: return derive_bswap(e, o->x);
    default: return DECLINED;
    }
}
