/* conditions.c: folds comparisons, and what is done with their results.
 *
 * A comparison with a constant is seen as the range of values for which it holds. That decides it
 * if the operand's known bits keep it inside or outside, and lets two tests of one value merge. */
#include "ir/fold/fold.h"

/* The values from `low` to low + span, which may wrap. Never empty. */
typedef struct {
    Bits low, span;
} Range;

static bool is_comparison(const Func *fn, Value value) {
    return op_is(ir_op(fn, value), OPF_COMPARES);
}

static bool is_int_constant(const Func *fn, Value value) {
    return ir_op(fn, value) == OP_CONST && mode_is_int(ir_mode(fn, value));
}

/* Of a range that is not everything. */
static Range complement(Range range, Bits mask) {
    return (Range){(range.low + range.span + 1) & mask, mask - range.span - 1};
}

static bool range_includes(Range outer, Range inner, Bits mask) {
    Bits start = (inner.low - outer.low) & mask;
    return outer.span == mask || (start <= outer.span && inner.span <= outer.span - start);
}

/* Where `op` holds against `constant`; or, if *is_inverted, where it does not. */
static Range range_of_test(Op op, Bits constant, Mode mode, bool *is_inverted) {
    Bits mask = bits_mask(mode), least = op >= OP_LT && op <= OP_GE ? mask / 2 + 1 : 0;
    *is_inverted = op == OP_NE || op == OP_LT || op == OP_GT || op == OP_LTU || op == OP_GTU;
    switch (*is_inverted ? op_reversed(op, mode) : op) {
    case OP_EQ: return (Range){constant, 0};
    case OP_LE:
    case OP_LEU: return (Range){least, (constant - least) & mask};
    default: return (Range){constant, (least - 1 - constant) & mask};
    }
}

static Range range_of_value(Folder *folder, Value value) {
    Func *fn = folder->fn;
    Bits mask = bits_mask(ir_mode(fn, value));
    if (ir_op(fn, value) == OP_SIGN_EXTEND && ir_op(fn, ir_arg(fn, value, 0)) != OP_ZERO_EXTEND) {
        Bits span = bits_mask(ir_mode(fn, ir_arg(fn, value, 0)));
        return (Range){~(span / 2) & mask, span};
    }
    KnownBits known = fold_known_bits(folder, value);
    return (Range){known.one, mask & ~(Bits)(known.zero | known.one)};
}

static Value decide_by_range(Folder *folder, const Operation *o) {
    Func *fn = folder->fn;
    Mode mode = ir_mode(fn, o->args[0]);
    Bits mask = bits_mask(mode), constant = ir_bits(fn, o->args[1]);
    bool is_inverted;
    Range test = range_of_test(o->op, constant, mode, &is_inverted);
    Range values = range_of_value(folder, o->args[0]);
    if (range_includes(test, values, mask))
        return ir_int(fn, o->mode, !is_inverted);
    bool never_holds = range_includes(complement(test, mask), values, mask);
    if (o->op == OP_EQ || o->op == OP_NE) {
        KnownBits known = fold_known_bits(folder, o->args[0]);
        never_holds |= (constant & known.zero) || (~constant & known.one);
    }
    return never_holds ? ir_int(fn, o->mode, is_inverted) : 0;
}

static bool is_never_null(const Func *fn, Value address) {
    if (fn->module->options.keeps_null_checks)
        return false;
    if (ir_inst(fn, address)->flags & INST_IN_BOUNDS &&
        ir_op(fn, ir_arg(fn, address, 1)) == OP_CONST)
        address = ir_arg(fn, address, 0);
    const Inst *inst = ir_inst(fn, address);
    if (inst->op != OP_SYMBOL)
        return inst->op == OP_SLOT;
    const Symbol *symbol = module_symbol(fn->module, inst->index);
    return symbol->linkage != LINKAGE_WEAK && !symbol->alias_of;
}

static Value rebuild_comparison(Folder *folder, Value comparison, Mode mode, bool reverses) {
    Func *fn = folder->fn;
    Operation o = {
        ir_op(fn, comparison), mode, 0, {ir_arg(fn, comparison, 0), ir_arg(fn, comparison, 1)}};
    if (!reverses && mode == ir_mode(fn, comparison))
        return comparison;
    if (!folder->may_build || mode == MODE_I128)
        return 0;
    if (reverses)
        o.op = op_reversed(o.op, ir_mode(fn, o.args[0]));
    return fold_build(folder, o);
}

static Value fold_comparison(Folder *folder, const Operation *o) {
    Func *fn = folder->fn;
    if (!is_int_constant(fn, o->args[1]))
        return 0;
    Value decided = decide_by_range(folder, o);
    if (decided || (o->op != OP_EQ && o->op != OP_NE))
        return decided;
    bool is_zero = !ir_bits(fn, o->args[1]);
    if (is_zero && is_never_null(fn, o->args[0]))
        return ir_int(fn, o->mode, o->op == OP_NE);
    /* The constant is 0 or 1, or the range would have decided. */
    if (is_comparison(fn, o->args[0]) && ir_mode(fn, o->args[0]) != MODE_I128)
        return rebuild_comparison(folder, o->args[0], o->mode, is_zero == (o->op == OP_EQ));
    return 0;
}

typedef struct {
    Value subject;
    Range range;
} RangeTest;

/* Where the comparison has the given outcome. No subject if that is not a proper range. */
static RangeTest as_range_test(const Func *fn, Value comparison, bool outcome) {
    if (!is_comparison(fn, comparison) || !is_int_constant(fn, ir_arg(fn, comparison, 1)))
        return (RangeTest){0};
    Value subject = ir_arg(fn, comparison, 0);
    Mode mode = ir_mode(fn, subject);
    bool is_inverted;
    Range range = range_of_test(ir_op(fn, comparison), ir_bits(fn, ir_arg(fn, comparison, 1)), mode,
                                &is_inverted);
    if (range.span == bits_mask(mode))
        return (RangeTest){0};
    if (is_inverted == outcome)
        range = complement(range, bits_mask(mode));
    if (ir_op(fn, subject) == OP_PLUS && is_int_constant(fn, ir_arg(fn, subject, 1))) {
        range.low = (range.low - ir_bits(fn, ir_arg(fn, subject, 1))) & bits_mask(mode);
        subject = ir_arg(fn, subject, 0);
    }
    return (RangeTest){subject, range};
}

/* Extends `first` by `second`, if that starts in it or right after it. */
static bool absorb(Range *first, Range second, Bits mask) {
    Bits start = (second.low - first->low) & mask;
    if (start > first->span + 1)
        return false;
    if (second.span >= mask - start)
        first->span = mask;
    else if (start + second.span > first->span)
        first->span = start + second.span;
    return true;
}

static Value build_range_test(Folder *folder, Mode result_mode, RangeTest test, bool outcome) {
    Func *fn = folder->fn;
    Mode mode = ir_mode(fn, test.subject);
    Bits mask = bits_mask(mode);
    if (test.range.span == mask)
        return ir_int(fn, result_mode, outcome);
    if (test.range.span > mask / 2) {
        test.range = complement(test.range, mask);
        outcome = !outcome;
    }
    Operation o = {OP_EQ, result_mode, 0, {test.subject, ir_const(fn, mode, test.range.low)}};
    if (test.range.span) {
        Value shift = ir_const(fn, mode, -test.range.low);
        o.args[0] = fold_build(folder, (Operation){OP_PLUS, mode, 0, {test.subject, shift}});
        o.args[1] = ir_const(fn, mode, test.range.span);
        o.op = OP_LEU;
    }
    if (!outcome)
        o.op = op_reversed(o.op, mode);
    return fold_build(folder, o);
}

/* An `ior` is true, and an `and` is false, on the union of the ranges where its operands are. */
static Value merge_range_tests(Folder *folder, const Operation *o) {
    bool outcome = o->op == OP_IOR;
    RangeTest a = as_range_test(folder->fn, o->args[0], outcome);
    RangeTest b = as_range_test(folder->fn, o->args[1], outcome);
    if (!a.subject || a.subject != b.subject || !folder->may_build)
        return 0;
    Bits mask = bits_mask(ir_mode(folder->fn, a.subject));
    if (absorb(&a.range, b.range, mask))
        return build_range_test(folder, o->mode, a, outcome);
    return absorb(&b.range, a.range, mask) ? build_range_test(folder, o->mode, b, outcome) : 0;
}

Value fold_conditions(Folder *folder, const Operation *o) {
    Func *fn = folder->fn;
    if (op_is(o->op, OPF_COMPARES))
        return fold_comparison(folder, o);
    if (!is_comparison(fn, o->args[0]))
        return 0;
    switch (o->op) {
    case OP_SIGN_EXTEND:
    case OP_ZERO_EXTEND:
    case OP_ANY_EXTEND:
    case OP_TRUNCATE: return rebuild_comparison(folder, o->args[0], o->mode, false);
    case OP_XOR:
        if (!is_int_constant(fn, o->args[1]) || ir_bits(fn, o->args[1]) != 1)
            return 0;
        return rebuild_comparison(folder, o->args[0], o->mode, true);
    case OP_AND:
    case OP_IOR: return merge_range_tests(folder, o);
    default: return 0;
    }
}
