/* ir.c: making, linking and removing instructions. */
#include "ir/ir.h"

enum { FIRST_INST_CAPACITY = 32 };

Func *func_new(Module *module, SymbolId symbol, const Signature *signature) {
    Func *fn = heap_resize(NULL, sizeof *fn);
    *fn = (Func){.module = module, .symbol = symbol, .signature = signature};
    VEC_RESERVE(NULL, &fn->insts, FIRST_INST_CAPACITY);
    VEC_PUSH(NULL, &fn->insts, (Inst){0});
    VEC_PUSH(NULL, &fn->blocks, (Block){.is_removed = true});
    VEC_PUSH(NULL, &fn->blocks, (Block){0});
    module_symbol(module, symbol)->func = fn;
    return fn;
}

void func_free(Func *fn) {
    Symbol *symbol = module_symbol(fn->module, fn->symbol);
    if (symbol->func == fn)
        symbol->func = NULL;
    VEC_FREE(&fn->insts);
    VEC_FREE(&fn->blocks);
    VEC_FREE(&fn->slots);
    arena_free(&fn->arena);
    free(fn);
}

static Value add_inst(Func *fn, Op op, Mode mode) {
    VEC_RESERVE(NULL, &fn->insts, (size_t)fn->insts.count + 1);
    fn->insts.items[fn->insts.count] = (Inst){.op = op, .mode = mode};
    return fn->insts.count++;
}

/* A leaf is too big for a key, so the key is a hash, and leaves that collide take the next ones. */
static Value intern_leaf(Func *fn, Op op, Mode mode, Bits bits, uint32_t index) {
    uint64_t low = (uint64_t)bits, high = (uint64_t)(bits >> 64);
    uint64_t key = low + index + (high + ((uint64_t)op << 8 | mode)) * 0xff51afd7ed558ccd;
    for (Value leaf; (leaf = map_get(&fn->leaves, key)); key++) {
        const Inst *inst = ir_inst(fn, leaf);
        if (inst->op == op && inst->mode == mode && inst->bits.low == low &&
            inst->bits.high == high && inst->index == index)
            return leaf;
    }
    Value leaf = add_inst(fn, op, mode);
    Inst *inst = ir_inst(fn, leaf);
    inst->bits.low = low;
    inst->bits.high = high;
    inst->index = index;
    map_put(&fn->arena, &fn->leaves, key, leaf);
    return leaf;
}

Value ir_const(Func *fn, Mode mode, Bits value) {
    value = mode_is_int(mode) ? (Bits)bits_signed(value, mode) : value & bits_mask(mode);
    return intern_leaf(fn, OP_CONST, mode, value, 0);
}

Value ir_int(Func *fn, Mode mode, int64_t value) {
    return ir_const(fn, mode, (Bits)value);
}

Value ir_undef(Func *fn, Mode mode) {
    return intern_leaf(fn, OP_UNDEF, mode, 0, 0);
}

Value ir_symbol(Func *fn, SymbolId symbol) {
    return intern_leaf(fn, OP_SYMBOL, module_layout(fn->module)->pointer_mode, 0, symbol);
}

Value ir_slot(Func *fn, SlotId slot) {
    return intern_leaf(fn, OP_SLOT, module_layout(fn->module)->pointer_mode, 0, slot);
}

SlotId ir_new_slot(Func *fn, Slot slot) {
    VEC_PUSH(NULL, &fn->slots, slot);
    return fn->slots.count - 1;
}

Value ir_new(Func *fn, Op op, Mode mode, const Value *args, uint32_t arg_count) {
    /* `args` may point into the array of instructions, so it is read before that grows. */
    Inst inst = {.op = op, .mode = mode, .arg_count = arg_count};
    if (arg_count > INLINE_ARGS) {
        inst.many.items = ARENA_ARRAY(&fn->arena, Value, arg_count);
        inst.many.capacity = arg_count;
    }
    for (uint32_t i = 0; args && i < arg_count; i++)
        ir_args(&inst)[i] = args[i];
    VEC_PUSH(NULL, &fn->insts, inst);
    return fn->insts.count - 1;
}

Value ir_clone(Func *fn, const Func *from, Value value) {
    Inst inst = *ir_inst(from, value);
    if (op_is(inst.op, OPF_LEAF))
        return intern_leaf(fn, inst.op, inst.mode, (Bits)inst.bits.high << 64 | inst.bits.low,
                           inst.index);
    inst.block = inst.prev = inst.next = 0;
    if (inst.arg_count > INLINE_ARGS) {
        inst.many.items = arena_copy(&fn->arena, inst.many.items, inst.arg_count * sizeof(Value));
        inst.many.capacity = inst.arg_count;
    }
    VEC_PUSH(NULL, &fn->insts, inst);
    return fn->insts.count - 1;
}

void ir_push_arg(Func *fn, Value value, Value arg) {
    Inst *inst = ir_inst(fn, value);
    uint32_t count = inst->arg_count;
    if (count == INLINE_ARGS || (count > INLINE_ARGS && count == inst->many.capacity)) {
        Value *items = ARENA_RAW(&fn->arena, Value, 2 * count);
        inst->many.items = memcpy(items, ir_args(inst), count * sizeof *items);
        inst->many.capacity = 2 * count;
    }
    inst->arg_count++;
    ir_args(inst)[count] = arg;
}

void ir_shorten_args(Func *fn, Value value, uint32_t arg_count) {
    Inst *inst = ir_inst(fn, value);
    if (inst->arg_count > INLINE_ARGS && arg_count <= INLINE_ARGS)
        memcpy(inst->args, inst->many.items, sizeof inst->args);
    inst->arg_count = arg_count;
}

void ir_insert(Func *fn, BlockId block, Value before, Value value) {
    Inst *inst = ir_inst(fn, value);
    Value *link_back = before ? &ir_inst(fn, before)->prev : &ir_block(fn, block)->last;
    inst->block = block;
    inst->prev = *link_back;
    inst->next = before;
    *link_back = value;
    *(inst->prev ? &ir_inst(fn, inst->prev)->next : &ir_block(fn, block)->first) = value;
}

void ir_unlink(Func *fn, Value value) {
    Inst *inst = ir_inst(fn, value);
    if (!inst->block)
        return;
    Block *block = ir_block(fn, inst->block);
    *(inst->prev ? &ir_inst(fn, inst->prev)->next : &block->first) = inst->next;
    *(inst->next ? &ir_inst(fn, inst->next)->prev : &block->last) = inst->prev;
    inst->block = inst->prev = inst->next = 0;
}

void ir_remove(Func *fn, Value value) {
    ir_unlink(fn, value);
    ir_inst(fn, value)->op = OP_NOP;
    ir_inst(fn, value)->arg_count = 0;
}

void ir_replace(Func *fn, Value value, Value with) {
    with = ir_resolve(fn, with);
    if (with == value)
        return;
    ir_unlink(fn, value);
    Inst *inst = ir_inst(fn, value);
    inst->op = OP_FORWARD;
    inst->arg_count = 1;
    inst->args[0] = with;
}

uint32_t ir_callee_flags(const Func *fn, Value call) {
    const Inst *callee = ir_inst(fn, ir_arg(fn, call, 0));
    uint32_t flags = callee->op == OP_SYMBOL ? module_symbol(fn->module, callee->index)->flags : 0;
    if (ir_inst(fn, call)->flags & INST_PASSES_MEMORY)
        flags &= ~(uint32_t)(SYMF_CONST | SYMF_PURE);
    return flags;
}

bool ir_has_effect(const Func *fn, Value value) {
    const Inst *inst = ir_inst(fn, value);
    if (inst->op == OP_CALL)
        return ir_may_write(fn, value) || (ir_callee_flags(fn, value) & SYMF_NO_RETURN);
    return op_is(inst->op, OPF_WRITES | OPF_EFFECT | OPF_ENDS) || (inst->flags & INST_VOLATILE);
}

bool ir_may_trap(const Func *fn, Value value) {
    const Inst *inst = ir_inst(fn, value);
    if (op_may_signal(inst->op) &&
        module_heeds_float_flags(fn->module, ir_mode(fn, ir_arg(fn, value, 0))))
        return true;
    if (inst->op < OP_DIV || inst->op > OP_UMOD)
        return op_is(inst->op, OPF_TRAPS);
    Value divisor = ir_arg(fn, value, 1);
    return ir_op(fn, divisor) != OP_CONST || !ir_bits(fn, divisor) ||
           ir_bits(fn, divisor) == bits_mask(inst->mode);
}

static bool asm_uses_memory(const Asm *assembly) {
    for (uint32_t i = 0; i < assembly->operand_count; i++)
        if (assembly->operands[i].kind == ASM_MEMORY)
            return true;
    return assembly->touches_memory || assembly->is_basic;
}

bool ir_may_write(const Func *fn, Value value) {
    const Inst *inst = ir_inst(fn, value);
    if (inst->op == OP_CALL)
        return !(ir_callee_flags(fn, value) & (SYMF_CONST | SYMF_PURE));
    return inst->op == OP_ASM ? asm_uses_memory(inst->assembly) : op_is(inst->op, OPF_WRITES);
}

bool ir_may_read(const Func *fn, Value value) {
    const Inst *inst = ir_inst(fn, value);
    if (inst->op == OP_CALL)
        return !(ir_callee_flags(fn, value) & SYMF_CONST);
    if (inst->op == OP_ASM)
        return asm_uses_memory(inst->assembly);
    return op_is(inst->op, OPF_READS) && inst->op != OP_CODE_MEM;
}

Value ir_phi_only_value(const Func *fn, Value phi) {
    Value only = 0;
    for (uint32_t i = 0; i < ir_inst(fn, phi)->arg_count; i++) {
        Value arg = ir_arg(fn, phi, i);
        if (arg == phi || arg == only)
            continue;
        if (only)
            return 0;
        only = arg;
    }
    return only;
}
