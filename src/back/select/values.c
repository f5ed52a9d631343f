/* values.c: which values need a register, and putting them there.
 *
 * A constant is made near its use, and shared until the next call or block. In a loop that runs
 * more often than its entry it is made before the loop, for the allocator to undo under pressure.
 */
#include "back/select/selector.h"

static const float HOIST_GAIN = 1.5F;

_Noreturn void values_refuse(const Selector *selector, Value value) {
    const Inst *inst = ir_inst(selector->fn, value);
    const Rtx *node = selector->values[value].node;
    const Machine *machine = selector->tiler->target->machine;
    Mode mode = node ? grammar_key_mode(node) : inst->mode;
    SourceLoc loc = inst->loc ? inst->loc : selector->reducer.loc;
    if ((inst->op == OP_UNSPEC || inst->op == OP_UNSPEC_VOLATILE) &&
        inst->index - FIRST_BUILTIN < selector->tiler->target->forms_count)
        diag_fatal(selector->tiler->context, loc,
                   "this built-in function needs a constant that fits its field, in '%s'",
                   target_text(selector->tiler->target,
                               selector->tiler->target->forms[inst->index - FIRST_BUILTIN].name));
    diag_fatal(selector->tiler->context, loc, "target '%s' has no instruction for (%s%s%s)",
               target_text(selector->tiler->target, machine->name), op_info[inst->op].name,
               mode ? ":" : "", mode ? mode_rtl_name(mode, machine->layout.unit_bits) : "");
}

static void need_in(Selector *selector, Value value, unsigned bank) {
    ValueInfo *info = &selector->values[value];
    if (!info->is_needed)
        info->bank = (uint8_t)bank;
    info->is_needed = true;
}

void values_need(Selector *selector, Value value) {
    need_in(selector, value, trees_bank(selector, value));
}

static void mark_register(Selector *selector, const Rtx *root, Rtx *x, unsigned bank) {
    if (x->op == OP_REG)
        need_in(selector, x->origin, x->kind);
    else if (x->origin && x != root)
        need_in(selector, x->origin, bank);
    else
        values_mark(selector, x, bank);
}

static void mark_cover(Selector *selector, const Rtx *root, Rtx *x, unsigned nonterminal) {
    const Target *target = selector->tiler->target;
    const Cover *cover = cover_of(x, nonterminal);
    if (cover->rule == RULE_FREE)
        mark_register(selector, root, x->kids[0], nonterminal);
    if (cover->rule >= RULE_FREE)
        return;
    const Rule *rule = &target->rules[cover->rule];
    const FormOperand *operands = form_operands(target, rule->form);
    Bindings bindings;
    label_match(selector->tiler, rule, x, &bindings);
    for (unsigned i = 0; bindings.bound >> i; i++) {
        const OperandType *type = &target->operand_types[operands[i].type];
        if (!(bindings.bound >> i & 1) || type->kind == TYPE_IMMEDIATE)
            continue;
        if (type->kind == TYPE_CHOICE)
            mark_cover(selector, root, bindings.subjects[i], type->nonterminal);
        else if (bindings.subjects[i]->op != OP_CONST)
            mark_register(selector, root, bindings.subjects[i],
                          target->classes[type->reg_class].bank);
    }
}

void values_mark(Selector *selector, Rtx *x, unsigned nonterminal) {
    mark_cover(selector, x, x, nonterminal);
}

VReg values_new_register(Selector *selector, unsigned bank, Mode mode) {
    return mir_new_vreg(selector->mf, bank,
                        reduce_storage_mode(selector->tiler->target, bank, mode));
}

void values_append(Selector *selector, MInst *inst) {
    inst->loc = selector->reducer.loc;
    VEC_PUSH(selector->arena, selector->reducer.out, inst);
}

void values_append_to(Selector *selector, BlockId block, const MInstVec *insts) {
    MInstVec *list = &selector->mf->blocks.items[selector->mblock_of[block]].insts;
    MInst *end = list->count && VEC_LAST(list)->flags & MIF_ENDS ? VEC_POP(list) : NULL;
    VEC_FOR_EACH (inst, insts)
        VEC_PUSH(selector->arena, list, *inst);
    if (end)
        VEC_PUSH(selector->arena, list, end);
}

VReg values_move_to_bank(Selector *selector, VReg vreg, Mode mode, unsigned bank) {
    unsigned from = selector->mf->vregs.items[vreg].bank;
    if (from == bank)
        return vreg;
    Rtx *x = rtx_leaf(selector->arena, OP_REG, mode, vreg, 0);
    x->kind = (uint8_t)from;
    label_node(selector->tiler, selector->arena, x);
    const Target *target = selector->tiler->target;
    if (!cover_of(x, bank))
        diag_fatal(selector->tiler->context, selector->reducer.loc,
                   "no instruction moves a value of mode %s from %s to %s",
                   mode_rtl_name(mode, target->machine->layout.unit_bits),
                   target_text(target, target->banks[from].name),
                   target_text(target, target->banks[bank].name));
    return reduce_value(&selector->reducer, x, bank);
}

static bool reads_or_wastes_registers(const MInst *inst, VReg result) {
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (inst->operands[i].kind == MO_REG && inst->operands[i].id &&
            inst->operands[i].id != result)
            return true;
    return false;
}

/* Finishing finds the instructions. Until then it is one, which the allocator can repeat. */
static VReg copy_of_constant(Selector *selector, const Rtx *x, unsigned bank) {
    VReg vreg = values_new_register(selector, bank, x->mode);
    MInst *copy = mir_new(selector->mf, MI_COPY, 2 + (x->op == OP_PLUS));
    copy->flags = MIF_REMATERIALIZABLE;
    copy->operands[0] = mir_vreg_operand(selector->mf, vreg, ROLE_DEF);
    MOperand source = {.kind = MO_INT, .mode = x->mode, .tied = NO_OPERAND, .reg = NO_REG};
    const Rtx *leaf = x->op == OP_PLUS ? x->kids[1] : x;
    source.id = leaf->id;
    source.value = leaf->value;
    copy->operands[1] = source;
    if (x->op == OP_PLUS) {
        copy->operands[2] = source;
        copy->operands[1].kind = MO_FRAME;
        copy->operands[2].kind = MO_SLOT_OFFSET;
    }
    values_append(selector, copy);
    return vreg;
}

static VReg make_constant(Selector *selector, Value value, unsigned bank) {
    Rtx *x = trees_constant(selector, value);
    MInstVec *out = selector->reducer.out;
    if (x->op == OP_UNDEF) {
        VReg vreg = values_new_register(selector, trees_bank(selector, value), x->mode);
        MInst *inst = mir_new(selector->mf, MI_UNDEF, 1);
        inst->operands[0] = mir_vreg_operand(selector->mf, vreg, ROLE_DEF);
        values_append(selector, inst);
        return values_move_to_bank(selector, vreg, x->mode, bank);
    }
    if (!cover_of(x, bank))
        values_refuse(selector, value);
    if (cover_of(x, bank)->rule == RULE_GIVEN)
        return copy_of_constant(selector, x, bank);
    uint32_t first = out->count;
    VReg vreg = reduce_value(&selector->reducer, x, bank);
    bool has_registers = !regset_is_empty(selector->tiler->target->banks[bank].registers);
    if (out->count > first + 1 && x->op == OP_PLUS && x->kids[0]->op == OP_FRAME && has_registers) {
        out->count = first;
        return copy_of_constant(selector, x, bank);
    }
    int reload_cost = selector->tiler->target->tuning->memory_cost * INSTRUCTION_COST;
    bool beats_reload = x->op == OP_MEM || cover_of(x, bank)->cost < reload_cost + INSTRUCTION_COST;
    if (beats_reload && !reads_or_wastes_registers(VEC_LAST(out), vreg))
        VEC_LAST(out)->flags = MIF_REMATERIALIZABLE;
    if (selector->mf->target->machine->grammar.longest_chain)
        values_note_definition(selector, vreg, VEC_LAST(out));
    return vreg;
}

static float frequency_of(const Selector *selector, BlockId block) {
    return selector->mf->blocks.items[selector->mblock_of[block]].frequency;
}

static BlockId place_for_constants(const Selector *selector) {
    BlockId place = selector->block;
    if (selector->fn->module->options.for_size)
        return place;
    for (LoopId loop; (loop = selector->loops->loop_of[place]);) {
        BlockId before = selector->dom->parent[selector->loops->loops.items[loop].header];
        if (frequency_of(selector, place) < HOIST_GAIN * frequency_of(selector, before))
            break;
        place = before;
    }
    return place;
}

static VReg hoisted_constant(Selector *selector, Value value, unsigned bank, BlockId place) {
    uint64_t key = map_pair(value, place * MAX_BANKS + bank);
    VReg vreg = map_get(&selector->hoisted, key);
    if (vreg)
        return vreg;
    MInstVec *out = selector->reducer.out;
    MInstVec made = {0};
    BlockId block = selector->block;
    selector->reducer.out = &made;
    selector->block = place;
    vreg = make_constant(selector, value, bank);
    selector->block = block;
    selector->reducer.out = out;
    values_append_to(selector, place, &made);
    map_put(selector->arena, &selector->hoisted, key, vreg);
    return vreg;
}

/* The outgoing arguments lie at the stack pointer, which alloca moves. */
static bool follows_stack_pointer(const Func *fn, Value value) {
    if (!(fn->flags & FUNC_HAS_ALLOCA))
        return false;
    const Inst *base = ir_inst(fn, ir_op(fn, value) == OP_PLUS ? ir_arg(fn, value, 0) : value);
    return base->op == OP_SLOT && fn->slots.items[base->index].kind == SLOT_OUTGOING;
}

static VReg shared_constant(Selector *selector, Value value, unsigned bank) {
    ValueInfo *info = &selector->values[value];
    if (follows_stack_pointer(selector->fn, value))
        return make_constant(selector, value, bank);
    if (info->region == selector->region && selector->mf->vregs.items[info->vreg].bank == bank)
        return info->vreg;
    BlockId place = place_for_constants(selector);
    bool stays = place == selector->block || ir_op(selector->fn, value) == OP_UNDEF;
    info->vreg = stays ? make_constant(selector, value, bank)
                       : hoisted_constant(selector, value, bank, place);
    info->region = selector->region;
    return info->vreg;
}

static VReg computed_value(Selector *selector, Value value, unsigned bank) {
    VReg vreg = selector->values[value].vreg;
    if (!vreg)
        diag_internal(selector->tiler->context, "v%u is used before it is selected", value);
    return values_move_to_bank(selector, vreg, ir_mode(selector->fn, value), bank);
}

VReg values_pass(Selector *selector, Value value, unsigned bank) {
    if (trees_is_constant(selector, value))
        return make_constant(selector, value, bank);
    return computed_value(selector, value, bank);
}

static VReg register_of(Reducer *reducer, Rtx *x, unsigned bank) {
    Selector *selector = (Selector *)reducer;
    if (trees_is_constant(selector, x->origin))
        return shared_constant(selector, x->origin, bank);
    return computed_value(selector, x->origin, bank);
}

void values_note_definition(Selector *selector, VReg vreg, MInst *inst) {
    while (selector->definitions.count <= vreg)
        VEC_PUSH(selector->arena, &selector->definitions, NULL);
    selector->definitions.items[vreg] = inst;
}

MInst *values_definition(const Selector *selector, VReg vreg) {
    return vreg < selector->definitions.count ? selector->definitions.items[vreg] : NULL;
}

static MInst *definition_of(const Selector *selector, VReg vreg) {
    if (values_definition(selector, vreg))
        return values_definition(selector, vreg);
    const MInstVec *out = selector->reducer.out;
    return out->count ? VEC_LAST(out) : NULL;
}

/* A narrow write to memory would leave the rest of the slot as it was. */
static void keep_whole(Reducer *reducer, VReg vreg, Mode mode) {
    Selector *selector = (Selector *)reducer;
    VRegInfo *info = &selector->mf->vregs.items[vreg];
    if (mode_bits(info->mode) >= mode_bits(mode))
        return;
    info->mode = mode;
    MInst *inst = definition_of(selector, vreg);
    for (uint32_t i = 0; inst && i < inst->operand_count; i++) {
        MOperand *operand = &inst->operands[i];
        if (operand->kind != MO_REG || operand->id != vreg || !(operand->role & ROLE_DEF))
            continue;
        operand->may_spill = false;
        if (operand->tied != NO_OPERAND)
            inst->operands[operand->tied].may_spill = false;
    }
}

void values_emit(Selector *selector, Value value) {
    ValueInfo *info = &selector->values[value];
    VReg first_new = selector->mf->vregs.count;
    info->vreg = reduce_value(&selector->reducer, info->node, info->bank);
    if (info->vreg < first_new || cover_of(info->node, info->bank)->rule == RULE_FREE)
        return;
    MInst *inst = VEC_LAST(selector->reducer.out);
    if (ir_inst(selector->fn, value)->flags & INST_VOLATILE ||
        trees_extends_fixed_load(selector, value))
        inst->flags |= MIF_EFFECT;
    values_note_definition(selector, info->vreg, inst);
}

MInst *values_emit_statement(Selector *selector, Value value) {
    Rtx *x = selector->values[value].node;
    const Rule *rule = &selector->tiler->target->rules[cover_of(x, NT_STATEMENT)->rule];
    return reduce_rule(&selector->reducer, x, rule, NO_REG);
}

void values_init(Selector *selector) {
    selector->values = ARENA_ARRAY(&selector->tiler->scratch, ValueInfo, selector->fn->insts.count);
    selector->reducer = (Reducer){.tiler = selector->tiler,
                                  .mf = selector->mf,
                                  .register_of = register_of,
                                  .keep_whole = keep_whole,
                                  .global_base = global_base_use,
                                  .scratch = NO_REG};
}
