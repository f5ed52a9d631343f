/* interval.c: sums and products wrap as their operands do, so they need no view. The rest are done
 * on the signed or the unsigned view. */
#include "opt/narrow/interval.h"

/* Products of bounds up to this size cannot overflow a Bound. */
#define LARGEST_FACTOR ((Bound)1 << 62)

static Bound least(Bound a, Bound b) {
    return a < b ? a : b;
}

static Bound most(Bound a, Bound b) {
    return a > b ? a : b;
}

static Interval limits(Mode mode, bool is_signed) {
    Bound mask = (Bound)bits_mask(mode);
    return is_signed ? (Interval){-mask / 2 - 1, mask / 2} : (Interval){0, mask};
}

static Interval hull(Interval x, Interval y) {
    return (Interval){least(x.low, y.low), most(x.high, y.high)};
}

static Interval shorter(Interval x, Interval y) {
    return y.high - y.low < x.high - x.low ? y : x;
}

/* If nothing is left, the code cannot be reached, and any answer will do. */
static Interval clamp(Interval x, Interval bounds) {
    Interval rest = {most(x.low, bounds.low), least(x.high, bounds.high)};
    return rest.low <= rest.high ? rest : x;
}

Interval interval_all(Mode mode) {
    return limits(mode, true);
}

Interval interval_wrap(Interval x, Mode mode) {
    if (x.high - x.low >= (Bound)bits_mask(mode))
        return interval_all(mode);
    Bound low = bits_signed((Bits)x.low, mode);
    return (Interval){low, low + (x.high - x.low)};
}

Interval interval_view(Interval x, Mode mode, bool is_signed) {
    Bound low = is_signed ? bits_signed((Bits)x.low, mode) : x.low & (Bound)bits_mask(mode);
    Interval seen = {low, low + (x.high - x.low)}, all = limits(mode, is_signed);
    return seen.high <= all.high ? seen : all;
}

Interval interval_join(Interval x, Interval y, Mode mode) {
    Interval as_signed = hull(interval_view(x, mode, true), interval_view(y, mode, true));
    Interval as_unsigned = hull(interval_view(x, mode, false), interval_view(y, mode, false));
    return shorter(as_signed, as_unsigned);
}

bool interval_holds(Interval outer, Interval inner, Mode mode) {
    Bound mask = (Bound)bits_mask(mode), span = outer.high - outer.low;
    return span >= mask || ((inner.low - outer.low) & mask) + (inner.high - inner.low) <= span;
}

bool interval_fits(Interval x, Mode mode, Mode part, bool is_signed) {
    return interval_holds(limits(part, is_signed), x, mode);
}

static Interval without(Interval x, Interval y, Mode mode) {
    if (y.low != y.high || x.low == x.high)
        return x;
    Bound mask = (Bound)bits_mask(mode);
    if (x.high - x.low == mask)
        return (Interval){y.low + 1, y.low + mask};
    return (Interval){x.low + !((x.low - y.low) & mask), x.high - !((x.high - y.low) & mask)};
}

Interval interval_restrict(Interval x, Op comparison, Interval y, Mode mode) {
    if (comparison == OP_EQ)
        return shorter(x, y);
    if (comparison == OP_NE)
        return without(x, y, mode);
    bool is_signed = comparison <= OP_GE;
    Interval allowed = limits(mode, is_signed);
    y = interval_view(y, mode, is_signed);
    switch (is_signed ? comparison : comparison - OP_LTU + OP_LT) {
    case OP_LT: allowed.high = y.high - 1; break;
    case OP_LE: allowed.high = y.high; break;
    case OP_GT: allowed.low = y.low + 1; break;
    default: allowed.low = y.low; break;
    }
    return shorter(x, clamp(interval_view(x, mode, is_signed), allowed));
}

static Interval product(Interval x, Interval y, Mode mode) {
    Interval both = hull(x, y);
    if (most(both.high, -both.low) > LARGEST_FACTOR)
        return interval_all(mode);
    Bound a = x.low * y.low, b = x.low * y.high, c = x.high * y.low, d = x.high * y.high;
    return (Interval){least(least(a, b), least(c, d)), most(most(a, b), most(c, d))};
}

/* A count that is too large gives any value, so it may as well give one of these. */
static Interval valid_counts(Interval count, Mode mode) {
    count = interval_view(count, mode, false);
    Bound last = mode_bits(mode) - 1;
    return (Interval){least(count.low, last), least(count.high, last)};
}

static Interval wrapping(Op op, Interval x, Interval y, Mode mode) {
    switch (op) {
    case OP_PLUS: return (Interval){x.low + y.low, x.high + y.high};
    case OP_MINUS: return (Interval){x.low - y.high, x.high - y.low};
    case OP_MULT: return product(x, y, mode);
    default:
        y = valid_counts(y, mode);
        return product(x, (Interval){(Bound)1 << y.low, (Bound)1 << y.high}, mode);
    }
}

static Interval shifted_right(Interval x, Interval count) {
    return hull((Interval){x.low >> count.low, x.high >> count.low},
                (Interval){x.low >> count.high, x.high >> count.high});
}

static Interval divided(bool is_remainder, Interval x, Interval y, Mode mode) {
    if (y.low < 0 || y.high == 0)
        return interval_all(mode);
    y.low = most(y.low, 1);
    if (is_remainder)
        return (Interval){most(least(x.low, 0), 1 - y.high), least(most(x.high, 0), y.high - 1)};
    return hull((Interval){x.low / y.low, x.high / y.low},
                (Interval){x.low / y.high, x.high / y.high});
}

/* The least number of all ones that is no less than x. */
static Bound filled(Bound x) {
    return x > 0 ? (Bound)(UINT64_MAX >> __builtin_clzll((uint64_t)x)) : 0;
}

static Interval bitwise(Op op, Interval x, Interval y, Mode mode) {
    Bound a = interval_view(x, mode, false).high, b = interval_view(y, mode, false).high;
    Interval both = hull(interval_view(x, mode, true), interval_view(y, mode, true));
    Bound magnitude = filled(most(both.high, -both.low - 1));
    return shorter((Interval){0, op == OP_AND ? least(a, b) : filled(a | b)},
                   (Interval){-magnitude - 1, magnitude});
}

static Interval ordered(Op op, Interval x, Interval y, Mode mode) {
    bool is_signed =
        op == OP_DIV || op == OP_MOD || op == OP_ASHIFTRT || op == OP_SMIN || op == OP_SMAX;
    x = interval_view(x, mode, is_signed);
    y = interval_view(y, mode, is_signed);
    switch (op) {
    case OP_DIV:
    case OP_UDIV: return divided(false, x, y, mode);
    case OP_MOD:
    case OP_UMOD: return divided(true, x, y, mode);
    case OP_ASHIFTRT:
    case OP_LSHIFTRT: return shifted_right(x, valid_counts(y, mode));
    case OP_SMIN:
    case OP_UMIN: return (Interval){least(x.low, y.low), least(x.high, y.high)};
    case OP_SMAX:
    case OP_UMAX: return (Interval){most(x.low, y.low), most(x.high, y.high)};
    default: return interval_all(mode);
    }
}

Interval interval_apply(Op op, Interval x, Interval y, Mode mode, bool is_exact) {
    if (op == OP_AND || op == OP_IOR || op == OP_XOR)
        return bitwise(op, x, y, mode);
    if (op != OP_PLUS && op != OP_MINUS && op != OP_MULT && op != OP_ASHIFT)
        return ordered(op, x, y, mode);
    Interval result = interval_wrap(wrapping(op, x, y, mode), mode);
    if (!is_exact)
        return result;
    Interval exact = wrapping(op, interval_view(x, mode, true), interval_view(y, mode, true), mode);
    return shorter(result, clamp(exact, interval_all(mode)));
}
