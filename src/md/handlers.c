/* handlers.c: define_handler. */
#include "md/generator.h"

static void read_handler(Generator *gen, const Sexp *directive) {
    static const char *const kinds[] = {"signal", "interrupt", NULL};
    Handler *handler = &gen->machine.convention.handlers[gen_keyword(gen, directive, 1, kinds)];
    sexp_check_clauses(gen->context, directive, 2,
                       (const char *[]){"enter", "leave", "pushed", NULL});
    if (handler->leave)
        diag_error(gen->context, directive->loc, "this kind of handler is defined twice");
    handler->enter = gen_lines(gen, sexp_find(directive, "enter"));
    handler->leave = gen_lines(gen, sexp_find(directive, "leave"));
    if (!handler->leave)
        diag_error(gen->context, directive->loc, "define_handler needs (leave \"LINE\"...)");
    const Sexp *pushed = sexp_find(directive, "pushed");
    handler->pushed_size = pushed ? (uint8_t)gen_integer(gen, pushed, 1, 0, UINT8_MAX) : 0;
}

void gen_read_handlers(Generator *gen) {
    VEC_FOR_EACH (directive, &gen->directives)
        if (sexp_is(*directive, "define_handler"))
            read_handler(gen, *directive);
}
