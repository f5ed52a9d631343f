/* bits.c: known bits and sign bits, by a search of a value's operands to MAX_DEPTH. */
#include "ir/bits.h"

enum { MAX_DEPTH = 5, MAX_PHI_ARGS = 4, PHI_DEPTH = MAX_DEPTH - 1 };

static const KnownBits UNKNOWN = {0, 0};

static KnownBits known_at(const Func *fn, Value value, unsigned depth);
static unsigned signs_at(const Func *fn, Value value, unsigned depth);

static uint64_t low_mask(unsigned count) {
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static unsigned bit_length(uint64_t x) {
    return x ? 64 - (unsigned)__builtin_clzll(x) : 0;
}

static unsigned low_zeros(KnownBits known) {
    return ~known.zero ? (unsigned)__builtin_ctzll(~known.zero) : 64;
}

static unsigned least(unsigned a, unsigned b) {
    return a < b ? a : b;
}

/* The bits that the value can need, taken as unsigned. */
static unsigned used_bits(KnownBits known, unsigned width) {
    return bit_length(~known.zero & low_mask(width));
}

static KnownBits fitting_in(unsigned bits) {
    return (KnownBits){.zero = ~low_mask(bits)};
}

static KnownBits either(KnownBits a, KnownBits b) {
    return (KnownBits){a.zero & b.zero, a.one & b.one};
}

static KnownBits inverted(KnownBits known) {
    return (KnownBits){known.one, known.zero};
}

static uint64_t spread_sign(uint64_t mask, unsigned width) {
    return mask >> (width - 1) & 1 ? mask | ~low_mask(width) : mask;
}

static KnownBits sign_extended(KnownBits known, unsigned width) {
    return (KnownBits){spread_sign(known.zero, width), spread_sign(known.one, width)};
}

/* Where the largest and the least sum have the same carry, every sum has it. */
static KnownBits known_sum(KnownBits a, KnownBits b, unsigned carry) {
    uint64_t largest = ~a.zero + ~b.zero + carry, smallest = a.one + b.one + carry;
    uint64_t carries_differ = (largest ^ a.zero ^ b.zero) ^ (smallest ^ a.one ^ b.one);
    uint64_t known = (a.zero | a.one) & (b.zero | b.one) & ~carries_differ;
    return (KnownBits){~smallest & known, smallest & known};
}

static KnownBits known_product(KnownBits a, KnownBits b, unsigned width) {
    return (KnownBits){.zero = low_mask(low_zeros(a) + low_zeros(b)) |
                               ~low_mask(used_bits(a, width) + used_bits(b, width))};
}

static KnownBits known_shift(Op op, KnownBits a, KnownBits count, unsigned width) {
    if ((count.zero | count.one) != low_mask(width) || count.one >= width) {
        if (op == OP_ASHIFT)
            return (KnownBits){.zero = low_mask(low_zeros(a))};
        return fitting_in(used_bits(a, width));
    }
    unsigned n = (unsigned)count.one;
    if (op == OP_ASHIFT)
        return (KnownBits){a.zero << n | low_mask(n), a.one << n};
    KnownBits shifted = {a.zero >> n, a.one >> n};
    if (op == OP_ASHIFTRT)
        return sign_extended(shifted, width - n);
    shifted.zero |= ~low_mask(width - n);
    return shifted;
}

static KnownBits known_quotient(Op op, KnownBits a, KnownBits b, unsigned width) {
    unsigned a_bits = used_bits(a, width), b_bits = used_bits(b, width);
    if ((op == OP_DIV || op == OP_MOD) && (a_bits == width || b_bits == width))
        return UNKNOWN;
    if (op == OP_MOD || op == OP_UMOD)
        return fitting_in(least(a_bits, b_bits));
    return fitting_in(a_bits - least(a_bits, bit_length(b.one >> 1)));
}

static uint64_t sign_of(const Func *fn, Value value) {
    return (uint64_t)1 << (mode_bits(ir_mode(fn, value)) - 1);
}

/* A sum or a product that never wraps is not negative, unless an operand is. */
static KnownBits with_sign_kept(const Func *fn, Value value, KnownBits result, KnownBits a,
                                KnownBits b) {
    if (ir_inst(fn, value)->flags & INST_NO_SIGNED_WRAP)
        result.zero |= a.zero & b.zero & sign_of(fn, value) & ~result.one;
    return result;
}

static KnownBits known_binary(const Func *fn, Value value, unsigned depth) {
    Op op = ir_op(fn, value);
    unsigned width = mode_bits(ir_mode(fn, value));
    KnownBits b = known_at(fn, ir_arg(fn, value, 1), depth);
    bool needs_both = op == OP_PLUS || op == OP_MINUS || op == OP_XOR;
    if (needs_both && !(b.zero | b.one))
        return UNKNOWN;
    KnownBits a = known_at(fn, ir_arg(fn, value, 0), depth);
    switch (op) {
    case OP_AND: return (KnownBits){a.zero | b.zero, a.one & b.one};
    case OP_IOR: return (KnownBits){a.zero & b.zero, a.one | b.one};
    case OP_XOR:
        return (KnownBits){(a.zero & b.zero) | (a.one & b.one),
                           (a.zero & b.one) | (a.one & b.zero)};
    case OP_PLUS: return with_sign_kept(fn, value, known_sum(a, b, 0), a, b);
    case OP_MINUS: return known_sum(a, inverted(b), 1);
    case OP_MULT: return with_sign_kept(fn, value, known_product(a, b, width), a, b);
    case OP_UMIN: return fitting_in(least(used_bits(a, width), used_bits(b, width)));
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMAX: return either(a, b);
    case OP_ASHIFT:
    case OP_LSHIFTRT:
    case OP_ASHIFTRT: return known_shift(op, a, b, width);
    case OP_DIV:
    case OP_UDIV:
    case OP_MOD:
    case OP_UMOD: return known_quotient(op, a, b, width);
    default: return UNKNOWN;
    }
}

/* A phi that is still being built says nothing. Looking through one takes most of the depth. */
static bool may_enter_phi(const Func *fn, const Inst *phi, unsigned depth) {
    return depth <= PHI_DEPTH && phi->arg_count >= 2 && phi->arg_count <= MAX_PHI_ARGS &&
           phi->arg_count == ir_block(fn, phi->block)->preds.count;
}

static bool counts_up(const Func *fn, Value next, Value phi) {
    const Inst *inst = ir_inst(fn, next);
    return inst->op == OP_PLUS && inst->flags & INST_NO_SIGNED_WRAP && ir_arg(fn, next, 0) == phi &&
           ir_op(fn, ir_arg(fn, next, 1)) == OP_CONST && ir_int_value(fn, ir_arg(fn, next, 1)) > 0;
}

/* A rising counter is not negative, unless it starts so. */
static KnownBits known_phi(const Func *fn, Value phi, unsigned depth) {
    if (!may_enter_phi(fn, ir_inst(fn, phi), depth))
        return UNKNOWN;
    KnownBits known = {UINT64_MAX, UINT64_MAX};
    for (uint32_t i = 0; i < ir_inst(fn, phi)->arg_count && (known.zero | known.one); i++) {
        Value arg = ir_arg(fn, phi, i);
        known = either(known, counts_up(fn, arg, phi) ? (KnownBits){.zero = sign_of(fn, phi)}
                                                      : known_at(fn, arg, PHI_DEPTH));
    }
    return known;
}

static KnownBits known_conversion(const Func *fn, Value value, unsigned depth) {
    Value source = ir_arg(fn, value, 0);
    unsigned width = mode_bits(ir_mode(fn, source));
    KnownBits known = known_at(fn, source, depth);
    if (ir_op(fn, value) == OP_ZERO_EXTEND)
        known.zero |= ~low_mask(width);
    return ir_op(fn, value) == OP_SIGN_EXTEND ? sign_extended(known, width) : known;
}

/* Bits above the mode may come out as anything. */
static KnownBits known_uncut(const Func *fn, Value value, unsigned depth) {
    const Inst *inst = ir_inst(fn, value);
    if (inst->op == OP_CONST)
        return (KnownBits){~inst->bits.low, inst->bits.low};
    if (op_is(inst->op, OPF_COMPARES))
        return fitting_in(1);
    if (depth++ >= MAX_DEPTH)
        return UNKNOWN;
    switch (inst->op) {
    case OP_PHI: return known_phi(fn, value, depth);
    case OP_NOT: return inverted(known_at(fn, ir_arg(fn, value, 0), depth));
    case OP_CLZ:
    case OP_CTZ:
    case OP_POPCOUNT: return fitting_in(bit_length(mode_bits(inst->mode)));
    case OP_ZERO_EXTEND:
    case OP_SIGN_EXTEND:
    case OP_ANY_EXTEND:
    case OP_TRUNCATE: return known_conversion(fn, value, depth);
    case OP_IF_THEN_ELSE:
        return either(known_at(fn, ir_arg(fn, value, 1), depth),
                      known_at(fn, ir_arg(fn, value, 2), depth));
    case OP_PROJECT:
        return inst->index && op_is(ir_op(fn, ir_arg(fn, value, 0)), OPF_PURE) ? fitting_in(1)
                                                                               : UNKNOWN;
    default:
        return inst->op >= OP_PLUS && inst->op <= OP_ASHIFTRT && inst->arg_count == 2
                   ? known_binary(fn, value, depth)
                   : UNKNOWN;
    }
}

static KnownBits known_at(const Func *fn, Value value, unsigned depth) {
    Mode mode = ir_mode(fn, value);
    if (!mode_is_int(mode) || mode == MODE_I128)
        return UNKNOWN;
    KnownBits known = known_uncut(fn, value, depth);
    uint64_t mask = low_mask(mode_bits(mode));
    return (KnownBits){known.zero & mask, known.one & mask};
}

static unsigned signs_of_known(KnownBits known, unsigned width) {
    unsigned differing = least(used_bits(known, width), used_bits(inverted(known), width));
    return differing < width ? width - differing : 1;
}

static unsigned least_signs(const Func *fn, Value value, uint32_t first, unsigned depth) {
    unsigned count = mode_bits(ir_mode(fn, value));
    for (uint32_t i = first; i < ir_inst(fn, value)->arg_count && count > 1; i++)
        count = least(count, signs_at(fn, ir_arg(fn, value, i), depth));
    return count;
}

static int constant_count(const Func *fn, Value shift) {
    Value count = ir_arg(fn, shift, 1);
    bool is_valid =
        ir_op(fn, count) == OP_CONST && ir_bits(fn, count) < mode_bits(ir_mode(fn, shift));
    return is_valid ? (int)ir_bits(fn, count) : -1;
}

/* May come out below 1 or above the width. */
static int signs_by_operation(const Func *fn, Value value, unsigned depth) {
    const Inst *inst = ir_inst(fn, value);
    int width = (int)mode_bits(inst->mode);
    switch (inst->op) {
    case OP_SIGN_EXTEND:
    case OP_TRUNCATE: {
        Value source = ir_arg(fn, value, 0);
        return (int)signs_at(fn, source, depth) + width - (int)mode_bits(ir_mode(fn, source));
    }
    case OP_ASHIFTRT:
    case OP_ASHIFT: {
        int signs = (int)signs_at(fn, ir_arg(fn, value, 0), depth), n = constant_count(fn, value);
        if (inst->op == OP_ASHIFT)
            return n < 0 ? 1 : signs - n;
        return n < 0 ? signs : signs + n;
    }
    case OP_NOT:
    case OP_AND:
    case OP_IOR:
    case OP_XOR:
    case OP_SMIN:
    case OP_SMAX: return (int)least_signs(fn, value, 0, depth);
    case OP_NEG:
    case OP_PLUS:
    case OP_MINUS: return (int)least_signs(fn, value, 0, depth) - 1;
    case OP_MULT:
        return (int)(signs_at(fn, ir_arg(fn, value, 0), depth) +
                     signs_at(fn, ir_arg(fn, value, 1), depth)) -
               width - 1;
    case OP_IF_THEN_ELSE: return (int)least_signs(fn, value, 1, depth);
    case OP_PHI:
        return may_enter_phi(fn, inst, depth) ? (int)least_signs(fn, value, 0, PHI_DEPTH) : 1;
    default: return 1;
    }
}

static unsigned signs_at(const Func *fn, Value value, unsigned depth) {
    Mode mode = ir_mode(fn, value);
    if (!mode_is_int(mode))
        return 1;
    unsigned width = mode_bits(mode);
    unsigned count = width > 64 ? 1 : signs_of_known(known_at(fn, value, depth), width);
    int by_operation = depth < MAX_DEPTH ? signs_by_operation(fn, value, depth + 1) : 1;
    return by_operation > (int)count ? least((unsigned)by_operation, width) : count;
}

KnownBits bits_known(const Func *fn, Value value) {
    return known_at(fn, ir_resolve(fn, value), 0);
}

unsigned bits_sign_count(const Func *fn, Value value) {
    return signs_at(fn, ir_resolve(fn, value), 0);
}

bool bits_fit_unsigned(const Func *fn, Value value, unsigned width) {
    unsigned own_width = mode_bits(ir_mode(fn, value));
    return own_width <= width ||
           (own_width <= 64 && used_bits(bits_known(fn, value), own_width) <= width);
}

bool bits_fit_signed(const Func *fn, Value value, unsigned width) {
    return bits_sign_count(fn, value) + width > mode_bits(ir_mode(fn, value));
}
