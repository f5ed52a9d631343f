/* mdcc.c: the driver. It takes each input as far as the command line asks, and then links. */
#include "base/heap.h"
#include "cli/driver/bare.h"
#include "cli/driver/compile.h"
#include "cli/driver/crash.h"
#include "cli/driver/questions.h"
#include "cli/driver/tools.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    Context *context;
    const Settings *settings;
    LinkOperands link_operands;
    struct rlimit first_stack_limit;
} Driver;

static bool is_for_linker(Input input) {
    return input.kind == KIND_LINKER_FILE || input.kind == KIND_LINKER_OPTION;
}

static void check_input(Context *context, const Settings *settings, Input input) {
    if (input.kind == KIND_LINKER_FILE && access(input.text, R_OK) != 0)
        diag_error(context, NO_LOC, "cannot read '%s': %s", input.text, strerror(errno));
    else if (input.kind == KIND_LINKER_FILE && settings->goal != GOAL_PROGRAM)
        diag_warning(context, NO_LOC, "unused-command-line-argument",
                     "'%s' is unused, since nothing is linked", input.text);
}

static void check_explanation(Context *context, const Settings *settings) {
    uint32_t c_files = 0;
    VEC_FOR_EACH (input, &settings->inputs)
        c_files += input->kind == KIND_C || input->kind == KIND_PREPROCESSED;
    if (!*settings->explanation)
        diag_error(context, NO_LOC, "'--explain=' needs the name of the page to write");
    else if (c_files != 1)
        diag_error(context, NO_LOC, "'--explain' takes one C file, not %u", c_files);
    else if (settings->goal <= GOAL_CHECK)
        diag_error(context, NO_LOC, "'--explain' has nothing to show, since no code is made");
    else if (settings->output && strcmp(settings->output, settings->explanation) == 0)
        diag_error(context, NO_LOC, "'--explain' and '-o' name the same file");
}

static void check_settings(Context *context, const Settings *settings) {
    uint32_t sources = 0;
    VEC_FOR_EACH (input, &settings->inputs) {
        check_input(context, settings, *input);
        sources += !is_for_linker(*input);
    }
    bool links = settings->goal == GOAL_PROGRAM;
    if (settings->inputs.count == 0)
        diag_error(context, NO_LOC, "no input files");
    if (settings->output && sources > 1 && !links && settings->goal != GOAL_CHECK)
        diag_error(context, NO_LOC,
                   "'-o' names one file, but -c, -S and -E make one for each input");
    if (settings->runs && (!links || settings->link.is_shared || settings->link.is_partial))
        diag_error(context, NO_LOC, "'--run' needs a whole program");
    if (settings->preprocessing.expects_missing_headers && !settings->dependencies.replaces_output)
        diag_error(context, NO_LOC, "'-MG' needs '-M' or '-MM'");
    if (settings->explanation)
        check_explanation(context, settings);
    if (settings->run_arguments.count && !settings->runs)
        diag_error(context, NO_LOC, "the arguments after '--' need '--run'");
}

static const char *output_path(Job *job, Input input, const char *suffix) {
    if (job->settings->output)
        return job->settings->output;
    if (job->settings->goal == GOAL_PREPROCESS)
        return "-";
    return path_with_suffix(&job->context.arena, basename(input.text), suffix);
}

static void add_link_file(Driver *driver, Temporary object) {
    Arena *arena = &driver->context->arena;
    VEC_PUSH(arena, &driver->link_operands,
             (LinkOperand){.word = arena_printf(arena, "%s", object.path)});
}

static void use_system_assembler(Driver *driver, Job *job, Input input, const Buffer *text) {
    Temporary object = tools_assemble(job, input.kind == KIND_ASSEMBLY ? NULL : text, input.text);
    if (job->settings->goal == GOAL_PROGRAM) {
        add_link_file(driver, object);
        return;
    }
    if (!job_has_errors(job))
        output_copy(job, output_path(job, input, ".o"), object, DATA_PERMISSIONS);
    close(object.descriptor);
}

static void deliver_object(Driver *driver, Job *job, Input input, const Object *object) {
    if (*job->triple && job->settings->goal == GOAL_PROGRAM) {
        Temporary file = temporary_new(&job->context);
        object_write(&job->context, object, file.path);
        add_link_file(driver, file);
        return;
    }
    Buffer bytes = {0};
    object_serialize(&job->context, object, &bytes);
    if (job->settings->goal == GOAL_OBJECT) {
        output_write(job, output_path(job, input, ".o"), &bytes);
    } else { /* a copy that outlives the job */
        Arena *arena = &driver->context->arena;
        object = object_parse(driver->context, input.text,
                              arena_copy(arena, bytes.data, bytes.length), bytes.length);
        VEC_PUSH(arena, &driver->link_operands, (LinkOperand){.object = object});
    }
    buffer_free(&bytes);
}

static void make_object(Driver *driver, Job *job, Input input, Buffer *text) {
    const Object *object = compile_to_object_or_text(job, input, text);
    if (object)
        deliver_object(driver, job, input, object);
    else if (!job_has_errors(job))
        use_system_assembler(driver, job, input, text);
}

static void make_text(Job *job, Input input, Buffer *text) {
    const Settings *settings = job->settings;
    if (settings->goal == GOAL_PREPROCESS || input.kind == KIND_ASSEMBLY_WITH_MACROS)
        preprocess_file(job, input, text);
    else
        compile_file(job, input, text, NULL);
    bool is_goal = settings->goal == GOAL_PREPROCESS ? !settings->dependencies.replaces_output
                                                     : settings->goal == GOAL_ASSEMBLY;
    if (is_goal && !job_has_errors(job))
        output_write(job, output_path(job, input, ".s"), text);
}

static bool translate(Driver *driver, Input input) {
    Job job;
    job_begin(&job, driver->settings);
    if (driver->settings->is_verbose && input.kind != KIND_ASSEMBLY)
        questions_show_include_path(&job);
    Buffer text = {0};
    if (driver->settings->goal >= GOAL_OBJECT)
        make_object(driver, &job, input, &text);
    else if (input.kind != KIND_ASSEMBLY)
        make_text(&job, input, &text);
    buffer_free(&text);
    return job_end(&job);
}

/* For -save-temps. mdcc has no such files of its own, so it goes over the input again for each. */
static bool save_stage(const Driver *driver, Input input, Goal goal, const char *suffix) {
    Settings settings = *driver->settings;
    if (goal >= settings.goal)
        return true;
    bool names_object = settings.output && settings.goal != GOAL_PROGRAM;
    settings.output = path_with_suffix(
        &driver->context->arena, names_object ? settings.output : basename(input.text), suffix);
    settings.goal = goal;
    settings.silences_warnings = true;
    settings.dependencies.is_wanted = false;
    settings.explanation = NULL;
    return translate(&(Driver){.context = driver->context, .settings = &settings}, input);
}

/* A build that precompiles a header also includes it by name, and mdcc then reads it afresh. So
 * the header is only checked, and the output records that it was. */
static bool check_header(const Driver *driver, Input input) {
    Settings settings = *driver->settings;
    settings.goal = GOAL_CHECK;
    if (!settings.output)
        settings.output = arena_printf(&driver->context->arena, "%s.gch", input.text);
    Job job;
    job_begin(&job, &settings);
    Buffer text = {0};
    compile_file(&job, input, &text, NULL);
    buffer_text(&text,
                "mdcc has checked this header, and reads its text wherever it is included.\n");
    if (!job_has_errors(&job))
        output_write(&job, settings.output, &text);
    buffer_free(&text);
    return job_end(&job);
}

static bool translate_and_save(Driver *driver, Input input) {
    if (input.kind == KIND_HEADER && driver->settings->goal > GOAL_CHECK)
        return check_header(driver, input);
    if (!driver->settings->saves_temporaries || input.kind != KIND_C || !strcmp(input.text, "-"))
        return translate(driver, input);
    return save_stage(driver, input, GOAL_PREPROCESS, ".i") && translate(driver, input) &&
           save_stage(driver, input, GOAL_ASSEMBLY, ".s") &&
           save_stage(driver, input, GOAL_OBJECT, ".o");
}

static bool link_program(const Driver *driver) {
    const Settings *settings = driver->settings;
    Job job;
    job_begin(&job, settings);
    Temporary program = (*job.triple ? tools_link : bare_link)(&job, &driver->link_operands);
    if (!job_has_errors(&job) && (settings->output || !settings->runs))
        output_copy(&job, settings->output ? settings->output : "a.out", program,
                    settings->link.is_partial ? DATA_PERMISSIONS : PROGRAM_PERMISSIONS);
    if (!job_has_errors(&job) && settings->runs) {
        setrlimit(RLIMIT_STACK, &driver->first_stack_limit);
        tools_run(&job, program.path);
    }
    return job_end(&job);
}

static bool build(Driver *driver) {
    Context *context = driver->context;
    const Settings *settings = driver->settings;
    check_settings(context, settings);
    if (diag_error_count(context))
        return false;
    bool is_sound = true;
    VEC_FOR_EACH (input, &settings->inputs) {
        if (is_for_linker(*input))
            VEC_PUSH(&context->arena, &driver->link_operands, (LinkOperand){.word = input->text});
        else
            is_sound &= translate_and_save(driver, *input);
    }
    return is_sound &&
           (settings->goal != GOAL_PROGRAM || !driver->link_operands.count || link_program(driver));
}

int main(int argc, char **argv) {
    heap_prepare();
    struct rlimit stack_limit = crash_prepare();
    Context context;
    context_init(&context, "mdcc");
    Settings settings = settings_parse(&context, argc, argv);
    job_configure_messages(&context, &settings);
    job_choose_sibling(&context, &settings);
    Driver driver = {.context = &context, .settings = &settings, .first_stack_limit = stack_limit};
    bool is_sound = !diag_error_count(&context) && (questions_answer(&settings) || build(&driver));
    context_free(&context);
    return is_sound ? EXIT_SUCCESS : EXIT_USER_ERROR;
}
