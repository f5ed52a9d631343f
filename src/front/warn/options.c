/* options.c: which warnings the options turn on. */
#include "front/warn/warn.h"

static const struct {
    const char *flag, *group, *subgroup;
} warnings[] = {
#define WARNING(id, flag, group, subgroup) {flag, group, subgroup},
#include "front/warn/warnings.def"
};

const char *warning_flag(Warning warning) {
    return warnings[warning].flag;
}

static bool is_on_unless_named(const Context *context, Warning warning) {
    if (warning == WARN_UNUSED_PARAMETER)
        return diag_is_requested(context, "extra") &&
               is_on_unless_named(context, WARN_UNUSED_VARIABLE);
    const char *group = warnings[warning].group, *subgroup = warnings[warning].subgroup;
    bool by_group = group && (!*group || diag_is_requested(context, group));
    return subgroup ? diag_is_enabled(context, subgroup, by_group) : by_group;
}

/* GCC gives these in other cases or not at all, so a build that is clean under its -Werror may
 * have some. */
void front_soften_warnings(Context *context) {
    diag_warning_option(context, "no-error=array-bounds");
    diag_warning_option(context, "no-error=attribute-warning");
    diag_warning_option(context, "no-error=nonnull");
    diag_warning_option(context, "no-error=sometimes-uninitialized");
}

void warnings_update(Front *f) {
    f->warnings = 0;
    for (Warning warning = 0; warning < COUNT_OF(warnings); warning++)
        if (diag_is_enabled(f->context, warnings[warning].flag,
                            is_on_unless_named(f->context, warning)))
            f->warnings |= (uint64_t)1 << warning;
}
