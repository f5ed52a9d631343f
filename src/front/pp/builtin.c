/* builtin.c: the macros whose values are computed. */
#include "front/pp/state.h"

#include <sys/stat.h>
#include <time.h>

static bool become(Preprocessor *pp, Token *token, TokenKind kind) {
    token->kind = kind;
    token->text = name_intern(&pp->context->names, pp->scratch.data, pp->scratch.length);
    return true;
}

static bool become_number(Preprocessor *pp, Token *token, uint32_t value) {
    pp->scratch.length = 0;
    buffer_int(&pp->scratch, value);
    return become(pp, token, TOKEN_NUMBER);
}

static bool become_string(Preprocessor *pp, Token *token, const char *text) {
    pp->scratch.length = 0;
    buffer_quoted(&pp->scratch, text, strlen(text));
    return become(pp, token, TOKEN_STRING);
}

static bool become_path(Preprocessor *pp, Token *token, const char *path) {
    return become_string(
        pp, token, prefix_map_apply(&pp->context->arena, &pp->options.code.macro_prefixes, path));
}

static bool expand_line(Preprocessor *pp, Token *token) {
    return become_number(pp, token, source_place(pp->context, token->loc).line);
}

static bool expand_file(Preprocessor *pp, Token *token) {
    return become_path(pp, token, source_place(pp->context, token->loc).path);
}

static bool expand_file_name(Preprocessor *pp, Token *token) {
    return become_string(pp, token, basename(source_place(pp->context, token->loc).path));
}

static bool expand_base_file(Preprocessor *pp, Token *token) {
    return become_path(pp, token, pp->main_file->path);
}

static bool expand_counter(Preprocessor *pp, Token *token) {
    return become_number(pp, token, pp->counter++);
}

static bool expand_include_level(Preprocessor *pp, Token *token) {
    return become_number(pp, token, pp->outer_inputs.count);
}

/* SOURCE_DATE_EPOCH, which reproducible builds set, stands in for any time. */
static struct tm calendar_time(time_t seconds) {
    struct tm parts = {0};
    const char *epoch = getenv("SOURCE_DATE_EPOCH");
    if (epoch) {
        seconds = (time_t)strtoll(epoch, NULL, 10);
        gmtime_r(&seconds, &parts);
    } else {
        localtime_r(&seconds, &parts);
    }
    return parts;
}

static bool become_time(Preprocessor *pp, Token *token, time_t seconds, const char *format) {
    struct tm parts = calendar_time(seconds);
    char text[64] = "";
    strftime(text, sizeof text, format, &parts);
    return become_string(pp, token, text);
}

static bool expand_date(Preprocessor *pp, Token *token) {
    return become_time(pp, token, pp->start_time, "%b %e %Y");
}

static bool expand_time(Preprocessor *pp, Token *token) {
    return become_time(pp, token, pp->start_time, "%T");
}

static bool expand_timestamp(Preprocessor *pp, Token *token) {
    struct stat status;
    time_t modified = stat(pp->input.path, &status) == 0 ? status.st_mtime : pp->start_time;
    return become_time(pp, token, modified, "%a %b %e %T %Y");
}

static bool expect(Preprocessor *pp, Token query, Token token, TokenKind kind, const char *what) {
    if (token.kind != kind)
        diag_error(pp->context, token.loc ? token.loc : query.loc, "expected %s in '%s'", what,
                   pp_spelling(pp, query));
    return token.kind == kind;
}

static bool answer_include_query(Preprocessor *pp, Token *query, bool is_next) {
    bool is_found = false;
    if (!pp->input.lexer.in_directive) {
        diag_error(pp->context, query->loc, "'%s' is used outside a directive",
                   pp_spelling(pp, *query));
    } else if (expect(pp, *query, pp_next_unexpanded(pp), TOKEN_LPAREN, "'('")) {
        is_found = pp_has_include(pp, is_next);
        expect(pp, *query, pp_next_unexpanded(pp), TOKEN_RPAREN, "')'");
    }
    return become_number(pp, query, is_found);
}

static bool expand_has_include(Preprocessor *pp, Token *token) {
    return answer_include_query(pp, token, false);
}

static bool expand_has_include_next(Preprocessor *pp, Token *token) {
    return answer_include_query(pp, token, true);
}

static bool expand_has_embed(Preprocessor *pp, Token *query) {
    EmbedPresence presence = EMBED_NOT_FOUND;
    pp_deepen_calls(pp, query->loc);
    if (!pp->input.lexer.in_directive)
        diag_error(pp->context, query->loc, "'__has_embed' is used outside a directive");
    else if (expect(pp, *query, pp_next_unexpanded(pp), TOKEN_LPAREN, "'('"))
        presence = pp_has_embed(pp);
    pp->call_depth--;
    return become_number(pp, query, presence);
}

/* operand: '(' [ vendor ':' ':' ] name ')'. Gives "", which names nothing, after an error and for
 * another vendor than GNU. */
static const char *read_query_operand(Preprocessor *pp, Token query, bool *has_vendor) {
    if (!expect(pp, query, pp_next_unexpanded(pp), TOKEN_LPAREN, "'('"))
        return "";
    Token name = pp_next(pp), next = pp_next_unexpanded(pp);
    bool is_foreign = false;
    if (next.kind == TOKEN_COLON && pp_next_unexpanded(pp).kind == TOKEN_COLON) {
        *has_vendor = true;
        is_foreign = !pp_is_word(pp, name, "gnu") && !pp_is_word(pp, name, "__gnu__");
        name = pp_next(pp);
        next = pp_next_unexpanded(pp);
    }
    if (!expect(pp, query, name, TOKEN_NAME, "a name") ||
        !expect(pp, query, next, TOKEN_RPAREN, "')'") || is_foreign)
        return "";
    return pp_text(pp, name.text);
}

static const char *read_queried_name(Preprocessor *pp, const Token *query) {
    pp_deepen_calls(pp, query->loc);
    const char *name = read_query_operand(pp, *query, &(bool){false});
    pp->call_depth--;
    return name;
}

static bool expand_has_attribute(Preprocessor *pp, Token *token) {
    return become_number(
        pp, token,
        front_has_attribute(pp->options.target_attributes, read_queried_name(pp, token)));
}

static bool expand_has_c_attribute(Preprocessor *pp, Token *query) {
    enum { C23_VERSION = 202311 };
    bool has_vendor = false;
    pp_deepen_calls(pp, query->loc);
    const char *name = read_query_operand(pp, *query, &has_vendor);
    pp->call_depth--;
    if (has_vendor)
        return become_number(pp, query, front_has_attribute(pp->options.target_attributes, name));
    return become_number(pp, query, front_has_standard_attribute(name) ? C23_VERSION : 0);
}

static bool expand_has_builtin(Preprocessor *pp, Token *token) {
    const char *name = read_queried_name(pp, token);
    return become_number(pp, token, *name && front_has_builtin(name));
}

static const struct {
    const char *name;
    BuiltinMacro *expand;
} builtins[] = {
    {"__LINE__", expand_line},
    {"__FILE__", expand_file},
    {"__FILE_NAME__", expand_file_name},
    {"__BASE_FILE__", expand_base_file},
    {"__COUNTER__", expand_counter},
    {"__INCLUDE_LEVEL__", expand_include_level},
    {"__DATE__", expand_date},
    {"__TIME__", expand_time},
    {"__TIMESTAMP__", expand_timestamp},
    {"__has_include", expand_has_include},
    {"__has_include_next", expand_has_include_next},
    {"__has_attribute", expand_has_attribute},
    {"__has_c_attribute", expand_has_c_attribute},
    {"__has_cpp_attribute", expand_has_c_attribute},
    {"__has_embed", expand_has_embed},
    {"__has_builtin", expand_has_builtin},
    {"_Pragma", pp_pragma_operator},
};

void pp_define_builtins(Preprocessor *pp) {
    pp->start_time = time(NULL);
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        Macro *macro = ARENA_NEW(&pp->context->arena, Macro);
        macro->name = name_of(&pp->context->names, builtins[i].name);
        macro->builtin = builtins[i].expand;
        macro_set(pp, macro->name, macro);
    }
}
