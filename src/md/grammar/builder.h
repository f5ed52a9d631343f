/* builder.h: what the files that build the tree grammar share.
 *
 * An instruction, an alternative of a define_insn and a case of a choice are each read into a
 * Draft. Its meaning is then fitted to the shapes that the tiler knows, and each variant of the
 * resulting tree becomes a rule. */
#ifndef MD_GRAMMAR_BUILDER_H
#define MD_GRAMMAR_BUILDER_H

#include "md/generator.h"
#include "rtl/eval.h"
#include "rtl/rtx.h"

#define RULE_TEST_PROLOGUE "rtx *operands = subject;"
#define OPERAND_TEST_PROLOGUE                                                                      \
    "rtx op = *(rtx *)subject; HOST_WIDE_INT ival = CONST_INT_P(op) ? INTVAL(op) : 0;"

enum { ANY_PLAIN_SYMBOL = 1U << SYMBOL_LOCAL | 1U << SYMBOL_EXTERNAL_DATA | 1U << SYMBOL_EXTERNAL };

/* What define_operand, a constraint or a predicate says an operand may be. */
typedef struct {
    const char *name;
    SourceLoc loc;
    OperandKind kind;
    uint8_t bank;
    RegSet registers;
    OperandType immediate;
    unsigned width;   /* of its field; 0 if it has none */
    const char *test; /* the C behind immediate.test, which holds for every kind */
    bool is_memory;   /* stands for the memory at the address that it is a choice of */
    bool is_global_base;
    IsaOperand format; /* of an immediate's field */
    bool is_exact;     /* has one value, and so needs no field */
    bool is_irregular; /* relative in a way that `format` can't say */
    SexpVec cases;
    Nonterminal nonterminal_of_mode[MODE_COUNT]; /* 0 until it is used in that mode */
} OperandDecl;

typedef struct {
    const char *key; /* its name, after those of the choices that it is a part of */
    OperandDecl *decl;
    OperandDecl *spill_choice; /* the choice that it is the register case of */
    Nonterminal flag_test;     /* set if it stands for a compare that leaves flags */
    Mode mode, text_mode;
    uint8_t role, tied, low_bits;
    bool is_implicit; /* a register that the meaning names */
    bool is_early;
} DraftOperand;

typedef struct {
    SourceLoc loc;
    const char *name, *text;
    const char *condition;   /* C, on options alone */
    SourceLoc condition_loc; /* of the last string that went into it */
    FragmentId output, test;
    unsigned cost, alternative;
    unsigned size; /* its cost under -Os, or 0 if that is the same */
    AttributeRow row;
    uint16_t zero_flags;
    bool is_real;                 /* one instruction, whose meaning is exact to the bit */
    bool finds_early_definitions; /* from its text, having no constraints to say so */
    bool clobbers_link, is_divisible, is_never_skipped;
    bool is_unselected;  /* only the assembler and the simulator know it */
    bool is_only_a_step; /* for constants_derive: the whole instruction has the rules */
    const Sexp *builtin; /* the name of its built-in function, or null */
    unsigned operand_count;
    DraftOperand operands[MAX_FORM_OPERANDS];
    Rtx *meaning; /* a parallel; for a case, its value */
} Draft;

/* A tree that a form covers once some of its operands are fixed. */
typedef struct {
    Rtx *tree;
    unsigned fixed_count;
    FixedOperand fixed[MAX_FORM_OPERANDS];
} Variant;

typedef struct {
    const Draft *draft;
    FormId form;
    Nonterminal result;
    uint8_t result_operand;
} RuleHead;

typedef struct {
    const char *letters;
    OperandDecl *decl;
} NamedConstraint;

typedef struct {
    Rule rule;
    Op root;
    Mode mode;
    bool is_unusual;
} PendingRule;

typedef struct {
    Draft *draft;
    FormId form;
    Rtx *condition;
} BranchForm;

/* A load, a store or an addressing mode that adds an immediate to a register. */
typedef struct {
    RuleHead head;
    Rtx *tree;
} OffsetTile;

/* A function of the flags that some instruction tests. */
typedef struct {
    Rtx *formula;
    Nonterminal nonterminal;
} FlagTest;

typedef struct GrammarBuilder {
    Generator *gen;
    Context *context;
    Arena *arena;
    VEC(OperandDecl *) operands;
    VEC(NamedConstraint) constraints;
    SexpVec effects, predicates;
    VEC(FlagTest) flag_tests;
    VEC(Draft *) compares;
    VEC(Draft *) flag_users;   /* real instructions, with all of their meanings */
    VEC(Draft *) plain_values; /* real instructions that set one register and nothing else */
    VEC(OffsetTile) offset_tiles;
    VEC(BranchForm) branches;
    VEC(Draft *) skips;
    const Draft *jump; /* the first real one whose only operand is a label */
    VEC(PendingRule) rules;
    Map cost_of_signature; /* the least cost so far, plus 1 */
    Map has_failed;        /* by the place of a directive */
    Map builtin_locs;      /* by Name */
} GrammarBuilder;

/* operands.c */
void operands_declare(GrammarBuilder *builder, const Sexp *directive);
OperandDecl *operand_find(const GrammarBuilder *builder, const char *name);
OperandDecl *operand_new(GrammarBuilder *builder, const char *name, SourceLoc loc,
                         OperandKind kind);
OperandDecl *operand_of_registers(GrammarBuilder *builder, const Sexp *names);
OperandDecl *operand_of_bank(GrammarBuilder *builder, unsigned bank, RegSet registers);
/* Makes the rules of a choice in a mode, when first asked. */
Nonterminal operand_nonterminal(GrammarBuilder *builder, OperandDecl *choice, Mode mode);
/* Lets a jump's target take labels and functions, if it is a field that spans all code. */
void operand_admit_code(GrammarBuilder *builder, Draft *draft, const Rtx *target);
/* Null unless the case's whole value is an operand. */
const OperandDecl *operand_of_case(GrammarBuilder *builder, const Sexp *item);
bool operand_case_is_memory(GrammarBuilder *builder, const Sexp *item);
bool operand_has_memory_case(GrammarBuilder *builder, const OperandDecl *choice);
uint16_t operand_type(GrammarBuilder *builder, const DraftOperand *operand);

/* constraints.c */
void constraints_declare(GrammarBuilder *builder, const Sexp *directive);
void constraint_add(GrammarBuilder *builder, const Sexp *letters, OperandDecl *decl);
/* Adds those that every target has, and stores them all for inline assembly. */
void constraints_finish(GrammarBuilder *builder);
typedef VEC(OperandDecl *) OperandDeclVec;
/* All that a match_operand may be, given one alternative's letters, without their modifiers. */
OperandDeclVec constraints_resolve(GrammarBuilder *builder, const Sexp *match, Mode mode,
                                   const char *letters);

/* meaning.c */
typedef struct {
    const char *key;
    unsigned index;
} PinnedCase;

/* Reads expressions and text into one draft. A pinned choice is read as that one of its cases. */
typedef struct {
    GrammarBuilder *builder;
    Draft *draft;
    const PinnedCase *pins;
    unsigned pin_count;
    const char *scope;         /* the key of the pinned choice being read, or "" */
    const OperandDecl *choice; /* whose case is being read, in which its name is plain text */
    unsigned depth;
    bool has_named_operands;
    bool adds_shown_operands; /* those of the syntax that the draft lacks */
} DraftReader;

/* A vector or one statement, as a parallel. */
Rtx *meaning_read(DraftReader *reader, const Sexp *statements);
Rtx *meaning_read_value(DraftReader *reader, const Sexp *expression, Mode mode);
/* "plus:SI" gives "plus" and the mode; void if there is none. */
const char *meaning_split_mode(GrammarBuilder *builder, SourceLoc loc, const char *text,
                               Mode *mode);
/* "; did you mean ..." among operands and registers. */
const char *meaning_name_hint(const GrammarBuilder *builder, const char *wrong);
const char *reader_key(const DraftReader *reader, const char *name);
const Sexp *reader_pinned_case(const DraftReader *reader, const char *name);

/* modes.c: gives a mode to each node that was written without one. */
void modes_infer(const GrammarBuilder *builder, const Draft *draft, Rtx *x, Mode expected);

/* idioms.c: the same tree, worded as the IR would have it. Its modes are known. */
Rtx *idioms_reword(const GrammarBuilder *builder, const Draft *draft, Rtx *x);

/* inverted.c: `not`, `and` and `ior` from `nand`, `nor` and `bic`. */
void inverted_derive(GrammarBuilder *builder);

/* unsound.c */
/* Leaves out a directive that has a mistake, and all that use what it declares. */
void unsound_set_aside(GrammarBuilder *builder, const Sexp *directive);
bool unsound_is_aside(const GrammarBuilder *builder, const Sexp *directive);
/* Whether an instruction or alias with this mnemonic was left out. */
bool unsound_has_mnemonic(const GrammarBuilder *builder, const char *mnemonic);

/* text.c */
/* Syntax with operands by name, as a form's text. Read the meaning first. */
const char *text_from_syntax(DraftReader *reader, const Sexp *syntax);
/* A template with operands by number, as a form's text. */
const char *text_from_template(GrammarBuilder *builder, const Draft *draft, SourceLoc loc,
                               const char *template);
const char *text_replace_operand(Arena *arena, const char *text, unsigned operand, const char *by);
unsigned text_line_count(const char *text);
/* Marks the definitions that a sequence writes before it has read all of its uses. */
void text_find_early_definitions(Draft *draft);

/* draft.c */
Draft *draft_new(GrammarBuilder *builder, SourceLoc loc);
Draft *draft_copy(GrammarBuilder *builder, const Draft *draft);
unsigned draft_add_operand(GrammarBuilder *builder, Draft *draft, DraftOperand operand);
int draft_find_operand(const Draft *draft, const char *key);
void draft_add_condition(GrammarBuilder *builder, Draft *draft, const char *condition);
/* Reads (cost N), (bias N), (condition "C") and attributes from `first` on. */
void draft_read_clauses(GrammarBuilder *builder, Draft *draft, const Sexp *list, uint32_t first);
/* Gives operands their roles and modes, and parts each one that is both read and written. */
void draft_assign_roles(GrammarBuilder *builder, Draft *draft);
bool draft_is_constant(const Draft *draft, const Rtx *x);
unsigned rtx_count_operand(const Rtx *x, unsigned operand);
/* The constant register among those that the operand may be, or NO_REG. */
HardReg draft_zero_register(const GrammarBuilder *builder, const DraftOperand *operand);

/* instruction.c, insn.c */
void instruction_define(GrammarBuilder *builder, const Sexp *directive);
/* Reads a meaning over named operands into copies of `start`, and derives their rules. */
void instruction_derive(GrammarBuilder *builder, const Draft *start, const Sexp *syntax,
                        const Sexp *meaning);
/* Reports the operands of the meaning that the text leaves out. */
void instruction_check_shown(GrammarBuilder *builder, const Draft *draft, const Sexp *syntax);
void insn_define(GrammarBuilder *builder, const Sexp *directive);

/* shapes.c, control.c */
void shapes_derive(GrammarBuilder *builder, Draft *draft);
/* Those on flags, and the clobbers of registers that are never allocated. */
void shapes_drop_ignored(const GrammarBuilder *builder, Draft *draft);
/* False if the meaning neither jumps nor moves the stack pointer. */
bool control_derive(GrammarBuilder *builder, Draft *draft);
void control_link_inverses(GrammarBuilder *builder);
/* Whether they take the same operands, and branch in the same cases. */
bool control_are_alike(const BranchForm *a, const BranchForm *b);

/* steps.c: false unless the meaning is an access that steps its pointer. */
bool steps_derive(GrammarBuilder *builder, Draft *draft);

/* skips.c: false unless the meaning is a skip. The rules wait until the jumps are known. */
bool skips_collect(GrammarBuilder *builder, Draft *draft);
void skips_derive(GrammarBuilder *builder);

/* builtins.c */
/* Gives C a function whose call the instruction covers. The draft has no roles yet. */
void builtin_derive(GrammarBuilder *builder, Draft *draft);

/* constants.c */
void constants_derive(GrammarBuilder *builder);
/* Whether the directive is a relocation that gives that operand a part of an address. */
bool constants_relocates(const Sexp *directive, const OperandDecl *decl);

/* split_addresses.c */
/* An instruction, with a relocation for its immediate. */
typedef struct {
    const Draft *draft;
    unsigned immediate;
    const Sexp *relocation;
    const char *spelling; /* of the relocation, around operand 1 */
} AddressPart;

/* Remembers the tile if it accesses memory at an offset. */
void split_addresses_offer(GrammarBuilder *builder, RuleHead head, Rtx *tree);
/* Given two instructions that make any address. */
void split_addresses_derive(GrammarBuilder *builder, AddressPart high, AddressPart low);

/* chains.c */
void chains_derive(GrammarBuilder *builder);

/* flags.c */
enum { MAX_FLAG_REGISTERS = 12, MAX_SAMPLES = 24 };

typedef struct {
    unsigned count;
    Bits values[MAX_SAMPLES];
} Samples;

/* The values at the edges of a mode. */
Samples flags_samples(Mode mode);
unsigned flags_bit(const GrammarBuilder *builder, const Rtx *flag);
/* The flags that `x` reads, or 0 if it reads anything else too. */
unsigned flags_read(const GrammarBuilder *builder, const Rtx *x);
bool flags_hold(const GrammarBuilder *builder, const Rtx *formula, unsigned flags);

typedef struct {
    Bits operands[MAX_FORM_OPERANDS];
    unsigned flags; /* a bit for each, by its number in the bank */
} State;

/* False if it reads anything but operands and flags, or its value is undefined. */
bool meaning_evaluate(const GrammarBuilder *builder, const Rtx *x, const State *state, Bits *value);
bool flags_is_flag(const GrammarBuilder *builder, const Rtx *x);
/* Makes each test of flags an operand that stands for a compare. */
void flags_replace_tests(GrammarBuilder *builder, Draft *draft);
bool flags_are_opposite(const GrammarBuilder *builder, Nonterminal a, Nonterminal b);
/* The flags that a meaning sets just if its one result is 0. */
uint16_t flags_telling_zero(const GrammarBuilder *builder, const Draft *draft);
void flags_derive_compares(GrammarBuilder *builder);

/* immediates.c */
/* Makes an address that is an immediate plus a number one operand, which the text corrects. */
void immediates_absorb_offset(GrammarBuilder *builder, Draft *draft);
/* If the tree makes a mask from the number of a bit, adds it with each mask and gives true. */
bool immediates_add_masks(GrammarBuilder *builder, RuleHead head, Variant variant);

/* variants.c: adds the rules for a tree, its special cases and its other spellings. */
void variants_add(GrammarBuilder *builder, RuleHead head, Variant variant);

/* store.c */
uint32_t store_pattern(Generator *gen, const Rtx *x);
FormId store_form(GrammarBuilder *builder, const Draft *draft);
void store_rule(GrammarBuilder *builder, RuleHead head, const Variant *variant);
void store_rule_index(GrammarBuilder *builder);

#endif
