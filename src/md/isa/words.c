/* words.c: reads (encoding ...) and (part ...) into words of constants and slices. */
#include "md/isa/builder.h"

#include <inttypes.h>

/* An item of a word. Its slice counts unless it is a constant. */
typedef struct {
    IsaSlice slice;
    unsigned width;
    bool is_constant;
    uint64_t bits;
    SourceLoc odd_case; /* of a part: the first case in which it has another width */
    bool has_words;     /* of a part */
} Item;

static int find_part(const OperandInfo *choice, const char *name) {
    for (uint32_t i = 0; i < choice->parts.count; i++)
        if (strcmp(choice->parts.items[i].name, name) == 0)
            return (int)i;
    return -1;
}

static bool resolve_part(IsaBuilder *b, const OperandInfo *choice, const Sexp *name,
                         const char *part, Item *item) {
    int index = find_part(choice, part);
    if (index < 0) {
        Spelling search = spelling_start(part);
        VEC_FOR_EACH (known, &choice->parts)
            spelling_consider(&search, known->name);
        diag_error(b->context, name->loc, "no case of '%s' has %s%s", choice->decl->name,
                   *part ? arena_printf(b->arena, "a part '%s'", part) : "an encoding",
                   *part ? spelling_hint(b->arena, &search) : "");
        return false;
    }
    item->slice.part = (uint8_t)index;
    item->width = choice->parts.items[index].width;
    item->odd_case = choice->parts.items[index].odd_case;
    item->has_words = choice->parts.items[index].has_words;
    return true;
}

/* `rd`, `source` or `address.imm`. A part of no one width gets the width 0. */
static bool resolve_name(IsaBuilder *b, IsaId id, const Sexp *name, Item *item) {
    size_t length = strcspn(name->text, ".");
    const char *own = arena_strndup(b->arena, name->text, length);
    int index = draft_find_operand(b->entries.items[id].draft, own);
    if (name->kind != SEXP_NAME || index < 0 || index >= entry_at(b, id)->operand_count) {
        diag_error(b->context, name->loc, "'%s' is no operand of the syntax", own);
        return false;
    }
    const OperandInfo *operand = &b->operands[operand_id(b, id, (unsigned)index)];
    *item = (Item){.slice.operand = (uint8_t)index, .width = operand->decl->width};
    if (operand->decl->kind == TYPE_CHOICE)
        return resolve_part(b, operand, name, name->text + length + (name->text[length] != 0),
                            item);
    if (operand->decl->is_irregular) {
        diag_error(
            b->context, operand->decl->loc,
            "to be encoded, '%s' must be (pc) or (here), plus a number, plus (field) times a "
            "power of two",
            own);
        return false;
    }
    const char *problem = name->text[length] ? "is no choice, so it has no parts"
                          : !item->width     ? "is declared with no width"
                                             : NULL;
    if (problem)
        diag_error(b->context, name->loc, "operand '%s' %s", own, problem);
    return !problem;
}

static bool read_field(IsaBuilder *b, IsaId id, const Sexp *name, Item *item) {
    if (!resolve_name(b, id, name, item))
        return false;
    if (!item->width)
        diag_error(b->context, item->odd_case ? item->odd_case : name->loc,
                   "'%s' differs in width from case to case, so it cannot be inside a word",
                   name->text);
    return item->width != 0;
}

static bool read_slice(IsaBuilder *b, IsaId id, const Sexp *list, Item *item) {
    if (!sexp_item(b->context, list, 2, "the number of a bit"))
        return false;
    if (list->items[1]->kind == SEXP_INT)
        *item = (Item){.width = 64, .is_constant = true, .bits = (uint64_t)list->items[1]->value};
    else if (!read_field(b, id, list->items[1], item))
        return false;
    uint32_t errors = diag_error_count(b->context);
    int64_t high = gen_integer(b->gen, list, 2, 0, item->width - 1);
    if (errors != diag_error_count(b->context))
        return false;
    int64_t low = list->count > 3 ? gen_integer(b->gen, list, 3, 0, high) : high;
    item->slice.from = (uint8_t)low;
    item->width = (unsigned)(high - low + 1);
    item->bits = item->bits >> low & isa_low_mask(item->width);
    return errors == diag_error_count(b->context);
}

static bool read_binary(IsaBuilder *b, const Sexp *string, Item *item) {
    size_t width = strlen(string->text);
    if (width == 0 || width > 64 || strspn(string->text, "01") != width) {
        diag_error(b->context, string->loc, "expected 1 to 64 binary digits");
        return false;
    }
    *item = (Item){
        .width = (unsigned)width, .is_constant = true, .bits = strtoull(string->text, NULL, 2)};
    return true;
}

static bool read_constant(IsaBuilder *b, const Sexp *pair, Item *item) {
    if (pair->kind != SEXP_LIST || pair->count != 2 || pair->items[0]->kind != SEXP_INT) {
        diag_error(b->context, pair->loc,
                   "expected an operand, (VALUE WIDTH), binary digits in quotes or (bits ...)%s",
                   shorthands_hint(b, pair));
        return false;
    }
    unsigned width = (unsigned)gen_integer(b->gen, pair, 1, 1, 64);
    int64_t value = pair->items[0]->value;
    *item =
        (Item){.width = width, .is_constant = true, .bits = (uint64_t)value & isa_low_mask(width)};
    if (!isa_check_data(value, width, b->arena))
        return true;
    diag_error(b->context, pair->loc, "%" PRId64 " doesn't fit in %u bits", value, width);
    return false;
}

static bool read_item(IsaBuilder *b, IsaId id, const Sexp *x, Item *item) {
    if (x->kind == SEXP_NAME)
        return read_field(b, id, x, item);
    if (x->kind == SEXP_STRING)
        return read_binary(b, x, item);
    return sexp_is(x, "bits") ? read_slice(b, id, x, item) : read_constant(b, x, item);
}

static bool add_word(IsaBuilder *b, IsaId id, const Sexp *list, uint32_t first) {
    Item *items = ARENA_ARRAY(b->arena, Item, list->count);
    unsigned width = 0;
    for (uint32_t i = first; i < list->count; i++) {
        if (!read_item(b, id, list->items[i], &items[i]))
            return false;
        width += items[i].width;
    }
    unsigned unit = b->gen->machine.code_unit_bits;
    bool is_whole = list->kind == SEXP_VECTOR || entry_at(b, id)->kind != ISA_CASE;
    if (width == 0 || width > 64 || (is_whole && width % unit)) {
        diag_error(b->context, list->loc,
                   "these fields add up to %u bits, but a word has a multiple of %u, up to 64",
                   width, unit);
        return false;
    }
    IsaWord word = {.slices.first = b->gen->isa_slices.count, .width = (uint8_t)width};
    for (uint32_t i = first; i < list->count; i++) {
        Item *item = &items[i];
        width -= item->width;
        if (item->is_constant) {
            word.bits |= item->bits << width;
            word.mask |= isa_low_mask(item->width) << width;
            continue;
        }
        item->slice.width = (uint8_t)item->width;
        item->slice.at = (uint8_t)width;
        VEC_PUSH(b->arena, &b->gen->isa_slices, item->slice);
        word.slices.count++;
    }
    VEC_PUSH(b->arena, &b->gen->isa_words, word);
    return true;
}

static void add_unit(IsaBuilder *b, const Sexp *list, uint32_t index) {
    uint8_t width = (uint8_t)b->gen->machine.code_unit_bits;
    uint64_t mask = isa_low_mask(width);
    uint64_t bits = (uint64_t)gen_integer(b->gen, list, index, 0, (int64_t)(mask & INT64_MAX));
    VEC_PUSH(b->arena, &b->gen->isa_words, (IsaWord){.bits = bits, .mask = mask, .width = width});
}

static void read_keepers(IsaBuilder *b, const Sexp *clause, IsaWord *word) {
    const Sexp *name = sexp_item(b->context, clause, 1, "an operand");
    const OperandDecl *decl = name ? operand_find(b->grammar, name->text) : NULL;
    if (decl && decl->kind == TYPE_REGISTER) {
        word->keeping_operand = operand_id_of(b, decl);
        word->keeping_mode = gen_mode_item(b->gen, clause, 2);
    } else if (name) {
        diag_error(b->context, name->loc, "expected the name of a register operand");
    }
}

/* Its constants may settle already whether it is there. */
static void add_optional(IsaBuilder *b, IsaId id, const Sexp *list) {
    sexp_check_clauses(b->context, list, 2, (const char *[]){"unless", "kept_by", NULL});
    if (!add_word(b, id, list->items[1], 0))
        return;
    IsaWord *word = &VEC_LAST(&b->gen->isa_words);
    const Sexp *unless = sexp_find(list, "unless"), *keepers = sexp_find(list, "kept_by");
    word->idle_bits = unless ? (uint64_t)gen_integer(b->gen, unless, 1, 0, INT64_MAX) : word->bits;
    if ((word->idle_bits & word->mask) != word->bits)
        return;
    word->kind = ISA_WORD_OPTIONAL;
    if (keepers)
        read_keepers(b, keepers, word);
    if (word->slices.count == 0)
        b->gen->isa_words.count--;
}

static void add_splice(IsaBuilder *b, IsaId id, const Sexp *name) {
    Item item;
    if (!resolve_name(b, id, name, &item))
        return;
    if (b->operands[operand_id(b, id, item.slice.operand)].decl->kind != TYPE_CHOICE) {
        diag_error(b->context, name->loc, "between words, write [%s]", name->text);
        return;
    }
    VEC_PUSH(b->arena, &b->gen->isa_words,
             (IsaWord){.slices = {b->gen->isa_slices.count, 1}, .kind = ISA_WORD_SPLICE});
    VEC_PUSH(b->arena, &b->gen->isa_slices, item.slice);
}

static void add_between_words(IsaBuilder *b, IsaId id, const Sexp *list, uint32_t index) {
    const Sexp *x = list->items[index];
    if (x->kind == SEXP_VECTOR)
        add_word(b, id, x, 0);
    else if (x->kind == SEXP_INT)
        add_unit(b, list, index);
    else if (x->kind == SEXP_NAME)
        add_splice(b, id, x);
    else if (sexp_is(x, "optional") && x->count >= 2 && x->items[1]->kind == SEXP_VECTOR)
        add_optional(b, id, x);
    else
        diag_error(b->context, x->loc, "expected [a word], (optional [a word]) or a choice's part");
}

static bool names_words(IsaBuilder *b, IsaId id, const Sexp *name) {
    Item item;
    return name->kind == SEXP_NAME && strchr(name->text, '.') &&
           (!resolve_name(b, id, name, &item) || !item.width || item.has_words);
}

/* Whether the items are words, rather than the fields of one. */
static bool lists_words(IsaBuilder *b, IsaId id, const Sexp *clause, uint32_t first) {
    bool are_units = first < clause->count;
    for (uint32_t i = first; i < clause->count; i++) {
        if (clause->items[i]->kind == SEXP_VECTOR || sexp_is(clause->items[i], "optional"))
            return true;
        are_units &= clause->items[i]->kind == SEXP_INT;
    }
    /* A case may hand on a whole part of its own choice. */
    return are_units || (entry_at(b, id)->kind == ISA_CASE && clause->count == first + 1 &&
                         names_words(b, id, clause->items[first]));
}

IsaRange words_read(IsaBuilder *b, IsaId id, const Sexp *clause, uint32_t first) {
    uint32_t start = b->gen->isa_words.count;
    clause = shorthands_expand(b, clause);
    bool has_words = lists_words(b, id, clause, first);
    for (uint32_t i = first; has_words && i < clause->count; i++)
        add_between_words(b, id, clause, i);
    if (!has_words)
        add_word(b, id, clause, first);
    return (IsaRange){start, b->gen->isa_words.count - start};
}

typedef struct {
    IsaId id;
    unsigned part;
    IsaRange words;
} CasePart;

typedef VEC(CasePart) CasePartVec;

static CasePart case_part(IsaBuilder *b, OperandInfo *choice, IsaId id, const char *name,
                          IsaRange words) {
    const IsaWord *word = words.count == 1 ? &b->gen->isa_words.items[words.first] : NULL;
    unsigned width = word && word->kind == ISA_WORD ? word->width : 0;
    if (find_part(choice, name) < 0)
        VEC_PUSH(b->arena, &choice->parts, (PartInfo){.name = name, .width = width});
    unsigned index = (unsigned)find_part(choice, name);
    PartInfo *part = &choice->parts.items[index];
    if (part->width && part->width != width) {
        part->width = 0;
        part->odd_case = b->entries.items[id].directive->loc;
    }
    return (CasePart){id, index, words};
}

/* (part NAME ITEM...) */
static CasePart read_named_part(IsaBuilder *b, OperandInfo *choice, IsaId id, const Sexp *clause) {
    uint32_t errors = diag_error_count(b->context);
    CasePart part = case_part(b, choice, id, clause->items[1]->text, words_read(b, id, clause, 2));
    if (errors == diag_error_count(b->context) &&
        lists_words(b, id, shorthands_expand(b, clause), 2))
        choice->parts.items[part.part].has_words = true;
    return part;
}

/* The case's operands come first, so that a part which it names after one replaces it. */
static void read_case_parts(IsaBuilder *b, OperandInfo *choice, IsaId id, CasePartVec *found) {
    EntryInfo source = b->entries.items[id];
    for (unsigned i = 0; i < entry_at(b, id)->operand_count; i++) {
        const OperandDecl *decl = source.draft->operands[i].decl;
        if (!decl->width || decl->is_irregular)
            continue;
        Sexp *name = sexp_atom(b->arena, SEXP_NAME, source.directive->loc, decl->name);
        IsaRange words = words_read(b, id, sexp_group(b->arena, SEXP_LIST, name->loc, &name, 1), 0);
        VEC_PUSH(b->arena, found, case_part(b, choice, id, decl->name, words));
    }
    for (uint32_t i = 2; i < source.directive->count; i++) {
        const Sexp *clause = source.directive->items[i];
        if (sexp_is(clause, "encoding"))
            VEC_PUSH(b->arena, found, case_part(b, choice, id, "", words_read(b, id, clause, 1)));
        else if (sexp_is(clause, "part") &&
                 sexp_expect(b->context, clause, 1, SEXP_NAME, "the part's name"))
            VEC_PUSH(b->arena, found, read_named_part(b, choice, id, clause));
    }
}

static bool have_same_words(const Generator *gen, IsaRange a, IsaRange b) {
    for (uint32_t i = 0; i < a.count && a.count == b.count; i++) {
        const IsaWord *x = &gen->isa_words.items[a.first + i],
                      *y = &gen->isa_words.items[b.first + i];
        if (x->bits != y->bits || x->width != y->width)
            return false;
    }
    return a.count == b.count;
}

static bool have_same_parts(const IsaBuilder *b, const IsaEntry *x, const IsaEntry *y) {
    const IsaRange *parts = b->gen->isa_parts.items;
    for (uint32_t i = 0; i < x->parts.count; i++)
        if (!have_same_words(b->gen, parts[x->parts.first + i], parts[y->parts.first + i]))
            return false;
    return x->parts.count > 0;
}

/* Conditions that share their bits decode as the first. That suits only another spelling of it. */
static void check_cases_differ(IsaBuilder *b, IsaRange cases) {
    for (uint32_t id = cases.first; id < cases.first + cases.count; id++) {
        const Sexp *item = b->entries.items[id].directive;
        for (uint32_t earlier = cases.first; earlier < id; earlier++) {
            const Sexp *other = b->entries.items[earlier].directive;
            if (entry_at(b, id)->operand_count + entry_at(b, earlier)->operand_count == 0 &&
                have_same_parts(b, entry_at(b, id), entry_at(b, earlier)) &&
                !sexp_equal(item->items[1], other->items[1]))
                diag_error(b->context, item->loc, "case '%s' has the same bits as '%s'",
                           item->items[0]->text, other->items[0]->text);
        }
    }
}

void words_read_parts(IsaBuilder *b, uint16_t choice) {
    OperandInfo *info = &b->operands[choice];
    IsaRange cases = b->gen->isa_operands.items[choice].cases;
    CasePartVec found = {0};
    for (uint32_t id = cases.first; id < cases.first + cases.count; id++)
        read_case_parts(b, info, (IsaId)id, &found);
    for (uint32_t id = cases.first; id < cases.first + cases.count; id++) {
        entry_at(b, id)->parts = (IsaRange){b->gen->isa_parts.count, info->parts.count};
        for (uint32_t i = 0; i < info->parts.count; i++)
            VEC_PUSH(b->arena, &b->gen->isa_parts, (IsaRange){0});
    }
    VEC_FOR_EACH (part, &found)
        b->gen->isa_parts.items[entry_at(b, part->id)->parts.first + part->part] = part->words;
    check_cases_differ(b, cases);
}
