/* shorthands.c: define_encoding, a name with parameters for items that many encodings share. */
#include "md/isa/builder.h"

enum { MAX_DEPTH = 16, MAX_ITEMS = 256 };

static const Sexp *find_shorthand(const IsaBuilder *b, const Sexp *use) {
    VEC_FOR_EACH (shorthand, &b->shorthands)
        if (sexp_is(use, sexp_head((*shorthand)->items[1])))
            return *shorthand;
    return NULL;
}

void shorthands_declare(IsaBuilder *b) {
    VEC_FOR_EACH (directive, &b->gen->directives) {
        if (!sexp_is(*directive, "define_encoding"))
            continue;
        const Sexp *head = sexp_expect(b->context, *directive, 1, SEXP_LIST, "(NAME PARAMETER...)");
        if (!head || !sexp_expect(b->context, head, 0, SEXP_NAME, "a name"))
            continue;
        if (find_shorthand(b, head))
            diag_error(b->context, head->loc, "'%s' is defined twice", sexp_head(head));
        VEC_PUSH(b->arena, &b->shorthands, *directive);
    }
}

/* A parameter may also be the choice in `choice.part`. */
static Sexp *substitute_name(IsaBuilder *b, Sexp *name, const Sexp *head, const Sexp *use) {
    size_t length = strcspn(name->text, ".");
    for (uint32_t i = 1; i < head->count; i++) {
        const char *parameter = head->items[i]->text;
        if (strlen(parameter) != length || strncmp(parameter, name->text, length) != 0)
            continue;
        Sexp *argument = use->items[i];
        if (!name->text[length])
            return argument;
        return sexp_atom(b->arena, SEXP_NAME, name->loc,
                         arena_printf(b->arena, "%s%s", argument->text, name->text + length));
    }
    return name;
}

static Sexp *substitute(IsaBuilder *b, Sexp *x, const Sexp *head, const Sexp *use) {
    if (x->kind == SEXP_NAME)
        return substitute_name(b, x, head, use);
    if (x->count == 0)
        return x;
    Sexp *copy = sexp_group(b->arena, x->kind, x->loc, x->items, x->count);
    for (uint32_t i = 0; i < x->count; i++)
        copy->items[i] = substitute(b, x->items[i], head, use);
    return copy;
}

static Sexp *expand_group(IsaBuilder *b, const Sexp *group, unsigned depth);

static void expand_item(IsaBuilder *b, Sexp *x, SexpVec *out, unsigned depth) {
    const Sexp *shorthand = find_shorthand(b, x);
    if (!shorthand) {
        VEC_PUSH(b->arena, out, x->count ? expand_group(b, x, depth) : x);
        return;
    }
    const Sexp *head = shorthand->items[1];
    if (depth == MAX_DEPTH || out->count > MAX_ITEMS)
        diag_fatal(b->context, x->loc, "'%s' expands without end", sexp_head(head));
    if (x->count != head->count) {
        diag_error(b->context, x->loc, "'%s' takes %u arguments", sexp_head(head), head->count - 1);
        return;
    }
    for (uint32_t i = 2; i < shorthand->count; i++)
        expand_item(b, substitute(b, shorthand->items[i], head, x), out, depth + 1);
}

static Sexp *expand_group(IsaBuilder *b, const Sexp *group, unsigned depth) {
    SexpVec items = {0};
    for (uint32_t i = 0; i < group->count; i++)
        expand_item(b, group->items[i], &items, depth);
    return sexp_group(b->arena, group->kind, group->loc, items.items, items.count);
}

const char *shorthands_hint(const IsaBuilder *b, const Sexp *use) {
    Spelling search = spelling_start(sexp_head(use));
    VEC_FOR_EACH (shorthand, &b->shorthands)
        spelling_consider(&search, sexp_head((*shorthand)->items[1]));
    return *search.wrong ? spelling_hint(b->arena, &search) : "";
}

const Sexp *shorthands_expand(IsaBuilder *b, const Sexp *list) {
    return b->shorthands.count ? expand_group(b, list, 0) : list;
}
