/* clock.c: the cycle in which each instruction starts, and why not sooner. */
#include "back/schedule/clock.h"

#include "back/fragment/view.h"

static unsigned count_lines(const char *text) {
    unsigned lines = *text != '\0';
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

Timed timed_of(const MFunc *mf, MInst *inst) {
    const Target *target = mf->target;
    bool is_transfer = inst->kind == MI_FORM && inst->flags & (MIF_CALL | MIF_RETURN);
    Timed timed = {.inst = inst,
                   .effects = (is_transfer ? effects_of_transfer : effects_of)(mf, inst)};
    if (inst->kind == MI_FORM) {
        const Form *form = &target->forms[inst->form];
        timed.reservation = pipeline_reservation(target->pipeline, form->row, timed.effects.access);
        timed.lines = form->output || inst->line ? 1 : count_lines(target_text(target, form->text));
        if (inst->line > 1)
            timed.effects.reads = regset_or(timed.effects.reads, timed.effects.writes);
    } else if (inst->kind == MI_NOP) {
        if (!target->tuning->lacks_interlocks)
            timed.reservation = pipeline_reservation(target->pipeline, 0, ACCESS_NONE);
        timed.lines = 1;
    }
    return timed;
}

static bool is_in(const Target *target, const MOperand *operand, Place place) {
    if (operand->kind != MO_REG)
        return false;
    if (place >= MAX_REGISTERS)
        return operand->id == place - MAX_REGISTERS;
    return operand->reg != NO_REG &&
           regset_has(hard_registers_of(target, operand->reg, operand->mode), place);
}

static unsigned feeds_of(const Target *target, const Timed *timed, Place place) {
    unsigned feeds = 0;
    for (unsigned bit = 0; bit < FEEDS_BITS; bit++)
        for (uint64_t rest = timed->effects.feeding[bit]; rest; rest &= rest - 1)
            if (is_in(target, &timed->inst->operands[__builtin_ctzll(rest)], place))
                feeds |= 1U << bit;
    return feeds;
}

unsigned timed_latency(const MFunc *mf, ReservationId producer, const Timed *consumer,
                       Place place) {
    const Target *target = mf->target;
    if (target->reservations[producer].bypass_count == 0)
        return target->reservations[producer].latency;
    return pipeline_latency(target->pipeline, producer, consumer->reservation,
                            feeds_of(target, consumer, place));
}

void clock_reset(Clock *clock, const MFunc *mf) {
    memset(clock, 0, offsetof(Clock, writers));
    clock->mf = mf;
    clock->pipeline = mf->target->pipeline;
}

void clock_advance(Clock *clock) {
    pipeline_advance(clock->pipeline, &clock->units);
    clock->cycle++;
    clock->started = 0;
}

bool clock_units_are_idle(const Clock *clock) {
    return memcmp(&clock->units, &(PipelineState){0}, sizeof clock->units) == 0;
}

uint32_t clock_operands_ready(const Clock *clock, const Timed *timed, HardReg *last) {
    uint32_t latest = 0;
    *last = NO_REG;
    RegSet pending = regset_and(timed->effects.reads, clock->written);
    FOR_EACH_REG (reg, pending) {
        const Writer *writer = &clock->writers[reg];
        uint32_t ready = writer->cycle + timed_latency(clock->mf, writer->reservation, timed, reg);
        if (ready > latest) {
            latest = ready;
            *last = (HardReg)reg;
        }
    }
    return latest;
}

/* What even idle units refuse has to start some time. */
bool clock_has_room(const Clock *clock, const Timed *timed) {
    if (timed->lines == 0)
        return true;
    return clock->started < clock->pipeline->tuning->issue_rate &&
           (!pipeline_obstacle(clock->pipeline, &clock->units, timed->reservation) ||
            (clock->started == 0 && clock_units_are_idle(clock)));
}

void clock_start(Clock *clock, const Timed *timed) {
    if (timed->lines == 0)
        return;
    for (unsigned line = 1; line < timed->lines; line++)
        clock_advance(clock);
    pipeline_issue(clock->pipeline, &clock->units, timed->reservation);
    clock->started++;
    const Register *registers = clock->mf->target->registers;
    FOR_EACH_REG (reg, timed->effects.writes) {
        if (registers[reg].is_constant)
            continue;
        regset_add(&clock->written, reg);
        clock->writers[reg] = (Writer){clock->cycle, timed->reservation};
    }
}

static void wait_for_operands(Clock *clock, const Timed *timed, Buffer *reasons) {
    const Target *target = clock->mf->target;
    HardReg last;
    uint32_t ready = clock_operands_ready(clock, timed, &last);
    if (reasons && ready > clock->cycle) {
        const Register *reg = &target->registers[last];
        Text spelling = reg->spelling[target->banks[reg->bank].mode];
        Text producer = target->reservations[clock->writers[last].reservation].name;
        buffer_printf(reasons, ", waits %u for %s", ready - clock->cycle,
                      target_text(target, spelling ? spelling : reg->name));
        if (producer)
            buffer_printf(reasons, " (%s)", target_text(target, producer));
    }
    while (clock->cycle < ready)
        clock_advance(clock);
}

uint32_t clock_run(Clock *clock, const Timed *timed, Buffer *reasons) {
    if (timed->lines && clock->started == clock->pipeline->tuning->issue_rate)
        clock_advance(clock);
    wait_for_operands(clock, timed, reasons);
    uint32_t operands_ready = clock->cycle;
    const char *obstacle = pipeline_obstacle(clock->pipeline, &clock->units, timed->reservation);
    while (!clock_has_room(clock, timed))
        clock_advance(clock);
    uint32_t start = clock->cycle;
    if (reasons && start > operands_ready)
        buffer_printf(reasons, ", waits %u for a unit of %s", start - operands_ready, obstacle);
    clock_start(clock, timed);
    return start;
}

void clock_follow_jump(Clock *clock, const MInst *inst) {
    const Target *target = clock->mf->target;
    if (clock_is_lost_after(inst)) {
        bool has_row = inst->kind == MI_FORM;
        clock->slots_left =
            has_row ? delay_of_row(target, target->forms[inst->form].row).slot_count : 0;
    } else if (clock->slots_left && inst->kind != MI_NOTE) {
        clock->slots_left--;
    } else {
        return;
    }
    if (!clock->slots_left)
        clock_reset(clock, clock->mf);
}
