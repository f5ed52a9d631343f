/* trips.c: constant trips are counted by running the counter. Others follow from a step of one, and
 * from the branches above the loop. */
#include "opt/loops/trips.h"

#include "opt/facts.h"

enum { MAX_GUARD_DISTANCE = 4 };

bool trips_find_counter(const Nest *nest, LoopId loop, const LatchTest *test, Counter *counter) {
    bool tests_next = ir_op(nest->fn, test->subject) == OP_PLUS;
    Value phi = tests_next ? ir_arg(nest->fn, test->subject, 0) : test->subject;
    return nest_find_counter(nest, loop, phi, counter) &&
           (!tests_next || test->subject == counter->next);
}

uint32_t trips_count(const Nest *nest, LoopId loop, uint32_t most) {
    const Func *fn = nest->fn;
    LatchTest test;
    Counter counter;
    if (!nest_find_latch_test(nest, loop, &test) || ir_op(fn, test.limit) != OP_CONST ||
        !trips_find_counter(nest, loop, &test, &counter) || ir_op(fn, counter.start) != OP_CONST)
        return 0;
    Mode mode = ir_mode(fn, counter.phi);
    for (uint32_t trips = 1; trips <= most; trips++) {
        uint32_t steps = trips - (test.subject == counter.phi);
        Bits value = ir_bits(fn, counter.start) + steps * ir_bits(fn, counter.step);
        Bits operands[] = {value & bits_mask(mode), ir_bits(fn, test.limit)}, goes_on;
        if (eval_op(test.op, mode, mode, operands, &goes_on) && !goes_on)
            return trips;
    }
    return 0;
}

static bool holds_on_entry(const Nest *nest, LoopId loop, Op op, Value x, Value y) {
    Func *fn = nest->fn;
    Bits holds;
    if (ir_op(fn, x) == OP_CONST && ir_op(fn, y) == OP_CONST)
        return eval_op(op, MODE_I8, ir_mode(fn, x), (Bits[]){ir_bits(fn, x), ir_bits(fn, y)},
                       &holds) &&
               holds;
    Question question = question_new(fn, comparison_of(fn, op, x, y));
    BlockId block = nest_preheader(nest, loop);
    for (int i = 0; i < MAX_GUARD_DISTANCE && block != ENTRY_BLOCK; i++) {
        BlockId above = nest->dom->parent[block];
        if (ir_block(fn, block)->preds.count == 1)
            question_learn_edge(&question, fn, above, block);
        block = above;
    }
    return question_answer(&question) == ANSWER_TRUE;
}

bool trips_restate(const Nest *nest, LoopId loop, const Counter *counter, LatchTest *test) {
    if (test->op == OP_NE)
        return test->subject == counter->phi || test->subject == counter->next;
    Op op = test->op;
    bool rises = op == OP_LT || op == OP_LE || op == OP_LTU || op == OP_LEU;
    if (op == OP_EQ || test->subject != counter->next ||
        ir_int_value(nest->fn, counter->step) != (rises ? 1 : -1) ||
        !holds_on_entry(nest, loop, op, counter->start, test->limit))
        return false;
    if (op == OP_LT || op == OP_GT || op == OP_LTU || op == OP_GTU)
        return true;
    /* A test that includes the limit never fails if the counter wraps there. */
    test->subject = counter->phi;
    return (op == OP_LE || op == OP_GE) &&
           ir_inst(nest->fn, counter->next)->flags & INST_NO_SIGNED_WRAP;
}
