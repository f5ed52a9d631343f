/* trees.c: gives each value its labelled node, and decides which operands hang under it.
 *
 * An operand does if this is its only use, in its own block, and no load under it would cross a
 * write. Addresses hang under each of their users, and so do conditions. */
#include "back/select/selector.h"
#include "ir/bits.h"

static Rtx *labelled(Selector *selector, Rtx *x) {
    label_node(selector->tiler, selector->arena, x);
    return x;
}

static Rtx *new_leaf(Selector *selector, Op op, Mode mode, uint32_t id, int64_t value) {
    return labelled(selector, rtx_leaf(selector->arena, op, mode, id, value));
}

static Rtx *new_sum(Selector *selector, Rtx *a, Rtx *b) {
    return labelled(selector, rtx_binary(selector->arena, OP_PLUS, a->mode, a, b));
}

static bool adds_constant(const Func *fn, Value value) {
    return ir_op(fn, value) == OP_PLUS && ir_op(fn, ir_arg(fn, value, 1)) == OP_CONST;
}

bool trees_is_constant(const Selector *selector, Value value) {
    const Func *fn = selector->fn;
    if (op_is(ir_op(fn, value), OPF_LEAF) || selector->values[value].is_split)
        return true;
    if (!adds_constant(fn, value) || ir_op(fn, ir_arg(fn, value, 0)) != OP_SLOT)
        return false;
    const Slot *slot = &fn->slots.items[ir_inst(fn, ir_arg(fn, value, 0))->index];
    return (uint64_t)ir_int_value(fn, ir_arg(fn, value, 1)) <= slot->size;
}

static Rtx *symbol_node(Selector *selector, SymbolId symbol) {
    const Module *module = selector->fn->module;
    Rtx *x = rtx_leaf(selector->arena, OP_SYMBOL, module_layout(module)->pointer_mode, symbol, 0);
    x->kind = (uint8_t)module_symbol_access(module, symbol);
    Linkage linkage = module_symbol(module, symbol)->linkage;
    x->flags = linkage == LINKAGE_PRIVATE || linkage == LINKAGE_INTERNAL ? RTX_PRIVATE : 0;
    return labelled(selector, x);
}

static Rtx *slot_node(Selector *selector, Value slot, int64_t offset) {
    const Inst *inst = ir_inst(selector->fn, slot);
    return new_sum(selector, new_leaf(selector, OP_FRAME, inst->mode, inst->index, 0),
                   new_leaf(selector, OP_SLOT_OFFSET, inst->mode, inst->index, offset));
}

/* A number that no instruction makes is loaded from memory. */
static Rtx *number_node(Selector *selector, Value value) {
    Func *fn = selector->fn;
    Mode mode = ir_mode(fn, value);
    if (mode_bits(mode) <= 64 || ir_bits(fn, value) == 0) {
        Rtx *x = new_leaf(selector, OP_CONST, mode, 0, ir_int_value(fn, value));
        if (label_best_value(selector->tiler, x))
            return x;
    }
    Mode word = module_layout(fn->module)->word_mode;
    if (mode_is_int(mode) && mode < word) {
        Rtx *whole = new_leaf(selector, OP_CONST, word, 0, ir_int_value(fn, value));
        Rtx *x = labelled(selector, rtx_unary(selector->arena, OP_TRUNCATE, mode, whole));
        if (label_best_value(selector->tiler, x))
            return x;
    }
    Rtx *address =
        symbol_node(selector, module_constant_symbol(fn->module, mode, ir_bits(fn, value)));
    return labelled(selector, rtx_unary(selector->arena, OP_MEM, mode, address));
}

/* Of a symbol, or of its sum with a number. */
static Rtx *high_node(Selector *selector, Value value) {
    const Func *fn = selector->fn;
    Mode mode = ir_mode(fn, value);
    bool is_sum = ir_op(fn, value) == OP_PLUS;
    Rtx *x = symbol_node(selector, ir_inst(fn, is_sum ? ir_arg(fn, value, 0) : value)->index);
    if (is_sum)
        x = new_sum(selector, x,
                    new_leaf(selector, OP_CONST, mode, 0, ir_int_value(fn, ir_arg(fn, value, 1))));
    return labelled(selector, rtx_unary(selector->arena, OP_HIGH, mode, x));
}

static Rtx *constant_node(Selector *selector, Value value) {
    const Func *fn = selector->fn;
    if (selector->values[value].is_split)
        return high_node(selector, value);
    switch (ir_op(fn, value)) {
    case OP_CONST: return number_node(selector, value);
    case OP_SYMBOL: return symbol_node(selector, ir_inst(fn, value)->index);
    case OP_SLOT: return slot_node(selector, value, 0);
    case OP_UNDEF: return new_leaf(selector, OP_UNDEF, ir_mode(fn, value), 0, 0);
    default:
        return slot_node(selector, ir_arg(fn, value, 0), ir_int_value(fn, ir_arg(fn, value, 1)));
    }
}

Rtx *trees_constant(Selector *selector, Value value) {
    ValueInfo *info = &selector->values[value];
    if (!info->node) {
        info->node = constant_node(selector, value);
        info->node->origin = value;
    }
    return info->node;
}

unsigned trees_bank(const Selector *selector, Value value) {
    const Rtx *node = selector->values[value].node;
    const Cover *best = node ? label_best_value(selector->tiler, node) : NULL;
    if (best)
        return best->nonterminal;
    return selector->tiler->target->machine->bank_of_mode[ir_mode(selector->fn, value)];
}

Rtx *trees_register(Selector *selector, Value value) {
    if (trees_is_constant(selector, value))
        return trees_constant(selector, value);
    Rtx *x = rtx_leaf(selector->arena, OP_REG, ir_mode(selector->fn, value), value, 0);
    x->origin = value;
    x->kind = (uint8_t)trees_bank(selector, value);
    const Rtx *node = selector->values[value].node;
    if (node && x->kind != NO_BANK && label_is_zeroed(selector->tiler, node, x->kind))
        x->flags = RTX_ZEROED;
    return labelled(selector, x);
}

static bool is_movable(const Inst *inst) {
    return inst->op == OP_MEM ? !(inst->flags & INST_VOLATILE) : op_is(inst->op, OPF_PURE);
}

bool trees_extends_fixed_load(const Selector *selector, Value value) {
    const Inst *inst = ir_inst(selector->fn, value);
    if (inst->op != OP_SIGN_EXTEND && inst->op != OP_ZERO_EXTEND)
        return false;
    const Inst *before = ir_inst(selector->fn, inst->prev);
    return ir_arg(selector->fn, value, 0) == inst->prev && before->op == OP_MEM &&
           (before->flags & INST_VOLATILE || selector->values[inst->prev].step) &&
           selector->values[inst->prev].use_count == 1;
}

/* The instruction right after the value, if that is its only user and takes it at `index`. */
static Value next_user(const Selector *selector, Value value, uint32_t index) {
    Value next = ir_inst(selector->fn, value)->next;
    bool is_user = next && selector->values[value].use_count == 1 &&
                   index < ir_inst(selector->fn, next)->arg_count &&
                   ir_arg(selector->fn, next, index) == value;
    return is_user ? next : 0;
}

bool trees_reads_port_bits(const Selector *selector, Value value) {
    const Func *fn = selector->fn;
    const Inst *inst = ir_inst(fn, value);
    if (inst->op != OP_MEM || !(inst->flags & INST_VOLATILE) ||
        ir_op(fn, ir_arg(fn, value, 0)) != OP_CONST)
        return false;
    Value bits = next_user(selector, value, 0);
    Op op = ir_op(fn, bits);
    if ((op != OP_AND && op != OP_IOR && op != OP_LT && op != OP_GE) ||
        ir_op(fn, ir_arg(fn, bits, 1)) != OP_CONST)
        return false;
    Value store = next_user(selector, bits, 1), test = next_user(selector, bits, 0);
    if (store)
        return ir_op(fn, store) == OP_STORE && ir_arg(fn, store, 0) == ir_arg(fn, value, 0);
    if (test && (ir_op(fn, test) == OP_EQ || ir_op(fn, test) == OP_NE))
        test = next_user(selector, test, 0);
    return test && ir_op(fn, test) == OP_BRANCH;
}

static bool is_address_part(const Selector *selector, Value value) {
    const Func *fn = selector->fn;
    const ValueInfo *info = &selector->values[value];
    if (info->has_data_use)
        return false;
    return adds_constant(fn, value) ||
           (!info->has_far_use && selector->tiler->target->machine->has_indexed_addressing &&
            (ir_op(fn, value) == OP_PLUS || ir_op(fn, value) == OP_ASHIFT));
}

static bool may_hang(const Selector *selector, Value value) {
    const Inst *inst = ir_inst(selector->fn, value);
    const ValueInfo *info = &selector->values[value];
    if (!info->node || info->twin || trees_extends_fixed_load(selector, value))
        return false;
    if (!is_movable(inst) || info->step)
        return trees_reads_port_bits(selector, value) ||
               (inst->next && trees_extends_fixed_load(selector, inst->next));
    if (info->use_count == 1 && inst->block == selector->block)
        return !info->load_epoch || info->load_epoch == selector->epoch;
    return !info->load_epoch && is_address_part(selector, value);
}

static bool dies_at(const Selector *selector, Value value, Value user) {
    const ValueInfo *info = &selector->values[value];
    const LoopId *loop_of = selector->loops->loop_of;
    return info->last_user == user && !info->feeds_phi &&
           loop_of[ir_inst(selector->fn, value)->block] == loop_of[selector->block];
}

/* `root` is the value whose tree it joins. */
static Rtx *operand_node(Selector *selector, Value root, Value user, uint32_t index, bool is_cut) {
    Value value = ir_arg(selector->fn, user, index);
    if (selector->values[value].is_split) {
        Rtx *high = trees_constant(selector, value);
        return labelled(selector,
                        rtx_binary(selector->arena, OP_LO_SUM, high->mode, high, high->kids[0]));
    }
    if (trees_is_constant(selector, value))
        return trees_constant(selector, value);
    if (!is_cut && may_hang(selector, value)) {
        if (selector->values[value].load_epoch)
            selector->values[root].load_epoch = selector->epoch;
        return selector->values[value].node;
    }
    Rtx *x = trees_register(selector, value);
    if (dies_at(selector, value, user))
        x->flags |= RTX_LAST_USE;
    return x;
}

/* x > -1 is x >= 0, and x <= 5 is x < 6. Null if there is no such neighbour. */
static Rtx *neighbouring_comparison(Selector *selector, const Rtx *x) {
    static const struct {
        Op op;
        int8_t step;
    } neighbours[] = {[OP_LT] = {OP_LE, -1},  [OP_LE] = {OP_LT, 1},    [OP_GT] = {OP_GE, 1},
                      [OP_GE] = {OP_GT, -1},  [OP_LTU] = {OP_LEU, -1}, [OP_LEU] = {OP_LTU, 1},
                      [OP_GTU] = {OP_GEU, 1}, [OP_GEU] = {OP_GTU, -1}};
    if (x->op < OP_LT || x->op > OP_GEU || x->kids[1]->op != OP_CONST ||
        !mode_is_int(x->kids[1]->mode))
        return NULL;
    const Rtx *bound = x->kids[1];
    int64_t step = (int64_t)neighbours[x->op].step;
    int64_t largest = (int64_t)(bits_mask(bound->mode) >> 1);
    if (bound->value == largest || bound->value == -largest - 1 ||
        (x->op >= OP_LTU && bound->value == (step < 0 ? 0 : -1)))
        return NULL;
    Rtx *moved = rtx_int(selector->arena, bound->mode, bound->value + step);
    return rtx_binary(selector->arena, neighbours[x->op].op, x->mode, x->kids[0], moved);
}

static Rtx *condition_node(Selector *selector, Value user) {
    const Func *fn = selector->fn;
    Value condition = ir_arg(fn, user, 0);
    if (ir_op(fn, condition) == OP_CHAIN_TEST)
        return chains_last_compare(selector, condition);
    if (!op_is(ir_op(fn, condition), OPF_COMPARES)) {
        Rtx *tested = operand_node(selector, user, user, 0, false);
        Rtx *zero = new_leaf(selector, OP_CONST, tested->mode, 0, 0);
        return labelled(selector, rtx_binary(selector->arena, OP_NE, MODE_VOID, tested, zero));
    }
    bool is_shared = selector->values[condition].use_count > 1;
    Rtx *left = operand_node(selector, user, condition, 0, is_shared);
    Rtx *right = operand_node(selector, user, condition, 1, is_shared);
    Rtx *x = rtx_binary(selector->arena, ir_op(fn, condition), MODE_VOID, left, right);
    return labelled(selector, x);
}

static int cost_of(const Selector *selector, const Rtx *x) {
    const Cover *cover = cover_of(x, NT_STATEMENT);
    if (!cover)
        cover = label_best_value(selector->tiler, x);
    return cover ? cover->cost : INT32_MAX;
}

static Rtx *cheaper(const Selector *selector, Rtx *first, Rtx *second) {
    return cost_of(selector, second) < cost_of(selector, first) ? second : first;
}

static Rtx *with_best_bound(Selector *selector, Rtx *x) {
    bool has_condition = x->op == OP_BRANCH || x->op == OP_IF_THEN_ELSE;
    Rtx *other = neighbouring_comparison(selector, has_condition ? x->kids[0] : x);
    /* Where a branch compares registers, neighbours would no longer share a constant. */
    bool has_flags = selector->tiler->target->machine->has_flags;
    if (!other || (has_condition && !has_flags && other->kids[1]->value != 0))
        return x;
    labelled(selector, other->kids[1]);
    labelled(selector, other);
    if (has_condition) {
        Rtx *user = rtx_shallow_copy(selector->arena, x);
        user->kids[0] = other;
        other = labelled(selector, user);
    }
    return cheaper(selector, x, other);
}

static bool is_in_frame(const Rtx *x) {
    return x->op == OP_PLUS && x->kids[1]->op == OP_SLOT_OFFSET;
}

/* Keeps a slot's offset outermost, where an indexed address has its displacement. */
static Rtx *frame_address(Selector *selector, const Rtx *sum) {
    unsigned side = is_in_frame(sum->kids[1]);
    const Rtx *slot = sum->kids[side];
    Rtx *addend = sum->kids[!side];
    if (!is_in_frame(slot) || is_in_frame(addend))
        return NULL;
    const Rtx *offset = slot->kids[1];
    if (addend->op != OP_CONST)
        return slot->kids[0]->op != OP_FRAME
                   ? NULL
                   : new_sum(selector, new_sum(selector, slot->kids[0], addend), slot->kids[1]);
    if (addend->value < INT16_MIN || addend->value > INT16_MAX)
        return NULL;
    return new_sum(selector, slot->kids[0],
                   new_leaf(selector, OP_SLOT_OFFSET, offset->mode, offset->id,
                            offset->value + addend->value));
}

static bool is_not_negative(const Func *fn, Value value) {
    return bits_known(fn, value).zero >> (mode_bits(ir_mode(fn, value)) - 1) & 1;
}

/* Uses what is known of the operand's bits to reach a conversion that the bank has for free. */
static void ease_conversion(const Selector *selector, Value value, Rtx *x) {
    const Func *fn = selector->fn;
    const Target *target = selector->tiler->target;
    unsigned home = target->machine->bank_of_mode[x->mode];
    if (home == NO_BANK)
        return;
    const Bank *bank = &target->banks[home];
    Value operand = ir_arg(fn, value, 0);
    Mode from = x->kids[0]->mode;
    if (x->op == OP_TRUNCATE && x->mode == bank->extended_mode &&
        bits_sign_count(fn, operand) > mode_bits(from) - mode_bits(x->mode))
        x->flags |= RTX_EXACT;
    else if (x->op == OP_ZERO_EXTEND && from == bank->extended_mode && is_not_negative(fn, operand))
        x->op = OP_SIGN_EXTEND;
    else if (x->op == OP_SIGN_EXTEND && from == bank->zeroing_mode && is_not_negative(fn, operand))
        x->op = OP_ZERO_EXTEND;
}

/* A narrow load is an extending one, truncated; where that is all, it is a narrow load again. */
static Rtx *plain_load(Selector *selector, const Rtx *x) {
    const Rtx *wide = x->kids[0];
    if (x->op != OP_TRUNCATE || (wide->op != OP_ZERO_EXTEND && wide->op != OP_SIGN_EXTEND) ||
        wide->kids[0]->op != OP_MEM || wide->kids[0]->mode != x->mode)
        return NULL;
    return labelled(selector, rtx_shallow_copy(selector->arena, wide->kids[0]));
}

static Rtx *return_node(Selector *selector) {
    unsigned popped = selector->fn->signature->popped;
    Rtx *x = rtx_new(selector->arena, OP_RETURN, MODE_VOID, popped > 0);
    if (popped) {
        Mode mode = module_layout(selector->fn->module)->pointer_mode;
        x->kids[0] = new_leaf(selector, OP_CONST, mode, 0, popped);
    }
    return x;
}

static Rtx *operation_node(Selector *selector, Value value) {
    const Inst *inst = ir_inst(selector->fn, value);
    const ValueInfo *info = &selector->values[value];
    if (inst->op == OP_RETURN)
        return return_node(selector);
    bool is_call = inst->op == OP_CALL || inst->op == OP_TAIL_CALL;
    unsigned count = is_call ? 1 : inst->arg_count;
    Rtx *x = rtx_new(selector->arena, inst->op, inst->mode, count + (inst->op == OP_BRANCH));
    /* What is repeated elsewhere takes its operands along in registers. */
    bool is_cut = op_is(inst->op, OPF_COMPARES)
                      ? info->use_count > 1
                      : info->has_far_use && is_address_part(selector, value);
    for (unsigned i = 0; i < count; i++) {
        bool is_condition = i == 0 && (inst->op == OP_BRANCH || inst->op == OP_IF_THEN_ELSE);
        if (i == 0 && info->step) {
            x->kids[i] = steps_address(selector, info->step);
            continue;
        }
        x->kids[i] = is_condition ? condition_node(selector, value)
                                  : operand_node(selector, value, value, i, is_cut);
    }
    if (inst->op == OP_BRANCH) {
        BlockId taken = ir_block(selector->fn, inst->block)->succs.items[0];
        x->kids[1] = new_leaf(selector, OP_LABEL, MODE_VOID, selector->mblock_of[taken], 0);
    }
    if (inst->op == OP_UNSPEC || inst->op == OP_UNSPEC_VOLATILE)
        x->id = inst->index;
    return x;
}

static Rtx *best_node(Selector *selector, Value value) {
    Rtx *x = operation_node(selector, value);
    Rtx *other = NULL;
    if (x->op == OP_PLUS && selector->tiler->target->machine->has_indexed_addressing)
        other = frame_address(selector, x);
    else if (x->op >= OP_SIGN_EXTEND && x->op <= OP_TRUNCATE && !(other = plain_load(selector, x)))
        ease_conversion(selector, value, x);
    return other ? other : with_best_bound(selector, labelled(selector, x));
}

static bool has_node(const Selector *selector, Value value) {
    switch (ir_op(selector->fn, value)) {
    case OP_PHI:
    case OP_PARAM:
    case OP_PROJECT:
    case OP_ASM:
    case OP_LOW_HALF:
    case OP_HIGH_HALF:
    case OP_JOIN:
    case OP_CHAIN:
    case OP_CHAIN_TEST:
    case OP_ASM_GOTO:
    case OP_READ_REGISTER:
    case OP_WRITE_REGISTER:
    case OP_JUMP:
    case OP_UNREACHABLE: return false;
    default:
        if (op_is(ir_op(selector->fn, value), OPF_COMPARES))
            return selector->values[value].has_value_use;
        return !trees_is_constant(selector, value) && !steps_is_step(selector->fn, value);
    }
}

void trees_build(Selector *selector, Value value) {
    const Inst *inst = ir_inst(selector->fn, value);
    ValueInfo *info = &selector->values[value];
    if (selector->tiler->target->machine->has_steps)
        info->step = steps_of_access(selector->fn, value);
    if (has_node(selector, value)) {
        info->node = best_node(selector, value);
        info->node->origin = value;
    }
    if (inst->op == OP_MEM)
        info->load_epoch = selector->epoch;
    if (op_is(inst->op, OPF_WRITES | OPF_EFFECT) || inst->flags & INST_VOLATILE)
        selector->epoch++;
    if (trees_reads_port_bits(selector, value))
        info->load_epoch = selector->epoch;
}
