/* widen.c: narrow integer operations done in a wider mode, and extensions that a target lacks. */
#include "back/expand/recipes.h"

/* How the first operand must be extended; OP_NOP if the operation doesn't widen. */
static Op extension_for(Op op) {
    switch (op) {
    case OP_PLUS:
    case OP_MINUS:
    case OP_MULT:
    case OP_NEG:
    case OP_AND:
    case OP_IOR:
    case OP_XOR:
    case OP_NOT:
    case OP_ASHIFT:
    case OP_BSWAP:
    case OP_CTZ: return OP_ANY_EXTEND;
    case OP_DIV:
    case OP_MOD:
    case OP_ABS:
    case OP_SMIN:
    case OP_SMAX:
    case OP_ASHIFTRT: return OP_SIGN_EXTEND;
    case OP_UDIV:
    case OP_UMOD:
    case OP_UMIN:
    case OP_UMAX:
    case OP_LSHIFTRT:
    case OP_CLZ:
    case OP_POPCOUNT: return OP_ZERO_EXTEND;
    default: return OP_NOP;
    }
}

static bool can_widen(const Expander *e, const Operation *o) {
    return mode_is_int(o->mode) && has_bank(e, o->mode) && extension_for(o->op) != OP_NOP;
}

static Value widen(Expander *e, const Operation *o, Mode wide) {
    Op extension = extension_for(o->op);
    bool is_shift = op_is_plain_shift(o->op);
    Value operands[2] = {emit_resize(e, extension, wide, o->x)};
    if (o->y)
        operands[1] =
            emit_resize(e, is_shift ? cheaper_extension(e, wide, o->mode) : extension, wide, o->y);
    Value result = build_op(&e->b, o->op, wide, operands, 0);
    unsigned added_bits = mode_bits(wide) - mode_bits(o->mode);
    if (o->op == OP_CLZ)
        result = emit_int(e, OP_PLUS, result, -(int64_t)added_bits);
    else if (o->op == OP_BSWAP)
        result = emit_int(e, OP_LSHIFTRT, result, added_bits);
    return emit_convert(e, OP_TRUNCATE, o->mode, result);
}

Value widen_where_covered(Expander *e, const Operation *o) {
    Mode wide = can_widen(e, o) ? working_mode(e, o->op, o->mode, o->y) : MODE_VOID;
    return wide > o->mode ? widen(e, o, wide) : DECLINED;
}

Value widen_to_word(Expander *e, const Operation *o) {
    Mode word = e->layout->word_mode;
    return can_widen(e, o) && o->mode < word ? widen(e, o, word) : DECLINED;
}

Value widen_where_cheaper(Expander *e, const Operation *o) {
    if (!can_widen(e, o) || o->op == OP_BSWAP || o->op == OP_CLZ)
        return DECLINED;
    int extensions = extension_for(o->op) == OP_ANY_EXTEND ? 0 : op_info[o->op].arity;
    int best = shape_cost(e, (Shape){.op = o->op, .mode = o->mode}) - extensions * INSTRUCTION_COST;
    if (is_extended_mode(e, o->mode))
        best -= INSTRUCTION_COST;
    Mode best_mode = MODE_VOID;
    FOR_EACH_WIDER_MODE(wide, e, o->mode) {
        int cost = shape_cost(e, (Shape){.op = o->op, .mode = wide});
        if (cost != NO_COVER && cost < best) {
            best = cost;
            best_mode = wide;
        }
    }
    return best_mode ? widen(e, o, best_mode) : DECLINED;
}

static bool mask_is_cheaper(Expander *e, Mode mode, Mode from) {
    unsigned spare = mode_bits(mode) - mode_bits(from);
    int by_mask = cost_with(e, OP_AND, mode, (int64_t)bits_mask(from));
    int by_shift = cost_with(e, OP_LSHIFTRT, mode, spare);
    return by_mask != NO_COVER && (by_shift == NO_COVER || by_mask < 2 * by_shift);
}

static Value extend_by_arithmetic(Expander *e, const Operation *o) {
    Mode mode = o->mode;
    unsigned spare = mode_bits(mode) - mode_bits(o->operand_mode);
    Value x = emit_resize(e, OP_ANY_EXTEND, mode, o->x);
    if (o->op == OP_ZERO_EXTEND && mask_is_cheaper(e, mode, o->operand_mode))
        return emit_bits(e, OP_AND, x, bits_mask(o->operand_mode));
    Op back = o->op == OP_SIGN_EXTEND ? OP_ASHIFTRT : OP_LSHIFTRT;
    return emit_int(e, back, emit_int(e, OP_ASHIFT, x, spare), spare);
}

static Value derive_any_extension(Expander *e, const Operation *o) {
    Op extension = cheaper_extension(e, o->mode, o->operand_mode);
    if (covers_conversion(e, extension, o->mode, o->operand_mode))
        return emit_convert(e, extension, o->mode, o->x);
    if (o->mode >= e->word)
        return DECLINED;
    return emit_convert(e, OP_TRUNCATE, o->mode, emit_convert(e, OP_ANY_EXTEND, e->word, o->x));
}

Value derive_extension(Expander *e, const Operation *o) {
    if (o->op == OP_ANY_EXTEND)
        return derive_any_extension(e, o);
    if (o->op != OP_SIGN_EXTEND && o->op != OP_ZERO_EXTEND)
        return DECLINED;
    if (o->mode < e->word)
        return emit_convert(e, OP_TRUNCATE, o->mode, emit_convert(e, o->op, e->word, o->x));
    return extend_by_arithmetic(e, o);
}
