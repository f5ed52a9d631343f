/* collect.c: marks the sections that the entry and the other roots reach through relocations.
 *
 * A symbol is sought from the resolver, and reported as undefined, only when a live section needs
 * it. So a runtime's members are never built for dead code. */
#include "bin/as.h"
#include "bin/ld/linker.h"

enum { MAX_UNDEFINED_REPORTS = 20 };

typedef struct {
    Linker *linker;
    VEC(InputSection *) unscanned;
    uint32_t rooted_files, undefined_count;
    bool keeps_all;
} Collector;

static void mark(Collector *collector, InputSection *section) {
    if (!section || section->is_live || section->is_discarded)
        return;
    section->is_live = true;
    VEC_PUSH(collector->linker->arena, &collector->unscanned, section);
}

/* The name after __start_ or __stop_, or null. */
static const char *bounded_section(const char *symbol) {
    if (has_prefix(symbol, "__start_"))
        return symbol + strlen("__start_");
    return has_prefix(symbol, "__stop_") ? symbol + strlen("__stop_") : NULL;
}

static void provide_bound(Collector *collector, Global *global, const char *name) {
    VEC_FOR_EACH (file, &collector->linker->files) {
        for (uint32_t i = 1; i < (*file)->section_count; i++) {
            InputSection *section = &(*file)->sections[i];
            if (!section->is_discarded && strcmp(section->source->name, name) == 0) {
                mark(collector, section);
                global->is_provided = true;
                global->bounded_section = name;
            }
        }
    }
}

/* Null unless the symbol names a variant of one of the description's routines. */
static const Object *assemble_routine(Linker *linker, const char *symbol) {
    Buffer text = {0};
    const Routine *routine = routine_specialize(linker->target, linker->arena, symbol, &text);
    if (!routine)
        return NULL;
    Context *context = linker->context;
    const SourceFile *file = source_from_text(context, symbol, text.data, text.length);
    const char *label = strstr(buffer_string(&text), "function\n") + strlen("function\n");
    SourceLoc body = file->start + (SourceLoc)(label - text.data);
    buffer_free(&text);
    source_rename(
        context, body,
        (SourcePlace){.path = target_text(linker->target, routine->file), .line = routine->line});
    return as_assemble(context, linker->target, file, (AsOptions){0});
}

static void seek(Linker *linker, Global *global) {
    const LinkRequest *request = linker->request;
    if (global_is_defined(global) || global->was_sought)
        return;
    global->was_sought = true;
    bool may_be_routine = request->adds_start || strcmp(global->name, "_start") != 0;
    const Object *object = may_be_routine ? assemble_routine(linker, global->name) : NULL;
    if (!object && request->resolve)
        object = request->resolve(request->resolver_state, global->name);
    InputFile *file = object ? linker_add_file(linker, object, UINT32_MAX) : NULL;
    if (file)
        file->reason = global;
    linker_take_members(linker);
}

static void use(Collector *collector, Global *global, bool is_weak) {
    if (!global_is_defined(global) && bounded_section(global->name))
        provide_bound(collector, global, bounded_section(global->name));
    if (!is_weak)
        seek(collector->linker, global);
    global->is_used = true;
    mark(collector, global->section);
}

static Global *use_root(Collector *collector, const char *name) {
    Global *global = linker_global(collector->linker, name);
    linker_want(collector->linker, global);
    linker_take_members(collector->linker);
    use(collector, global, false);
    return global;
}

/* An undefined symbol that no relocation names asks for its member all the same. */
static void seek_unreferenced(Collector *collector, const InputFile *file) {
    const Object *object = file->object;
    if (!object->record.name)
        VEC_FOR_EACH (name, &collector->linker->request->foreign_needs)
            seek(collector->linker, linker_global(collector->linker, *name));
    bool *is_named = ARENA_ARRAY(collector->linker->arena, bool, object->symbols.count);
    VEC_FOR_EACH (section, &object->sections)
        VEC_FOR_EACH (relocation, &section->relocations)
            is_named[relocation->symbol] = true;
    for (uint32_t i = 1; i < object->symbols.count; i++) {
        if (!is_named[i] && object->symbols.items[i].binding == STB_GLOBAL)
            seek(collector->linker, file->globals[i]);
    }
}

/* Unwind tables describe code, and are no reason to keep it. */
static bool only_describes(const InputSection *section) {
    return !(section->source->flags & SHF_ALLOC) || strcmp(section->source->name, ".eh_frame") == 0;
}

/* Another compiler may count on its own routine to keep registers that mdcc's doesn't. */
static void check_private_call(const Linker *linker, const InputFile *caller,
                               const Global *global) {
    const Target *target = linker->target;
    Text names = target->machine->convention.private_routines;
    if (names && !caller->object->record.name && global->section &&
        global->section->file->object->record.name &&
        strstr(target_text(target, names), arena_printf(linker->arena, " %s ", global->name)))
        diag_fatal(linker->context, NO_LOC,
                   "%s: it calls '%s' by a convention of its compiler's own; link that compiler's "
                   "libgcc.a too",
                   caller->object->path, global->name);
}

static void scan(Collector *collector, InputSection *section) {
    InputFile *file = section->file;
    if (only_describes(section))
        return;
    if (!file->is_live && collector->linker->request->resolve)
        seek_unreferenced(collector, file);
    file->is_live = true;
    VEC_FOR_EACH (relocation, &section->source->relocations) {
        uint32_t symbol = relocation->symbol;
        Global *global = file->globals[symbol];
        if (!global) {
            mark(collector, symbol_section(file, symbol));
            continue;
        }
        use(collector, global, file->object->symbols.items[symbol].binding == STB_WEAK);
        check_private_call(collector->linker, file, global);
    }
}

/* A section that was given a name of its own, such as a table of vectors, is often used only by
 * the hardware. */
static bool is_root(const Collector *collector, const InputSection *section) {
    const ObjectSection *source = section->source;
    if (only_describes(section))
        return collector->keeps_all;
    return collector->keeps_all || (section->rule && section->rule->keeps) ||
           source->flags & SHF_GNU_RETAIN || source->type == SHT_INIT_ARRAY ||
           source->type == SHT_FINI_ARRAY || source->type == SHT_PREINIT_ARRAY ||
           (!collector->linker->request->drops_all_unused && !usual_stem_length(source->name));
}

static void seek_implied(Linker *linker, const InputFile *file) {
    const LinkRequest *request = linker->request;
    if (!request->implied_needs)
        return;
    LinkWords needs = request->implied_needs(request->resolver_state, file->object);
    VEC_FOR_EACH (name, &needs)
        seek(linker, linker_global(linker, *name));
}

static void propagate(Collector *collector) {
    Linker *linker = collector->linker;
    while (collector->unscanned.count || collector->rooted_files < linker->files.count) {
        if (collector->unscanned.count) {
            scan(collector, VEC_POP(&collector->unscanned));
            continue;
        }
        InputFile *file = linker->files.items[collector->rooted_files++];
        seek_implied(linker, file);
        for (uint32_t i = 1; i < file->section_count; i++)
            if (is_root(collector, &file->sections[i]))
                mark(collector, &file->sections[i]);
        /* It may define what was used through a weak reference. */
        for (uint32_t i = 1; i < file->object->symbols.count; i++)
            if (file->globals[i] && file->globals[i]->is_used)
                mark(collector, file->globals[i]->section);
    }
}

static void find_entry(Collector *collector) {
    Linker *linker = collector->linker;
    const char *given = linker->request->entry ? linker->request->entry : linker->script.entry;
    Global *entry = use_root(collector, given ? given : "_start");
    if (global_is_defined(entry)) {
        linker->entry = entry;
    } else if (given) {
        diag_error(linker->context, NO_LOC, "the entry '%s' is undefined", given);
    } else {
        diag_warning(linker->context, NO_LOC, NULL,
                     "no global '_start'; the program starts where its code does");
        if (!linker->request->resolve && linker_global(linker, "main")->strength)
            diag_note(linker->context, NO_LOC,
                      "link a C program with 'mdcc --target=%s', which adds the runtime",
                      linker->target->record.name);
        collector->keeps_all = true;
    }
}

static void check_reference(Collector *collector, const InputSection *section,
                            const ObjectRelocation *relocation) {
    Linker *linker = collector->linker;
    const InputFile *file = section->file;
    Global *global = file->globals[relocation->symbol];
    const InputSection *home = symbol_section(file, relocation->symbol);
    bool is_undefined = global && !global_is_defined(global) &&
                        file->object->symbols.items[relocation->symbol].binding != STB_WEAK;
    if ((!is_undefined && !(home && home->is_discarded)) || (global && global->was_reported))
        return;
    if (global)
        global->was_reported = true;
    if (collector->undefined_count++ < MAX_UNDEFINED_REPORTS)
        diag_error(linker->context, NO_LOC, "%s: %s '%s'",
                   linker_describe_place(linker, section, relocation->offset),
                   is_undefined ? "undefined reference to" : "a discarded section has",
                   symbol_name(file, relocation->symbol));
}

static void finish_file(Collector *collector, InputFile *file) {
    for (uint32_t i = 1; i < file->section_count; i++) {
        InputSection *section = &file->sections[i];
        if (only_describes(section))
            section->is_live |= file->is_live;
        section->is_live &= !section->is_discarded;
        if (!section->is_live || only_describes(section))
            continue;
        VEC_FOR_EACH (relocation, &section->source->relocations) {
            check_reference(collector, section, relocation);
            linker_reserve_slot(collector->linker, file, relocation);
        }
    }
}

void linker_collect(Linker *linker) {
    Collector collector = {.linker = linker, .keeps_all = linker->request->keeps_unused};
    find_entry(&collector);
    VEC_FOR_EACH (name, &linker->request->required)
        use_root(&collector, *name);
    VEC_FOR_EACH (name, &linker->script.required)
        use_root(&collector, *name);
    VEC_FOR_EACH (name, &linker->script.used_symbols)
        use_root(&collector, *name);
    propagate(&collector);
    for (uint32_t i = 0, count = linker->files.count; i < count; i++)
        finish_file(&collector, linker->files.items[i]);
    if (collector.undefined_count > MAX_UNDEFINED_REPORTS)
        diag_note(linker->context, NO_LOC, "and %u more",
                  collector.undefined_count - MAX_UNDEFINED_REPORTS);
}
