/* pairs.c: values that a bank holds in two registers. What no instruction does to the whole is done
 * to the halves, which the selector reads and writes where they lie.
 *
 * Halves that an operation makes side by side stay a pair for their users, so that one move copies
 * both. Those of any other join, an extension for instance, go to their users as they are. */
#include "back/expand/recipes.h"

enum { JOIN_STAYS_WHOLE = 1 };

static bool is_half(const Expander *e, Value x) {
    return ir_op(e->fn, x) == OP_LOW_HALF || ir_op(e->fn, x) == OP_HIGH_HALF;
}

/* 0 unless `pair` is a join that need not be made. */
static Value loose_half(const Expander *e, Op half, Value pair) {
    const Inst *join = ir_inst(e->fn, pair);
    bool is_loose = join->op == OP_JOIN && join->index != JOIN_STAYS_WHOLE;
    return is_loose ? ir_arg(e->fn, pair, half == OP_HIGH_HALF) : 0;
}

static Value half_of(Expander *e, Op half, Value pair) {
    Mode mode = mode_int(width_of(e, pair) / 2);
    if (ir_op(e->fn, pair) == OP_UNDEF)
        return ir_undef(e->fn, mode);
    if (is_constant(e, pair))
        return ir_const(e->fn, mode,
                        ir_bits(e->fn, pair) >> (half == OP_HIGH_HALF ? mode_bits(mode) : 0));
    Value loose = loose_half(e, half, pair);
    return loose ? loose : build_raw(&e->b, half, mode, &pair, 1);
}

Halves halves_of_pair(Expander *e, Value pair) {
    Value low = half_of(e, OP_LOW_HALF, pair);
    return (Halves){low, half_of(e, OP_HIGH_HALF, pair)};
}

/* Its operand may have been expanded since. */
Value expand_half(Expander *e, const Operation *o) {
    bool is_plain = is_constant(e, o->x) || loose_half(e, o->op, o->x);
    return is_plain ? half_of(e, o->op, o->x) : SETTLED;
}

static bool is_fresh(const Expander *e, Value x) {
    return x >= e->first_built && is_present(e, x) && !is_half(e, x);
}

static bool stays_whole(const Expander *e, Mode mode, Halves x) {
    if (!mode_is_int(mode) || x.low == x.high)
        return false;
    return is_fresh(e, x.low) ? is_fresh(e, x.high) || ir_op(e->fn, x.high) == OP_HIGH_HALF
                              : is_fresh(e, x.high) && ir_op(e->fn, x.low) == OP_LOW_HALF;
}

Value join_halves(Expander *e, Mode mode, Halves x) {
    Func *fn = e->fn;
    if (is_constant(e, x.low) && is_constant(e, x.high))
        return ir_const(fn, mode, ir_bits(fn, x.high) << width_of(e, x.low) | ir_bits(fn, x.low));
    if (ir_op(fn, x.low) == OP_LOW_HALF && ir_op(fn, x.high) == OP_HIGH_HALF) {
        Value whole = ir_arg(fn, x.low, 0);
        if (whole == ir_arg(fn, x.high, 0) && mode_of(e, whole) == mode)
            return whole;
    }
    Value join = build_raw(&e->b, OP_JOIN, mode, (Value[]){x.low, x.high}, 2);
    ir_inst(fn, join)->index = stays_whole(e, mode, x) ? JOIN_STAYS_WHOLE : 0;
    e->has_joins = true;
    return join;
}

Value expand_join(Expander *e, const Operation *o) {
    return has_bank(e, o->mode) ? SETTLED : set_halves(e, o->value, o->x, o->y);
}

Value bitcast_pair(Expander *e, const Operation *o) {
    if (o->op != OP_BITCAST)
        return DECLINED;
    if (mode_is_float(o->mode) && is_paired(e, o->mode))
        return join_halves(e, o->mode, halves_of(e, o->x));
    if (!mode_is_float(o->operand_mode) || !is_paired(e, o->operand_mode))
        return DECLINED;
    Halves halves = halves_of_pair(e, o->x);
    return set_halves(e, o->value, halves.low, halves.high);
}

enum { WANTS_LOW = 1, WANTS_HIGH = 2, WANTS_BOTH = WANTS_LOW | WANTS_HIGH };

static uint8_t *find_wants(Expander *e) {
    const Func *fn = e->fn;
    uint8_t *wants = ARENA_ARRAY(e->scratch, uint8_t, fn->insts.count);
    for (Value user = 1; user < fn->insts.count; user++) {
        Op op = ir_op(fn, user);
        for (uint32_t i = 0; is_present(e, user) && i < ir_inst(fn, user)->arg_count; i++)
            wants[ir_arg(fn, user, i)] |= op == OP_LOW_HALF    ? WANTS_LOW
                                          : op == OP_HIGH_HALF ? WANTS_HIGH
                                                               : WANTS_BOTH;
    }
    return wants;
}

bool bypass_half_used_joins(Expander *e) {
    Func *fn = e->fn;
    const uint8_t *wants = find_wants(e);
    bool has_changed = false;
    for (Value half = 1; half < fn->insts.count; half++) {
        if (!is_present(e, half) || !is_half(e, half))
            continue;
        Value pair = ir_arg(fn, half, 0);
        if (ir_op(fn, pair) == OP_JOIN && wants[pair] != WANTS_BOTH) {
            ir_replace(fn, half, ir_arg(fn, pair, ir_op(fn, half) == OP_HIGH_HALF));
            has_changed = true;
        }
    }
    return has_changed;
}
