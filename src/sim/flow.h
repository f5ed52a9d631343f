/* flow.h: instructions flowing through the pipeline of target/pipeline.h, in order. */
#ifndef SIM_FLOW_H
#define SIM_FLOW_H

#include "sim/state.h"
#include "target/pipeline.h"

typedef enum {
    STALL_OPERAND,
    STALL_UNIT,
    STALL_BRANCH,
    STALL_ANNULLED,
    STALL_MISALIGNED,
    STALL_ASLEEP,
    STALL_CAUSES
} StallCause;

typedef struct {
    uint64_t instructions, loads, stores, taken_jumps;
    uint64_t cycles;
    uint64_t stalls[STALL_CAUSES]; /* those of the cycles in which nothing started */
} Tally;

void tally_add(Tally *sum, const Tally *part, uint64_t times);

/* A register that some instruction might still have to wait for. */
typedef struct {
    uint16_t reg, age;
    ReservationId producer;
} Result;

/* All that the past can mean for the future. Equal states have equal first flow_size octets. */
typedef struct {
    PipelineState units;
    uint16_t started; /* in this cycle */
    uint16_t result_count;
    Result results[MAX_REGISTERS];
} Flow;

typedef struct {
    const Target *target;
    const Pipeline *pipeline; /* null if the tuning has no reservations */
    unsigned issue_rate, branch_penalty;
} FlowModel;

FlowModel flow_model(Arena *arena, const Target *target);

static inline size_t flow_size(const Flow *flow) {
    return offsetof(Flow, results) + flow->result_count * sizeof(Result);
}

/* Each adds the cycles that it begins to the tally. */
void flow_issue(const FlowModel *model, Flow *flow, AttributeRow row, const Usage *usage,
                Tally *tally);
void flow_annul(const FlowModel *model, Flow *flow, Tally *tally);
void flow_take_jump(const FlowModel *model, Flow *flow, AttributeRow row, Tally *tally);

#endif
