/* startup.c: the symbols that start-up and malloc read, for a script that doesn't define them.
 * They follow from where the script has put things. */
#include "bin/ld/linker.h"

typedef struct {
    uint64_t start, end;
    const OutputSection *first; /* null if it is empty */
} Span;

void linker_promise_startup(Linker *linker) {
    static const char *const names[] = {
        "__data_start",     "__data_end",         "__data_load",      "__bss_start",
        "__bss_end",        "__init_array_start", "__init_array_end", "__fini_array_start",
        "__fini_array_end", "__heap_start",       "__heap_end",       "__stack_top",
        "__tls_base"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Global *global = linker_global(linker, names[i]);
        global->is_implied = !global_is_defined(global);
        global->is_provided |= global->is_implied;
    }
}

bool linker_implies(Linker *linker, const char *name) {
    const Global *global = linker_global(linker, name);
    return global->is_implied && global->is_used && !global->strength;
}

static void imply(Linker *linker, const char *name, uint64_t address) {
    if (linker_implies(linker, name))
        linker_set_value(linker, linker_global(linker, name), (Value){address, true, NULL, NULL});
}

static void widen(Span *span, const OutputSection *section, uint64_t start, uint64_t size) {
    if (!span->first || start + size > span->end)
        span->end = start + size;
    if (!span->first || start < span->start)
        *span = (Span){start, span->end, section};
}

static bool is_cleared(const InputSection *input) {
    const char *name = input->source->name;
    return input->rule->output->type == SHT_NOBITS &&
           (has_prefix(name, ".bss") || has_prefix(name, ".sbss") || strcmp(name, "COMMON") == 0 ||
            (input->source->flags & SHF_TLS && output_takes_room(input->rule->output)));
}

static bool has_constructors(const InputSection *input) {
    return has_prefix(input->source->name, ".init_array");
}

static bool has_destructors(const InputSection *input) {
    return has_prefix(input->source->name, ".fini_array");
}

static Span span_of_inputs(const Linker *linker, bool (*belongs)(const InputSection *)) {
    Span span = {0};
    VEC_FOR_EACH (file, &linker->files) {
        for (uint32_t i = 1; i < (*file)->section_count; i++) {
            const InputSection *input = &(*file)->sections[i];
            if (input->is_live && input->size && belongs(input))
                widen(&span, input->rule->output, input->address, input->size);
        }
    }
    return span;
}

static void imply_span(Linker *linker, const char *stem, Span span) {
    imply(linker, arena_printf(linker->arena, "%s_start", stem), span.start);
    imply(linker, arena_printf(linker->arena, "%s_end", stem), span.end);
}

static uint64_t load_distance(const OutputSection *section) {
    return section->load_address - section->address;
}

static void report_split(Linker *linker, const char *verb, const OutputSection *first,
                         const OutputSection *other, const char *symbols) {
    if (linker->is_last_pass)
        diag_error(linker->context, other->loc,
                   "start-up %s one range, which cannot cover both '%s' and '%s'; "
                   "put them together, or define %s",
                   verb, first->name, other->name, symbols);
}

/* The section of the entry runs before anything is copied, so something else has loaded it. */
static bool is_copied_at_start(const Linker *linker, const OutputSection *section) {
    const InputSection *entry = linker->entry ? linker->entry->section : NULL;
    return output_is_copied(section) && !section->is_separate &&
           !(entry && entry->rule->output == section);
}

static void imply_data(Linker *linker) {
    Span span = {0};
    VEC_FOR_EACH (item, &linker->script.sections) {
        const OutputSection *section = *item;
        if (!is_copied_at_start(linker, section))
            continue;
        if (span.first && load_distance(section) != load_distance(span.first) &&
            linker_implies(linker, "__data_end"))
            report_split(linker, "copies", span.first, section,
                         "__data_start, __data_end and __data_load");
        widen(&span, section, section->address, section->size);
    }
    imply_span(linker, "__data", span);
    imply(linker, "__data_load",
          global_address(linker_global(linker, "__data_start")) +
              (span.first ? load_distance(span.first) : 0));
}

static void imply_zeros(Linker *linker) {
    Span span = span_of_inputs(linker, is_cleared);
    imply_span(linker, "__bss", span);
    VEC_FOR_EACH (item, &linker->script.sections) {
        const OutputSection *section = *item;
        if (output_takes_room(section) && !section->is_separate &&
            section->address - span.start < span.end - span.start &&
            (section->type != SHT_NOBITS || section->region != span.first->region) &&
            linker_implies(linker, "__bss_end"))
            report_split(linker, "clears", span.first, section, "__bss_start and __bss_end");
    }
}

static Region *described_region(Linker *linker) {
    const Memory *memory = target_memory_holding(linker->target, HOLDS_DATA);
    if (!memory)
        return NULL;
    Region region = {.name = target_text(linker->target, memory->name),
                     .origin = origin_in_files(linker->target, memory),
                     .length = memory->size};
    return arena_copy(linker->arena, &region, sizeof region);
}

/* That of the variables. An empty .data or .bss shows it too. */
static Region *region_of_data(Linker *linker) {
    const OutputSection *last = NULL;
    VEC_FOR_EACH (section, &linker->script.sections) {
        const char *name = (*section)->name;
        if (strcmp(name, ".data") == 0 || strcmp(name, ".bss") == 0 ||
            (!last && (*section)->has_inputs && (*section)->flags & SHF_WRITE))
            last = (*section)->region || !last ? *section : last;
    }
    Region *region = last && last->region ? last->region : described_region(linker);
    return region && (!last || last->address - region->origin <= region->length) ? region : NULL;
}

static uint64_t end_of_contents(const Linker *linker, const Region *region) {
    uint64_t end = region->origin ? region->origin : 1; /* malloc must not give null */
    VEC_FOR_EACH (item, &linker->script.sections) {
        const OutputSection *section = *item;
        uint64_t starts[] = {section->address, section->load_address};
        for (size_t i = 0; i < COUNT_OF(starts); i++)
            if (output_takes_room(section) && !section->is_separate &&
                starts[i] - region->origin < region->length && starts[i] + section->size > end)
                end = starts[i] + section->size;
    }
    return end;
}

static void imply_heap_and_stack(Linker *linker) {
    static const char *const names[] = {"__stack_top", "__heap_start", "__heap_end"};
    const Machine *machine = linker->target->machine;
    Region *region = region_of_data(linker);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!linker_implies(linker, names[i]))
            continue;
        linker->stack_region = region;
        if (!region && linker->is_last_pass)
            diag_error(linker->context, NO_LOC,
                       "the data is in no known memory; give the script a MEMORY, or define '%s'",
                       names[i]);
    }
    if (!region)
        return;
    uint64_t used = end_of_contents(linker, region);
    uint64_t end = region->origin + region->length;
    end = end < highest_address(linker->target) ? end : highest_address(linker->target);
    region->end = used > region->end ? used : region->end;
    imply(linker, "__heap_start", align_up(used, machine->layout.max_align));
    imply(linker, "__heap_end", end);
    imply(linker, "__stack_top", end & -(uint64_t)machine->frame.stack_align);
}

static bool is_thread_local(const InputSection *input) {
    return input->source->flags & SHF_TLS;
}

void linker_imply_startup(Linker *linker) {
    if (linker->has_default_script)
        return;
    imply_data(linker);
    imply_zeros(linker);
    imply_span(linker, "__init_array", span_of_inputs(linker, has_constructors));
    imply_span(linker, "__fini_array", span_of_inputs(linker, has_destructors));
    const OutputSection *threads = span_of_inputs(linker, is_thread_local).first;
    imply(linker, "__tls_base", threads ? threads->address : 0);
    imply_heap_and_stack(linker);
}
