/* frame.c: the decisions about a frame that take registers from the allocator. */
#include "back/finish/finish.h"

/* Room for what the allocator may add besides one slot a value. */
enum { SPARE_WORDS = 8 };

/* What a function's instructions ask of the frame. */
typedef struct {
    RegSet named; /* the registers that they name or that asm statements destroy */
    bool names_frame_pointer, reads_link, has_slots;
    uint32_t most_addresses; /* of the frame, in one of them */
} Demands;

static void note_demands(Demands *demands, const MInst *inst, const Machine *machine) {
    uint32_t addresses = 0;
    FOR_EACH_OPERAND (operand, inst) {
        addresses += operand->kind == MO_FRAME;
        demands->has_slots |= operand->kind == MO_FRAME || operand->kind == MO_SPILLED;
        if (operand->kind != MO_REG || operand->reg == NO_REG)
            continue;
        regset_add(&demands->named, operand->reg);
        demands->reads_link |= operand->reg == machine->link_register && inst->kind != MI_FORM;
        demands->names_frame_pointer |= operand->id == 0 && operand->reg == machine->frame_pointer;
    }
    if (inst->kind == MI_ASM && inst->clobbers)
        demands->named = regset_or(demands->named, *inst->clobbers);
    if (addresses > demands->most_addresses)
        demands->most_addresses = addresses;
}

static Demands find_demands(const MFunc *mf) {
    Demands demands = {.most_addresses = 1};
    VEC_FOR_EACH (block, &mf->blocks)
        VEC_FOR_EACH (inst, &block->insts)
            note_demands(&demands, *inst, mf->target->machine);
    return demands;
}

static uint32_t needed_alignment(const MFunc *mf) {
    uint32_t align = mf->target->machine->frame.stack_align;
    VEC_FOR_EACH (slot, &mf->source->slots)
        if (slot->kind != SLOT_INCOMING && slot->align > align)
            align = slot->align;
    return align;
}

/* No offset into the finished frame is larger. */
static int64_t size_bound(const MFunc *mf, const Frame *frame) {
    const Machine *machine = mf->target->machine;
    const uint8_t *mode_size = machine->layout.mode_size;
    int64_t word = mode_size[machine->layout.word_mode];
    int64_t size = frame->align * 3 + SPARE_WORDS * word, arguments = 0;
    FOR_EACH_REG (reg, handler_of(mf) ? mf->allocatable : machine->callee_saved)
        size += mode_size[mf->target->banks[mf->target->registers[reg].bank].mode];
    VEC_FOR_EACH (vreg, &mf->vregs)
        size += mode_size[vreg->mode] > word ? mode_size[vreg->mode] : word;
    VEC_FOR_EACH (slot, &mf->source->slots) {
        if (slot->kind == SLOT_LOCAL)
            size += (int64_t)slot->size + slot->align;
        else if (llabs(slot->offset) + (int64_t)slot->size > arguments)
            arguments = llabs(slot->offset) + (int64_t)slot->size;
    }
    return round_up(size + 2 * arguments, frame->align);
}

bool frame_reaches(Tiler *tiler, MFunc *mf, int64_t offset) {
    const Machine *machine = mf->target->machine;
    Mode mode = machine->layout.pointer_mode;
    if (target_pairs_mode(mf->target, mode))
        mode = mode_int(mode_bits(mode) / 2);
    Rtx *store = rtx_binary(
        mf->arena, OP_STORE, mode,
        address_tree(mf, (FrameAddress){target_frame_base(mf->target), offset}),
        rtx_hard_reg(mf->arena, mode, mf->has_transit ? mf->transit : machine->frame_pointer));
    MInstVec insts = {0};
    return tile_hard(tiler, mf, store, NO_REG, &insts) && insts.count == 1;
}

Rtx *stack_alignment_tree(const MFunc *mf, uint32_t align) {
    const Machine *machine = mf->target->machine;
    Mode pointer = machine->layout.pointer_mode;
    Rtx *aligned = rtx_binary(mf->arena, OP_AND, pointer,
                              rtx_hard_reg(mf->arena, pointer, machine->stack_pointer),
                              rtx_int(mf->arena, pointer, -(int64_t)align));
    return rtx_binary(mf->arena, OP_SET, pointer,
                      rtx_hard_reg(mf->arena, pointer, machine->stack_pointer), aligned);
}

static bool can_align_alone(Tiler *tiler, MFunc *mf, const Frame *frame) {
    return tile_hard(tiler, mf, stack_alignment_tree(mf, frame->align), NO_REG, &(MInstVec){0});
}

/* Takes the one of `choices` that the allocator would want least; NO_REG if there is none. */
static HardReg take_from_bank(MFunc *mf, unsigned bank, RegSet choices) {
    const Target *target = mf->target;
    const Machine *machine = target->machine;
    choices = regset_and(choices, target->banks[bank].registers);
    choices = regset_and(choices, mf->allocatable);
    for (uint32_t i = target->registers_count; i-- > 0;) {
        HardReg reg = machine->allocation_order[i];
        if (regset_has(choices, reg)) {
            regset_remove(&mf->allocatable, reg);
            return reg;
        }
    }
    return NO_REG;
}

static HardReg take_register(MFunc *mf, RegSet choices) {
    const Target *target = mf->target;
    return take_from_bank(mf, target->registers[target->machine->stack_pointer].bank, choices);
}

static bool can_step_alone(Tiler *tiler, MFunc *mf, int64_t distance) {
    const Machine *machine = mf->target->machine;
    Mode pointer = machine->layout.pointer_mode;
    Rtx *step = rtx_binary(mf->arena, OP_SET, pointer,
                           rtx_hard_reg(mf->arena, pointer, machine->stack_pointer),
                           address_tree(mf, (FrameAddress){machine->stack_pointer, distance}));
    return tile_hard(tiler, mf, step, NO_REG, &(MInstVec){0});
}

bool frame_spans(Tiler *tiler, MFunc *mf, int64_t distance) {
    return frame_reaches(tiler, mf, distance) && can_step_alone(tiler, mf, distance);
}

/* Address registers of their own may be unable to add, or to reach memory but through others.
 * So may a link register. */
static void reserve_transit(Tiler *tiler, MFunc *mf) {
    const Machine *machine = mf->target->machine;
    Mode pointer = machine->layout.pointer_mode;
    unsigned bank = machine->bank_of_mode[pointer];
    bool is_direct = mf->target->registers[machine->stack_pointer].bank == bank ||
                     frame_spans(tiler, mf, machine->layout.mode_size[pointer]);
    if (is_direct && !is_link_apart(machine, mf->target->registers))
        return;
    RegSet unsaved = regset_minus(mf->allocatable, machine->callee_saved);
    mf->transit = take_from_bank(mf, bank, regset_minus(unsaved, find_demands(mf).named));
    mf->has_transit = mf->transit != NO_REG;
}

/* Between its save and its restore, the link register holds nothing. */
static bool can_spare_link(const MFunc *mf, const Demands *demands) {
    const Machine *machine = mf->target->machine;
    const Register *registers = mf->target->registers;
    return mf->has_calls && machine->link_register != NO_REG && !demands->reads_link &&
           !(mf->source->flags & FUNC_USES_FRAME) &&
           registers[machine->link_register].bank == registers[machine->stack_pointer].bank;
}

static void reserve_scratch(Tiler *tiler, MFunc *mf, Frame *frame) {
    Demands demands = find_demands(mf);
    if (can_spare_link(mf, &demands) && can_step_alone(tiler, mf, frame->align))
        frame->scratch[frame->scratch_count++] = mf->target->machine->link_register;
    RegSet unnamed = regset_minus(mf->allocatable, demands.named);
    RegSet unsaved = regset_minus(unnamed, mf->target->machine->callee_saved);
    while (frame->scratch_count < demands.most_addresses && frame->scratch_count < MAX_SCRATCH) {
        HardReg reg = take_register(mf, unsaved);
        if (reg == NO_REG)
            reg = take_register(mf, unnamed);
        if (reg == NO_REG)
            return;
        frame->scratch[frame->scratch_count++] = reg;
    }
}

static HardReg choose_local_base(MFunc *mf, bool has_alloca, bool realigns) {
    const Machine *machine = mf->target->machine;
    if (!has_alloca)
        return machine->stack_pointer;
    if (!realigns)
        return machine->frame_pointer;
    /* Neither of those is at a known distance from the locals. */
    HardReg base = take_register(mf, regset_minus(machine->callee_saved, find_demands(mf).named));
    if (base == NO_REG)
        diag_fatal(mf->source->module->context,
                   module_symbol(mf->source->module, mf->source->symbol)->loc,
                   "no register is left to address the aligned locals of this function");
    return base;
}

static RegSet general_registers(const Target *target) {
    const Machine *machine = target->machine;
    RegSet all = {0};
    for (uint32_t bank = 0; bank < target->banks_count; bank++)
        all = regset_or(all, target->banks[bank].registers);
    regset_remove(&all, machine->stack_pointer);
    if (machine->link_register != NO_REG)
        regset_remove(&all, machine->link_register);
    return regset_minus(all, machine->reserved);
}

static void take_frame_pointer(MFunc *mf, Frame *frame) {
    frame->has_frame_pointer = true;
    mf->allocatable = regset_minus(mf->allocatable, frame_pointer_registers(mf->target));
}

static void plan_apart(MFunc *mf, Frame *frame) {
    frame->local_base = mf->target->machine->frame_pointer;
    if (has_no_frame(mf)) {
        frame->has_frame_pointer = false;
        mf->allocatable = regset_minus(mf->allocatable, mf->target->machine->callee_saved);
    } else if (frame->has_frame_pointer || find_demands(mf).has_slots) {
        take_frame_pointer(mf, frame);
    }
}

Frame *frame_plan(Tiler *tiler, MFunc *mf) {
    const Machine *machine = mf->target->machine;
    const Func *fn = mf->source;
    if (machine->stack_pointer == NO_REG)
        diag_fatal(fn->module->context, NO_LOC, "the target's description has no define_frame");
    Frame *frame = ARENA_NEW(mf->arena, Frame);
    frame->align = needed_alignment(mf);
    if (fn->module->options.probes_stack && frame->align > STACK_PROBE_INTERVAL)
        diag_error(fn->module->context, module_symbol(fn->module, fn->symbol)->loc,
                   "with -fstack-clash-protection, a local can be aligned to at most %d",
                   STACK_PROBE_INTERVAL);
    bool has_alloca = fn->flags & FUNC_HAS_ALLOCA;
    bool realigns = frame->align > machine->frame.stack_align;
    frame->moves_stack_pointer = has_alloca || realigns;
    frame->has_frame_pointer =
        frame->moves_stack_pointer || fn->module->options.keeps_frame_pointer ||
        (fn->flags & FUNC_USES_FRAME && find_demands(mf).names_frame_pointer);

    mf->allocatable = regset_minus(general_registers(mf->target), fn->module->global_registers);
    reserve_far_register(mf, frame);
    if (machine->frame.is_pointer_apart) {
        plan_apart(mf, frame);
        return frame;
    }
    if (frame->has_frame_pointer)
        take_frame_pointer(mf, frame);
    reserve_transit(tiler, mf);
    if (has_no_frame(mf)) {
        frame->has_frame_pointer = false;
        mf->allocatable = regset_minus(mf->allocatable, machine->callee_saved);
    }
    frame->local_base = choose_local_base(mf, has_alloca, realigns);

    int64_t bound = size_bound(mf, frame);
    if (!frame_spans(tiler, mf, bound) || (realigns && !can_align_alone(tiler, mf, frame)) ||
        (has_alloca && !frame_reaches(tiler, mf, -bound)))
        reserve_scratch(tiler, mf, frame);
    return frame;
}

static MFunc copy_of(MFunc *mf) {
    MFunc copy = *mf;
    copy.blocks.items = arena_copy(mf->arena, mf->blocks.items, mf->blocks.count * sizeof(MBlock));
    copy.blocks.capacity = copy.blocks.count;
    copy.vregs.items = arena_copy(mf->arena, mf->vregs.items, mf->vregs.count * sizeof(VRegInfo));
    copy.vregs.capacity = copy.vregs.count;
    VEC_FOR_EACH (block, &copy.blocks) {
        MInstVec originals = block->insts;
        block->insts = (MInstVec){0};
        VEC_FOR_EACH (inst, &originals) {
            VEC_PUSH(mf->arena, &block->insts, mir_clone(mf, *inst));
            VEC_LAST(&block->insts)->access = (*inst)->access;
        }
    }
    return copy;
}

void frame_allocate_registers(MFunc *mf, Frame *frame, Arena *scratch) {
    if (!mf->target->machine->frame.is_pointer_apart || frame->has_frame_pointer ||
        has_no_frame(mf)) {
        allocate_registers(mf, scratch);
        return;
    }
    MFunc unallocated = copy_of(mf);
    uint32_t slot_count = mf->source->slots.count;
    allocate_registers(mf, scratch);
    if (!find_demands(mf).has_slots)
        return;
    if (!regset_is_empty(regset_and(mf->written, frame_pointer_registers(mf->target)))) {
        *mf = unallocated;
        mf->source->slots.count = slot_count;
        take_frame_pointer(mf, frame);
        allocate_registers(mf, scratch);
    }
    frame->has_frame_pointer = true;
}
