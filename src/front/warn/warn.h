/* warn.h: warnings about code that is valid but probably wrong.
 *
 * Many builds have -Werror, so none of these should fire where GCC's of the same name does not. */
#ifndef FRONT_WARN_WARN_H
#define FRONT_WARN_WARN_H

#include "front/check/check.h"

typedef enum {
#define WARNING(id, flag, group, subgroup) WARN_##id,
#include "front/warn/warnings.def"
#undef WARNING
} Warning;

static inline bool warns(const Front *f, Warning warning) {
    return f->warnings >> warning & 1;
}

#define WARN_OF(f, warning, loc, ...)                                                              \
    (warns(f, warning) ? WARN(f, loc, warning_flag(warning), __VA_ARGS__) : (void)0)

/* options.c */
const char *warning_flag(Warning warning);
/* Follows a change of the options. */
void warnings_update(Front *f);

/* unused.c */
void warn_of_declaration(Front *f, Entity *entity, bool may_be_unused);
/* For the entities of the innermost scope, and for those of the file. */
void warn_of_unused_locals(Front *f);
void warn_of_unused_definitions(Front *f);
void warn_of_discarded(Front *f, const Expr *expr, SourceLoc loc);
void warn_of_unhandled_enumerators(Front *f, const Type *type, const Switch *selection,
                                   SourceLoc loc);

/* suspicious.c: the operands are as parsed, without conversions. */
void warn_of_operands(Front *f, Lexeme operation, const Expr *left, const Expr *right);
/* `inner` is the operator of an operand that has no parentheses, or TOKEN_END. */
void warn_of_precedence(Front *f, Lexeme outer, Lexeme inner);
/* A `!` applies to the left operand alone. */
void warn_of_negated_operand(Front *f, Lexeme operation);
void warn_of_condition(Front *f, const Expr *condition);
void warn_of_changed_constant(Front *f, const Expr *value, const Type *type);
void warn_of_returned(Front *f, const Expr *value);

/* memory.c: the operands are as parsed. */
void warn_of_subscript(Front *f, const Expr *base, const Expr *index);
void warn_of_library_call(Front *f, const Entity *function, Expr *const *args, uint32_t count);
/* Here the arguments are converted. */
void warn_of_null_arguments(Front *f, const Entity *function, Expr *const *args, uint32_t count);
void warn_of_element_count(Front *f, SourceLoc loc, const Expr *left, const Expr *right);

/* sequence.c: for a full expression. */
void warn_of_sequence(Front *f, const Expr *expr);

/* layout.c: the statement at `keyword` has just had its body, which began with `first`, parsed. */
void warn_of_indentation(Front *f, SourceLoc keyword, Lexeme first);
void warn_of_branch(Front *f, SourceLoc keyword, Lexeme first, const Stmt *body);

/* format.c: the arguments are converted. */
void warn_of_format(Front *f, const Entity *function, Expr *const *args, uint32_t count);

/* spelling.c: "; did you mean 'NAME'?", or "". */
const char *suggest_entity(Front *f, Name name);
const char *suggest_member(Front *f, const Tag *tag, Name name);

#endif
