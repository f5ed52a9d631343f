/* effects.c: gathers each loop's effects from its own blocks and from the loops inside it. */
#include "opt/loops/effects.h"

/* Each load is checked against each writer. */
enum { MAX_WRITERS = 48 };

static void add_writer(const Nest *nest, LoopEffects *effects, Value writer) {
    if (effects->writers.count < MAX_WRITERS)
        VEC_PUSH(nest->arena, &effects->writers, writer);
    else
        effects->has_too_many_writers = true;
}

bool effects_is_fixed_call(const Func *fn, Value value) {
    if (ir_op(fn, value) != OP_CALL || ir_inst(fn, value)->arg_count != 1 ||
        !(ir_callee_flags(fn, value) & SYMF_CONST) || ir_has_effect(fn, value))
        return false;
    const Inst *callee = ir_inst(fn, ir_arg(fn, value, 0));
    Name name = callee->op == OP_SYMBOL ? module_symbol(fn->module, callee->index)->name : NO_NAME;
    return strncmp(name_text(&fn->module->context->names, name), "__", 2) == 0;
}

static void study_block(const Nest *nest, LoopEffects *effects, BlockId block) {
    FOR_EACH_INST (value, nest->fn, block) {
        const Inst *inst = ir_inst(nest->fn, value);
        if (ir_may_write(nest->fn, value))
            add_writer(nest, effects, value);
        if ((op_is(inst->op, OPF_EFFECT) && !effects_is_fixed_call(nest->fn, value)) ||
            inst->flags & INST_VOLATILE)
            effects->may_stop = true;
    }
}

static BlockId find_last_sure(const Nest *nest, LoopId id) {
    const Loop *loop = nest_loop(nest, id);
    BlockId sure = VEC_LAST(&loop->blocks);
    VEC_FOR_EACH (block, &loop->blocks)
        VEC_FOR_EACH (succ, &ir_block(nest->fn, *block)->succs)
            if (*succ == loop->header || !loops_contain(nest->loops, id, *succ))
                while (!dom_dominates(nest->dom, sure, *block))
                    sure = nest->dom->parent[sure];
    return sure;
}

LoopEffects *effects_of_loops(const Nest *nest) {
    LoopEffects *all = ARENA_ARRAY(nest->arena, LoopEffects, nest_end(nest));
    for (LoopId id = 1; id < nest_end(nest); id++)
        all[id].is_innermost = true;
    VEC_FOR_EACH (block, &nest->dom->order)
        if (nest->loops->loop_of[*block])
            study_block(nest, &all[nest->loops->loop_of[*block]], *block);
    for (LoopId id = nest_end(nest) - 1; id; id--) {
        LoopEffects *inner = &all[id], *outer = &all[nest_loop(nest, id)->parent];
        inner->last_sure = find_last_sure(nest, id);
        outer->is_innermost = false;
        outer->may_stop |= inner->may_stop;
        outer->has_too_many_writers |= inner->has_too_many_writers;
        VEC_FOR_EACH (writer, &inner->writers)
            add_writer(nest, outer, *writer);
    }
    return all;
}

bool effects_surely_runs(const Nest *nest, const LoopEffects *effects, Value inst) {
    BlockId block = ir_inst(nest->fn, inst)->block;
    return !effects->may_stop && dom_dominates(nest->dom, block, effects->last_sure);
}
