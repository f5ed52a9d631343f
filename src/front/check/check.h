/* check.h: making expressions. Each function checks its operands, converts them, and folds what is
 * constant. */
#ifndef FRONT_CHECK_CHECK_H
#define FRONT_CHECK_CHECK_H

#include "front/state.h"

typedef VEC(Expr *) ExprVec;

/* nodes.c: no checks are made here. */
Expr *expr_new(Front *f, ExprKind kind, Type *type, SourceLoc loc);
/* `right` may be null. */
Expr *expr_node(Front *f, ExprKind kind, Type *type, Expr *left, Expr *right);
Expr *expr_list(Front *f, ExprKind kind, Type *type, Expr *const *args, uint32_t count,
                SourceLoc loc);
Expr *expr_constant(Front *f, Type *type, Bits bits, SourceLoc loc);
Expr *expr_int(Front *f, int value, SourceLoc loc);
Expr *expr_entity(Front *f, Entity *entity, SourceLoc loc);
/* Whether the code at hand may change the rounding mode, or test exception flags. */
bool floats_are_strict(const Front *f);
/* Whether an operation on constants, whose result is known, is still left for run time. */
bool expr_must_run(const Front *f, Op op, const Type *type, const Expr *left, const Bits *operands,
                   Bits result);
/* An operation or a conversion, not folded. */
Expr *expr_computed(Front *f, ExprKind kind, Op op, Type *type, Expr *left, Expr *right);
Expr *expr_unary(Front *f, Op op, Type *type, Expr *operand);
Expr *expr_binary(Front *f, Op op, Type *type, Expr *left, Expr *right);
Expr *expr_choice(Front *f, Expr *condition, Expr *if_true, Expr *if_false);
Expr *expr_operation(Front *f, Op op, Type *type, Expr *const *args, uint32_t count, SourceLoc loc);
Expr *expr_store(Front *f, Expr *object, Expr *value);
Expr *expr_initialized(Front *f, Entity *local, Initializer *initializer);
Expr *expr_part(Front *f, Expr *aggregate, Type *type, uint64_t offset);
/* `first`, which may be null, and then `second`. */
Expr *expr_then(Front *f, Expr *first, Expr *second);
Expr *expr_temporary(Front *f, Type *type, SourceLoc loc);
/* Something that gives `value` as often as wanted, once `*setup` has run. Adds to `*setup`. */
Expr *expr_save(Front *f, Expr *value, Expr **setup);
/* The size of a complete type, which may be known only at run time. */
Expr *expr_size_of(Front *f, Type *type, SourceLoc loc);
bool expr_is_lvalue(const Expr *expr);
/* Null unless it is a bit-field. */
const Member *expr_bit_field(const Expr *expr);

static inline bool expr_is_constant(const Expr *expr) {
    return expr->kind == EXPR_CONSTANT;
}

static inline bool expr_is_zero(const Expr *expr) {
    return expr_is_constant(expr) && !expr->bits;
}

/* An integer constant, extended as its type says. */
static inline __int128 expr_integer(const Expr *constant) {
    const Type *type = constant->type;
    return type->is_unsigned ? (__int128)constant->bits : bits_signed(constant->bits, type->mode);
}

/* convert.c */
/* The value of an object; the address of an array or function. */
Expr *check_value(Front *f, Expr *expr);
Expr *check_promote(Front *f, Expr *expr);
/* An integer that is not zero if `expr` is true. */
Expr *check_condition(Front *f, Expr *expr);
/* Converts a value between types that allow it. */
Expr *expr_convert(Front *f, Expr *value, Type *type);
Expr *check_cast(Front *f, Expr *expr, Type *type, SourceLoc loc);
/* Converts as assignment does. `action` names the occasion in messages. */
Expr *check_assignable(Front *f, Expr *expr, Type *type, const char *action);
bool expr_is_null_pointer(const Expr *value);
/* The operation that converts between two scalar types; OP_NOP if none is needed. */
Op conversion_op(const Type *from, const Type *to);

/* objects.c */
Expr *check_address(Front *f, Expr *object, SourceLoc loc);
Expr *check_decay(Front *f, Expr *array);
Expr *check_dereference(Front *f, Expr *pointer, SourceLoc loc);
Expr *check_member(Front *f, Expr *record, Name name, SourceLoc loc);
Expr *check_index(Front *f, Expr *base, Expr *index, SourceLoc loc);
Expr *check_assignment(Front *f, Expr *object, Expr *value, SourceLoc loc);
/* `kind` is EXPR_MODIFY or EXPR_POSTFIX, and `operator` a binary one. */
Expr *check_modification(Front *f, ExprKind kind, TokenKind operator, Expr * object, Expr *operand,
                         SourceLoc loc);
void check_modifiable(Front *f, const Expr *object, SourceLoc loc);
void expr_take_address(Expr *object);
uint32_t expr_align(const Expr *expr);

/* operators.c */
Expr *check_unary(Front *f, TokenKind operator, Expr * operand, SourceLoc loc);
Expr *check_binary(Front *f, TokenKind operator, Expr * left, Expr *right, SourceLoc loc);
/* Without `if_true`, it is the condition's value. */
Expr *check_conditional(Front *f, Expr *condition, Expr *if_true, Expr *if_false, SourceLoc loc);
_Noreturn void check_refuse_operands(Front *f, TokenKind operator, const Expr * left,
                                     const Expr *right, SourceLoc loc);

/* complex.c */
Expr *expr_complex(Front *f, Expr *real, Expr *imaginary);
/* An element of a complex number or vector. */
Expr *expr_element(Front *f, Expr *aggregate, uint64_t index);
Expr *complex_part(Front *f, Expr *operand, bool is_imaginary, SourceLoc loc);
Expr *complex_convert(Front *f, Expr *value, Type *type);
Expr *complex_unary(Front *f, TokenKind operator, Expr * value);
Expr *complex_binary(Front *f, TokenKind operator, Expr * left, Expr *right, SourceLoc loc);
Type *complex_common_type(Front *f, Type *a, Type *b);

/* vectors.c */
Expr *vector_unary(Front *f, TokenKind operator, Expr * value, SourceLoc loc);
Expr *vector_binary(Front *f, TokenKind operator, Expr * left, Expr *right, SourceLoc loc);
/* The same bits as another type, where one of the two is a vector. */
Expr *vector_reinterpret(Front *f, Expr *value, Type *type);
Expr *vector_convert(Front *f, Expr *value, Type *type, SourceLoc loc);
Expr *vector_shuffle(Front *f, Expr *first, Expr *second, Expr *mask);
Expr *vector_pick(Front *f, Expr *first, Expr *second, Expr **indices, uint32_t count);

/* builtin_atomic.c */
enum { ATOMIC_STRONGEST_ORDER = 5 }; /* __ATOMIC_SEQ_CST */
bool atomic_needs_library(const Front *f, const Type *type);

/* calls.c */
/* Of a routine of the runtime, whose parameters have the types of the arguments. */
Expr *expr_routine_call(Front *f, const char *name, Type *result, Expr *const *args,
                        uint32_t count);
Expr *check_call(Front *f, Expr *callee, Expr **args, uint32_t count, SourceLoc loc);
/* Of checked operands, and never expanded. */
Expr *expr_call(Front *f, Expr *callee, Expr *const *args, uint32_t count);
void check_arguments(Front *f, const Type *function, Expr **args, uint32_t count, SourceLoc loc);
/* Null unless the call names its function. */
Entity *call_target(const Expr *call);

/* constant.c */
/* symbol - base + bits */
typedef struct {
    SymbolId symbol, base;
    Bits bits;
} LinkConstant;

/* The value of a scalar, if it is known by link time. */
bool constant_evaluate(Front *f, const Expr *expr, LinkConstant *result);
/* The symbol and offset of an object with static storage. */
bool constant_locate(Front *f, const Expr *object, LinkConstant *result);
/* Wraps to the width of a bit-field's type. */
Bits constant_reduce(const Type *type, Bits bits);
/* Fails unless it is an integer constant. `role` names it in the message. */
Expr *check_integer_constant(Front *f, Expr *expr, const char *role);

/* image.c: the first contents of a static object. */
typedef struct {
    Data data;
    uint64_t extent; /* the end of what has been written */
    /* Only once a write has gone backward: 1 + the place of the address at each offset. */
    Map address_at;
    bool is_unordered;
} Image;

void image_write(Front *f, Image *image, const InitItem *item);
Data image_finish(Image *image);
/* The units that an item takes. */
uint64_t init_item_size(const Front *f, const InitItem *item);

/* spaces.c */
/* Of two pointers; a null `value` suits any. */
void check_same_space(Front *f, const Expr *value, const Type *other, const char *action,
                      SourceLoc loc);
void check_in_data_space(Front *f, const Type *type, const char *what, SourceLoc loc);

#endif
