/* bare.c: links in process, and answers the linker's calls for what the inputs lack. */
#include "cli/driver/bare.h"

#include "bin/link.h"
#include "cli/driver/members.h"

#include <unistd.h>

typedef struct {
    Job *job;
    Members members;
    bool has_library;
    bool lacks_console;
} Resolver;

static const Object *resolve(void *state, const char *symbol) {
    Resolver *resolver = state;
    const Member *member = members_find(&resolver->members, symbol);
    if (!member)
        return NULL;
    bool is_allowed = member_is_start(member) ? !resolver->job->settings->link.omits_start_files
                                              : resolver->has_library || member_is_helper(member);
    const Object *object = is_allowed ? members_load(&resolver->members, member) : NULL;
    bool is_defined = object && object_find_symbol(object, symbol);
    resolver->lacks_console |= !is_defined && strcmp(symbol, "__console_write") == 0;
    return is_defined ? object : NULL;
}

static bool finds_library(Arena *arena, const LinkRequest *request, const char *name) {
    VEC_FOR_EACH (directory, &request->library_directories)
        if (access(arena_printf(arena, "%s/lib%s.a", *directory, name), F_OK) == 0)
            return true;
    return false;
}

/* -lc, -lm and -lgcc mean the runtime, unless -L leads to a library of that name. */
static void drop_own_libraries(Resolver *resolver, LinkRequest *request) {
    uint32_t kept = 0;
    VEC_FOR_EACH (input, &request->inputs) {
        const char *name = input->library ? input->library : "";
        bool is_c_library = strcmp(name, "c") == 0 || strcmp(name, "m") == 0;
        if ((is_c_library || strcmp(name, "gcc") == 0) &&
            !finds_library(&resolver->job->context.arena, request, name))
            resolver->has_library |= is_c_library;
        else
            request->inputs.items[kept++] = *input;
    }
    request->inputs.count = kept;
}

/* Another compiler's object doesn't name the optional parts of the runtime that it needs, so it is
 * taken to need them all. Those that nothing then uses are dropped. */
static void ask_for_optional_parts(Context *context, LinkRequest *request) {
    static const char *const parts[] = {"__format_float", "__format_floatl", "__scan_floatf",
                                        "__scan_float",   "__scan_floatl",   "__main_arguments"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        VEC_PUSH(&context->arena, &request->foreign_needs, parts[i]);
}

/* Constructors, destructors and handlers of interrupts each bring the code that calls them. */
static LinkWords implied_needs(void *state, const Object *object) {
    Resolver *resolver = state;
    Arena *arena = &resolver->job->context.arena;
    LinkWords needs = {0};
    VEC_FOR_EACH (section, &object->sections) {
        if (section->type == SHT_INIT_ARRAY)
            VEC_PUSH(arena, &needs, "__run_constructors");
        else if (section->type == SHT_FINI_ARRAY)
            VEC_PUSH(arena, &needs, "__finish");
    }
    if (!resolver->job->settings->link.omits_start_files)
        VEC_FOR_EACH (symbol, &object->symbols)
            if (symbol->section != SECTION_UNDEFINED && text_after(symbol->name, "__vector_"))
                VEC_PUSH(arena, &needs, "__vectors");
    return needs;
}

/* The words between two compiled objects are read together, since an option may take the next. */
static void add_operands(Context *context, LinkRequest *request, const LinkOperands *operands) {
    Words words = {0};
    VEC_FOR_EACH (operand, operands) {
        if (!operand->object) {
            VEC_PUSH(&context->arena, &words, operand->word);
            continue;
        }
        link_read_arguments(context, request, words.items, words.count);
        words.count = 0;
        VEC_PUSH(&context->arena, &request->inputs, (LinkInput){.object = operand->object});
    }
    link_read_arguments(context, request, words.items, words.count);
}

static Temporary write_program(Job *job, const Object *program) {
    Temporary file = temporary_new(&job->context);
    if (program)
        object_write(&job->context, program, file.path);
    return file;
}

Temporary bare_link(Job *job, const LinkOperands *operands) {
    Context *context = &job->context;
    const LinkSettings *settings = &job->settings->link;
    if (settings->is_shared || settings->is_partial || settings->is_static_pie)
        diag_fatal(
            context, NO_LOC,
            "target '%s' has no system, so only whole programs at fixed addresses are linked",
            job->settings->target);
    monitor_begin(&job->monitor, "link", NULL);
    Resolver resolver = {job, members_open(job), !settings->omits_libraries, false};
    LinkRequest request = {.target = job->target,
                           .resolve = resolve,
                           .resolver_state = &resolver,
                           .implied_needs = implied_needs,
                           .adds_start = !settings->omits_start_files};
    VEC_FOR_EACH (directory, &settings->directories)
        VEC_PUSH(&context->arena, &request.library_directories, *directory);
    add_operands(context, &request, operands);
    drop_own_libraries(&resolver, &request);
    ask_for_optional_parts(context, &request);
    const Object *program = job_has_errors(job) ? NULL : link_run(context, &request);
    monitor_end(&job->monitor);
    if (!program && resolver.lacks_console)
        diag_note(context, NO_LOC,
                  "the description has no host_call, console_write or console device; add one, "
                  "or define write and _exit in the program");
    return write_program(job, program);
}
