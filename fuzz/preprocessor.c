/* preprocessor.c: fuzzes mdcc -E. */
#include "harness.h"

void fuzz_one(Context *context, const uint8_t *data, size_t size) {
    static Buffer text;
    text.length = 0;
    Preprocessor *pp = fuzz_preprocessor(context, fuzz_target("riscv32"), data, size);
    pp_print(pp, &text);
    pp_free(pp);
}
