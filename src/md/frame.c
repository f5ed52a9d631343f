/* frame.c: define_frame. */
#include "md/generator.h"

static HardReg read_pointer(Generator *gen, const Sexp *directive, const char *head) {
    const Sexp *clause = sexp_find(directive, head);
    if (!clause) {
        diag_error(gen->context, directive->loc, "define_frame needs (%s REGISTER)", head);
        return NO_REG;
    }
    const Sexp *name = sexp_item(gen->context, clause, 1, "a register");
    return name ? gen_register(gen, name) : NO_REG;
}

void gen_read_frame(Generator *gen) {
    static const char *const clauses[] = {"stack_pointer", "frame_pointer", "grows",        "align",
                                          "red_zone",      "top_offset",    "shadow_stack", NULL};
    static const char *const directions[] = {"down", NULL};
    Machine *machine = &gen->machine;
    FrameRules *rules = &machine->frame;
    rules->stack_align = machine->layout.mode_align[machine->layout.word_mode];
    const Sexp *directive = gen_find_directive(gen, "define_frame");
    if (!directive)
        return;
    sexp_check_clauses(gen->context, directive, 1, clauses);
    machine->stack_pointer = read_pointer(gen, directive, "stack_pointer");
    machine->frame_pointer = read_pointer(gen, directive, "frame_pointer");
    if (machine->stack_pointer != NO_REG && machine->stack_pointer == machine->frame_pointer)
        diag_error(gen->context, directive->loc, "the frame pointer cannot be the stack pointer");
    if (machine->stack_pointer != NO_REG && machine->frame_pointer != NO_REG)
        rules->is_pointer_apart = gen->registers.items[machine->stack_pointer].bank !=
                                  gen->registers.items[machine->frame_pointer].bank;
    if (sexp_find(directive, "top_offset"))
        rules->top_offset = (uint8_t)gen_integer(gen, sexp_find(directive, "top_offset"), 1, 0, 16);
    if (sexp_find(directive, "grows"))
        gen_keyword(gen, sexp_find(directive, "grows"), 1, directions);
    if (sexp_find(directive, "red_zone"))
        rules->red_zone = (uint16_t)gen_integer(gen, sexp_find(directive, "red_zone"), 1, 0, 4096);
    rules->has_shadow_stack = sexp_find(directive, "shadow_stack") != NULL;
    rules->stack_align = gen_alignment(gen, directive, "align", rules->stack_align);
    if (machine->link_register == NO_REG)
        rules->return_address_size = machine->layout.mode_size[machine->layout.pointer_mode];
}
