/* lower.c: making copies, spilled operands and addresses of slots real.
 *
 * A slot that is out of reach is addressed from a scratch register. Where the stack pointer is
 * apart there is none, and the frame pointer itself moves. It stays there for the accesses that
 * follow, and is back before anything else can see it. */
#include "back/finish/finish.h"

/* A frame pointer that moves up goes this much further, for the neighbours of the slot. */
enum { HEADROOM = 16 };

typedef struct {
    Finisher *f;
    MInstVec out;
    uint32_t scratch_used; /* by the instruction in hand */
    int64_t shift;         /* how far the frame pointer is from its place */
    int64_t pushed;        /* the arguments of past calls that are still on the stack */
} Lowering;

static void shift_frame_pointer(Lowering *l, int64_t shift) {
    HardReg pointer = l->f->machine->frame_pointer;
    if (shift != l->shift)
        emit_address(l->f, &l->out, pointer, (FrameAddress){pointer, shift - l->shift});
    l->shift = shift;
}

/* Gives an offset in the frame as one from `low` to `high` from the frame pointer. */
static int64_t shift_within(Lowering *l, int64_t offset, int64_t low, int64_t high) {
    if (offset - l->shift < low || offset - l->shift > high) {
        int64_t headroom = high - low > 2 * HEADROOM ? HEADROOM : 0;
        shift_frame_pointer(l, offset >= low && offset <= high ? 0 : offset - high + headroom);
    }
    return offset - l->shift;
}

static bool moves_frame_pointer(const Lowering *l) {
    return l->f->machine->frame.is_pointer_apart;
}

static FrameAddress bring_near(Lowering *l, FrameAddress address) {
    return emit_far_address(l->f, &l->out, l->scratch_used++, address);
}

static FrameAddress spill_address(Lowering *l, const MOperand *operand) {
    const Machine *machine = l->f->machine;
    FrameAddress address = l->f->frame->slots[operand->value];
    int64_t last = machine->most_offset - machine->layout.mode_size[operand->mode] + 1;
    if (moves_frame_pointer(l))
        address.offset = shift_within(l, address.offset, 0, last > 0 ? last : 0);
    return address;
}

/* Sums in the register if that can add, and else in the frame pointer. */
static void lower_address(Lowering *l, HardReg reg, FrameAddress address) {
    if (!moves_frame_pointer(l)) {
        emit_address(l->f, &l->out, reg, address);
        return;
    }
    MInstVec sum = {0};
    if (!try_add(l->f, &sum, reg, address.offset - l->shift))
        shift_frame_pointer(l, address.offset);
    emit_pointer_copy(l->f, &l->out, reg, address.base);
    append_insts(l->f->mf, &l->out, sum);
}

/* A narrow copy is never cheaper than a full one, and may wait for the rest of its destination. */
static Mode copy_mode(const Target *target, const MOperand *to) {
    const Bank *bank = &target->banks[target->registers[to->reg].bank];
    Mode least = bank->zeroing_mode ? bank->zeroing_mode : bank->mode;
    return mode_is_int(to->mode) && mode_is_int(least) && to->mode < least ? least : to->mode;
}

static Rtx *memory_copy(const MFunc *mf, Mode mode, FrameAddress to, FrameAddress from) {
    return rtx_binary(mf->arena, OP_STORE, mode, address_tree(mf, to),
                      rtx_unary(mf->arena, OP_MEM, mode, address_tree(mf, from)));
}

static void copy_between_slots(Lowering *l, const MOperand *to, const MOperand *from) {
    Finisher *f = l->f;
    FrameAddress destination = spill_address(l, to), source = spill_address(l, from);
    if (to->value == from->value ||
        tile_hard(f->tiler, f->mf, memory_copy(f->mf, to->mode, destination, source), NO_REG,
                  &l->out))
        return;
    destination = bring_near(l, destination);
    source = bring_near(l, source);
    emit_tree(f, &l->out, memory_copy(f->mf, to->mode, destination, source), NO_REG);
}

static void lower_copy(Lowering *l, const MOperand *to, const MOperand *from) {
    Finisher *f = l->f;
    if (from->kind == MO_INT) {
        emit_pair_constant(f, &l->out, to, from->value);
    } else if (to->kind == MO_SPILLED && from->kind == MO_SPILLED) {
        copy_between_slots(l, to, from);
    } else if (to->kind == MO_SPILLED) {
        FrameAddress slot = spill_address(l, to);
        emit_move(f, &l->out, (Move){MOVE_STORE, to->mode, from->reg, slot.base, slot.offset});
    } else if (from->kind == MO_SPILLED) {
        FrameAddress slot = spill_address(l, from);
        emit_move(f, &l->out, (Move){MOVE_LOAD, from->mode, to->reg, slot.base, slot.offset});
    } else if (to->reg != from->reg) {
        emit_move(f, &l->out,
                  (Move){MOVE_COPY, copy_mode(f->mf->target, to), to->reg, from->reg, 0});
    }
}

static void lower_spilled(Lowering *l, MInst *inst, uint32_t index) {
    Finisher *f = l->f;
    MOperand spilled = inst->operands[index];
    if (spilled.tied != NO_OPERAND && !(spilled.role & ROLE_DEF))
        return; /* it goes with the definition */
    FrameAddress address = spill_address(l, &spilled);
    if (!tile_spilled_operand(f->tiler, f->mf, inst, index, address_tree(f->mf, address)) &&
        !tile_spilled_operand(f->tiler, f->mf, inst, index,
                              address_tree(f->mf, bring_near(l, address))))
        diag_internal(f->mf->source->module->context, "no address serves a spilled operand");
    if (spilled.tied != NO_OPERAND)
        inst->operands[spilled.tied] = inst->operands[index];
}

static MOperand *find_slot_offset(const MInst *inst, SlotId slot) {
    FOR_EACH_OPERAND (operand, inst)
        if (operand->kind == MO_SLOT_OFFSET && operand->id == slot)
            return operand;
    return NULL;
}

/* The low bits of a far offset, which the operand holds so that the rest is cheap to make. */
static int64_t low_part(const OperandType *type, int64_t offset) {
    uint64_t span = (uint64_t)type->high - (uint64_t)type->low + ((uint64_t)1 << type->zero_bits);
    int64_t low = type->low + (int64_t)(((uint64_t)offset - (uint64_t)type->low) % span);
    return operand_type_fits(type, low) ? low : 0;
}

static void make_register(MOperand *operand, HardReg reg) {
    operand->kind = MO_REG;
    operand->reg = reg;
    operand->id = 0;
}

static void make_integer(MOperand *operand, int64_t value) {
    operand->kind = MO_INT;
    operand->value = value;
    operand->id = 0;
}

static void lower_frame_address(Lowering *l, MOperand *base, MOperand *offset) {
    FrameAddress address = l->f->frame->slots[base->id];
    address.offset += offset->value;
    const OperandType *type = &l->f->mf->target->operand_types[offset->type];
    if (moves_frame_pointer(l)) {
        address.offset = shift_within(l, address.offset, type->low, type->high);
    } else if (!operand_type_fits(type, address.offset)) {
        int64_t low = low_part(type, address.offset);
        address.offset -= low;
        address = (FrameAddress){bring_near(l, address).base, low};
    }
    make_register(base, address.base);
    make_integer(offset, address.offset);
}

/* Half of an address whose other half is in another instruction. The two cannot confer, so in a
 * frame that may be large the register always takes the slot's whole distance. */
static void lower_half_address(Lowering *l, MOperand *half) {
    FrameAddress address = l->f->frame->slots[half->id];
    bool may_be_far = l->f->frame->scratch_count > 0 || moves_frame_pointer(l);
    if (half->kind == MO_FRAME && moves_frame_pointer(l)) {
        shift_frame_pointer(l, address.offset);
        make_register(half, address.base);
    } else if (half->kind == MO_FRAME)
        make_register(half, may_be_far ? bring_near(l, address).base : address.base);
    else
        make_integer(half, half->value + (may_be_far ? 0 : address.offset));
}

static void lower_slot_addresses(Lowering *l, MInst *inst) {
    bool has_halves = false;
    FOR_EACH_OPERAND (operand, inst) {
        MOperand *offset = operand->kind == MO_FRAME ? find_slot_offset(inst, operand->id) : NULL;
        if (offset)
            lower_frame_address(l, operand, offset);
        has_halves |= operand->kind == MO_FRAME || operand->kind == MO_SLOT_OFFSET;
    }
    if (has_halves)
        FOR_EACH_OPERAND (operand, inst)
            if (operand->kind == MO_FRAME || operand->kind == MO_SLOT_OFFSET)
                lower_half_address(l, operand);
}

static bool sees_frame_pointer(const Lowering *l, const MInst *inst) {
    return inst->kind == MI_ASM || inst->flags & (MIF_CALL | MIF_ENDS) ||
           regset_has(hard_registers_in(l->f->mf->target, inst, ROLE_USE),
                      l->f->machine->frame_pointer);
}

static void refuse_use_of_frame_pointer(const Lowering *l, const MInst *inst) {
    const Target *target = l->f->mf->target;
    RegSet taken = inst->clobbers ? *inst->clobbers : (RegSet){0};
    FOR_EACH_OPERAND (operand, inst)
        if (operand->kind == MO_REG && operand->id)
            taken = regset_or(taken, hard_registers_of(target, operand->reg, operand->mode));
    if (!regset_is_empty(regset_and(taken, frame_pointer_registers(target))))
        diag_error(l->f->mf->source->module->context, inst->loc,
                   "this asm statement takes the frame pointer, which the function needs");
}

static void lower_inst(Lowering *l, MInst *inst) {
    if (inst->kind == MI_ENTRY || inst->kind == MI_UNDEF)
        return;
    if (inst->kind == MI_ASM && moves_frame_pointer(l) && l->f->frame->has_frame_pointer)
        refuse_use_of_frame_pointer(l, inst);
    if (l->shift && sees_frame_pointer(l, inst))
        shift_frame_pointer(l, 0);
    if (inst->kind == MI_COPY && inst->operand_count == 3) {
        FrameAddress address = l->f->frame->slots[inst->operands[2].id];
        address.offset += inst->operands[2].value;
        lower_address(l, inst->operands[0].reg, address);
        return;
    }
    l->scratch_used = 0;
    lower_slot_addresses(l, inst);
    if (inst->kind == MI_COPY) {
        lower_copy(l, &inst->operands[0], &inst->operands[1]);
        return;
    }
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (inst->operands[i].kind == MO_SPILLED)
            lower_spilled(l, inst, i);
    VEC_PUSH(l->f->mf->arena, &l->out, inst);
    if (inst->flags & MIF_POPS) {
        const Machine *machine = l->f->machine;
        int64_t word = machine->layout.mode_size[machine->layout.word_mode];
        emit_address(l->f, &l->out, machine->stack_pointer,
                     (FrameAddress){machine->stack_pointer, -word});
    }
}

void lower_blocks(Finisher *f) {
    Lowering l = {.f = f};
    VEC_FOR_EACH (block, &f->mf->blocks) {
        l.out.count = 0;
        l.pushed = 0;
        for (uint32_t i = 0; i < block->insts.count; i++) {
            lower_inst(&l, block->insts.items[i]);
            if (block->insts.items[i]->flags & MIF_CALL)
                apart_release_arguments(f, &l.out, block, i, &l.pushed);
        }
        shift_frame_pointer(&l, 0);
        block->insts.count = 0;
        append_insts(f->mf, &block->insts, l.out);
    }
}
