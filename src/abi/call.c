/* call.c: both sides of a call in the IR: the caller's, and the callee's entry and returns. */
#include "abi/plan.h"

enum { FEW_VALUES = 32, MAX_LIBRARY_ARGS = 8 };
enum { MAX_RESULT_PIECES = MAX_REGISTER_LISTS * MAX_LISTED_REGISTERS };

static Access whole_access(const Passed *passed) {
    return (Access){.align = passed->align};
}

static void write_to(Builder *b, const Passed *passed, Value address, Value value) {
    if (passed->mode)
        build_store(b, address, value, whole_access(passed));
    else
        abi_copy(b, address, value, passed->size, passed->align);
}

static Value read_from(Builder *b, const Passed *passed, Value address) {
    return passed->mode ? build_load(b, passed->mode, address, whole_access(passed)) : address;
}

static void pass_argument(Builder *b, const AbiPlan *plan, const Passed *arg, Value value,
                          Value *pieces) {
    if (arg->is_indirect) {
        Value copy = abi_temporary(b, arg->size, arg->align);
        write_to(b, arg, copy, value);
        value = copy;
    }
    abi_split(b, &plan->params, arg, value, pieces);
}

static Value count_floating_registers(Builder *b, const AbiPlan *plan) {
    int64_t count = 0;
    for (unsigned list = INTEGER_LIST + 1; list < MAX_REGISTER_LISTS; list++)
        count += plan->usage.registers[list];
    return ir_int(b->fn, VEC_LAST(&plan->params.pieces).mode, count);
}

static Value receive_result(Builder *b, const AbiPlan *plan, Value call, Value address) {
    const Passed *result = &plan->result;
    if (result->is_indirect)
        return result->mode ? read_from(b, result, address) : 0;
    Value pieces[MAX_RESULT_PIECES];
    for (uint32_t i = 0; i < result->count; i++)
        pieces[i] = build_project(b, call, i, plan->signature.results[i].mode);
    if (result->mode)
        return abi_join_scalar(b, &plan->results, result, pieces);
    abi_join_aggregate(b, &plan->results, result, pieces, address);
    return 0;
}

static bool passes_memory(const AbiPlan *plan) {
    for (uint32_t i = 0; i < plan->arg_count; i++)
        if (plan->args[i].is_indirect)
            return true;
    for (uint32_t i = 0; i < plan->signature.param_count; i++)
        if (plan->signature.params[i].kind == PIECE_BLOCK)
            return true;
    return plan->result.is_indirect;
}

Value abi_call(Builder *b, const AbiPlan *plan, Value callee, const Value *args,
               Value result_address) {
    uint32_t count = 1 + plan->signature.param_count;
    Value few[FEW_VALUES];
    Value *operands = count <= FEW_VALUES ? few : ARENA_RAW(&b->fn->arena, Value, count);
    Value *pieces = operands + 1;
    operands[0] = callee;

    const Passed *result = &plan->result;
    if (result->is_indirect) {
        if (result->mode)
            result_address = abi_temporary(b, result->size, result->align);
        abi_split(b, &plan->params, result, result_address, pieces);
    }
    for (uint32_t i = 0; i < plan->arg_count; i++)
        pass_argument(b, plan, &plan->args[i], args[i], pieces);
    if (plan->passes_count)
        operands[count - 1] = count_floating_registers(b, plan);
    for (uint32_t i = count - plan->preserved_count; i < count; i++)
        operands[i] = ir_undef(b->fn, plan->signature.params[i - 1].mode);

    Value call = build_raw(b, OP_CALL, MODE_VOID, operands, count);
    ir_inst(b->fn, call)->signature = &plan->signature;
    if (passes_memory(plan))
        ir_inst(b->fn, call)->flags |= INST_PASSES_MEMORY;
    return receive_result(b, plan, call, result_address);
}

static AbiType scalar_type(const DataLayout *layout, Mode mode, bool is_signed) {
    return (AbiType){.is_signed = is_signed,
                     .mode = mode,
                     .align = layout->mode_align[mode],
                     .size = layout->mode_size[mode]};
}

Value abi_routine_call(Builder *b, Value callee, Mode result, const Value *args, uint32_t arg_count,
                       bool is_signed) {
    Module *module = b->fn->module;
    if (arg_count > MAX_LIBRARY_ARGS)
        diag_internal(module->context, "too many arguments for a routine");
    const DataLayout *layout = module_layout(module);
    AbiType types[MAX_LIBRARY_ARGS], result_type = scalar_type(layout, result, is_signed);
    for (uint32_t i = 0; i < arg_count; i++)
        types[i] = scalar_type(layout, ir_mode(b->fn, args[i]), is_signed);
    const AbiPlan *plan = abi_plan(module, &result_type, types, arg_count, arg_count, false);
    return abi_call(b, plan, callee, args, 0);
}

Value abi_library_call(Builder *b, const char *name, Mode result, const Value *args,
                       uint32_t arg_count, bool is_signed) {
    Module *module = b->fn->module;
    SymbolId routine =
        module_named_symbol(module, name_of(&module->context->names, name), SYMBOL_FUNCTION);
    return abi_routine_call(b, ir_symbol(b->fn, routine), result, args, arg_count, is_signed);
}

static Value receive_argument(Builder *b, const AbiPlan *plan, const Passed *arg,
                              const Value *pieces) {
    if (arg->is_indirect)
        return read_from(b, arg, abi_join_scalar(b, &plan->params, arg, pieces));
    if (arg->mode)
        return abi_join_scalar(b, &plan->params, arg, pieces);
    if (arg->count == 1) {
        const Piece *only = &plan->signature.params[arg->first];
        if (only->kind == PIECE_BLOCK && only->align >= arg->align)
            return pieces[arg->first];
    }
    Value home = abi_temporary(b, arg->size, arg->align);
    abi_join_aggregate(b, &plan->params, arg, pieces, home);
    return home;
}

AbiEntry *abi_enter(Builder *b, Arena *arena, const AbiPlan *plan, bool uses_va_start,
                    Value *params) {
    Func *fn = b->fn;
    fn->signature = uses_va_start ? abi_variadic_signature(fn->module, plan) : &plan->signature;
    Value *pieces = ARENA_RAW(arena, Value, fn->signature->param_count);
    for (uint32_t i = 0; i < fn->signature->param_count; i++) {
        pieces[i] = build_raw(b, OP_PARAM, fn->signature->params[i].mode, NULL, 0);
        ir_inst(fn, pieces[i])->index = i;
    }

    AbiEntry *entry = ARENA_NEW(arena, AbiEntry);
    entry->plan = plan;
    entry->preserved = pieces + plan->signature.param_count - plan->preserved_count;
    if (uses_va_start) {
        fn->flags |= FUNC_USES_FRAME;
        entry->saved_registers = abi_save_unnamed(b, plan, pieces + plan->signature.param_count);
    }
    if (plan->result.is_indirect)
        entry->result_address = abi_join_scalar(b, &plan->params, &plan->result, pieces);
    for (uint32_t i = 0; i < plan->arg_count; i++)
        params[i] = receive_argument(b, plan, &plan->args[i], pieces);
    return entry;
}

void abi_return(Builder *b, const AbiEntry *entry, Value value) {
    const AbiPlan *plan = entry->plan;
    Value pieces[MAX_RESULT_PIECES];
    if (plan->result.is_indirect) {
        if (value)
            write_to(b, &plan->result, entry->result_address, value);
        abi_split(b, &plan->results, &plan->returned_address, entry->result_address, pieces);
    } else if (value) {
        abi_split(b, &plan->results, &plan->result, value, pieces);
    } else {
        for (uint32_t i = 0; i < plan->signature.result_count; i++)
            pieces[i] = ir_undef(b->fn, plan->signature.results[i].mode);
    }
    for (uint32_t i = 0; i < plan->preserved_count; i++)
        pieces[plan->signature.result_count - plan->preserved_count + i] = entry->preserved[i];
    build_raw(b, OP_RETURN, MODE_VOID, pieces, plan->signature.result_count);
}
