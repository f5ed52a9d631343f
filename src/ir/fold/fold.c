/* fold.c: simplifies pure operations, as they are built or afterwards.
 *
 * Constants are evaluated, a constant operand is put second, and then the rules are tried. What a
 * rule builds is folded in its turn. Each rule leads toward a canonical form; should some ever
 * chase each other, MAX_DEPTH stops them. */
#include "ir/fold/matcher.h"

enum { MAX_DEPTH = 8 };

Bits fold_eval(Op op, Mode mode, Mode operand_mode, Bits a, Bits b) {
    Bits result;
    return eval_op(op, mode, operand_mode, (Bits[]){a, b}, &result) ? result : 0;
}

KnownBits fold_known_bits(Folder *folder, Value value) {
    if (folder->examined != value) {
        folder->examined = value;
        folder->known = bits_known(folder->fn, value);
    }
    return folder->known;
}

bool fold_zero_in(Folder *folder, Value value, Bits mask) {
    return !(mask & ~(Bits)fold_known_bits(folder, value).zero);
}

static Value fold_constants(Func *fn, const Operation *o) {
    Bits operands[COUNT_OF(o->args)], result;
    for (int i = 0; i < op_info[o->op].arity; i++) {
        if (ir_op(fn, o->args[i]) != OP_CONST)
            return 0;
        operands[i] = ir_bits(fn, o->args[i]);
    }
    Mode operand_mode = ir_mode(fn, o->args[0]);
    if (!eval_op(o->op, o->mode, operand_mode, operands, &result))
        return 0;
    if (module_heeds_float_flags(fn->module, o->mode) &&
        eval_signals(o->op, o->mode, operand_mode, operands, result))
        return 0;
    return ir_const(fn, o->mode, result);
}

/* The reciprocal of a power of two is exact, as long as it is normal. */
static Value fold_float_division(Folder *folder, const Operation *o) {
    Func *fn = folder->fn;
    if (!folder->may_build || ir_op(fn, o->args[1]) != OP_CONST)
        return 0;
    Bits divisor = ir_bits(fn, o->args[1]), infinity = eval_infinity(o->mode);
    Bits one = fold_eval(OP_FLOAT, o->mode, MODE_I8, 1, 0);
    Bits reciprocal = fold_eval(OP_DIV, o->mode, o->mode, one, divisor);
    Bits fraction = bits_mask(o->mode) >> 1 & ~infinity;
    if ((divisor | reciprocal) & fraction || !(divisor & infinity) || !(reciprocal & infinity))
        return 0;
    Value factor = ir_const(fn, o->mode, reciprocal);
    return fold_build(folder, (Operation){OP_MULT, o->mode, 0, {o->args[0], factor}});
}

/* What holds for integers and floats alike, or takes more than a rule can say. */
static Value fold_by_hand(Folder *folder, const Operation *o) {
    Func *fn = folder->fn;
    const Value *args = o->args;
    switch (o->op) {
    case OP_IF_THEN_ELSE:
        if (ir_op(fn, args[0]) == OP_CONST)
            return args[ir_bits(fn, args[0]) ? 1 : 2];
        return args[1] == args[2] ? args[1] : 0;
    case OP_BITCAST: return ir_op(fn, args[0]) == OP_BITCAST ? ir_arg(fn, args[0], 0) : 0;
    case OP_DIV: return mode_is_float(o->mode) ? fold_float_division(folder, o) : 0;
    default: return fold_conditions(folder, o);
    }
}

static bool put_constant_second(const Builder *b, Operation *o) {
    bool may_swap = op_is(o->op, b->fold == FOLD_ALL ? OPF_COMMUTES | OPF_COMPARES : OPF_COMMUTES);
    if (!may_swap || ir_op(b->fn, o->args[0]) != OP_CONST || ir_op(b->fn, o->args[1]) == OP_CONST)
        return false;
    *o = (Operation){op_is(o->op, OPF_COMPARES) ? op_swapped(o->op) : o->op,
                     o->mode,
                     o->flags,
                     {o->args[1], o->args[0]}};
    return true;
}

static Value simplify(Builder *b, const Operation *o, unsigned depth) {
    if (op_is(o->op, OPF_TUPLE))
        return 0;
    Folder folder = {.builder = b,
                     .fn = b->fn,
                     .depth = depth,
                     .may_build = b->fold == FOLD_ALL && depth < MAX_DEPTH};
    Value value = fold_constants(b->fn, o);
    if (!value)
        value = fold_by_hand(&folder, o);
    return value ? value : fold_by_rules(&folder, o);
}

static Value build_as_is(Builder *b, const Operation *o) {
    Value value = build_raw(b, o->op, o->mode, o->args, (uint32_t)op_info[o->op].arity);
    ir_inst(b->fn, value)->flags = o->flags;
    return value;
}

Value fold_or_build(Builder *b, Operation o, unsigned depth) {
    put_constant_second(b, &o);
    Value value = simplify(b, &o, depth);
    return value ? value : build_as_is(b, &o);
}

Value fold_build(Folder *folder, Operation o) {
    Mode from = ir_mode(folder->fn, o.args[0]);
    if (op_is(o.op, OPF_CONVERTS) && mode_is_int(from) == mode_is_int(o.mode)) {
        if (from == o.mode)
            return o.args[0];
        if (mode_is_float(from))
            o.op = o.mode < from ? OP_FLOAT_TRUNCATE : OP_FLOAT_EXTEND;
        else if (o.mode < from)
            o.op = OP_TRUNCATE;
        else if (o.op == OP_TRUNCATE)
            o.op = OP_ZERO_EXTEND;
    }
    return fold_or_build(folder->builder, o, folder->depth + 1);
}

static Value fold_projection(Func *fn, Value projection) {
    static const Op wrapping[OP_COUNT] = {
        [OP_SADD_OVERFLOW] = OP_PLUS,  [OP_UADD_OVERFLOW] = OP_PLUS, [OP_SSUB_OVERFLOW] = OP_MINUS,
        [OP_USUB_OVERFLOW] = OP_MINUS, [OP_SMUL_OVERFLOW] = OP_MULT, [OP_UMUL_OVERFLOW] = OP_MULT,
    };
    Value tuple = ir_arg(fn, projection, 0);
    Op op = ir_op(fn, tuple);
    if (!wrapping[op])
        return 0;
    Operation part = {ir_inst(fn, projection)->index ? op : wrapping[op],
                      ir_mode(fn, projection),
                      0,
                      {ir_arg(fn, tuple, 0), ir_arg(fn, tuple, 1)}};
    return fold_constants(fn, &part);
}

static Value fold_pure(Func *fn, Value value, FoldLevel level) {
    const Inst *inst = ir_inst(fn, value);
    Operation o = {.op = inst->op, .mode = inst->mode, .flags = inst->flags};
    for (uint32_t i = 0; i < inst->arg_count; i++)
        o.args[i] = ir_arg(fn, value, i);
    Builder b = build_before(fn, value);
    b.fold = level;
    bool is_swapped = put_constant_second(&b, &o);
    Value folded = simplify(&b, &o, 0);
    if (!folded && is_swapped && level == FOLD_ALL && !op_is(o.op, OPF_TUPLE))
        return build_as_is(&b, &o);
    return folded;
}

Value fold_inst(Func *fn, Value value, FoldLevel level) {
    Op op = ir_op(fn, value);
    Value folded = 0;
    /* A load that is left after legalization may be how the target gets that constant. */
    if ((op == OP_MEM || op == OP_CODE_MEM) && level == FOLD_ALL)
        folded = fold_load(fn, value);
    else if (op == OP_PROJECT)
        folded = fold_projection(fn, value);
    else if (op_is(op, OPF_PURE) && op != OP_UNSPEC)
        folded = fold_pure(fn, value, level);
    return folded ? folded : value;
}
