/* sexp.c: making expressions, and taking them apart with a message for what is missing. */
#include "md/sexp.h"

#include "base/diag.h"
#include "base/spelling.h"

#include <inttypes.h>

Sexp *sexp_atom(Arena *arena, SexpKind kind, SourceLoc loc, const char *text) {
    Sexp *atom = ARENA_RAW(arena, Sexp, 1);
    *atom = (Sexp){.kind = kind, .loc = loc, .text = text};
    return atom;
}

Sexp *sexp_integer(Arena *arena, SourceLoc loc, int64_t value) {
    Sexp *atom = sexp_atom(arena, SEXP_INT, loc, arena_printf(arena, "%" PRId64, value));
    atom->value = value;
    return atom;
}

Sexp *sexp_group(Arena *arena, SexpKind kind, SourceLoc loc, Sexp *const *items, uint32_t count) {
    Sexp *group = sexp_atom(arena, kind, loc, "");
    group->count = count;
    if (count)
        group->items = arena_copy(arena, items, count * sizeof *items);
    return group;
}

SexpVec sexp_split(Arena *arena, const Sexp *string, char separator) {
    static const char spaces[] = " \t\n\\";
    SexpVec parts = {0};
    const char *start = string->text + strspn(string->text, spaces);
    for (bool has_more = *start; has_more; start += strspn(start, spaces)) {
        const char *end = strchrnul(start, separator);
        size_t length = (size_t)(end - start);
        while (length && strchr(spaces, start[length - 1]))
            length--;
        VEC_PUSH(arena, &parts,
                 sexp_atom(arena, SEXP_STRING, string->loc, arena_strndup(arena, start, length)));
        has_more = *end;
        start = end + has_more;
    }
    return parts;
}

const char *sexp_head(const Sexp *list) {
    bool has_head = list->kind == SEXP_LIST && list->count && list->items[0]->kind == SEXP_NAME;
    return has_head ? list->items[0]->text : "";
}

bool sexp_is(const Sexp *list, const char *head) {
    return strcmp(sexp_head(list), head) == 0;
}

const Sexp *sexp_find(const Sexp *list, const char *head) {
    for (uint32_t i = 0; i < list->count; i++)
        if (sexp_is(list->items[i], head))
            return list->items[i];
    return NULL;
}

const Sexp *sexp_item(Context *context, const Sexp *list, uint32_t index, const char *what) {
    if (index < list->count)
        return list->items[index];
    if (*sexp_head(list))
        diag_error(context, list->loc, "expected %s in '%s'", what, sexp_head(list));
    else
        diag_error(context, list->loc, "expected %s", what);
    return NULL;
}

const Sexp *sexp_expect(Context *context, const Sexp *list, uint32_t index, SexpKind kind,
                        const char *what) {
    const Sexp *item = sexp_item(context, list, index, what);
    if (!item || item->kind == kind)
        return item;
    diag_error(context, item->loc, "expected %s", what);
    return NULL;
}

static void report_clause(Context *context, const Sexp *list, const Sexp *clause,
                          const char *const *heads) {
    if (!*heads) {
        diag_error(context, clause->loc, "'%s' takes nothing more", sexp_head(list));
        return;
    }
    if (*sexp_head(clause))
        diag_error(context, clause->loc, "unknown clause '%s' in '%s'%s", sexp_head(clause),
                   sexp_head(list), spelling_hint_among(&context->arena, sexp_head(clause), heads));
    else
        diag_error(context, clause->loc, "expected a clause in parentheses");
    const char *known = *heads;
    while (*++heads)
        known = arena_printf(&context->arena, "%s, %s", known, *heads);
    diag_note(context, list->loc, "the clauses are: %s", known);
}

void sexp_check_clauses(Context *context, const Sexp *list, uint32_t first,
                        const char *const *heads) {
    for (uint32_t i = first; i < list->count; i++) {
        const char *const *head = heads;
        while (*head && !sexp_is(list->items[i], *head))
            head++;
        if (!*head)
            report_clause(context, list, list->items[i], heads);
    }
}

bool sexp_equal(const Sexp *a, const Sexp *b) {
    if (a->kind != b->kind || a->count != b->count || strcmp(a->text, b->text) != 0)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!sexp_equal(a->items[i], b->items[i]))
            return false;
    return true;
}
