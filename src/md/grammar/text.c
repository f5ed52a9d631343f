/* text.c: turns an instruction's syntax, or a define_insn's template, into a form's text. */
#include "base/buffer.h"
#include "md/grammar/builder.h"

#include <ctype.h>

static bool is_word_char(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static void append_syntax(DraftReader *reader, Buffer *out, const Sexp *syntax);

/* False if `name` is no operand of the draft. */
static bool append_operand(DraftReader *reader, Buffer *out, const char *name, Mode text_mode) {
    OperandDecl *decl = operand_find(reader->builder, name);
    bool is_mnemonic = !out->length && reader->draft->is_real && !*reader->scope;
    if (!decl || decl == reader->choice || (is_mnemonic && decl->kind == TYPE_IMMEDIATE))
        return false;
    const Sexp *pinned = reader_pinned_case(reader, name);
    if (pinned) {
        DraftReader inner = *reader;
        inner.scope = reader_key(reader, name);
        inner.choice = decl;
        append_syntax(&inner, out, pinned->items[0]);
        return true;
    }
    int index = draft_find_operand(reader->draft, reader_key(reader, name));
    if (index < 0 && decl->is_global_base)
        index = (int)draft_add_operand(
            reader->builder, reader->draft,
            (DraftOperand){.key = reader_key(reader, name),
                           .decl = decl,
                           .mode = reader->builder->gen->machine.layout.pointer_mode,
                           .role = ROLE_USE});
    if (index < 0 && reader->adds_shown_operands &&
        (out->length || decl->kind == TYPE_REGISTER || !reader->draft->is_real || *reader->scope))
        index =
            (int)draft_add_operand(reader->builder, reader->draft,
                                   (DraftOperand){.key = reader_key(reader, name), .decl = decl});
    if (index < 0)
        return false;
    if (text_mode != MODE_VOID)
        reader->draft->operands[index].text_mode = text_mode;
    /* A letter after the number can't be taken for a part of it, but a digit could. */
    buffer_printf(out, "%%%d", index);
    return true;
}

/* {name} or {name:MODE}: an operand inside a word, or spelled as in another mode. */
static const char *append_braced(DraftReader *reader, Buffer *out, const Sexp *syntax,
                                 const char *open) {
    GrammarBuilder *builder = reader->builder;
    size_t length = strcspn(open + 1, "}");
    Mode mode;
    const char *inside = arena_strndup(builder->arena, open + 1, length);
    const char *name = meaning_split_mode(builder, syntax->loc, inside, &mode);
    if (!open[1 + length] || !append_operand(reader, out, name, mode))
        diag_error(builder->context, syntax->loc, "'{%s}' is no operand of the meaning", inside);
    return open + 1 + length + (open[1 + length] != '\0');
}

/* Makes the operand that was written from `percent` on a half of its pair, if ".lo" or ".hi" is at
 * `at`. Gives the rest of the syntax. */
static const char *name_half(GrammarBuilder *builder, Buffer *out, size_t percent, const char *at) {
    enum { SUFFIX_LENGTH = 3 };
    bool is_high = strncmp(at, ".hi", SUFFIX_LENGTH) == 0;
    if ((!is_high && strncmp(at, ".lo", SUFFIX_LENGTH) != 0) || is_word_char(at[SUFFIX_LENGTH]))
        return at;
    unsigned long operand = strtoul(buffer_string(out) + percent + 1, NULL, 10);
    out->length = percent;
    buffer_printf(out, "%%%c%lu", is_high == builder->gen->machine.layout.is_big_endian ? '<' : '>',
                  operand);
    return at + SUFFIX_LENGTH;
}

/* As in "%hi", "ld.b" and "name@got". A lone "@" is a mode of addressing, before an operand. */
static bool follows_mark(const char *text, const char *word) {
    if (word == text || word[-1] != '@')
        return word != text && strchr("%.", word[-1]);
    return word - 1 != text && !strchr(" ,", word[-2]);
}

static const char *append_word(DraftReader *reader, Buffer *out, const Sexp *syntax,
                               const char *start) {
    const char *end = start;
    while (is_word_char(*end))
        end++;
    const char *word = arena_strndup(reader->builder->arena, start, (size_t)(end - start));
    bool is_suffix = follows_mark(syntax->text, start);
    size_t percent = out->length;
    if (is_suffix || !append_operand(reader, out, word, MODE_VOID)) {
        buffer_text(out, word);
        return end;
    }
    return reader->draft->is_real ? end : name_half(reader->builder, out, percent, end);
}

static const char *append_line_break(Buffer *out, const char *at) {
    while (out->length && out->data[out->length - 1] == ' ')
        out->length--;
    at += strspn(at, "; \t\n");
    if (*at && out->length)
        buffer_char(out, '\n');
    return at;
}

static void append_syntax(DraftReader *reader, Buffer *out, const Sexp *syntax) {
    for (const char *at = syntax->text; *at;) {
        if (*at == '{') {
            at = append_braced(reader, out, syntax, at);
        } else if (is_word_char(*at)) {
            at = append_word(reader, out, syntax, at);
        } else if (*at == '\n' || (*at == ';' && !reader->draft->is_real)) {
            at = append_line_break(out, at);
        } else {
            if (*at == '%')
                buffer_char(out, '%');
            buffer_char(out, *at++);
        }
    }
}

static const char *finish(GrammarBuilder *builder, Buffer *out) {
    const char *text = arena_strndup(builder->arena, buffer_string(out), out->length);
    buffer_free(out);
    return text;
}

const char *text_from_syntax(DraftReader *reader, const Sexp *syntax) {
    Buffer out = {0};
    append_syntax(reader, &out, syntax);
    return finish(reader->builder, &out);
}

static const char *append_escape(GrammarBuilder *builder, const Draft *draft, SourceLoc loc,
                                 Buffer *out, const char *percent) {
    const char *digits = percent + 1 + (isalpha((unsigned char)percent[1]) != 0);
    if (!isdigit((unsigned char)*digits)) {
        if (percent[1] != '%' && percent[1] != '=')
            diag_error(builder->context, loc, "a percent sign in a template is written %%%%");
        buffer_append(out, percent, percent[1] ? 2 : 1);
        return percent + (percent[1] ? 2 : 1);
    }
    char *end;
    unsigned long number = strtoul(digits, &end, 10);
    const OperandDecl *decl = number < draft->operand_count ? draft->operands[number].decl : NULL;
    if (!decl)
        diag_error(builder->context, loc,
                   "the template prints operand %lu, which the pattern lacks", number);
    else if (digits == percent + 1 && decl->kind == TYPE_IMMEDIATE && !decl->immediate.takes_label)
        buffer_text(out,
                    builder->gen->strings.items + builder->gen->machine.syntax.immediate_prefix);
    buffer_append(out, percent, (size_t)(end - percent));
    return end;
}

const char *text_from_template(GrammarBuilder *builder, const Draft *draft, SourceLoc loc,
                               const char *template) {
    Buffer out = {0};
    for (const char *at = template; *at;) {
        if (*at == '%')
            at = append_escape(builder, draft, loc, &out, at);
        else if (*at == '\n')
            at = append_line_break(&out, at);
        else
            buffer_char(&out, *at++);
    }
    return finish(builder, &out);
}

const char *text_replace_operand(Arena *arena, const char *text, unsigned operand, const char *by) {
    Buffer out = {0};
    for (const char *at = text; *at;) {
        bool is_operand = *at == '%' && isdigit((unsigned char)at[1]);
        size_t length = is_operand ? 1 + strspn(at + 1, "0123456789") : 1U + (*at == '%' && at[1]);
        if (is_operand && strtoul(at + 1, NULL, 10) == operand)
            buffer_text(&out, by);
        else
            buffer_append(&out, at, length);
        at += length;
    }
    const char *result = arena_strndup(arena, buffer_string(&out), out.length);
    buffer_free(&out);
    return result;
}

unsigned text_line_count(const char *text) {
    unsigned count = 1;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

void text_find_early_definitions(Draft *draft) {
    unsigned first_line[MAX_FORM_OPERANDS] = {0};
    unsigned line = 1;
    unsigned last_use = 0;
    for (const char *at = draft->text; *at; at++) {
        line += *at == '\n';
        if (*at != '%')
            continue;
        at += at[1] == '<' || at[1] == '>' ? 2 : 1;
        if (!isdigit((unsigned char)*at))
            continue;
        unsigned long number = strtoul(at, NULL, 10);
        if (!first_line[number])
            first_line[number] = line;
        if (draft->operands[number].role == ROLE_USE)
            last_use = line;
    }
    for (unsigned i = 0; i < draft->operand_count; i++) {
        DraftOperand *operand = &draft->operands[i];
        /* The text doesn't tell when a register that it takes for granted is written. */
        bool is_early = operand->is_implicit ? line > 1 : first_line[i] < last_use;
        if (operand->role == ROLE_DEF && operand->tied == NO_OPERAND && is_early)
            operand->is_early = true;
    }
}
