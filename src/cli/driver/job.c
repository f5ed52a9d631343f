/* job.c: joins the command line's settings with the target's defaults. */
#include "cli/driver/job.h"

#include "cli/driver/crash.h"
#include "md/open.h"

#include <ctype.h>

void job_configure_messages(Context *context, const Settings *settings) {
    front_soften_warnings(context);
    VEC_FOR_EACH (option, &settings->warning_options)
        diag_warning_option(context, *option);
    if (settings->silences_warnings)
        diag_silence_warnings(context);
    if (settings->colour != CHOICE_DEFAULT)
        diag_set_colour(context, settings->colour == CHOICE_YES);
    diag_set_error_limit(context, settings->error_limit);
}

static const char *sibling_for(Context *context, const char *target_name, const char *option) {
    const Target *target = md_open_target(context, target_name, NULL, 0);
    if (!target)
        exit(EXIT_USER_ERROR);
    Words pairs = {0};
    words_add_split(&context->arena, &pairs,
                    target_text(target, target->machine->toolchain.siblings), ' ');
    for (uint32_t i = 0; i + 1 < pairs.count; i += 2)
        if (strcmp(pairs.items[i], option) == 0)
            return pairs.items[i + 1];
    return NULL;
}

void job_choose_sibling(Context *context, Settings *settings) {
    Words *options = &settings->target_options;
    uint32_t kept = 0;
    VEC_FOR_EACH (option, options) {
        bool is_width = isdigit((uint8_t)(*option)[strlen("-m")]);
        const char *sibling = is_width ? sibling_for(context, settings->target, *option) : NULL;
        if (sibling)
            settings->target = sibling;
        else
            options->items[kept++] = *option;
    }
    options->count = kept;
}

void job_begin(Job *job, const Settings *settings) {
    *job = (Job){.settings = settings,
                 .dialect = settings->dialect,
                 .code = settings->code,
                 .monitor = settings->monitor};
    Context *context = job->monitor.context = &job->context;
    context_init(context, "mdcc");
    crash_blame(context);
    job_configure_messages(context, settings);
    job->target = md_open_target(context, settings->target, settings->target_options.items,
                                 settings->target_options.count);
    if (!job->target)
        exit(EXIT_USER_ERROR);

    const Machine *machine = job->target->machine;
    job->triple = target_text(job->target, machine->triple);
    job->dialect.char_is_signed = choice_or(settings->signed_char, machine->layout.char_is_signed);
    job->code.has_standard_library =
        !job->dialect.no_builtins && !job->dialect.disabled_builtins[0];
    job->code.has_fast_library = *job->triple && job->code.has_standard_library;
    if (!settings->has_pic_option)
        job->code.pic = *job->triple ? PIC_EXECUTABLE : PIC_NONE;
    /* Where calls push, gdb finds the end of a prologue only by its frame pointer. */
    if (settings->wants_debug_information && job->code.level == 0 &&
        machine->frame.return_address_size)
        job->code.keeps_frame_pointer = true;
    if (!*job->triple) /* so that the linker can drop what isn't used */
        job->code.function_sections = job->code.data_sections = true;
}

bool job_end(Job *job) {
    monitor_report(&job->monitor, stderr);
    bool is_sound = !job_has_errors(job);
    crash_blame(NULL);
    context_free(&job->context);
    return is_sound;
}
