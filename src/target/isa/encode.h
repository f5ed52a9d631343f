/* encode.h: between an instruction's arguments, its fields and its bits. */
#ifndef TARGET_ISA_ENCODE_H
#define TARGET_ISA_ENCODE_H

#include "target/target.h"

enum { ISA_MAX_WORDS = 12, ISA_MAX_SLICES = 64 };

/* Where an instruction starts and ends. */
typedef struct {
    uint64_t here, next;
} IsaSite;

static inline uint64_t isa_low_mask(unsigned width) {
    return width >= 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}

static inline int64_t isa_sign_extend(uint64_t value, unsigned width) {
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

static inline unsigned isa_unit_octets(const Target *target) {
    return target->machine->code_unit_bits / 8;
}

/* Steps over an operand of a syntax, or else up to the next character that stands for itself. */
static inline bool isa_read_operand(const char **syntax, unsigned *index) {
    if (**syntax != '%' || *++*syntax == '%')
        return false;
    for (*index = 0; **syntax >= '0' && **syntax <= '9'; ++*syntax)
        *index = *index * 10 + (unsigned)(**syntax - '0');
    return true;
}

/* The mode in which an operand's register is spelled. A case's may be that of its choice, `outer`.
 * Void allows any spelling. */
static inline Mode isa_operand_mode(const Target *target, const IsaEntry *entry, unsigned index,
                                    Mode outer) {
    Mode own = target->isa_operand_modes[entry->first_operand + index];
    return own ? own : outer;
}

/* operands.c */
/* Fills `ids`, of ISA_MAX_ARGS, with the operand, in isa_operands, of each argument. */
void isa_arg_operands(const Target *target, const IsaInst *inst, uint16_t *ids);
/* False if the register or number has no field. */
bool isa_field_of(const Target *target, const IsaOperand *operand, int64_t value, IsaSite site,
                  uint64_t *field);
/* `known` has the bits of the field that were encoded. False if it stands for nothing. */
bool isa_value_of(const Target *target, const IsaOperand *operand, uint64_t field, uint64_t known,
                  IsaSite site, int64_t *value);
/* Why isa_field_of refused the value. */
const char *isa_explain_misfit(const Target *target, const IsaOperand *operand, int64_t value,
                               IsaSite site, Arena *arena);
/* Computes a pattern of pure operations. False if its value is undefined. */
bool isa_evaluate(const Target *target, uint32_t pattern, const IsaValue *operands, uint64_t here,
                  int64_t *result);

/* An encoding once the cases are known: every slice is then of an argument's field. */
typedef struct {
    unsigned word_count, slice_count;
    struct {
        uint64_t bits, mask;
        uint64_t idle_bits; /* of an optional word: those with which it is left out */
        uint8_t width;
        bool is_optional;
        uint16_t keeping_args, keeping_operand; /* a bit for each argument that may keep it */
    } words[ISA_MAX_WORDS];
    struct {
        uint8_t arg, word;
        uint8_t from, width, at;
    } slices[ISA_MAX_SLICES];
} IsaLayout;

typedef struct {
    unsigned size;
    uint8_t word_offsets[ISA_MAX_WORDS];
    uint8_t octets[ISA_MAX_WORDS * 8];
} IsaCode;

/* encode.c */
/* False if the encoding has too many words or slices, which the generator refuses. */
bool isa_lay_out(const Target *target, const IsaInst *inst, IsaLayout *layout);
/* Whether an optional word stays, because of one of the registers of `inst`. */
bool isa_keeps_word(const Target *target, const IsaLayout *layout, unsigned word,
                    const IsaInst *inst);
void isa_encode(const Target *target, const IsaLayout *layout, const IsaInst *inst,
                const uint64_t *fields, IsaCode *code);
/* Where an argument's field lies in that code. Gives the offset of the field's place. */
unsigned isa_field_shape(const IsaLayout *layout, const IsaCode *code, unsigned arg,
                         IsaField *shape);
/* Calls `visit` with each way to choose the cases of `inst`, until it gives true. */
bool isa_for_each_case(const Target *target, IsaInst *inst, bool (*visit)(void *, IsaInst *),
                       void *user);

/* relocate.c */
/* The first of isa_fields with this function and these slices, and this operand or else one
 * like it. */
const IsaField *isa_find_field(const Target *target, const IsaField *shape);
/* Without a function, the generator derives these for every width of data. Else it may be null. */
const IsaRelocation *isa_find_data_relocation(const Target *target, IsaRelocationKind kind,
                                              unsigned bits, unsigned function);
/* As isa_relocate, for one field at its own place. */
const char *isa_fill_field(const Target *target, const IsaField *field, uint8_t *octets,
                           int64_t value, uint64_t place, Arena *arena);
/* Null, or in `arena` why the value fits in so many bits neither signed nor unsigned. */
const char *isa_check_data(int64_t value, unsigned bits, Arena *arena);

#endif
