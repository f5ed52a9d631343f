/* isa.h: a target's real instructions, as the assembler, linker, disassembler and simulator see
 * them. docs/encodings.md gives the directives behind these tables.
 *
 * Addresses and sizes count units. Code in memory is octets: a unit, and a word of several units,
 * are each stored in the machine's byte order. */
#ifndef TARGET_ISA_H
#define TARGET_ISA_H

#include "base/buffer.h"
#include "target/grammar.h"

struct Target;

typedef uint16_t IsaId; /* an index into isa_entries; 0 is none */
enum { ISA_MAX_ARGS = 16, ISA_MAX_OCTETS = 32, ISA_MAX_FIELD_SLICES = 10, ISA_BUCKETS = 256 };

typedef struct {
    uint32_t first, count;
} IsaRange;

typedef enum __attribute__((packed)) {
    ISA_ABSOLUTE,
    ISA_FROM_HERE, /* relative to the instruction */
    ISA_FROM_NEXT, /* relative to the instruction's end, whatever its delay slots */
} IsaBase;

/* A define_operand. An immediate's value is (field << shift) + bias, from its base. */
typedef struct {
    Text name;
    OperandKind kind;
    IsaBase base;
    uint8_t width, shift;
    bool is_signed;
    bool takes_symbols;   /* is meant for them; an instruction's other fields are a last resort */
    bool takes_functions; /* some define_relocation names it */
    bool is_scaled_label; /* an absolute address of code, which is never just a number */
    bool wraps;           /* its field may be written signed or unsigned */
    bool has_exception;
    int64_t bias, exception;
    RegSet registers; /* a register's field is the low bits of its number */
    IsaRange names;   /* in isa_names: words for some of an immediate's values, or all registers */
    IsaRange cases;   /* in isa_entries */
} IsaOperand;

typedef struct {
    Text name;
    int64_t value; /* for a register, its field */
    bool is_register;
    HardReg reg;
} IsaName;

/* Bits of an operand's field, or of a part of a choice, and where they are in a word. */
typedef struct {
    uint8_t operand, part;
    uint8_t from, width, at;
} IsaSlice;

typedef enum __attribute__((packed)) {
    ISA_WORD,
    ISA_WORD_OPTIONAL, /* left out when it has its idle bits */
    ISA_WORD_SPLICE,   /* all the words of the part that its one slice names */
} IsaWordKind;

typedef struct {
    uint64_t bits, mask; /* the constants */
    uint64_t idle_bits;
    IsaRange slices;
    uint8_t width;
    IsaWordKind kind;
    /* An optional word stays if it holds one of this operand's registers, in this mode. */
    Mode keeping_mode; /* void if none keeps it */
    uint16_t keeping_operand;
} IsaWord;

typedef enum __attribute__((packed)) {
    ISA_INSTRUCTION,
    ISA_CASE,  /* of a choice */
    ISA_ALIAS, /* stands for its template; if it has words too, it is a short form */
} IsaKind;

/* Something with a syntax. Its operands are numbered as the syntax first shows them. */
typedef struct {
    IsaKind kind;
    uint8_t operand_count;
    uint8_t size;           /* at least; only choices and optional words add to it */
    bool has_choice;        /* among its operands */
    bool is_full_size;      /* an alias whose instructions are never shortened */
    bool skips;             /* an instruction that may pass over the next */
    bool is_hidden;         /* an alias that the disassembler doesn't use */
    uint16_t condition;     /* on options alone; 0 is true */
    uint16_t attribute_row; /* of an instruction */
    uint16_t needed_flags;  /* of the assembler, which directives set */
    Text syntax;            /* "%2" is an operand, and "%%" a percent sign */
    Text mnemonic;          /* the word that the syntax starts with */
    Text source;            /* "file:line" */
    uint32_t first_operand; /* in isa_operand_ids and isa_operand_modes */
    /* In patterns: a parallel, where OP_OPERAND's id is an operand and OP_REG's a register that it
     * names. For a case, see isa_case_meaning. */
    uint32_t meaning;
    IsaRange words;     /* empty if it has no encoding */
    IsaRange parts;     /* of a case: in isa_parts, each a range of words */
    IsaRange spellings; /* of an instruction: its short forms, shortest first, then its aliases */
    IsaRange only;      /* of a short form: in isa_names, the mnemonics that it may shorten */
    IsaRange computed;  /* of an alias: in isa_formulas, the values that follow its operands */
    uint32_t guard;     /* of an alias: a pattern that must not be 0, or none */
    uint32_t template;  /* an alias's; or what replaces an instruction that can't reach */
} IsaEntry;

/* `number`, plus an expression that only the assembler knows unless `term` is 0. As an argument:
 *   a register    `number` is the HardReg
 *   an immediate  its value; for a relative one, the address that it reaches
 *   a choice      `number` is the case's IsaId, and `term` the index of its first argument */
typedef struct {
    int64_t number;
    uint32_t term;
} IsaValue;

/* An entry with its arguments: first those of its own operands, then those of its cases. */
typedef struct {
    IsaId entry;
    IsaId encoding; /* decoded: `entry`, or the short form that stood for it */
    uint8_t size;   /* decoded */
    uint8_t arg_count;
    IsaValue args[ISA_MAX_ARGS];
} IsaInst;

/* What a relocation's symbol and addend stand for. The linker works that out. */
typedef enum __attribute__((packed)) {
    ISA_SYMBOL_ADDRESS,
    /* The address of another relocation: pass that one's value and place instead. */
    ISA_SYMBOL_PAIRED,
    ISA_SYMBOL_THREAD_OFFSET, /* its distance from the thread pointer */
    ISA_SYMBOL_GOT,           /* the address of a word that holds its address */
    ISA_SYMBOL_THREAD_GOT,    /* the address of a word that holds its thread offset */
    ISA_SYMBOL_THREAD_INDEX,  /* the address of the argument for __tls_get_addr */
} IsaSymbolUse;

/* A define_relocation, such as %hi(x). Function 0 is a plain value. */
typedef struct {
    Text before, after; /* its syntax, around x */
    uint32_t formula;   /* a pattern, where x is operand 0 */
    IsaSymbolUse use;
    bool is_relative; /* the formula reads (here) */
} IsaFunction;

typedef struct {
    uint8_t offset, word_width; /* of its word, from the field's place */
    uint8_t from, width, at;
} IsaFieldSlice;

/* A field that a relocation fills. Its own place is the first word that holds some of it. */
typedef struct {
    uint16_t relocation; /* an index */
    uint16_t function, operand;
    uint8_t offset; /* of its place, from the relocation's */
    uint8_t slice_count;
    IsaFieldSlice slices[ISA_MAX_FIELD_SLICES];
} IsaField;

typedef enum __attribute__((packed)) {
    ISA_RELOCATE_FIELDS,
    ISA_RELOCATE_DATA,     /* stores the value, which must fit */
    ISA_RELOCATE_RELATIVE, /* stores its distance from the place */
    ISA_RELOCATE_SET,      /* these three wrap, and keep the other bits of the last unit */
    ISA_RELOCATE_ADD,
    ISA_RELOCATE_SUBTRACT,
    ISA_RELOCATE_DISTANCE, /* is filled already, with a distance that ends at the symbol */
    ISA_RELOCATE_NOTHING,
} IsaRelocationKind;

enum { ISA_UNNUMBERED = 0xffff };

typedef struct {
    Text name;
    uint16_t number; /* ELF's, or ISA_UNNUMBERED if those ran out */
    uint16_t marker; /* of one that lets the system's linker shorten the code here, or 0 */
    IsaRelocationKind kind;
    IsaSymbolUse use;
    uint8_t bits;         /* of data */
    uint16_t function;    /* that data's value goes through, or 0 */
    uint8_t size;         /* the units that it touches: of code for fields, else of data */
    IsaRange fields;      /* in isa_fields */
    IsaRange shortenings; /* in isa_shortenings */
} IsaRelocation;

/* A jump or call that our linker may replace by a shorter one. The fields of both are 0. */
typedef struct {
    uint16_t relocation; /* of the short one: an index */
    int8_t addend;       /* what that adds to the addend */
    uint8_t long_size, short_size;
    uint8_t long_octets[ISA_MAX_OCTETS], short_octets[ISA_MAX_OCTETS];
} IsaShortening;

/* A line of define_padding. */
typedef struct {
    uint8_t length; /* in octets */
    uint8_t octets[ISA_MAX_OCTETS - 1];
} IsaNoOp;

typedef struct {
    bool has_encodings;
    bool lacks_some;               /* a form has a line that no entry matches */
    uint8_t bucket_shift;          /* a bucket is 8 bits of the first unit, from this bit up */
    IsaRange buckets[ISA_BUCKETS]; /* in isa_decode_order: the most specific encodings first */
    IsaRange open_entries;         /* in isa_match_order: those with an operand in their mnemonic */
    bool uses_at_sign;             /* in a syntax, so that it is no part of a symbol's name */
    uint32_t padding;              /* the template of a no-op, or 0 */
    /* The function that makes a pointer of an address of code, by shifting it right; or 0. */
    uint16_t code_pointer;
    uint8_t code_pointer_shift;
    uint16_t padding_marker; /* the number of the relocation for padding that a linker may trim */
} Isa;

const IsaOperand *isa_operand(const struct Target *target, const IsaEntry *entry, unsigned index);
/* Null unless the register has a name among these. */
const IsaName *isa_register_name(const struct Target *target, IsaRange names, unsigned reg);
/* What encodes a register of the operand's. */
uint64_t isa_register_field(const struct Target *target, const IsaOperand *operand, unsigned reg);
/* In patterns: a case's value, where a meaning uses its choice in that mode. */
uint32_t isa_case_meaning(const struct Target *target, IsaId id, Mode mode);

/* Decodes the instruction at `address`, from at most `unit_count` units. A short form comes out as
 * the instruction that it stands for, with its own size. False if nothing has these bits. */
bool isa_decode(const struct Target *target, const uint8_t *octets, size_t unit_count,
                uint64_t address, IsaInst *inst);

typedef struct {
    bool avoids_aliases;
    /* Appends the address that a relative operand reaches. If null, it is shown in hexadecimal. */
    void (*print_address)(void *user, Buffer *out, uint64_t address);
    void *user;
} IsaStyle;

/* Appends a decoded instruction, with no end to the line. `style` may be null. */
void isa_print(Buffer *out, const struct Target *target, const IsaInst *inst,
               const IsaStyle *style);

/* Null if the target has none with that ELF number. */
const IsaRelocation *isa_find_relocation(const struct Target *target, uint32_t number);
/* Patches `relocation->size` units. `value` is the symbol plus the addend, or what `use` makes of
 * them, and `place` is the address of the octets. Gives null, or in `arena` the reason why the
 * value doesn't fit: "40000 is out of range: 'imm' takes -32768 to 32767". */
const char *isa_relocate(const struct Target *target, const IsaRelocation *relocation,
                         uint8_t *octets, int64_t value, uint64_t place, Arena *arena);

/* An integer of up to 8 octets, in the machine's byte order. */
uint64_t isa_load(const struct Target *target, const uint8_t *octets, unsigned octet_count);
void isa_store(const struct Target *target, uint8_t *octets, unsigned octet_count, uint64_t value);

#endif
