/* build.c: making instructions. */
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/fold/fold.h"

Builder build_before(Func *fn, Value value) {
    const Inst *inst = ir_inst(fn, value);
    return (Builder){.fn = fn, .block = inst->block, .before = value, .loc = inst->loc};
}

Builder build_after(Func *fn, Value value) {
    Builder b = build_before(fn, value);
    do
        b.before = ir_inst(fn, b.before)->next;
    while (ir_op(fn, b.before) == OP_PHI || ir_op(fn, b.before) == OP_PROJECT);
    return b;
}

void build_undo(const Builder *b, Value last_old) {
    while (ir_inst(b->fn, b->before)->prev != last_old)
        ir_remove(b->fn, ir_inst(b->fn, b->before)->prev);
}

Value build_raw(Builder *b, Op op, Mode mode, const Value *args, uint32_t arg_count) {
    Value value = ir_new(b->fn, op, mode, args, arg_count);
    ir_inst(b->fn, value)->loc = b->loc;
    ir_insert(b->fn, b->block, b->before, value);
    return value;
}

Value build_op(Builder *b, Op op, Mode mode, const Value *args, uint16_t flags) {
    Operation operation = {.op = op, .mode = mode, .flags = flags};
    for (int i = 0; i < op_info[op].arity; i++)
        operation.args[i] = ir_resolve(b->fn, args[i]);
    return fold_or_build(b, operation, 0);
}

Value build_unary(Builder *b, Op op, Mode mode, Value x) {
    return build_op(b, op, mode, &x, 0);
}

Value build_binary(Builder *b, Op op, Value x, Value y) {
    return build_op(b, op, ir_mode(b->fn, x), (Value[]){x, y}, 0);
}

Value build_binary_int(Builder *b, Op op, Value x, int64_t y) {
    return build_binary(b, op, x, ir_int(b->fn, ir_mode(b->fn, x), y));
}

Value build_compare(Builder *b, Op op, Value x, Value y) {
    Mode mode = module_layout(b->fn->module)->scalar_mode[SCALAR_INT];
    return build_op(b, op, mode, (Value[]){x, y}, 0);
}

Value build_select(Builder *b, Value condition, Value if_true, Value if_false) {
    Mode mode = ir_mode(b->fn, if_true);
    return build_op(b, OP_IF_THEN_ELSE, mode, (Value[]){condition, if_true, if_false}, 0);
}

Value build_resize(Builder *b, Value x, Mode mode, bool is_signed) {
    Mode from = ir_mode(b->fn, x);
    if (from == mode)
        return x;
    Op extend = is_signed ? OP_SIGN_EXTEND : OP_ZERO_EXTEND;
    return build_unary(b, mode < from ? OP_TRUNCATE : extend, mode, x);
}

Value build_offset(Builder *b, Value address, int64_t units) {
    if (!units)
        return address;
    Mode mode = ir_mode(b->fn, address);
    Value args[] = {address, ir_int(b->fn, mode, units)};
    return build_op(b, OP_PLUS, mode, args, INST_IN_BOUNDS);
}

Value build_load(Builder *b, Mode mode, Value address, Access access) {
    Value load = build_raw(b, OP_MEM, mode, &address, 1);
    ir_inst(b->fn, load)->access = access;
    return load;
}

Value build_table_load(Builder *b, Mode mode, SymbolId table, Value offset) {
    const Symbol *symbol = module_symbol(b->fn->module, table);
    Op op = symbol->flags & SYMF_IN_CODE_SPACE ? OP_CODE_MEM : OP_MEM;
    Access access = {.align = symbol->align};
    Value parts[] = {ir_symbol(b->fn, table), offset};
    Value address = build_op(b, OP_PLUS, ir_mode(b->fn, offset), parts, INST_IN_BOUNDS);
    Value load = build_raw(b, op, mode, &address, 1);
    ir_inst(b->fn, load)->access = access;
    return load;
}

Value build_store(Builder *b, Value address, Value value, Access access) {
    Value store = build_raw(b, OP_STORE, ir_mode(b->fn, value), (Value[]){address, value}, 2);
    ir_inst(b->fn, store)->access = access;
    return store;
}

Value build_project(Builder *b, Value tuple, uint32_t part, Mode mode) {
    Value projection = build_raw(b, OP_PROJECT, mode, &tuple, 1);
    ir_inst(b->fn, projection)->index = part;
    return projection;
}

Value build_phi(Func *fn, BlockId block, Mode mode) {
    Value phi = ir_new(fn, OP_PHI, mode, NULL, 0);
    ir_insert(fn, block, ir_block(fn, block)->first, phi);
    return phi;
}

Value build_jump(Builder *b, BlockId to) {
    cfg_add_edge(b->fn, b->block, to);
    return build_raw(b, OP_JUMP, MODE_VOID, NULL, 0);
}

Value build_branch(Builder *b, Value condition, BlockId if_true, BlockId if_false) {
    condition = ir_resolve(b->fn, condition);
    if (if_true == if_false)
        return build_jump(b, if_true);
    if (ir_op(b->fn, condition) == OP_CONST)
        return build_jump(b, ir_bits(b->fn, condition) ? if_true : if_false);
    cfg_add_edge(b->fn, b->block, if_true);
    cfg_add_edge(b->fn, b->block, if_false);
    return build_raw(b, OP_BRANCH, MODE_VOID, &condition, 1);
}
