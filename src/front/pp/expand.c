/* expand.c: the stream of tokens, and the rescanning of macros.
 *
 * A replacement is pushed as a frame, and its macro is active until reading passes the frame's end.
 * A name that is read while its macro is active is final for good. Each frame on the stack thus
 * belongs to a different macro, which is why rescanning ends. */
#include "front/pp/state.h"

TokenVec pp_take_tokens(Preprocessor *pp) {
    return pp->token_pool.count ? VEC_POP(&pp->token_pool) : (TokenVec){0};
}

void pp_return_tokens(Preprocessor *pp, TokenVec tokens) {
    tokens.count = 0;
    if (tokens.capacity)
        VEC_PUSH(NULL, &pp->token_pool, tokens);
}

static void push_frame(Preprocessor *pp, TokenSpan tokens, Frame frame) {
    frame.next = tokens.items;
    frame.end = tokens.count ? tokens.items + tokens.count : tokens.items;
    if (frame.macro)
        frame.macro->is_active = true;
    VEC_PUSH(NULL, &pp->frames, frame);
}

void pp_push_tokens(Preprocessor *pp, TokenVec tokens, Macro *macro) {
    push_frame(pp, (TokenSpan){tokens.items, tokens.count},
               (Frame){.macro = macro, .owned = tokens});
}

static void pop_frame(Preprocessor *pp) {
    Frame *frame = &VEC_POP(&pp->frames);
    if (frame->macro)
        frame->macro->is_active = false;
    pp->pending_flags |= frame->spacing_after;
    pp_return_tokens(pp, frame->owned);
}

void pp_pop_frames(Preprocessor *pp) {
    while (pp->frames.count)
        pop_frame(pp);
}

/* The frame that the next token comes from, or null if it comes from the file. */
static inline Frame *current_frame(Preprocessor *pp) {
    for (; pp->frames.count; pop_frame(pp)) {
        Frame *frame = &VEC_LAST(&pp->frames);
        if (frame->next != frame->end || frame->is_argument)
            return frame;
    }
    return NULL;
}

static inline Token read_frame(Frame *frame) {
    if (frame->next == frame->end)
        return (Token){.kind = TOKEN_END};
    Token token = *frame->next++;
    if (frame->loc != NO_LOC)
        token.loc = frame->loc;
    return token;
}

/* Deals with a token of the file that only means something to us. False for any other. */
static inline bool consume_structure(Preprocessor *pp, Token token) {
    if (token.kind == TOKEN_HASH && token.flags & FLAG_LINE_START)
        return pp_run_directive(pp, token);
    return token.kind == TOKEN_END && !pp->input.lexer.in_directive && pp_leave_file(pp);
}

static inline Token read_token(Preprocessor *pp) {
    for (;;) {
        Frame *frame = current_frame(pp);
        uint8_t spacing = pp->pending_flags;
        pp->pending_flags = 0;
        Token token = frame ? read_frame(frame) : lexer_next(&pp->input.lexer);
        if (frame || !consume_structure(pp, token)) {
            token.flags |= spacing;
            return token;
        }
    }
}

/* The macro that may replace `token`, if any. */
static inline Macro *candidate_macro(const Preprocessor *pp, Token *token) {
    Macro *macro = token->kind == TOKEN_NAME ? macro_find(pp, token->text) : NULL;
    if (macro && macro->is_active)
        token->flags |= FLAG_FINAL;
    return token->flags & FLAG_FINAL ? NULL : macro;
}

Token pp_next_unexpanded(Preprocessor *pp) {
    Token token = read_token(pp);
    candidate_macro(pp, &token);
    return token;
}

bool pp_reads_file(Preprocessor *pp) {
    return !current_frame(pp);
}

bool pp_sees_parenthesis(Preprocessor *pp) {
    const Frame *frame = current_frame(pp);
    if (frame)
        return frame->next != frame->end && frame->next->kind == TOKEN_LPAREN;
    return lexer_peek(&pp->input.lexer) == '(';
}

/* False if the name stands for itself here. */
static bool push_replacement(Preprocessor *pp, Macro *macro, Token name) {
    bool is_nested = pp->frames.count;
    macro_parse(pp, macro);
    if (macro->takes_arguments && !pp_sees_parenthesis(pp))
        return false;
    if (is_nested)
        name.loc = source_tag(pp->context, name.loc, macro->name);
    if (macro->takes_arguments || macro->has_paste) {
        TokenVec replacement = pp_take_tokens(pp);
        uint8_t spacing = macro_substitute(pp, macro, name, &replacement);
        pp_push_tokens(pp, replacement, macro);
        VEC_LAST(&pp->frames).spacing_after = spacing;
    } else {
        push_frame(pp, macro->body, (Frame){.macro = macro, .loc = name.loc});
    }
    pp->pending_flags = name.flags & FLAGS_SPACING;
    return true;
}

Token pp_next(Preprocessor *pp) {
    for (;;) {
        Token token = read_token(pp);
        Macro *macro = candidate_macro(pp, &token);
        if (!macro)
            return token;
        if (macro->builtin) {
            Token value = token;
            if (macro->builtin(pp, &value))
                return value;
            pp->pending_flags = token.flags & FLAGS_SPACING;
        } else if (!push_replacement(pp, macro, token)) {
            return token;
        }
    }
}

void pp_deepen_calls(Preprocessor *pp, SourceLoc loc) {
    if (++pp->call_depth > MAX_MACRO_CALL_DEPTH)
        diag_fatal(pp->context, loc, "macro calls nest deeper than the limit of %d",
                   MAX_MACRO_CALL_DEPTH);
}

uint8_t pp_expand_alone(Preprocessor *pp, TokenSpan tokens, TokenVec *out) {
    pp_deepen_calls(pp, tokens.items[0].loc);
    push_frame(pp, tokens, (Frame){.is_argument = true});
    Token token;
    while ((token = pp_next(pp)).kind != TOKEN_END) {
        VEC_PUSH(NULL, out, token);
        pp_check_token_count(pp, tokens.items[0].loc, out->count);
    }
    pop_frame(pp);
    pp->call_depth--;
    return token.flags & FLAG_SPACE;
}
