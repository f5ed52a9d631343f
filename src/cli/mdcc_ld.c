/* mdcc_ld.c: mdcc-ld, the linker. */
#include "base/diag.h"
#include "base/heap.h"
#include "bin/link.h"

#include <stdio.h>

static const char usage[] =
    "Usage: mdcc-ld [OPTION...] FILE...\n"
    "Link ELF objects and archives into an executable, for the target that they record.\n"
    "\n"
    "  -o FILE                write FILE instead of a.out\n"
    "  -T SCRIPT              lay out by SCRIPT instead of the description's memories\n"
    "  -lNAME, -L DIR         search libNAME.a; look in DIR for it, and for scripts\n"
    "  -e SYMBOL              start at SYMBOL instead of _start\n"
    "  -u SYMBOL              link and keep SYMBOL\n"
    "  --defsym NAME=VALUE    define a symbol\n"
    "  --wrap NAME            call __wrap_NAME for NAME, and NAME for __real_NAME\n"
    "  --section-start S=HEX  put section S there; also -Ttext, -Tdata and -Tbss\n"
    "  --whole-archive        take every member, until --no-whole-archive\n"
    "  --gc-sections          drop unused sections of any name, not just the usual ones\n"
    "  --no-gc-sections       drop nothing\n"
    "  -s, -S                 leave out symbols and debugging sections, or only the latter\n"
    "  -Map FILE, -M          write a map to FILE, or to standard output\n"
    "  --print-memory-usage   say how full each memory is\n"
    "  --print-gc-sections    list what was dropped\n"
    "  --verbose              print the default script\n"
    "  --target=TARGET        a shipped target's name or a path; -mOPTION sets its options\n"
    "  --help, --version      print this text, or the version\n";

int main(int argc, char **argv) {
    heap_prepare();
    for (int i = 1; i < argc; i++) {
        bool wants_help = strcmp(argv[i], "--help") == 0;
        if (wants_help || strcmp(argv[i], "--version") == 0) {
            fputs(wants_help ? usage : "mdcc-ld " MDCC_VERSION "\n", stdout);
            return EXIT_SUCCESS;
        }
    }
    Context context;
    context_init(&context, "mdcc-ld");
    LinkRequest request = {.output = "a.out"};
    if (link_read_arguments(&context, &request, (const char *const *)argv + 1,
                            (uint32_t)argc - 1)) {
        const Object *program = link_run(&context, &request);
        if (program)
            object_write(&context, program, request.output);
    }
    int status = diag_error_count(&context) ? EXIT_USER_ERROR : EXIT_SUCCESS;
    context_free(&context);
    return status;
}
