/* unsound.c: sets aside what depends on an operand that has a mistake, so that the rest of the
 * description can be checked in the same run without echoes of it. */
#include "md/grammar/builder.h"

#include <ctype.h>

static bool is_word_char(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static bool has_word(const char *text, const char *word) {
    for (const char *at = text; *word && (at = strstr(at, word)); at++)
        if ((at == text || !is_word_char(at[-1])) && !is_word_char(at[strlen(word)]))
            return true;
    return false;
}

static bool mentions(const Sexp *x, const char *word) {
    for (uint32_t i = 0; i < x->count; i++)
        if (mentions(x->items[i], word))
            return true;
    return has_word(x->text, word);
}

/* Those of operands, of an effect or of an encoding. */
static SexpVec declared_names(Arena *arena, const Sexp *directive) {
    SexpVec names = {0};
    Sexp *first = directive->count > 1 ? directive->items[1] : NULL;
    if (first && first->kind == SEXP_NAME)
        VEC_PUSH(arena, &names, first);
    for (uint32_t i = 0; first && i < first->count && (i == 0 || first->kind == SEXP_VECTOR); i++)
        VEC_PUSH(arena, &names, first->items[i]);
    return names;
}

static bool can_depend_on_operands(const Sexp *directive) {
    static const char *const heads[] = {"define_operand",     "define_effect", "define_encoding",
                                        "define_instruction", "define_insn",   "define_alias",
                                        "define_relocation"};
    for (size_t i = 0; i < COUNT_OF(heads); i++)
        if (sexp_is(directive, heads[i]))
            return true;
    return false;
}

void unsound_set_aside(GrammarBuilder *builder, const Sexp *directive) {
    if (unsound_is_aside(builder, directive))
        return;
    map_put(builder->arena, &builder->has_failed, directive->loc, true);
    SexpVec names = declared_names(builder->arena, directive);
    VEC_FOR_EACH (name, &names)
        VEC_FOR_EACH (other, &builder->gen->directives)
            if (can_depend_on_operands(*other) && mentions(*other, (*name)->text))
                unsound_set_aside(builder, *other);
}

bool unsound_is_aside(const GrammarBuilder *builder, const Sexp *directive) {
    return map_get(&builder->has_failed, directive->loc);
}

bool unsound_has_mnemonic(const GrammarBuilder *builder, const char *mnemonic) {
    VEC_FOR_EACH (item, &builder->gen->directives) {
        const char *syntax = (*item)->count > 1 ? (*item)->items[1]->text : "";
        size_t length = strcspn(syntax, " {");
        if (unsound_is_aside(builder, *item) && strncmp(syntax, mnemonic, length) == 0 &&
            (syntax[length] == '{' || !mnemonic[length]))
            return true;
    }
    return false;
}
