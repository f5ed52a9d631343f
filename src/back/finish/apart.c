/* apart.c: frames for a stack pointer that is in a bank apart, and so is no base of addresses.
 *
 * The frame pointer is then a copy of it, taken when the frame is complete, and stack arguments are
 * pushed below that. The stack pointer itself moves by the small steps that the description gives,
 * or by way of a register that can add, whichever is cheaper. */
#include "back/finish/finish.h"

enum { LONGEST_STEP = 8, MOST_STEPS = 64 };

/* Arguments stay on the stack while later calls of their block push no more than this in all. */
enum { MOST_LEFT_PUSHED = 24 };

bool try_add(Finisher *f, MInstVec *out, HardReg reg, int64_t amount) {
    Mode pointer = f->machine->layout.pointer_mode;
    Rtx *set = rtx_binary(f->mf->arena, OP_SET, pointer, rtx_hard_reg(f->mf->arena, pointer, reg),
                          address_tree(f->mf, (FrameAddress){reg, amount}));
    return amount == 0 || tile_hard(f->tiler, f->mf, set, NO_REG, out);
}

void emit_pointer_copy(Finisher *f, MInstVec *out, HardReg to, HardReg from) {
    emit_move(f, out, (Move){MOVE_COPY, f->machine->layout.pointer_mode, to, from, 0});
}

static bool try_steps(Finisher *f, MInstVec *out, int64_t amount) {
    int64_t step = amount < 0 ? -LONGEST_STEP : LONGEST_STEP;
    while (amount != 0 && step != 0 && out->count < MOST_STEPS) {
        if (llabs(step) <= llabs(amount) && try_add(f, out, f->machine->stack_pointer, step))
            amount -= step;
        else
            step += step < 0 ? 1 : -1;
    }
    return amount == 0;
}

/* The steps, if they beat `other`. A step touches memory, so it is taken to be twice as slow. */
static bool try_cheaper_steps(Finisher *f, MInstVec *out, int64_t amount, MInstVec other) {
    MInstVec steps = {0};
    if (!try_steps(f, &steps, amount))
        return false;
    uint32_t cost = count_lines(f, steps) * (optimizes_for_speed(f) ? 2 : 1);
    if (other.count && cost > count_lines(f, other))
        return false;
    append_insts(f->mf, out, steps);
    return true;
}

static MInstVec through_frame_pointer(Finisher *f, int64_t amount) {
    const Machine *machine = f->machine;
    MInstVec insts = {0};
    emit_address(f, &insts, machine->frame_pointer, (FrameAddress){machine->frame_pointer, amount});
    emit_pointer_copy(f, &insts, machine->stack_pointer, machine->frame_pointer);
    return insts;
}

static int64_t size_of_locals(const Finisher *f) {
    return f->frame->depth - f->frame->push_end;
}

void apart_make_locals(Finisher *f, MInstVec *out) {
    MInstVec summed = through_frame_pointer(f, -size_of_locals(f));
    bool has_stepped = try_cheaper_steps(f, out, -size_of_locals(f), summed);
    emit_pointer_copy(f, out, f->machine->frame_pointer, f->machine->stack_pointer);
    if (!has_stepped)
        append_insts(f->mf, out, summed);
}

bool apart_drop_locals(Finisher *f, MInstVec *out) {
    MInstVec summed = through_frame_pointer(f, size_of_locals(f));
    if (!f->frame->moves_stack_pointer && try_cheaper_steps(f, out, size_of_locals(f), summed))
        return false;
    append_insts(f->mf, out, summed);
    return true;
}

/* The cheapest sum in a register that the call has just destroyed; empty if there is none. */
static MInstVec through_spare_register(Finisher *f, const MInst *call, int64_t amount) {
    const Target *target = f->mf->target;
    Mode pointer = f->machine->layout.pointer_mode;
    RegSet spare = regset_minus(*call->clobbers, f->mf->source->module->global_registers);
    FOR_EACH_OPERAND (result, call)
        if (result->kind == MO_REG && result->role & ROLE_DEF)
            spare = regset_minus(spare, hard_registers_of(target, result->reg, result->mode));
    unsigned bank = f->machine->bank_of_mode[pointer];
    MInstVec best = {0};
    FOR_EACH_REG (reg, target->classes[f->machine->class_of_mode[bank][pointer]].firsts) {
        MInstVec insts = {0};
        if (!regset_is_empty(regset_minus(hard_registers_of(target, reg, pointer), spare)))
            continue;
        emit_pointer_copy(f, &insts, (HardReg)reg, f->machine->stack_pointer);
        if (!try_add(f, &insts, (HardReg)reg, amount))
            continue;
        emit_pointer_copy(f, &insts, f->machine->stack_pointer, (HardReg)reg);
        if (!best.count || count_lines(f, insts) < count_lines(f, best))
            best = insts;
    }
    return best;
}

static void drop_arguments(Finisher *f, MInstVec *out, const MInst *call, int64_t size) {
    MInstVec other = f->frame->has_frame_pointer && !f->frame->moves_stack_pointer
                         ? through_frame_pointer(f, 0)
                         : through_spare_register(f, call, size);
    if (try_cheaper_steps(f, out, size, other))
        return;
    if (!other.count)
        diag_fatal(f->mf->source->module->context, call->loc,
                   "the target has no way to take %lld units off its stack after a call",
                   (long long)size);
    append_insts(f->mf, out, other);
}

/* Whether what follows in the block will take them off, at no cost or along with its own. */
static bool may_leave_pushed(Finisher *f, const MBlock *block, uint32_t index, int64_t size) {
    if (f->frame->moves_stack_pointer || f->options->level == 0)
        return false;
    for (uint32_t i = index + 1; i < block->insts.count; i++) {
        const MInst *inst = block->insts.items[i];
        if (inst->kind == MI_ASM || (inst->flags & MIF_CALL && size > MOST_LEFT_PUSHED))
            return false;
        if (inst->flags & MIF_CALL && inst->pushed_size)
            return size + inst->pushed_size <= MOST_LEFT_PUSHED;
    }
    if (!block_ends_in(block, MIF_RETURN))
        return block->succs.count == 0;
    return f->frame->has_frame_pointer && apart_drop_locals(f, &(MInstVec){0});
}

void apart_release_arguments(Finisher *f, MInstVec *out, const MBlock *block, uint32_t index,
                             int64_t *pushed) {
    const MInst *call = block->insts.items[index];
    *pushed += call->pushed_size;
    if (call->pushed_size == 0 || may_leave_pushed(f, block, index, *pushed))
        return;
    drop_arguments(f, out, call, *pushed);
    *pushed = 0;
}
