/* module.h: one translation unit: its symbols, their data, and its functions. */
#ifndef IR_MODULE_H
#define IR_MODULE_H

#include "base/diag.h"
#include "base/map.h"
#include "base/prefix_map.h"
#include "target/target.h"

typedef uint32_t SymbolId; /* 0 is none */
typedef struct Func Func;

typedef enum __attribute__((packed)) {
    SYMBOL_FUNCTION,
    SYMBOL_DATA,
    SYMBOL_LABEL, /* the address of a block; see Block.label */
} SymbolKind;

typedef enum __attribute__((packed)) {
    LINKAGE_PRIVATE,  /* nameless: a string, a constant, a label */
    LINKAGE_INTERNAL, /* static */
    LINKAGE_EXTERNAL,
    LINKAGE_WEAK,
    LINKAGE_COMMON,
    LINKAGE_INLINE, /* external, with a body here that only serves for inlining */
} Linkage;

typedef enum __attribute__((packed)) {
    VISIBILITY_DEFAULT,
    VISIBILITY_HIDDEN,
    VISIBILITY_PROTECTED,
    VISIBILITY_INTERNAL,
} Visibility;

enum {
    SYMF_DEFINED = 1 << 0,
    SYMF_READ_ONLY = 1 << 1,
    SYMF_THREAD_LOCAL = 1 << 2,
    SYMF_USED = 1 << 3,      /* kept as it is, though nothing here may refer to it */
    SYMF_MERGEABLE = 1 << 4, /* a literal, whose address need not be its own */
    SYMF_INLINE_HINT = 1 << 5,
    SYMF_ALWAYS_INLINE = 1 << 6,
    SYMF_NO_INLINE = 1 << 7,
    SYMF_OPAQUE = 1 << 8, /* callers learn nothing from its body */
    SYMF_NO_RETURN = 1 << 9,
    SYMF_RETURNS_TWICE = 1 << 10,
    SYMF_CONST = 1 << 11, /* touches no memory, and has no effect */
    SYMF_PURE = 1 << 12,  /* writes no memory, and has no effect */
    SYMF_COLD = 1 << 13,
    SYMF_MALLOC = 1 << 14,
    SYMF_CONSTRUCTOR = 1 << 15,
    SYMF_DESTRUCTOR = 1 << 16,
    SYMF_DEAD = 1 << 17, /* nothing refers to it any more: it is not written out */
    SYMF_STACK_GUARD = 1 << 18,
    SYMF_NO_STACK_GUARD = 1 << 19,
    SYMF_STATIC_THREAD_DATA = 1 << 20, /* its library is loaded when the program starts */
    SYMF_IN_CODE_SPACE = 1 << 21,      /* data that only code_mem reaches */
    SYMF_SIGNAL = 1 << 22,             /* a handler of interrupts, with that attribute */
    SYMF_INTERRUPT = 1 << 23,
    SYMF_HANDLER = SYMF_SIGNAL | SYMF_INTERRUPT,
    SYMF_NAKED = 1 << 24,    /* it has no prologue or epilogue, and no return */
    SYMF_RETAINED = 1 << 25, /* even when the linker collects sections */
};

/* A value of `mode` that the linker fills in: symbol - base + addend. */
typedef struct {
    uint64_t offset;
    SymbolId symbol, base;
    Mode mode;
    int64_t addend;
} DataAddress;

/* An image of target memory. A unit takes unit_bits / 8 octets, and a value's octets are in the
 * target's byte order throughout. What lies past `length` octets is zero. */
typedef struct {
    uint8_t *octets;
    uint64_t length;
    uint64_t capacity;          /* data_write's own; may be left 0 */
    VEC(DataAddress) addresses; /* by rising offset, in units */
} Data;

typedef struct {
    Name name; /* in assembly, and unique; none if private */
    Name section;
    SourceLoc loc;
    SymbolKind kind;
    Linkage linkage;
    Visibility visibility;
    uint32_t flags;
    uint32_t align;    /* in units; 0 for a function's default */
    uint32_t priority; /* of a constructor or destructor; 0 is the default */
    uint64_t size;     /* in units; 0 if unknown */
    SymbolId alias_of;
    Func *func;
    Data data;
} Symbol;

typedef enum { PIC_NONE, PIC_EXECUTABLE, PIC_LIBRARY } PicLevel;

/* Which functions check their frames. The values are those of the __SSP macros. */
typedef enum {
    PROTECT_NONE,
    PROTECT_TEXT,
    PROTECT_ALL,
    PROTECT_STRONG,
    PROTECT_EXPLICIT,
} StackProtection;

/* What the command line asks of the stages after the parser. */
typedef struct {
    uint8_t level; /* 0 to 2 */
    bool for_size;
    PicLevel pic;
    StackProtection stack_protection;
    bool ignores_float_flags;    /* -fno-trapping-math */
    bool keeps_null_checks;      /* -fno-delete-null-pointer-checks */
    bool probes_stack;           /* -fstack-clash-protection */
    bool has_static_thread_data; /* -ftls-model=initial-exec */
    PrefixMap macro_prefixes, debug_prefixes;
    bool no_inline, keeps_frame_pointer;
    bool function_sections, data_sections;
    bool has_standard_library; /* an undefined function of a standard name means what C says */
    bool has_fast_library;     /* its string functions beat a loop, and may be called unasked */
    bool uses_munch;
    bool skips_scheduling, skips_early_scheduling, skips_late_scheduling;
    bool explains_cycles;    /* -fverbose-asm */
    bool leaves_slots_empty; /* -fno-delayed-branch */
    bool verifies;           /* check the IR after each pass, and each allocation */
} CodeOptions;

/* Two accesses can touch the same memory only if their sets are equal or one is 0. */
typedef uint32_t AliasSet;

typedef struct Module {
    Context *context;
    const Target *target;
    CodeOptions options;
    VEC(Symbol *) symbols; /* by SymbolId */
    Map symbol_of_name, symbol_of_constant;
    Map forbidden_calls,
        discouraged_calls;      /* from a function's SymbolId to the Name of a message */
    RegSet global_registers;    /* those of register variables: never allocated or saved */
    bool has_questions;         /* some function may hold is_constant or object_size */
    bool has_vector_operands;   /* some asm statement takes vectors, as floats of 128 bits */
    VEC(const char *) assembly; /* the asm statements at file scope */
    struct DebugInfo *debug;    /* null without -g */
} Module;

Module *module_new(Context *context, const Target *target, CodeOptions options);
void module_free(Module *module);

static inline Symbol *module_symbol(const Module *module, SymbolId id) {
    return module->symbols.items[id];
}

static inline const DataLayout *module_layout(const Module *module) {
    return &module->target->machine->layout;
}

static inline bool module_has_unwind_notes(const Module *module) {
    return module->target->machine->syntax.has_unwind_tables || module->debug;
}

/* Whether a program may watch the exception flags that operations in this mode set. */
static inline bool module_heeds_float_flags(const Module *module, Mode mode) {
    return mode_is_float(mode) && !module->options.ignores_float_flags &&
           module->target->machine->bank_of_mode[mode] != NO_BANK;
}

/* The symbol of that name. A new one is external and undefined. */
SymbolId module_named_symbol(Module *module, Name name, SymbolKind kind);
SymbolId module_private_symbol(Module *module, SymbolKind kind);
/* A private, read-only array, yet to be filled. It goes in the memory of code, if that is apart. */
SymbolId module_table_symbol(Module *module, Mode mode, uint32_t count);
/* Read-only memory that holds the value; equal values share it. */
SymbolId module_constant_symbol(Module *module, Mode mode, Bits value);

SymbolAccess module_symbol_access(const Module *module, SymbolId id);
/* Whether the definition here is the one that the program will use. */
bool module_symbol_is_final(const Module *module, SymbolId id);

/* Offsets count units. Writing grows the image as needed. */
void data_write(Module *module, Data *data, uint64_t offset, Mode mode, Bits value);
Bits data_read(const Module *module, const Data *data, uint64_t offset, Mode mode);

#endif
