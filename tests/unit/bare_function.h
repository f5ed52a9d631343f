/* bare_function.h: an empty function, for a machine that has nothing but a data layout. */
#ifndef TESTS_BARE_FUNCTION_H
#define TESTS_BARE_FUNCTION_H

#include "ir/build.h"

static inline Func *bare_function(Context *context) {
    static const Machine machine = {
        .layout = {.unit_bits = 8, .pointer_mode = MODE_I64, .scalar_mode[SCALAR_INT] = MODE_I32}};
    static const Bank bank = {.mode = MODE_I64};
    static const Target target = {.machine = &machine, .banks = &bank};
    static const Signature signature = {0};
    Module *module = module_new(context, &target, (CodeOptions){0});
    SymbolId symbol = module_named_symbol(module, name_of(&context->names, "f"), SYMBOL_FUNCTION);
    return func_new(module, symbol, &signature);
}

#endif
