/* assign.c: gives each live input section a place among those of an output section.
 *
 * The first rule that matches takes a section. An orphan, which none matches, joins the output
 * section of its name, or starts one after the last of its kind. */
#include "bin/ld/linker.h"

#include <fnmatch.h>

/* In the order in which they usually lie. */
typedef enum {
    KIND_CODE,
    KIND_CONSTANTS,
    KIND_DATA,
    KIND_THREAD_DATA,
    KIND_THREAD_ZEROS,
    KIND_ZEROS,
    KIND_NOT_ALLOCATED,
} SectionKind;

static bool matches(const char *pattern, const char *text) {
    return strcmp(pattern, "*") == 0 || fnmatch(pattern, text, 0) == 0;
}

/* A member, "lib.a(x.o)", goes by its own name, by "lib.a:x.o" and by "lib.a:". */
static bool matches_file(Linker *linker, const char *pattern, const char *path) {
    const char *bracket = strrchr(path, '('), *colon = strchr(pattern, ':');
    if (strcmp(pattern, "*") == 0)
        return true;
    if (!bracket || path[strlen(path) - 1] != ')')
        return matches(colon == pattern ? pattern + 1 : pattern, path);
    const char *archive = arena_strndup(linker->arena, path, (size_t)(bracket - path));
    const char *member = arena_strndup(linker->arena, bracket + 1, strlen(bracket) - 2);
    if (!colon)
        return matches(pattern, member) || matches(pattern, archive);
    return matches(arena_strndup(linker->arena, pattern, (size_t)(colon - pattern)), archive) &&
           (!colon[1] || matches(colon + 1, member));
}

static bool matches_name(const SectionPattern *pattern, const char *name) {
    const char *rest = pattern->text + pattern->literal_length;
    if (strncmp(pattern->text, name, pattern->literal_length) != 0)
        return false;
    return *rest ? matches(rest, name + pattern->literal_length) : !name[pattern->literal_length];
}

static bool is_excluded(Linker *linker, const SectionPattern *pattern, const char *path) {
    VEC_FOR_EACH (excluded, &pattern->excluded_files)
        if (matches_file(linker, *excluded, path))
            return true;
    return false;
}

size_t usual_stem_length(const char *name) {
    static const char *const stems[] = {
        ".text",  ".rodata",  ".data", ".bss",   ".srodata",    ".sdata",      ".sbss",
        ".tdata", ".tcommon", ".tbss", "COMMON", ".init_array", ".fini_array", ".progmem"};
    size_t length = *name ? 1 + strcspn(name + 1, ".") : 0;
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (strlen(stems[i]) == length && memcmp(stems[i], name, length) == 0)
            return length;
    return 0;
}

/* mdcc gives each function and variable a section unasked, so a script that says just .text means
 * .text.main too. */
static const char *plain_name(Linker *linker, const InputSection *section) {
    const char *name = section->source->name;
    size_t length = section->file->object->record.name ? usual_stem_length(name) : 0;
    return length ? arena_strndup(linker->arena, name, length) : name;
}

static void match_as(Linker *linker, InputSection *section, const char *name) {
    const char *path = section->file->object->path;
    VEC_FOR_EACH (rule, &linker->script.rules) {
        VEC_FOR_EACH (pattern, &(*rule)->patterns) {
            if (matches_name(pattern, name) && matches_file(linker, (*rule)->file, path) &&
                !is_excluded(linker, pattern, path)) {
                section->rule = *rule;
                section->order = pattern->order;
                section->is_discarded = (*rule)->output->is_discarded;
                return;
            }
        }
    }
}

void linker_match(Linker *linker, InputSection *section) {
    uint32_t type = section->source->type;
    match_as(linker, section, section->source->name);
    if (!section->rule)
        match_as(linker, section, plain_name(linker, section));
    if (!section->order && (type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY))
        section->order = SORT_PRIORITY;
}

OutputSection *linker_find_output(const Linker *linker, const char *name) {
    VEC_FOR_EACH (section, &linker->script.sections)
        if (strcmp((*section)->name, name) == 0)
            return *section;
    return NULL;
}

static SectionKind kind_of(uint32_t type, uint64_t flags) {
    if (!(flags & SHF_ALLOC))
        return KIND_NOT_ALLOCATED;
    if (flags & SHF_TLS)
        return type == SHT_NOBITS ? KIND_THREAD_ZEROS : KIND_THREAD_DATA;
    if (type == SHT_NOBITS)
        return KIND_ZEROS;
    return flags & SHF_EXECINSTR ? KIND_CODE : flags & SHF_WRITE ? KIND_DATA : KIND_CONSTANTS;
}

/* The last of that kind, or of the nearest kind before it. An empty one counts by its name. */
static const OutputSection *find_neighbour(const Linker *linker, SectionKind kind) {
    static const char *const usual_names[] = {".text",  ".rodata", ".data",
                                              ".tdata", ".tbss",   ".bss"};
    for (int wanted = (int)kind; kind != KIND_NOT_ALLOCATED && wanted >= 0; wanted--) {
        const OutputSection *found = NULL;
        VEC_FOR_EACH (statement, &linker->script.statements) {
            const OutputSection *section = statement->section;
            if (section &&
                (section->has_inputs
                     ? (int)kind_of(section->type, section->flags) == wanted &&
                           section->type != SHT_INIT_ARRAY && section->type != SHT_FINI_ARRAY
                     : strcmp(section->name, usual_names[wanted]) == 0))
                found = section;
        }
        if (found)
            return found;
    }
    return NULL;
}

static OutputSection *start_output(Linker *linker, const ObjectSection *source, const char *name) {
    SectionKind kind = kind_of(source->type, source->flags);
    const OutputSection *neighbour = find_neighbour(linker, kind);
    const Memory *code = target_memory_holding(linker->target, HOLDS_CODE);
    if (neighbour && neighbour->flags & SHF_EXECINSTR && kind != KIND_CODE && code &&
        code->is_separate)
        neighbour = find_neighbour(linker, KIND_ZEROS); /* loads can't reach the code's memory */
    OutputSection *output = ARENA_NEW(linker->arena, OutputSection);
    *output = (OutputSection){.name = name,
                              .region_name = neighbour ? neighbour->region_name : NULL,
                              .load_region_name = neighbour ? neighbour->load_region_name : NULL,
                              .aligns_with_input = true};
    VEC_PUSH(linker->arena, &linker->script.sections, output);
    Statements *all = &linker->script.statements;
    VEC_PUSH(linker->arena, all, (Statement){0});
    uint32_t place = all->count - 1;
    for (; neighbour && all->items[place - 1].section != neighbour; place--)
        all->items[place] = all->items[place - 1];
    all->items[place] = (Statement){.kind = STATEMENT_SECTION, .section = output};
    return output;
}

static InputRule *adopt(Linker *linker, const InputSection *orphan) {
    const char *name = plain_name(linker, orphan);
    OutputSection *output = linker_find_output(linker, strcmp(name, "COMMON") == 0 ? ".bss" : name);
    if (!output)
        output = start_output(linker, orphan->source, name);
    if (!output->orphans) {
        output->orphans = ARENA_NEW(linker->arena, InputRule);
        output->orphans->output = output;
        VEC_PUSH(linker->arena, &linker->script.rules, output->orphans);
        VEC_PUSH(linker->arena, &output->body,
                 (Statement){.kind = STATEMENT_INPUTS, .rule = output->orphans});
    }
    return output->orphans;
}

static void join(Linker *linker, InputSection *section) {
    const ObjectSection *source = section->source;
    OutputSection *output = section->rule->output;
    section->sequence = section->rule->sections.count;
    VEC_PUSH(linker->arena, &section->rule->sections, section);
    if (source->align > output->input_align)
        output->input_align = source->align;
    if (!section->size)
        return;
    if (!output->has_inputs || output->type == SHT_NOBITS)
        output->type = source->type;
    else if (source->type != output->type)
        output->type = SHT_PROGBITS;
    output->flags |= source->flags & (SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR | SHF_TLS);
    output->has_inputs = true;
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_files(const void *left, const void *right) {
    const InputFile *a = *(InputFile *const *)left, *b = *(InputFile *const *)right;
    return compare_numbers(map_pair(a->position, a->number), map_pair(b->position, b->number));
}

/* .ctors and .dtors run backward. */
static uint64_t priority_of(const char *name) {
    const char *dot = strrchr(name, '.');
    if (!dot || dot == name)
        return UINT16_MAX + 1;
    uint64_t number = strtoull(dot + 1, NULL, 10);
    return has_prefix(name, ".ctors") || has_prefix(name, ".dtors") ? UINT16_MAX - number : number;
}

static int compare_sections(const void *left, const void *right) {
    const InputSection *a = *(InputSection *const *)left, *b = *(InputSection *const *)right;
    int order = a->rule->sorts_files ? strcmp(a->file->object->path, b->file->object->path) : 0;
    if (!order)
        order = compare_numbers(a->order, b->order);
    if (!order && a->order == SORT_NAME)
        order = strcmp(a->source->name, b->source->name);
    else if (!order && a->order == SORT_ALIGNMENT)
        order = compare_numbers(b->source->align, a->source->align);
    else if (!order && a->order == SORT_PRIORITY)
        order = compare_numbers(priority_of(a->source->name), priority_of(b->source->name));
    return order ? order : compare_numbers(a->sequence, b->sequence);
}

static void sort_rule(InputRule *rule) {
    bool is_sorted = rule->sorts_files;
    VEC_FOR_EACH (section, &rule->sections)
        is_sorted |= (*section)->order != SORT_NOTHING;
    if (is_sorted && rule->sections.count)
        qsort(rule->sections.items, rule->sections.count, sizeof(InputSection *), compare_sections);
}

/* What a section holds decides its kind, and in a machine with two address spaces, its space. */
static void settle_kind(Linker *linker, OutputSection *output) {
    if (!output->has_inputs) {
        bool has_data = false;
        VEC_FOR_EACH (statement, &output->body)
            has_data |= statement->kind == STATEMENT_DATA;
        output->type = has_data ? SHT_PROGBITS : SHT_NOBITS;
        output->flags = has_data ? SHF_ALLOC : SHF_ALLOC | SHF_WRITE;
    }
    if (output->is_not_loaded)
        output->type = SHT_NOBITS;
    if (output->is_not_allocated)
        output->flags &= ~(uint64_t)SHF_ALLOC;
    bool is_code = output->flags & SHF_EXECINSTR;
    output->is_separate = is_code && target_links_code_apart(linker->target);
    output->is_thread_block = linker_implies(linker, "__tls_base");
    output->unit_octets = section_is_dwarf(output->name, output->flags)
                              ? 1
                              : target_unit_bits(linker->target, is_code) / 8;
}

static void check_space(Linker *linker, InputSection *section) {
    const OutputSection *output = section->rule->output;
    if (output->is_separate && section->size && !(section->source->flags & SHF_EXECINSTR))
        diag_error(linker->context, output->loc,
                   "%s:(%s) is data, and loads cannot reach it among the code of '%s'",
                   section->file->object->path, section->source->name, output->name);
}

static void for_each_live(Linker *linker, void (*visit)(Linker *, InputSection *)) {
    VEC_FOR_EACH (file, &linker->files)
        for (uint32_t i = 1; i < (*file)->section_count; i++)
            if ((*file)->sections[i].is_live)
                visit(linker, &(*file)->sections[i]);
}

/* The runtime's start-up goes first, as a crt0.o does. */
static bool leads(const Linker *linker, const InputSection *section) {
    return linker->entry && linker->entry->section == section && section->rule &&
           section->file->position == UINT32_MAX;
}

static void join_if_matched(Linker *linker, InputSection *section) {
    if (section->rule && !leads(linker, section))
        join(linker, section);
}

static void join_if_orphan(Linker *linker, InputSection *section) {
    if (!section->rule) {
        section->rule = adopt(linker, section);
        join(linker, section);
    }
}

void linker_assign(Linker *linker) {
    if (linker->files.count)
        qsort(linker->files.items, linker->files.count, sizeof(InputFile *), compare_files);
    InputSection *start = linker->entry ? linker->entry->section : NULL;
    /* A rule that the description adds has the last word. */
    if (linker->has_default_script && start && start->source->flags & SHF_EXECINSTR &&
        (!start->rule || usual_stem_length(start->source->name)))
        match_as(linker, start, ".text.entry");
    if (start && leads(linker, start))
        join(linker, start);
    for_each_live(linker, join_if_matched);
    for_each_live(linker, join_if_orphan);
    VEC_FOR_EACH (rule, &linker->script.rules)
        sort_rule(*rule);
    VEC_FOR_EACH (output, &linker->script.sections)
        settle_kind(linker, *output);
    for_each_live(linker, check_space);
}
