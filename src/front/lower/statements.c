/* statements.c: control flow, and the cleanups that run on leaving a scope.
 *
 * A statement that cannot be reached and holds no label makes no code. */
#include "front/debug/debug.h"
#include "front/lower/lower.h"

static void end_if_orphan(Lowering *l) {
    if (l->b.block != l->orphan)
        return;
    build_raw(&l->b, OP_UNREACHABLE, MODE_VOID, NULL, 0);
    l->b.block = 0;
}

static void run(Lowering *l, const Expr *expr) {
    if (expr && l->b.block) {
        lower_effects(l, expr);
        end_if_orphan(l);
    }
}

static void test(Lowering *l, const Expr *condition, BlockId *if_true, BlockId *if_false) {
    l->b.loc = condition->loc;
    if (l->b.block)
        lower_condition(l, condition, if_true, if_false, 0);
}

static uint32_t depth_of(const Cleanup *cleanup) {
    return cleanup ? cleanup->depth : 0;
}

/* Runs the cleanups of the scopes that are left on the way from `from` to `to`. */
static void leave_scopes(Lowering *l, const Cleanup *from, const Cleanup *to) {
    while (from != to) {
        if (depth_of(from) >= depth_of(to)) {
            run(l, from->action);
            from = from->outer;
            continue;
        }
        if (to->frees_array || to->is_expression)
            diag_error(l->f->context, l->b.loc, "jump into %s",
                       to->frees_array ? "the scope of a variable-length array"
                                       : "a statement expression");
        to = to->outer;
    }
}

static bool has_actions(const Cleanup *cleanup) {
    while (cleanup && (cleanup->frees_array || !cleanup->action))
        cleanup = cleanup->outer;
    return cleanup;
}

static void lower_block(Lowering *l, const Stmt *block) {
    for (const Stmt *stmt = block->body; stmt; stmt = stmt->next)
        lower_statement(l, stmt);
    leave_scopes(l, block->cleanups, block->outer_cleanups);
}

Value lower_statement_expression(Lowering *l, const Expr *expr, const Place *result) {
    Value value = 0;
    const Stmt *stmt = expr->block->body;
    for (; stmt && stmt->kind != STMT_RESULT; stmt = stmt->next)
        lower_statement(l, stmt);
    lower_ensure_block(l);
    if (stmt && result)
        lower_into(l, *result, stmt->expr);
    else if (stmt)
        value = lower_value(l, stmt->expr);
    leave_scopes(l, expr->block->cleanups, expr->block->outer_cleanups);
    lower_ensure_block(l);
    return value;
}

static void lower_if(Lowering *l, const Stmt *stmt) {
    BlockId end = 0;
    for (; stmt && stmt->kind == STMT_IF; stmt = stmt->otherwise) {
        BlockId if_true = 0, if_false = 0;
        test(l, stmt->expr, &if_true, stmt->otherwise ? &if_false : &end);
        l->b.block = if_true;
        lower_statement(l, stmt->body);
        if (stmt->otherwise) {
            lower_jump(l, &end);
            l->b.block = if_false;
        }
    }
    if (stmt)
        lower_statement(l, stmt);
    lower_fall_into(l, end);
}

static void lower_while(Lowering *l, const Stmt *loop) {
    BlockId head = cfg_new_block(l->fn), body = 0;
    lower_fall_into(l, head);
    test(l, loop->expr, &body, &loop->break_label->block);
    l->b.block = body;
    lower_statement(l, loop->body);
    lower_fall_into(l, loop->continue_label->block);
    if (loop->step)
        l->b.loc = loop->step->loc;
    run(l, loop->step);
    lower_jump(l, &head);
    l->b.block = loop->break_label->block;
}

static void lower_do(Lowering *l, const Stmt *loop) {
    bool repeats = !expr_is_zero(loop->expr);
    BlockId head = repeats ? cfg_new_block(l->fn) : 0;
    lower_fall_into(l, head);
    lower_statement(l, loop->body);
    lower_fall_into(l, loop->continue_label->block);
    if (repeats)
        test(l, loop->expr, &head, &loop->break_label->block);
    lower_fall_into(l, loop->break_label->block);
}

static void lower_switch(Lowering *l, const Stmt *stmt) {
    if (l->b.block)
        lower_selection(l, stmt);
    lower_statement(l, stmt->body);
    lower_fall_into(l, stmt->break_label->block);
}

/* A named label may yet be gone to from below; a case has had its only chance. */
static void lower_label(Lowering *l, Label *label) {
    lower_fall_into(l, label->name ? lower_target(l, &label->block) : label->block);
}

void lower_goto(Lowering *l, const Cleanup *cleanups, Label *label) {
    leave_scopes(l, cleanups, label->cleanups);
    lower_jump(l, &label->block);
}

static void lower_computed_goto(Lowering *l, const Stmt *stmt) {
    if (!l->dispatch_target)
        l->dispatch_target = vars_declare(l->variables, stmt->expr->type->mode);
    Value target = lower_value(l, stmt->expr);
    vars_write(l->variables, l->dispatch_target, l->b.block, target);
    lower_jump(l, &l->dispatch);
}

static void lower_return(Lowering *l, const Stmt *stmt) {
    const Expr *result = stmt->expr;
    Value value = 0;
    if (result && has_actions(stmt->cleanups) && type_is_aggregate(result->type)) {
        Place copy = lower_temporary(l, result->type);
        lower_into(l, copy, result);
        value = copy.address;
    } else if (result) {
        value = lower_operand(l, result);
    }
    for (const Cleanup *cleanup = stmt->cleanups; cleanup; cleanup = cleanup->outer)
        if (!cleanup->frees_array && cleanup->action)
            lower_effects(l, cleanup->action);
    abi_return(&l->b, l->entry, value);
    l->b.block = 0;
}

/* A jump may leave no instruction, so a debugger is given a store to stop at. */
static void lower_jump_statement(Lowering *l, const Stmt *stmt) {
    if (debug_shows_locals(l->f, l->body)) {
        Type *type = basic_type(l->f, TYPE_INT);
        place_store(l, lower_temporary(l, type), ir_int(l->fn, type->mode, 0));
    }
    lower_goto(l, stmt->cleanups, stmt->label);
}

void lower_statement(Lowering *l, const Stmt *stmt) {
    if (!l->b.block && !stmt->has_label)
        return;
    l->b.loc = stmt->loc;
    switch (stmt->kind) {
    case STMT_EXPRESSION:
    case STMT_RESULT: run(l, stmt->expr); break;
    case STMT_BLOCK: lower_block(l, stmt); break;
    case STMT_IF: lower_if(l, stmt); break;
    case STMT_WHILE: lower_while(l, stmt); break;
    case STMT_DO: lower_do(l, stmt); break;
    case STMT_SWITCH: lower_switch(l, stmt); break;
    case STMT_LABEL: lower_label(l, stmt->label); break;
    case STMT_GOTO: lower_jump_statement(l, stmt); break;
    case STMT_COMPUTED_GOTO: lower_computed_goto(l, stmt); break;
    case STMT_RETURN: lower_return(l, stmt); break;
    case STMT_ASM: lower_asm(l, stmt); break;
    }
}
