/* members.c: the runtime's list of members, and their cache. A cached file appears whole or not at
 * all, so two links that want the same one at worst both compile it. A damaged one is made again.
 */
#include "cli/driver/members.h"

#include "base/file.h"
#include "base/process.h"
#include "cli/driver/compile.h"
#include "cli/driver/crash.h"
#include "md/open.h"
#include "md/plugin/plugin.h"
#include "target/plugin.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static void add_member(Members *members, Member member, const Words *symbols) {
    Context *context = &members->job->context;
    VEC_PUSH(&context->arena, &members->members, member);
    VEC_FOR_EACH (symbol, symbols) {
        const char *name = *symbol, *hole = strchr(name, '%');
        if (hole)
            name = arena_printf(&context->arena, "%.*s%s%s", (int)(hole - name), name,
                                member.variant, hole + 1);
        Name key = name_of(&context->names, name);
        if (!map_get(&members->member_of_name, key))
            map_put(&context->arena, &members->member_of_name, key, members->members.count);
    }
}

static void read_line(Members *members, char *line) {
    char *variants = strsep(&line, ":");
    if (!line || *variants == '#')
        return;
    const char *source = strsep(&variants, " ");
    if (text_after(source, "small/") &&
        !strstr(members->job->target->predefined, "__MDCC_SMALL_RUNTIME__"))
        return;
    Words symbols = {0};
    words_add_split(&members->job->context.arena, &symbols, line, ' ');
    do
        add_member(members, (Member){source, variants ? strsep(&variants, ",") : ""}, &symbols);
    while (variants);
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text) + 1, hash);
}

/* By its size and time, which is much quicker than by its contents. */
static uint64_t hash_file(uint64_t hash, const char *path) {
    struct stat status = {0};
    stat(path, &status);
    int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return XXH3_64bits_withSeed(facts, sizeof facts, hash);
}

static const char *level_option(const Job *job) {
    return job->code.for_size ? "-Os" : "-O2";
}

static uint64_t cache_key(const Job *job, const char *list) {
    const Target *target = job->target;
    uint64_t hash = hash_file(hash_file(0, "/proc/self/exe"), list);
    hash = hash_text(hash_file(hash, target->plugin->path), target->plugin->path);
    for (uint32_t i = 0; i < target->record.option_count; i++)
        hash = hash_text(hash, target->record.options[i]);
    return hash_text(hash_text(hash, target->record.name), level_option(job));
}

Members members_open(Job *job) {
    Context *context = &job->context;
    Arena *arena = &context->arena;
    Members members = {.job = job};
    members.directory = arena_printf(arena, "%s/lib/mdcc/runtime", process_prefix(context));
    const char *list = arena_printf(arena, "%s/members.txt", members.directory);
    size_t size;
    const char *bytes = (const char *)file_map(context, list, &size);
    const char *cache = md_cache_directory(context);
    if (!bytes || !cache)
        exit(EXIT_USER_ERROR);
    members.cache = arena_printf(arena, "%s/runtime-%016" PRIx64, cache, cache_key(job, list));
    for (char *rest = arena_strndup(arena, bytes, size); rest;)
        read_line(&members, strsep(&rest, "\n"));
    return members;
}

const Member *members_find(Members *members, const char *symbol) {
    uint32_t number =
        map_get(&members->member_of_name, name_of(&members->job->context.names, symbol));
    return number ? &members->members.items[number - 1] : NULL;
}

bool member_is_start(const Member *member) {
    return !strcmp(member->source, "start/start.c") ||
           !strcmp(member->source, "start/constructors.c");
}

bool member_is_helper(const Member *member) {
    return text_after(member->source, "integer/") || text_after(member->source, "float/") ||
           (text_after(member->source, "small/") && strcmp(member->source, "small/streams.c") != 0);
}

/* Nothing of the user's command line or environment counts, but the target and -Os. */
static Settings member_settings(const Members *members, const Member *member) {
    Context *context = &members->job->context;
    Arena *arena = &context->arena;
    char *words[] = {"mdcc",
                     "-c",
                     "-fno-builtin",
                     (char *)level_option(members->job),
                     arena_printf(arena, "-DVARIANT=%s", member->variant),
                     arena_printf(arena, "%s/%s", members->directory, member->source)};
    Settings settings = settings_parse(context, COUNT_OF(words), words);
    settings.target = members->job->settings->target;
    settings.target_options = members->job->settings->target_options;
    settings.code.verifies = members->job->code.verifies;
    settings.ignores_environment = true;
    return settings;
}

static void write_sealed(Context *context, const Object *object, const char *path) {
    Buffer bytes = {0};
    object_serialize(context, object, &bytes);
    plugin_seal(&bytes);
    file_write(context, path, bytes.data, bytes.length, DATA_PERMISSIONS);
    buffer_free(&bytes);
}

static bool build_member(const Members *members, const Member *member, const char *path) {
    Settings settings = member_settings(members, member);
    Job job;
    job_begin(&job, &settings);
    const Object *object = compile_to_object(&job, settings.inputs.items[0]);
    if (object && mkdir(members->cache, 0700) != 0 && errno != EEXIST)
        diag_error(&job.context, NO_LOC, "cannot make '%s': %s", members->cache, strerror(errno));
    else if (object)
        write_sealed(&job.context, object, path);
    bool is_sound = job_end(&job);
    crash_blame(&members->job->context);
    return is_sound;
}

Object *members_load(Members *members, const Member *member) {
    Context *context = &members->job->context;
    char *name = arena_printf(&context->arena, "%.*s%s%s.o", (int)strlen(member->source) - 2,
                              member->source, *member->variant ? "-" : "", member->variant);
    *strchr(name, '/') = '-';
    const char *path = arena_printf(&context->arena, "%s/%s", members->cache, name);
    if (!plugin_is_intact(path) && !build_member(members, member, path))
        diag_fatal(context, NO_LOC, "the runtime's %s cannot be compiled for this target",
                   member->source);
    Object *object = object_read(context, path);
    if (!object)
        return NULL;
    object->path = arena_printf(&context->arena, "runtime(%s)", name);
    VEC_FOR_EACH (symbol, &object->symbols)
        if (symbol->binding == STB_GLOBAL && symbol->section != SECTION_UNDEFINED)
            symbol->binding = STB_WEAK;
    return object;
}
