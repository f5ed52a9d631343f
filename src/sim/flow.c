/* flow.c: when each instruction starts, and why no sooner. */
#include "sim/flow.h"

void tally_add(Tally *sum, const Tally *part, uint64_t times) {
    sum->instructions += part->instructions * times;
    sum->loads += part->loads * times;
    sum->stores += part->stores * times;
    sum->taken_jumps += part->taken_jumps * times;
    sum->cycles += part->cycles * times;
    for (unsigned i = 0; i < STALL_CAUSES; i++)
        sum->stalls[i] += part->stalls[i] * times;
}

FlowModel flow_model(Arena *arena, const Target *target) {
    const Tuning *tuning = target->tunings_count ? target->tuning : &(Tuning){0};
    return (FlowModel){target, pipeline_open(arena, target),
                       .issue_rate = tuning->issue_rate ? tuning->issue_rate : 1,
                       .branch_penalty = tuning->taken_branch_penalty};
}

static unsigned longest_latency(const FlowModel *model, ReservationId producer) {
    if (!model->pipeline)
        return 1;
    const Reservation *reservation = &model->target->reservations[producer];
    const Bypass *bypasses = model->target->bypasses + reservation->first_bypass;
    unsigned longest = reservation->latency;
    for (unsigned i = 0; i < reservation->bypass_count; i++)
        longest = bypasses[i].latency > longest ? bypasses[i].latency : longest;
    return longest;
}

/* A cycle in which something started has been counted already. */
static void end_cycle(const FlowModel *model, Flow *flow, StallCause cause, Tally *tally) {
    if (!flow->started) {
        tally->cycles++;
        tally->stalls[cause]++;
    }
    flow->started = 0;
    if (model->pipeline)
        pipeline_advance(model->pipeline, &flow->units);
    unsigned kept = 0;
    for (unsigned i = 0; i < flow->result_count; i++)
        if (++flow->results[i].age < longest_latency(model, flow->results[i].producer))
            flow->results[kept++] = flow->results[i];
    flow->result_count = (uint16_t)kept;
}

static bool awaits_operand(const FlowModel *model, const Flow *flow, ReservationId consumer,
                           const Usage *usage) {
    for (unsigned i = 0; i < flow->result_count; i++) {
        Result result = flow->results[i];
        if (!regset_has(usage->reads, result.reg))
            continue;
        unsigned feeds = 0;
        for (unsigned bit = 0; bit < FEEDS_BITS; bit++)
            feeds |= (unsigned)regset_has(usage->feeding[bit], result.reg) << bit;
        if (result.age < (model->pipeline
                              ? pipeline_latency(model->pipeline, result.producer, consumer, feeds)
                              : 1))
            return true;
    }
    return false;
}

/* What even an idle pipeline refuses is let through, since waiting would never end. */
static bool books_units(const FlowModel *model, Flow *flow, ReservationId reservation) {
    return !model->pipeline || pipeline_issue(model->pipeline, &flow->units, reservation) ||
           memcmp(&flow->units, &(PipelineState){0}, sizeof flow->units) == 0;
}

static void add_results(Flow *flow, RegSet writes, ReservationId producer) {
    unsigned kept = 0;
    for (unsigned i = 0; i < flow->result_count; i++)
        if (!regset_has(writes, flow->results[i].reg))
            flow->results[kept++] = flow->results[i];
    FOR_EACH_REG (reg, writes)
        flow->results[kept++] = (Result){.reg = (uint16_t)reg, .producer = producer};
    flow->result_count = (uint16_t)kept;
}

void flow_issue(const FlowModel *model, Flow *flow, AttributeRow row, const Usage *usage,
                Tally *tally) {
    const Pipeline *pipeline = model->pipeline;
    ReservationId reservation = pipeline ? pipeline_reservation(pipeline, row, usage->access) : 0;
    if (usage->is_no_op && pipeline && pipeline->tuning->lacks_interlocks) {
        static const Usage nothing; /* it is how the code waits, so it can't have to wait itself */
        usage = &nothing;
        reservation = 0;
    }
    while (awaits_operand(model, flow, reservation, usage))
        end_cycle(model, flow, STALL_OPERAND, tally);
    while (!books_units(model, flow, reservation))
        end_cycle(model, flow, STALL_UNIT, tally);
    add_results(flow, usage->writes, reservation);
    tally->instructions++;
    tally->loads += (usage->access & ACCESS_LOAD) != 0;
    tally->stores += (usage->access & ACCESS_STORE) != 0;
    tally->cycles += flow->started == 0;
    if (++flow->started == model->issue_rate)
        end_cycle(model, flow, STALL_UNIT, tally);
    unsigned cycles = target_row_cycles(model->target, row);
    for (unsigned left = cycles > 1 ? cycles - !flow->started : 0; left; left--)
        end_cycle(model, flow, STALL_UNIT, tally);
}

/* It takes the place of an instruction, but no unit. */
void flow_annul(const FlowModel *model, Flow *flow, Tally *tally) {
    if (!flow->started) {
        tally->cycles++;
        tally->stalls[STALL_ANNULLED]++;
    }
    if (++flow->started == model->issue_rate)
        end_cycle(model, flow, STALL_ANNULLED, tally);
}

void flow_take_jump(const FlowModel *model, Flow *flow, AttributeRow row, Tally *tally) {
    unsigned penalty = model->branch_penalty + target_row_taken_cycles(model->target, row);
    tally->taken_jumps++;
    for (unsigned left = penalty + (flow->started != 0); left; left--)
        end_cycle(model, flow, STALL_BRANCH, tally);
}
