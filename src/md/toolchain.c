/* toolchain.c: define_toolchain, which says how to run the system's tools:
 *
 *   (define_toolchain
 *     (assembler "FLAG"...) (assembler_pic "FLAG"...) (linker "FLAG"...)
 *     (dynamic_linker "PATH") (emulator "PROGRAM" "FLAG"...)
 *     (siblings "OPTION" "TARGET"...) (headers "DIRECTORY")) */
#include "md/generator.h"

static void read_toolchain(Generator *gen) {
    static const char *const clauses[] = {"assembler", "assembler_pic", "linker",  "dynamic_linker",
                                          "emulator",  "siblings",      "headers", NULL};
    const Sexp *directive = gen_find_directive(gen, "define_toolchain");
    if (!directive)
        return;
    sexp_check_clauses(gen->context, directive, 1, clauses);
    Toolchain *toolchain = &gen->machine.toolchain;
    toolchain->assembler_flags = gen_words(gen, directive, "assembler");
    toolchain->assembler_pic_flags = gen_words(gen, directive, "assembler_pic");
    toolchain->linker_flags = gen_words(gen, directive, "linker");
    toolchain->dynamic_linker = gen_words(gen, directive, "dynamic_linker");
    toolchain->emulator = gen_words(gen, directive, "emulator");
    toolchain->siblings = gen_words(gen, directive, "siblings");
    toolchain->headers = gen_words(gen, directive, "headers");
    const Sexp *siblings = sexp_find(directive, "siblings");
    if (siblings && siblings->count % 2 == 0)
        diag_error(gen->context, siblings->loc, "expected pairs of an option and a target");
}

void gen_read_toolchain(Generator *gen) {
    gen_read_cases(gen, "define_toolchain", read_toolchain);
}
