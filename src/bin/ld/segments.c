/* segments.c: the executable's program headers, and the room for its sections' contents.
 *
 * Sections that lie together share a segment. So do those on one page, since a loader maps a page
 * only once. A last stretch of zeros runs to the end of each memory that is written, for the heap
 * and the stack. A loader ignores load addresses, so where there is one, what start-up copies is
 * mapped a second time. */
#include "bin/ld/linker.h"
#include "bin/object/record.h"

enum { MAX_CONTENTS = 1 << 30 };

typedef struct {
    ObjectSegment segment;
    const OutputSection *first;
} Run;

typedef VEC(OutputSection *) OutputSections;

static int compare_sections(const void *left, const void *right) {
    const OutputSection *a = *(OutputSection *const *)left, *b = *(OutputSection *const *)right;
    if (a->is_separate != b->is_separate)
        return a->is_separate ? -1 : 1;
    return (a->address > b->address) - (a->address < b->address);
}

static uint32_t permissions_of(const OutputSection *section) {
    return PF_R | (section->flags & SHF_WRITE ? PF_W : 0) |
           (section->flags & SHF_EXECINSTR ? PF_X : 0);
}

static bool can_join(const Run *run, const OutputSection *section) {
    const ObjectSegment *segment = &run->segment;
    bool is_apart = run->first->region != section->region && run->first->region && section->region;
    if (is_apart || run->first->is_separate != section->is_separate ||
        (section->type != SHT_NOBITS &&
         segment->load_address - segment->address != section->load_address - section->address))
        return false;
    uint64_t end = segment->address + segment->memory_size / section->unit_octets;
    if (section->address < align_up(end, segment->align))
        return true;
    return segment->flags == permissions_of(section) && section->address - end <= section->align &&
           (section->type == SHT_NOBITS || segment->file_size == segment->memory_size);
}

static void extend(ObjectSegment *segment, const OutputSection *section) {
    segment->flags |= permissions_of(section);
    segment->memory_size =
        (section->address + section->size - segment->address) * section->unit_octets;
    if (section->type != SHT_NOBITS)
        segment->file_size = segment->memory_size;
}

static ObjectSegment start_segment(uint32_t type, const OutputSection *section, uint64_t align) {
    return (ObjectSegment){.type = type,
                           .address = section->address,
                           .load_address = section->load_address,
                           .align = align ? align : 1};
}

static uint8_t contents_of(Linker *linker, const Region *region) {
    const Global *top = linker_global(linker, "__stack_top");
    bool is_separate = region->last && region->last->is_separate;
    bool has_stack = global_is_defined(top) && !linker->has_default_script && !is_separate &&
                     global_address(top) - 1 - region->origin < region->length;
    unsigned holds = has_stack || region == linker->stack_region ? HOLDS_STACK : 0;
    VEC_FOR_EACH (item, &linker->script.sections) {
        const OutputSection *section = *item;
        if (section->region == region && output_takes_room(section))
            holds |= section->flags & SHF_EXECINSTR ? HOLDS_CODE
                     : section->flags & SHF_WRITE   ? HOLDS_DATA
                                                    : HOLDS_CONSTANTS;
        if (section->load_region == region && output_is_copied(section))
            holds |= HOLDS_INITIAL_DATA;
    }
    for (uint32_t i = 0; i < linker->target->memories_count; i++)
        if (strcmp(target_text(linker->target, linker->target->memories[i].name), region->name) ==
            0)
            holds |= linker->target->memories[i].holds;
    return (uint8_t)(linker->has_default_script && !linker->target->memories_count ? UINT8_MAX
                                                                                   : holds);
}

static OutputSection *rest_of(Linker *linker, Region *region) {
    OutputSection rest = {.type = SHT_NOBITS,
                          .flags = SHF_ALLOC | SHF_WRITE,
                          .unit_octets = linker->output->data_unit_octets,
                          .region = region,
                          .address = region->end,
                          .load_address = region->end,
                          .size = region->origin + region->length - region->end,
                          .align = linker->target->machine->layout.max_align};
    VEC_FOR_EACH (section, &linker->script.sections)
        if (output_takes_room(*section) && !(*section)->is_separate &&
            (*section)->address - rest.address < rest.size)
            rest.size = (*section)->address - rest.address;
    bool is_needed = rest.size && contents_of(linker, region) & (HOLDS_DATA | HOLDS_STACK);
    return is_needed ? arena_copy(linker->arena, &rest, sizeof rest) : NULL;
}

static OutputSection *load_copy_of(Linker *linker, OutputSection *section) {
    if (!output_is_copied(section) || linker->target->machine->elf.page_size <= 1)
        return NULL;
    OutputSection copy = *section;
    copy.flags = SHF_ALLOC;
    copy.region = section->load_region;
    copy.address = section->load_address;
    return section->load_copy = arena_copy(linker->arena, &copy, sizeof copy);
}

/* Their sections are not allocated, so that images have the contents only once. */
void linker_fill_load_copies(Linker *linker) {
    VEC_FOR_EACH (item, &linker->script.sections) {
        const OutputSection *section = *item;
        if (!section->load_copy)
            continue;
        uint64_t size = section->size * section->unit_octets;
        object_add_section(
            linker->context, linker->output,
            (ObjectSection){.name = arena_printf(linker->arena, ".mdcc.load%s", section->name),
                            .type = SHT_PROGBITS,
                            .align = 1,
                            .size = size,
                            .data = memcpy(section->load_copy->data, section->data, size)});
    }
}

static uint8_t *make_room(Linker *linker, uint64_t octets, const char *name) {
    if (octets > MAX_CONTENTS)
        diag_fatal(linker->context, NO_LOC, "'%s' has more than %d bytes of contents", name,
                   MAX_CONTENTS);
    return ARENA_ARRAY(linker->arena, uint8_t, octets);
}

/* `sections` are those of the run. */
static void finish_run(Linker *linker, Run run, OutputSection *const *sections, uint32_t count) {
    uint8_t *data = make_room(linker, run.segment.file_size, run.first->name);
    for (uint32_t i = 0; i < count; i++)
        if (sections[i]->type != SHT_NOBITS)
            sections[i]->data =
                data + (sections[i]->address - run.segment.address) * sections[i]->unit_octets;
    run.segment.data = data;
    VEC_PUSH(linker->arena, &linker->output->segments, run.segment);
}

static void add_if_mapped(Linker *linker, OutputSections *all, OutputSection *section) {
    if (section && output_takes_room(section))
        VEC_PUSH(linker->arena, all, section);
}

static OutputSections list_mapped(Linker *linker) {
    OutputSections all = {0};
    VEC_FOR_EACH (section, &linker->script.sections) {
        add_if_mapped(linker, &all, *section);
        add_if_mapped(linker, &all, load_copy_of(linker, *section));
    }
    VEC_FOR_EACH (region, &linker->script.regions)
        add_if_mapped(linker, &all, rest_of(linker, *region));
    if (!linker->script.regions.count && linker->stack_region)
        add_if_mapped(linker, &all, rest_of(linker, linker->stack_region));
    return all;
}

static void add_loaded_segments(Linker *linker) {
    OutputSections all = list_mapped(linker);
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_sections);
    for (uint32_t first = 0, next = 0; first < all.count; first = next) {
        const OutputSection *section = all.items[first];
        Run run = {start_segment(PT_LOAD, section, linker->target->machine->elf.page_size),
                   section};
        do
            extend(&run.segment, all.items[next++]);
        while (next < all.count && can_join(&run, all.items[next]));
        finish_run(linker, run, all.items + first, next - first);
    }
}

static void add_thread_segment(Linker *linker) {
    ObjectSegment segment = {0};
    VEC_FOR_EACH (statement, &linker->script.statements) {
        const OutputSection *section = statement->section;
        if (!section || !(section->flags & SHF_TLS) || !section->size)
            continue;
        if (!segment.type) {
            segment = start_segment(PT_TLS, section, 1);
            segment.data = section->data;
        }
        extend(&segment, section);
        segment.align = section->align > segment.align ? section->align : segment.align;
    }
    linker->thread_base = segment.address;
    if (segment.type)
        VEC_PUSH(linker->arena, &linker->output->segments, segment);
}

/* So that the simulator and objcopy know a script's memories too. */
static void record_regions(Linker *linker) {
    Buffer text = {0};
    VEC_FOR_EACH (region, &linker->script.regions) {
        Memory memory = {.origin = (*region)->origin,
                         .size = (*region)->length,
                         .holds = contents_of(linker, *region)};
        memory.is_separate = target_links_code_apart(linker->target) && memory.holds & HOLDS_CODE;
        record_encode_memory(&text, (*region)->name, &memory);
    }
    if (text.length)
        object_add_section(
            linker->context, linker->output,
            (ObjectSection){.name = MEMORIES_SECTION,
                            .type = SHT_PROGBITS,
                            .align = 1,
                            .size = text.length,
                            .data = arena_copy(linker->arena, text.data, text.length)});
    buffer_free(&text);
}

void linker_build_segments(Linker *linker) {
    add_loaded_segments(linker);
    add_thread_segment(linker);
    VEC_FOR_EACH (item, &linker->script.sections) {
        OutputSection *section = *item;
        if (!(section->flags & SHF_ALLOC) && section->type != SHT_NOBITS)
            section->data = make_room(linker, section->size * section->unit_octets, section->name);
    }
    if (!linker->has_default_script || linker->request->scripts.count)
        record_regions(linker);
}
