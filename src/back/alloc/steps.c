/* steps.c: numbers the code, settles which operands are fixed, and reserves their registers.
 *
 * A fixed operand constrains no live range. Its register is reserved for that one position, and a
 * move in the neighbouring gap joins it to wherever the value is. */
#include "back/alloc/allocator.h"
#include "base/clamp.h"

static const float MIN_FREQUENCY = 1e-6f, MAX_FREQUENCY = 1e12f;

void fail_constraints(const Allocator *a, const MInst *inst) {
    Context *context = a->mf->source->module->context;
    if (inst->kind == MI_ASM)
        diag_fatal(context, inst->loc,
                   "there are not enough registers for the operands of this 'asm'");
    const Target *target = a->mf->target;
    diag_internal(context, "no registers satisfy the operands of '%s'",
                  target_text(target, target->forms[inst->form].name));
}

/* The first registers that an operand's class allows. */
static RegSet class_firsts(const Allocator *a, const MOperand *operand) {
    VRegInfo info = a->mf->vregs.items[operand->id];
    return operand->reg_class ? a->mf->target->classes[operand->reg_class].firsts
                              : class_of_mode(a, info.bank, info.mode)->firsts;
}

static HardReg only_member(RegSet set) {
    Bits bits = (Bits)set.words[1] << 64 | set.words[0];
    return bits & (bits - 1) ? NO_REG : (HardReg)regset_next(set, 0);
}

static RegSet fixed_registers(const Allocator *a, const MOperand *operand) {
    return regset_span(operand->reg, span_of(a, operand->id));
}

/* Fixes an operand in a register that no other operand is fixed in. */
static void pin(const Allocator *a, MInst *inst, MOperand *operand) {
    RegSet busy = regset_not(a->mf->allocatable);
    if (inst->kind == MI_ASM && inst->clobbers)
        busy = regset_or(busy, *inst->clobbers);
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (is_virtual(a, &inst->operands[i]) && inst->operands[i].reg != NO_REG)
            busy = regset_or(busy, fixed_registers(a, &inst->operands[i]));
    RegSet choices = regset_avoiding(class_firsts(a, operand), busy, span_of(a, operand->id));
    if (regset_is_empty(choices))
        fail_constraints(a, inst);
    operand->reg = (HardReg)regset_next(choices, 0);
    if (operand->tied != NO_OPERAND)
        inst->operands[operand->tied].reg = operand->reg;
}

/* Clobbers take the same position as definitions, which must therefore avoid them or be fixed. */
static bool is_shut_out(const Allocator *a, const MInst *inst, const MOperand *def) {
    if (bank_is_memory(a, a->mf->vregs.items[def->id].bank))
        return false;
    RegSet busy = regset_or(*inst->clobbers, regset_not(a->mf->allocatable));
    return (inst->flags & MIF_RETURNS_TWICE) ||
           regset_is_empty(regset_avoiding(class_firsts(a, def), busy, span_of(a, def->id)));
}

/* Whether an earlier use of the same value wants it in another class. */
static bool clashes_with_earlier(const Allocator *a, const MInst *inst, uint32_t index) {
    const MOperand *use = &inst->operands[index];
    for (const MOperand *other = inst->operands; other < inst->operands + inst->operand_count;
         other++) {
        bool is_rival = other->id == use->id && other->kind == MO_REG && other->reg == NO_REG &&
                        other->reg_class != use->reg_class &&
                        (other < use || other->tied != NO_OPERAND);
        if (is_rival && !regset_meets(regset_and(class_firsts(a, use), a->mf->allocatable),
                                      class_firsts(a, other)))
            return true;
    }
    return false;
}

/* Leaves `reg` set on exactly the operands that are fixed, and on both ends of such a tie. */
static void settle_fixed(const Allocator *a, MInst *inst) {
    MOperand *operands = inst->operands;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        MOperand *operand = &operands[i];
        if (operand->kind != MO_REG || !operand->id)
            continue;
        if (operand->reg == NO_REG)
            operand->reg = only_member(class_firsts(a, operand));
        if (operand->reg != NO_REG && operand->tied != NO_OPERAND)
            operands[operand->tied].reg = operand->reg;
    }
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        MOperand *operand = &operands[i];
        if (!is_virtual(a, operand) || operand->reg != NO_REG)
            continue;
        if (operand->role & ROLE_DEF
                ? inst->clobbers && is_shut_out(a, inst, operand)
                : operand->tied == NO_OPERAND && clashes_with_earlier(a, inst, i))
            pin(a, inst, operand);
    }
}

/* A copy between values is a tie with no instruction: the move in the gap does all the work. */
static void tie_copy(const Allocator *a, MInst *copy) {
    MOperand *to = &copy->operands[0], *from = &copy->operands[1];
    if (is_virtual(a, to) && is_virtual(a, from) && to->reg == NO_REG && from->reg == NO_REG &&
        span_of(a, to->id) == span_of(a, from->id)) {
        to->tied = 1;
        from->tied = 0;
    }
}

static bool is_same_fixed_use(const MInst *inst, const MOperand *use) {
    for (const MOperand *other = inst->operands; other < use; other++)
        if (other->kind == MO_REG && other->id == use->id && other->reg == use->reg)
            return true;
    return false;
}

static void reserve_registers(Allocator *a, const MInst *inst, Pos pos) {
    RegSet read = {0}, written = {0};
    if (inst->kind == MI_ASM && inst->clobbers)
        read = written = *inst->clobbers;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const MOperand *operand = &inst->operands[i];
        if (!is_virtual(a, operand) || operand->reg == NO_REG)
            continue;
        RegSet registers = fixed_registers(a, operand);
        bool is_def = operand->role & ROLE_DEF;
        bool is_early = (operand->role & ROLE_EARLY) && operand->tied == NO_OPERAND;
        if (is_def && regset_meets(written, registers))
            fail_constraints(a, inst);
        if ((!is_def || is_early) && regset_meets(read, registers) &&
            !is_same_fixed_use(inst, operand))
            fail_constraints(a, inst);
        written = is_def ? regset_or(written, registers) : written;
        read = !is_def || is_early ? regset_or(read, registers) : read;
    }
    if (inst->clobbers)
        written = regset_or(written, *inst->clobbers);
    a->unsaved = regset_minus(a->unsaved, regset_or(read, written));
    if (inst->flags & MIF_RETURNS_TWICE)
        written = regset_or(written, a->mf->allocatable);
    if (!regset_is_empty(read))
        register_map_add(&a->fixed, (Range){pos, pos + 1}, read);
    if (!regset_is_empty(written))
        register_map_add(&a->fixed, (Range){pos + 1, pos + 2}, written);
}

/* Whether the instruction can be repeated in any gap, with no register but its result. */
static bool is_recipe(const Allocator *a, const MInst *inst, const MOperand *def) {
    if (inst->kind == MI_UNDEF)
        return true;
    if (!(inst->flags & MIF_REMATERIALIZABLE) || def->reg != NO_REG ||
        bank_is_memory(a, a->mf->vregs.items[def->id].bank) ||
        (inst->clobbers && regset_meets(*inst->clobbers, a->mf->allocatable)))
        return false;
    for (const MOperand *other = inst->operands; other < inst->operands + inst->operand_count;
         other++)
        if (other != def && other->kind == MO_REG && other->id)
            return false;
    return true;
}

static void note_operands(Allocator *a, Step *step, Pos pos) {
    MInst *inst = step->inst;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const MOperand *operand = &inst->operands[i];
        if (!is_virtual(a, operand))
            continue;
        bool is_tied = operand->tied != NO_OPERAND;
        if (!(operand->role & ROLE_DEF)) {
            if (is_tied && operand->reg == NO_REG && step->tied_use == NO_OPERAND)
                step->tied_use = (uint8_t)i;
            continue;
        }
        Virtual *value = &a->virtuals[operand->id];
        value->recipe = is_recipe(a, inst, operand) ? inst : NULL;
        value->source = value->recipe ? NO_REG : operand->reg;
        value->arrives = value->recipe || operand->reg != NO_REG;
        value->def = value->arrives                            ? pos + 2
                     : is_tied || (operand->role & ROLE_EARLY) ? pos
                                                               : pos + 1;
    }
}

static void add_step(Allocator *a, BlockId block, MInst *inst) {
    uint32_t index = a->step_count++;
    Step *step = &a->steps[index];
    *step = (Step){.inst = inst, .block = block, .tied_use = NO_OPERAND};
    bool is_call = inst && (inst->flags & MIF_CALL);
    a->calls_before[index + 1] = a->calls_before[index] + (is_call ? a->frequency[block] : 0);
    if (!inst)
        return;
    settle_fixed(a, inst);
    if (inst->kind == MI_COPY)
        tie_copy(a, inst);
    reserve_registers(a, inst, 2 * index);
    note_operands(a, step, 2 * index);
}

static void number_block(Allocator *a, BlockId b) {
    const MBlock *block = block_of(a, b);
    Pos start = a->block_start[b] = 2 * a->step_count;
    a->frequency[b] =
        a->options.for_size ? 1 : clamp_float(block->frequency, MIN_FREQUENCY, MAX_FREQUENCY);
    add_step(a, b, NULL);
    VEC_FOR_EACH (inst, &block->insts) {
        if ((*inst)->kind == MI_PHI) {
            Virtual *value = &a->virtuals[(*inst)->operands[0].id];
            value->def = start;
            value->is_carried = true;
        } else {
            add_step(a, b, *inst);
        }
    }
    if (!block->insts.count || !(VEC_LAST(&block->insts)->flags & MIF_ENDS))
        add_step(a, b, NULL);
}

static void create_virtuals(Allocator *a) {
    const MFunc *mf = a->mf;
    bool is_ignored[MAX_BANKS] = {0};
    for (unsigned bank = 0; bank < mf->target->banks_count; bank++)
        is_ignored[bank] = !bank_is_memory(a, bank) &&
                           !regset_meets(mf->target->banks[bank].registers, mf->allocatable);
    a->virtuals = ARENA_RAW(a->arena, Virtual, mf->vregs.count);
    for (VReg v = 1; v < mf->vregs.count; v++)
        a->virtuals[v] = (Virtual){
            .web = v, .source = NO_REG, .is_ignored = is_ignored[mf->vregs.items[v].bank]};
}

void steps_number(Allocator *a) {
    uint32_t block_count = a->mf->blocks.count, most_steps = 0;
    for (BlockId b = ENTRY_BLOCK; b < block_count; b++)
        most_steps += block_of(a, b)->insts.count + 2;
    a->steps = ARENA_RAW(a->arena, Step, most_steps);
    a->calls_before = ARENA_RAW(a->arena, double, most_steps + 1);
    a->calls_before[0] = 0;
    a->block_start = ARENA_RAW(a->arena, Pos, block_count + 1);
    a->frequency = ARENA_RAW(a->arena, float, block_count);
    a->unsaved = a->machine->callee_saved;
    register_map_init(&a->fixed, a->arena, 2 * most_steps);
    create_virtuals(a);
    for (BlockId b = ENTRY_BLOCK; b < block_count; b++)
        number_block(a, b);
    a->block_start[block_count] = 2 * a->step_count;
}
