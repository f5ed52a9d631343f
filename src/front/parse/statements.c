/* statements.c: blocks, labels and the statements of C. */
#include "front/debug/debug.h"
#include "front/parse/parser.h"

static void parse_statement(Front *f, StmtList *list);

static void append(StmtList *list, Stmt *stmt) {
    *(list->last ? &list->last->next : &list->first) = stmt;
    list->last = stmt;
}

static Stmt *new_statement(Front *f, StmtKind kind, SourceLoc loc) {
    Stmt *stmt = ARENA_NEW(f->at.trees, Stmt);
    stmt->kind = kind;
    stmt->loc = loc;
    stmt->cleanups = f->at.cleanups;
    return stmt;
}

static Stmt *append_new(Front *f, StmtList *list, StmtKind kind, SourceLoc loc) {
    append(list, new_statement(f, kind, loc));
    return list->last;
}

void stmt_append_expression(Front *f, StmtList *list, Expr *expr) {
    if (expr)
        append_new(f, list, STMT_EXPRESSION, expr->loc)->expr = expr;
}

/* Makes a block of the list, and ends the cleanups declared since `outer`. */
static Stmt *close_block(Front *f, const StmtList *list, const Cleanup *outer) {
    Stmt *block = new_statement(f, STMT_BLOCK, f->token.loc);
    block->body = list->first;
    block->outer_cleanups = f->at.cleanups = outer;
    for (const Stmt *stmt = list->first; stmt; stmt = stmt->next)
        block->has_label |= stmt->has_label;
    return block;
}

static Label *new_label(Front *f) {
    Label *label = ARENA_NEW(f->at.in_static_initializer ? &f->context->arena : f->at.trees, Label);
    label->cleanups = f->at.cleanups;
    label->older = f->at.body->newest_label;
    return f->at.body->newest_label = label;
}

static Label *new_named_label(Front *f, Name name) {
    Label *label = new_label(f);
    label->name = name;
    label->next = f->at.body->labels;
    return f->at.body->labels = label;
}

Label *parse_label_name(Front *f) {
    SourceLoc loc = f->token.loc;
    if (!f->at.body)
        FAIL(f, loc, "a label can be used only in a function");
    Name name = parser_expect_name(f);
    NameInfo *info = name_info(f, name);
    if (!info->label)
        info->label = new_named_label(f, name);
    if (!info->label->loc)
        info->label->loc = loc;
    return info->label;
}

Label *parse_label_use(Front *f) {
    Label *label = parse_label_name(f);
    label->is_used = true;
    return label;
}

static void parse_local_labels(Front *f) {
    do {
        Name name = parser_expect_name(f);
        scope_bind_label(f, name, new_named_label(f, name));
    } while (accept(f, TOKEN_COMMA));
    expect(f, TOKEN_SEMICOLON);
}

static bool at_label(Front *f) {
    return at(f, KW_CASE) || at(f, KW_DEFAULT) ||
           (at(f, TOKEN_NAME) && parser_peek(f).kind == TOKEN_COLON);
}

static void place_label(Front *f, StmtList *list, Label *label, SourceLoc loc) {
    label->is_defined = true;
    label->cleanups = f->at.cleanups;
    Stmt *stmt = append_new(f, list, STMT_LABEL, loc);
    stmt->label = label;
    stmt->has_label = true;
}

static void parse_label(Front *f, StmtList *list) {
    SourceLoc loc = f->token.loc;
    if (at(f, TOKEN_NAME)) {
        Label *label = parse_label_name(f);
        if (label->is_defined)
            FAIL(f, loc, "duplicate label '%s'", spelled(f, label->name));
        place_label(f, list, label, loc);
        expect(f, TOKEN_COLON);
        label->is_used |= at_attributes(f) || !warns(f, WARN_UNUSED_LABEL);
        return;
    }
    /* Cases in a row share one label. */
    if (!list->last || list->last->kind != STMT_LABEL || list->last->label->name)
        place_label(f, list, new_label(f), loc);
    parse_case(f, list->last->label);
}

/* Attributes may also stand before a statement or after a label, where they are only hints. */
static void parse_attributed_item(Front *f, StmtList *list) {
    Specifiers specifiers = {0};
    parse_attributes(f, &specifiers.attributes);
    if (!at_declaration(f))
        return;
    parse_more_specifiers(f, &specifiers);
    parse_declarators(f, &specifiers, list);
}

static void parse_block_item(Front *f, void *list) {
    while (accept(f, KW_EXTENSION))
        continue;
    if (at_label(f))
        parse_label(f, list);
    else if (at_attributes(f))
        parse_attributed_item(f, list);
    else if (at_declaration(f))
        parse_declaration(f, list);
    else if (at(f, KW_STATIC_ASSERT))
        parse_static_assertion(f);
    else if (accept(f, KW_LABEL))
        parse_local_labels(f);
    else
        parse_statement(f, list);
}

static void review_scope(Front *f, SourceLoc start, SourceLoc end) {
    warn_of_unused_locals(f);
    if (f->debug)
        debug_note_scope(f, start, end);
}

Stmt *parse_block_into(Front *f, StmtList *list) {
    SourceLoc start = f->token.loc;
    const Cleanup *outer = f->at.cleanups;
    expect(f, TOKEN_LBRACE);
    while (!at(f, TOKEN_RBRACE) && !at(f, TOKEN_END))
        parser_attempt(f, parse_block_item, list);
    Stmt *block = close_block(f, list, outer);
    review_scope(f, start, f->token.loc);
    expect(f, TOKEN_RBRACE);
    return block;
}

static Stmt *parse_block(Front *f, StmtList *list) {
    scope_enter(f);
    Stmt *block = parse_block_into(f, list);
    scope_leave(f);
    return block;
}

Expr *parse_statement_expression(Front *f) {
    SourceLoc loc = f->token.loc;
    if (!f->at.body || f->at.in_static_initializer)
        FAIL(f, loc, "a statement expression is allowed only in a function's code");
    Position outer = f->at;
    uint16_t deepest_outside = f->deepest_expression;
    f->deepest_expression = 0;
    f->at.pending_sizes = NULL;
    f->at.selection = NULL;
    f->at.in_statement_expression = true;
    push_cleanup(f, NULL, false)->is_expression = true;
    StmtList list = {0};
    Expr *expr = expr_new(f, EXPR_STATEMENTS, basic_type(f, TYPE_VOID), loc);
    expr->block = parse_block(f, &list);
    expr->has_effects = true;
    expr->depth = f->deepest_expression;
    if (deepest_outside > f->deepest_expression)
        f->deepest_expression = deepest_outside;
    f->at = outer;
    if (list.last && list.last == list.last_expression &&
        list.last->expr->type->kind != TYPE_VOID) {
        list.last->kind = STMT_RESULT;
        list.last->expr = check_value(f, list.last->expr);
        expr->type = list.last->expr->type;
    }
    return expr;
}

/* Before C99, what a condition or a bare body declares belongs to the block around it. */
static bool statements_are_scopes(const Front *f) {
    return f->dialect->standard >= STD_C99;
}

/* The body of an if, a loop or a switch. */
static Stmt *parse_substatement(Front *f, Stmt *parent) {
    StmtList list = {0};
    if (statements_are_scopes(f))
        scope_enter(f);
    for (; at_label(f); parse_ignored_attributes(f))
        parse_label(f, &list);
    parse_ignored_attributes(f);
    parse_statement(f, &list);
    if (statements_are_scopes(f))
        scope_leave(f);
    Stmt *body =
        list.first && list.first == list.last ? list.first : close_block(f, &list, f->at.cleanups);
    parent->has_label |= body->has_label;
    return body;
}

static Expr *parse_condition(Front *f) {
    expect(f, TOKEN_LPAREN);
    Expr *condition = parse_expression(f);
    warn_of_condition(f, condition);
    warn_of_sequence(f, condition);
    condition = check_condition(f, condition);
    expect(f, TOKEN_RPAREN);
    return condition;
}

/* A chain of else-ifs may be very long, so it is a loop, here and in the lowering. */
static void parse_if(Front *f, Stmt *first) {
    for (Stmt *stmt = first;; stmt = stmt->otherwise) {
        stmt->expr = parse_condition(f);
        Lexeme start = f->token;
        f->at.is_maybe_skipped |= expr_is_constant(stmt->expr);
        stmt->body = parse_substatement(f, first);
        warn_of_branch(f, stmt->loc, start, stmt->body);
        if (!accept(f, KW_ELSE))
            return;
        SourceLoc loc = f->token.loc;
        if (!accept(f, KW_IF)) {
            stmt->otherwise = parse_substatement(f, first);
            return;
        }
        stmt->otherwise = new_statement(f, STMT_IF, loc);
    }
}

static void parse_loop_body(Front *f, Stmt *loop) {
    Label *outer_break = f->at.break_label, *outer_continue = f->at.continue_label;
    f->at.break_label = loop->break_label = new_label(f);
    f->at.continue_label = loop->continue_label = new_label(f);
    Lexeme start = f->token;
    loop->body = parse_substatement(f, loop);
    if (loop->kind == STMT_WHILE)
        warn_of_indentation(f, loop->loc, start);
    f->at.break_label = outer_break;
    f->at.continue_label = outer_continue;
}

static void parse_while(Front *f, Stmt *loop) {
    loop->expr = parse_condition(f);
    parse_loop_body(f, loop);
}

static void parse_do(Front *f, Stmt *loop) {
    parse_loop_body(f, loop);
    if (!accept(f, KW_WHILE))
        parser_expected(f, "'while'");
    loop->expr = parse_condition(f);
    expect(f, TOKEN_SEMICOLON);
}

static void parse_expression_statement(Front *f, StmtList *list) {
    if (accept(f, TOKEN_SEMICOLON))
        return;
    SourceLoc loc = f->token.loc;
    f->statement_start = f->at.in_statement_expression ? 0 : f->token_count;
    Expr *expr = parse_expression(f);
    warn_of_sequence(f, expr);
    if (!f->at.in_statement_expression)
        warn_of_discarded(f, expr, loc);
    stmt_append_expression(f, list, expr);
    list->last_expression = list->last;
    expect(f, TOKEN_SEMICOLON);
}

static Stmt *parse_for(Front *f, SourceLoc loc) {
    const Cleanup *outer = f->at.cleanups;
    StmtList list = {0};
    expect(f, TOKEN_LPAREN);
    if (at_declaration(f))
        parse_declaration(f, &list);
    else
        parse_expression_statement(f, &list);
    Stmt *loop = append_new(f, &list, STMT_WHILE, loc);
    loop->expr =
        at(f, TOKEN_SEMICOLON) ? expr_int(f, 1, loc) : check_condition(f, parse_expression(f));
    expect(f, TOKEN_SEMICOLON);
    loop->step = at(f, TOKEN_RPAREN) ? NULL : parse_expression(f);
    expect(f, TOKEN_RPAREN);
    parse_loop_body(f, loop);
    review_scope(f, loc, f->previous_loc);
    return close_block(f, &list, outer);
}

static void parse_switch(Front *f, Stmt *stmt) {
    expect(f, TOKEN_LPAREN);
    const Expr *subject = stmt->expr = parse_expression(f);
    stmt->expr = check_promote(f, stmt->expr);
    if (!type_is_integer(stmt->expr->type))
        FAIL(f, stmt->expr->loc, "cannot switch on '%s'", described(f, stmt->expr->type));
    expect(f, TOKEN_RPAREN);
    Label *outer_break = f->at.break_label;
    Switch *outer_selection = f->at.selection;
    f->at.break_label = stmt->break_label = new_label(f);
    f->at.selection = stmt->selection = ARENA_NEW(f->at.trees, Switch);
    stmt->selection->type = basic_type(f, stmt->expr->type->kind);
    stmt->selection->cleanups = f->at.cleanups;
    stmt->body = parse_substatement(f, stmt);
    f->at.break_label = outer_break;
    f->at.selection = outer_selection;
    cases_finish(f, stmt->selection);
    warn_of_unhandled_enumerators(f, subject->type, stmt->selection, stmt->loc);
}

static Expr *parse_returned(Front *f, SourceLoc loc) {
    Type *result = f->at.body->function->type->base;
    if (at(f, TOKEN_SEMICOLON)) {
        if (result->kind != TYPE_VOID && f->dialect->standard >= STD_C99)
            WARN(f, loc, "return-type", "'return' needs a value of type '%s'",
                 described(f, result));
        return NULL;
    }
    Expr *value = parse_expression(f);
    warn_of_sequence(f, value);
    if (result->kind != TYPE_VOID)
        return check_assignable(f, value, result, "return");
    if (value->type->kind != TYPE_VOID)
        WARN(f, loc, "return-type", "'return' has a value in a function that returns void");
    return expr_convert(f, value, result);
}

static void parse_jump(Front *f, Lexeme keyword, Stmt *stmt) {
    if (keyword.kind == KW_RETURN) {
        stmt->kind = STMT_RETURN;
        stmt->expr = parse_returned(f, keyword.loc);
        if (stmt->expr)
            warn_of_returned(f, stmt->expr);
    } else if (keyword.kind != KW_GOTO) {
        stmt->label = keyword.kind == KW_BREAK ? f->at.break_label : f->at.continue_label;
        if (!stmt->label)
            FAIL(f, keyword.loc, "'%s' is not within a loop%s", spelled(f, keyword.text),
                 keyword.kind == KW_BREAK ? " or a switch" : "");
    } else if (accept(f, TOKEN_STAR)) {
        stmt->kind = STMT_COMPUTED_GOTO;
        stmt->expr = check_cast(f, parse_expression(f), f->types.void_pointer, keyword.loc);
    } else {
        stmt->label = parse_label_use(f);
    }
    expect(f, TOKEN_SEMICOLON);
}

static void parse_keyword_statement(Front *f, StmtList *list) {
    Lexeme keyword = f->token;
    SourceLoc loc = keyword.loc;
    parser_advance(f);
    bool is_scope = statements_are_scopes(f) || keyword.kind == KW_FOR;
    bool was_maybe_skipped = f->at.is_maybe_skipped;
    if (is_scope)
        scope_enter(f);
    switch (keyword.kind) {
    case KW_IF: parse_if(f, append_new(f, list, STMT_IF, loc)); break;
    case KW_WHILE: parse_while(f, append_new(f, list, STMT_WHILE, loc)); break;
    case KW_DO: parse_do(f, append_new(f, list, STMT_DO, loc)); break;
    case KW_FOR: append(list, parse_for(f, loc)); break;
    case KW_SWITCH: parse_switch(f, append_new(f, list, STMT_SWITCH, loc)); break;
    case KW_ASM: parse_asm_statement(f, append_new(f, list, STMT_ASM, loc)); break;
    case KW_ELSE: FAIL(f, loc, "'else' has no 'if' before it");
    default: parse_jump(f, keyword, append_new(f, list, STMT_GOTO, loc)); break;
    }
    if (is_scope)
        scope_leave(f);
    f->at.is_maybe_skipped = was_maybe_skipped;
}

static void parse_statement(Front *f, StmtList *list) {
    nest(f);
    if (at(f, TOKEN_LBRACE))
        append(list, parse_block(f, &(StmtList){0}));
    else if (f->token.kind >= KW_IF && f->token.kind <= KW_ASM)
        parse_keyword_statement(f, list);
    else
        parse_expression_statement(f, list);
    unnest(f);
}
