/* value_table.c: a hash table of instructions. In preorder, an entry that does not dominate the
 * current block never will again, so it is overwritten and nothing is ever taken out. */
#include "opt/value_table.h"

ValueTable value_table_new(Arena *arena, Func *fn, const DomTree *dom) {
    uint32_t size = 64;
    while (size < fn->insts.count + fn->insts.count / 2)
        size *= 2;
    return (ValueTable){fn, dom, ARENA_ARRAY(arena, ValueEntry, size), size - 1, size / 4 * 3};
}

bool same_operation(const Func *fn, Value a, Value b) {
    const Inst *x = ir_inst(fn, a), *y = ir_inst(fn, b);
    if (x->op != y->op || x->mode != y->mode || x->arg_count != y->arg_count)
        return false;
    switch (x->op) {
    case OP_CALL:
    case OP_TAIL_CALL:
        return x->signature == y->signature || signature_equal(x->signature, y->signature);
    case OP_SWITCH: return x->table == y->table;
    case OP_ASM: return x->assembly == y->assembly;
    case OP_PARAM:
    case OP_PROJECT:
    case OP_UNSPEC:
    case OP_UNSPEC_VOLATILE:
    case OP_READ_REGISTER:
    case OP_WRITE_REGISTER: return x->index == y->index;
    default: return true;
    }
}

static uint32_t hash_of(const Func *fn, Value value) {
    const Inst *inst = ir_inst(fn, value);
    uint64_t hash = (uint64_t)inst->op << 8 | inst->mode;
    if (inst->op == OP_PHI)
        hash += (uint64_t)inst->block << 16;
    uint64_t step = op_is(inst->op, OPF_COMMUTES) ? 1 : 0x100000001b3;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        uint64_t arg = ir_arg(fn, value, i);
        hash = hash * step + arg * (arg + 0x9e3779b1);
    }
    return (uint32_t)(hash * 0x9e3779b97f4a7c15 >> 32);
}

bool same_computation(const Func *fn, Value a, Value b) {
    if (!same_operation(fn, a, b))
        return false;
    const Inst *inst = ir_inst(fn, a);
    if (inst->op == OP_PHI && inst->block != ir_inst(fn, b)->block)
        return false;
    if (op_is(inst->op, OPF_COMMUTES) && ir_arg(fn, a, 0) == ir_arg(fn, b, 1))
        return ir_arg(fn, a, 1) == ir_arg(fn, b, 0);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (ir_arg(fn, a, i) != ir_arg(fn, b, i))
            return false;
    return true;
}

void keep_common_claims(Func *fn, Value kept, Value twin) {
    Inst *inst = ir_inst(fn, kept);
    const Inst *other = ir_inst(fn, twin);
    inst->flags =
        (inst->flags & other->flags) | ((inst->flags | other->flags) & INST_PASSES_MEMORY);
    if (op_is(inst->op, OPF_READS | OPF_WRITES) && !op_is(inst->op, OPF_EFFECT)) {
        if (inst->access.alias_set != other->access.alias_set)
            inst->access.alias_set = 0;
        if (inst->access.align > other->access.align)
            inst->access.align = other->access.align;
    }
}

/* Far away, computing it again is cheaper than keeping it, for the program and for us. */
static bool is_at_hand(const DomTree *dom, BlockId home, BlockId block) {
    enum { FARTHEST = 512 };
    return dom_dominates(dom, home, block) && dom->depth[block] - dom->depth[home] <= FARTHEST;
}

Value value_table_intern(ValueTable *table, Value value) {
    Func *fn = table->fn;
    uint32_t hash = hash_of(fn, value);
    ValueEntry *entry;
    for (uint32_t i = hash; (entry = &table->entries[i & table->mask])->value; i++) {
        Value earlier = entry->value;
        if (entry->hash != hash || !same_computation(fn, earlier, value))
            continue;
        if (!is_at_hand(table->dom, ir_inst(fn, earlier)->block, ir_inst(fn, value)->block))
            return entry->value = value;
        keep_common_claims(fn, earlier, value);
        return earlier;
    }
    if (table->room) {
        table->room--;
        *entry = (ValueEntry){value, hash};
    }
    return value;
}
