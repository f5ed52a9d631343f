/* parser.c: fuzzes the front end, with -Wall and -Wextra, and verifies the IR that it makes. */
#include "harness.h"

#include "ir/debug.h"
#include "ir/verify.h"

/* As in the driver. A few nested macros can make millions of errors. */
enum { ERROR_LIMIT = 100 };

void fuzz_one(Context *context, const uint8_t *data, size_t size) {
    const Target *target = fuzz_target("riscv32");
    diag_set_error_limit(context, ERROR_LIMIT);
    diag_warning_option(context, "all");
    diag_warning_option(context, "extra");
    Preprocessor *pp = fuzz_preprocessor(context, target, data, size);
    Module *module = module_new(context, target, (CodeOptions){0});
    if (size % 2) /* half of the inputs have -g */
        module->debug = ARENA_NEW(&context->arena, DebugInfo);
    front_compile(module, pp, &fuzz_dialect);
    for (SymbolId id = 1; id < module->symbols.count && !diag_error_count(context); id++)
        if (module_symbol(module, id)->func)
            ir_verify(module_symbol(module, id)->func, &context->arena);
    module_free(module);
    pp_free(pp);
}
