/* compile.c: runs the compiler's stages in their order. The back end takes one function at a time,
 * and frees it, so that machine code for the whole file never exists at once. */
#include "cli/driver/compile.h"

#include "back/back.h"
#include "back/schedule/schedule.h"
#include "cli/driver/dependencies.h"
#include "cli/driver/files.h"
#include "cli/driver/system.h"
#include "ir/debug.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "opt/pipeline.h"
#include "report/explain.h"

#include <errno.h>
#include <unistd.h>

typedef enum { PARSE, EXPAND, SELECT, SCHEDULE, ALLOCATE, FINISH, STAGE_COUNT } Stage;

static const char *const stage_names[STAGE_COUNT] = {"parse",    "expand",   "select",
                                                     "schedule", "allocate", "finish"};

typedef struct {
    Job *job;
    Tiler *tiler;
    Operations *operations;
    Arena machine_code, scratch;
    CodeOutput out;
} BackEnd;

const char *compile_stage_name(uint32_t index) {
    return index < STAGE_COUNT ? stage_names[index] : NULL;
}

static const char *command_line_text(Job *job) {
    Buffer text = {0};
    VEC_FOR_EACH (directive, &job->settings->macro_directives)
        buffer_text(&text, *directive);
    VEC_FOR_EACH (directive, &job->settings->macro_file_directives)
        buffer_text(&text, *directive);
    if (job->dialect.checks_alignment && job->settings->goal > GOAL_PREPROCESS)
        buffer_text(&text, "#include <mdcc/misaligned.h>\n");
    VEC_FOR_EACH (directive, &job->settings->include_directives)
        buffer_text(&text, *directive);
    const char *result = arena_strndup(&job->context.arena, text.data, text.length);
    buffer_free(&text);
    return result;
}

const SourceFile *read_input(Job *job, Input input) {
    Context *context = &job->context;
    const SourceFile *file = strcmp(input.text, "-") == 0
                                 ? source_read(context, STDIN_FILENO, "<stdin>", NO_LOC)
                                 : source_open(context, input.text, NO_LOC);
    if (!file)
        diag_error(context, NO_LOC, "cannot read '%s': %s", input.text, strerror(errno));
    return file;
}

static Preprocessor *open_input(Job *job, Input input) {
    Context *context = &job->context;
    const SourceFile *file = read_input(job, input);
    if (!file)
        return NULL;
    job->main_file = file;
    IncludePath path = system_include_path(job);
    PpOptions options = {.dialect = &job->dialect,
                         .layout = &job->target->machine->layout,
                         .code = job->code,
                         .switches = job->settings->preprocessing,
                         .triple = job->triple,
                         .prelude = job->target->predefined,
                         .target_attributes = front_target_attributes(job->target),
                         .command_line = command_line_text(job),
                         .directories = path.items,
                         .directory_count = path.count};
    if (input.kind == KIND_PREPROCESSED)
        options.language = INPUT_PREPROCESSED;
    else if (input.kind == KIND_ASSEMBLY_WITH_MACROS)
        options.language = INPUT_ASSEMBLY;
    return pp_new(context, file, &options);
}

static void close_input(Job *job, Input input, Preprocessor *pp) {
    if (!job_has_errors(job))
        dependencies_write(job, input.text, pp_dependencies(pp));
    pp_free(pp);
}

void preprocess_file(Job *job, Input input, Buffer *out) {
    Preprocessor *pp = open_input(job, input);
    if (!pp)
        return;
    monitor_begin(&job->monitor, "preprocess", NULL);
    if (job->settings->prints_macros && job->settings->goal == GOAL_PREPROCESS)
        pp_print_macros(pp, out);
    else
        pp_print(pp, out);
    monitor_end(&job->monitor);
    close_input(job, input, pp);
}

static void write_dump(Stage stage, Buffer *text) {
    fprintf(stderr, "; after %s\n%s", stage_names[stage], buffer_string(text));
    buffer_free(text);
}

static void start_explanation(Job *job, const Module *module) {
    job->monitor.observer = job->explanation = explain_begin(module, job->main_file);
    job->monitor.observe = explain_ir;
    explain_ir(job->explanation, stage_names[PARSE], NULL);
}

static void finish_explanation(Job *job) {
    Buffer page = explain_end(job->explanation);
    if (!job_has_errors(job))
        output_write(job, job->settings->explanation, &page);
    buffer_free(&page);
}

static void inspect_parsed(Job *job, Module *module) {
    if (job->settings->explanation)
        start_explanation(job, module);
    if (monitor_dumps(&job->monitor, stage_names[PARSE])) {
        Buffer text = {0};
        ir_print_module(&text, module);
        write_dump(PARSE, &text);
    }
    Arena scratch = {0};
    for (SymbolId id = 1; job->code.verifies && id < module->symbols.count; id++) {
        Func *fn = module_symbol(module, id)->func;
        if (!fn)
            continue;
        monitor_begin(&job->monitor, stage_names[PARSE], fn);
        ir_verify(fn, &scratch);
        monitor_end(&job->monitor);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

/* False if the stage found a mistake of the user's, as it may in an asm statement. */
static bool end_machine_stage(BackEnd *back, Stage stage, const MFunc *mf, uint32_t old_errors) {
    monitor_end(&back->job->monitor);
    arena_reset(&back->scratch);
    if (diag_error_count(&back->job->context) != old_errors)
        return false;
    if (monitor_dumps(&back->job->monitor, stage_names[stage])) {
        Buffer text = {0};
        mir_dump(&text, mf);
        write_dump(stage, &text);
    }
    if (back->job->explanation && stage == ALLOCATE)
        explain_allocation(back->job->explanation, mf);
    else if (back->job->explanation && stage != FINISH)
        explain_machine_code(back->job->explanation, stage_names[stage], mf);
    return true;
}

static void compile_function(BackEnd *back, Func *fn) {
    Monitor *monitor = &back->job->monitor;
    uint32_t errors = diag_error_count(&back->job->context);
    monitor_begin(monitor, stage_names[EXPAND], fn);
    expand_func(back->operations, fn, &back->scratch);
    if (diag_error_count(&back->job->context) != errors) {
        monitor_end(monitor);
        return;
    }
    monitor_end_ir(monitor, fn, &back->scratch);
    opt_expanded_func(fn, monitor, &back->scratch);

    monitor_begin(monitor, stage_names[SELECT], fn);
    Explanation *explanation = back->job->explanation;
    MFunc *mf = explanation ? explain_selection(explanation, back->tiler, fn, &back->machine_code)
                            : select_func(back->tiler, fn, &back->machine_code);
    if (!end_machine_stage(back, SELECT, mf, errors))
        return;

    monitor_begin(monitor, stage_names[ALLOCATE], fn);
    Frame *frame = frame_plan(back->tiler, mf);
    if (schedule_is_early(mf)) {
        monitor_end(monitor);
        monitor_begin(monitor, stage_names[SCHEDULE], fn);
        schedule_early(mf, &back->scratch);
        end_machine_stage(back, SCHEDULE, mf, errors);
        monitor_begin(monitor, stage_names[ALLOCATE], fn);
    }
    frame_allocate_registers(mf, frame, &back->scratch);
    if (!end_machine_stage(back, ALLOCATE, mf, errors))
        return;

    monitor_begin(monitor, stage_names[FINISH], fn);
    IndexVec order = finish_func(back->tiler, mf, frame, &back->scratch);
    monitor_end(monitor);

    monitor_begin(monitor, "print", fn);
    print_func(back->out, mf, order);
    if (end_machine_stage(back, FINISH, mf, errors) && explanation)
        explain_assembly(explanation, mf, order);
}

static void generate_code(Job *job, Module *module, CodeOutput out) {
    BackEnd back = {.job = job, .out = out};
    monitor_begin(&job->monitor, "set-up", NULL);
    back.tiler = tiler_new(&job->context, job->target, &job->code);
    back.operations = operations_new(module, back.tiler);
    print_module_start(out, module);
    monitor_end(&job->monitor);

    for (SymbolId id = 1; id < module->symbols.count; id++) {
        Func *fn = module_symbol(module, id)->func;
        if (!fn)
            continue;
        compile_function(&back, fn);
        func_free(fn);
        arena_reset(&back.machine_code);
    }
    arena_free(&back.machine_code);
    arena_free(&back.scratch);

    monitor_begin(&job->monitor, "print", NULL);
    print_module_end(out, module);
    if (module->debug)
        print_debug_information(out, module);
    monitor_end(&job->monitor);
}

static DebugInfo *start_debug_information(Job *job, Input input) {
    Arena *arena = &job->context.arena;
    char *directory = get_current_dir_name();
    DebugInfo debug = {.path = strcmp(input.text, "-") == 0 ? "<stdin>" : input.text,
                       .directory = arena_printf(arena, "%s", directory ? directory : "."),
                       .producer = "mdcc " MDCC_VERSION};
    free(directory);
    return arena_copy(arena, &debug, sizeof debug);
}

/* Gives the optimized module, or null if there are errors or no code is wanted. */
static Module *translate_to_ir(Job *job, Input input) {
    bool wants_code = job->settings->goal > GOAL_CHECK;
    if (wants_code && job->target->banks_count == 0)
        diag_fatal(&job->context, NO_LOC,
                   "target '%s' describes no registers, so only -E and -fsyntax-only work for it",
                   job->settings->target);
    Preprocessor *pp = open_input(job, input);
    if (!pp)
        return NULL;
    Module *module = module_new(&job->context, job->target, job->code);
    if (wants_code && job->settings->wants_debug_information)
        module->debug = start_debug_information(job, input);
    monitor_begin(&job->monitor, stage_names[PARSE], NULL);
    front_compile(module, pp, &job->dialect);
    monitor_end(&job->monitor);
    close_input(job, input, pp);

    if (!job_has_errors(job))
        inspect_parsed(job, module);
    if (wants_code && !job_has_errors(job))
        opt_module(module, &job->monitor);
    if (wants_code && !job_has_errors(job))
        front_check_remaining_calls(module);
    if (wants_code && !job_has_errors(job))
        return module;
    if (job->explanation)
        finish_explanation(job);
    module_free(module);
    return NULL;
}

static bool has_inline_assembly(const Module *module) {
    for (SymbolId id = 1; id < module->symbols.count; id++) {
        const Func *fn = module_symbol(module, id)->func;
        for (uint32_t i = 0; fn && i < fn->insts.count; i++)
            if (fn->insts.items[i].op == OP_ASM || fn->insts.items[i].op == OP_ASM_GOTO)
                return true;
    }
    return module->assembly.count > 0;
}

/* The system's assembler can take over only from text. Null if it will not be needed. */
static const char *reason_for_text(const Job *job, const Module *module) {
    if (!*job->triple)
        return NULL;
    if (job->target->machine->isa.lacks_some)
        return "a pattern of the target has no encoding";
    return has_inline_assembly(module) ? "the file has inline assembly" : NULL;
}

bool compile_file(Job *job, Input input, Buffer *text, Assembler *assembler) {
    Module *module = translate_to_ir(job, input);
    if (!module)
        return false;
    const char *reason = assembler ? reason_for_text(job, module) : NULL;
    if (reason && job->settings->is_verbose)
        fprintf(stderr, "Assembling from text, since %s.\n", reason);
    if (reason)
        assembler = NULL;
    generate_code(job, module, (CodeOutput){text, assembler});
    if (job->explanation)
        finish_explanation(job);
    module_free(module);
    return assembler != NULL;
}
