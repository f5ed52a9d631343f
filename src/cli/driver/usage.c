/* usage.c: --help and --version. The man page has the rest. */
#include "cli/driver/usage.h"

#include "cli/driver/compile.h"
#include "opt/pipeline.h"

enum { HELP_WIDTH = 80 };

static const char help[] =
    "Usage: mdcc [options] file... [--run [-- argument...]]\n"
    "Compiles C (.c, .i), assembles (.s, .S) and links. '-' is standard input.\n"
    "\n"
    "What to make\n"
    "  -E, -S, -c           stop after preprocessing, compiling or assembling\n"
    "  -fsyntax-only        only check the program\n"
    "  -o FILE              where the result goes\n"
    "  --run                build the program and run it, under QEMU if need be\n"
    "  -x LANGUAGE          c, cpp-output, assembler, assembler-with-cpp or none\n"
    "  @FILE                read more options from FILE\n"
    "\n"
    "Target\n"
    "  --target=NAME|FILE   a shipped target or a description; by default " MDCC_HOST_TARGET "\n"
    "  -mOPTION             an option that the description declares\n"
    "  -dumpmachine         print the target's triple\n"
    "  -dumpversion, -print-search-dirs, -print-file-name=NAME, -print-prog-name=NAME\n"
    "\n"
    "Preprocessor\n"
    "  -D NAME[=VALUE], -U NAME, -include FILE, -imacros FILE, -undef, -trigraphs\n"
    "  -I DIR, -iquote DIR, -isystem DIR, -idirafter DIR, -nostdinc, --sysroot=DIR\n"
    "  -P, -dM              with -E: leave out line markers; list the macros\n"
    "  -C, -dD              with -E: keep comments; keep definitions\n"
    "  -H                   list the headers that are read\n"
    "  -M, -MM, -MD, -MMD, -MG, -MP, -MF FILE, -MT NAME, -MQ NAME   rules for make\n"
    "\n"
    "Language\n"
    "  -std=NAME            c89 to c2x, or gnu89 to gnu2x; by default gnu17\n"
    "  -fwrapv, -fno-strict-aliasing, -fgnu89-inline, -fcommon, -ffreestanding,\n"
    "  -fsigned-char, -funsigned-char, -fshort-enums, -fno-builtin, -fno-builtin-NAME\n"
    "  -ftrapv, -fsanitize=alignment, -mtune=NAME, -mbranch-cost=N, -mstrict-align\n"
    "  -frounding-math, -ftrapping-math, -fno-delete-null-pointer-checks\n"
    "  -w, -Werror, -Werror=NAME, -Wno-NAME, -fmax-errors=N\n"
    "\n"
    "Code\n"
    "  -O0, -O1, -O2, -Os   how to optimize; -O3 is -O2\n"
    "  -g                   write debug information\n"
    "  -fPIC, -fPIE, -fno-pie, -fno-inline, -fno-omit-frame-pointer,\n"
    "  -ffunction-sections, -fdata-sections, -fvisibility=NAME, -ftls-model=NAME,\n"
    "  -fstack-protector[-strong|-all|-explicit], -fstack-clash-protection,\n"
    "  -fcf-protection, -ffile-prefix-map=OLD=NEW\n"
    "  -fisel=munch         select instructions by maximal munch\n"
    "  -fno-delayed-branch  leave delay slots empty\n"
    "  -fno-schedule        don't order instructions for the pipeline\n"
    "\n"
    "Linker\n"
    "  -L DIR, -l NAME, -Wl,OPTION, -shared, -static, -no-pie, -pthread, -nostdlib,\n"
    "  -r, -rdynamic, -static-pie, -fuse-ld=NAME, -B DIR\n"
    "\n"
    "Looking inside\n"
    "  --explain=FILE       write a web page that follows the C through every stage\n"
    "  -fdump=PASS[,PASS]   show the code after a pass or stage, or after 'all'\n"
    "  -fno-PASS            leave out a pass\n"
    "  -fverbose-asm        show each instruction's cycle, and why it waits\n"
    "  -ftime-report        show how long each took\n"
    "  -fverify             check the code after each\n"
    "  -save-temps          also write the .i and .s files\n"
    "  -v                   show the commands that are run\n";

static void print_names(FILE *out, const char *heading, const char *(*name_at)(uint32_t)) {
    int column = fprintf(out, "\n%s:", heading);
    for (uint32_t i = 0; name_at(i); i++) {
        if (column + (int)strlen(name_at(i)) >= HELP_WIDTH)
            column = fprintf(out, "\n ");
        column += fprintf(out, " %s", name_at(i));
    }
}

void usage_print_help(FILE *out) {
    fputs(help, out);
    print_names(out, "Passes", opt_pass_name);
    print_names(out, "Stages", compile_stage_name);
    fputc('\n', out);
}

void usage_print_version(FILE *out) {
    /* Meson knows a compiler with GCC's command line by the foundation's name. */
    fputs(
        "mdcc " MDCC_VERSION "\n"
        "It takes the options of the Free Software Foundation's GCC, and shares no code with it.\n",
        out);
}
