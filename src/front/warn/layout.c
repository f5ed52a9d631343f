/* layout.c: statements that look as if they were nested otherwise. What macros make is left alone.
 */
#include "front/parse/parser.h"
#include "front/warn/warn.h"

static bool is_written_out(Front *f, SourceLoc loc) {
    return !pp_macro_at(f->pp, loc);
}

/* The blanks before `loc`, if nothing else precedes it on its line. Else the text is null. */
typedef struct {
    const char *text;
    size_t length;
} Margin;

static Margin margin_of(Front *f, SourceLoc loc) {
    loc = source_untagged(f->context, loc);
    const SourceFile *file = source_file_of(f->context, loc);
    const char *end = file->text + (loc - file->start), *start = end;
    while (start > file->text && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    bool starts_line = start == file->text || start[-1] == '\n';
    return (Margin){starts_line ? start : NULL, (size_t)(end - start)};
}

static bool extends(Margin inner, Margin outer) {
    return inner.text && outer.text && inner.length >= outer.length &&
           memcmp(inner.text, outer.text, outer.length) == 0;
}

void warn_of_indentation(Front *f, SourceLoc keyword, Lexeme first) {
    Lexeme next = f->token;
    if (!warns(f, WARN_MISLEADING_INDENTATION) || first.kind == TOKEN_LBRACE ||
        first.kind == TOKEN_SEMICOLON || next.kind == TOKEN_RBRACE || next.kind == KW_ELSE ||
        next.kind == TOKEN_SEMICOLON || next.kind == TOKEN_END)
        return;
    Margin guard = margin_of(f, keyword), body = margin_of(f, first.loc),
           after = margin_of(f, next.loc);
    if (!extends(body, guard) || body.length == guard.length || !extends(after, body) ||
        after.length != body.length ||
        source_place(f->context, next.loc).line !=
            source_place(f->context, f->previous_loc).line + 1)
        return;
    if (is_written_out(f, keyword) && is_written_out(f, first.loc) && is_written_out(f, next.loc))
        WARN_OF(f, WARN_MISLEADING_INDENTATION, next.loc,
                "this statement is indented as if it were guarded, but it is not");
}

void warn_of_branch(Front *f, SourceLoc keyword, Lexeme first, const Stmt *body) {
    if (at(f, KW_ELSE))
        return;
    if (first.kind == TOKEN_SEMICOLON && warns(f, WARN_EMPTY_BODY) && is_written_out(f, first.loc))
        WARN_OF(f, WARN_EMPTY_BODY, first.loc, "'if' has an empty body");
    if (first.kind == KW_IF && body->otherwise && warns(f, WARN_DANGLING_ELSE) &&
        is_written_out(f, first.loc))
        WARN_OF(f, WARN_DANGLING_ELSE, keyword, "'else' belongs to the inner 'if'; add braces");
    warn_of_indentation(f, keyword, first);
}
