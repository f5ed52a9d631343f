/* builtin_jump.c: __builtin_setjmp and __builtin_longjmp, which need no library.
 *
 * Their buffer has only five words, so the context goes in the caller's frame, and the buffer gets
 * its address. Two private functions save and restore it, as setjmp and longjmp would. */
#include "front/check/builtins.h"

static Stmt *new_statement(Front *f, StmtKind kind, Expr *expr) {
    Stmt *stmt = ARENA_NEW(f->at.trees, Stmt);
    *stmt = (Stmt){.kind = kind, .expr = expr};
    return stmt;
}

/* int function(void *context) { op(context); return result; } */
static Entity *new_helper(Front *f, Op op, int result, SourceLoc loc) {
    Type *type = type_function(&f->types, basic_type(f, TYPE_INT));
    Entity *function = entity_new(f, ENTITY_FUNCTION, NO_NAME, type, loc);
    function->is_defined = true;
    function->traits.flags = SYMF_NO_INLINE | SYMF_OPAQUE | (result ? 0 : SYMF_RETURNS_TWICE);

    Arena *outer_trees = f->at.trees;
    f->at.trees = &f->context->arena;
    Expr *context = expr_temporary(f, f->types.void_pointer, loc);
    Expr *action = expr_operation(f, op, basic_type(f, TYPE_VOID), &context, 1, loc);
    Body *body = function->waiting_body = ARENA_NEW(f->at.trees, Body);
    body->function = function;
    body->block = new_statement(f, STMT_RETURN, expr_then(f, action, expr_int(f, result, loc)));
    VEC_PUSH(f->at.trees, &body->params, context->entity);
    f->at.trees = outer_trees;
    return function;
}

static Expr *call_helper(Front *f, Op op, int result, Expr *context) {
    Entity **helper = &f->jump_helpers[result];
    if (!*helper)
        *helper = new_helper(f, op, result, context->loc);
    return check_call(f, expr_entity(f, *helper, context->loc), &context, 1, context->loc);
}

static Expr *first_word(Front *f, Expr *buffer) {
    Type *word = type_with_attributes(&f->types, f->types.void_pointer, 0, true);
    return expr_node(f, EXPR_DEREFERENCE, word, buffer, NULL);
}

Expr *expand_setjmp(Front *f, const BuiltinCall *call) {
    if (!f->at.body)
        FAIL(f, call->loc, "built-in 'setjmp' can be used only in a function");
    f->at.body->keeps_locals_in_memory = true;
    Type *room =
        type_array(&f->types, basic_type(f, TYPE_CHAR), abi_context_size(f->module->target));
    Expr *context = expr_temporary(f, room, call->loc);
    context->entity->align = f->types.layout->max_align;
    Expr *address = check_assignment(f, first_word(f, call->args[0]), context, call->loc);
    return call_helper(f, OP_READ_REGISTER, 0, address);
}

Expr *expand_longjmp(Front *f, const BuiltinCall *call) {
    if (f->module->target->machine->frame.has_shadow_stack)
        FAIL(f, call->loc, "built-in 'longjmp' is not supported with a shadow stack");
    return expr_then(f, call_helper(f, OP_WRITE_REGISTER, 1, first_word(f, call->args[0])),
                     expr_operation(f, OP_UNREACHABLE, call->result, NULL, 0, call->loc));
}
