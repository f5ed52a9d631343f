/* include.c: finds headers, and keeps the stack of files that are being read.
 *
 * No path is opened twice, and none in a directory that is known to be missing. */
#include "front/pp/state.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* What is known of one path. */
struct Header {
    const SourceFile *file; /* null if there is none */
    Name guard;
    bool was_included;
};

typedef struct {
    Header *header; /* null if the search failed */
    uint32_t directory;
    bool is_system;
} Found;

typedef struct {
    const char *name;
    bool is_angled;
    SourceLoc loc;
} Request;

enum { PRESENCE_UNKNOWN, PRESENCE_ABSENT, PRESENCE_PRESENT };

/* Only strict dialects have trigraphs, and hardly any file does, so a copy is made for those. */
static const SourceFile *replace_trigraphs(Preprocessor *pp, const SourceFile *file) {
    static const char marks[] = "=(/)'<!>-", meanings[] = "#[\\]^{|}~";
    bool are_wanted = !pp->options.dialect->is_gnu || pp->options.switches.has_trigraphs;
    if (!are_wanted || pp->options.language != INPUT_C ||
        !memmem(file->text, file->length, "??", 2))
        return file;
    Buffer text = {0};
    for (const char *at = file->text; at < file->text + file->length; at++) {
        bool may_start = at[0] == '?' && at[1] == '?';
        const char *mark = may_start ? memchr(marks, at[2], sizeof marks - 1) : NULL;
        buffer_append(&text, mark ? &meanings[mark - marks] : at, 1);
        at += mark ? 2 : 0;
    }
    const SourceFile *copy = source_from_text(pp->context, file->path, text.data, text.length);
    buffer_free(&text);
    return source_reopen(pp->context, copy, source_included_from(pp->context, file->start));
}

static LexerRules lexer_rules(const PpOptions *options) {
    const Dialect *dialect = options->dialect;
    return (LexerRules){
        .has_line_comments = dialect->is_gnu || dialect->standard >= STD_C99,
        .has_hex_floats = dialect->is_gnu || dialect->standard >= STD_C99,
        .has_unicode_literals = dialect->standard >= (dialect->is_gnu ? STD_C99 : STD_C11),
        .has_digit_separators = dialect->standard >= STD_C23,
        .is_assembly = options->language == INPUT_ASSEMBLY,
    };
}

void pp_enter_file(Preprocessor *pp, const SourceFile *file, bool is_system) {
    file = replace_trigraphs(pp, file);
    if (pp->input.path)
        VEC_PUSH(&pp->context->arena, &pp->outer_inputs, pp->input);
    pp->input = (Input){.lexer = lexer_new(pp->context, file, lexer_rules(&pp->options)),
                        .path = file->path,
                        .directory = NO_DIRECTORY,
                        .outer_conditionals = pp->conditionals.count,
                        .is_system = is_system};
    if (pp->options.switches.keeps_comments)
        pp->input.lexer.comments = &pp->comments;
    if (is_system)
        source_rename(pp->context, file->start,
                      (SourcePlace){.path = file->path, .line = 1, .is_system = true});
    lexer_peek(&pp->input.lexer);
    pp->input.first_token = lexer_loc(&pp->input.lexer);
}

static void keep_standard_macros(Preprocessor *pp) {
    for (Name name = 0; name < pp->macros.count; name++) {
        const Macro *macro = pp->macros.items[name];
        if (macro && !macro->builtin && !strstr(pp_text(pp, name), "__STDC") &&
            strcmp(pp_text(pp, name), "__ASSEMBLER__") != 0)
            macro_set(pp, name, NULL);
    }
}

bool pp_leave_file(Preprocessor *pp) {
    pp_close_conditionals(pp);
    if (pp->outer_inputs.count == 0)
        return false;
    bool was_included = pp->input.header != NULL;
    if (pp->input.is_hidden && pp->options.switches.omits_own_macros)
        keep_standard_macros(pp);
    pp->input = VEC_POP(&pp->outer_inputs);
    /* Text that is already preprocessed still needs the prelude's declarations, but no macro. */
    if (!was_included && pp->options.language == INPUT_PREPROCESSED)
        pp->macros.count = 0;
    if (pp->printer && was_included)
        printer_change_file(pp->printer, pp_next_line(pp), CHANGE_RETURN);
    else if (pp->printer)
        printer_change_file(pp->printer, pp->input.lexer.start, CHANGE_NONE);
    return true;
}

/* With its last slash. */
static size_t directory_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static const SourceFile *open_header(Preprocessor *pp, const char *path, SourceLoc loc) {
    Context *context = pp->context;
    Name directory = name_intern(&context->names, path, directory_length(path));
    uint32_t presence = map_get(&pp->directory_presence, directory);
    if (presence == PRESENCE_ABSENT)
        return NULL;
    const SourceFile *file = source_open(context, path, loc);
    if (!file && errno != ENOENT && errno != ENOTDIR && errno != EISDIR)
        diag_fatal(context, loc, "cannot read '%s': %s", path, strerror(errno));
    if (presence == PRESENCE_UNKNOWN) {
        const char *name = pp_text(pp, directory);
        bool exists = file || !*name || access(name, F_OK) == 0;
        map_put(&context->arena, &pp->directory_presence, directory,
                exists ? PRESENCE_PRESENT : PRESENCE_ABSENT);
    }
    return file;
}

/* Null if the directory has no such file. */
static Header *look_in(Preprocessor *pp, const char *directory, size_t length, Request request) {
    Buffer *text = &pp->scratch;
    text->length = 0;
    buffer_append(text, directory, length);
    if (length && directory[length - 1] != '/')
        buffer_char(text, '/');
    buffer_text(text, request.name);
    Name path = name_intern(&pp->context->names, text->data, text->length);

    uint32_t number = map_get(&pp->header_of_path, path);
    if (number == 0) {
        Header *header = ARENA_NEW(&pp->context->arena, Header);
        header->file = open_header(pp, pp_text(pp, path), request.loc);
        VEC_PUSH(&pp->context->arena, &pp->headers, header);
        number = pp->headers.count;
        map_put(&pp->context->arena, &pp->header_of_path, path, number);
    }
    Header *header = pp->headers.items[number - 1];
    return header->file ? header : NULL;
}

static Found search(Preprocessor *pp, Request request, bool is_next) {
    const Input *input = &pp->input;
    Found found = {.directory = NO_DIRECTORY, .is_system = input->is_system};
    is_next &= input->directory != NO_DIRECTORY;
    bool is_absolute = request.name[0] == '/';
    if (is_absolute || (!request.is_angled && !is_next)) {
        size_t length = is_absolute ? 0 : directory_length(input->path);
        found.header = look_in(pp, input->path, length, request);
        if (found.header || is_absolute)
            return found;
    }
    for (uint32_t i = is_next ? input->directory + 1 : 0; i < pp->options.directory_count; i++) {
        IncludeDirectory directory = pp->options.directories[i];
        if (directory.kind == DIRECTORY_QUOTE && request.is_angled)
            continue;
        Header *header = look_in(pp, directory.path, strlen(directory.path), request);
        if (header)
            return (Found){header, i, input->is_system || directory.kind == DIRECTORY_SYSTEM};
    }
    return found;
}

/* A header's name that macros give: a string, or tokens between < and >. */
static Name read_computed_name(Preprocessor *pp) {
    Token token = pp_next(pp);
    if (token.kind == TOKEN_STRING && pp_text(pp, token.text)[0] == '"')
        return token.text;
    if (token.kind != TOKEN_LESS)
        return NO_NAME;
    Buffer text = {0};
    buffer_char(&text, '<');
    while (token.kind != TOKEN_GREATER && (token = pp_next(pp)).kind != TOKEN_END) {
        if (token.flags & FLAG_SPACE && token.kind != TOKEN_GREATER)
            buffer_char(&text, ' ');
        token_write(&text, &pp->context->names, token);
    }
    Name name = name_intern(&pp->context->names, text.data, text.length);
    buffer_free(&text);
    return token.kind == TOKEN_GREATER ? name : NO_NAME;
}

static bool read_request(Preprocessor *pp, Request *request) {
    Lexer *lexer = &pp->input.lexer;
    lexer_peek(lexer);
    request->loc = lexer_loc(lexer);
    Name spelling = pp_reads_file(pp) ? lexer_header_name(lexer) : NO_NAME;
    if (spelling == NO_NAME) {
        pp_deepen_calls(pp, request->loc);
        spelling = read_computed_name(pp);
        pp->call_depth--;
    }
    uint32_t length = name_length(&pp->context->names, spelling);
    if (length <= 2) {
        diag_error(pp->context, request->loc, "expected \"FILENAME\" or <FILENAME>");
        return false;
    }
    request->is_angled = pp_text(pp, spelling)[0] == '<';
    request->name = arena_strndup(&pp->context->arena, pp_text(pp, spelling) + 1, length - 2);
    return true;
}

bool pp_has_include(Preprocessor *pp, bool is_next) {
    Request request;
    return read_request(pp, &request) && search(pp, request, is_next).header;
}

static const char *resource_in(Preprocessor *pp, const char *directory, size_t length,
                               const char *name) {
    const char *slash = length && directory[length - 1] != '/' ? "/" : "";
    const char *path =
        arena_printf(&pp->context->arena, "%.*s%s%s", (int)length, directory, slash, name);
    return access(path, F_OK) == 0 ? path : NULL;
}

const char *pp_find_resource(Preprocessor *pp, bool must_exist) {
    Request request;
    if (!read_request(pp, &request))
        return NULL;
    bool is_absolute = request.name[0] == '/';
    const char *here = pp->input.path, *path = NULL;
    if (is_absolute || !request.is_angled)
        path = resource_in(pp, here, is_absolute ? 0 : directory_length(here), request.name);
    for (uint32_t i = 0; !path && !is_absolute && i < pp->options.directory_count; i++) {
        IncludeDirectory directory = pp->options.directories[i];
        if (directory.kind != DIRECTORY_QUOTE || !request.is_angled)
            path = resource_in(pp, directory.path, strlen(directory.path), request.name);
    }
    if (!path && must_exist)
        diag_fatal(pp->context, request.loc, "'%s' file not found", request.name);
    return path;
}

/* The same for every path to one file. */
static uint64_t file_identity(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    return (uint64_t)status.st_dev << 48 ^ status.st_ino;
}

void pp_set_once_only(Preprocessor *pp) {
    map_put(&pp->context->arena, &pp->once_only_files, file_identity(pp->input.path), true);
}

void pp_set_guard(Preprocessor *pp, Name guard) {
    if (pp->input.header)
        pp->input.header->guard = guard;
}

static bool would_add_nothing(const Preprocessor *pp, const Header *header) {
    if (header->guard != NO_NAME && macro_find(pp, header->guard))
        return true;
    return pp->once_only_files.count &&
           map_get(&pp->once_only_files, file_identity(header->file->path));
}

static void enter_header(Preprocessor *pp, Found found, SourceLoc loc) {
    if (pp->outer_inputs.count >= MAX_INCLUDE_DEPTH)
        diag_fatal(pp->context, loc, "#include nests deeper than the limit of %d",
                   MAX_INCLUDE_DEPTH);
    Header *header = found.header;
    if (!header->was_included)
        VEC_PUSH(&pp->context->arena, &pp->dependencies,
                 (Dependency){header->file->path, found.is_system});
    header->was_included = true;
    if (pp->options.switches.lists_headers && !pp->input.is_hidden) {
        for (uint32_t i = 0; i <= pp->outer_inputs.count; i++)
            fputc('.', stderr);
        fprintf(stderr, " %s\n", header->file->path);
    }
    pp_enter_file(pp, source_reopen(pp->context, header->file, loc), found.is_system);
    pp->input.header = header;
    pp->input.directory = found.directory;
    if (pp->printer)
        printer_change_file(pp->printer, pp->input.lexer.start, CHANGE_ENTER);
}

void pp_run_include(Preprocessor *pp, Directive directive) {
    Request request;
    bool is_sound = read_request(pp, &request);
    if (is_sound)
        pp_expect_line_end(pp, directive);
    pp_end_directive(pp);
    if (!is_sound)
        return;
    Found found = search(pp, request, directive == DIRECTIVE_INCLUDE_NEXT);
    if (!found.header && !pp->options.switches.expects_missing_headers)
        diag_fatal(pp->context, request.loc, "'%s' file not found", request.name);
    if (!found.header)
        VEC_PUSH(&pp->context->arena, &pp->dependencies,
                 (Dependency){request.name, request.is_angled || found.is_system});
    else if (!would_add_nothing(pp, found.header))
        enter_header(pp, found, request.loc);
}
