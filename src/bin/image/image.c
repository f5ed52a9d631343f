/* image.c: an executable's segments, laid into the memories that they are loaded in. */
#include "bin/image.h"

#include "base/diag.h"
#include "bin/object/record.h"

#include <inttypes.h>

enum { MAX_GAP = 0x10000 };

static ImageMemory *find_overlap(const Image *image, const Memory *range) {
    VEC_FOR_EACH (other, &image->memories) {
        const Memory *memory = &other->memory;
        if (memory->is_separate == range->is_separate &&
            (range->origin - memory->origin < memory->size ||
             memory->origin - range->origin < range->size))
            return other;
    }
    return NULL;
}

static void add_memory(Context *context, Image *image, const char *name, Memory memory) {
    if (memory.size && !find_overlap(image, &memory))
        VEC_PUSH(&context->arena, &image->memories,
                 (ImageMemory){.name = name, .memory = memory, .start = memory.origin});
}

/* A memory that the description doesn't have behaves as its code's or its data's does. */
static Memory like_described(const Target *target, Memory range) {
    if (target->machine->elf.data_base)
        range.is_separate = range.origin < target->machine->elf.data_base;
    range.origin = target_cpu_address(target, range.origin);
    const Memory *model =
        target_memory_holding(target, range.is_separate ? HOLDS_CODE : HOLDS_DATA);
    range.unit_bits = (uint8_t)target_unit_bits(target, range.is_separate);
    range.traps_misaligned = model && model->traps_misaligned;
    range.misaligned_cycles = model ? model->misaligned_cycles : 0;
    return range;
}

static void add_script_regions(Context *context, Image *image) {
    const ObjectSection *section = object_find_section(image->object, MEMORIES_SECTION);
    if (!section || !section->data)
        return;
    const char *text = arena_strndup(&context->arena, (const char *)section->data, section->size);
    Memory region = {0};
    for (const char *name; (name = record_decode_memory(&context->arena, &text, &region));)
        add_memory(context, image, name, like_described(image->target, region));
}

/* Where it is loaded, or else where it runs, which includes its zeros. */
static Memory range_of(const Image *image, const ObjectSegment *segment, bool is_loaded) {
    const Memory *code = target_memory_holding(image->target, HOLDS_CODE);
    Memory range = {.origin = is_loaded ? segment->load_address : segment->address,
                    .is_separate = segment->flags & PF_X && code && code->is_separate};
    range = like_described(image->target, range);
    unsigned octets = range.unit_bits / 8;
    uint64_t size = is_loaded ? segment->file_size : segment->memory_size;
    range.size = segment->type == PT_LOAD ? size / octets + (size % octets != 0) : 0;
    return range;
}

/* One that was made up just before the range grows to take it. */
static void make_up_memory(Context *context, Image *image, Memory range) {
    VEC_FOR_EACH (other, &image->memories) {
        Memory *memory = &other->memory;
        Memory gap = {.origin = memory->origin + memory->size, .is_separate = range.is_separate};
        gap.size = range.origin - gap.origin;
        if (other->is_made_up && memory->is_separate == range.is_separate && gap.size < MAX_GAP &&
            !find_overlap(image, &gap)) {
            memory->size += gap.size + range.size;
            return;
        }
    }
    add_memory(context, image, arena_printf(&context->arena, "at_%" PRIx64, range.origin), range);
    VEC_LAST(&image->memories).is_made_up = true;
}

static bool find_room(Context *context, Image *image, const ObjectSegment *segment,
                      bool is_loaded) {
    Memory range = range_of(image, segment, is_loaded);
    if (range.size == 0)
        return true;
    if (!find_overlap(image, &range))
        make_up_memory(context, image, range);
    ImageMemory *home = find_overlap(image, &range);
    uint64_t offset = range.origin - home->memory.origin;
    if (offset >= home->memory.size || range.size > home->memory.size - offset) {
        diag_error(context, NO_LOC, "'%s' has a segment at %#" PRIx64 " that doesn't fit in '%s'",
                   image->object->path, range.origin, home->name);
        return false;
    }
    if (is_loaded) {
        uint64_t end = range.origin + range.size;
        if (home->length && home->start + home->length > end)
            end = home->start + home->length;
        if (!home->length || range.origin < home->start)
            home->start = range.origin;
        home->length = end - home->start;
    }
    return true;
}

const ImageMemory *image_memory_loading(const Image *image, const ObjectSegment *segment) {
    Memory range = range_of(image, segment, true);
    return range.size ? find_overlap(image, &range) : NULL;
}

static void load_segments(Context *context, Image *image) {
    VEC_FOR_EACH (home, &image->memories)
        home->contents =
            ARENA_ARRAY(&context->arena, uint8_t, home->length * (home->memory.unit_bits / 8));
    VEC_FOR_EACH (segment, &image->object->segments) {
        const ImageMemory *home = image_memory_loading(image, segment);
        if (!home)
            continue;
        uint64_t address = target_cpu_address(image->target, segment->load_address);
        uint64_t offset = (address - home->start) * (home->memory.unit_bits / 8);
        memcpy((uint8_t *)home->contents + offset, segment->data, segment->file_size);
    }
}

static int compare_functions(const void *left, const void *right) {
    const ImageFunction *a = left, *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return a->size != b->size ? (a->size > b->size ? -1 : 1) : strcmp(a->name, b->name);
}

/* A plain label in code counts too, for programs in assembly. */
static bool names_code(const Object *object, const ObjectSymbol *symbol) {
    bool is_label = symbol->type == STT_NOTYPE && !strchr(".$", *symbol->name);
    return (symbol->type == STT_FUNC || is_label) && symbol->section < object->sections.count &&
           object->sections.items[symbol->section].flags & SHF_EXECINSTR;
}

static void list_functions(Context *context, Image *image) {
    VEC(ImageFunction) all = {0};
    VEC_FOR_EACH (symbol, &image->object->symbols)
        if (names_code(image->object, symbol))
            VEC_PUSH(&context->arena, &all,
                     (ImageFunction){symbol->name, symbol->value, symbol->size});
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_functions);
    VEC_FOR_EACH (function, &all) {
        ImageFunction *last = image->functions.count ? &VEC_LAST(&image->functions) : NULL;
        if (last && function->address - last->address < (last->size ? last->size : 1))
            continue;
        if (last && !last->size)
            last->size = function->address - last->address;
        VEC_PUSH(&context->arena, &image->functions, *function);
    }
    ImageFunction *last = image->functions.count ? &VEC_LAST(&image->functions) : NULL;
    VEC_FOR_EACH (section, &image->object->sections) {
        uint64_t units = section->size / image->object->code_unit_octets;
        if (last && !last->size && section->flags & SHF_EXECINSTR &&
            last->address - section->address < units)
            last->size = section->address + units - last->address;
    }
}

Image *image_outline(Context *context, const Target *target, const Object *executable) {
    if (executable->kind != ET_EXEC) {
        diag_error(context, NO_LOC, "'%s' is not %s", executable->path,
                   executable->kind == ET_REL ? "linked yet" : "a static executable");
        return NULL;
    }
    Image *image = ARENA_NEW(&context->arena, Image);
    *image = (Image){.target = target, .object = executable, .entry = executable->entry};
    add_script_regions(context, image);
    for (uint32_t i = 0; i < target->memories_count; i++)
        add_memory(context, image, target_text(target, target->memories[i].name),
                   target->memories[i]);
    VEC_FOR_EACH (segment, &executable->segments)
        if (!find_room(context, image, segment, false) || !find_room(context, image, segment, true))
            return NULL;
    return image;
}

Image *image_new(Context *context, const Target *target, const Object *executable) {
    Image *image = image_outline(context, target, executable);
    if (image) {
        load_segments(context, image);
        list_functions(context, image);
    }
    return image;
}

Image *image_open(Context *context, const char *path, const char *target_name,
                  const char *const *options, uint32_t option_count) {
    const Object *object = object_read(context, path);
    const Target *target =
        object ? object_open_target(context, object, target_name, options, option_count) : NULL;
    return target ? image_new(context, target, object) : NULL;
}

const ImageFunction *image_function_at(const Image *image, uint64_t address) {
    uint32_t low = 0, high = image->functions.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (image->functions.items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const ImageFunction *function = low ? &image->functions.items[low - 1] : NULL;
    return function && address - function->address < function->size ? function : NULL;
}
