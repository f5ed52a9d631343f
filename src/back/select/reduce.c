/* reduce.c: turns a labelled tree into instructions, by following its covers from the root.
 *
 * It serves the selector, where each value gets a new virtual register, and the stages after
 * allocation, where the one value on the way has to make do with a scratch register. */
#include "back/select/tiler.h"

enum { MAX_INST_OPERANDS = 64 };

/* An instruction while its operands are gathered. */
typedef struct {
    Reducer *reducer;
    Rtx *root;
    MOperand operands[MAX_INST_OPERANDS];
    uint32_t count;
    uint8_t form_flags;
    bool uses_scratch;
    unsigned access_count;
    Value access;
} Gathering;

static uint32_t gather_form(Gathering *gathering, Rtx *x, const Rule *rule);

static bool is_allocated(const Reducer *reducer) {
    return !reducer->register_of;
}

Mode reduce_storage_mode(const Target *target, unsigned bank_index, Mode mode) {
    const Bank *bank = &target->banks[bank_index];
    if (!mode_is_int(mode) || mode >= bank->mode || !mode_is_int(bank->mode))
        return mode;
    if (bank->zeroing_mode != MODE_VOID && mode <= bank->zeroing_mode)
        return bank->zeroing_mode;
    return bank->mode;
}

static const Rule *rule_of(const Reducer *reducer, const Cover *cover) {
    return &reducer->tiler->target->rules[cover->rule];
}

static MOperand *result_of(MInst *inst, const Rule *rule) {
    return &inst->operands[rule->result_operand];
}

static VReg copy_of_frame(Reducer *reducer, const Rtx *frame, unsigned bank) {
    MFunc *mf = reducer->mf;
    VReg vreg = mir_new_vreg(mf, bank, frame->mode);
    MInst *copy = mir_new(mf, MI_COPY, 2);
    copy->operands[0] = mir_vreg_operand(mf, vreg, ROLE_DEF);
    copy->operands[1] = (MOperand){
        .kind = MO_FRAME, .mode = frame->mode, .tied = NO_OPERAND, .reg = NO_REG, .id = frame->id};
    VEC_PUSH(mf->arena, reducer->out, copy);
    return vreg;
}

static VReg operand_register(Reducer *reducer, Rtx *x, unsigned bank) {
    return x->origin ? reducer->register_of(reducer, x, bank) : reduce_value(reducer, x, bank);
}

VReg reduce_value(Reducer *reducer, Rtx *x, unsigned bank) {
    const Cover *cover = cover_of(x, bank);
    if (cover->rule == RULE_GIVEN)
        return x->op == OP_FRAME ? copy_of_frame(reducer, x, bank) : x->id;
    if (cover->rule != RULE_FREE) {
        const Rule *rule = rule_of(reducer, cover);
        return result_of(reduce_rule(reducer, x, rule, NO_REG), rule)->id;
    }
    VReg vreg = operand_register(reducer, x->kids[0], bank);
    if (x->op == OP_ZERO_EXTEND || x->op == OP_SIGN_EXTEND)
        reducer->keep_whole(reducer, vreg, x->mode);
    return vreg;
}

static HardReg take_scratch(Gathering *gathering, unsigned bank) {
    Reducer *reducer = gathering->reducer;
    const Register *registers = reducer->tiler->target->registers;
    HardReg scratch = reducer->scratch;
    if (reducer->mf->has_transit && (scratch == NO_REG || registers[scratch].bank != bank))
        scratch = reducer->mf->transit;
    if (gathering->uses_scratch || scratch == NO_REG || registers[scratch].bank != bank) {
        reducer->failed = true;
        return 0;
    }
    gathering->uses_scratch = true;
    return scratch;
}

static HardReg hard_register(Gathering *gathering, Rtx *x, unsigned bank) {
    Reducer *reducer = gathering->reducer;
    const Cover *cover = cover_of(x, bank);
    if (cover->rule == RULE_GIVEN)
        return (HardReg)x->id;
    if (cover->rule == RULE_FREE)
        return hard_register(gathering, x->kids[0], bank);
    HardReg scratch = take_scratch(gathering, bank);
    if (!reducer->failed)
        reduce_rule(reducer, x, rule_of(reducer, cover), scratch);
    return scratch;
}

static MOperand blank_operand(const Target *target, const FormOperand *declared) {
    return (MOperand){.kind = MO_REG,
                      .mode = declared->mode,
                      .role = declared->role,
                      .tied = NO_OPERAND,
                      .reg = NO_REG,
                      .reg_class = target->operand_types[declared->type].reg_class,
                      .type = declared->type};
}

/* Memory can stand in for a register only if it holds all the bits that are read or written. */
static bool can_be_memory(const MFunc *mf, const MOperand *operand) {
    Mode stored = mf->vregs.items[operand->id].mode;
    return operand->role == ROLE_USE ? mode_bits(operand->mode) <= mode_bits(stored)
                                     : operand->mode == stored;
}

static MOperand register_use(Gathering *gathering, const FormOperand *declared, Rtx *x) {
    Reducer *reducer = gathering->reducer;
    const Target *target = reducer->tiler->target;
    MOperand operand = blank_operand(target, declared);
    unsigned bank = target->classes[operand.reg_class].bank;
    operand.reg = label_zero_register(reducer->tiler, declared, x);
    if (operand.reg != NO_REG)
        return operand;
    if (is_allocated(reducer)) {
        operand.reg = hard_register(gathering, x, bank);
    } else if (x->op == OP_FRAME && declared->tied == NO_OPERAND &&
               cover_of(x, bank)->rule == RULE_GIVEN) {
        operand.kind = MO_FRAME;
        operand.id = x->id;
    } else {
        operand.id = x == gathering->root ? reduce_value(reducer, x, bank)
                                          : operand_register(reducer, x, bank);
        operand.may_spill = target->operand_types[declared->type].nonterminal != NO_NONTERMINAL &&
                            can_be_memory(reducer->mf, &operand);
    }
    return operand;
}

static MOperand immediate(const Target *target, const FormOperand *declared, const Rtx *x) {
    MOperand operand = blank_operand(target, declared);
    operand.role = 0;
    const Rtx *leaf = x->op == OP_PLUS ? x->kids[0] : x;
    operand.id = leaf->id;
    operand.value = x->op == OP_PLUS ? x->kids[1]->value : x->value;
    switch (leaf->op) {
    case OP_SYMBOL: operand.kind = MO_SYMBOL; break;
    case OP_LABEL: operand.kind = MO_BLOCK; break;
    case OP_SLOT_OFFSET: operand.kind = MO_SLOT_OFFSET; break;
    default: operand.kind = MO_INT; break;
    }
    return operand;
}

/* A case that is just a register stays a plain operand, so that the allocator can spill it. */
static MOperand choice(Gathering *gathering, const FormOperand *declared, Rtx *x,
                       Nonterminal nonterminal) {
    Reducer *reducer = gathering->reducer;
    const Target *target = reducer->tiler->target;
    const Rule *rule = rule_of(reducer, cover_of(x, nonterminal));
    uint32_t first = gather_form(gathering, x, rule);
    if (target->forms[rule->form].flags & FORM_IS_OPERAND && gathering->count == first + 1 &&
        gathering->operands[first].kind != MO_FORM) {
        MOperand operand = gathering->operands[--gathering->count];
        if (operand.kind == MO_REG && operand.id &&
            target->operand_types[declared->type].has_memory_case) {
            operand.type = declared->type;
            operand.may_spill = can_be_memory(reducer->mf, &operand);
        }
        return operand;
    }
    MOperand operand = blank_operand(target, declared);
    operand.kind = MO_FORM;
    operand.role = 0;
    operand.id = rule->form;
    operand.value = first;
    return operand;
}

static MOperand use(Gathering *gathering, const FormOperand *declared, Rtx *x) {
    const Target *target = gathering->reducer->tiler->target;
    const OperandType *type = &target->operand_types[declared->type];
    if (type->kind == TYPE_REGISTER)
        return register_use(gathering, declared, x);
    if (type->kind == TYPE_IMMEDIATE)
        return immediate(target, declared, x);
    return choice(gathering, declared, x, type->nonterminal);
}

static MOperand fixed_operand(const Target *target, const FormOperand *declared,
                              const FixedOperand *fixed) {
    MOperand operand = blank_operand(target, declared);
    operand.reg = fixed->reg;
    if (fixed->reg == NO_REG) {
        operand.kind = MO_INT;
        operand.role = 0;
        operand.value = fixed->value;
    }
    return operand;
}

static MOperand definition(Gathering *gathering, const FormOperand *declared, Mode mode,
                           bool is_result) {
    Reducer *reducer = gathering->reducer;
    const Target *target = reducer->tiler->target;
    MOperand operand = blank_operand(target, declared);
    unsigned bank = target->classes[operand.reg_class].bank;
    if (!declared->role) {
        operand.kind = MO_INT; /* a gap in a define_insn's numbers */
    } else if (!is_allocated(reducer)) {
        operand.id = mir_new_vreg(reducer->mf, bank, reduce_storage_mode(target, bank, mode));
        operand.may_spill = target->operand_types[declared->type].nonterminal != NO_NONTERMINAL &&
                            can_be_memory(reducer->mf, &operand);
    } else if (!is_result) {
        operand.reg = take_scratch(gathering, bank);
    }
    return operand;
}

static MOperand global_base(Reducer *reducer, const FormOperand *declared) {
    MOperand operand = blank_operand(reducer->tiler->target, declared);
    if (reducer->global_base)
        operand.id = reducer->global_base(reducer);
    else
        reducer->failed = true;
    return operand;
}

static void link_ties(MOperand *operands, uint32_t first, const FormOperand *declared,
                      unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        if (declared[i].tied == NO_OPERAND)
            continue;
        MOperand *operand = &operands[first + i];
        operand->tied = (uint8_t)(first + declared[i].tied);
        operand->may_spill &= operands[operand->tied].may_spill;
        operands[operand->tied].may_spill = operand->may_spill;
    }
}

/* Finds the loads and stores that the form itself covers. */
static void note_accesses(Gathering *gathering, const Rtx *x, const Bindings *bindings) {
    for (unsigned bound = bindings->bound; bound; bound &= bound - 1)
        if (bindings->subjects[__builtin_ctz(bound)] == x)
            return;
    if (x->op == OP_MEM || x->op == OP_STORE) {
        gathering->access_count++;
        bool is_from_ir = x->origin && ir_op(gathering->reducer->mf->source, x->origin) == x->op;
        gathering->access = is_from_ir ? x->origin : 0;
    }
    for (unsigned i = 0; i < x->count; i++)
        note_accesses(gathering, x->kids[i], bindings);
}

/* Gives the index of the form's first operand. */
static uint32_t gather_form(Gathering *gathering, Rtx *x, const Rule *rule) {
    const Tiler *tiler = gathering->reducer->tiler;
    const Target *target = tiler->target;
    const Form *form = &target->forms[rule->form];
    const FormOperand *declared = form_operands(target, rule->form);
    uint32_t first = gathering->count;
    gathering->count += form->operand_count;
    gathering->form_flags |= form->flags;
    if (gathering->count > MAX_INST_OPERANDS)
        diag_fatal(tiler->context, gathering->reducer->loc,
                   "the instruction at %s has more than %d operands",
                   target_text(target, form->source), MAX_INST_OPERANDS);

    Bindings bindings;
    label_match(tiler, rule, x, &bindings);
    if (form->flags & (FORM_READS | FORM_WRITES) && !is_allocated(gathering->reducer))
        note_accesses(gathering, x, &bindings);
    MOperand *operands = gathering->operands + first;
    unsigned done = bindings.bound;
    for (unsigned i = 0; i < rule->fixed_count; i++) {
        const FixedOperand *fixed = &target->fixed_operands[rule->first_fixed + i];
        operands[fixed->operand] = fixed_operand(target, &declared[fixed->operand], fixed);
        done |= 1U << fixed->operand;
    }
    for (unsigned i = 0; i < form->operand_count; i++) {
        bool is_result = i == rule->result_operand;
        if (bindings.bound >> i & 1)
            operands[i] = use(gathering, &declared[i], bindings.subjects[i]);
        else if (target->operand_types[declared[i].type].is_global_base)
            operands[i] = global_base(gathering->reducer, &declared[i]);
        else if (!(done >> i & 1))
            operands[i] = definition(gathering, &declared[i],
                                     is_result ? x->mode : declared[i].mode, is_result);
    }
    link_ties(gathering->operands, first, declared, form->operand_count);
    return first;
}

static bool registers_suit(const Target *target, const MInst *inst) {
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const MOperand *operand = &inst->operands[i];
        if (operand->kind != MO_REG)
            continue;
        if (!regset_has(target->classes[operand->reg_class].firsts, operand->reg) ||
            (operand->tied != NO_OPERAND && inst->operands[operand->tied].reg != operand->reg))
            return false;
        for (uint32_t j = 0; operand->role & ROLE_EARLY && j < inst->operand_count; j++)
            if (j != i && j != operand->tied && inst->operands[j].kind == MO_REG &&
                inst->operands[j].reg == operand->reg)
                return false;
    }
    return true;
}

MInst *reduce_rule(Reducer *reducer, Rtx *x, const Rule *rule, HardReg destination) {
    Gathering gathering;
    gathering.reducer = reducer;
    gathering.root = x;
    gathering.count = 0;
    gathering.form_flags = 0;
    gathering.uses_scratch = false;
    gathering.access_count = 0;
    gather_form(&gathering, x, rule);

    MFunc *mf = reducer->mf;
    mf->has_calls |= (gathering.form_flags & FORM_LINKS) != 0;
    MInst *inst = ARENA_RAW(mf->arena, MInst, 1);
    *inst = (MInst){.kind = MI_FORM,
                    .flags = (gathering.form_flags & FORM_READS ? MIF_READS : 0) |
                             (gathering.form_flags & FORM_WRITES ? MIF_WRITES : 0) |
                             (gathering.form_flags & FORM_EFFECT ? MIF_EFFECT : 0),
                    .form = rule->form,
                    .operand_count = gathering.count,
                    .loc = reducer->loc,
                    .access = gathering.access_count == 1 ? gathering.access : 0,
                    .operands = ARENA_RAW(mf->arena, MOperand, gathering.count)};
    memcpy(inst->operands, gathering.operands, gathering.count * sizeof(MOperand));
    if (is_allocated(reducer)) {
        if (rule->result_operand != NO_OPERAND)
            result_of(inst, rule)->reg = destination;
        reducer->failed |= !registers_suit(reducer->tiler->target, inst);
    }
    VEC_PUSH(mf->arena, reducer->out, inst);
    if (reducer->tiler->observer)
        reducer->tiler->observer->see(reducer->tiler->observer, x, rule, mf, inst);
    return inst;
}

void reduce_choice_operand(Reducer *reducer, MInst *inst, uint32_t index, Rtx *x,
                           Nonterminal nonterminal) {
    Gathering gathering;
    gathering.reducer = reducer;
    gathering.root = NULL;
    gathering.count = 0;
    gathering.form_flags = 0;
    gathering.uses_scratch = false;
    FormOperand declared = {.mode = x->mode, .tied = NO_OPERAND};
    MOperand operand = choice(&gathering, &declared, x, nonterminal);

    uint32_t first = inst->operand_count;
    MOperand *added = mir_add_operands(reducer->mf, inst, gathering.count);
    for (uint32_t i = 0; i < gathering.count; i++) {
        added[i] = gathering.operands[i];
        added[i].value += added[i].kind == MO_FORM ? first : 0;
    }
    operand.value += operand.kind == MO_FORM ? first : 0;
    operand.type = inst->operands[index].type;
    inst->operands[index] = operand;
}
