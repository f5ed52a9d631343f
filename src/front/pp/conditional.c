/* conditional.c: #if and its kin, the skipping of false groups, and the finding of include guards.
 *
 * A false group is not cut into tokens: only the start of each line is looked at. A file has a
 * guard if its first token starts an #ifndef, or an #if !defined, with no other branch, and nothing
 * follows the #endif. */
#include "front/pp/state.h"

static bool is_opening(Directive directive) {
    return directive == DIRECTIVE_IF || directive == DIRECTIVE_IFDEF ||
           directive == DIRECTIVE_IFNDEF;
}

static bool is_branch(Directive directive) {
    return directive == DIRECTIVE_ELSE || directive == DIRECTIVE_ELIF ||
           directive == DIRECTIVE_ELIFDEF || directive == DIRECTIVE_ELIFNDEF;
}

static bool evaluate(Preprocessor *pp, Directive directive) {
    if (directive == DIRECTIVE_IF || directive == DIRECTIVE_ELIF)
        return pp_evaluate(pp);
    if (directive == DIRECTIVE_ELSE) {
        pp_expect_line_end(pp, directive);
        return true;
    }
    Name name = macro_read_name(pp);
    if (name == NO_NAME)
        return false;
    pp_expect_line_end(pp, directive);
    bool wants_defined = directive == DIRECTIVE_IFDEF || directive == DIRECTIVE_ELIFDEF;
    return (macro_find(pp, name) != NULL) == wants_defined;
}

/* The macro whose absence is all that the directive tests, if there is one. */
static Name tested_guard(const Preprocessor *pp, Directive directive) {
    Lexer lexer = pp->input.lexer;
    if (directive == DIRECTIVE_IFDEF)
        return NO_NAME;
    if (directive == DIRECTIVE_IF &&
        (lexer_next(&lexer).kind != TOKEN_BANG || lexer_next(&lexer).text != pp->defined_name))
        return NO_NAME;
    Token name = lexer_next(&lexer);
    if (name.kind == TOKEN_LPAREN) {
        name = lexer_next(&lexer);
        lexer_next(&lexer);
    }
    return name.kind == TOKEN_NAME && lexer_peek(&lexer) == '\n' ? name.text : NO_NAME;
}

/* Moves past the name of the next directive of any kind. False at the end of the file. */
static bool skip_to_directive(Preprocessor *pp, Directive *directive, SourceLoc *loc) {
    Lexer *lexer = &pp->input.lexer;
    pp_end_directive(pp);
    uint32_t comment_count = pp->comments.count;
    for (char first; (first = lexer_peek(lexer)); lexer_skip_line(lexer)) {
        pp->comments.count = comment_count;
        *loc = lexer_loc(lexer);
        if ((first == '#' || first == '%') && lexer_next(lexer).kind == TOKEN_HASH) {
            lexer->in_directive = true;
            *directive = pp_classify_directive(pp, lexer_next(lexer));
            return true;
        }
    }
    return false;
}

/* Whether the group after this #else or #elif is the one to read. */
static bool enter_branch(Preprocessor *pp, Directive directive, SourceLoc loc) {
    Conditional *conditional = &VEC_LAST(&pp->conditionals);
    if (conditional->has_else) {
        diag_error(pp->context, loc, "#%s after #else",
                   pp_text(pp, pp->directive_names[directive]));
        diag_note(pp->context, conditional->loc, "the conditional began here");
    }
    conditional->has_else |= directive == DIRECTIVE_ELSE;
    conditional->guard = NO_NAME;
    if (conditional->was_taken)
        return false;
    conditional->was_taken = evaluate(pp, directive);
    return conditional->was_taken;
}

static void end_conditional(Preprocessor *pp) {
    Name guard = VEC_POP(&pp->conditionals).guard;
    pp_expect_line_end(pp, DIRECTIVE_ENDIF);
    if (guard == NO_NAME)
        return;
    Lexer rest = pp->input.lexer;
    lexer_skip_line(&rest);
    rest.in_directive = false;
    if (lexer_peek(&rest) == '\0')
        pp_set_guard(pp, guard);
}

/* Skips to the branch that is taken, or past the #endif. */
static void skip_groups(Preprocessor *pp) {
    Directive directive;
    SourceLoc loc;
    for (uint32_t depth = 0; skip_to_directive(pp, &directive, &loc);) {
        if (is_opening(directive)) {
            depth++;
        } else if (depth > 0) {
            depth -= directive == DIRECTIVE_ENDIF;
        } else if (directive == DIRECTIVE_ENDIF) {
            end_conditional(pp);
            return;
        } else if (is_branch(directive) && enter_branch(pp, directive, loc)) {
            return;
        }
    }
}

static void begin_conditional(Preprocessor *pp, Directive directive, Token hash) {
    Conditional conditional = {.loc = hash.loc};
    if (hash.loc == pp->input.first_token)
        conditional.guard = tested_guard(pp, directive);
    conditional.was_taken = evaluate(pp, directive);
    VEC_PUSH(&pp->context->arena, &pp->conditionals, conditional);
    if (!conditional.was_taken)
        skip_groups(pp);
}

void pp_run_conditional(Preprocessor *pp, Directive directive, Token hash) {
    if (is_opening(directive))
        begin_conditional(pp, directive, hash);
    else if (pp->conditionals.count == pp->input.outer_conditionals)
        diag_error(pp->context, hash.loc, "#%s without #if",
                   pp_text(pp, pp->directive_names[directive]));
    else if (directive == DIRECTIVE_ENDIF)
        end_conditional(pp);
    else if (!enter_branch(pp, directive, hash.loc))
        skip_groups(pp);
}

void pp_close_conditionals(Preprocessor *pp) {
    while (pp->conditionals.count > pp->input.outer_conditionals)
        diag_error(pp->context, VEC_POP(&pp->conditionals).loc, "#if without #endif");
}
