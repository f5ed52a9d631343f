/* as.h: the assembler. It takes GNU as's text, or the same statements as calls, and makes an
 * object. Mistakes are reported and counted. Sizes and alignments count units. */
#ifndef BIN_AS_H
#define BIN_AS_H

#include "base/source.h"
#include "bin/object.h"

typedef struct Assembler Assembler;
typedef uint32_t AsSymbolId; /* 0 is none */

typedef struct {
    const char *const *directories; /* for .include and .incbin */
    uint32_t directory_count;
    bool keeps_temporaries; /* the labels that start with the local prefix */
    /* Another assembler stands by: mistakes are not reported, and what would be ignored fails. */
    bool is_trial;
} AsOptions;

/* The target must have encodings. The assembler lives in the context's arena. */
Assembler *as_new(Context *context, const Target *target, AsOptions options);
/* Lays the sections out. Null if there were mistakes. */
Object *as_finish(Assembler *as, const char *path);

void as_text(Assembler *as, const SourceFile *file);
/* All three steps. */
Object *as_assemble(Context *context, const Target *target, const SourceFile *file,
                    AsOptions options);

/* The place that is blamed for the calls that follow. */
void as_set_place(Assembler *as, SourceLoc loc);

/* With NO_NAME, a new symbol that nothing else can name. */
AsSymbolId as_symbol(Assembler *as, Name name);
/* Lets text name such a symbol after all. */
void as_name_symbol(Assembler *as, AsSymbolId symbol, Name name);
IsaValue as_value(Assembler *as, AsSymbolId id, int64_t addend);
IsaValue as_difference(Assembler *as, IsaValue left, IsaValue right);
/* For a target that has a code_pointer. */
IsaValue as_code_pointer(Assembler *as, IsaValue address);
/* The difference of two addresses, in what such pointers count. */
IsaValue as_code_distance(Assembler *as, IsaValue left, IsaValue right);
/* The address of whatever comes next. */
IsaValue as_here(Assembler *as);
void as_label(Assembler *as, AsSymbolId symbol);
void as_equate(Assembler *as, AsSymbolId id, IsaValue value);
void as_common(Assembler *as, AsSymbolId id, uint64_t size, uint64_t align);
/* These take ELF's numbers. */
void as_set_binding(Assembler *as, AsSymbolId id, uint8_t binding);
void as_set_visibility(Assembler *as, AsSymbolId symbol, uint8_t visibility);
void as_set_type(Assembler *as, AsSymbolId symbol, uint8_t type);
void as_set_size(Assembler *as, AsSymbolId symbol, IsaValue size);

/* `flags` and `type` are as .section spells them: "ax" and "progbits". If null, they follow from
 * the name. */
typedef struct {
    const char *name, *flags, *type, *group;
    uint64_t entry_size;
} AsSection;

void as_section(Assembler *as, AsSection section);
/* With at most `max_padding`, unless that is 0. Code is padded with no-ops. */
void as_align(Assembler *as, uint64_t align, uint64_t max_padding);
/* The last unit is filled up with zeros. */
void as_octets(Assembler *as, const void *octets, size_t octet_count);
void as_zeros(Assembler *as, uint64_t count);
void as_data(Assembler *as, IsaValue value, unsigned bits);

/* Assembles one of isa_templates, with the arguments of `source`. */
void as_template(Assembler *as, uint32_t template, const IsaInst *source);

/* Compiled code repeats itself. A key's words stand for a template and its arguments, but for
 * one that may be an address. */
enum { AS_KEY_WORDS = 16, AS_KEY_OF_TEXT = 3 /* a first word that is the assembler's own */ };
typedef struct {
    uint32_t count;
    uint32_t words[AS_KEY_WORDS];
    IsaValue address; /* its term is 0 if there is none */
} AsKey;

/* Assembles the template, and keeps its code if that is the same in any place. */
void as_keep_template(Assembler *as, uint32_t template, const IsaInst *source, const AsKey *key);
/* 0 if no code was kept. */
uint32_t as_find_kept(const Assembler *as, const AsKey *key);
void as_repeat_kept(Assembler *as, uint32_t number, IsaValue address);

/* Makes argument `index` of `inst`, a choice, the case that its template gives for the arguments of
 * `source`. False if they fit none. */
bool as_add_case(Assembler *as, uint32_t template, const IsaInst *source, IsaInst *inst,
                 unsigned index);

/* A directive such as ".cfi_offset", with its numbers. */
void as_unwind_note(Assembler *as, const char *directive, const int64_t *numbers, unsigned count);

#endif
