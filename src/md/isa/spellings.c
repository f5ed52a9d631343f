/* spellings.c: gives aliases their templates, and each instruction the list of entries that can
 * stand for it: the assembler shortens by it, and the disassembler finds aliases in it. */
#include "md/isa/builder.h"

/* Whether each operand of `id` can be read back from the instruction. */
static bool is_reversible(const IsaBuilder *b, IsaId id, const IsaCandidate *candidate) {
    unsigned bound = 0;
    for (uint32_t i = 0; i < candidate->bindings.count; i++) {
        const IsaBinding *binding = &b->gen->isa_bindings.items[candidate->bindings.first + i];
        if (binding->kind == BIND_EXPRESSION)
            return false;
        if (binding->kind == BIND_OPERAND)
            bound |= 1U << binding->value.number;
    }
    return bound == isa_low_mask(entry_at(b, id)->operand_count);
}

/* False if the template is not one instruction of which `id` is a spelling. */
static bool add_spellings(IsaBuilder *b, IsaId id, uint32_t template) {
    const Generator *gen = b->gen;
    IsaRange lines = gen->isa_templates.items[template];
    if (lines.count != 1)
        return false;
    IsaRange candidates = gen->isa_lines.items[lines.first].candidates;
    bool is_spelling = false;
    for (uint32_t i = candidates.first; i < candidates.first + candidates.count; i++) {
        const IsaCandidate *candidate = &gen->isa_candidates.items[i];
        const IsaEntry *base = entry_at(b, candidate->entry), *own = entry_at(b, id);
        if (base->kind != ISA_INSTRUCTION || !is_reversible(b, id, candidate) ||
            (own->kind == ISA_INSTRUCTION && own->size >= base->size))
            continue;
        VEC_PUSH(b->arena, &b->entries.items[candidate->entry].spellings, (IsaSpelling){id, i});
        is_spelling = true;
    }
    return is_spelling;
}

static uint32_t read_template(IsaBuilder *b, IsaId id, const Sexp *string) {
    const char *text = template_text(b, b->entries.items[id].draft, string);
    uint32_t template = template_of_entry(b, id, text, string->loc);
    if (template && !add_spellings(b, id, template) && entry_at(b, id)->words.count)
        diag_error(b->context, string->loc,
                   "a short form stands for one real instruction, which takes each of its operands "
                   "as it is");
    return template;
}

static void read_alias(IsaBuilder *b, IsaId id) {
    const Sexp *directive = b->entries.items[id].directive;
    entry_at(b, id)->template = read_template(b, id, directive->items[2]);
    const Sexp *also = sexp_find(directive, "also");
    for (uint32_t i = 1; also && i < also->count; i++)
        if (sexp_expect(b->context, also, i, SEXP_STRING, "a template in quotes"))
            read_template(b, id, also->items[i]);
}

static bool has_longer_namesake(const IsaBuilder *b, const IsaEntry *entry) {
    VEC_FOR_EACH (other, &b->gen->isa_entries)
        if (other->mnemonic == entry->mnemonic && other->size > entry->size)
            return true;
    return false;
}

static void store_spellings(IsaBuilder *b, IsaId id) {
    Generator *gen = b->gen;
    uint32_t first = gen->isa_spellings.count;
    unsigned end = entry_at(b, id)->size + 1U;
    /* The last round takes the aliases, whose size is 0. */
    for (unsigned size = 1; size <= end; size++)
        VEC_FOR_EACH (spelling, &b->entries.items[id].spellings)
            if (entry_at(b, spelling->entry)->size == size % end)
                VEC_PUSH(b->arena, &gen->isa_spellings, *spelling);
    entry_at(b, id)->spellings = (IsaRange){first, gen->isa_spellings.count - first};
}

void spellings_build(IsaBuilder *b) {
    for (uint32_t id = 1; id < b->entries.count; id++) {
        const IsaEntry *entry = entry_at(b, id);
        if (unsound_is_aside(b->grammar, b->entries.items[id].directive))
            continue;
        if (entry->kind == ISA_ALIAS)
            read_alias(b, (IsaId)id);
        else if (entry->words.count && has_longer_namesake(b, entry))
            add_spellings(b, (IsaId)id,
                          template_of_entry(b, (IsaId)id, text_at(b, entry->syntax), NO_LOC));
    }
    for (uint32_t id = 1; id < b->entries.count; id++)
        store_spellings(b, (IsaId)id);
}
