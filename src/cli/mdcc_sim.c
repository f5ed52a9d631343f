/* mdcc_sim.c: mdcc-sim, the simulator. */
#include "base/diag.h"
#include "base/file.h"
#include "md/open.h"
#include "sim/library.h"
#include "sim/simulator.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>

static const char usage[] =
    "Usage: mdcc-sim [OPTION...] PROGRAM [ARGUMENT...]\n"
    "Run an ELF executable by its target's description, and exit with its status.\n"
    "\n"
    "  --stats[=FILE]        count instructions, cycles, and stalls by cause\n"
    "  --profile[=FILE]      the same for each function\n"
    "  --trace[=FILE]        print each instruction, and what it writes\n"
    "  --debug[=FILE]        take a debugger's commands from standard input, or FILE\n"
    "  --cycles              count cycles, for a program that reads the counter\n"
    "  --max-cycles=N        stop after N cycles\n"
    "  --max-instructions=N  stop after N instructions\n"
    "  --interrupt=V@N[+P]   raise vector V at cycle N, and again every P cycles\n"
    "  --target=TARGET       a name or a description's path; by default the program's own\n"
    "  -mOPTION              an option of the target, such as -mtune=NAME\n"
    "  --pairs               build the faster simulator at once, not after a long run\n"
    "  --build=FILE          only write the generated part of TARGET's simulator\n"
    "  --help                print this text\n"
    "  --version             print the version\n"
    "\n"
    "Reports go to standard error, or to FILE; '-' is standard output.\n"
    "The status is 1 if the program can't start, 2 after a fault and 3 at a limit.\n";

typedef enum { REPORT_STATS, REPORT_PROFILE, REPORT_TRACE, REPORT_COUNT } Report;

typedef struct {
    Context *context;
    SimOptions options;
    const char *target, *library;
    VEC(const char *) target_options;
    const char *report_paths[REPORT_COUNT]; /* "" is standard error */
    FILE *reports[REPORT_COUNT];
} Request;

static uint64_t read_limit(Context *context, const char *text) {
    char *end;
    errno = 0;
    uint64_t limit = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || !limit)
        diag_fatal(context, NO_LOC, "a limit is a whole number above 0, not '%s'", text);
    return limit;
}

/* Steps over `mark`, unless it is 0, and a number. */
static bool take_number(const char **text, char mark, uint64_t *number) {
    if ((mark && *(*text)++ != mark) || !isdigit((unsigned char)**text))
        return false;
    errno = 0;
    *number = strtoull(*text, (char **)text, 10);
    return !errno && *number <= INT64_MAX;
}

static SimInterrupt read_interrupt(Context *context, const char *text) {
    SimInterrupt interrupt = {0};
    const char *at = text;
    if (!take_number(&at, 0, &interrupt.vector) || !take_number(&at, '@', &interrupt.cycle) ||
        (*at && (!take_number(&at, '+', &interrupt.period) || !interrupt.period || *at)))
        diag_fatal(context, NO_LOC, "an interrupt is VECTOR@CYCLE or VECTOR@CYCLE+PERIOD, not '%s'",
                   text);
    return interrupt;
}

static FILE *open_file(Context *context, const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file)
        diag_fatal(context, NO_LOC, "cannot open '%s': %s", path, strerror(errno));
    return file;
}

static FILE *open_commands(Context *context, const char *path) {
    if (path)
        return open_file(context, path, "r");
    setvbuf(stdin, NULL, _IONBF, 0); /* the program reads from there too */
    return stdin;
}

static void read_option(Request *request, int option) {
    Context *context = request->context;
    SimOptions *options = &request->options;
    switch (option) {
    case REPORT_STATS:
    case REPORT_PROFILE:
    case REPORT_TRACE: request->report_paths[option] = optarg ? optarg : ""; break;
    case 'd': options->commands = open_commands(context, optarg); break;
    case 'c': options->counts_cycles = true; break;
    case 'p': options->needs_pairs = true; break;
    case 'C': options->max_cycles = read_limit(context, optarg); break;
    case 'I': options->max_instructions = read_limit(context, optarg); break;
    case 'i':
        VEC_PUSH(&context->arena, &options->interrupts, read_interrupt(context, optarg));
        break;
    case 't': request->target = optarg; break;
    case 'b': request->library = optarg; break;
    case 'm':
        VEC_PUSH(&context->arena, &request->target_options,
                 arena_printf(&context->arena, "-m%s", optarg));
        break;
    case 'h': fputs(usage, stdout); exit(EXIT_SUCCESS);
    case 'v': puts("mdcc-sim " MDCC_VERSION); exit(EXIT_SUCCESS);
    default: exit(EXIT_USER_ERROR);
    }
}

/* They end at the program's name. */
static void read_options(Request *request, int argc, char **argv) {
    static const struct option options[] = {{"stats", optional_argument, NULL, REPORT_STATS},
                                            {"profile", optional_argument, NULL, REPORT_PROFILE},
                                            {"trace", optional_argument, NULL, REPORT_TRACE},
                                            {"debug", optional_argument, NULL, 'd'},
                                            {"cycles", no_argument, NULL, 'c'},
                                            {"max-cycles", required_argument, NULL, 'C'},
                                            {"max-instructions", required_argument, NULL, 'I'},
                                            {"interrupt", required_argument, NULL, 'i'},
                                            {"target", required_argument, NULL, 't'},
                                            {"pairs", no_argument, NULL, 'p'},
                                            {"build", required_argument, NULL, 'b'},
                                            {"help", no_argument, NULL, 'h'},
                                            {"version", no_argument, NULL, 'v'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "+m:", options, NULL)) != -1;)
        read_option(request, option);
    request->options.arguments = (const char *const *)argv + optind;
    request->options.argument_count = (uint32_t)(argc - optind);
}

static FILE *open_report(const Request *request, Report report) {
    const char *path = request->report_paths[report];
    if (!path || !*path || strcmp(path, "-") == 0)
        return !path ? NULL : *path ? stdout : stderr;
    if (file_is_same(path, request->options.arguments[0]))
        diag_fatal(request->context, NO_LOC, "'%s' is the program itself", path);
    for (Report other = 0; other < report; other++)
        if (request->reports[other] && file_is_same(path, request->report_paths[other]))
            return request->reports[other];
    return open_file(request->context, path, "w");
}

static bool flush_output(Context *context, FILE *file, const char *what) {
    if (!file || (fflush(file) == 0 && !ferror(file)))
        return true;
    diag_error(context, NO_LOC, "cannot write %s: %s", what, strerror(errno));
    return false;
}

static int simulate(Request *request) {
    Context *context = request->context;
    SimOptions *options = &request->options;
    if (options->argument_count == 0)
        diag_fatal(context, NO_LOC, "expected a program to run; see --help");
    const Image *image = image_open(context, options->arguments[0], request->target,
                                    request->target_options.items, request->target_options.count);
    if (!image)
        return EXIT_USER_ERROR;
    for (Report report = 0; report < REPORT_COUNT; report++)
        request->reports[report] = open_report(request, report);
    options->stats = request->reports[REPORT_STATS];
    options->profile = request->reports[REPORT_PROFILE];
    options->trace = request->reports[REPORT_TRACE];
    int status = sim_run(context, image, options);
    bool is_written = flush_output(context, stdout, "to standard output");
    for (Report report = 0; is_written && report < REPORT_COUNT; report++)
        is_written = flush_output(context, request->reports[report], "a report");
    return is_written ? status : EXIT_USER_ERROR;
}

static int build_library(const Request *request) {
    Context *context = request->context;
    if (!request->target || request->options.argument_count)
        diag_fatal(context, NO_LOC, "--build needs --target, and takes no program");
    const Target *target = md_open_target(context, request->target, NULL, 0);
    bool has_pairs = request->options.needs_pairs;
    return target && step_library_build(context, target, has_pairs, request->library)
               ? EXIT_SUCCESS
               : EXIT_USER_ERROR;
}

int main(int argc, char **argv) {
    Context context;
    context_init(&context, "mdcc-sim");
    Request request = {.context = &context};
    read_options(&request, argc, argv);
    int status = request.library ? build_library(&request) : simulate(&request);
    context_free(&context);
    return status;
}
