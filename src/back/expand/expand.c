/* expand.c: rewrites what no pattern covers, in one walk from definitions to uses.
 *
 * An instruction with no cover goes to the first recipe that takes it. What the recipe builds is
 * at the end of the function's array, definitions first, and is expanded in turn.
 *
 * Comparisons wait: a branch or an if_then_else absorbs its condition, so a comparison is made
 * into a value only when some other user needs one. Phis wait until their operands are done, and
 * extensions until those that a load can do, and those that nothing needs, are gone.
 *
 * It ends because each recipe moves toward the word's mode, or to operations that are covered or
 * simpler. Where a target lacks too much for that, MAX_DEPTH stops it with an error. */
#include "back/expand/recipes.h"
#include "ir/cfg.h"
#include "opt/pass.h"
#include "opt/value_table.h"

enum { MAX_DEPTH = 200 };

/* For an operation with no cover, in order of preference. */
static Recipe *const recipes[] = {
    derive_checked,    multiply_by_constant, divide_by_constant, bitcast_pair,  split_integer,
    soften_float,      widen_where_covered,  derive_extension,   derive_access, derive_float,
    derive_arithmetic, derive_highpart,      derive_bitwise,     derive_shift,  derive_division,
    derive_atomic,     widen_to_word,        emit_routine,
};

static void expand_value(Expander *e, Value value, unsigned depth);

static Operation operation_of(const Expander *e, Value value) {
    const Inst *inst = ir_inst(e->fn, value);
    Operation o = {.value = value, .op = inst->op, .mode = inst->mode};
    o.x = inst->arg_count > 0 ? ir_arg(e->fn, value, 0) : 0;
    o.y = inst->arg_count > 1 ? ir_arg(e->fn, value, 1) : 0;
    o.z = inst->arg_count > 2 ? ir_arg(e->fn, value, 2) : 0;
    o.operand_mode = o.x ? mode_of(e, o.x) : MODE_VOID;
    return o;
}

static Shape shape_of(const Expander *e, const Operation *o) {
    Shape shape = {.op = o->op, .mode = o->mode};
    if (op_is(o->op, OPF_CONVERTS | OPF_COMPARES)) {
        shape.operand_mode = o->operand_mode;
    } else if ((o->op == OP_BRANCH || o->op == OP_IF_THEN_ELSE) && is_comparison(e, o->x)) {
        shape.inner = ir_op(e->fn, o->x);
        shape.operand_mode = mode_of(e, ir_arg(e->fn, o->x, 0));
    }
    return shape;
}

static void report_missing(Expander *e, const Operation *o) {
    Context *context = e->fn->module->context;
    SourceLoc loc = ir_inst(e->fn, o->value)->loc;
    Shape shape = shape_of(e, o);
    const char *routine = op_is(o->op, OPF_COMPARES) ? NULL : shape_routine_name(e->scratch, shape);
    const char *reason = routine && is_compiling(e, routine)
                             ? "its runtime routine cannot call itself"
                             : "nothing that it has can stand in for that";
    diag_fatal(context, loc ? loc : module_symbol(e->fn->module, e->fn->symbol)->loc,
               "target '%s' has no instruction for '%s' (%s), and %s",
               target_text(e->target, e->target->machine->name),
               shape_standard_name(e->scratch, shape, e->layout->unit_bits),
               op_info[shape.inner ? shape.inner : o->op].name, reason);
}

/* A recipe may read its operand twice, and `undef` need not be the same both times. */
static bool settle_undefined_operands(Expander *e, const Operation *o) {
    bool has_changed = false;
    for (uint32_t i = 0; op_is(o->op, OPF_PURE) && i < ir_inst(e->fn, o->value)->arg_count; i++) {
        Value operand = ir_arg(e->fn, o->value, i);
        if (ir_op(e->fn, operand) == OP_UNDEF && has_bank(e, mode_of(e, operand))) {
            set_operand(e, o->value, i, ir_const(e->fn, mode_of(e, operand), 0));
            has_changed = true;
        }
    }
    return has_changed;
}

static Value try_recipes(Expander *e, const Operation *o) {
    if (settle_undefined_operands(e, o))
        return o->value;
    Value result = expand_by_description(e, o);
    for (size_t i = 0; i < COUNT_OF(recipes) && result == DECLINED; i++)
        result = recipes[i](e, o);
    return result;
}

/* Some covered operations are better done another way. */
static Value improve(Expander *e, const Operation *o) {
    Value result = DECLINED;
    switch (o->op) {
    case OP_PLUS: result = double_by_product(e, o); break;
    case OP_MULT:
        result = split_narrow_product(e, o);
        result = result == DECLINED ? multiply_by_constant(e, o) : result;
        break;
    case OP_DIV:
    case OP_UDIV:
    case OP_MOD:
    case OP_UMOD: result = divide_by_constant(e, o); break;
    default: break;
    }
    if (result == DECLINED && o->mode < e->word)
        result = widen_where_cheaper(e, o);
    return result == DECLINED ? SETTLED : result;
}

static Value expand_by_table(Expander *e, const Operation *o) {
    if (o->op == OP_PLUS && is_paired(e, o->mode) && ir_op(e->fn, o->x) == OP_SYMBOL &&
        !op_is(ir_op(e->fn, o->y), OPF_LEAF))
        return build_raw(&e->b, OP_PLUS, o->mode, (Value[]){o->y, o->x}, 2);
    Value second = op_is(o->op, OPF_PURE) ? o->y : 0;
    return covers_shape(e, shape_of(e, o), second) ? improve(e, o) : try_recipes(e, o);
}

static Value expand_access(Expander *e, const Operation *o) {
    if (o->op == OP_MEM && o->mode < e->word)
        VEC_PUSH(e->scratch, &e->narrow_loads, o->value);
    Value result = e->layout->allows_misaligned ? DECLINED : split_misaligned(e, o);
    if (result != DECLINED)
        return result;
    return covers(e, o->op, o->mode) ? split_far_offset(e, o) : try_recipes(e, o);
}

static Value expand_extension(Expander *e, const Operation *o) {
    if (e->has_placed_extensions || !has_bank(e, o->mode) || is_paired(e, o->mode))
        return expand_by_table(e, o);
    VEC_PUSH(e->scratch, &e->extensions, o->value);
    return SETTLED;
}

static Value expand_phi(Expander *e, const Operation *o) {
    VEC_PUSH(e->scratch, &e->phis, o->value);
    return has_bank(e, o->mode) ? SETTLED : split_phi(e, o);
}

static Value check_asm(Expander *e, const Operation *o) {
    const Inst *inst = ir_inst(e->fn, o->value);
    for (uint32_t i = 0; i < inst->assembly->operand_count; i++) {
        const AsmOperand *operand = &inst->assembly->operands[i];
        if (operand->kind == ASM_REGISTER && !has_bank(e, operand->mode))
            diag_fatal(e->fn->module->context, inst->loc,
                       "the asm operand \"%s\" has %u bits, which no register holds",
                       operand->constraint, mode_bits(operand->mode));
    }
    return SETTLED;
}

static Value dispatch(Expander *e, const Operation *o) {
    switch (o->op) {
    case OP_MEM:
    case OP_STORE: return expand_access(e, o);
    case OP_CODE_MEM: return expand_code_load(e, o);
    case OP_PHI: return expand_phi(e, o);
    case OP_BRANCH: return expand_branch(e, o);
    case OP_IF_THEN_ELSE: return has_bank(e, o->mode) ? expand_choice(e, o) : try_recipes(e, o);
    case OP_CALL:
    case OP_TAIL_CALL: return expand_call(e, o);
    case OP_COPY_MEMORY:
    case OP_MOVE_MEMORY:
    case OP_SET_MEMORY: return expand_block_operation(e, o);
    case OP_ALLOCA: VEC_PUSH(e->scratch, &e->allocas, o->value); return SETTLED;
    case OP_STACK_SAVE:
    case OP_STACK_RESTORE:
    case OP_FRAME_ADDRESS:
    case OP_RETURN_ADDRESS:
    case OP_TRAP: return expand_frame_operation(e, o);
    case OP_ASM:
    case OP_ASM_GOTO: return check_asm(e, o);
    case OP_HALT:
    case OP_CONSOLE_WRITE:
    case OP_CONSOLE_READ:
    case OP_CYCLE_COUNT:
    case OP_HOST_CALL: return expand_host_operation(e, o);
    case OP_PARAM:
    case OP_PROJECT: return has_bank(e, o->mode) ? SETTLED : DECLINED;
    case OP_PUSH:
    case OP_MISALIGNED_STORE:
    case OP_JUMP:
    case OP_RETURN:
    case OP_UNREACHABLE:
    case OP_CHAIN:
    case OP_CHAIN_TEST:
    case OP_UNSPEC:
    case OP_UNSPEC_VOLATILE:
    case OP_STACK_GUARD:
    case OP_READ_REGISTER:
    case OP_WRITE_REGISTER: return SETTLED;
    case OP_LOW_HALF:
    case OP_HIGH_HALF: return expand_half(e, o);
    case OP_JOIN: return expand_join(e, o);
    case OP_SIGN_EXTEND:
    case OP_ZERO_EXTEND: return expand_extension(e, o);
    default: break;
    }
    if (op_is(o->op, OPF_COMPARES))
        return change_compared_mode(e, o);
    return op_is(o->op, OPF_TUPLE) ? derive_overflow(e, o) : expand_by_table(e, o);
}

static void expand_new_values(Expander *e, Value first, unsigned depth) {
    Value end = e->fn->insts.count;
    for (Value value = first; value < end; value++)
        if (is_present(e, value))
            expand_value(e, value, depth + 1);
}

/* Runs a recipe that must not decline. What it builds is left for the caller to expand. */
static Value run_recipe(Expander *e, Recipe *recipe, Value value, unsigned depth) {
    const Inst *inst = ir_inst(e->fn, value);
    e->b = (Builder){e->fn, inst->block, value, inst->loc, FOLD_CONSTANTS};
    e->first_built = e->fn->insts.count;
    Operation o = operation_of(e, value);
    Value result = depth < MAX_DEPTH ? recipe(e, &o) : DECLINED;
    if (result == DECLINED)
        report_missing(e, &o);
    return result;
}

static void replace(Expander *e, Value old, Value replacement) {
    order_note_replacement(e, old, replacement);
    ir_replace(e->fn, old, replacement);
}

static void apply(Expander *e, Recipe *recipe, Value value, unsigned depth) {
    Value first_new = e->fn->insts.count;
    Value result = run_recipe(e, recipe, value, depth);
    if (result == SETTLED && first_new == e->fn->insts.count)
        return;
    e->has_changed = true;
    if (result == DELETED)
        ir_remove(e->fn, value);
    else if (result != SETTLED && result != value)
        replace(e, value, result);
    expand_new_values(e, first_new, depth);
    if (result == value)
        expand_value(e, value, depth + 1);
}

/* `x`, or if it is a comparison with no cover as a value, what computes it in its place. */
static Value as_value(Expander *e, Value x, unsigned depth) {
    if (!is_comparison(e, x))
        return x;
    Operation o = operation_of(e, x);
    if (covers_shape(e, shape_of(e, &o), o.y))
        return x;
    Value value = map_get(&e->value_of, x);
    if (!value) {
        Value first_new = e->fn->insts.count;
        value = run_recipe(e, derive_comparison, x, depth);
        map_put(e->scratch, &e->value_of, x, value);
        e->has_changed = true;
        expand_new_values(e, first_new, depth);
    }
    return as_value(e, ir_resolve(e->fn, value), depth + 1);
}

static void make_operands_values(Expander *e, Value user, unsigned depth) {
    Op op = ir_op(e->fn, user);
    uint32_t first = op == OP_BRANCH || op == OP_IF_THEN_ELSE;
    for (uint32_t i = first; i < ir_inst(e->fn, user)->arg_count; i++) {
        Value operand = ir_arg(e->fn, user, i);
        if (is_comparison(e, operand))
            set_operand(e, user, i, as_value(e, operand, depth));
    }
}

static void expand_value(Expander *e, Value value, unsigned depth) {
    if (ir_op(e->fn, value) != OP_PHI)
        make_operands_values(e, value, depth);
    apply(e, dispatch, value, depth);
}

/* The list of phis may grow meanwhile. A split phi comes before its halves. */
static void finish_waiting_values(Expander *e) {
    VEC_FOR_EACH (alloca, &e->allocas)
        apply(e, expand_alloca, *alloca, 0);
    for (uint32_t i = 0; i < e->phis.count; i++) {
        Value phi = e->phis.items[i];
        make_operands_values(e, phi, 0);
        if (!has_bank(e, mode_of(e, phi)))
            fill_split_phi(e, phi);
    }
    VEC_FOR_EACH (shell, &e->shells)
        ir_remove(e->fn, *shell);
    e->allocas.count = e->phis.count = e->shells.count = 0;
}

static void lower_switches(Expander *e) {
    BlockId end = e->fn->blocks.count;
    for (BlockId block = ENTRY_BLOCK; block < end; block++) {
        const Block *from = ir_block(e->fn, block);
        if (!from->is_removed && ir_op(e->fn, from->last) == OP_SWITCH)
            lower_switch(e, from->last);
    }
}

/* Taken beforehand, since recipes move instructions between blocks. */
static IndexVec list_values(Expander *e) {
    IndexVec order = cfg_order(e->fn, e->scratch), values = {0};
    VEC_RESERVE(e->scratch, &values, e->fn->insts.count);
    VEC_FOR_EACH (block, &order)
        FOR_EACH_INST (value, e->fn, *block)
            values.items[values.count++] = value;
    return values;
}

static void expand_all(Expander *e, IndexVec values) {
    VEC_FOR_EACH (value, &values)
        if (is_present(e, *value))
            expand_value(e, *value, 0);
    finish_waiting_values(e);
    if (e->has_lost_edges)
        cfg_remove_unreachable(e->fn, e->scratch);
    e->has_lost_edges = false;
}

/* Unlike the optimizer's numbering it never folds, so whatever had a cover keeps it. */
static void merge_repeated_values(Expander *e) {
    Func *fn = e->fn;
    const DomTree *dom = dom_build(e->scratch, fn);
    ValueTable table = value_table_new(e->scratch, fn, dom);
    VEC_FOR_EACH (block, &dom->order)
        FOR_EACH_INST (value, fn, *block)
            if (op_is(ir_op(fn, value), OPF_PURE))
                ir_replace(fn, value, value_table_intern(&table, value));
}

void expand_func(Operations *operations, Func *fn, Arena *scratch) {
    const Module *module = fn->module;
    Expander e = {.operations = operations,
                  .fn = fn,
                  .scratch = scratch,
                  .target = module->target,
                  .layout = module_layout(module),
                  .options = &module->options,
                  .word = module_layout(module)->word_mode};
    if (is_paired(&e, e.word))
        e.word = mode_int(mode_bits(e.word) / 2);
    load_stack_parameters(&e);
    align_locals_by_hand(&e);
    guard_stack(&e);
    lower_switches(&e);
    cfg_remove_unreachable(fn, scratch);
    inline_square_roots(&e);
    look_up_thread_data(&e);
    if (e.target->machine->grammar.longest_chain)
        order_count_uses(&e);
    expand_all(&e, list_values(&e));
    if (e.has_changed && e.options->level > 0)
        merge_repeated_values(&e);
    expand_all(&e, place_extensions(&e));
    if (e.has_changed)
        remove_dead_code(fn, scratch);
    for (unsigned round = 0; e.has_joins && round < 2 && bypass_half_used_joins(&e); round++)
        remove_dead_code(fn, scratch);
}
