/* assembler.h: what the parts of the assembler share.
 *
 * A section is a chain of pieces. A piece is some finished code or data, then a tail whose size
 * depends on addresses: padding, or a branch. Labels and fixups are held by piece, so they stay
 * right while the tails grow. */
#ifndef BIN_AS_ASSEMBLER_H
#define BIN_AS_ASSEMBLER_H

#include "base/diag.h"
#include "base/leb.h"
#include "base/map.h"
#include "bin/as.h"
#include "target/isa/reader.h"

/* More would be a slip of the pen, and must not fill the host's memory. */
enum { MAX_SECTION_OCTETS = 1 << 30 };

typedef enum __attribute__((packed)) {
    TAIL_NONE,
    TAIL_ALIGN,  /* up to a multiple of `value` */
    TAIL_FILL,   /* `value` times the pattern */
    TAIL_ORIGIN, /* up to the address `value` */
    TAIL_ULEB,
    TAIL_SLEB,
    TAIL_BRANCH, /* to `value` */
} TailKind;

typedef struct {
    uint64_t bits;
    uint8_t size; /* 0 for the usual: zeros, or no-ops to align code */
} Pattern;

typedef struct Branch Branch;

typedef struct {
    TailKind kind;
    uint8_t form; /* of a branch */
    SourceLoc loc;
    IsaValue value;
    Pattern pattern;
    uint64_t max_padding;
    const Branch *branch;
} Tail;

typedef struct {
    uint32_t section, next;
    uint32_t start, length; /* in the section's octets */
    uint64_t address, tail_size;
    Tail *tail;        /* or null */
    uint32_t skip_end; /* its length after its last skip, or 0 */
} Piece;

typedef struct {
    ObjectSection header;
    VEC(uint8_t) octets;
    unsigned unit; /* the octets that an address counts; those of code may differ */
    uint32_t first_piece, last_piece;
    uint64_t size;
    uint8_t *image;  /* once laid out */
    bool may_shrink; /* the linker may shorten its code, and so must see each distance in it */
} Section;

typedef struct {
    uint32_t piece, offset;
} Position;

typedef enum __attribute__((packed)) {
    SYMBOL_IS_UNDEFINED,
    SYMBOL_IS_LABEL,
    SYMBOL_IS_EQUATED,
    SYMBOL_IS_COMMON, /* `value` is its alignment */
} SymbolState;

typedef struct {
    Name name;
    SymbolState state;
    uint8_t binding, type, visibility;
    bool is_declared_local, is_being_resolved, is_superseded;
    bool is_named_by_text; /* or by a template */
    SourceLoc loc;
    uint32_t term;
    uint32_t index; /* in the object, or 0 */
    Position position;
    IsaValue value, size;
} AsSymbol;

/* A value that goes into a field or, if that is null, into `bits` of data. */
typedef struct {
    Position position;
    SourceLoc loc;
    uint8_t bits;
    int8_t base; /* where a relative field counts from, as a distance from its place */
    const IsaField *field;
    IsaValue value;
    bool may_shrink;
    uint16_t function; /* that data's value goes through; a field has its own */
} Fixup;

enum { MAX_BRANCH_FORMS = 4 };

typedef struct {
    uint8_t size;
    uint16_t operand;
    Fixup fixup; /* but for its value and place in the source, from the start of the code */
    uint8_t octets[ISA_MAX_OCTETS];
} BranchCode;

/* The ways to encode a branch, whatever its label. Tails share it. */
struct Branch {
    uint8_t form_count; /* the shortest first; the last is the instruction's own */
    uint8_t far_depth;  /* how many far templates it came out of */
    uint16_t flags;
    IsaId entry;
    uint8_t arg_count, label_arg;
    const IsaValue *args;
    BranchCode forms[];
};

/* Text without comments, in which each statement ends in a newline. */
typedef struct {
    const char *text, *end;
    SourceLoc start; /* of text[0] */
} Script;

typedef struct Macro Macro;
typedef struct Unwinding Unwinding;

typedef struct {
    uint32_t current, previous;
} SectionPair;

struct Assembler {
    Context *context;
    Arena *arena;
    const Target *target;
    AsOptions options;
    uint32_t error_count;
    SourceLoc loc;

    VEC(Section) sections;
    Map section_of_name;
    SectionPair section;
    VEC(SectionPair) section_stack;
    VEC(Piece) pieces;
    VEC(Fixup) fixups;
    bool is_laid_out;      /* pieces have addresses */
    bool is_measuring;     /* distances are wanted as they are, though the linker may change them */
    uint32_t shrink_count; /* of the places so far where it may */

    VEC(AsSymbol) symbols;
    IndexVec symbol_of_name;
    Map labels_before, labels_after; /* "1b" and "1f", by their number */
    IsaTerms terms;
    uint32_t names_read; /* how often an expression has named a symbol */

    uint16_t flags; /* that the target's directives set */
    IndexVec flag_stack;
    unsigned alias_depth, far_depth;
    bool is_dot_ahead;   /* "." is the end of the instruction that is being read */
    AsSymbolId next_dot; /* the label for that, once it has been named */
    Unwinding *unwinding;
    VEC(struct KeptCode) kept_code;
    Map kept_of_key;
    VEC(struct KeptLayout *) layouts;
    Map layout_of_cases;

    Script script;
    const char *at;
    IsaReader reader;
    Map directive_of_name, macro_of_name;
    VEC(Macro *) macros;
    unsigned depth, expansion_count;
    VEC(SourceLoc) conditionals; /* that are open */
    bool leaves_macro, has_ended;
};

static inline AsSymbol *symbol_at(const Assembler *as, AsSymbolId id) {
    return &as->symbols.items[id];
}

static inline Section *current_section(const Assembler *as) {
    return &as->sections.items[as->section.current];
}

static inline unsigned current_unit(const Assembler *as) {
    return current_section(as)->unit;
}

static inline unsigned piece_unit(const Assembler *as, const Piece *piece) {
    return as->sections.items[piece->section].unit;
}

static inline bool ends_in_skip(const Piece *piece) {
    return piece->skip_end && piece->skip_end == piece->length;
}

static inline SourceLoc loc_of(const Assembler *as, const char *at) {
    return as->script.start + (SourceLoc)(at - as->script.text);
}

/* assembler.c. It gives false, for the caller to return. */
bool as_error(Assembler *as, SourceLoc loc, const char *format, ...) DIAG_FORMAT(3);

/* sections.c */
void sections_start(Assembler *as);
Position section_position(const Assembler *as);
/* Room for that many more octets, zeroed. */
uint8_t *section_extend(Assembler *as, size_t octet_count);
/* Ends the current piece with the tail, if it isn't null, and starts another. */
void section_add_tail(Assembler *as, const Tail *tail);
void section_align(Assembler *as, uint64_t align, uint64_t max_padding, Pattern pattern);
void section_fill(Assembler *as, IsaValue count, Pattern pattern);
void pattern_repeat(const Assembler *as, uint8_t *octets, uint64_t size, unsigned unit,
                    Pattern pattern);

/* symbols.c */
/* An IsaReader's `symbol`. */
IsaValue symbols_read(void *assembler, const char *name, size_t length);
void symbols_define_numbered(Assembler *as, uint64_t number);
const char *name_of_symbol(const Assembler *as, AsSymbolId id);
uint64_t position_address(const Assembler *as, Position position);
/* 0 unless it is a label. */
uint32_t section_of_label(const Assembler *as, AsSymbolId id);
/* Whether the linker may put another in its place. */
bool symbol_is_replaceable(const Assembler *as, AsSymbolId id);

/* values.c */
typedef struct {
    int64_t number;
    AsSymbolId plus, minus;
    const char *problem; /* why it has no such form, or null */
} Resolved;

/* As far as what is known so far allows. */
Resolved value_resolve(Assembler *as, IsaValue value);
/* For a size or an address that the linker will correct itself. */
Resolved value_measure(Assembler *as, IsaValue value);
/* A plain number if it can be made one, and otherwise as it was. */
IsaValue value_reduce(Assembler *as, IsaValue value);

static inline bool is_number(Resolved value) {
    return !value.plus && !value.minus && !value.problem;
}

/* Takes off a function that is the whole value, and gives it; or else 0. */
unsigned value_take_function(const Assembler *as, IsaValue *value);

/* instructions.c */
void instruction_read(Assembler *as);

/* repeat.c: as instruction_read, but a statement that was seen before is not read again. */
void repeat_or_read_instruction(Assembler *as);

/* code.c. These take something that has words. */
/* Appends its code, with a fixup for each value that isn't known. `places`, if not null, has the
 * text of each argument. */
void code_write(Assembler *as, const IsaInst *inst, const char *const *places);
/* Its one unknown argument is its label. */
BranchCode code_of_branch(Assembler *as, const IsaInst *inst);
/* Its position is from the code that comes next. */
void code_add_fixup(Assembler *as, Fixup fixup);

static inline bool is_unknown(const IsaOperand *operand, IsaValue arg) {
    return operand->kind == TYPE_IMMEDIATE && (arg.term || operand->base != ISA_ABSOLUTE);
}

/* layout.c: gives pieces their addresses, and sections their images. */
void layout_settle(Assembler *as);
void layout_fill_images(Assembler *as);
/* Whether it is the most padding that could be needed, for the linker to trim. */
bool is_trimmed_padding(const Assembler *as, const Piece *piece);

/* output.c */
Object *output_object(Assembler *as, const char *path);

/* unwind.c */
/* False if it is no directive for unwinding. */
bool unwind_read_directive(Assembler *as, const char *name);
/* Makes .eh_frame, once the code is laid out. */
void unwind_write_table(Assembler *as);

/* script.c */
Script script_of_file(Assembler *as, const SourceFile *file);
/* Runs the statements from `from` up to `end`, and then goes on where it was. */
void script_run(Assembler *as, Script script, const char *from, const char *end);
/* The directive that the statement has, after any labels; empty if it has none. */
const char *script_keyword(const Assembler *as, const char *statement, size_t *length);

/* scan.c. These step over what they read, and are false after reporting that it is not there. */
bool report_expected(Assembler *as);
/* This one is silent. */
bool take_if(Assembler *as, char c);
bool take_char(Assembler *as, char c);
bool is_at_end(Assembler *as);
void skip_rest(Assembler *as);
bool take_value(Assembler *as, IsaValue *value);
bool take_number(Assembler *as, int64_t low, int64_t high, int64_t *number);
bool take_name(Assembler *as, Name *name);
/* The text is in the arena, with a NUL after it. */
bool take_string(Assembler *as, const char **text, size_t *length);
/* A string, or all up to a comma or a blank. */
bool take_word(Assembler *as, const char **word);

/* Reads the rest of a statement. False after reporting a mistake. */
typedef struct {
    const char *name;
    bool (*read)(Assembler *as, int detail);
    int detail;
} Directive;

/* Each table ends with a null name. */
extern const Directive data_directives[], symbol_directives[], section_directives[],
    macro_directives[], conditional_directives[], file_directives[];

bool data_read_integers(Assembler *as, int bits);
bool symbols_read_assignment(Assembler *as, Name name);
/* False if there is no macro of that name. */
bool macro_invoke(Assembler *as, const char *name, size_t length);

#endif
