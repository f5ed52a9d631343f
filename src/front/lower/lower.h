/* lower.h: from a function's tree to the IR. */
#ifndef FRONT_LOWER_LOWER_H
#define FRONT_LOWER_LOWER_H

#include "front/check/check.h"
#include "front/warn/warn.h"
#include "ir/cfg.h"

typedef struct {
    Entity *entity;
    SourceLoc loc;
    BlockId block;
    Value value;
} VariableRead;

/* Between statements, the builder has no block where nothing can be reached. Within an expression
 * it always has one, which may be an orphan that is removed at the end. */
typedef struct {
    Front *f;
    Arena *arena;
    const Body *body;
    Func *fn;
    Builder b;
    Variables *variables;
    AbiEntry *entry;
    BlockId orphan;   /* the latest block that was opened with no way into it */
    BlockId dispatch; /* where every computed goto goes */
    Var dispatch_target;
    Value old_value; /* what EXPR_OLD_VALUE is: a scalar, or an aggregate's address */
    bool wraps, trusts_alias_types;
    bool calls_own_alias;
    VEC(VariableRead) reads; /* of variables that may be unset */
    EntityVec locals;        /* those that have a place, if the tree may be lowered again */
} Lowering;

/* An object: in an SSA variable, in a global register, or else in memory. */
typedef struct {
    Type *type;
    Var variable;
    Name register_name;
    Value address;           /* for a bit-field, of its record */
    const Member *bit_field; /* or null */
    uint32_t align;          /* known of `address` */
    SourceLoc reached_at;    /* where a pointer led to it, if one did */
    bool may_alias;          /* its type tells nothing of what else can reach it */
    bool is_in_code_space;
} Place;

/* Values that meet in a block. */
typedef struct {
    BlockId block;
    Value phi;
} Join;

/* function.c */
/* Lowers the bodies that have become needed, and those that they need in turn. */
void lower_needed_bodies(Front *f);

/* flow.c: a target block is made when something first goes to it. */
BlockId lower_target(Lowering *l, BlockId *target);
void lower_jump(Lowering *l, BlockId *target);
/* Goes on at `target`, from here too. */
void lower_fall_into(Lowering *l, BlockId target);
/* Within an expression: says that this point is never passed. */
void lower_dead_end(Lowering *l);
void lower_ensure_block(Lowering *l);
/* `hint` is INST_LIKELY, INST_UNLIKELY or 0. Leaves the builder without a block. */
void lower_condition(Lowering *l, const Expr *expr, BlockId *if_true, BlockId *if_false,
                     uint16_t hint);
void lower_join_add(Lowering *l, Join *join, Value value);
Value lower_join_finish(Lowering *l, const Join *join);

/* places.c */
Place lower_entity(Lowering *l, Entity *entity);
Place lower_temporary(Lowering *l, Type *type);
/* Of an lvalue, or of any aggregate. */
Place lower_place(Lowering *l, const Expr *expr);
Place place_at(Lowering *l, Place whole, Type *type, uint64_t offset);
Place place_of_bit_field(Lowering *l, Place whole, uint64_t record_offset, const Member *field);
/* A copy if need be, so that it is as aligned as its type says. */
Value place_aligned_address(Lowering *l, Place place);

/* memory.c */
Value place_load(Lowering *l, Place place);
/* Gives what a load would give next. */
Value place_store(Lowering *l, Place place, Value value);
void place_copy(Lowering *l, Place to, Place from, uint64_t size);
void place_clear(Lowering *l, Place place, uint64_t size);
/* A store if there is something `stored`, else a load. */
Value lower_memory_access(Lowering *l, Place place, Mode mode, Value stored);
/* The integer of a type's size; MODE_VOID if there is none. */
Mode integer_mode_of(const Front *f, const Type *type);
/* Between that integer and a value, which for an aggregate is its address. */
Value lower_to_integer(Lowering *l, Type *type, Value value);
Value lower_from_integer(Lowering *l, Type *type, Value bits);
/* Wraps to `width` bits within its mode. */
Value lower_reduce(Lowering *l, Value value, unsigned width, bool is_unsigned);

static inline uint32_t align_at(uint32_t align, uint64_t offset) {
    return offset & (align - 1) ? offset & -offset : align;
}

/* alignment.c: under -fsanitize=alignment, reports a misaligned access. Gives the alignment that
 * the access may then rely on. */
uint32_t alignment_check(Lowering *l, Place place, bool is_store);

/* bit_fields.c */
Value bit_field_load(Lowering *l, Place place);
void bit_field_store(Lowering *l, Place place, Value value);

/* atomics.c: here an aggregate's value is its address. */
Value atomic_load_place(Lowering *l, Place place);
void atomic_store_place(Lowering *l, Place place, Value value);
Value atomic_modify(Lowering *l, Place place, const Expr *expr);

/* values.c */
/* Gives 0 for an expression of type void. */
Value lower_value(Lowering *l, const Expr *expr);
/* A scalar's value, or the address of an aggregate's. */
Value lower_operand(Lowering *l, const Expr *expr);
void lower_effects(Lowering *l, const Expr *expr);
/* Puts the value of an expression of any type in a place. */
void lower_into(Lowering *l, Place place, const Expr *expr);
/* A conditional. With `result`, an aggregate goes there. */
Value lower_choice(Lowering *l, const Expr *expr, const Place *result);

/* strict_floats.c */
Value lower_strictly(Lowering *l, const Expr *expr);

/* unset.c */
void unset_note_read(Lowering *l, const Expr *variable, Value value);
/* Once the phis are placed. */
void unset_report_reads(Lowering *l);

/* calls.c */
const AbiPlan *lower_plan(Lowering *l, Type *function, Type *const *args, uint32_t count,
                          bool is_definition);
/* An aggregate result goes to `result`. */
Value lower_call(Lowering *l, const Expr *call, Value result);
Value lower_operation(Lowering *l, const Expr *expr);
Place lower_va_arg(Lowering *l, const Expr *expr);

/* instances.c */
/* What to call in place of `function`, which may be null; or null. */
Entity *instance_for_call(Lowering *l, Entity *function, Type *const *args, uint32_t count);
/* What __builtin_va_arg_pack stands for. */
EntityVec instance_extra_params(const Lowering *l);
/* Leaves the tree as the parser made it. */
void instance_forget_lowering(Lowering *l);

/* initializers.c: nothing else can reach a private object. */
void lower_initializer(Lowering *l, Place object, const Initializer *initializer, bool is_private);

/* statements.c */
void lower_statement(Lowering *l, const Stmt *stmt);
/* From where `cleanups` are in force. */
void lower_goto(Lowering *l, const Cleanup *cleanups, Label *label);
/* With `result`, an aggregate goes there. */
Value lower_statement_expression(Lowering *l, const Expr *expr, const Place *result);

/* switches.c: goes to the label of the case that the expression selects. */
void lower_selection(Lowering *l, const Stmt *stmt);

/* assembly.c */
AsmOperandKind asm_operand_kind(const char *constraint, const Expr *value);
/* In which a register holds a value of the type; MODE_VOID if none can. */
Mode asm_register_mode(const Front *f, const char *constraint, const Type *type);
void lower_asm(Lowering *l, const Stmt *stmt);

/* asm_stack.c */
bool asm_is_on_stack(const Front *f, const AsmStatement *statement, uint32_t index);
/* Of the register with this name; -1 if it is not on the stack. */
int asm_stack_depth(const Front *f, const char *name);
/* The statement's text, for when its operands on the stack are in memory instead. */
const char *asm_stack_text(Front *f, const Stmt *stmt);

/* requests.c */
void lower_note_unnamed_arguments(Lowering *l, const Type *function, Type *const *args,
                                  uint32_t count);
void lower_note_main(Lowering *l);

#endif
