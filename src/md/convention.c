/* convention.c: refuses an ABI and a frame under which no call could work. */
#include "md/generator.h"

typedef struct {
    Generator *gen;
    const Sexp *abi, *frame;
    RegSet kept; /* the callee-saved registers that may not carry values */
} Convening;

static const char *register_name(const Generator *gen, HardReg reg) {
    return gen->strings.items + gen->registers.items[reg].name;
}

/* Why the register can't carry a value between functions, or null. */
static const char *other_duty(const Convening *c, HardReg reg) {
    const Generator *gen = c->gen;
    const Machine *machine = &gen->machine;
    if (gen->registers.items[reg].is_constant)
        return "is a constant";
    if (reg == machine->stack_pointer)
        return "is the stack pointer";
    if (reg == machine->frame_pointer)
        return "is the frame pointer";
    if (reg == machine->link_register)
        return "holds the return address";
    return regset_has(c->kept, reg) ? "is callee-saved" : NULL;
}

static void check_lists(const Convening *c, const char *head, const RegisterLists *lists) {
    RegSet seen = {0};
    for (const RegisterList *list = lists->lists; list != lists->lists + lists->count; list++) {
        for (unsigned i = 0; i < list->count; i++) {
            HardReg reg = list->registers[i];
            const char *duty = regset_has(seen, reg) ? "is listed twice" : other_duty(c, reg);
            regset_add(&seen, reg);
            if (!duty)
                continue;
            const Sexp *clause = sexp_find(c->abi, head);
            diag_error(c->gen->context, (clause ? clause : c->abi)->loc,
                       "'%s' cannot carry %s: it %s", register_name(c->gen, reg), head, duty);
            const Sexp *saved = sexp_find(c->abi, "callee_saved");
            if (saved && regset_has(c->gen->machine.callee_saved, reg))
                diag_note(c->gen->context, saved->loc, "take it out of one list or the other");
        }
    }
}

static void check_pointer(const Convening *c, const Sexp *directive, const char *head,
                          HardReg reg) {
    const Generator *gen = c->gen;
    const Sexp *clause = sexp_find(directive, head);
    if (!clause || reg == NO_REG)
        return;
    const Register *info = &gen->registers.items[reg];
    if (info->is_constant)
        diag_error(gen->context, clause->loc, "'%s' is a constant, so it cannot be the %s",
                   register_name(gen, reg), head);
    else if (gen->banks.items[info->bank].mode == MODE_I1)
        diag_error(gen->context, clause->loc, "'%s' is a flag, so it cannot be the %s",
                   register_name(gen, reg), head);
    else if (directive == c->frame && reg == gen->machine.link_register)
        diag_error(gen->context, clause->loc,
                   "'%s' holds the return address, so it cannot be the %s", register_name(gen, reg),
                   head);
}

void gen_check_convention(Generator *gen) {
    const Machine *machine = &gen->machine;
    Convening c = {gen, gen_find_directive(gen, "define_abi"),
                   gen_find_directive(gen, "define_frame"), machine->callee_saved};
    if (!c.abi || !c.frame)
        return;
    check_pointer(&c, c.frame, "stack_pointer", machine->stack_pointer);
    check_pointer(&c, c.frame, "frame_pointer", machine->frame_pointer);
    check_pointer(&c, c.abi, "return_address", machine->link_register);
    check_lists(&c, "results", &machine->convention.results);
    const Sexp *saved = sexp_find(c.abi, "saved_arguments");
    if (saved && gen_keyword(gen, saved, 1, (const char *const[]){"refused", "allowed", NULL}) == 1)
        c.kept = (RegSet){0};
    check_lists(&c, "arguments", &machine->convention.arguments);
}
