/* assembler.c: fuzzes the assembler, for units of 8 bits and of 16, and for code in words. */
#include "harness.h"

#include "bin/as.h"

void fuzz_one(Context *context, const uint8_t *data, size_t size) {
    const SourceFile *file = fuzz_source(context, data, size);
    as_assemble(context, fuzz_target("riscv32"), file, (AsOptions){0});
    as_assemble(context, fuzz_target("tsu"), file, (AsOptions){0});
    as_assemble(context, fuzz_target("avr"), file, (AsOptions){0});
}
