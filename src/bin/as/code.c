/* code.c: the octets of an instruction whose form is settled, and the fixups that they need. */
#include "bin/as/assembler.h"

/* The layout of an entry with certain cases. Finding it costs more than filling it. */
typedef struct KeptLayout {
    IsaLayout layout;
    uint16_t ids[ISA_MAX_ARGS];
    IsaId entry;
    uint32_t cases[ISA_MAX_ARGS]; /* each with the index of its first argument */
} KeptLayout;

typedef struct {
    const KeptLayout *kept;
    IsaCode code;
    unsigned unknown; /* a bit for each argument that is not known */
} Encoding;

static const KeptLayout *layout_of(Assembler *as, const IsaInst *inst) {
    const Target *target = as->target;
    uint16_t ids[ISA_MAX_ARGS];
    uint32_t cases[ISA_MAX_ARGS] = {0};
    uint64_t hash = inst->entry;
    isa_arg_operands(target, inst, ids);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        if (target->isa_operands[ids[i]].kind == TYPE_CHOICE) {
            cases[i] = (uint32_t)inst->args[i].number * ISA_MAX_ARGS + inst->args[i].term;
            hash = hash * 0x9e3779b97f4a7c15 + cases[i];
        }
    }
    uint32_t number = map_get(&as->layout_of_cases, hash);
    KeptLayout *kept = number ? as->layouts.items[number - 1] : NULL;
    if (kept && kept->entry == inst->entry && memcmp(kept->cases, cases, sizeof cases) == 0)
        return kept;
    kept = ARENA_RAW(as->arena, KeptLayout, 1);
    kept->entry = inst->entry;
    memcpy(kept->ids, ids, sizeof ids);
    memcpy(kept->cases, cases, sizeof cases);
    isa_lay_out(target, inst, &kept->layout);
    VEC_PUSH(as->arena, &as->layouts, kept);
    map_put(as->arena, &as->layout_of_cases, hash, as->layouts.count);
    return kept;
}

static void encode(Assembler *as, const IsaInst *inst, Encoding *encoding) {
    const Target *target = as->target;
    uint64_t fields[ISA_MAX_ARGS];
    encoding->kept = layout_of(as, inst);
    encoding->unknown = 0;
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const IsaOperand *operand = &target->isa_operands[encoding->kept->ids[i]];
        fields[i] = 0;
        if (is_unknown(operand, inst->args[i]))
            encoding->unknown |= 1U << i;
        else if (operand->kind != TYPE_CHOICE)
            isa_field_of(target, operand, inst->args[i].number, (IsaSite){0}, &fields[i]);
    }
    isa_encode(target, &encoding->kept->layout, inst, fields, &encoding->code);
}

/* Its position is from the start of the code. Its field is null after an error. */
static Fixup fixup_of(Assembler *as, const Encoding *encoding, unsigned arg, IsaValue value,
                      SourceLoc loc) {
    const Target *target = as->target;
    IsaField shape = {.operand = encoding->kept->ids[arg]};
    const IsaOperand *operand = &target->isa_operands[shape.operand];
    unsigned place = isa_field_shape(&encoding->kept->layout, &encoding->code, arg, &shape);
    shape.function = (uint16_t)value_take_function(as, &value);
    Fixup fixup = {.position.offset = place,
                   .loc = loc,
                   .field = isa_find_field(target, &shape),
                   .value = value};
    if (operand->base != ISA_ABSOLUTE)
        fixup.base = (int8_t)((operand->base == ISA_FROM_NEXT ? encoding->code.size : 0) - place);
    const IsaFunction *function = &target->isa_functions[shape.function];
    if (!fixup.field)
        as_error(as, loc, "%sx%s cannot be operand '%s'", target_text(target, function->before),
                 target_text(target, function->after), target_text(target, operand->name));
    return fixup;
}

/* Our own linker needs no marker. */
static void note_shortening(Assembler *as, const IsaField *field) {
    if (as->target->isa_relocations[field->relocation].shortenings.count &&
        section_is_of_function(&current_section(as)->header)) {
        as->shrink_count++;
        current_section(as)->may_shrink = true;
    }
}

/* The system's linker does. */
static bool lets_linker_shrink(Assembler *as, const IsaField *field) {
    const Target *target = as->target;
    if (!target->machine->triple || !target->isa_relocations[field->relocation].marker ||
        as->flags & ISA_FLAG_FIXED_SIZE || as->is_laid_out)
        return false;
    as->shrink_count++;
    return current_section(as)->may_shrink = true;
}

void code_add_fixup(Assembler *as, Fixup fixup) {
    Position start = section_position(as);
    fixup.position = (Position){start.piece, start.offset + fixup.position.offset};
    note_shortening(as, fixup.field);
    fixup.may_shrink = lets_linker_shrink(as, fixup.field);
    VEC_PUSH(as->arena, &as->fixups, fixup);
}

void code_write(Assembler *as, const IsaInst *inst, const char *const *places) {
    Encoding encoding;
    encode(as, inst, &encoding);
    for (unsigned rest = encoding.unknown; rest; rest &= rest - 1) {
        unsigned i = (unsigned)__builtin_ctz(rest);
        Fixup fixup =
            fixup_of(as, &encoding, i, inst->args[i], places ? loc_of(as, places[i]) : as->loc);
        if (fixup.field)
            code_add_fixup(as, fixup);
    }
    size_t length = (size_t)encoding.code.size * current_unit(as);
    memcpy(section_extend(as, length), encoding.code.octets, length);
    if (as->target->isa_entries[inst->entry].skips) {
        Position end = section_position(as);
        as->pieces.items[end.piece].skip_end = end.offset * current_unit(as);
    }
}

BranchCode code_of_branch(Assembler *as, const IsaInst *inst) {
    Encoding encoding;
    encode(as, inst, &encoding);
    unsigned label = (unsigned)__builtin_ctz(encoding.unknown);
    BranchCode form = {.size = (uint8_t)encoding.code.size,
                       .operand = encoding.kept->ids[label],
                       .fixup = fixup_of(as, &encoding, label, inst->args[label], as->loc)};
    memcpy(form.octets, encoding.code.octets, sizeof form.octets);
    return form;
}
