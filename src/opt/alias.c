/* alias.c: alias analysis by object, offset and alias set. */
#include "opt/alias.h"

enum { MAX_TRACE = 12 };

struct Aliases {
    const Func *fn;
    uint32_t slot_count;
    bool *escapes; /* by slot */
};

static bool is_named_object(const Func *fn, Value object) {
    return object && (ir_op(fn, object) == OP_SLOT || ir_op(fn, object) == OP_SYMBOL);
}

/* Whether, as one operand of an addition in bounds, it leaves the other to be the pointer. */
static bool is_index(Op op) {
    return op == OP_MULT || op == OP_ASHIFT || op == OP_SIGN_EXTEND || op == OP_ZERO_EXTEND ||
           op == OP_NEG || op == OP_CONST;
}

/* A slot, a symbol, or a pointer that arithmetic alone has not made from one. 0 if unknown. */
static Value trace_object(const Func *fn, Value address, unsigned budget) {
    for (; budget; budget--) {
        const Inst *inst = ir_inst(fn, address);
        if (inst->op != OP_PLUS)
            return op_is(inst->op, OPF_PURE) ? 0 : address;
        Value x = ir_arg(fn, address, 0), y = ir_arg(fn, address, 1);
        if (ir_op(fn, y) != OP_CONST && !(inst->flags & INST_IN_BOUNDS))
            return 0;
        if (is_index(ir_op(fn, y)) || is_index(ir_op(fn, x))) {
            address = is_index(ir_op(fn, y)) ? x : y;
            continue;
        }
        Value first = trace_object(fn, x, budget / 2), second = trace_object(fn, y, budget / 2);
        if (is_named_object(fn, first))
            return first;
        if (is_named_object(fn, second))
            return second;
        return first && second ? address : 0;
    }
    return 0;
}

Value alias_object(const Func *fn, Value address) {
    return trace_object(fn, address, MAX_TRACE);
}

Value alias_root(const Func *fn, Value address, int64_t *offset) {
    uint64_t sum = 0;
    for (int step = 0; step < MAX_TRACE && ir_op(fn, address) == OP_PLUS; step++) {
        Value addend = ir_arg(fn, address, 1);
        if (ir_op(fn, addend) != OP_CONST)
            break;
        sum += (uint64_t)ir_int_value(fn, addend);
        address = ir_arg(fn, address, 0);
    }
    unsigned bits = mode_bits(ir_mode(fn, address));
    unsigned spare = bits < 64 ? 64 - bits : 0;
    *offset = (int64_t)(sum << spare) >> spare;
    return address;
}

bool alias_use_escapes(const Func *fn, Value user, uint32_t index, Value object) {
    switch (ir_op(fn, user)) {
    case OP_MEM:
    case OP_STORE:
    case OP_SET_MEMORY: return index > 0;
    case OP_COPY_MEMORY:
    case OP_MOVE_MEMORY: return index > 1;
    case OP_PLUS: return alias_object(fn, user) != object;
    default: return true;
    }
}

static void find_escapes(Aliases *aliases, Value user) {
    const Func *fn = aliases->fn;
    for (uint32_t i = 0, count = ir_inst(fn, user)->arg_count; i < count; i++) {
        Value object = ir_arg(fn, user, i);
        if (ir_op(fn, object) == OP_PLUS)
            object = alias_object(fn, object);
        if (object && ir_op(fn, object) == OP_SLOT && alias_use_escapes(fn, user, i, object))
            aliases->escapes[ir_inst(fn, object)->index] = true;
    }
}

Aliases *alias_analyze(Arena *arena, const Func *fn) {
    Aliases *aliases = ARENA_NEW(arena, Aliases);
    aliases->fn = fn;
    /* A second return brings back memory that no edge accounts for. */
    if (fn->flags & FUNC_CALLS_RETURNS_TWICE)
        return aliases;
    aliases->slot_count = fn->slots.count;
    aliases->escapes = ARENA_RAW(arena, bool, fn->slots.count);
    bool has_locals = false;
    for (SlotId slot = 0; slot < fn->slots.count; slot++) {
        aliases->escapes[slot] = fn->slots.items[slot].kind != SLOT_LOCAL;
        has_locals |= fn->slots.items[slot].size != 0;
    }
    if (has_locals)
        FOR_EACH_BLOCK (block, fn)
            FOR_EACH_INST (value, fn, block)
                find_escapes(aliases, value);
    return aliases;
}

bool alias_slot_escapes(const Aliases *aliases, SlotId slot) {
    return slot >= aliases->slot_count || aliases->escapes[slot];
}

static uint32_t access_size(const Func *fn, Value access) {
    const Inst *inst = ir_inst(fn, access);
    if (inst->op == OP_MEM || inst->op == OP_STORE)
        return module_layout(fn->module)->mode_size[inst->mode];
    Value size = ir_arg(fn, access, 2);
    if (ir_op(fn, size) != OP_CONST || ir_bits(fn, size) > INT32_MAX)
        return UNKNOWN_SIZE;
    return (uint32_t)ir_bits(fn, size);
}

static Area area_of_operand(const Func *fn, Value access, uint32_t index) {
    Area area = {.size = access_size(fn, access),
                 .alias_set = ir_inst(fn, access)->access.alias_set};
    area.root = alias_root(fn, ir_arg(fn, access, index), &area.offset);
    area.object = alias_object(fn, area.root);
    return area;
}

Area alias_area(const Func *fn, Value access) {
    return area_of_operand(fn, access, 0);
}

Area alias_source_area(const Func *fn, Value copy) {
    return area_of_operand(fn, copy, 1);
}

static bool ends_before(const Area *a, const Area *b) {
    return a->size != UNKNOWN_SIZE && (__int128)a->offset + a->size <= b->offset;
}

static bool is_private(const Aliases *aliases, Value object) {
    const Func *fn = aliases->fn;
    return object && ir_op(fn, object) == OP_SLOT &&
           !alias_slot_escapes(aliases, ir_inst(fn, object)->index);
}

/* For two different objects, both known. */
static bool objects_are_apart(const Aliases *aliases, Value a, Value b) {
    const Func *fn = aliases->fn;
    const Inst *x = ir_inst(fn, a), *y = ir_inst(fn, b);
    if (x->op == OP_SYMBOL && y->op == OP_SYMBOL)
        return !module_symbol(fn->module, x->index)->alias_of &&
               !module_symbol(fn->module, y->index)->alias_of;
    if (x->op != OP_SLOT && y->op != OP_SLOT)
        return false;
    if (x->op != OP_SLOT) {
        const Inst *slot = y;
        y = x;
        x = slot;
    }
    bool is_local = fn->slots.items[x->index].kind == SLOT_LOCAL;
    if (y->op == OP_SLOT)
        return is_local || fn->slots.items[y->index].kind == SLOT_LOCAL;
    /* A parameter is older than the frame. */
    return y->op == OP_SYMBOL || (y->op == OP_PARAM && is_local) ||
           !alias_slot_escapes(aliases, x->index);
}

bool alias_may_overlap(const Aliases *aliases, const Area *a, const Area *b) {
    if (a->root == b->root)
        return !ends_before(a, b) && !ends_before(b, a);
    if (a->object == b->object && is_named_object(aliases->fn, a->object))
        return true; /* it may be a union */
    if (a->alias_set && b->alias_set && a->alias_set != b->alias_set)
        return false;
    if (!a->object || !b->object || a->object == b->object)
        return true;
    return !objects_are_apart(aliases, a->object, b->object);
}

bool alias_covers(const Area *outer, const Area *inner) {
    return outer->root == inner->root && outer->size != UNKNOWN_SIZE &&
           inner->size != UNKNOWN_SIZE && outer->offset <= inner->offset &&
           (__int128)inner->offset + inner->size <= (__int128)outer->offset + outer->size;
}

bool alias_may_write(const Aliases *aliases, Value inst, const Area *area) {
    const Func *fn = aliases->fn;
    switch (ir_op(fn, inst)) {
    case OP_STORE:
    case OP_COPY_MEMORY:
    case OP_MOVE_MEMORY:
    case OP_SET_MEMORY: {
        Area written = alias_area(fn, inst);
        return alias_may_overlap(aliases, &written, area);
    }
    default:
        return ir_may_write(fn, inst) && !is_private(aliases, area->object) &&
               !alias_is_read_only(fn, area);
    }
}

bool alias_may_read(const Aliases *aliases, Value inst, const Area *area) {
    const Func *fn = aliases->fn;
    Area read;
    switch (ir_op(fn, inst)) {
    case OP_MEM: read = alias_area(fn, inst); break;
    case OP_COPY_MEMORY:
    case OP_MOVE_MEMORY: read = alias_source_area(fn, inst); break;
    default: return ir_may_read(fn, inst) && !is_private(aliases, area->object);
    }
    return alias_may_overlap(aliases, &read, area);
}

bool alias_is_read_only(const Func *fn, const Area *area) {
    if (!area->object || ir_op(fn, area->object) != OP_SYMBOL)
        return false;
    return module_symbol(fn->module, ir_inst(fn, area->object)->index)->flags & SYMF_READ_ONLY;
}

static uint64_t object_size(const Func *fn, Value object) {
    const Inst *inst = ir_inst(fn, object);
    if (inst->op == OP_SLOT)
        return fn->slots.items[inst->index].size;
    if (inst->op != OP_SYMBOL)
        return 0;
    const Symbol *symbol = module_symbol(fn->module, inst->index);
    return symbol->kind == SYMBOL_DATA && symbol->flags & SYMF_DEFINED ? symbol->size : 0;
}

bool alias_is_in_object(const Func *fn, const Area *area) {
    return area->size != UNKNOWN_SIZE && area->offset >= 0 &&
           (uint64_t)area->offset + area->size <= object_size(fn, area->root);
}

bool alias_is_not_null(const Func *fn, Value value) {
    const Inst *inst = ir_inst(fn, value);
    if (inst->op == OP_SYMBOL && !fn->module->options.keeps_null_checks)
        return module_symbol(fn->module, inst->index)->linkage != LINKAGE_WEAK;
    return inst->op == OP_SLOT;
}
