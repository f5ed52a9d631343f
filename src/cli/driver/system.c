/* system.c: native files are under /usr/include and /usr/lib/TRIPLE, a cross toolchain's under
 * /usr/TRIPLE. */
#include "cli/driver/system.h"

#include "base/process.h"

#include <glob.h>
#include <unistd.h>

bool system_is_native(const Job *job) {
    return strcmp(job->triple, MDCC_HOST_TRIPLE) == 0;
}

static Words with_environment(Job *job, const Words *given, const char *variable) {
    Arena *arena = &job->context.arena;
    Words all = {0};
    VEC_FOR_EACH (word, given)
        VEC_PUSH(arena, &all, *word);
    const char *list = job->settings->ignores_environment ? NULL : getenv(variable);
    words_add_split(arena, &all, list ? list : "", ':');
    return all;
}

static Words system_directories(Job *job) {
    const Settings *settings = job->settings;
    Arena *arena = &job->context.arena;
    Words all = with_environment(job, &settings->system_directories, "C_INCLUDE_PATH");
    const char *root = settings->header_root;
    VEC_FOR_EACH (directory, &settings->tool_directories)
        VEC_PUSH(arena, &all, arena_printf(arena, "%s/include", *directory));
    if (!settings->omits_standard_includes)
        VEC_PUSH(arena, &all,
                 arena_printf(arena, "%s/lib/mdcc/include", process_prefix(&job->context)));
    const char *own = target_text(job->target, job->target->machine->toolchain.headers);
    if (!settings->omits_standard_includes && *own)
        VEC_PUSH(arena, &all,
                 arena_printf(arena, "%s/lib/mdcc/targets/%s", process_prefix(&job->context), own));
    if (!settings->omits_standard_includes && !*job->triple)
        VEC_PUSH(arena, &all,
                 arena_printf(arena, "%s/lib/mdcc/runtime/include", process_prefix(&job->context)));
    if (!settings->omits_standard_includes && *job->triple) {
        const char *prefix = system_is_native(job) ? "local" : job->triple;
        VEC_PUSH(arena, &all, arena_printf(arena, "%s/usr/%s/include", root, prefix));
        VEC_PUSH(arena, &all, arena_printf(arena, "%s/usr/include/%s", root, job->triple));
        VEC_PUSH(arena, &all, arena_printf(arena, "%s/usr/include", root));
    }
    VEC_FOR_EACH (directory, &settings->last_directories)
        VEC_PUSH(arena, &all, *directory);
    return all;
}

static bool contains(const Words *words, uint32_t count, const char *word) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

/* As in GCC, a directory counts once, and -I can't move a system directory forward. */
IncludePath system_include_path(Job *job) {
    Arena *arena = &job->context.arena;
    const Words lists[] = {
        [DIRECTORY_QUOTE] = job->settings->quote_directories,
        [DIRECTORY_USER] = with_environment(job, &job->settings->user_directories, "CPATH"),
        [DIRECTORY_SYSTEM] = system_directories(job),
    };
    const Words *system = &lists[DIRECTORY_SYSTEM];
    IncludePath path = {0};
    for (DirectoryKind kind = DIRECTORY_QUOTE; kind <= DIRECTORY_SYSTEM; kind++) {
        for (uint32_t i = 0; i < lists[kind].count; i++) {
            const char *directory = lists[kind].items[i];
            if (!contains(&lists[kind], i, directory) &&
                (kind == DIRECTORY_SYSTEM || !contains(system, system->count, directory)))
                VEC_PUSH(arena, &path, (IncludeDirectory){directory, kind});
        }
    }
    return path;
}

const char *system_preferred_file(Job *job, const char *name) {
    VEC_FOR_EACH (directory, &job->settings->tool_directories) {
        const char *path = arena_printf(&job->context.arena, "%s/%s", *directory, name);
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

const char *system_libc_directory(Job *job) {
    Arena *arena = &job->context.arena;
    const char *root = job->settings->sysroot;
    const char *directories[] = {arena_printf(arena, "%s/usr/lib/%s", root, job->triple),
                                 arena_printf(arena, "%s/usr/%s/lib", root, job->triple)};
    for (size_t i = 0; i < COUNT_OF(directories); i++)
        if (access(arena_printf(arena, "%s/crt1.o", directories[i]), F_OK) == 0)
            return directories[i];
    diag_fatal(&job->context, NO_LOC, "no C library in %s or %s; install libc6-dev for %s",
               directories[0], directories[1], job->triple);
}

const char *system_libgcc_directory(Job *job) {
    Arena *arena = &job->context.arena;
    const char *pattern = arena_printf(arena, "/usr/lib/gcc%s/%s/*/libgcc.a",
                                       system_is_native(job) ? "" : "-cross", job->triple);
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        diag_fatal(&job->context, NO_LOC, "nothing matches %s; install libgcc-dev for %s", pattern,
                   job->triple);
    const char *newest = found.gl_pathv[0];
    for (size_t i = 1; i < found.gl_pathc; i++)
        if (strverscmp(found.gl_pathv[i], newest) > 0)
            newest = found.gl_pathv[i];
    const char *directory = arena_strndup(arena, newest, (size_t)(strrchr(newest, '/') - newest));
    globfree(&found);
    return directory;
}

Words system_library_path(Job *job) {
    Arena *arena = &job->context.arena;
    Words all = with_environment(job, &job->settings->link.directories,
                                 system_is_native(job) ? "LIBRARY_PATH" : "");
    VEC_FOR_EACH (directory, &job->settings->tool_directories)
        VEC_PUSH(arena, &all, *directory);
    VEC_PUSH(arena, &all, system_libgcc_directory(job));
    VEC_PUSH(arena, &all, system_libc_directory(job));
    return all;
}
