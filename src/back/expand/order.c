/* order.c: which operand of a commuting operation on several registers goes first.
 *
 * A two-address instruction overwrites it. The allocator exchanges the operands of one instruction,
 * but those of several must be exchanged together. */
#include "back/expand/recipes.h"

void order_count_uses(Expander *e) {
    const Func *fn = e->fn;
    e->first_new = fn->insts.count;
    for (Value user = 1; user < fn->insts.count; user++) {
        for (uint32_t i = 0; is_present(e, user) && i < ir_inst(fn, user)->arg_count; i++) {
            Value x = ir_arg(fn, user, i);
            if (is_split(e, mode_of(e, x)))
                map_put(e->scratch, &e->use_counts, x, map_get(&e->use_counts, x) + 1);
        }
    }
}

void order_note_replacement(Expander *e, Value old, Value replacement) {
    uint32_t count = map_get(&e->use_counts, old);
    if (count)
        map_put(e->scratch, &e->use_counts, replacement,
                map_get(&e->use_counts, replacement) + count);
}

static bool is_carried_round(const Expander *e, Value phi, Value result) {
    enum { MOST_OPERANDS = 8 };
    const Inst *inst = ir_inst(e->fn, phi);
    for (uint32_t i = 0; inst->op == OP_PHI && i < inst->arg_count && i < MOST_OPERANDS; i++)
        if (ir_arg(e->fn, phi, i) == result)
            return true;
    return false;
}

/* Higher for an operand whose registers the result had better take. */
static unsigned claim_of(const Expander *e, Value user, uint32_t index) {
    Value x = ir_arg(e->fn, user, index);
    if (is_constant(e, x))
        return 0;
    if (is_carried_round(e, x, user))
        return 4;
    if (map_get(&e->use_counts, x) > 1)
        return 1;
    return ir_inst(e->fn, x)->block == ir_inst(e->fn, user)->block ? 3 : 2;
}

Operation with_dying_operand_first(Expander *e, const Operation *o) {
    Operation ordered = *o;
    /* The parts of an operation keep the order that it was given. */
    if (!op_is(o->op, OPF_COMMUTES) || o->value >= e->first_new)
        return ordered;
    unsigned first = claim_of(e, o->value, 0), second = claim_of(e, o->value, 1);
    /* The first parameter is often where the result is returned. */
    if (second > first || (second == first && ir_op(e->fn, o->y) == OP_PARAM && o->y < o->x)) {
        ordered.x = o->y;
        ordered.y = o->x;
    }
    return ordered;
}
