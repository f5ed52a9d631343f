/* eval_float.c: IEEE 754 arithmetic through MPFR, rounded once, to nearest.
 *
 * MPFR's NaN has no payload, so NaNs are dealt with as bit patterns: the first NaN operand comes
 * out, made quiet. */
#include "rtl/eval_float.h"
#include "rtl/eval.h"

#include <ctype.h>
#include <mpfr.h>

/* Holds any value of any mode exactly. */
enum { EXACT_PRECISION = 128 };

typedef struct {
    int precision; /* the leading bit included */
    int stored;    /* the bits below the exponent */
    int bias;
} Format;

static Format format_of(Mode mode) {
    static const Format formats[MODE_COUNT] = {
        [MODE_F16] = {11, 10, 15},    [MODE_F32] = {24, 23, 127},      [MODE_F64] = {53, 52, 1023},
        [MODE_F80] = {64, 64, 16383}, [MODE_F128] = {113, 112, 16383},
    };
    return formats[mode];
}

static Bits sign_bit(Mode mode) {
    return (Bits)1 << (mode_bits(mode) - 1);
}

static Bits leading_bit(Mode mode) {
    return (Bits)1 << (format_of(mode).precision - 1);
}

static Bits pack(Mode mode, long exponent, Bits significand) {
    int stored = format_of(mode).stored;
    return (Bits)exponent << stored | (significand & (((Bits)1 << stored) - 1));
}

Bits eval_infinity(Mode mode) {
    return pack(mode, 2 * format_of(mode).bias + 1, leading_bit(mode));
}

Bits eval_nan(Mode mode, Bits payload, bool is_quiet) {
    Bits quiet_bit = leading_bit(mode) >> 1;
    payload &= quiet_bit - 1;
    if (is_quiet)
        payload |= quiet_bit;
    return eval_infinity(mode) | (payload ? payload : quiet_bit >> 1);
}

static bool is_nan(Mode mode, Bits value) {
    return (value & ~sign_bit(mode)) > eval_infinity(mode);
}

/* Keeps the sign and the top of the payload. */
static Bits convert_nan(Mode to, Mode from, Bits nan) {
    Bits payload = nan & (leading_bit(from) - 1);
    int growth = format_of(to).precision - format_of(from).precision;
    payload = growth >= 0 ? payload << growth : payload >> -growth;
    return eval_nan(to, payload, true) | (nan & sign_bit(from) ? sign_bit(to) : 0);
}

static void set_magnitude(mpfr_t x, Bits magnitude) {
    mpz_t integer;
    mpz_init(integer);
    mpz_import(integer, 1, 1, sizeof magnitude, 0, 0, &magnitude);
    mpfr_set_z(x, integer, MPFR_RNDN);
    mpz_clear(integer);
}

/* Of an integer below 2^128. */
static Bits get_magnitude(mpfr_t x) {
    Bits magnitude = 0;
    mpz_t integer;
    mpz_init(integer);
    mpfr_get_z(integer, x, MPFR_RNDZ);
    mpz_export(&magnitude, NULL, 1, sizeof magnitude, 0, 0, integer);
    mpz_clear(integer);
    return magnitude;
}

/* Of anything but a NaN. */
static void decode(mpfr_t x, Mode mode, Bits value) {
    Format format = format_of(mode);
    long exponent = (long)((value & ~sign_bit(mode)) >> format.stored);
    if (exponent > 2 * format.bias) {
        mpfr_set_inf(x, 1);
    } else {
        set_magnitude(x, (value & (leading_bit(mode) - 1)) | (exponent ? leading_bit(mode) : 0));
        long scale = (exponent ? exponent : 1) - format.bias - (format.precision - 1);
        mpfr_mul_2si(x, x, scale, MPFR_RNDN);
    }
    mpfr_setsign(x, x, (value & sign_bit(mode)) != 0, MPFR_RNDN);
}

/* `inexact` tells which way x was rounded, so that a subnormal is not rounded twice. */
static void fit_range(mpfr_t x, Format format, int inexact) {
    mpfr_exp_t old_min = mpfr_get_emin(), old_max = mpfr_get_emax();
    mpfr_set_emin(3 - format.bias - format.precision);
    mpfr_set_emax(format.bias + 1);
    mpfr_subnormalize(x, mpfr_check_range(x, inexact, MPFR_RNDN), MPFR_RNDN);
    mpfr_set_emin(old_min);
    mpfr_set_emax(old_max);
}

/* x has the mode's precision, and is destroyed. */
static Bits encode(mpfr_t x, Mode mode, int inexact) {
    Format format = format_of(mode);
    if (mpfr_nan_p(x))
        return eval_nan(mode, 0, true);
    fit_range(x, format, inexact);
    Bits sign = mpfr_signbit(x) ? sign_bit(mode) : 0;
    if (!mpfr_regular_p(x))
        return mpfr_inf_p(x) ? sign | eval_infinity(mode) : sign;

    long exponent = mpfr_get_exp(x) - 1 + format.bias;
    long scale = (exponent > 0 ? exponent : 1) - format.bias - (format.precision - 1);
    mpfr_mul_2si(x, x, -scale, MPFR_RNDN);
    return sign | pack(mode, exponent > 0 ? exponent : 0, get_magnitude(x));
}

/* MPFR's own ways to change a precision assume that the number is on the heap. */
static void narrow_to_format(mpfr_t x, Mode mode) {
    void *significand = mpfr_custom_get_significand(x);
    (mpfr_custom_init_set)(x, MPFR_NAN_KIND, 0, format_of(mode).precision, significand);
}

static bool round_result(Op op, Mode mode, mpfr_t a, mpfr_t b, Bits *result) {
    MPFR_DECL_INIT(x, EXACT_PRECISION);
    narrow_to_format(x, mode);
    int inexact;
    switch (op) {
    case OP_PLUS: inexact = mpfr_add(x, a, b, MPFR_RNDN); break;
    case OP_MINUS: inexact = mpfr_sub(x, a, b, MPFR_RNDN); break;
    case OP_MULT: inexact = mpfr_mul(x, a, b, MPFR_RNDN); break;
    case OP_DIV: inexact = mpfr_div(x, a, b, MPFR_RNDN); break;
    case OP_SQRT: inexact = mpfr_sqrt(x, a, MPFR_RNDN); break;
    case OP_RINT: inexact = mpfr_rint(x, a, MPFR_RNDN); break;
    case OP_FLOAT:
    case OP_UNSIGNED_FLOAT:
    case OP_FLOAT_EXTEND:
    case OP_FLOAT_TRUNCATE: inexact = mpfr_set(x, a, MPFR_RNDN); break;
    default: return false;
    }
    *result = encode(x, mode, inexact);
    return true;
}

static bool from_integer(Op op, Mode mode, Mode operand_mode, Bits value, Bits *result) {
    bool is_negative = op == OP_FLOAT && bits_signed(value, operand_mode) < 0;
    MPFR_DECL_INIT(x, EXACT_PRECISION);
    set_magnitude(x, is_negative ? -value & bits_mask(operand_mode) : value);
    mpfr_setsign(x, x, is_negative, MPFR_RNDN);
    return round_result(op, mode, x, x, result);
}

static bool to_integer(Op op, Mode mode, mpfr_t x, Bits *result) {
    bool is_signed = op == OP_FIX;
    mpfr_exp_t value_bits = (mpfr_exp_t)mode_bits(mode) - is_signed;
    mpfr_trunc(x, x);
    if (mpfr_cmp_si_2exp(x, 1, value_bits) >= 0 ||
        mpfr_cmp_si_2exp(x, is_signed ? -1 : 0, value_bits) < 0)
        return false;
    *result = mpfr_signbit(x) ? -get_magnitude(x) : get_magnitude(x);
    return true;
}

static bool comparison_holds(Op op, unsigned outcome) {
    return op_float_outcomes[op] & outcome;
}

static bool eval_with_nan(Op op, Mode mode, Mode operand_mode, Bits nan, Bits *result) {
    if (op_is(op, OPF_COMPARES))
        *result = comparison_holds(op, OUTCOME_UNORDERED);
    else if (mode_is_float(mode))
        *result = convert_nan(mode, operand_mode, nan);
    else
        return false;
    return true;
}

static bool eval_numerically(Op op, Mode mode, Mode operand_mode, Bits first, Bits second,
                             Bits *result) {
    MPFR_DECL_INIT(a, EXACT_PRECISION);
    MPFR_DECL_INIT(b, EXACT_PRECISION);
    decode(a, operand_mode, first);
    decode(b, operand_mode, second);
    if (op_is(op, OPF_COMPARES)) {
        int order = mpfr_cmp(a, b);
        *result = comparison_holds(op, order < 0   ? OUTCOME_LESS
                                       : order > 0 ? OUTCOME_GREATER
                                                   : OUTCOME_EQUAL);
        return true;
    }
    if (op == OP_FIX || op == OP_UNSIGNED_FIX)
        return to_integer(op, mode, a, result);
    return round_result(op, mode, a, b, result);
}

static Bits multiply_and_add(Mode mode, const Bits *operands) {
    if (is_nan(mode, operands[0]) || is_nan(mode, operands[1]) || is_nan(mode, operands[2]))
        return eval_nan(mode, 0, true);
    MPFR_DECL_INIT(a, EXACT_PRECISION);
    MPFR_DECL_INIT(b, EXACT_PRECISION);
    MPFR_DECL_INIT(c, EXACT_PRECISION);
    MPFR_DECL_INIT(x, EXACT_PRECISION);
    decode(a, mode, operands[0]);
    decode(b, mode, operands[1]);
    decode(c, mode, operands[2]);
    narrow_to_format(x, mode);
    return encode(x, mode, mpfr_fma(x, a, b, c, MPFR_RNDN));
}

bool eval_float_op(Op op, Mode mode, Mode operand_mode, const Bits *operands, Bits *result) {
    Bits a = operands[0], b = operands[op_info[op].arity - 1];
    switch (op) {
    case OP_NEG: *result = a ^ sign_bit(mode); return true;
    case OP_ABS: *result = a & ~sign_bit(mode); return true;
    case OP_COPYSIGN: *result = (a & ~sign_bit(mode)) | (b & sign_bit(mode)); return true;
    case OP_FMA: *result = multiply_and_add(mode, operands); return true;
    case OP_FLOAT:
    case OP_UNSIGNED_FLOAT: return from_integer(op, mode, operand_mode, a, result);
    default: break;
    }
    if (is_nan(operand_mode, a) || is_nan(operand_mode, b))
        return eval_with_nan(op, mode, operand_mode, is_nan(operand_mode, a) ? a : b, result);
    return eval_numerically(op, mode, operand_mode, a, b, result);
}

/* It does if it makes a NaN or an infinity out of operands that are less strange. */
bool eval_signals(Op op, Mode mode, Mode operand_mode, const Bits *operands, Bits result) {
    if (!mode_is_float(mode) || !mode_is_float(operand_mode) || !op_may_signal(op))
        return false;
    bool has_nan = false, has_infinity = false;
    for (int i = 0; i < op_info[op].arity; i++) {
        has_nan |= is_nan(operand_mode, operands[i]);
        has_infinity |= (operands[i] & ~sign_bit(operand_mode)) == eval_infinity(operand_mode);
    }
    if (is_nan(mode, result))
        return !has_nan;
    return (result & ~sign_bit(mode)) == eval_infinity(mode) && !has_infinity;
}

bool eval_parse_float(Mode mode, const char *text, Bits *result) {
    if (!isdigit((unsigned char)*text) && *text != '.')
        return false;
    bool is_hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    MPFR_DECL_INIT(x, EXACT_PRECISION);
    narrow_to_format(x, mode);
    char *end;
    int inexact = mpfr_strtofr(x, text, &end, is_hex ? 16 : 10, MPFR_RNDN);
    *result = encode(x, mode, inexact);
    return *end == '\0';
}
