/* expressions.c: operators, by precedence climbing. */
#include "front/parse/parser.h"

static const uint8_t precedence[UINT8_MAX] = {
    [TOKEN_OR_OR] = 1,       [TOKEN_AND_AND] = 2,       [TOKEN_BAR] = 3,
    [TOKEN_CARET] = 4,       [TOKEN_AMPERSAND] = 5,     [TOKEN_EQUAL] = 6,
    [TOKEN_NOT_EQUAL] = 6,   [TOKEN_LESS] = 7,          [TOKEN_GREATER] = 7,
    [TOKEN_LESS_EQUAL] = 7,  [TOKEN_GREATER_EQUAL] = 7, [TOKEN_SHIFT_LEFT] = 8,
    [TOKEN_SHIFT_RIGHT] = 8, [TOKEN_PLUS] = 9,          [TOKEN_MINUS] = 9,
    [TOKEN_STAR] = 10,       [TOKEN_SLASH] = 10,        [TOKEN_PERCENT] = 10,
};

static const TokenKind compound_operator[UINT8_MAX] = {
    [TOKEN_STAR_ASSIGN] = TOKEN_STAR,
    [TOKEN_SLASH_ASSIGN] = TOKEN_SLASH,
    [TOKEN_PERCENT_ASSIGN] = TOKEN_PERCENT,
    [TOKEN_PLUS_ASSIGN] = TOKEN_PLUS,
    [TOKEN_MINUS_ASSIGN] = TOKEN_MINUS,
    [TOKEN_SHIFT_LEFT_ASSIGN] = TOKEN_SHIFT_LEFT,
    [TOKEN_SHIFT_RIGHT_ASSIGN] = TOKEN_SHIFT_RIGHT,
    [TOKEN_AMPERSAND_ASSIGN] = TOKEN_AMPERSAND,
    [TOKEN_CARET_ASSIGN] = TOKEN_CARET,
    [TOKEN_BAR_ASSIGN] = TOKEN_BAR,
};

static Expr *parse_unary(Front *f);

ExprVec parse_arguments(Front *f) {
    ExprVec args = {0};
    expect(f, TOKEN_LPAREN);
    if (!at(f, TOKEN_RPAREN)) {
        do
            VEC_PUSH(f->at.trees, &args, parse_assignment(f));
        while (accept(f, TOKEN_COMMA));
    }
    expect(f, TOKEN_RPAREN);
    return args;
}

static Expr *increment(Front *f, ExprKind kind, Lexeme operator, Expr * object) {
    return check_modification(f, kind, operator.kind == TOKEN_INCREMENT ? TOKEN_PLUS : TOKEN_MINUS,
                              object, expr_int(f, 1, operator.loc), operator.loc);
}

static Expr *parse_postfix(Front *f, Expr *expr) {
    for (;;) {
        Lexeme token = f->token;
        if (at(f, TOKEN_LPAREN)) {
            ExprVec args = parse_arguments(f);
            expr = check_call(f, expr, args.items, args.count, token.loc);
        } else if (accept(f, TOKEN_ARROW)) {
            Expr *record = check_dereference(f, expr, token.loc);
            expr = check_member(f, record, parser_expect_name(f), token.loc);
        } else if (accept(f, TOKEN_DOT)) {
            expr = check_member(f, expr, parser_expect_name(f), token.loc);
        } else if (accept(f, TOKEN_LBRACKET)) {
            Expr *index = parse_expression(f);
            warn_of_subscript(f, expr, index);
            expr = check_index(f, expr, index, token.loc);
            expect(f, TOKEN_RBRACKET);
        } else if (accept(f, TOKEN_INCREMENT) || accept(f, TOKEN_DECREMENT)) {
            expr = increment(f, EXPR_POSTFIX, token, expr);
        } else {
            return expr;
        }
    }
}

static bool at_parenthesized_type(Front *f) {
    return at(f, TOKEN_LPAREN) && starts_type(f, parser_peek(f));
}

static Type *parse_parenthesized_type(Front *f, Expr **sizes) {
    parser_advance(f);
    Type *type = parse_type_name(f, sizes);
    expect(f, TOKEN_RPAREN);
    return type;
}

static Expr *parse_literal_after_sizes(Front *f, Type *type, Expr *sizes, SourceLoc loc) {
    Expr *literal = parse_compound_literal(f, type, loc);
    if (sizes)
        literal = check_dereference(f, expr_then(f, sizes, check_address(f, literal, loc)), loc);
    return parse_postfix(f, literal);
}

static Expr *parse_cast(Front *f) {
    SourceLoc loc = f->token.loc;
    Expr *sizes;
    Type *type = parse_parenthesized_type(f, &sizes);
    if (at(f, TOKEN_LBRACE))
        return parse_literal_after_sizes(f, type, sizes, loc);
    return expr_then(f, sizes, check_cast(f, parse_unary(f), type, loc));
}

/* Of sizeof or _Alignof: an expression, or null with a type and what computes its sizes. */
static Expr *parse_measured(Front *f, Type **type, Expr **sizes) {
    SourceLoc loc = f->token.loc;
    Expr *operand = NULL;
    *sizes = NULL;
    if (!at_parenthesized_type(f)) {
        operand = parse_unary(f);
    } else {
        *type = parse_parenthesized_type(f, sizes);
        if (at(f, TOKEN_LBRACE))
            operand = parse_literal_after_sizes(f, *type, *sizes, loc);
    }
    if (operand)
        *type = operand->type;
    if (operand && expr_bit_field(operand))
        FAIL(f, loc, "a bit-field has no size or alignment of its own");
    if (!(*type)->is_complete && (*type)->kind != TYPE_VOID && (*type)->kind != TYPE_FUNCTION)
        FAIL(f, loc, "incomplete type '%s' has no size or alignment", described(f, *type));
    return operand;
}

static Expr *parse_measure(Front *f, Lexeme keyword) {
    Type *type = NULL;
    bool was_maybe_skipped = f->at.is_maybe_skipped;
    f->at.is_maybe_skipped = true;
    Expr *sizes, *operand = parse_measured(f, &type, &sizes);
    f->at.is_maybe_skipped = was_maybe_skipped;
    if (keyword.kind == KW_ALIGNOF)
        return expr_constant(f, f->types.size, operand ? expr_align(operand) : type->align,
                             keyword.loc);
    if (operand && operand->kind == EXPR_ENTITY && operand->entity->is_array_parameter)
        WARN_OF(f, WARN_SIZEOF_ARRAY_ARGUMENT, operand->loc,
                "'%s' is a parameter, so sizeof gives the size of a pointer",
                spelled(f, operand->entity->name));
    Expr *size = expr_size_of(f, type, keyword.loc);
    if (!type->size_variable)
        size->measured = operand;
    return type->size_variable ? expr_then(f, operand ? operand : sizes, size) : size;
}

static Expr *parse_label_address(Front *f, SourceLoc loc) {
    Expr *address = expr_new(f, EXPR_LABEL_ADDRESS, f->types.void_pointer, loc);
    address->label = parse_label_use(f);
    label_symbol(f, address->label);
    f->at.body->has_labels_in_data |= f->at.in_static_initializer;
    return address;
}

static Expr *parse_address(Front *f, SourceLoc loc) {
    bool took_address = f->at.takes_address;
    f->at.takes_address = true;
    Expr *object = parse_unary(f);
    f->at.takes_address = took_address;
    return check_address(f, object, loc);
}

static Expr *parse_negation(Front *f, SourceLoc loc) {
    Expr *operand = parse_unary(f), *negation = check_unary(f, TOKEN_BANG, operand, loc);
    bool is_plain = operand->kind < EXPR_CONSTANT && operand->type->kind != TYPE_BOOL;
    f->latest_negation = is_plain ? negation : NULL;
    return negation;
}

static Expr *parse_prefixed(Front *f) {
    Lexeme token = f->token;
    parser_advance(f);
    switch (token.kind) {
    case TOKEN_INCREMENT:
    case TOKEN_DECREMENT: return increment(f, EXPR_MODIFY, token, parse_unary(f));
    case TOKEN_AMPERSAND: return parse_address(f, token.loc);
    case TOKEN_BANG: return parse_negation(f, token.loc);
    case TOKEN_STAR: return check_dereference(f, parse_unary(f), token.loc);
    case TOKEN_AND_AND: return parse_label_address(f, token.loc);
    case KW_SIZEOF:
    case KW_ALIGNOF: return parse_measure(f, token);
    case KW_EXTENSION: return parse_unary(f);
    case KW_REAL:
    case KW_IMAG: return complex_part(f, parse_unary(f), token.kind == KW_IMAG, token.loc);
    default: return check_unary(f, token.kind, parse_unary(f), token.loc);
    }
}

static bool at_prefix_operator(const Front *f) {
    int kind = f->token.kind;
    return (kind >= TOKEN_INCREMENT && kind <= TOKEN_BANG) || kind == TOKEN_AND_AND ||
           kind == KW_SIZEOF || kind == KW_ALIGNOF || kind == KW_EXTENSION || kind == KW_REAL ||
           kind == KW_IMAG;
}

/* Casts too. */
static Expr *parse_unary(Front *f) {
    nest(f);
    Expr *expr = at_prefix_operator(f)      ? parse_prefixed(f)
                 : at_parenthesized_type(f) ? parse_cast(f)
                                            : parse_postfix(f, parse_primary(f));
    unnest(f);
    return expr;
}

/* `*outermost` becomes the operator that is applied last, if there is one. */
static Expr *parse_binary(Front *f, unsigned least, Lexeme *outermost) {
    bool starts_with_not = at(f, TOKEN_BANG);
    Expr *left = parse_unary(f);
    if (starts_with_not && left == f->latest_negation)
        warn_of_negated_operand(f, f->token);
    bool was_maybe_skipped = f->at.is_maybe_skipped;
    while (precedence[f->token.kind] >= least) {
        Lexeme operation = f->token, inner = {0};
        parser_advance(f);
        if (operation.kind == TOKEN_AND_AND || operation.kind == TOKEN_OR_OR)
            f->at.is_maybe_skipped |= expr_is_constant(left);
        Expr *right = parse_binary(f, precedence[operation.kind] + 1, &inner);
        if (f->warnings) {
            warn_of_precedence(f, operation, *outermost);
            warn_of_precedence(f, operation, inner);
            warn_of_operands(f, operation, left, right);
        }
        left = check_binary(f, operation.kind, left, right, operation.loc);
        *outermost = operation;
    }
    f->at.is_maybe_skipped = was_maybe_skipped;
    return left;
}

static Expr *parse_conditional(Front *f) {
    Expr *condition = parse_binary(f, 1, &(Lexeme){0});
    SourceLoc loc = f->token.loc;
    if (!accept(f, TOKEN_QUESTION))
        return condition;
    nest(f);
    bool was_maybe_skipped = f->at.is_maybe_skipped;
    f->at.is_maybe_skipped |= expr_is_constant(condition);
    Expr *if_true = at(f, TOKEN_COLON) ? NULL : parse_expression(f);
    expect(f, TOKEN_COLON);
    Expr *if_false = parse_conditional(f);
    f->at.is_maybe_skipped = was_maybe_skipped;
    unnest(f);
    return check_conditional(f, condition, if_true, if_false, loc);
}

Expr *parse_assignment(Front *f) {
    Expr *left = parse_conditional(f);
    TokenKind operator= compound_operator[f->token.kind];
    if (!operator&& !at(f, TOKEN_ASSIGN))
        return left;
    SourceLoc loc = f->token.loc;
    parser_advance(f);
    nest(f);
    Expr *right = parse_assignment(f);
    unnest(f);
    return operator? check_modification(f, EXPR_MODIFY, operator, left, right, loc)
                   : check_assignment(f, left, right, loc);
}

Expr *parse_expression(Front *f) {
    Expr *expr = parse_assignment(f);
    while (accept(f, TOKEN_COMMA))
        expr = expr_then(f, expr, check_value(f, parse_assignment(f)));
    return expr;
}

Expr *parse_integer_constant(Front *f, const char *role) {
    return check_integer_constant(f, parse_conditional(f), role);
}
