/* toolchain.h: what the system's tools must be told for a target. Flags are separated by spaces. */
#ifndef TARGET_TOOLCHAIN_H
#define TARGET_TOOLCHAIN_H

#include "target/registers.h"

typedef struct {
    Text assembler_flags;
    Text assembler_pic_flags; /* added for position-independent code */
    Text linker_flags;
    Text dynamic_linker;
    Text emulator; /* QEMU's program for user mode, and its flags */
    Text siblings; /* pairs of words: an option such as -m32, and the target that it chooses */
    Text headers;  /* a directory among the shipped descriptions */
} Toolchain;

#endif
