/* script.h: a linker script as a tree. The layout is kept in the same nodes. */
#ifndef BIN_LD_SCRIPT_H
#define BIN_LD_SCRIPT_H

#include "base/diag.h"
#include "bin/link.h"

typedef struct InputSection InputSection;
typedef struct OutputSection OutputSection;

typedef enum {
    EXPR_NUMBER,
    EXPR_DOT,
    EXPR_SYMBOL,
    /* Of a name */
    EXPR_DEFINED,
    EXPR_ADDR,
    EXPR_LOADADDR,
    EXPR_SIZEOF,
    EXPR_ALIGNOF,
    EXPR_ORIGIN,
    EXPR_LENGTH,
    /* Of operands */
    EXPR_CHOOSE,
    EXPR_ASSERT,
    EXPR_ABSOLUTE,
    EXPR_LOG2CEIL,
    EXPR_ALIGN,
    EXPR_MIN,
    EXPR_MAX,
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_REMAINDER,
    EXPR_SHIFT_LEFT,
    EXPR_SHIFT_RIGHT,
    EXPR_AND,
    EXPR_OR,
    EXPR_XOR,
    /* These give 0 or 1 */
    EXPR_BOTH,
    EXPR_EITHER,
    EXPR_EQUAL,
    EXPR_UNEQUAL,
    EXPR_LESS,
    EXPR_AT_MOST,
    EXPR_GREATER,
    EXPR_AT_LEAST,
} ExprKind;

typedef struct Expr {
    ExprKind kind;
    SourceLoc loc;
    uint64_t number;
    const char *text; /* a name, or the message of an assertion */
    const struct Expr *operands[3];
} Expr;

typedef struct {
    const char *name;
    SourceLoc loc;
    LinkWords aliases;
    const char *attributes; /* "rx!w" */
    const Expr *origin_formula, *length_formula;

    uint64_t origin, length;
    uint64_t next, end; /* the first free address, and the highest that it has been */
    const OutputSection *last;
} Region;

typedef enum { SORT_NOTHING, SORT_NAME, SORT_ALIGNMENT, SORT_PRIORITY } SortOrder;

typedef struct {
    const char *text;
    uint32_t literal_length; /* what comes before the first wildcard */
    SortOrder order;
    LinkWords excluded_files;
} SectionPattern;

/* FILE(PATTERN...) */
typedef struct {
    const char *file;
    VEC(SectionPattern) patterns;
    bool keeps, sorts_files;
    OutputSection *output;

    VEC(InputSection *) sections;
} InputRule;

typedef enum {
    STATEMENT_ASSIGN,
    STATEMENT_MOVE_DOT,
    STATEMENT_CHECK,
    STATEMENT_REGION,
    STATEMENT_SECTION,
    STATEMENT_INPUTS,
    STATEMENT_DATA,
    STATEMENT_FILL,
} StatementKind;

typedef struct {
    StatementKind kind;
    SourceLoc loc;
    const Expr *value;
    const char *symbol;
    bool is_provided, is_hidden;
    uint8_t octets; /* of data, or of a fill's pattern */
    Region *region;
    OutputSection *section;
    InputRule *rule;

    uint64_t address, result;
    bool is_in_force; /* an assignment that has a value, and no definition that overrides it */
} Statement;

typedef VEC(Statement) Statements;

struct OutputSection {
    const char *name;
    SourceLoc loc;
    const Expr *address_formula, *load_formula, *align_formula, *subalign_formula;
    const char *region_name, *load_region_name;
    bool is_discarded, is_not_loaded, is_not_allocated, aligns_with_input;
    Statements body;
    InputRule *orphans;

    uint32_t type;
    uint64_t flags, input_align;
    bool has_inputs;
    bool is_separate;     /* in the code's own address space */
    bool is_thread_block; /* the only thread uses it where it is */
    unsigned unit_octets;
    Region *region, *load_region;
    uint64_t address, load_address, size, align;
    uint32_t index; /* in the executable; 0 if it is empty */
    uint8_t *data;
    OutputSection *load_copy; /* null unless a loader maps the load address too */
};

typedef struct {
    Statements statements;
    VEC(Region *) regions;
    VEC(OutputSection *) sections;
    VEC(InputRule *) rules;
    VEC(LinkInput) inputs;
    LinkWords directories, required;
    LinkWords used_symbols; /* by its expressions */
    const char *entry;
} Script;

/* Adds a text's commands to the script. False after reporting the first error. */
bool script_parse(Context *context, Script *script, const SourceFile *file);
/* The same for a file, which is looked for here and then in the script's directories. */
bool script_read(Context *context, Script *script, const char *path, SourceLoc loc);
/* `name` itself, or in one of the directories; null if there is no such file. */
const char *script_find_file(Context *context, const Script *script, const char *name);

/* The script for the target's memories. It has a rule for the entry's section, as ".text.entry". */
const char *script_default_text(Arena *arena, const Target *target);

static inline uint64_t origin_in_files(const Target *target, const Memory *memory) {
    return memory->origin + (memory->is_separate ? 0 : target->machine->elf.data_base);
}

static inline uint64_t highest_address(const Target *target) {
    return (UINT64_MAX >> (64 - mode_bits(target->machine->layout.pointer_mode))) +
           target->machine->elf.data_base;
}

#endif
