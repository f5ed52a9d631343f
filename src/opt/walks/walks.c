/* walks.c: auto-increment and auto-decrement, for code that is already expanded.
 *
 * A group is a pointer's accesses that follow each other in a block. Its goal is the least offset
 * at which the pointer is used afterwards. If the steps that the accesses can take add up to the
 * goal, the pointer walks there, and its later uses start from there: the sum that did so is gone.
 * A pointer that dies walks to its last access, which frees it from needing a displacement.
 *
 * A step stays an ordinary sum. It is flagged, and put next to its access for the selector. */
#include "ir/build.h"
#include "ir/loops.h"
#include "opt/pass.h"
#include "opt/walks/uses.h"

enum { MAX_USES = 256, MAX_GAP = 4 };

typedef struct {
    Func *fn;
    const Target *target;
    const DomTree *dom;
    const Loops *loops;
} Walker;

/* The accesses are from `first` to `later`, and the uses that they dominate from there to `rest`.
 */
typedef struct {
    PointerUse *first, *later, *rest, *end;
} Group;

/* For each access of a group, in the order in which they are to run. */
typedef struct {
    PointerUse *use;
    Op step; /* OP_POST_ADD, OP_PRE_ADD or OP_NOP */
    int64_t amount;
} Pace;

static int64_t size_of(const Walker *w, const PointerUse *access) {
    return module_layout(w->fn->module)->mode_size[ir_mode(w->fn, access->user)];
}

/* A load's extension goes with it, since the target may have no other way to extend. */
static bool can_step(const Walker *w, const PointerUse *access, Op step, int64_t amount) {
    const Inst *inst = ir_inst(w->fn, access->user);
    bool extends = ir_after_access(w->fn, access->user) != inst->next;
    const Inst *root = extends ? ir_inst(w->fn, inst->next) : inst;
    RuleRange range = w->target->machine->grammar.by_root[root->op][root->mode];
    for (const Rule *rule = &w->target->rules[range.first]; range.count-- > 0; rule++) {
        /* (ACCESS (STEP POINTER AMOUNT) ...) */
        const PatternNode *node = &w->target->patterns[rule->pattern + extends];
        if (node->op == inst->op && node->mode == inst->mode && node[1].op == step &&
            node[3].value == amount && w->target->conditions[rule->condition])
            return true;
    }
    return false;
}

static bool is_displacement(const Walker *w, int64_t offset) {
    return offset >= w->target->machine->least_offset && offset <= w->target->machine->most_offset;
}

static Group group_at(const Walker *w, PointerUse *first, PointerUse *end) {
    Group g = {first, first, first, end};
    while (g.later != end && g.later->block == first->block && use_is_access(w->fn, g.later))
        g.later++;
    for (g.rest = g.later; g.rest != end && dom_dominates(w->dom, first->block, g.rest->block);)
        g.rest++;
    return g;
}

static int64_t least_offset(const PointerUse *first, const PointerUse *end) {
    int64_t least = first->offset;
    for (; first != end; first++)
        least = first->offset < least ? first->offset : least;
    return least;
}

/* For a block that comes later in the tree: whether a join leads to it from `from`'s side. */
static bool may_reach(const Walker *w, BlockId from, BlockId to) {
    while (!dom_dominates(w->dom, w->dom->parent[to], from))
        to = w->dom->parent[to];
    return ir_block(w->fn, to)->preds.count > 1;
}

/* If the old pointer is wanted elsewhere, walking would take a second register. */
static bool owns_pointer(const Walker *w, Group g) {
    const LoopId *loop_of = w->loops->loop_of;
    if (loop_of[ir_inst(w->fn, g.first->pointer)->block] != loop_of[g.first->block])
        return false;
    for (const PointerUse *use = g.rest; use != g.end; use++)
        if (use->pointer == g.first->pointer && may_reach(w, g.first->block, use->block))
            return false;
    return true;
}

/* Such as the bytes of a word: they could as well be accessed the other way round. */
static bool may_exchange(const Walker *w, const PointerUse *a, const PointerUse *b, int direction) {
    const Inst *first = ir_inst(w->fn, a->user), *second = ir_inst(w->fn, b->user);
    if (first->op != second->op || first->mode != second->mode ||
        (first->flags | second->flags) & INST_VOLATILE ||
        a->offset - b->offset != direction * size_of(w, a))
        return false;
    Value between = first->next;
    if (ir_after_access(w->fn, a->user) != between ||
        ir_after_access(w->fn, b->user) != second->next)
        return false;
    for (int i = 0; i < MAX_GAP && op_is(ir_op(w->fn, between), OPF_PURE); i++)
        between = ir_inst(w->fn, between)->next;
    return between == b->user;
}

/* Turns round each run of accesses that goes against the direction. */
static void order_paces(const Walker *w, Group g, int direction, Pace *paces) {
    for (PointerUse *start = g.first, *last; start != g.later; start = last + 1) {
        for (last = start; last + 1 != g.later && may_exchange(w, last, last + 1, direction);)
            last++;
        for (PointerUse *use = last + 1; use-- != start;)
            *paces++ = (Pace){.use = use};
    }
}

/* From the goal backward, so that the last of several accesses to one place is the one to step. */
static bool plan_paces(const Walker *w, Group g, int64_t goal, Pace *paces) {
    int direction = goal < 0 ? -1 : 1;
    order_paces(w, g, direction, paces);
    int64_t at = goal;
    for (Pace *pace = paces + (g.later - g.first); pace-- != paces;) {
        int64_t amount = direction * size_of(w, pace->use), offset = pace->use->offset;
        Op step = offset == at ? OP_PRE_ADD : offset == at - amount ? OP_POST_ADD : OP_NOP;
        if (step && (at - amount) * direction >= 0 && can_step(w, pace->use, step, amount)) {
            *pace = (Pace){pace->use, step, amount};
            at -= amount;
        } else if (!is_displacement(w, offset - at)) {
            return false;
        }
    }
    return at == 0;
}

static void move_before(Func *fn, Value value, Value place) {
    BlockId block = ir_inst(fn, value)->block;
    ir_unlink(fn, value);
    ir_insert(fn, block, place, value);
}

/* Loads move up and stores down, so that no value is used before it is made. */
static void reorder_accesses(Func *fn, const Pace *paces, size_t count) {
    for (size_t start = 0, last; start < count; start = last + 1) {
        for (last = start; last + 1 < count && paces[last + 1].use < paces[last].use;)
            last++;
        if (ir_op(fn, paces[start].use->user) == OP_STORE) {
            Value after = ir_inst(fn, paces[start].use->user)->next;
            for (size_t i = start + 1; i <= last; i++)
                move_before(fn, paces[i].use->user, after);
        } else {
            for (size_t i = start; i < last; i++)
                move_before(fn, paces[i].use->user, paces[last].use->user);
        }
    }
}

static Value add_before(Func *fn, Value place, Value pointer, int64_t amount) {
    Builder b = build_before(fn, place);
    Value args[] = {pointer, ir_int(fn, ir_mode(fn, pointer), amount)};
    return amount ? build_raw(&b, OP_PLUS, ir_mode(fn, pointer), args, 2) : pointer;
}

static void rebase(PointerUse *first, const PointerUse *end, Value pointer, int64_t at) {
    for (; first != end; first++) {
        first->pointer = pointer;
        first->offset -= at;
        first->is_rebased = true;
    }
}

static void take_paces(Func *fn, Group g, const Pace *paces) {
    size_t count = (size_t)(g.later - g.first);
    reorder_accesses(fn, paces, count);
    Value pointer = g.first->pointer;
    int64_t at = 0;
    for (const Pace *pace = paces; pace != paces + count; pace++) {
        Value access = pace->use->user;
        if (pace->step != OP_PRE_ADD)
            rebase(pace->use, pace->use + 1, pointer, at);
        if (!pace->step)
            continue;
        bool is_post = pace->step == OP_POST_ADD;
        pointer =
            add_before(fn, is_post ? ir_after_access(fn, access) : access, pointer, pace->amount);
        ir_inst(fn, pointer)->flags = is_post ? INST_POST_STEP : INST_PRE_STEP;
        at += pace->amount;
        if (!is_post)
            rebase(pace->use, pace->use + 1, pointer, at);
    }
    rebase(g.later, g.rest, pointer, at);
}

static int64_t goal_of(Group g) {
    if (g.later != g.rest)
        return least_offset(g.later, g.rest);
    int64_t least = least_offset(g.first, g.later);
    return least < 0 ? least : g.later[-1].offset;
}

static bool try_walk(const Walker *w, Group g) {
    Pace paces[MAX_USES];
    int64_t goal = goal_of(g);
    if (!goal || !plan_paces(w, g, goal, paces))
        return false;
    take_paces(w->fn, g, paces);
    return true;
}

static bool walk_group(const Walker *w, Group g) {
    bool moves_on = owns_pointer(w, g) && goal_of(g);
    if (moves_on && try_walk(w, g))
        return true;
    int64_t least = least_offset(g.first, g.later);
    bool steps_past = moves_on && g.later != g.rest && least > 0 && least <= goal_of(g);
    if (least >= w->target->machine->least_offset && !steps_past)
        return false;
    /* A step first brings all into the reach of displacements, or frees the old pointer sooner. If
     * that is still wanted, a copy takes the step. */
    if (!moves_on)
        g.rest = g.later;
    if (!moves_on && try_walk(w, g))
        return true;
    rebase(g.first, g.rest, add_before(w->fn, g.first->user, g.first->pointer, least), least);
    try_walk(w, g);
    return true;
}

/* Neighbouring uses of one sum share it. */
static void set_operands(const Walker *w, const PointerUses *uses) {
    Func *fn = w->fn;
    const PointerUse *last = NULL;
    Value sum = 0;
    VEC_FOR_EACH (use, uses) {
        if (!use->is_rebased)
            continue;
        if (!last || last->pointer != use->pointer || last->offset != use->offset ||
            use_is_access(fn, last) || !dom_dominates(w->dom, last->block, use->block)) {
            bool is_phi = ir_op(fn, use->user) == OP_PHI;
            Value place = is_phi ? ir_block(fn, use->block)->last : use->user;
            sum = add_before(fn, place, use->pointer, use->offset);
            last = use;
        }
        ir_args(ir_inst(fn, use->user))[use->index] = sum;
    }
}

static bool walk_pointer(const Walker *w, PointerUses *uses) {
    bool changed = false;
    for (PointerUse *use = uses->items, *end = use + uses->count; use != end;) {
        Group g = group_at(w, use, end);
        changed |= g.later != use && walk_group(w, g);
        use = g.later != use ? g.later : use + 1;
    }
    if (changed)
        set_operands(w, uses);
    return changed;
}

bool walk_pointers(Func *fn, Arena *scratch) {
    const DomTree *dom = dom_build(scratch, fn);
    Walker w = {fn, fn->module->target, dom, loops_find(scratch, fn, dom)};
    PointerUses *uses = pointer_uses_find(scratch, fn, dom);
    bool changed = false;
    for (Value root = 1, count = fn->insts.count; root < count; root++)
        if (uses[root].count > 0 && uses[root].count <= MAX_USES)
            changed |= walk_pointer(&w, &uses[root]);
    if (changed)
        remove_dead_code(fn, scratch);
    return changed;
}
