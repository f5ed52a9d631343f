/* square_roots.c: a call of sqrt becomes the target's instruction. Only where that gives a NaN
 * is the library still called, to set errno. */
#include "abi/abi.h"
#include "back/expand/recipes.h"

static bool is_library_root(const Expander *e, Value call, Mode mode) {
    const Func *fn = e->fn;
    if (ir_op(fn, call) != OP_CALL || ir_inst(fn, call)->arg_count != 2 ||
        ir_op(fn, ir_arg(fn, call, 0)) != OP_SYMBOL || mode_of(e, ir_arg(fn, call, 1)) != mode ||
        ir_inst(fn, call)->signature->result_count != 1)
        return false;
    const Symbol *callee = module_symbol(fn->module, ir_inst(fn, ir_arg(fn, call, 0))->index);
    const char *name = name_text(&fn->module->context->names, callee->name);
    const Mode *modes = e->layout->scalar_mode;
    return !(callee->flags & SYMF_DEFINED) &&
           ((mode == modes[SCALAR_DOUBLE] && strcmp(name, "sqrt") == 0) ||
            (mode == modes[SCALAR_FLOAT] && strcmp(name, "sqrtf") == 0));
}

static void inline_root(Expander *e, Value result, Value call) {
    Func *fn = e->fn;
    Mode mode = mode_of(e, result);
    Value x = ir_arg(fn, call, 1);
    Value callee = ir_arg(fn, call, 0);
    e->b = build_before(fn, call);
    BlockId head = e->b.block;
    Value root = emit_unary(e, OP_SQRT, x);
    Fork fork = fork_begin(e, emit_test(e, OP_UNORDERED, root, root));
    ir_inst(fn, ir_block(fn, head)->last)->flags |= INST_UNLIKELY;
    fork_else(e, &fork, abi_routine_call(&e->b, callee, mode, &x, 1, true));
    ir_replace(fn, result, fork_end(e, &fork, root));
    ir_remove(fn, call);
}

void inline_square_roots(Expander *e) {
    if (e->options->level == 0 || e->options->for_size || !e->options->has_standard_library)
        return;
    for (Value value = 1, end = e->fn->insts.count; value < end; value++) {
        Mode mode = e->fn->insts.items[value].mode;
        if (e->fn->insts.items[value].op == OP_PROJECT && mode_is_float(mode) &&
            is_present(e, value) && is_library_root(e, ir_arg(e->fn, value, 0), mode) &&
            covers(e, OP_SQRT, mode))
            inline_root(e, value, ir_arg(e->fn, value, 0));
    }
}
