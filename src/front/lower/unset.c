/* unset.c: warnings about variables that are read before they are set.
 *
 * SSA form has the answer: such a read gives undef, or a phi of it. Only a read that is sure to
 * follow is reported, since another test may well guard one that comes later. */
#include "front/lower/lower.h"

static bool is_on(const Lowering *l, Warning warning) {
    return l->body->warnings >> warning & 1;
}

void unset_note_read(Lowering *l, const Expr *variable, Value value) {
    Entity *entity = variable->entity;
    if (!entity->name || entity->is_parameter || entity->has_initializer ||
        !is_on(l, WARN_UNINITIALIZED))
        return;
    if (entity->is_written) {
        VEC_PUSH(l->arena, &l->reads, (VariableRead){entity, variable->loc, l->b.block, value});
        return;
    }
    entity->has_initializer = true; /* one warning is enough */
    WARN(l->f, variable->loc, warning_flag(WARN_UNINITIALIZED), "'%s' is used but never set",
         spelled(l->f, entity->name));
}

/* The branch that leads straight to the phi with no value; or 0. */
static Value branch_that_skips(const Func *fn, Value phi) {
    const IndexVec *preds = &ir_block(fn, ir_inst(fn, phi)->block)->preds;
    for (uint32_t i = 0; preds->count == 2 && i < preds->count; i++) {
        const Block *pred = ir_block(fn, preds->items[i]);
        if (ir_op(fn, pred->last) == OP_JUMP && pred->preds.count == 1)
            pred = ir_block(fn, pred->preds.items[0]);
        if (ir_op(fn, ir_arg(fn, phi, i)) == OP_UNDEF && ir_op(fn, pred->last) == OP_BRANCH)
            return pred->last;
    }
    return 0;
}

static bool report(Lowering *l, const VariableRead *read) {
    const Func *fn = l->fn;
    Value value = ir_resolve(fn, read->value);
    const char *name = spelled(l->f, read->entity->name);
    if (ir_op(fn, value) == OP_UNDEF && read->block == ENTRY_BLOCK) {
        WARN(l->f, read->loc, warning_flag(WARN_UNINITIALIZED), "'%s' is used before it is set",
             name);
        return true;
    }
    if (!is_on(l, WARN_SOMETIMES_UNINITIALIZED))
        return false;
    bool is_join = ir_op(fn, value) == OP_PHI && ir_inst(fn, value)->block == read->block;
    Value branch = is_join ? branch_that_skips(fn, value) : 0;
    if (!branch && ir_op(fn, value) != OP_UNDEF)
        return false;
    WARN(l->f, read->loc, warning_flag(WARN_SOMETIMES_UNINITIALIZED),
         "'%s' may be used before it is set", name);
    if (branch)
        diag_note(l->f->context, ir_inst(fn, branch)->loc,
                  "one outcome of this test leaves it unset");
    return true;
}

void unset_report_reads(Lowering *l) {
    if (!l->reads.count || l->body->calls_returns_twice)
        return;
    const uint32_t *is_reached = cfg_search(l->fn, l->arena).number;
    VEC_FOR_EACH (read, &l->reads)
        if (is_reached[read->block] && !read->entity->has_initializer && report(l, read))
            read->entity->has_initializer = true;
}
