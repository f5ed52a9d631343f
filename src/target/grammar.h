/* grammar.h: a target's instructions as a tree grammar.
 *
 * A rule rewrites a pattern to a nonterminal, and names the form that does it. Nonterminals are
 * the banks, NT_STATEMENT, and the choices: addressing modes, and conditions held in flags.
 * The form of a rule for a choice is no instruction by itself, but an operand of its user. */
#ifndef TARGET_GRAMMAR_H
#define TARGET_GRAMMAR_H

#include "rtl/rtx.h"
#include "target/attributes.h"
#include "target/options.h"
#include "target/registers.h"

typedef uint32_t FormId;     /* 0 is none */
typedef uint16_t FragmentId; /* 0 is none */
typedef uint16_t Nonterminal;
enum { NT_STATEMENT = MAX_BANKS, NT_FIRST_CHOICE, NO_NONTERMINAL = 0xffff };
enum { MAX_FORM_OPERANDS = 16, NO_OPERAND = 255, INSTRUCTION_COST = 16, MAX_LINKS = 8 };

/* A built-in function is the unspec of this number plus its form. */
enum { FIRST_BUILTIN = 1 << 24 };

/* How a symbol's address may be formed. */
typedef enum {
    SYMBOL_LOCAL,           /* at a distance that the linker knows */
    SYMBOL_EXTERNAL_DATA,   /* perhaps in a shared library, for a program that may copy it */
    SYMBOL_EXTERNAL,        /* known only at run time */
    SYMBOL_THREAD_LOCAL,    /* thread-local, defined in this program */
    SYMBOL_THREAD_EXTERNAL, /* thread-local, in any library loaded at the start */
    SYMBOL_THREAD_DYNAMIC,  /* the same, even in a library loaded later: a call of it finds it */
    SYMBOL_ACCESS_COUNT
} SymbolAccess;

typedef enum __attribute__((packed)) {
    TYPE_REGISTER,
    TYPE_IMMEDIATE,
    TYPE_CHOICE,
} OperandKind;

/* What an operand accepts. */
typedef struct {
    Text name;
    OperandKind kind;
    uint16_t reg_class;      /* TYPE_REGISTER */
    Nonterminal nonterminal; /* TYPE_CHOICE; for TYPE_REGISTER, its choice as memory, if any */
    /* TYPE_IMMEDIATE: the multiples of 1 << zero_bits from `low` to `high`. */
    int64_t low, high;
    uint8_t zero_bits;
    uint8_t symbols; /* a bit for each SymbolAccess that it takes */
    bool takes_offset, takes_label;
    bool refuses_private, refuses_public; /* symbols, by whether another file can name them */
    bool has_memory_case;                 /* TYPE_CHOICE */
    bool is_global_base;                  /* TYPE_REGISTER: it holds that, and no tree has it */
    uint8_t name_count;                   /* TYPE_REGISTER: its own spellings, in isa_names */
    uint16_t first_name;
    FragmentId test; /* C that must agree too */
} OperandType;

static inline bool operand_type_fits(const OperandType *type, int64_t value) {
    return value >= type->low && value <= type->high &&
           ((uint64_t)value & (((uint64_t)1 << type->zero_bits) - 1)) == 0;
}

enum {
    ROLE_USE = 1 << 0,
    ROLE_DEF = 1 << 1,
    ROLE_EARLY = 1 << 2, /* a definition written before the uses are read */
};

/* An operand is a use or a definition, never both: `add rd, rs` defines rd, and has one more
 * operand, which its text doesn't show, for the old value. */
typedef struct {
    uint16_t type;
    Mode mode;
    uint8_t role;
    uint8_t tied;     /* the operand that must be in the same place, or NO_OPERAND */
    uint8_t low_bits; /* only so many bits of the register matter; 0 if it holds a proper value */
} FormOperand;

enum {
    FORM_READS = 1 << 0,
    FORM_WRITES = 1 << 1,
    FORM_EFFECT = 1 << 2,
    FORM_COMMUTES = 1 << 3,   /* the tied use may change places with the operand `commutes_with` */
    FORM_IS_OPERAND = 1 << 4, /* a case that is just its one operand */
    FORM_LINKS = 1 << 5,      /* destroys the link register */
    FORM_DIVISIBLE = 1 << 6,  /* other instructions may come between its lines */
    FORM_IS_SINGLE = 1 << 7,  /* one instruction, which a skip may pass over */
};

/* Assembly text with operands: an instruction, a sequence that stays together, or a case of a
 * choice. In the text, "%2" is an operand, "%k2" one with a modifier, "%<2" and "%>2" the first and
 * second register of a pair, "%=" a number unique to the instruction and "%%" a percent sign, and a
 * newline parts instructions. */
typedef struct {
    Text name, text;
    FragmentId output; /* C that gives the text instead */
    uint32_t first_operand;
    uint8_t operand_count;
    uint8_t flags, commutes_with, alternative;
    AttributeRow row;
    /* Sets of flags, with a bit for each. */
    uint16_t zero_flags;  /* those that it sets just if its one result is 0 */
    uint16_t tested_flag; /* of a branch on one flag alone */
    bool is_taken_if_set;
    FormId inverse;   /* the branch with the same operands that is taken when this one is not */
    FormId skip;      /* of a branch that is a skip over a jump: the skip alone */
    uint32_t meaning; /* a pattern over its operands: sets and clobbers, as they were written */
    Text source;      /* "file:line" */
} Form;

/* A tree in prefix order. Leaves hold what an Rtx does; OP_OPERAND's id is an operand of the form,
 * and where one appears twice, both subtrees must be equal. */
typedef struct {
    Op op;
    Mode mode;
    uint8_t count;
    uint32_t id;
    int64_t value;
} PatternNode;

/* An operand that a special case of a form fixes: a zero register or an immediate. */
typedef struct {
    uint8_t operand;
    HardReg reg; /* NO_REG for an immediate */
    int64_t value;
} FixedOperand;

typedef struct {
    uint32_t pattern;
    FormId form;
    Nonterminal result;
    uint16_t cost, cost_for_size;
    uint16_t condition; /* on options alone; 0 is true */
    FragmentId test;    /* C that sees the operands */
    uint32_t first_fixed;
    uint8_t fixed_count;
    uint8_t result_operand; /* NO_OPERAND unless the result is a bank */
    uint8_t size;           /* the nodes that it covers, for maximal munch */
    CostKind cost_kind;
    Op kid_ops[2]; /* what the root's kids must be, or OP_NOP: a quick filter */
} Rule;

typedef struct {
    uint32_t first;
    uint16_t count;
    uint16_t unusual_count; /* that follow, with a constant first, as the IR never has it */
} RuleRange;

typedef struct {
    /* The rules by their pattern's root. A comparison's mode is that of its operands.
     * Chain rules, whose pattern is one operand, are under OP_OPERAND and their mode. */
    RuleRange by_root[OP_COUNT][MODE_COUNT];
    uint16_t nonterminal_count;
    Nonterminal address;               /* the choice behind the constraint "m" */
    uint8_t longest_chain;             /* 0 if the target has no carry chains */
    FormId chain_forms[MAX_LINKS + 1]; /* by their number of links, which are their operands */
} Grammar;

/* The first link takes no carry, and the last need give none. */
typedef enum { FIRST_LINK, MIDDLE_LINK, LAST_LINK, LINK_PLACES } LinkPlace;

/* Tells a tree of OP_LINK what it does. In a chain of compares the last link does the comparison,
 * and the others do OP_CHAIN_TEST. */
static inline uint32_t link_id(Op op, LinkPlace place) {
    return LINK_PLACES * op + place;
}

static inline unsigned link_arity(Op op) {
    return op_is_plain_shift(op) ? 1 : 2;
}

/* The mode under which the rules for a tree are filed. */
static inline Mode grammar_key_mode(const Rtx *x) {
    if (op_is(x->op, OPF_COMPARES))
        return x->kids[0]->mode;
    return x->op == OP_ATOMIC_STORE ? x->kids[1]->mode : x->mode;
}

/* A constraint as inline assembly uses it. A choice stands for memory. */
typedef struct {
    Text letters;
    OperandKind kind;
    uint16_t class_of_mode[MODE_COUNT]; /* TYPE_REGISTER */
} Constraint;

#endif
