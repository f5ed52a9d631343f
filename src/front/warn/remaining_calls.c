/* remaining_calls.c: the attributes `error` and `warning`, which are about the calls that the
 * optimizer leaves. */
#include "front/front.h"
#include "ir/ir.h"

static void check_call(const Func *fn, Value call) {
    const Module *module = fn->module;
    const Inst *callee = ir_inst(fn, ir_arg(fn, call, 0));
    if (callee->op != OP_SYMBOL)
        return;
    Context *context = module->context;
    SourceLoc loc = ir_inst(fn, call)->loc;
    const char *name = name_text(&context->names, module_symbol(module, callee->index)->name);
    Name message;
    if ((message = map_get(&module->forbidden_calls, callee->index)))
        diag_error(context, loc, "call of '%s': %s", name, name_text(&context->names, message));
    else if ((message = map_get(&module->discouraged_calls, callee->index)))
        diag_warning(context, loc, "attribute-warning", "call of '%s': %s", name,
                     name_text(&context->names, message));
}

static void check_calls(const Func *fn) {
    FOR_EACH_BLOCK (block, fn)
        FOR_EACH_INST (value, fn, block)
            if (ir_op(fn, value) == OP_CALL || ir_op(fn, value) == OP_TAIL_CALL)
                check_call(fn, value);
}

void front_check_remaining_calls(const Module *module) {
    if (!module->forbidden_calls.count && !module->discouraged_calls.count)
        return;
    for (SymbolId id = 1; id < module->symbols.count; id++)
        if (module_symbol(module, id)->func)
            check_calls(module_symbol(module, id)->func);
}
