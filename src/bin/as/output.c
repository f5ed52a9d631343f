/* output.c: settles each fixup or leaves it to the linker, and lists the symbols. */
#include "bin/as/assembler.h"

typedef struct {
    Assembler *as;
    Object *object;
    uint32_t *section_symbols; /* 0 until one is needed */
} Output;

/* A fixup, with what the layout has made known. */
typedef struct {
    const Fixup *fixup;
    uint32_t section;
    uint64_t place;
    uint8_t *octets;
    Resolved value;
} Patch;

static const char *label_prefix(const Assembler *as) {
    return target_text(as->target, as->target->machine->syntax.label_prefix);
}

static bool is_temporary(const Assembler *as, AsSymbolId id) {
    const char *prefix = label_prefix(as);
    return !symbol_at(as, id)->name || strncmp(name_of_symbol(as, id), prefix, strlen(prefix)) == 0;
}

static bool is_listed(const Assembler *as, AsSymbolId id) {
    const AsSymbol *symbol = symbol_at(as, id);
    if (!symbol->name || symbol->is_superseded)
        return false;
    return symbol->binding != STB_LOCAL ||
           (symbol->state != SYMBOL_IS_UNDEFINED &&
            (as->options.keeps_temporaries || !is_temporary(as, id)));
}

/* An equated symbol takes the place, and if it has none the type and size, of what it names. */
static void describe_equated(Assembler *as, AsSymbol *symbol, ObjectSymbol *out) {
    Resolved value = value_resolve(as, symbol->value);
    while (!value.problem && symbol_at(as, value.plus)->state == SYMBOL_IS_EQUATED) {
        Resolved inner = value_resolve(as, symbol_at(as, value.plus)->value);
        inner.number += value.number;
        value = inner;
    }
    const AsSymbol *base = symbol_at(as, value.plus);
    out->section = value.plus ? section_of_label(as, value.plus) : SECTION_ABSOLUTE;
    out->value = position_address(as, base->position) + (uint64_t)value.number;
    out->type = out->type ? out->type : base->type;
    if (!symbol->size.number && !symbol->size.term && !value.number)
        symbol->size = base->size;
    if (value.problem || value.minus || (!out->section && symbol->binding != STB_LOCAL))
        as_error(as, symbol->loc, "'%s' is no number, and no place in this file", out->name);
}

static uint32_t export_symbol(Output *o, AsSymbolId id) {
    Assembler *as = o->as;
    AsSymbol *symbol = symbol_at(as, id);
    if (!id || symbol->index)
        return symbol->index;
    ObjectSymbol out = {.name = name_of_symbol(as, id),
                        .value = position_address(as, symbol->position),
                        .section = section_of_label(as, id),
                        .binding = symbol->binding,
                        .type = symbol->type,
                        .visibility = symbol->visibility};
    if (!symbol->name || (as->sections.items[out.section].may_shrink && !is_listed(as, id)))
        out.name = label_prefix(as);
    if (symbol->state == SYMBOL_IS_EQUATED) {
        describe_equated(as, symbol, &out);
        if (!out.section)
            return 0;
    } else if (symbol->state == SYMBOL_IS_COMMON) {
        out.section = SECTION_COMMON;
        out.value = (uint64_t)symbol->value.number;
    } else if (symbol->state == SYMBOL_IS_UNDEFINED && out.binding == STB_LOCAL) {
        out.binding = STB_GLOBAL;
    }
    if (out.section < as->sections.count && as->sections.items[out.section].header.flags & SHF_TLS)
        out.type = STT_TLS;
    Resolved size = value_measure(as, symbol->size);
    if (!is_number(size))
        as_error(as, symbol->loc, "the size of '%s' is no number", out.name);
    out.size = (uint64_t)size.number;
    return symbol->index = object_add_symbol(as->context, o->object, out);
}

/* A linker that merges equal entries, or shortens code, must see which one is meant. */
static bool is_replaced_by_section(const Assembler *as, AsSymbolId id, IsaSymbolUse use) {
    uint32_t section = section_of_label(as, id);
    return section && !is_listed(as, id) && use == ISA_SYMBOL_ADDRESS &&
           !(as->sections.items[section].header.flags & SHF_MERGE) &&
           !as->sections.items[section].may_shrink;
}

static uint32_t export_section(Output *o, uint32_t section) {
    if (!o->section_symbols[section])
        o->section_symbols[section] =
            object_add_symbol(o->as->context, o->object,
                              (ObjectSymbol){.name = "", .section = section, .type = STT_SECTION});
    return o->section_symbols[section];
}

static void add_relocation(Output *o, uint32_t section, ObjectRelocation relocation) {
    VEC_PUSH(o->as->arena, &o->object->sections.items[section].relocations, relocation);
}

static void relocate(Output *o, const Patch *patch, const IsaRelocation *relocation, AsSymbolId id,
                     int64_t addend) {
    Assembler *as = o->as;
    if (relocation->number == ISA_UNNUMBERED) {
        as_error(as, patch->fixup->loc, "the target has no relocation for a symbol here");
        return;
    }
    bool is_replaced = is_replaced_by_section(as, id, relocation->use);
    uint32_t index =
        is_replaced ? export_section(o, section_of_label(as, id)) : export_symbol(o, id);
    if (is_replaced)
        addend = (int64_t)((uint64_t)addend + position_address(as, symbol_at(as, id)->position));
    if (relocation->use == ISA_SYMBOL_THREAD_OFFSET || relocation->use == ISA_SYMBOL_THREAD_GOT ||
        relocation->use == ISA_SYMBOL_THREAD_INDEX)
        o->object->symbols.items[index].type = index ? STT_TLS : STT_NOTYPE;
    add_relocation(o, patch->section,
                   (ObjectRelocation){patch->place, addend, relocation->number, index});
    if (patch->fixup->may_shrink)
        add_relocation(o, patch->section,
                       (ObjectRelocation){patch->place, 0, relocation->marker, 0});
}

/* Forward, within a section that may shrink, on a target with a relocation for just that. */
static bool is_distance(Assembler *as, Resolved value, unsigned bits) {
    uint32_t section = section_of_label(as, value.plus);
    return section && section == section_of_label(as, value.minus) && !value.number &&
           position_address(as, symbol_at(as, value.plus)->position) >=
               position_address(as, symbol_at(as, value.minus)->position) &&
           isa_find_data_relocation(as->target, ISA_RELOCATE_DISTANCE, bits, 0);
}

static const char *patch_distance(Output *o, const Patch *patch) {
    Assembler *as = o->as;
    unsigned bits = patch->fixup->bits;
    relocate(o, patch, isa_find_data_relocation(as->target, ISA_RELOCATE_DISTANCE, bits, 0),
             patch->value.plus, 0);
    return isa_relocate(as->target,
                        isa_find_data_relocation(as->target, ISA_RELOCATE_DATA, bits, 0),
                        patch->octets, value_measure(as, patch->fixup->value).number, 0, as->arena);
}

static const char *patch_data(Output *o, const Patch *patch) {
    Assembler *as = o->as;
    const Target *target = as->target;
    Resolved value = patch->value;
    unsigned bits = patch->fixup->bits;
    const IsaRelocation *plain =
        isa_find_data_relocation(target, ISA_RELOCATE_DATA, bits, patch->fixup->function);
    if (plain->function && value.minus)
        return "a relocation takes one symbol, not the difference of two";
    if (is_number(value))
        return isa_relocate(target, plain, patch->octets, value.number, 0, as->arena);
    if (!value.minus) {
        relocate(o, patch, plain, value.plus, value.number);
    } else if (is_distance(as, value, bits)) {
        return patch_distance(o, patch);
    } else if (section_of_label(as, value.minus) == patch->section && bits == 32 &&
               !as->sections.items[patch->section].may_shrink) {
        uint64_t base = position_address(as, symbol_at(as, value.minus)->position);
        relocate(o, patch, isa_find_data_relocation(target, ISA_RELOCATE_RELATIVE, bits, 0),
                 value.plus, (int64_t)((uint64_t)value.number + patch->place - base));
    } else {
        relocate(o, patch, isa_find_data_relocation(target, ISA_RELOCATE_ADD, bits, 0), value.plus,
                 value.number);
        relocate(o, patch, isa_find_data_relocation(target, ISA_RELOCATE_SUBTRACT, bits, 0),
                 value.minus, 0);
    }
    return NULL;
}

/* A field with no relocation, such as a short jump's, binds to the definition at hand. */
static bool is_left_to_linker(const Assembler *as, const IsaField *field, AsSymbolId id) {
    return symbol_is_replaceable(as, id) &&
           (symbol_at(as, id)->binding == STB_WEAK ||
            as->target->isa_relocations[field->relocation].number != ISA_UNNUMBERED);
}

static const char *patch_field(Output *o, const Patch *patch) {
    Assembler *as = o->as;
    const Target *target = as->target;
    const IsaField *field = patch->fixup->field;
    const IsaFunction *function = &target->isa_functions[field->function];
    bool is_relative = target->isa_operands[field->operand].base != ISA_ABSOLUTE;
    Resolved value = patch->value;
    uint64_t number = (uint64_t)value.number - (uint64_t)patch->fixup->base;
    if (value.minus)
        return "an instruction can hold the difference only of two labels of one section";
    /* The system's assembler takes such a number for an address in one place, a distance in
     * another. */
    if (is_relative && !value.plus && target->machine->triple)
        return "expected a label, not a number";
    bool is_known = is_relative ? !field->function && !is_left_to_linker(as, field, value.plus) &&
                                      section_of_label(as, value.plus) == patch->section
                                : !value.plus && !function->is_relative && !function->use;
    if (is_known) {
        uint64_t goal = number + position_address(as, symbol_at(as, value.plus)->position);
        const char *problem =
            isa_fill_field(target, field, patch->octets, (int64_t)goal, patch->place, as->arena);
        if (problem || !is_relative || !as->sections.items[patch->section].may_shrink)
            return problem;
    }
    /* A relocation of several fields is written once, for its first. */
    const IsaRelocation *relocation = &target->isa_relocations[field->relocation];
    if (field == &target->isa_fields[relocation->fields.first])
        relocate(o, patch, relocation, value.plus, (int64_t)number);
    return NULL;
}

/* The linker could never define a local label. */
static const char *check_defined(const Assembler *as, AsSymbolId id) {
    const AsSymbol *symbol = symbol_at(as, id);
    if (!id || symbol->state != SYMBOL_IS_UNDEFINED || symbol->binding != STB_LOCAL ||
        !is_temporary(as, id))
        return NULL;
    return symbol->name
               ? arena_printf(as->arena, "label '%s' is not defined", name_of_symbol(as, id))
               : "there is no label with this number in that direction";
}

static const char *apply_fixup(Output *o, const Fixup *fixup) {
    Assembler *as = o->as;
    Patch patch = {.fixup = fixup,
                   .section = as->pieces.items[fixup->position.piece].section,
                   .place = position_address(as, fixup->position),
                   .value = value_resolve(as, fixup->value)};
    const Section *section = &as->sections.items[patch.section];
    if (!section->image)
        return arena_printf(as->arena, "section '%s' can hold only zeros", section->header.name);
    patch.octets = section->image + patch.place * section->unit;
    const char *problem = patch.value.problem;
    problem = problem ? problem : check_defined(as, patch.value.plus);
    problem = problem ? problem : check_defined(as, patch.value.minus);
    if (problem)
        return problem;
    return fixup->field ? patch_field(o, &patch) : patch_data(o, &patch);
}

static void mark_padding(Output *o) {
    const Assembler *as = o->as;
    VEC_FOR_EACH (piece, &as->pieces) {
        if (!is_trimmed_padding(as, piece))
            continue;
        uint64_t place = piece->address + piece->length / as->sections.items[piece->section].unit;
        add_relocation(o, piece->section,
                       (ObjectRelocation){place, (int64_t)piece->tail_size,
                                          as->target->machine->isa.padding_marker, 0});
    }
}

static int by_offset(const void *a, const void *b) {
    const ObjectRelocation *x = a, *y = b;
    if (x->offset != y->offset)
        return x->offset < y->offset ? -1 : 1;
    return (x->type > y->type) - (x->type < y->type);
}

/* Branches are encoded last, and other linkers expect the order of addresses. */
static void sort_relocations(ObjectSection *section) {
    ObjectRelocation *all = section->relocations.items;
    for (uint32_t i = 1; i < section->relocations.count; i++) {
        if (all[i - 1].offset > all[i].offset) {
            qsort(all, section->relocations.count, sizeof *all, by_offset);
            return;
        }
    }
}

Object *output_object(Assembler *as, const char *path) {
    Output o = {as, object_new(as->context, as->target, path),
                ARENA_ARRAY(as->arena, uint32_t, as->sections.count)};
    for (uint32_t i = 1; i < as->sections.count; i++) {
        const Section *section = &as->sections.items[i];
        ObjectSection header = section->header;
        header.size = section->size * section->unit;
        header.data = section->size ? section->image : NULL;
        object_add_section(as->context, o.object, header);
    }
    for (AsSymbolId id = 1; id < as->symbols.count; id++)
        if (is_listed(as, id))
            export_symbol(&o, id);
    VEC_FOR_EACH (fixup, &as->fixups) {
        const char *problem = apply_fixup(&o, fixup);
        if (problem)
            as_error(as, fixup->loc, "%s", problem);
    }
    mark_padding(&o);
    VEC_FOR_EACH (section, &o.object->sections)
        sort_relocations(section);
    return o.object;
}
