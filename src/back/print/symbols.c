/* symbols.c: names, and the directives that functions and data have in common. */
#include "back/print/printer.h"

#include "target/isa/reader.h"

#include <ctype.h>

/* An asm label may carry a version after "@", so that stays bare. */
static bool needs_quotes(const char *name) {
    if (isdigit((unsigned char)name[0]) || name[0] == '$')
        return true;
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        if (!isalnum(*c) && *c != '_' && *c < 0x80 && !strchr(".$@", *c))
            return true;
    return false;
}

/* Where a syntax takes a register or an address, the bare name would be the register. */
static bool is_register_name(const Target *target, const char *name) {
    const IsaWordSlot *word =
        target->machine->isa.has_encodings ? isa_find_word(target, name, strlen(name)) : NULL;
    return word && word->reg != NO_REG;
}

void print_symbol(Printer *p, SymbolId id) {
    const Names *names = &p->module->context->names;
    Name name = module_symbol(p->module, id)->name;
    if (name == NO_NAME) {
        print_text(p, p->syntax->label_prefix);
        buffer_char(p->out, 'C');
        buffer_int(p->out, id);
    } else if (needs_quotes(name_text(names, name)) ||
               is_register_name(p->target, name_text(names, name))) {
        buffer_printf(p->out, "\"%s\"", name_text(names, name));
    } else {
        buffer_append(p->out, name_text(names, name), name_length(names, name));
    }
}

void print_addend(Printer *p, int64_t addend) {
    if (addend > 0)
        buffer_char(p->out, '+');
    if (addend != 0)
        buffer_int(p->out, addend);
}

void print_binding(Printer *p, SymbolId id) {
    static const uint8_t visibilities[] = {[VISIBILITY_HIDDEN] = STV_HIDDEN,
                                           [VISIBILITY_PROTECTED] = STV_PROTECTED,
                                           [VISIBILITY_INTERNAL] = STV_INTERNAL};
    const Symbol *symbol = module_symbol(p->module, id);
    if (symbol->linkage == LINKAGE_PRIVATE || symbol->linkage == LINKAGE_INTERNAL)
        return;
    bool is_here = symbol->flags & SYMF_DEFINED || symbol->alias_of;
    bool is_requested = !is_here && symbol->flags & SYMF_USED;
    if (symbol->linkage == LINKAGE_WEAK)
        p->write->binding(p, id, STB_WEAK);
    else if (is_requested || (is_here && symbol->linkage != LINKAGE_INLINE))
        p->write->binding(p, id, STB_GLOBAL);
    if (symbol->visibility != VISIBILITY_DEFAULT)
        p->write->visibility(p, id, visibilities[symbol->visibility]);
}

void print_alignment(Printer *p, uint32_t align, uint32_t max_padding) {
    if (align > 1)
        p->write->align(p, align, max_padding);
}

void print_section(Printer *p, const char *name, const char *suffix, const char *flags,
                   const char *type, uint32_t entry_size) {
    if (suffix)
        name = arena_printf(&p->module->context->arena, "%s.%s", name, suffix);
    p->write->section(p, (AsSection){name, flags, type, NULL, entry_size});
}

bool is_scaled_code(const Printer *p, SymbolId id) {
    return p->target->machine->isa.code_pointer &&
           module_symbol(p->module, id)->kind != SYMBOL_DATA;
}

static bool transfers_control(const PatternNode *node) {
    for (unsigned left = 1; left; left += node++->count - 1U)
        if (node->op == OP_PC || node->op == OP_CALL || op_is(node->op, OPF_ENDS))
            return true;
    return false;
}

bool is_code_pointer(const Printer *p, const MInst *inst, const MOperand *operand) {
    const Target *target = p->target;
    return operand->kind == MO_SYMBOL && is_scaled_code(p, operand->id) &&
           (inst->kind != MI_FORM ||
            !transfers_control(&target->patterns[target->forms[inst->form].meaning]));
}

void print_code_pointer(Printer *p, SymbolId id, int64_t addend) {
    const IsaFunction *function = &p->target->isa_functions[p->target->machine->isa.code_pointer];
    print_text(p, function->before);
    print_symbol(p, id);
    print_addend(p, code_addend(p, addend));
    print_text(p, function->after);
}
