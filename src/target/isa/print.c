/* print.c: a decoded instruction as text that assembles to it again. */
#include "target/isa/template.h"

#include <inttypes.h>

typedef struct {
    Buffer *out;
    const Target *target;
    const IsaInst *inst;
    const IsaStyle *style;
} Listing;

static void print_entry(const Listing *l, const IsaEntry *entry, unsigned first_arg, Mode outer);

static void print_immediate(const Listing *l, const IsaOperand *operand, int64_t value) {
    for (uint32_t i = 0; i < operand->names.count; i++) {
        const IsaName *name = &l->target->isa_names[operand->names.first + i];
        if (name->value == value) {
            buffer_text(l->out, target_text(l->target, name->name));
            return;
        }
    }
    bool is_label = operand->base != ISA_ABSOLUTE || operand->is_scaled_label;
    if (is_label && l->style->print_address)
        l->style->print_address(l->style->user, l->out, (uint64_t)value);
    else if (is_label || (!operand->is_signed && value > 1023))
        buffer_printf(l->out, "0x%" PRIx64, (uint64_t)value);
    else
        buffer_int(l->out, value);
}

static void print_arg(const Listing *l, const IsaOperand *operand, IsaValue arg, Mode mode) {
    const Target *target = l->target;
    if (operand->kind == TYPE_CHOICE) {
        print_entry(l, &target->isa_entries[arg.number], arg.term, mode);
    } else if (operand->kind == TYPE_REGISTER) {
        const Register *reg = &target->registers[arg.number];
        Text spelling = reg->spelling[mode ? mode : target->banks[reg->bank].mode];
        const IsaName *name = isa_register_name(target, operand->names, (unsigned)arg.number);
        buffer_text(l->out, target_text(target, name       ? name->name
                                                : spelling ? spelling
                                                           : reg->name));
    } else {
        print_immediate(l, operand, arg.number);
    }
}

static void print_entry(const Listing *l, const IsaEntry *entry, unsigned first_arg, Mode outer) {
    for (const char *at = target_text(l->target, entry->syntax); *at;) {
        unsigned index;
        if (isa_read_operand(&at, &index))
            print_arg(l, isa_operand(l->target, entry, index), l->inst->args[first_arg + index],
                      isa_operand_mode(l->target, entry, index, outer));
        else
            buffer_char(l->out, *at++);
    }
}

static bool is_preferred(const Listing *l, IsaId id) {
    const IsaEntry *entry = &l->target->isa_entries[id];
    if (l->style->avoids_aliases)
        return id == l->inst->encoding;
    return !entry->words.count && !entry->is_hidden;
}

void isa_print(Buffer *out, const Target *target, const IsaInst *inst, const IsaStyle *style) {
    Listing l = {out, target, inst, style ? style : &(IsaStyle){0}};
    IsaRange spellings = target->isa_entries[inst->entry].spellings;
    IsaInst spelled;
    for (uint32_t i = 0; i < spellings.count && l.inst == inst; i++) {
        IsaSpelling spelling = target->isa_spellings[spellings.first + i];
        if (is_preferred(&l, spelling.entry) && isa_respell(target, inst, spelling, &spelled) &&
            isa_fit(target, NULL, &spelled, 0).grade == FIT_GOOD)
            l.inst = &spelled;
    }
    print_entry(&l, &target->isa_entries[l.inst->entry], 0, MODE_VOID);
}
