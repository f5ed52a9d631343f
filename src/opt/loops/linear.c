/* linear.c: recognizes linear values by a search of their operands to MAX_DEPTH.
 *
 * An extension is linear only if what it extends never wraps. Then it may as well be done first, to
 * the counter and to each invariant, and that is how values are evaluated. */
#include "opt/loops/linear.h"

#include "opt/loops/trips.h"

enum { MAX_DEPTH = 8 };

static const Linear NOT_LINEAR = {0};

/* It is a counter, before or after its step, that rises by one from below the top, and only while
 * it stays below something. */
static bool never_wraps_unsigned(const Nest *nest, LoopId loop, Value value) {
    const Func *fn = nest->fn;
    Counter counter;
    LatchTest test;
    if (!nest_find_latch_test(nest, loop, &test) || test.op != OP_LTU ||
        !trips_find_counter(nest, loop, &test, &counter) || test.subject != counter.next ||
        (value != counter.phi && value != counter.next) || ir_bits(fn, counter.step) != 1)
        return false;
    return ir_op(fn, counter.start) == OP_CONST ? ir_int_value(fn, counter.start) != -1
                                                : trips_restate(nest, loop, &counter, &test);
}

static Linear linear_at(const Nest *nest, LoopId loop, Value value, unsigned depth);

static Linear linear_extension(const Nest *nest, LoopId loop, Value value, unsigned depth) {
    Value source = ir_arg(nest->fn, value, 0);
    Linear linear = linear_at(nest, loop, source, depth);
    Op op = ir_op(nest->fn, value);
    if (!linear.phi || linear.extension ||
        !(op == OP_SIGN_EXTEND ? linear.is_exact : never_wraps_unsigned(nest, loop, source)))
        return NOT_LINEAR;
    linear.extension = op;
    return linear;
}

static Linear linear_arithmetic(const Nest *nest, LoopId loop, Value value, unsigned depth) {
    const Func *fn = nest->fn;
    const Inst *inst = ir_inst(fn, value);
    uint32_t varying = nest_is_outside(nest, loop, ir_arg(fn, value, 0));
    Value other = ir_arg(fn, value, 1 - varying);
    if (!nest_is_outside(nest, loop, other))
        return NOT_LINEAR;
    uint64_t factor = inst->op == OP_MINUS && varying ? UINT64_MAX : 1;
    bool is_stride = inst->op == OP_MULT && ir_op(fn, other) != OP_CONST;
    if (!is_stride && (inst->op == OP_MULT || inst->op == OP_ASHIFT)) {
        if (varying || ir_op(fn, other) != OP_CONST)
            return NOT_LINEAR;
        factor = (uint64_t)ir_int_value(fn, other);
        if (inst->op == OP_ASHIFT && factor >= mode_bits(inst->mode))
            return NOT_LINEAR;
        factor = inst->op == OP_ASHIFT ? (uint64_t)1 << factor : factor;
    }
    Linear linear = linear_at(nest, loop, ir_arg(fn, value, varying), depth);
    linear.scale *= factor;
    linear.has_stride |= is_stride;
    linear.is_exact &= (inst->flags & INST_NO_SIGNED_WRAP) != 0;
    return linear;
}

static Linear linear_negation(const Nest *nest, LoopId loop, Value value, unsigned depth) {
    Linear linear = linear_at(nest, loop, ir_arg(nest->fn, value, 0), depth);
    linear.scale = -linear.scale;
    linear.is_exact &= (ir_inst(nest->fn, value)->flags & INST_NO_SIGNED_WRAP) != 0;
    return linear;
}

static Linear linear_at(const Nest *nest, LoopId loop, Value value, unsigned depth) {
    const Func *fn = nest->fn;
    Counter counter;
    if (depth++ == MAX_DEPTH || nest_is_outside(nest, loop, value) || ir_mode(fn, value) > MODE_I64)
        return NOT_LINEAR;
    switch (ir_op(fn, value)) {
    case OP_PHI:
        if (!nest_find_counter(nest, loop, value, &counter))
            return NOT_LINEAR;
        return (Linear){.phi = value,
                        .scale = 1,
                        .is_exact = ir_inst(fn, counter.next)->flags & INST_NO_SIGNED_WRAP};
    case OP_SIGN_EXTEND:
    case OP_ZERO_EXTEND: return linear_extension(nest, loop, value, depth);
    case OP_NEG: return linear_negation(nest, loop, value, depth);
    case OP_PLUS:
    case OP_MINUS:
    case OP_MULT:
    case OP_ASHIFT: return linear_arithmetic(nest, loop, value, depth);
    default: return NOT_LINEAR;
    }
}

Linear linear_of(const Nest *nest, LoopId loop, Value value) {
    return linear_at(nest, loop, value, 0);
}

typedef struct {
    const Nest *nest;
    LoopId loop;
    Builder *builder;
    Value count;
    Mode mode;
    bool is_signed;
} Evaluation;

static Value evaluate(const Evaluation *e, Value value) {
    Func *fn = e->nest->fn;
    if (nest_is_outside(e->nest, e->loop, value))
        return build_resize(e->builder, value, e->mode, e->is_signed);
    Op op = ir_op(fn, value);
    if (op == OP_PHI)
        return build_resize(e->builder, e->count, e->mode, e->is_signed);
    Value first = evaluate(e, ir_arg(fn, value, 0));
    if (op_is(op, OPF_CONVERTS))
        return first;
    if (op == OP_NEG)
        return build_unary(e->builder, op, e->mode, first);
    Value args[] = {first, evaluate(e, ir_arg(fn, value, 1))};
    return build_op(e->builder, op, e->mode, args, ir_inst(fn, value)->flags & INST_IN_BOUNDS);
}

Value linear_evaluate(const Nest *nest, LoopId loop, Builder *b, Value value, Value count) {
    bool is_signed = linear_of(nest, loop, value).extension != OP_ZERO_EXTEND;
    return evaluate(&(Evaluation){nest, loop, b, count, ir_mode(nest->fn, value), is_signed},
                    value);
}

static Value gain_of(const Evaluation *e, Value value) {
    Func *fn = e->nest->fn;
    Op op = ir_op(fn, value);
    if (op == OP_PHI)
        return evaluate(e, value);
    uint32_t varying = nest_is_outside(e->nest, e->loop, ir_arg(fn, value, 0));
    Value gain = gain_of(e, ir_arg(fn, value, varying));
    if (op == OP_MULT || op == OP_ASHIFT)
        return build_binary(e->builder, op, gain, evaluate(e, ir_arg(fn, value, 1 - varying)));
    bool negates = op == OP_NEG || (op == OP_MINUS && varying);
    return negates ? build_unary(e->builder, OP_NEG, e->mode, gain) : gain;
}

Value linear_gain(const Nest *nest, LoopId loop, Builder *b, Value value, Value step) {
    bool is_signed = linear_of(nest, loop, value).extension != OP_ZERO_EXTEND;
    return gain_of(&(Evaluation){nest, loop, b, step, ir_mode(nest->fn, value), is_signed}, value);
}
