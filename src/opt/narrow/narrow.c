/* narrow.c: undoes C's promotions, for machines whose registers are narrower than an int.
 *
 * From the effects backward, each value learns how many of its low bits are read. That only grows,
 * so the search ends. plan.c then picks a mode, and an operation that can be narrower is done on
 * truncated operands and extended again. The folder removes the conversions that meet.
 *
 * Nothing is folded here: until all is rewritten, the bits that are not read are in flux. */
#include "ir/build.h"
#include "opt/narrow/plan.h"
#include "opt/pass.h"

typedef struct {
    Func *fn;
    Arena *arena;
    Planner planner;
    uint8_t *demands; /* by value: how many low bits are read */
    Plan *plans;
    IndexVec pending;
} Narrower;

static void demand(Narrower *n, Value value, unsigned bits) {
    unsigned width = mode_bits(ir_mode(n->fn, value));
    bits = width && width < bits ? width : bits;
    if (bits <= n->demands[value] || !ir_inst(n->fn, value)->block)
        return;
    n->demands[value] = (uint8_t)bits;
    VEC_PUSH(n->arena, &n->pending, value);
}

static void find_demands(Narrower *n) {
    const Func *fn = n->fn;
    FOR_EACH_BLOCK (block, fn)
        FOR_EACH_INST (value, fn, block)
            if (op_is(ir_op(fn, value), OPF_ENDS) || ir_has_effect(fn, value))
                demand(n, value, mode_bits(MODE_I128));
    while (n->pending.count) {
        Value value = n->pending.items[--n->pending.count];
        Plan plan = n->plans[value] = plan_value(&n->planner, value, n->demands[value]);
        for (uint32_t i = 0; i < ir_inst(fn, value)->arg_count; i++)
            demand(n, ir_arg(fn, value, i), i ? plan.other_bits : plan.first_bits);
    }
}

static Value truncated(Builder *b, Value value, Mode mode) {
    if (ir_mode(b->fn, value) == mode)
        return value;
    if (ir_op(b->fn, value) == OP_CONST)
        return ir_const(b->fn, mode, ir_bits(b->fn, value));
    if (ir_op(b->fn, value) == OP_UNDEF)
        return ir_undef(b->fn, mode);
    return build_raw(b, OP_TRUNCATE, mode, &value, 1);
}

static void truncate_operands(Func *fn, Value value, Mode mode) {
    for (uint32_t i = ir_op(fn, value) == OP_IF_THEN_ELSE; i < ir_inst(fn, value)->arg_count; i++) {
        Value place = value;
        if (ir_op(fn, value) == OP_PHI)
            place = ir_block(fn, ir_block(fn, ir_inst(fn, value)->block)->preds.items[i])->last;
        Builder b = build_before(fn, place);
        Value narrow = truncated(&b, ir_arg(fn, value, i), mode);
        ir_args(ir_inst(fn, value))[i] = narrow;
    }
}

/* A copy in the narrow mode takes the value's place, and an extension of that takes its uses. */
static Value narrow_result(Func *fn, Value value, Plan plan) {
    Value narrow = ir_clone(fn, fn, value);
    ir_inst(fn, narrow)->mode = plan.mode;
    ir_insert(fn, ir_inst(fn, value)->block, value, narrow);
    Builder b = build_after(fn, value);
    ir_replace(fn, value, build_raw(&b, plan.extension, ir_mode(fn, value), &narrow, 1));
    return narrow;
}

static void narrow_load(Func *fn, Value load, Plan plan) {
    const DataLayout *layout = module_layout(fn->module);
    if (layout->is_big_endian) {
        Builder b = build_before(fn, load);
        int64_t skipped = layout->mode_size[ir_mode(fn, load)] - layout->mode_size[plan.mode];
        Value sum[] = {ir_arg(fn, load, 0), ir_int(fn, layout->pointer_mode, skipped)};
        Value address = build_raw(&b, OP_PLUS, layout->pointer_mode, sum, 2);
        ir_inst(fn, address)->flags = INST_IN_BOUNDS;
        ir_args(ir_inst(fn, load))[0] = address;
        if (ir_inst(fn, load)->access.align > layout->mode_size[plan.mode])
            ir_inst(fn, load)->access.align = layout->mode_size[plan.mode];
    }
    narrow_result(fn, load, plan);
}

static void skip_low_bits(Func *fn, Value shift, unsigned bits) {
    Mode mode = ir_mode(fn, shift);
    Builder b = build_before(fn, shift);
    Value rest = ir_int(fn, mode, ir_int_value(fn, ir_arg(fn, shift, 1)) - bits);
    Value args[] = {ir_arg(fn, shift, 0), ir_int(fn, mode, bits)};
    Value upper = build_raw(&b, OP_LSHIFTRT, mode, args, 2);
    ir_args(ir_inst(fn, shift))[0] = upper;
    ir_args(ir_inst(fn, shift))[1] = rest;
}

/* Adds the parts of the cases that lie in `window`, moved by `shift`. */
static void add_cases(SwitchTable *to, const SwitchTable *from, Interval window, Bound shift) {
    for (const SwitchCase *c = from->cases; c != from->cases + from->count; c++) {
        Bound low = c->low > window.low ? c->low : window.low;
        Bound high = c->high < window.high ? c->high : window.high;
        if (low <= high)
            to->cases[to->count++] =
                (SwitchCase){(int64_t)(low + shift), (int64_t)(high + shift), c->successor};
    }
}

/* Cases are signed, so those of the upper half come first, and one may be cut in two. */
static void narrow_cases(Func *fn, Value value, Mode mode) {
    const SwitchTable *old = ir_inst(fn, value)->table;
    Bound size = (Bound)bits_mask(mode) + 1;
    SwitchTable *table =
        arena_alloc(&fn->module->context->arena,
                    sizeof *table + (old->count + 1) * sizeof(SwitchCase), _Alignof(SwitchTable));
    add_cases(table, old, (Interval){size / 2, size - 1}, -size);
    add_cases(table, old, (Interval){-size / 2, size / 2 - 1}, 0);
    ir_inst(fn, value)->table = table;
}

static bool rewrite(Narrower *n, Value value) {
    Func *fn = n->fn;
    Plan plan = n->plans[value];
    Inst *inst = ir_inst(fn, value);
    bool is_test = op_is(inst->op, OPF_COMPARES) || inst->op == OP_BRANCH || inst->op == OP_SWITCH;
    Mode mode = is_test ? ir_mode(fn, ir_arg(fn, value, 0)) : inst->mode;
    bool is_other_op = inst->op != plan.op;
    inst->op = plan.op;
    /* An operand's upper bits may no longer be those that the promise was about. */
    if (plan.first_bits < mode_bits(mode) && op_is(inst->op, OPF_PURE))
        inst->flags &= (uint16_t) ~(INST_NO_SIGNED_WRAP | INST_IN_BOUNDS);
    if (plan.mode >= mode)
        return is_other_op;
    if (plan.skipped_bits)
        skip_low_bits(fn, value, plan.skipped_bits);
    if (plan.op == OP_SWITCH)
        narrow_cases(fn, value, plan.mode);
    if (plan.op == OP_MEM)
        narrow_load(fn, value, plan);
    else
        truncate_operands(fn, is_test ? value : narrow_result(fn, value, plan), plan.mode);
    return true;
}

static bool narrow(Func *fn, Arena *scratch, bool spares_counters) {
    const DomTree *dom = dom_build(scratch, fn);
    Value count = fn->insts.count;
    Narrower n = {.fn = fn,
                  .arena = scratch,
                  .planner = {fn, ranges_find(scratch, fn, dom, !spares_counters),
                              target_register_mode(fn->module->target), spares_counters},
                  .demands = ARENA_ARRAY(scratch, uint8_t, count),
                  .plans = ARENA_ARRAY(scratch, Plan, count)};
    find_demands(&n);
    bool changed = false;
    for (Value value = 1; value < count; value++)
        if (n.demands[value])
            changed |= rewrite(&n, value);
    return changed;
}

bool narrow_by_demand(Func *fn, Arena *scratch) {
    return narrow(fn, scratch, true);
}

bool narrow_values(Func *fn, Arena *scratch) {
    return narrow(fn, scratch, false);
}
