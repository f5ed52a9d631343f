/* tail_calls.c: calls whose results the function returns unchanged. One of the function itself
 * becomes a jump to its start, and any other a tail call. Either reuses the frame, so no pointer to
 * that may be about. Each pass looks at the end of each block once. */
#include "ir/build.h"
#include "ir/cfg.h"
#include "opt/alias.h"
#include "opt/program.h"

/* The return that control reaches from the end of a block with nothing on the way; or 0. */
static Value return_after(const Func *fn, BlockId block) {
    Value exit = ir_block(fn, block)->last;
    if (ir_op(fn, exit) == OP_JUMP) {
        exit = ir_block(fn, ir_block(fn, block)->succs.items[0])->last;
        Value before = ir_inst(fn, exit)->prev;
        if (before && ir_op(fn, before) != OP_PHI)
            return 0;
    }
    return ir_op(fn, exit) == OP_RETURN ? exit : 0;
}

static bool returns_part(const Func *fn, Value call, Value exit, uint32_t part) {
    BlockId block = ir_inst(fn, call)->block, exit_block = ir_inst(fn, exit)->block;
    Value value = ir_arg(fn, exit, part);
    if (exit_block != block && ir_inst(fn, value)->block == exit_block)
        value = ir_arg(fn, value, cfg_pred_index(fn, exit_block, block));
    const Inst *inst = ir_inst(fn, value);
    if (inst->op == OP_UNDEF)
        return mode_is_int(inst->mode);
    if (inst->op != OP_PROJECT || ir_arg(fn, value, 0) != call)
        return false;
    const Piece *given = &ir_inst(fn, call)->signature->results[inst->index];
    const Piece *wanted = &fn->signature->results[part];
    return given->reg == wanted->reg && given->mode == wanted->mode;
}

/* A floating result may be on a stack of registers, which whoever ignores it must pop. */
static bool ignores_floating_result(const Func *fn, const Signature *called) {
    for (uint32_t i = 0; i < called->result_count; i++)
        if (mode_is_float(called->results[i].mode) &&
            (i >= fn->signature->result_count ||
             fn->signature->results[i].reg != called->results[i].reg))
            return true;
    return false;
}

/* The call that is the last thing that a block does before the function returns; or 0. */
static Value last_call(const Func *fn, BlockId block) {
    Value call = ir_inst(fn, ir_block(fn, block)->last)->prev;
    while (ir_op(fn, call) == OP_PROJECT)
        call = ir_inst(fn, call)->prev;
    Value exit = ir_op(fn, call) == OP_CALL ? return_after(fn, block) : 0;
    if (!exit || ignores_floating_result(fn, ir_inst(fn, call)->signature))
        return 0;
    for (uint32_t part = 0; part < fn->signature->result_count; part++)
        if (!returns_part(fn, call, exit, part))
            return 0;
    return call;
}

static bool frame_is_private(const Func *fn, Arena *scratch) {
    if (fn->flags & (FUNC_CALLS_RETURNS_TWICE | FUNC_HAS_ALLOCA | FUNC_USES_FRAME))
        return false;
    const Aliases *aliases = alias_analyze(scratch, fn);
    for (SlotId slot = 0; slot < fn->slots.count; slot++)
        if (alias_slot_escapes(aliases, slot))
            return false;
    return true;
}

typedef bool CallTest(const Func *fn, Value call);

static IndexVec find_last_calls(const Func *fn, CallTest *suits, Arena *scratch) {
    IndexVec calls = {0};
    FOR_EACH_BLOCK (block, fn) {
        Value call = last_call(fn, block);
        if (call && suits(fn, call))
            VEC_PUSH(scratch, &calls, call);
    }
    if (calls.count && !frame_is_private(fn, scratch))
        calls.count = 0;
    return calls;
}

static bool is_recursion(const Func *fn, Value call) {
    for (uint32_t i = 0; i < fn->signature->param_count; i++)
        if (fn->signature->params[i].kind == PIECE_BLOCK)
            return false;
    return program_callee(fn, call) == fn->symbol && module_symbol_is_final(fn->module, fn->symbol);
}

/* Puts a phi in the place of each parameter, in a new block after the entry. */
static BlockId make_header(Func *fn, Value *phi_of_param) {
    Value first = ir_block(fn, ENTRY_BLOCK)->first;
    while (ir_op(fn, first) == OP_PARAM)
        first = ir_inst(fn, first)->next;
    Builder b = {.fn = fn, .block = ENTRY_BLOCK, .loc = ir_inst(fn, first)->loc};
    BlockId header = cfg_split_block(fn, first);
    FOR_EACH_INST (param, fn, ENTRY_BLOCK) {
        Value incoming = ir_clone(fn, fn, param), phi = build_phi(fn, header, ir_mode(fn, param));
        phi_of_param[ir_inst(fn, param)->index] = phi;
        ir_insert(fn, ENTRY_BLOCK, param, incoming);
        ir_push_arg(fn, phi, incoming);
        ir_replace(fn, param, phi);
    }
    build_jump(&b, header);
    return header;
}

bool loop_tail_recursion(Func *fn, Arena *scratch) {
    IndexVec calls = find_last_calls(fn, is_recursion, scratch);
    if (!calls.count)
        return false;
    Value *phi_of_param = ARENA_ARRAY(scratch, Value, fn->signature->param_count);
    BlockId header = make_header(fn, phi_of_param);
    VEC_FOR_EACH (call, &calls) {
        Builder b = {.fn = fn, .block = ir_inst(fn, *call)->block, .loc = ir_inst(fn, *call)->loc};
        for (uint32_t i = 0; i < fn->signature->param_count; i++)
            if (phi_of_param[i])
                ir_push_arg(fn, phi_of_param[i], ir_arg(fn, *call, i + 1));
        cfg_cut_after(fn, *call);
        ir_remove(fn, *call);
        build_jump(&b, header);
    }
    cfg_remove_unreachable(fn, scratch);
    return true;
}

static bool passes_only_registers(const Func *fn, Value call) {
    return ir_inst(fn, call)->signature->stack_size <=
           fn->module->target->machine->convention.reserved_stack;
}

/* Each tail call has an epilogue of its own, which pops a byte at a time what other calls made the
 * function save. */
static bool would_repeat_pops(const Func *fn, IndexVec calls) {
    if (!fn->module->options.for_size || !target_is_narrow(fn->module->target))
        return false;
    uint32_t all_calls = 0;
    FOR_EACH_BLOCK (block, fn)
        FOR_EACH_INST (value, fn, block)
            all_calls += ir_op(fn, value) == OP_CALL;
    bool is_sole_exit = calls.count == 1;
    FOR_EACH_BLOCK (block, fn)
        if (ir_op(fn, ir_block(fn, block)->last) == OP_RETURN)
            is_sole_exit &= block == ir_inst(fn, calls.items[0])->block;
    return all_calls > calls.count && !is_sole_exit;
}

bool make_tail_calls(Func *fn, Arena *scratch) {
    IndexVec calls = find_last_calls(fn, passes_only_registers, scratch);
    if (!calls.count || would_repeat_pops(fn, calls))
        return false;
    VEC_FOR_EACH (call, &calls) {
        cfg_cut_after(fn, *call);
        ir_inst(fn, *call)->op = OP_TAIL_CALL;
    }
    cfg_remove_unreachable(fn, scratch);
    return true;
}
