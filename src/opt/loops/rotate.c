/* rotate.c: loop rotation. A small header that tests for the exit is copied to the preheader, so
 * that the original becomes the bottom of the loop, and each trip takes one branch and no jump.
 *
 * The header's values now have two definitions, so they become variables, and one sweep at the end
 * mends their uses. Each loop is rotated at most once. */
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/variables.h"
#include "opt/cost.h"
#include "opt/loops/nest.h"
#include "opt/passes_loop.h"

enum { MAX_HEADER_COST = 12, MAX_HEADER_LENGTH = 64 };

typedef struct {
    Nest nest;
    Variables *vars;
    Var *var_of; /* by value, below `original_count` */
    Value original_count;
} Rotator;

static bool is_cheap_to_copy(const Func *fn, BlockId block) {
    uint32_t cost = 0, length = 0;
    FOR_EACH_INST (value, fn, block) {
        cost += cost_of_inst(fn, value);
        if (cost > MAX_HEADER_COST || ++length > MAX_HEADER_LENGTH || ir_op(fn, value) == OP_ASM)
            return false;
    }
    return true;
}

/* Whether all that it computes is constant on the first trip, so that the copy leaves no code. */
static bool folds_on_entry(const Func *fn, BlockId header, BlockId preheader) {
    uint32_t entry = cfg_pred_index(fn, header, preheader);
    FOR_EACH_INST (value, fn, header) {
        Op op = ir_op(fn, value);
        if (op != OP_PHI && op != OP_BRANCH && !op_is(op, OPF_PURE))
            return false;
        for (uint32_t i = 0; op != OP_PHI && i < ir_inst(fn, value)->arg_count; i++) {
            Value arg = ir_arg(fn, value, i);
            bool is_own = ir_inst(fn, arg)->block == header;
            if (is_own && ir_op(fn, arg) != OP_PHI)
                continue;
            if (ir_op(fn, is_own ? ir_arg(fn, arg, entry) : arg) != OP_CONST)
                return false;
        }
    }
    return true;
}

static bool should_rotate(const Nest *nest, LoopId loop) {
    const Func *fn = nest->fn;
    BlockId header = nest_loop(nest, loop)->header;
    if (ir_op(fn, ir_block(fn, header)->last) != OP_BRANCH || !nest_is_exiting(nest, loop, header))
        return false;
    BlockId latch = nest_latch(nest, loop);
    if (latch && ir_op(fn, ir_block(fn, latch)->first) == OP_JUMP &&
        ir_block(fn, latch)->preds.count == 1)
        latch = ir_block(fn, latch)->preds.items[0];
    if (latch && nest_is_exiting(nest, loop, latch))
        return false;
    return fn->module->options.for_size ? folds_on_entry(fn, header, nest_preheader(nest, loop))
                                        : is_cheap_to_copy(fn, header);
}

static Value value_in(Rotator *r, Value value, BlockId block) {
    Var var = value < r->original_count ? r->var_of[value] : 0;
    return var ? vars_read(r->vars, var, block) : value;
}

/* Where an extension takes another register, a phi of it would be a second counter. */
static bool is_better_repeated(const Rotator *r, Value value, BlockId block) {
    const Func *fn = r->nest.fn;
    Op op = ir_op(fn, value);
    return (op == OP_ZERO_EXTEND || op == OP_SIGN_EXTEND) && value < r->original_count &&
           r->var_of[value] && ir_inst(fn, value)->block != block &&
           target_is_narrow(fn->module->target);
}

static Value repeat_extension(Rotator *r, Value extension, Value place) {
    Func *fn = r->nest.fn;
    Value source = value_in(r, ir_arg(fn, extension, 0), ir_inst(fn, place)->block);
    Builder b = build_before(fn, place);
    return build_raw(&b, ir_op(fn, extension), ir_mode(fn, extension), &source, 1);
}

static void mend_operands(Rotator *r, Value user) {
    Func *fn = r->nest.fn;
    BlockId block = ir_inst(fn, user)->block;
    for (uint32_t i = 0; i < ir_inst(fn, user)->arg_count; i++) {
        BlockId at = ir_op(fn, user) == OP_PHI ? ir_block(fn, block)->preds.items[i] : block;
        Value arg = ir_arg(fn, user, i);
        Value place = ir_op(fn, user) == OP_PHI ? ir_block(fn, at)->last : user;
        arg =
            is_better_repeated(r, arg, at) ? repeat_extension(r, arg, place) : value_in(r, arg, at);
        ir_args(ir_inst(fn, user))[i] = arg;
    }
}

static void copy_header(Rotator *r, BlockId header, BlockId preheader) {
    Func *fn = r->nest.fn;
    uint32_t entry = cfg_pred_index(fn, header, preheader);
    ir_remove(fn, ir_block(fn, preheader)->last);
    FOR_EACH_INST (value, fn, header) {
        Value copy;
        if (ir_op(fn, value) == OP_PHI) {
            copy = value_in(r, ir_arg(fn, value, entry), preheader);
        } else {
            copy = ir_clone(fn, fn, value);
            ir_insert(fn, preheader, 0, copy);
            mend_operands(r, copy);
        }
        Var var = r->var_of[value] = vars_declare(r->vars, ir_mode(fn, value));
        vars_write(r->vars, var, preheader, copy);
        vars_write(r->vars, var, header, value);
    }
}

static void rotate(Rotator *r, BlockId header, BlockId preheader) {
    Func *fn = r->nest.fn;
    copy_header(r, header, preheader);
    cfg_remove_edge(fn, preheader, header);
    VEC_FOR_EACH (succ, &ir_block(fn, header)->succs) {
        uint32_t index = cfg_pred_index(fn, *succ, header);
        cfg_add_edge(fn, preheader, *succ);
        FOR_EACH_PHI (phi, fn, *succ)
            ir_push_arg(fn, phi, ir_arg(fn, phi, index));
    }
}

bool rotate_loops(Func *fn, Arena *scratch) {
    Rotator r;
    if (!nest_prepare(&r.nest, fn, scratch))
        return false;
    IndexVec chosen = {0};
    for (LoopId loop = 1; loop < nest_end(&r.nest); loop++)
        if (should_rotate(&r.nest, loop))
            VEC_PUSH(scratch, &chosen, loop);
    if (!chosen.count)
        return false;

    r.vars = vars_new(scratch, fn);
    r.original_count = fn->insts.count;
    r.var_of = ARENA_ARRAY(scratch, Var, r.original_count);
    /* In this order, whatever a header uses is already a variable if it is ever to be one. */
    VEC_FOR_EACH (loop, &chosen)
        rotate(&r, nest_loop(&r.nest, *loop)->header, nest_preheader(&r.nest, *loop));
    for (Value value = 1; value < r.original_count; value++)
        if (ir_inst(fn, value)->block)
            mend_operands(&r, value);
    vars_finish(r.vars);
    return true;
}
