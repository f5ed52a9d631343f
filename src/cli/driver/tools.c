/* tools.c: command lines for GNU as, GNU ld and QEMU. */
#include "cli/driver/tools.h"

#include "base/process.h"
#include "cli/driver/system.h"

#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

typedef struct {
    Job *job;
    Words words;
} Command;

static __attribute__((format(printf, 2, 3))) void add(Command *command, const char *format, ...) {
    Arena *arena = &command->job->context.arena;
    va_list arguments;
    va_start(arguments, format);
    VEC_PUSH(arena, &command->words, arena_vprintf(arena, format, arguments));
    va_end(arguments);
}

static void add_list(Command *command, const char *list) {
    words_add_split(&command->job->context.arena, &command->words, list, ' ');
}

static void add_all(Command *command, const Words *words) {
    VEC_FOR_EACH (word, words)
        VEC_PUSH(&command->job->context.arena, &command->words, *word);
}

static const Toolchain *toolchain(const Job *job) {
    return &job->target->machine->toolchain;
}

const char *tools_program(Job *job, const char *name) {
    const char *linker = strcmp(name, "ld") == 0 ? job->settings->link.linker : NULL;
    Arena *arena = &job->context.arena;
    if (linker)
        name = arena_printf(arena, "ld.%s", linker);
    const char *preferred = system_preferred_file(job, name);
    if (preferred)
        return preferred;
    return linker && system_is_native(job) ? name : arena_printf(arena, "%s-%s", job->triple, name);
}

static Command start_binary_tool(Job *job, const char *name, Text flags) {
    if (!*job->triple)
        diag_fatal(&job->context, NO_LOC, "target '%s' has no triple, and so no '%s'; use -S",
                   job->settings->target, name);
    Command command = {.job = job};
    add(&command, "%s", tools_program(job, name));
    add_list(&command, target_text(job->target, flags));
    return command;
}

static const char *const *finish(Command *command) {
    if (command->job->settings->is_verbose) {
        VEC_FOR_EACH (word, &command->words)
            fprintf(stderr, " %s", *word);
        fputc('\n', stderr);
    }
    VEC_PUSH(&command->job->context.arena, &command->words, NULL);
    return command->words.items;
}

static Temporary run_binary_tool(Command *command, const char *stage, const Buffer *input) {
    Job *job = command->job;
    Temporary output = temporary_new(&job->context);
    add(command, "-o%s", output.path);
    monitor_begin(&job->monitor, stage, NULL);
    int status = process_run(&job->context, finish(command), input);
    monitor_end(&job->monitor);
    if (status > 0)
        diag_error(&job->context, NO_LOC, "%s failed with status %d", command->words.items[0],
                   status);
    return output;
}

Temporary tools_assemble(Job *job, const Buffer *text, const char *path) {
    Command command = start_binary_tool(job, "as", toolchain(job)->assembler_flags);
    if (job->code.pic != PIC_NONE)
        add_list(&command, target_text(job->target, toolchain(job)->assembler_pic_flags));
    VEC_FOR_EACH (directory, &job->settings->user_directories)
        add(&command, "-I%s", *directory);
    add_all(&command, &job->settings->assembler_options);
    if (!text)
        add(&command, "%s", path);
    return run_binary_tool(&command, "assemble", text);
}

static bool is_position_independent(const LinkSettings *link) {
    return link->is_shared || link->is_static_pie || !(link->is_static || link->is_fixed_address);
}

static void add_output_kind(Command *command, const LinkSettings *link) {
    const Job *job = command->job;
    if (link->is_partial) {
        add(command, "-r");
        return;
    }
    add_list(command, "--build-id --eh-frame-hdr --as-needed -z noexecstack");
    if (*job->settings->sysroot)
        add(command, "--sysroot=%s", job->settings->sysroot);
    if (link->is_static_pie)
        add_list(command, "-pie --no-dynamic-linker -z text");
    if (link->is_shared || link->is_static) {
        add(command, link->is_shared ? "-shared" : "-static");
        return;
    }
    if (is_position_independent(link))
        add(command, "-pie");
    const char *loader = target_text(job->target, toolchain(job)->dynamic_linker);
    if (*loader)
        add(command, "--dynamic-linker=%s", loader);
}

static void add_start_file(Command *command, const char *directory, const char *name) {
    const char *preferred = system_preferred_file(command->job, name);
    if (preferred)
        add(command, "%s", preferred);
    else
        add(command, "%s/%s", directory, name);
}

/* Where a long long is wider than a word, programs that GCC links without libatomic need it. */
static bool needs_atomic_library(Job *job, const char *libgcc) {
    return job->target->machine->layout.word_mode < MODE_I64 &&
           access(arena_printf(&job->context.arena, "%s/libatomic.a", libgcc), F_OK) == 0;
}

Temporary tools_link(Job *job, const LinkOperands *operands) {
    const LinkSettings *link = &job->settings->link;
    Command command = start_binary_tool(job, "ld", toolchain(job)->linker_flags);
    const char *libc = system_libc_directory(job), *libgcc = system_libgcc_directory(job);
    bool is_movable = is_position_independent(link);
    add_output_kind(&command, link);
    Words directories = system_library_path(job);
    VEC_FOR_EACH (directory, &directories)
        add(&command, "-L%s", *directory);
    if (!link->omits_start_files) {
        if (!link->is_shared)
            add_start_file(&command, libc,
                           link->is_static_pie ? "rcrt1.o"
                           : is_movable        ? "Scrt1.o"
                                               : "crt1.o");
        add_start_file(&command, libc, "crti.o");
        add_start_file(&command, libgcc,
                       is_movable        ? "crtbeginS.o"
                       : link->is_static ? "crtbeginT.o"
                                         : "crtbegin.o");
    }
    VEC_FOR_EACH (operand, operands)
        add(&command, "%s", operand->word);
    if (!link->omits_libraries && needs_atomic_library(job, libgcc))
        add_list(&command, "--as-needed -latomic");
    if (!link->omits_libraries)
        add_list(&command, link->is_static || link->has_static_libgcc
                               ? "--start-group -lgcc -lgcc_eh -lc --end-group"
                               : "--as-needed -lgcc -lc -lgcc -lgcc_s");
    if (!link->omits_start_files) {
        add_start_file(&command, libgcc, is_movable ? "crtendS.o" : "crtend.o");
        add_start_file(&command, libc, "crtn.o");
    }
    return run_binary_tool(&command, "link", NULL);
}

void tools_run(Job *job, const char *program) {
    Command command = {.job = job};
    if (!*job->triple) {
        add(&command, "%s/bin/mdcc-sim", process_prefix(&job->context));
    } else if (!system_is_native(job)) {
        add_list(&command, target_text(job->target, toolchain(job)->emulator));
        if (command.words.count == 0)
            diag_fatal(&job->context, NO_LOC, "target '%s' names no emulator to run programs with",
                       job->settings->target);
        add(&command, "-L");
        add(&command, "%s/usr/%s", job->settings->sysroot, job->triple);
        /* Or the host's cache could pair that loader with a multilib C library of another build. */
        const char *own = getenv("LD_LIBRARY_PATH");
        add(&command, "-E");
        add(&command, "LD_LIBRARY_PATH=%s%s%s", own ? own : "", own && *own ? ":" : "",
            system_libc_directory(job));
    }
    add(&command, "%s", program);
    add_all(&command, &job->settings->run_arguments);
    const char *const *argv = finish(&command);
    execvp(argv[0], (char *const *)argv);
    diag_fatal(&job->context, NO_LOC, "cannot run '%s': %s", argv[0], strerror(errno));
}
