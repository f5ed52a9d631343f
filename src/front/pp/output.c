/* output.c: tokens and macros as text, for -E and -dM. */
#include "front/pp/state.h"

/* A longer gap is crossed with a line marker. */
enum { MAX_BLANK_LINES = 8 };

struct Printer {
    Preprocessor *pp;
    Buffer *out;
    bool has_line_markers;
    SourcePlace place; /* of the line that is being written */
    Token previous;    /* TOKEN_END at the start of a line */
};

static void end_line(Printer *printer) {
    if (printer->previous.kind == TOKEN_END)
        return;
    buffer_char(printer->out, '\n');
    printer->place.line++;
    printer->previous.kind = TOKEN_END;
}

static void write_marker(Printer *printer, SourcePlace place, FileChange change) {
    static const char *const flags[] = {"", [CHANGE_ENTER] = " 1", [CHANGE_RETURN] = " 2"};
    Buffer *out = printer->out;
    end_line(printer);
    printer->place = place;
    if (!printer->has_line_markers)
        return;
    buffer_text(out, "# ");
    buffer_int(out, place.line);
    buffer_char(out, ' ');
    buffer_quoted(out, place.path, strlen(place.path));
    buffer_text(out, flags[change]);
    buffer_text(out, place.is_system ? " 3\n" : "\n");
}

void printer_change_file(Printer *printer, SourceLoc loc, FileChange change) {
    write_marker(printer, source_place(printer->pp->context, loc), change);
}

/* Starts the line of `loc`, and gives its column. */
static uint32_t start_line(Printer *printer, SourceLoc loc) {
    SourcePlace place = source_place(printer->pp->context, loc);
    end_line(printer);
    uint32_t gap = place.line - printer->place.line;
    if (place.path != printer->place.path || gap > MAX_BLANK_LINES)
        write_marker(printer, place, CHANGE_NONE);
    else if (printer->has_line_markers)
        while (gap--)
            buffer_char(printer->out, '\n');
    printer->place = place;
    return place.column;
}

/* Whether the two, side by side, could be read as other tokens. */
static bool would_merge(Preprocessor *pp, Token left, Token right) {
    if (token_has_text(left) && !token_has_text(right) && left.kind != TOKEN_NUMBER)
        return false;
    if (left.kind == TOKEN_SLASH || left.kind == TOKEN_DOT) {
        char next = pp_spelling(pp, right)[0];
        if (left.kind == TOKEN_DOT ? next == '.' : next == '/' || next == '*')
            return true;
    }
    Buffer *text = &pp->scratch;
    text->length = 0;
    token_write(text, &pp->context->names, left);
    size_t left_length = text->length;
    token_write(text, &pp->context->names, right);
    return lexer_first_length(&pp->input.lexer, text) != left_length;
}

static bool is_delimiter(TokenKind kind) {
    return (kind >= TOKEN_LPAREN && kind <= TOKEN_RBRACE) || kind == TOKEN_COMMA ||
           kind == TOKEN_SEMICOLON;
}

static bool needs_space(const Printer *printer, Token token) {
    Token previous = printer->previous;
    if (token.flags & FLAG_SPACE || previous.kind == TOKEN_PRAGMA)
        return true;
    if (is_delimiter(previous.kind) || (is_delimiter(token.kind) && !(token.flags & FLAG_DIGRAPH)))
        return false;
    return would_merge(printer->pp, previous, token);
}

/* The tokens of a line that a comment interrupts go on just after it. */
static void print_comment(Printer *printer, Comment comment) {
    SourcePlace place = source_place(printer->pp->context, comment.loc);
    if (place.path != printer->place.path || place.line != printer->place.line)
        start_line(printer, comment.loc);
    buffer_text(printer->out, printer->previous.kind == TOKEN_END ? "" : " ");
    buffer_append(printer->out, comment.text, comment.length);
    for (uint32_t i = 0; i < comment.length; i++)
        printer->place.line += comment.text[i] == '\n';
    printer->previous = (Token){.kind = TOKEN_SEMICOLON};
    if (comment.text[1] != '*')
        end_line(printer);
}

static void print_comments(Printer *printer) {
    VEC_FOR_EACH (comment, &printer->pp->comments)
        print_comment(printer, *comment);
    printer->pp->comments.count = 0;
}

static void print_token(Printer *printer, Token token) {
    print_comments(printer);
    if (token.kind == TOKEN_PRAGMA_END) {
        end_line(printer);
        return;
    }
    if (token.kind == TOKEN_PRAGMA) {
        start_line(printer, token.loc);
    } else if (token.flags & FLAG_LINE_START || printer->previous.kind == TOKEN_END) {
        uint32_t indent = start_line(printer, token.loc) - 1;
        /* An indented # is no directive to a compiler that reads this text. */
        for (indent += token.kind == TOKEN_HASH; indent > 0; indent--)
            buffer_char(printer->out, ' ');
    } else if (needs_space(printer, token)) {
        buffer_char(printer->out, ' ');
    }
    token_write(printer->out, &printer->pp->context->names, token);
    printer->previous = token;
}

void pp_print(Preprocessor *pp, Buffer *out) {
    Printer printer = {
        .pp = pp, .out = out, .has_line_markers = !pp->options.switches.omits_line_markers};
    pp->printer = &printer;
    printer_change_file(&printer, pp->main_file->start, CHANGE_NONE);
    for (Token token; (token = pp_next(pp)).kind != TOKEN_END;)
        if (!pp->input.is_hidden)
            print_token(&printer, token);
    print_comments(&printer);
    end_line(&printer);
    pp->printer = NULL;
}

static void print_parameters(const Preprocessor *pp, Buffer *out, const Macro *macro) {
    buffer_char(out, '(');
    for (uint32_t i = 0; i < macro->parameter_count; i++) {
        buffer_text(out, i ? "," : "");
        if (macro->parameters[i] != pp->va_args_name)
            buffer_text(out, pp_text(pp, macro->parameters[i]));
    }
    buffer_text(out, macro->is_variadic ? "...)" : ")");
}

static void print_body(const Preprocessor *pp, Buffer *out, const Macro *macro, TokenSpan body) {
    for (uint32_t i = 0; i < body.count; i++) {
        Token item = body.items[i];
        buffer_text(out, item.flags & FLAG_SPACE ? " " : "");
        buffer_text(out, item.flags & FLAG_STRINGIFY ? "#" : "");
        if (item.kind == (TokenKind)BODY_PARAMETER) {
            buffer_text(out, pp_text(pp, macro->parameters[item.text]));
        } else if (item.kind == (TokenKind)BODY_VA_OPT) {
            buffer_text(out, "__VA_OPT__(");
            print_body(pp, out, macro, (TokenSpan){&body.items[i + 1], item.text});
            buffer_char(out, ')');
            i += item.text;
        } else {
            token_write(out, &pp->context->names, item);
        }
        buffer_text(out, item.flags & FLAG_PASTE ? " ##" : "");
    }
}

static void print_definition(Preprocessor *pp, Buffer *out, Macro *macro) {
    macro_parse(pp, macro);
    buffer_printf(out, "#define %s", pp_text(pp, macro->name));
    if (macro->takes_arguments)
        print_parameters(pp, out, macro);
    buffer_char(out, ' ');
    print_body(pp, out, macro, macro->body);
    buffer_char(out, '\n');
}

void printer_show_definition(Printer *printer, Name name, Macro *macro) {
    Preprocessor *pp = printer->pp;
    if (!pp->options.switches.keeps_definitions)
        return;
    print_comments(printer);
    start_line(printer, macro ? macro->loc : lexer_loc(&pp->input.lexer));
    if (macro)
        print_definition(pp, printer->out, macro);
    else
        buffer_printf(printer->out, "#undef %s\n", pp_text(pp, name));
    printer->place.line++;
}

void pp_print_macros(Preprocessor *pp, Buffer *out) {
    while (pp_next(pp).kind != TOKEN_END)
        continue;
    for (Name name = 0; name < pp->macros.count; name++) {
        Macro *macro = pp->macros.items[name];
        if (macro && !macro->builtin)
            print_definition(pp, out, macro);
    }
}
