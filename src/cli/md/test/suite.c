/* suite.c: runs the graded programs of porting/suite, and explains the first failure. */
#include "base/process.h"
#include "cli/md/test/bench.h"

#include <glob.h>
#include <stdio.h>

enum { TIMEOUT_STATUS = 124, SHOWN_OUTPUT = 200 };

/* A run that goes astray fills the disk with its trace, but a frugal CPU needs many instructions.
 * So the limit follows the longest program that has passed. */
enum { LEAST_LIMIT = 1000000, LIMIT_FACTOR = 10 };

typedef enum { PASSED, TOO_LARGE, FAILED } Verdict;

typedef struct {
    const SourceFile *source;
    const char *feature, *output;
    int status;
    const char *level; /* at which it is being tried */
} Program;

typedef struct {
    Bench bench;
    Context *context;
    TestOptions options;
    Coverage passed;
    unsigned passed_count;
    bool keeps_files; /* of a run that failed */
} Suite;

static Program read_program(const Suite *suite, const char *path) {
    Arena *arena = &suite->context->arena;
    const char *stem = arena_strndup(arena, path, strlen(path) - strlen(".c"));
    const SourceFile *source = source_open(suite->context, path, NO_LOC);
    if (!source)
        diag_fatal(suite->context, NO_LOC, "cannot read '%s'", path);
    const char *feature = source->text + strlen("/* ");
    const char *status = bench_read(&suite->bench, arena_printf(arena, "%s.status", stem));
    return (Program){source, arena_strndup(arena, feature, strcspn(feature, "*") - 1),
                     bench_read(&suite->bench, arena_printf(arena, "%s.out", stem)),
                     (int)strtol(status, NULL, 10), NULL};
}

/* Of the check that makes the program exit with this status, or NO_LOC. */
static SourceLoc check_loc(const Program *program, int status) {
    const char *line = program->source->text;
    for (int number = 1; number < status && *line; number++)
        line = strchr(line, '\n') + 1;
    line += strspn(line, " ");
    bool is_check = strncmp(line, "CHECK(", strlen("CHECK(")) == 0;
    return is_check ? program->source->start + (SourceLoc)(line - program->source->text) : NO_LOC;
}

static void report(const Suite *suite, const Program *program, SourceLoc loc, const char *where,
                   const char *problem) {
    puts("FAILED");
    fflush(stdout);
    fputs(bench_read(&suite->bench, suite->bench.errors), stderr);
    diag_error(suite->context, loc, "'%s' fails at %s %s: %s", program->feature, program->level,
               where, problem);
}

static bool has_stopped(const Suite *suite) {
    return strstr(bench_read(&suite->bench, suite->bench.errors), "mdcc-sim: ");
}

/* Reports a run that went wrong. */
static bool judge(const Suite *suite, const Program *program, int status, const char *where) {
    Arena *arena = &suite->context->arena;
    const char *output = bench_read(&suite->bench, suite->bench.output);
    SourceLoc check = check_loc(program, status);
    const char *problem = NULL;
    if (has_stopped(suite))
        problem = "it was stopped";
    else if (status == TIMEOUT_STATUS)
        problem = arena_printf(arena, "it ran for over %u s", suite->options.timeout);
    else if (status != program->status && check)
        problem = "this check is false";
    else if (status != program->status)
        problem = arena_printf(arena, "its status is %d, not %d", status, program->status);
    else if (*program->output && !strstr(output, program->output))
        problem = arena_printf(arena, "it printed\n%.*sinstead of\n%.*s", SHOWN_OUTPUT, output,
                               (int)strlen(program->output) - 1, program->output);
    if (problem)
        report(suite, program, check, where, problem);
    return !problem;
}

static bool passes_in_simulator(const Suite *suite, const Program *program, int status,
                                const Coverage *coverage) {
    const Port *port = suite->bench.port;
    if (judge(suite, program, status, "in the simulator"))
        return true;
    if (has_stopped(suite) && coverage->last)
        diag_note(suite->context, port_loc(port, port->target->isa_entries[coverage->last].source),
                  "the last instruction to finish was '%s'", port_syntax(port, coverage->last));
    coverage_name_suspects(port, coverage, &suite->passed);
    return false;
}

static bool passes_under_command(const Suite *suite, const Program *program,
                                 const Coverage *coverage) {
    const Bench *bench = &suite->bench;
    int status = bench_run_command(bench, suite->options);
    bool passes = judge(suite, program, status, "under --run, though not in the simulator");
    if (strstr(suite->options.command, "{trace}")) {
        fflush(stdout);
        if (!traces_agree(bench, bench->program, bench->other_trace))
            return false;
    }
    if (!passes)
        coverage_name_suspects(bench->port, coverage, &suite->passed);
    return passes;
}

static Verdict judge_compilation(const Suite *suite, const Program *program) {
    const Port *port = suite->bench.port;
    bool is_too_large = strstr(bench_read(&suite->bench, suite->bench.errors), "' overflows by ");
    if (is_too_large && suite->passed_count)
        return TOO_LARGE;
    report(suite, program, is_too_large ? port_directive_loc(port, "define_memory") : NO_LOC,
           "in the compiler", "it cannot be built");
    if (strstr(bench_read(&suite->bench, suite->bench.errors), "error: the distance "))
        diag_note(suite->context, NO_LOC,
                  "no jump reaches that far; reserve a register, and give the longest jump a "
                  "clause (far \"...\") that goes through it");
    return FAILED;
}

static Verdict try_at_level(Suite *suite, const Program *program) {
    if (bench_compile(&suite->bench, program->source->path, program->level) != 0)
        return judge_compilation(suite, program);
    int status = bench_simulate(&suite->bench, suite->bench.program,
                                LEAST_LIMIT + LIMIT_FACTOR * suite->passed.length);
    Coverage coverage = coverage_measure(&suite->bench);
    if (coverage.lacks_stack && suite->passed_count)
        return TOO_LARGE;
    if (!passes_in_simulator(suite, program, status, &coverage) ||
        (suite->options.command && !passes_under_command(suite, program, &coverage))) {
        diag_note(suite->context, NO_LOC, "the program is %s, from %s; its trace is beside it",
                  suite->bench.program, program->source->path);
        suite->keeps_files = true;
        return FAILED;
    }
    coverage_add(suite->bench.port, &suite->passed, &coverage);
    return PASSED;
}

/* -O2 goes first, since it runs the fewest instructions that are beside the point. */
static Verdict try_program(Suite *suite, Program program) {
    program.level = "-O2";
    Verdict verdict = try_at_level(suite, &program);
    program.level = "-O0";
    if (verdict == FAILED || (verdict == PASSED && try_at_level(suite, &program) == FAILED))
        return FAILED;
    puts(verdict == PASSED ? "ok" : "skipped: too large for the memory");
    return verdict;
}

static bool try_programs(Suite *suite, char *const *paths, size_t count) {
    const Port *port = suite->bench.port;
    for (size_t i = 0; i < count; i++) {
        Program program = read_program(suite, paths[i]);
        printf("[%2zu/%zu] %-42s ", i + 1, count, program.feature);
        Verdict verdict = try_program(suite, program);
        if (verdict == FAILED)
            return false;
        suite->passed_count += verdict == PASSED;
    }
    printf("%u of %zu programs pass\n", suite->passed_count, count);
    coverage_list_unexercised(port, &suite->passed);
    fflush(stdout);
    if (suite->passed_count < count)
        diag_warning(suite->context, port_directive_loc(port, "define_memory"), NULL,
                     "%zu programs were skipped; a larger memory would let them run",
                     count - suite->passed_count);
    return true;
}

static bool run_suite(const Port *port, TestOptions options) {
    Context *context = port->context;
    const char *pattern =
        arena_printf(&context->arena, "%s/lib/mdcc/porting/suite/*.c", process_prefix(context));
    glob_t files = {0};
    if (glob(pattern, 0, NULL, &files) != 0)
        diag_fatal(context, NO_LOC, "cannot find the suite, %s", pattern);
    Suite suite = {bench_open(port), context, options, .passed = coverage_new(port)};
    bool passes = try_programs(&suite, files.gl_pathv, files.gl_pathc);
    if (!suite.keeps_files)
        bench_close(&suite.bench);
    globfree(&files);
    return passes;
}

bool test_port(const Port *port, TestOptions options) {
    const Machine *machine = port->target->machine;
    if (machine->triple || !machine->isa.has_encodings || !port->target->memories_count ||
        machine->stack_pointer == NO_REG)
        diag_fatal(port->context, port_directive_loc(port, "define_machine"),
                   "the simulator needs a bare machine, with encodings, a define_memory and a "
                   "define_frame");
    return test_round_trip(port) && run_suite(port, options);
}
