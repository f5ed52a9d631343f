/* repeat.c: the code of templates and statements that have been assembled before.
 *
 * A template may have one address that is not known. What it then made can be made again for any
 * other, if that address went unchanged into its fixups, or into a branch at its end. */
#include "bin/as/assembler.h"

/* How far the assembler has come. */
typedef struct {
    uint32_t octets, fixups, pieces, symbols, errors;
    Position position;
} Progress;

typedef struct KeptCode {
    uint32_t section, start; /* where it was first written */
    uint32_t offset;         /* the same, in its piece */
    uint16_t length, flags;
    IsaRange fixups;
    uint32_t key_count;
    const uint32_t *key_words;
    const Branch *branch; /* or null */
} KeptCode;

static Progress progress_of(const Assembler *as) {
    return (Progress){current_section(as)->octets.count,
                      as->fixups.count,
                      as->pieces.count,
                      as->symbols.count,
                      as->error_count,
                      section_position(as)};
}

static uint64_t hash_key(const AsKey *key) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < key->count; i++)
        hash = (hash + key->words[i]) * 0x9e3779b97f4a7c15;
    return hash;
}

static bool is_address(IsaValue value, IsaValue address) {
    return address.term && value.term == address.term && value.number == address.number;
}

static bool can_repeat(const Assembler *as, Progress before, IsaValue address) {
    /* The template's own mention of a symbol could be taken for its argument. */
    if (address.term && symbol_at(as, as->terms.terms.items[address.term].id)->is_named_by_text)
        return false;
    if (as->symbols.count != before.symbols || as->error_count != before.errors ||
        current_section(as)->octets.count - before.octets > UINT16_MAX)
        return false;
    if (as->pieces.items[before.position.piece].skip_end >
        before.position.offset * current_unit(as))
        return false;
    for (uint32_t i = before.fixups; i < as->fixups.count; i++)
        if (!is_address(as->fixups.items[i].value, address))
            return false;
    const Tail *tail = as->pieces.items[before.position.piece].tail;
    return !tail || (tail->branch && is_address(tail->value, address) &&
                     as->pieces.count == before.pieces + 1 && section_position(as).offset == 0);
}

static void keep(Assembler *as, Progress before, const AsKey *key) {
    if (!can_repeat(as, before, key->address))
        return;
    const Tail *tail = as->pieces.items[before.position.piece].tail;
    KeptCode kept = {.section = as->section.current,
                     .start = before.octets,
                     .offset = before.position.offset,
                     .length = (uint16_t)(current_section(as)->octets.count - before.octets),
                     .flags = as->flags,
                     .fixups = {before.fixups, as->fixups.count - before.fixups},
                     .key_count = key->count,
                     .key_words =
                         arena_copy(as->arena, key->words, key->count * sizeof *key->words),
                     .branch = tail ? tail->branch : NULL};
    VEC_PUSH(as->arena, &as->kept_code, kept);
    map_put(as->arena, &as->kept_of_key, hash_key(key), as->kept_code.count);
}

void as_keep_template(Assembler *as, uint32_t template, const IsaInst *source, const AsKey *key) {
    Progress before = progress_of(as);
    as_template(as, template, source);
    keep(as, before, key);
}

uint32_t as_find_kept(const Assembler *as, const AsKey *key) {
    uint32_t number = map_get(&as->kept_of_key, hash_key(key));
    const KeptCode *kept = number ? &as->kept_code.items[number - 1] : NULL;
    bool is_same = kept && kept->flags == as->flags && kept->key_count == key->count &&
                   memcmp(kept->key_words, key->words, key->count * sizeof *key->words) == 0;
    return is_same ? number : 0;
}

void as_repeat_kept(Assembler *as, uint32_t number, IsaValue address) {
    const KeptCode *kept = &as->kept_code.items[number - 1];
    for (uint32_t i = 0; i < kept->fixups.count; i++) {
        Fixup fixup = as->fixups.items[kept->fixups.first + i];
        fixup.position.offset -= kept->offset;
        fixup.loc = as->loc;
        fixup.value = address;
        code_add_fixup(as, fixup);
    }
    if (kept->length) {
        uint8_t *octets = section_extend(as, kept->length);
        memcpy(octets, as->sections.items[kept->section].octets.items + kept->start, kept->length);
    }
    if (kept->branch)
        section_add_tail(
            as,
            &(Tail){.kind = TAIL_BRANCH, .loc = as->loc, .value = address, .branch = kept->branch});
}

/* False if the statement is too long. */
static bool pack_statement(const char *text, AsKey *key) {
    size_t length = (size_t)((const char *)rawmemchr(text, '\n') - text);
    *key = (AsKey){.count = (uint32_t)(length / sizeof *key->words) + 2, .words = {AS_KEY_OF_TEXT}};
    if (key->count > AS_KEY_WORDS)
        return false;
    memcpy(key->words + 1, text, length);
    return true;
}

void repeat_or_read_instruction(Assembler *as) {
    AsKey key;
    bool has_key = pack_statement(as->at, &key) && current_unit(as) == isa_unit_octets(as->target);
    uint32_t kept = has_key ? as_find_kept(as, &key) : 0;
    if (kept) {
        as_repeat_kept(as, kept, key.address);
        return;
    }
    Progress before = progress_of(as);
    uint32_t names_read = as->names_read;
    instruction_read(as);
    /* A symbol may have another value next time. */
    if (has_key && as->names_read == names_read)
        keep(as, before, &key);
}
