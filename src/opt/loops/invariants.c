/* invariants.c: loop-invariant code motion.
 *
 * Loops are taken innermost first, and each looks once at its own blocks, which include the
 * preheaders of those inside it. An instruction moves to the preheader if its operands are
 * invariant, it is safe to run there, and it runs more often where it is. What costs nothing where
 * it is used, such as a field's offset, would only take up a register, so it moves only with a
 * user. */
#include "opt/loops/effects.h"
#include "opt/passes_loop.h"

/* Bounds the chain of such waiting operands, and so the recursion that moves it. */
enum { MAX_WAITING_DEPTH = 4 };

typedef struct {
    Nest nest;
    const Aliases *aliases;
    const LoopEffects *effects; /* by loop */
    LoopId loop;
    uint8_t *waiting_depth; /* by value; not 0 for an invariant that has stayed in its loop */
    bool changed;
} Hoister;

static bool is_free(const Func *fn, Value value) {
    const Inst *inst = ir_inst(fn, value);
    if (inst->op == OP_PLUS)
        return inst->flags & INST_IN_BOUNDS && ir_op(fn, ir_arg(fn, value, 1)) == OP_CONST;
    return op_is(inst->op, OPF_COMPARES) || inst->op == OP_TRUNCATE || inst->op == OP_ANY_EXTEND;
}

static bool is_waiting(const Hoister *h, Value value) {
    return h->waiting_depth[value] &&
           h->nest.loops->loop_of[ir_inst(h->nest.fn, value)->block] == h->loop;
}

/* One more than the longest chain of waiting operands; 0 if some operand varies. */
static unsigned invariant_depth(const Hoister *h, Value value) {
    const Func *fn = h->nest.fn;
    unsigned depth = 0;
    for (uint32_t i = 0; i < ir_inst(fn, value)->arg_count; i++) {
        Value arg = ir_arg(fn, value, i);
        if (nest_is_outside(&h->nest, h->loop, arg))
            continue;
        if (!is_waiting(h, arg))
            return 0;
        if (h->waiting_depth[arg] > depth)
            depth = h->waiting_depth[arg];
    }
    return depth + 1;
}

static bool load_may_move(const Hoister *h, Value load) {
    const Func *fn = h->nest.fn;
    const LoopEffects *effects = &h->effects[h->loop];
    Area area = alias_area(fn, load);
    if (ir_inst(fn, load)->flags & INST_VOLATILE || effects->has_too_many_writers ||
        !(effects_surely_runs(&h->nest, effects, load) || alias_is_in_object(fn, &area)))
        return false;
    VEC_FOR_EACH (writer, &effects->writers)
        if (alias_may_write(h->aliases, *writer, &area))
            return false;
    return true;
}

static bool may_move(const Hoister *h, Value value) {
    const Func *fn = h->nest.fn;
    Op op = ir_op(fn, value);
    if (op == OP_MEM)
        return load_may_move(h, value);
    return !ir_may_trap(fn, value) || effects_surely_runs(&h->nest, &h->effects[h->loop], value);
}

static void hoist(Hoister *h, Value value);

static void hoist_waiting_operands(Hoister *h, Value user) {
    for (uint32_t i = 0; i < ir_inst(h->nest.fn, user)->arg_count; i++)
        if (is_waiting(h, ir_arg(h->nest.fn, user, i)))
            hoist(h, ir_arg(h->nest.fn, user, i));
}

static void hoist(Hoister *h, Value value) {
    Func *fn = h->nest.fn;
    BlockId preheader = nest_preheader(&h->nest, h->loop);
    hoist_waiting_operands(h, value);
    h->waiting_depth[value] = 0;
    ir_unlink(fn, value);
    ir_insert(fn, preheader, ir_block(fn, preheader)->last, value);
    h->changed = true;
}

/* A call's results follow it directly, and go with it. */
static void hoist_call_of(Hoister *h, Value result) {
    const Func *fn = h->nest.fn;
    Value call = ir_arg(fn, result, 0);
    if (effects_is_fixed_call(fn, call) && ir_inst(fn, call)->signature->result_count == 1 &&
        alias_is_not_null(fn, ir_arg(fn, call, 0))) {
        hoist(h, call);
        hoist(h, result);
    }
}

static void visit(Hoister *h, Value value) {
    const Func *fn = h->nest.fn;
    Op op = ir_op(fn, value);
    if (op == OP_PROJECT)
        hoist_call_of(h, value);
    if (op != OP_MEM && !ir_reads_code(fn, value) && (!op_is(op, OPF_PURE) || op_is(op, OPF_TUPLE)))
        return;
    unsigned depth = invariant_depth(h, value);
    if (!depth && op_is(op, OPF_COMPARES))
        hoist_waiting_operands(h, value); /* an offset is not free here */
    if (!depth || !may_move(h, value))
        return;
    if (is_free(fn, value) && depth <= MAX_WAITING_DEPTH)
        h->waiting_depth[value] = (uint8_t)depth;
    else
        hoist(h, value);
}

bool hoist_invariants(Func *fn, Arena *scratch) {
    Hoister h = {0};
    if (!nest_prepare(&h.nest, fn, scratch))
        return false;
    const Nest *nest = &h.nest;
    const float *frequency = loops_estimate_frequencies(scratch, fn, nest->dom, nest->loops);
    h.aliases = alias_analyze(scratch, fn);
    h.effects = effects_of_loops(nest);
    h.waiting_depth = ARENA_ARRAY(scratch, uint8_t, fn->insts.count);
    for (h.loop = nest_end(nest) - 1; h.loop; h.loop--) {
        float entries = frequency[nest_preheader(nest, h.loop)];
        VEC_FOR_EACH (block, &nest_loop(nest, h.loop)->blocks)
            if (nest->loops->loop_of[*block] == h.loop && frequency[*block] > entries)
                FOR_EACH_INST (value, fn, *block)
                    visit(&h, value);
    }
    return promote_stores(nest, h.effects, h.aliases) || h.changed;
}
