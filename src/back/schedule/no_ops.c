/* no_ops.c: makes the code wait where a CPU without interlocks would not.
 *
 * Waits are exact along straight code. Whatever is under way ends before a jump arrives anywhere,
 * so no other code need know of it. No-ops cannot go among delay slots, so those that a jump's
 * slots need go before the jump. */
#include "back/schedule/schedule.h"

#include "back/schedule/clock.h"

static unsigned longest_latency(const Target *target, ReservationId producer) {
    const Reservation *reservation = &target->reservations[producer];
    unsigned longest = reservation->latency;
    for (unsigned i = 0; i < reservation->bypass_count; i++)
        if (target->bypasses[reservation->first_bypass + i].latency > longest)
            longest = target->bypasses[reservation->first_bypass + i].latency;
    return longest;
}

/* Whether those of the registers that were written hold their values by `cycle`. */
static bool are_settled(const Clock *clock, RegSet registers, uint32_t cycle) {
    registers = regset_and(registers, clock->written);
    FOR_EACH_REG (reg, registers) {
        const Writer *writer = &clock->writers[reg];
        if (writer->cycle + longest_latency(clock->mf->target, writer->reservation) > cycle)
            return false;
    }
    return true;
}

static bool is_drained(const Clock *clock) {
    return clock_units_are_idle(clock) && are_settled(clock, clock->written, clock->cycle);
}

/* A slow result must not land on top of a later one. */
static bool can_start(const Clock *clock, const Timed *timed) {
    HardReg unused;
    uint32_t lands = clock->cycle + clock->mf->target->reservations[timed->reservation].latency;
    return clock_operands_ready(clock, timed, &unused) <= clock->cycle &&
           clock_has_room(clock, timed) && are_settled(clock, timed->effects.writes, lands);
}

static void start(Clock *clock, const Timed *timed) {
    clock_start(clock, timed);
    if (clock->started == clock->pipeline->tuning->issue_rate)
        clock_advance(clock);
}

/* Whether the instructions can run from now on without a wait, and if they leave, with no trace. */
static bool runs_freely(Clock clock, MInst *const *insts, uint32_t count, bool leaves) {
    for (uint32_t i = 0; i < count; i++) {
        Timed timed = timed_of(clock.mf, insts[i]);
        if (!can_start(&clock, &timed))
            return false;
        start(&clock, &timed);
    }
    if (leaves && clock.started && insts[0]->kind != MI_ASM)
        clock_advance(&clock);
    return !leaves || is_drained(&clock);
}

static uint32_t count_with_slots(const MFunc *mf, const MInst *inst) {
    const Target *target = mf->target;
    bool may_have_slots = inst->kind == MI_FORM && target->delays_count;
    return 1 +
           (may_have_slots ? delay_of_row(target, target->forms[inst->form].row).slot_count : 0);
}

static bool may_leave(const MFunc *mf, const MInst *inst) {
    return clock_is_lost_after(inst) || inst->flags & MIF_BRANCH ||
           (inst->kind == MI_FORM && mf->target->forms[inst->form].flags & FORM_LINKS);
}

static void add_no_op(MFunc *mf, Clock *clock, MInstVec *out) {
    MInst *no_op = mir_new(mf, MI_NOP, 0);
    VEC_PUSH(mf->arena, out, no_op);
    Timed timed = timed_of(mf, no_op);
    start(clock, &timed);
}

/* So that no-ops can come between the lines of a sequence that mdcc derived. */
static MInstVec with_lines_apart(MFunc *mf, MInstVec insts) {
    MInstVec out = {0};
    VEC_FOR_EACH (inst, &insts) {
        bool divides =
            (*inst)->kind == MI_FORM && mf->target->forms[(*inst)->form].flags & FORM_DIVISIBLE;
        unsigned count = divides ? timed_of(mf, *inst).lines : 1;
        if (count <= 1)
            VEC_PUSH(mf->arena, &out, *inst);
        for (unsigned line = 1; count > 1 && line <= count; line++) {
            VEC_PUSH(mf->arena, &out, arena_copy(mf->arena, *inst, sizeof **inst));
            VEC_LAST(&out)->line = (uint8_t)line;
        }
    }
    return out;
}

static void pad_block(MFunc *mf, Clock *clock, MBlock *block) {
    block->insts = with_lines_apart(mf, block->insts);
    MInstVec out = {0};
    for (uint32_t first = 0, count; first < block->insts.count; first += count) {
        MInst **insts = block->insts.items + first;
        count = count_with_slots(mf, insts[0]);
        bool leaves = may_leave(mf, insts[0]);
        while (!runs_freely(*clock, insts, count, leaves) &&
               !(is_drained(clock) && !clock->started))
            add_no_op(mf, clock, &out);
        for (uint32_t i = 0; i < count; i++) {
            Timed timed = timed_of(mf, insts[i]);
            start(clock, &timed);
            VEC_PUSH(mf->arena, &out, insts[i]);
        }
        if (leaves && !(insts[0]->flags & MIF_BRANCH))
            clock_reset(clock, mf);
    }
    block->insts = out;
}

static bool lacks_interlocks(const MFunc *mf) {
    return mf->target->pipeline && mf->target->tuning->lacks_interlocks;
}

void schedule_no_ops(MFunc *mf, IndexVec order) {
    if (!lacks_interlocks(mf))
        return;
    Clock clock;
    clock_reset(&clock, mf);
    VEC_FOR_EACH (block, &order)
        pad_block(mf, &clock, &mf->blocks.items[*block]);
}

bool schedule_needs_no_wait_after(const MFunc *mf, const MInst *inst) {
    if (!lacks_interlocks(mf))
        return true;
    Clock clock;
    clock_reset(&clock, mf);
    return runs_freely(clock, (MInst *const[]){(MInst *)inst}, 1, true);
}
