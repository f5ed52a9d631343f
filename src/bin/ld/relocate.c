/* relocate.c: works out what each relocation's symbol stands for. The target patches the bits. */
#include "bin/ld/linker.h"

enum { MAX_REPORTS = 20 };

typedef struct {
    Linker *linker;
    Map partner_at; /* by address, the number of a relocation of `paired_section`, from 1 */
    const InputSection *paired_section;
    uint32_t error_count;
} Relocator;

static bool uses_slot(const IsaRelocation *kind) {
    return kind && (kind->use == ISA_SYMBOL_GOT || kind->use == ISA_SYMBOL_THREAD_GOT);
}

static uint64_t slot_key(const InputFile *file, uint32_t symbol) {
    const Global *global = file->globals[symbol];
    return global ? (uintptr_t)global : (uintptr_t)&file->object->symbols.items[symbol];
}

static unsigned pointer_size(const Linker *linker) {
    const DataLayout *layout = &linker->target->machine->layout;
    return layout->mode_size[layout->pointer_mode];
}

static InputSection *start_offset_table(Linker *linker) {
    Object *object = object_new(linker->context, linker->target, "<linker>");
    object->flags = linker->files.items[0]->object->flags;
    uint32_t index = object_add_section(linker->context, object,
                                        (ObjectSection){.name = ".got",
                                                        .type = SHT_PROGBITS,
                                                        .flags = SHF_ALLOC,
                                                        .align = pointer_size(linker)});
    InputSection *table = &linker_add_file(linker, object, UINT32_MAX)->sections[index];
    if (table->is_discarded)
        diag_error(linker->context, NO_LOC, "the script discards '.got', which the program needs");
    table->is_live = true;
    return table;
}

void linker_reserve_slot(Linker *linker, const InputFile *file,
                         const ObjectRelocation *relocation) {
    uint64_t key = slot_key(file, relocation->symbol);
    if (!uses_slot(isa_find_relocation(linker->target, relocation->type)) ||
        map_get(&linker->slot_of_symbol, key))
        return;
    if (!linker->offset_table)
        linker->offset_table = start_offset_table(linker);
    map_put(linker->arena, &linker->slot_of_symbol, key, linker->slot_of_symbol.count + 1);
    linker->offset_table->size += pointer_size(linker);
}

/* Null if the section has no contents in the executable. */
static uint8_t *contents_at(const InputSection *section, uint64_t offset) {
    const OutputSection *output = section->rule->output;
    uint64_t units = section->address - output->address + offset;
    return output->data ? output->data + units * output->unit_octets : NULL;
}

/* Fills the symbol's slot, and gives its address. */
static uint64_t through_slot(Linker *linker, uint64_t key, uint64_t value) {
    uint32_t slot = map_get(&linker->slot_of_symbol, key);
    uint64_t offset = (uint64_t)(slot - 1) * pointer_size(linker);
    uint8_t *place = slot ? contents_at(linker->offset_table, offset) : NULL;
    if (!place)
        return 0;
    isa_store(linker->target, place, pointer_size(linker) * linker->output->data_unit_octets,
              value);
    return linker->offset_table->address + offset;
}

/* Such a relocation has room for the base that files add to the addresses of data. */
static bool is_wider_than_pointer(const Target *target, const IsaRelocation *kind) {
    unsigned function = kind->fields.count ? target->isa_fields[kind->fields.first].function : 0;
    unsigned bits = function
                        ? mode_bits(target->patterns[target->isa_functions[function].formula].mode)
                        : kind->bits;
    return bits > mode_bits(target->machine->layout.pointer_mode);
}

static uint64_t value_of(Linker *linker, const InputFile *file, const ObjectRelocation *relocation,
                         const IsaRelocation *kind) {
    const Global *global = file->globals[relocation->symbol];
    const InputSection *home = symbol_section(file, relocation->symbol);
    uint64_t value =
        global ? global_address(global)
               : (home ? home->address : 0) + file->object->symbols.items[relocation->symbol].value;
    if (home && (kind->use == ISA_SYMBOL_THREAD_OFFSET || kind->use == ISA_SYMBOL_THREAD_GOT))
        value -= linker->thread_base;
    if (!is_wider_than_pointer(linker->target, kind))
        value = target_cpu_address(linker->target, value);
    if (uses_slot(kind))
        value = through_slot(linker, slot_key(file, relocation->symbol), value);
    return value + (uint64_t)relocation->addend;
}

static const ObjectRelocation *find_partner(Relocator *relocator, const InputSection *section,
                                            uint64_t address) {
    const ObjectRelocation *all = section->source->relocations.items;
    if (relocator->paired_section != section) {
        relocator->paired_section = section;
        relocator->partner_at = (Map){0};
        for (uint32_t i = 0; i < section->source->relocations.count; i++) {
            const IsaRelocation *kind = isa_find_relocation(relocator->linker->target, all[i].type);
            if (kind && kind->kind == ISA_RELOCATE_FIELDS && kind->use != ISA_SYMBOL_PAIRED)
                map_put(relocator->linker->arena, &relocator->partner_at,
                        section->address + all[i].offset, i + 1);
        }
    }
    uint32_t number = map_get(&relocator->partner_at, address);
    return number ? &all[number - 1] : NULL;
}

static bool is_absent(const InputFile *file, uint32_t symbol) {
    const InputSection *home = symbol_section(file, symbol);
    return home ? !home->is_live
                : file->globals[symbol] && !global_is_defined(file->globals[symbol]);
}

/* What debug information gets as the address of something that was dropped. Zero may be in use,
 * and in a list of ranges both that and all ones have a meaning. */
static uint64_t address_of_nothing(const InputSection *section) {
    const char *name = section->source->name;
    return strcmp(name, ".debug_ranges") == 0 || strcmp(name, ".debug_loc") == 0 ? 1 : UINT64_MAX;
}

/* Gives null, or what is wrong. */
static const char *apply(Relocator *relocator, const InputSection *section,
                         const ObjectRelocation *relocation, const IsaRelocation *kind) {
    Linker *linker = relocator->linker;
    const InputFile *file = section->file;
    unsigned unit_bits = target_unit_bits(linker->target, kind->kind == ISA_RELOCATE_FIELDS);
    unsigned own_unit = object_unit_octets(file->object, section->source);
    if (kind->size * unit_bits / 8 > (section->size - relocation->offset) * own_unit)
        return "it runs past the end of its section";
    if (kind->use == ISA_SYMBOL_THREAD_INDEX)
        return "it needs a dynamic linker; compile without -fPIC";
    uint8_t *octets = contents_at(section, relocation->offset);
    uint64_t place = section->address + relocation->offset;
    uint64_t value = value_of(linker, file, relocation, kind);
    if (kind->kind == ISA_RELOCATE_DATA && is_absent(file, relocation->symbol) &&
        section_is_dwarf(section->source->name, section->source->flags))
        value = address_of_nothing(section);
    if (kind->use == ISA_SYMBOL_PAIRED) {
        const InputSection *home = symbol_section(file, relocation->symbol);
        place = value - (uint64_t)relocation->addend;
        const ObjectRelocation *partner = home ? find_partner(relocator, home, place) : NULL;
        if (!partner)
            return "there is no relocation there to pair it with";
        value = (uint64_t)relocation->addend +
                value_of(linker, home->file, partner,
                         isa_find_relocation(linker->target, partner->type));
    }
    const char *fault =
        isa_relocate(linker->target, kind, octets, (int64_t)value, place, linker->arena);
    /* A call to a weak symbol that nothing defines is never made, and need not reach. */
    return fault && is_absent(file, relocation->symbol) ? NULL : fault;
}

static void relocate_section(Relocator *relocator, const InputSection *section) {
    Linker *linker = relocator->linker;
    VEC_FOR_EACH (relocation, &section->source->relocations) {
        const IsaRelocation *kind = isa_find_relocation(linker->target, relocation->type);
        if (kind ? kind->kind == ISA_RELOCATE_NOTHING : !relocation->type)
            continue;
        const char *fault = kind ? apply(relocator, section, relocation, kind)
                                 : "the target's description doesn't have it";
        if (fault && relocator->error_count++ < MAX_REPORTS)
            diag_error(linker->context, NO_LOC, "%s: relocation %s to '%s': %s",
                       linker_describe_place(linker, section, relocation->offset),
                       kind ? target_text(linker->target, kind->name)
                            : arena_printf(linker->arena, "%u", relocation->type),
                       symbol_name(section->file, relocation->symbol), fault);
    }
}

void linker_relocate(Linker *linker) {
    Relocator relocator = {.linker = linker};
    VEC_FOR_EACH (file, &linker->files) {
        for (uint32_t i = 1; i < (*file)->section_count; i++) {
            const InputSection *section = &(*file)->sections[i];
            if (section->is_live && section->rule->output->data)
                relocate_section(&relocator, section);
        }
    }
    if (relocator.error_count > MAX_REPORTS)
        diag_note(linker->context, NO_LOC, "and %u more", relocator.error_count - MAX_REPORTS);
}
