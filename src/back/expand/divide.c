/* divide.c: quotients and remainders by a constant, and those that a target lacks.
 *
 * Dividing by a constant is multiplying by its scaled reciprocal, as in Granlund and Montgomery,
 * "Division by Invariant Integers using Multiplication", 1994. */
#include "back/expand/recipes.h"
#include "ir/bits.h"

/* About what surrounds the multiply, in instructions. */
enum { RECIPROCAL_OVERHEAD = 3 };
enum { MOST_LONG_RECIPROCALS = 4 }; /* in a function */

/* x / d is x * factor >> (width + shift). */
typedef struct {
    Bits factor;
    unsigned shift;
} Reciprocal;

static bool is_signed_division(Op op) {
    return op == OP_DIV || op == OP_MOD;
}

/* For a factor of `width` bits, and a dividend up to 1 << significant_bits. */
static bool find_reciprocal(Bits divisor, unsigned width, unsigned significant_bits,
                            Reciprocal *found) {
    for (unsigned shift = 0; shift < bit_length(divisor); shift++) {
        Bits scale = (Bits)1 << (width + shift), factor = scale / divisor + 1;
        if (factor * divisor - scale <= scale >> significant_bits) {
            *found = (Reciprocal){factor, shift};
            return true;
        }
    }
    return false;
}

static Value scale_by(Expander *e, Value x, Reciprocal reciprocal, bool is_signed) {
    Mode mode = mode_of(e, x), wide = double_product_mode(e, mode);
    Op shift = is_signed ? OP_ASHIFTRT : OP_LSHIFTRT;
    if (wide != MODE_VOID) {
        Value product =
            emit_bits(e, OP_MULT, build_resize(&e->b, x, wide, is_signed), reciprocal.factor);
        return emit_convert(e, OP_TRUNCATE, mode,
                            emit_int(e, shift, product, mode_bits(mode) + reciprocal.shift));
    }
    Value high =
        emit_bits(e, is_signed ? OP_SMUL_HIGHPART : OP_UMUL_HIGHPART, x, reciprocal.factor);
    if (is_signed && (reciprocal.factor & sign_bit(mode)))
        high = emit(e, OP_PLUS, high, x); /* the multiply took the factor for negative */
    return emit_int(e, shift, high, reciprocal.shift);
}

/* The factor needs one bit too many, so its top bit is added apart, with no overflow. */
static Value scale_by_long_factor(Expander *e, Value x, Bits divisor) {
    unsigned length = bit_length(divisor);
    Bits factor = ((((Bits)1 << length) - divisor) << width_of(e, x)) / divisor + 1;
    Value part = scale_by(e, x, (Reciprocal){factor, 0}, false);
    Value half_rest = emit_int(e, OP_LSHIFTRT, emit(e, OP_MINUS, x, part), 1);
    return emit_int(e, OP_LSHIFTRT, emit(e, OP_PLUS, half_rest, part), length - 1);
}

static unsigned significant_bits(const Expander *e, Value x) {
    return bit_length((~(Bits)bits_known(e->fn, x).zero & bits_mask(mode_of(e, x))) | 1);
}

static Value unsigned_quotient(Expander *e, Value x, Bits divisor) {
    Mode mode = mode_of(e, x);
    unsigned width = mode_bits(mode), twos = trailing_zeros(divisor);
    if (is_power_of_two(divisor))
        return emit_int(e, OP_LSHIFTRT, x, twos);
    if (divisor & sign_bit(mode))
        return emit_compare(e, OP_GEU, mode, x, ir_const(e->fn, mode, divisor));
    Reciprocal reciprocal;
    if (find_reciprocal(divisor, width, significant_bits(e, x), &reciprocal))
        return scale_by(e, x, reciprocal, false);
    if (twos > 0 && find_reciprocal(divisor >> twos, width, width - twos, &reciprocal))
        return scale_by(e, emit_int(e, OP_LSHIFTRT, x, twos), reciprocal, false);
    return scale_by_long_factor(e, x, divisor);
}

/* Both ways round down, so a negative dividend needs a correction. */
static Value signed_quotient(Expander *e, Value x, Bits magnitude) {
    unsigned width = width_of(e, x), twos = trailing_zeros(magnitude);
    if (magnitude == 1)
        return x;
    if (is_power_of_two(magnitude)) {
        Value bias = emit_int(e, OP_LSHIFTRT, twos == 1 ? x : emit_sign_mask(e, x), width - twos);
        return emit_int(e, OP_ASHIFTRT, emit(e, OP_PLUS, x, bias), twos);
    }
    Reciprocal reciprocal = {0};
    find_reciprocal(magnitude, width, width - 1, &reciprocal); /* with a bit to spare, it must */
    Value rounded_down = scale_by(e, x, reciprocal, true);
    return emit(e, OP_MINUS, rounded_down, emit_sign_mask(e, x));
}

static int highpart_cost(Expander *e, Mode mode, bool is_signed) {
    Mode wide = double_product_mode(e, mode);
    if (wide != MODE_VOID)
        return shape_cost(e, (Shape){.op = OP_MULT, .mode = wide});
    return shape_cost(e,
                      (Shape){.op = is_signed ? OP_SMUL_HIGHPART : OP_UMUL_HIGHPART, .mode = mode});
}

static bool avoiding_division_pays(Expander *e, const Operation *o, Bits magnitude) {
    bool is_signed = is_signed_division(o->op);
    Mode division_mode = working_mode(e, is_signed ? OP_DIV : OP_UDIV, o->mode, 0);
    bool has_division = division_mode != MODE_VOID && has_bank(e, o->mode);
    /* Without shifts, it is dividing that stands in for them. */
    if (has_division && !has_with(e, OP_LSHIFTRT, o->mode, 1))
        return false;
    if (is_power_of_two(magnitude))
        return !(is_signed && has_division && e->options->for_size && magnitude > 2);
    int multiply = mode_bits(o->mode) > 64 ? NO_COVER : highpart_cost(e, o->mode, is_signed);
    if (multiply == NO_COVER || e->options->for_size)
        return false;
    /* On pairs each is dozens of instructions, and such a machine has little room for code. */
    if (is_paired(e, o->mode) && ++e->long_reciprocals > MOST_LONG_RECIPROCALS)
        return false;
    if (!has_division)
        return true;
    int divide = shape_cost(e, (Shape){.op = is_signed ? OP_DIV : OP_UDIV, .mode = division_mode});
    return multiply + RECIPROCAL_OVERHEAD * INSTRUCTION_COST < divide;
}

Value divide_by_constant(Expander *e, const Operation *o) {
    bool is_signed = is_signed_division(o->op), is_remainder = o->op == OP_MOD || o->op == OP_UMOD;
    if ((!is_signed && o->op != OP_UDIV && o->op != OP_UMOD) || !mode_is_int(o->mode) ||
        !is_constant(e, o->y) || is_zero(e, o->y))
        return DECLINED;
    Bits divisor = ir_bits(e->fn, o->y);
    bool is_negative = is_signed && (divisor & sign_bit(o->mode));
    Bits magnitude = is_negative ? -divisor & bits_mask(o->mode) : divisor;
    if (!avoiding_division_pays(e, o, magnitude))
        return DECLINED;
    if (o->op == OP_UMOD && is_power_of_two(divisor))
        return emit_bits(e, OP_AND, o->x, divisor - 1);
    Value quotient =
        is_signed ? signed_quotient(e, o->x, magnitude) : unsigned_quotient(e, o->x, magnitude);
    if (is_remainder)
        return emit(e, OP_MINUS, o->x, emit_bits(e, OP_MULT, quotient, magnitude));
    return is_negative ? emit_unary(e, OP_NEG, quotient) : quotient;
}

static bool is_never_negative(const Expander *e, Value x) {
    return bits_fit_unsigned(e->fn, x, width_of(e, x) - 1);
}

Value derive_division(Expander *e, const Operation *o) {
    bool is_unsigned = o->op == OP_UDIV || o->op == OP_UMOD;
    if (!mode_is_int(o->mode) || (!is_unsigned && o->op != OP_MOD))
        return DECLINED;
    Op quotient_op = is_unsigned ? OP_UDIV : OP_DIV;
    if (o->op != OP_UDIV && covers(e, quotient_op, o->mode))
        return emit(e, OP_MINUS, o->x, emit(e, OP_MULT, emit(e, quotient_op, o->x, o->y), o->y));
    if (is_unsigned && covers(e, OP_DIV, o->mode) && is_never_negative(e, o->x) &&
        is_never_negative(e, o->y))
        return emit(e, o->op == OP_UDIV ? OP_DIV : OP_MOD, o->x, o->y);
    return DECLINED;
}
