/* link.c: the linker's steps, in order. */
#include "bin/ld/linker.h"

/* The map comes before the check of the fit, since it is most useful when that fails. */
Object *link_run(Context *context, const LinkRequest *request) {
    void (*const steps[])(Linker *) = {
        linker_load,     linker_collect,         linker_assign,    linker_shorten_calls,
        linker_lay_out,  linker_report,          linker_check_fit, linker_build_output,
        linker_relocate, linker_fill_load_copies};
    uint32_t errors = diag_error_count(context);
    Linker linker = {.context = context, .arena = &context->arena, .request = request};
    size_t count = request->prints_script && !request->inputs.count ? 1 : COUNT_OF(steps);
    for (size_t i = 0; i < count && diag_error_count(context) == errors; i++)
        steps[i](&linker);
    VEC_FOR_EACH (library, &linker.libraries)
        archive_close((*library)->archive);
    return diag_error_count(context) == errors ? linker.output : NULL;
}
