/* layout.h: how a target lays out C's types. Sizes and alignments count units. */
#ifndef TARGET_LAYOUT_H
#define TARGET_LAYOUT_H

#include "rtl/mode.h"

typedef enum {
    SCALAR_BOOL,
    SCALAR_CHAR,
    SCALAR_SHORT,
    SCALAR_INT,
    SCALAR_LONG,
    SCALAR_LONG_LONG,
    SCALAR_POINTER,
    SCALAR_FLOAT,
    SCALAR_DOUBLE,
    SCALAR_LONG_DOUBLE,
    SCALAR_COUNT
} Scalar;

typedef struct {
    uint8_t unit_bits; /* of a char, and of what an address counts */
    bool is_big_endian;
    bool char_is_signed, wchar_is_signed;
    bool has_int128, has_float128;
    bool allows_misaligned; /* a misaligned access works, and is not slow */
    bool packs_bit_fields;  /* one takes the next free bits, whatever boundary it crosses */
    Mode word_mode, pointer_mode;
    Mode scalar_mode[SCALAR_COUNT];
    uint8_t size_type, wchar_type; /* each a Scalar; ptrdiff_t is the signed size_type */
    uint8_t mode_size[MODE_COUNT]; /* padding included */
    uint8_t mode_align[MODE_COUNT];
    uint8_t max_align;    /* what a bare `aligned` attribute gives */
    uint8_t object_align; /* the least that a variable of this size or more gets */
} DataLayout;

#endif
