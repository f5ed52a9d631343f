/* shorten.c: replaces calls and jumps by shorter ones that reach.
 *
 * Each round lays the program out with the choices so far, and shortens what has come within reach.
 * Padding may take a target out of reach again, and that call then stays long for good, so the
 * rounds end. Only then are the objects changed. The assembler has left a relocation on every
 * distance within such a section. */
#include "bin/ld/linker.h"
#include "target/isa/encode.h"

typedef enum __attribute__((packed)) { CALL_IS_LONG, CALL_IS_SHORT, CALL_STAYS_LONG } CallState;

typedef struct {
    ObjectRelocation *relocation;
    const IsaShortening *shortening;
    uint64_t offset; /* as assembled */
    uint64_t saved;  /* by this call and those before it */
    CallState state;
} Call;

/* Of one section, in order. */
typedef struct Calls {
    InputSection *section;
    VEC(Call) all;
} Calls;

typedef VEC(Calls *) CallsVec;

static const IsaShortening *find_shortening(const Target *target, const InputSection *section,
                                            const ObjectRelocation *relocation) {
    const IsaRelocation *kind = isa_find_relocation(target, relocation->type);
    unsigned unit = section->file->object->code_unit_octets;
    for (uint32_t i = 0; kind && i < kind->shortenings.count; i++) {
        const IsaShortening *one = &target->isa_shortenings[kind->shortenings.first + i];
        if (relocation->offset + one->long_size <= section->size &&
            memcmp(section->source->data + relocation->offset * unit, one->long_octets,
                   (size_t)one->long_size * unit) == 0)
            return one;
    }
    return NULL;
}

/* Padding within the section would have to change too. */
static bool may_shrink(const Linker *linker, const InputSection *section) {
    return section->is_live && section->file->object->record.name && section->source->data &&
           section_is_of_function(section->source) &&
           section->source->align <= linker->target->machine->syntax.code_align;
}

static void find_calls(Linker *linker, InputSection *section, CallsVec *found) {
    uint64_t end = 0; /* of the last call */
    VEC_FOR_EACH (relocation, &section->source->relocations) {
        const IsaShortening *shortening = find_shortening(linker->target, section, relocation);
        if (!shortening || relocation->offset < end)
            continue;
        if (!section->calls) {
            section->calls = ARENA_NEW(linker->arena, Calls);
            section->calls->section = section;
            VEC_PUSH(linker->arena, found, section->calls);
        }
        VEC_PUSH(linker->arena, &section->calls->all,
                 (Call){relocation, shortening, relocation->offset, 0, CALL_IS_LONG});
        end = relocation->offset + shortening->long_size;
    }
}

static uint64_t end_of(const Call *call) {
    return call->offset + call->shortening->long_size;
}

/* Where what was assembled at that offset is now. The inside of a call stays with its start. */
static int64_t moved(const InputSection *section, int64_t offset) {
    const Calls *calls = section ? section->calls : NULL;
    uint32_t low = 0, high = calls ? calls->all.count : 0;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if ((int64_t)end_of(&calls->all.items[middle]) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    const Call *next = calls && low < calls->all.count ? &calls->all.items[low] : NULL;
    if (next && next->state == CALL_IS_SHORT && offset > (int64_t)next->offset)
        offset = (int64_t)next->offset;
    return low ? (int64_t)((uint64_t)offset - calls->all.items[low - 1].saved) : offset;
}

static int64_t offset_of_symbol(const InputFile *file, uint32_t symbol) {
    const Global *global = file->globals[symbol];
    return (int64_t)(global ? global->offset : file->object->symbols.items[symbol].value);
}

static int64_t offset_of_goal(const InputFile *file, const ObjectRelocation *relocation) {
    return (int64_t)((uint64_t)offset_of_symbol(file, relocation->symbol) +
                     (uint64_t)relocation->addend);
}

static bool reaches(Linker *linker, const InputSection *section, const Call *call) {
    const Target *target = linker->target;
    const InputSection *home = symbol_section(section->file, call->relocation->symbol);
    if (!home || !home->is_live)
        return false;
    const IsaRelocation *kind = &target->isa_relocations[call->shortening->relocation];
    const IsaOperand *operand =
        &target->isa_operands[target->isa_fields[kind->fields.first].operand];
    uint64_t place = section->address + (uint64_t)moved(section, (int64_t)call->offset), field;
    uint64_t goal =
        home->address + (uint64_t)moved(home, offset_of_goal(section->file, call->relocation));
    return isa_field_of(target, operand, (int64_t)(goal + (uint64_t)call->shortening->addend),
                        (IsaSite){place, place}, &field);
}

static bool choose_forms(Linker *linker, Calls *calls) {
    bool has_changed = false;
    VEC_FOR_EACH (call, &calls->all) {
        CallState old = call->state;
        if (old != CALL_STAYS_LONG && reaches(linker, calls->section, call))
            call->state = CALL_IS_SHORT;
        else if (old == CALL_IS_SHORT)
            call->state = CALL_STAYS_LONG;
        has_changed |= call->state != old;
    }
    return has_changed;
}

static void resize(Calls *calls) {
    uint64_t saved = 0;
    VEC_FOR_EACH (call, &calls->all) {
        if (call->state == CALL_IS_SHORT)
            saved += call->shortening->long_size - call->shortening->short_size;
        call->saved = saved;
    }
    InputSection *section = calls->section;
    section->size = section->source->size / section->file->object->code_unit_octets - saved;
}

static bool run_round(Linker *linker, CallsVec found) {
    bool has_changed = false;
    VEC_FOR_EACH (calls, &found)
        has_changed |= choose_forms(linker, *calls);
    VEC_FOR_EACH (calls, &found)
        resize(*calls);
    return has_changed;
}

/* The contents of an input are mapped from its file, so a change needs a copy. */
static void correct_distance(Linker *linker, const InputFile *file, ObjectSection *section,
                             const ObjectRelocation *relocation, uint8_t **copy) {
    const IsaRelocation *kind = isa_find_relocation(linker->target, relocation->type);
    uint64_t at = relocation->offset * object_unit_octets(file->object, section);
    if (!kind || kind->kind != ISA_RELOCATE_DISTANCE || !section->data ||
        at + kind->bits / 8 > section->size)
        return;
    if (!*copy)
        section->data = *copy = arena_copy(linker->arena, section->data, section->size);
    const InputSection *home = symbol_section(file, relocation->symbol);
    int64_t end = offset_of_goal(file, relocation);
    int64_t start = (int64_t)((uint64_t)end - isa_load(linker->target, *copy + at, kind->bits / 8));
    isa_store(linker->target, *copy + at, kind->bits / 8,
              (uint64_t)moved(home, end) - (uint64_t)moved(home, start));
}

static void correct_relocations(Linker *linker, const InputFile *file, uint32_t index) {
    ObjectSection *section = &file->object->sections.items[index];
    uint8_t *copy = NULL;
    VEC_FOR_EACH (relocation, &section->relocations) {
        const InputSection *home = symbol_section(file, relocation->symbol);
        if (home && home->calls) {
            correct_distance(linker, file, section, relocation, &copy);
            relocation->addend =
                (int64_t)((uint64_t)moved(home, offset_of_goal(file, relocation)) -
                          (uint64_t)moved(home, offset_of_symbol(file, relocation->symbol)));
        }
        relocation->offset = (uint64_t)moved(&file->sections[index], (int64_t)relocation->offset);
    }
}

static void correct_symbols(const InputFile *file) {
    VEC_FOR_EACH (symbol, &file->object->symbols) {
        const InputSection *home = symbol->section < file->object->sections.count
                                       ? &file->sections[symbol->section]
                                       : NULL;
        uint64_t end = (uint64_t)moved(home, (int64_t)(symbol->value + symbol->size));
        symbol->value = (uint64_t)moved(home, (int64_t)symbol->value);
        symbol->size = end - symbol->value;
    }
}

static void rewrite_code(Linker *linker, const Calls *calls) {
    const InputSection *section = calls->section;
    const Object *object = section->file->object;
    ObjectSection *source = &object->sections.items[section - section->file->sections];
    size_t unit = object->code_unit_octets, done = 0;
    uint8_t *code = ARENA_RAW(linker->arena, uint8_t, source->size), *end = code;
    VEC_FOR_EACH (call, &calls->all) {
        const IsaShortening *shortening = call->shortening;
        if (call->state != CALL_IS_SHORT)
            continue;
        end = mempcpy(end, source->data + done, call->offset * unit - done);
        end = mempcpy(end, shortening->short_octets, shortening->short_size * unit);
        done = end_of(call) * unit;
        call->relocation->type = linker->target->isa_relocations[shortening->relocation].number;
        call->relocation->addend += shortening->addend;
    }
    memcpy(end, source->data + done, source->size - done);
    source->data = code;
    source->size = section->size * unit;
}

/* Relocations go first, since they are corrected by the old places of their symbols. */
static void commit(Linker *linker, CallsVec found) {
    VEC_FOR_EACH (file, &linker->files)
        for (uint32_t i = 1; i < (*file)->object->sections.count; i++)
            if ((*file)->sections[i].is_live)
                correct_relocations(linker, *file, i);
    VEC_FOR_EACH (file, &linker->files)
        correct_symbols(*file);
    VEC_FOR_EACH (global, &linker->globals)
        (*global)->offset = (uint64_t)moved((*global)->section, (int64_t)(*global)->offset);
    VEC_FOR_EACH (calls, &found)
        rewrite_code(linker, *calls);
}

void linker_shorten_calls(Linker *linker) {
    if (!linker->target->isa_shortenings_count || linker->request->keeps_long_calls)
        return;
    CallsVec found = {0};
    VEC_FOR_EACH (file, &linker->files)
        for (uint32_t i = 1; i < (*file)->object->sections.count; i++)
            if (may_shrink(linker, &(*file)->sections[i]))
                find_calls(linker, &(*file)->sections[i], &found);
    while (found.count && linker_try_layout(linker) && run_round(linker, found))
        continue;
    commit(linker, found);
}
