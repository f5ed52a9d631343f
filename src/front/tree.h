/* tree.h: a checked function body, between parsing and lowering.
 *
 * Every conversion is explicit and constants are folded. Arithmetic on complex numbers and vectors,
 * and most built-ins, are already spelled out in scalar operations on temporaries. */
#ifndef FRONT_TREE_H
#define FRONT_TREE_H

#include "front/types/type.h"
#include "ir/variables.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Body Body;

/* Bits that don't make their holder bigger through alignment. */
typedef Bits StoredBits __attribute__((aligned(8)));

typedef enum __attribute__((packed)) {
    ENTITY_LOCAL,
    ENTITY_STATIC, /* an object with static or thread storage */
    ENTITY_FUNCTION,
    ENTITY_TYPEDEF,
    ENTITY_ENUMERATOR,
} EntityKind;

/* What the declarations of a static object or a function say about its symbol. */
typedef struct {
    uint32_t flags; /* SYMF */
    uint32_t priority;
    Name assembly_name, section, alias;
    Visibility visibility;
    bool has_visibility;
    bool is_weak, is_weak_reference, is_common, is_never_common, is_gnu_inline;
    bool is_deprecated, wants_result_used;
    bool forbids_calls, has_scan_format;
    Name complaint;                  /* of the attribute `error` or `warning` */
    uint8_t format_position;         /* of a parameter that is a format, from 1; or 0 */
    uint16_t nonnull_parameters;     /* a bit for each */
    bool wraps, ignores_alias_types; /* in a function's body, by the attribute `optimize` */
} SymbolTraits;

/* What an ordinary identifier stands for, or a nameless object. */
struct Entity {
    EntityKind kind;
    bool is_external, is_register, is_address_taken;
    bool is_defined, is_tentative, is_implicit, is_old_style;
    bool is_inline, has_plain_declaration, has_extern_inline, has_bare_inline;
    bool has_constant, is_constexpr;
    bool is_named, is_read, is_written, may_be_unused; /* these and the next: for warnings */
    bool is_parameter, is_array_parameter, has_initializer;
    uint16_t builtin; /* as in NameInfo */
    Name name;
    SourceLoc loc;
    uint32_t align; /* as declared, or 0 */
    Type *type;
    union {
        struct { /* local or enumerator */
            StoredBits constant;
            Entity *array_pointer; /* holds the address of a variable-length array */
            Name register_name;
            Var variable; /* these two belong to the lowering */
            Value address;
        };
        struct { /* static or function */
            SymbolTraits traits;
            SymbolId symbol; /* none until something needs it */
            Body *waiting_body;
            Body *wrapper_body; /* if calls go to copies of it: see lower/instances.c */
            Entity *instance;   /* the copy that serves every call */
        };
    };
};

/* What must happen when control leaves a declaration's scope. They chain outward. */
typedef struct Cleanup {
    const struct Cleanup *outer;
    Expr *action; /* null if an array must stay after all */
    uint32_t depth;
    bool frees_array;
    bool is_expression; /* only marks a statement expression, which no jump may enter */
} Cleanup;

typedef struct Label {
    Name name;
    SourceLoc loc;
    bool is_defined, is_used;
    const Cleanup *cleanups;
    SymbolId symbol; /* if its address is taken */
    BlockId block;
    struct Label *next, *older; /* in the two lists of its Body */
} Label;

/* A part of an object and its first value; without a value, it is cleared. */
typedef struct {
    uint64_t offset;
    Type *type;
    const Member *bit_field;
    Expr *value;
} InitItem;

typedef struct {
    VEC(InitItem) items;
    bool overlaps; /* the items may be out of order, and later ones override */
} Initializer;

typedef enum __attribute__((packed)) {
    /* Objects. */
    EXPR_ENTITY,
    EXPR_STRING,
    EXPR_DEREFERENCE,
    EXPR_MEMBER,
    EXPR_PART,        /* what lies at `offset` in the aggregate `left` */
    EXPR_INITIALIZED, /* a local, as it gets its initializer */
    /* Values. */
    EXPR_CONSTANT,
    EXPR_ADDRESS,
    EXPR_DECAY,
    EXPR_LABEL_ADDRESS,
    EXPR_CONVERT,
    EXPR_UNARY,
    EXPR_BINARY,
    EXPR_OFFSET, /* a pointer plus a number of units */
    EXPR_AND,
    EXPR_OR,
    EXPR_CHOICE, /* condition ? left : right */
    EXPR_COMMA,
    EXPR_ASSIGN,
    EXPR_MODIFY,  /* assigns `right`, in which EXPR_OLD_VALUE is the value of `left` */
    EXPR_POSTFIX, /* the same, but gives the old value */
    EXPR_OLD_VALUE,
    EXPR_CALL, /* of args[0] */
    EXPR_STATEMENTS,
    EXPR_ELEMENTS,  /* a complex number or vector made of `args` */
    EXPR_EXPECT,    /* `left`, which probably equals `right` */
    EXPR_OPERATION, /* `op`, which has an effect, on `args` */
    EXPR_QUESTION,  /* `op` of `left`, for the optimizer; `right` where a constant is needed */
    EXPR_OVERFLOW,  /* whether the tuple `op` wraps; its result goes to `wrapped` */
    EXPR_VA_START,
    EXPR_VA_ARG,
    EXPR_ARGUMENT_PACK, /* as the last argument of a call */
    EXPR_ARGUMENT_COUNT,
} ExprKind;

struct Expr {
    ExprKind kind;
    Op op;
    uint16_t depth : 14;
    bool is_strict : 1; /* a floating operation that must happen just where the program has it */
    bool has_effects : 1;
    SourceLoc loc;
    Type *type;
    union {
        struct {
            Expr *left, *right;
            union {
                Expr *condition, *wrapped;
                const Member *member;
                uint64_t offset;
            };
        };
        struct {
            Expr **args;
            uint32_t arg_count;
        };
        struct {
            Entity *entity;
            Initializer *initializer;
        };
        struct {
            StoredBits bits; /* zero-extended from the type's mode */
            const Expr
                *measured; /* for warnings: the operand of the sizeof that gave it, or null */
        };
        struct {
            Name octets;           /* a string as in memory, without its terminator */
            bool is_function_name; /* __func__, which no literal may share an address with */
        };
        Label *label;
        Stmt *block; /* whose STMT_RESULT, if any, gives the value */
    };
};

typedef struct {
    StoredBits low, high; /* biased, so that they compare as unsigned numbers */
    Label *label;
    SourceLoc loc;
} Case;

/* What is flipped in a value of this type to make it a Case's bound, and back. */
static inline Bits case_bias(const Type *type) {
    return type->is_unsigned ? 0 : (Bits)1 << (mode_bits(type->mode) - 1);
}

typedef struct {
    Type *type;
    VEC(Case) cases; /* sorted once the switch is parsed */
    Label *default_label;
    const Cleanup *cleanups;
} Switch;

typedef struct {
    Name name;
    const char *constraint;
    Expr *value; /* null for a label */
    Label *label;
} AsmArgument;

typedef struct {
    Asm assembly; /* without its operands */
    bool is_volatile, is_goto;
    uint8_t clobbered_depths; /* of the description's asm_stack, a bit for each */
    uint32_t output_count;
    VEC(AsmArgument) arguments; /* outputs, inputs, and then the labels of an asm goto */
} AsmStatement;

typedef enum __attribute__((packed)) {
    STMT_EXPRESSION,
    STMT_RESULT, /* the last expression of a statement expression */
    STMT_BLOCK,
    STMT_IF,
    STMT_WHILE,
    STMT_DO,
    STMT_SWITCH,
    STMT_LABEL,
    STMT_GOTO, /* break and continue too */
    STMT_COMPUTED_GOTO,
    STMT_RETURN,
    STMT_ASM,
} StmtKind;

struct Stmt {
    StmtKind kind;
    bool has_label; /* so it may be entered in the middle */
    SourceLoc loc;
    Stmt *next;
    Expr *expr;
    Stmt *body;
    const Cleanup *cleanups; /* in force at a jump, or at the end of a block */
    union {
        const Cleanup *outer_cleanups; /* of a block */
        Stmt *otherwise;
        Label *label;
        AsmStatement *assembly;
        struct {
            Label *break_label, *continue_label;
            union {
                Expr *step;
                Switch *selection;
            };
        };
    };
};

typedef VEC(Entity *) EntityVec;

enum { BODY_SCOPE = 1 };

/* For -g: a block, and the variables that it declares. */
typedef struct {
    SourceLoc start, end;
    uint32_t depth;
    EntityVec variables;
} SourceScope;

struct Body {
    Entity *function;
    EntityVec params; /* of the types that callers pass */
    Stmt *block;
    Label *labels; /* the named ones */
    Label *newest_label;
    VEC(SourceScope) scopes; /* in the order of their ends */
    Entity *wrapper;         /* of which this is a copy; or null */
    const Body *caller;      /* the copy that it was made for; or null */
    bool passes_on_arguments;
    bool keeps_locals_in_memory; /* as if they were volatile, for __builtin_setjmp */
    uint64_t warnings;           /* those that were on at its start */
    bool uses_va_start, calls_returns_twice, has_labels_in_data;
    bool can_wait; /* its tree lasts, so it need not be lowered until it is used */
};

#endif
