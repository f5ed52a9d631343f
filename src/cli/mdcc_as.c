/* mdcc_as.c: mdcc-as, the assembler. */
#include "base/diag.h"
#include "base/file.h"
#include "base/heap.h"
#include "bin/as.h"
#include "md/open.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

static const char usage[] =
    "Usage: mdcc-as --target=TARGET [OPTION...] [FILE...]\n"
    "Assemble the files, or standard input, into one ELF object.\n"
    "\n"
    "  --target=TARGET       a shipped target's name, or the path of a description\n"
    "  -o FILE               write FILE instead of a.out\n"
    "  -mOPTION              an option of the target, such as -march=NAME\n"
    "  -I DIRECTORY          look here too for .include and .incbin\n"
    "  --defsym NAME=VALUE   define a symbol first\n"
    "  -L, --keep-locals     keep the labels that start with .L\n"
    "  -W, --no-warn         print no warnings\n"
    "  --fatal-warnings      make warnings errors\n"
    "  --help, --version     print this text, or the version\n";

static const struct option long_options[] = {
    {"target", required_argument, NULL, 't'},   {"defsym", required_argument, NULL, 'D'},
    {"keep-locals", no_argument, NULL, 'L'},    {"no-warn", no_argument, NULL, 'W'},
    {"fatal-warnings", no_argument, NULL, 'F'}, {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},        {0}};

typedef struct {
    const char *target, *output, *definitions;
    VEC(const char *) target_options, directories;
    bool keeps_temporaries;
} Settings;

static void read_option(Context *context, int option, Settings *settings) {
    Arena *arena = &context->arena;
    switch (option) {
    case 't': settings->target = optarg; break;
    case 'o': settings->output = optarg; break;
    case 'm':
        VEC_PUSH(arena, &settings->target_options, arena_printf(arena, "-m%s", optarg));
        break;
    case 'I': VEC_PUSH(arena, &settings->directories, optarg); break;
    case 'D':
        if (!strchr(optarg, '='))
            diag_fatal(context, NO_LOC, "--defsym takes NAME=VALUE, not '%s'", optarg);
        settings->definitions = arena_printf(arena, "%s%s\n", settings->definitions, optarg);
        break;
    case 'L': settings->keeps_temporaries = true; break;
    case 'W': diag_silence_warnings(context); break;
    case 'F': diag_warning_option(context, "error"); break;
    case 'h': fputs(usage, stdout); exit(EXIT_SUCCESS);
    case 'V': puts("mdcc-as " MDCC_VERSION); exit(EXIT_SUCCESS);
    default: exit(EXIT_USER_ERROR);
    }
}

static void assemble_file(Context *context, Assembler *as, const char *path, const char *output) {
    if (file_is_same(path, output))
        diag_fatal(context, NO_LOC, "'%s' is both an input and the output", path);
    const SourceFile *file = strcmp(path, "-") == 0
                                 ? source_read(context, STDIN_FILENO, "<stdin>", NO_LOC)
                                 : source_open(context, path, NO_LOC);
    if (!file)
        diag_fatal(context, NO_LOC, "cannot read '%s': %s", path, strerror(errno));
    as_text(as, file);
}

static bool assemble(Context *context, const Settings *settings, char **paths, int path_count) {
    const Target *target = md_open_target(context, settings->target, settings->target_options.items,
                                          settings->target_options.count);
    if (!target)
        return false;
    if (!target->machine->isa.has_encodings)
        diag_fatal(context, NO_LOC, "target '%s' describes no encodings", settings->target);
    Assembler *as = as_new(context, target,
                           (AsOptions){.directories = settings->directories.items,
                                       .directory_count = settings->directories.count,
                                       .keeps_temporaries = settings->keeps_temporaries});
    as_text(as, source_from_text(context, "<command line>", settings->definitions,
                                 strlen(settings->definitions)));
    for (int i = 0; i < path_count || i == 0; i++)
        assemble_file(context, as, path_count ? paths[i] : "-", settings->output);
    const Object *object = as_finish(as, settings->output);
    return object && !diag_error_count(context) && object_write(context, object, settings->output);
}

int main(int argc, char **argv) {
    heap_prepare();
    Context context;
    context_init(&context, "mdcc-as");
    Settings settings = {.output = "a.out", .definitions = ""};
    for (int option; (option = getopt_long(argc, argv, "o:m:I:LW", long_options, NULL)) != -1;)
        read_option(&context, option, &settings);
    if (!settings.target)
        diag_fatal(&context, NO_LOC, "expected --target=TARGET; see --help");
    bool succeeded = assemble(&context, &settings, argv + optind, argc - optind);
    context_free(&context);
    return succeeded ? EXIT_SUCCESS : EXIT_USER_ERROR;
}
