/* decoding.c: checks that each encoding tells its operands and is told from the others, and files
 * it under the bits that it may start with. */
#include "md/isa/builder.h"

enum { COMPARED_OCTETS = 16 };

/* What all the bit patterns of an entry have in common, in the order of memory. */
typedef struct {
    IsaBuilder *b;
    IsaId id;
    SourceLoc loc;
    unsigned layout_count;
    unsigned constants; /* how many bits are fixed, at the least */
    bool is_restricted; /* some values of its fields stand for nothing */
    uint8_t bits[COMPARED_OCTETS], mask[COMPARED_OCTETS];
} Summary;

static bool tells_registers_apart(const Target *target, const IsaOperand *operand, uint64_t known) {
    FOR_EACH_REG (reg, operand->registers)
        FOR_EACH_REG (other, operand->registers)
            if (other < reg && !((isa_register_field(target, operand, reg) ^
                                  isa_register_field(target, operand, other)) &
                                 known))
                return false;
    return true;
}

static bool check_operand(Summary *s, const IsaOperand *operand, uint64_t known) {
    const Target *target = &s->b->view;
    const char *name = target_text(target, operand->name);
    uint64_t missing = isa_low_mask(operand->width) & ~known;
    if (operand->kind == TYPE_IMMEDIATE && missing) {
        diag_error(s->b->context, s->loc, "the encoding lacks bit %d of operand '%s'",
                   63 - __builtin_clzll(missing), name);
        return false;
    }
    if (operand->kind == TYPE_REGISTER && !tells_registers_apart(target, operand, known)) {
        diag_error(s->b->context, s->loc,
                   "the encoding has too few bits of operand '%s' to tell its registers apart",
                   name);
        return false;
    }
    s->is_restricted |=
        operand->has_exception ||
        (operand->kind == TYPE_REGISTER && (uint64_t)regset_count(operand->registers) - 1 <
                                               isa_low_mask((unsigned)__builtin_popcountll(known)));
    return true;
}

static bool check_operands(Summary *s, const IsaInst *inst, const IsaLayout *layout) {
    uint64_t known[ISA_MAX_ARGS] = {0};
    unsigned slice_counts[ISA_MAX_ARGS] = {0};
    for (unsigned i = 0; i < layout->slice_count; i++) {
        __auto_type slice = layout->slices[i];
        uint64_t mask = isa_low_mask(slice.width) << slice.from;
        s->is_restricted |= (known[slice.arg] & mask) != 0;
        known[slice.arg] |= mask;
        if (++slice_counts[slice.arg] > ISA_MAX_FIELD_SLICES) {
            diag_error(s->b->context, s->loc, "a field is in at most %d slices",
                       ISA_MAX_FIELD_SLICES);
            return false;
        }
    }
    uint16_t ids[ISA_MAX_ARGS];
    isa_arg_operands(&s->b->view, inst, ids);
    for (unsigned i = 0; i < inst->arg_count; i++)
        if (!check_operand(s, &s->b->view.isa_operands[ids[i]], known[i]))
            return false;
    return true;
}

static bool has_whole_words(const Summary *s, const IsaLayout *layout) {
    unsigned bits = 0;
    for (unsigned i = 0; i < layout->word_count; i++) {
        if (layout->words[i].width % s->b->gen->machine.code_unit_bits)
            return false;
        bits += layout->words[i].width;
    }
    return bits > 0 && bits <= ISA_MAX_OCTETS * 8;
}

static void merge_constants(Summary *s, const IsaLayout *layout) {
    const Target *target = &s->b->view;
    uint8_t bits[ISA_MAX_OCTETS] = {0}, mask[ISA_MAX_OCTETS] = {0};
    unsigned length = 0, constants = 0;
    bool has_moved = false; /* by a word that may be left out */
    for (unsigned i = 0; i < layout->word_count; i++) {
        __auto_type word = &layout->words[i];
        has_moved |= word->is_optional;
        if (word->is_optional)
            continue;
        isa_store(target, bits + length, word->width / 8, word->bits);
        isa_store(target, mask + length, word->width / 8, has_moved ? 0 : word->mask);
        length += word->width / 8;
        constants += (unsigned)__builtin_popcountll(word->mask);
    }
    bool is_first = s->layout_count++ == 0;
    for (unsigned i = 0; i < COMPARED_OCTETS; i++) {
        s->mask[i] = is_first ? mask[i] : s->mask[i] & mask[i] & ~(s->bits[i] ^ bits[i]);
        s->bits[i] = bits[i];
    }
    IsaEntry *entry = entry_at(s->b, s->id);
    unsigned size = length / isa_unit_octets(target);
    entry->size = (uint8_t)(is_first || size < entry->size ? size : entry->size);
    s->constants = is_first || constants < s->constants ? constants : s->constants;
    s->is_restricted |= has_moved || !is_first;
}

/* True stops at the first error. */
static bool summarize_cases(void *user, IsaInst *inst) {
    Summary *s = user;
    IsaLayout layout;
    if (!isa_lay_out(&s->b->view, inst, &layout) || !has_whole_words(s, &layout)) {
        diag_error(
            s->b->context, s->loc,
            "with some cases, this is not 1 to %d words of whole units and %d octets at most",
            ISA_MAX_WORDS, ISA_MAX_OCTETS);
        return true;
    }
    merge_constants(s, &layout);
    return !check_operands(s, inst, &layout);
}

static bool is_ambiguous(const IsaBuilder *b, const Summary *x, const Summary *y) {
    bool x_has_more = false, y_has_more = false;
    for (unsigned i = 0; i < COMPARED_OCTETS; i++) {
        if ((x->bits[i] ^ y->bits[i]) & x->mask[i] & y->mask[i])
            return false;
        x_has_more |= (x->mask[i] & ~y->mask[i]) != 0;
        y_has_more |= (y->mask[i] & ~x->mask[i]) != 0;
    }
    const IsaEntry *first = entry_at(b, x->id), *second = entry_at(b, y->id);
    return x_has_more == y_has_more && !x->is_restricted && !y->is_restricted &&
           first->condition == second->condition && first->syntax != second->syntax;
}

static const char *shown_syntax(const IsaBuilder *b, const Summary *s) {
    return b->entries.items[s->id].directive->items[1]->text;
}

static bool check_overlaps(IsaBuilder *b, const Summary *earlier, const Summary *s) {
    for (; earlier != s; earlier++) {
        if (!is_ambiguous(b, earlier, s))
            continue;
        diag_error(b->context, s->loc, "the encoding of '%s' overlaps that of '%s'",
                   shown_syntax(b, s), shown_syntax(b, earlier));
        diag_note(b->context, earlier->loc, "which is here");
        return false;
    }
    return true;
}

static int by_specificity(const void *a, const void *b) {
    const Summary *x = a, *y = b;
    if (x->constants != y->constants)
        return x->constants > y->constants ? -1 : 1;
    return x->is_restricted != y->is_restricted ? y->is_restricted - x->is_restricted
                                                : x->id - y->id;
}

static uint8_t window_of(const IsaBuilder *b, const uint8_t *octets, unsigned shift) {
    return (uint8_t)(isa_load(&b->view, octets, isa_unit_octets(&b->view)) >> shift);
}

static unsigned best_shift(const IsaBuilder *b, const Summary *summaries, uint32_t count) {
    unsigned best = 0, best_constants = 0;
    for (unsigned shift = 0; shift + 8 <= b->gen->machine.code_unit_bits; shift++) {
        unsigned constants = 0;
        for (uint32_t i = 0; i < count; i++)
            constants += (unsigned)__builtin_popcount(window_of(b, summaries[i].mask, shift));
        if (constants > best_constants) {
            best = shift;
            best_constants = constants;
        }
    }
    return best;
}

/* The last bucket, or an earlier one with the same entries. Prefixes make many alike. */
static IsaRange share_bucket(Generator *gen, unsigned bucket, uint32_t first) {
    const IsaId *order = gen->isa_decode_order.items;
    uint32_t count = gen->isa_decode_order.count - first;
    for (unsigned i = 0; count && i < bucket; i++) {
        IsaRange other = gen->machine.isa.buckets[i];
        if (other.count == count &&
            !memcmp(order + other.first, order + first, count * sizeof *order)) {
            gen->isa_decode_order.count = first;
            return other;
        }
    }
    return (IsaRange){first, count};
}

static void fill_buckets(IsaBuilder *b, const Summary *summaries, uint32_t count) {
    Generator *gen = b->gen;
    Isa *isa = &gen->machine.isa;
    unsigned shift = isa->bucket_shift = (uint8_t)best_shift(b, summaries, count);
    for (unsigned bucket = 0; bucket < ISA_BUCKETS; bucket++) {
        uint32_t first = gen->isa_decode_order.count;
        for (const Summary *s = summaries; s != summaries + count; s++)
            if (!((bucket ^ window_of(b, s->bits, shift)) & window_of(b, s->mask, shift)))
                VEC_PUSH(b->arena, &gen->isa_decode_order, s->id);
        isa->buckets[bucket] = share_bucket(gen, bucket, first);
    }
}

void decoding_build(IsaBuilder *b) {
    const Target *target = isa_view(b);
    Summary *summaries = ARENA_ARRAY(b->arena, Summary, b->entries.count);
    uint32_t count = 0;
    SourceLoc failed = NO_LOC;
    for (uint32_t id = 1; id < b->entries.count; id++) {
        if (!entry_at(b, id)->words.count)
            continue;
        Summary *s = &summaries[count];
        SourceLoc loc = sexp_find(b->entries.items[id].directive, "encoding")->loc;
        *s = (Summary){.b = b, .id = (IsaId)id, .loc = loc};
        if (loc == failed ||
            isa_for_each_case(target, &(IsaInst){.entry = s->id}, summarize_cases, s) ||
            !check_overlaps(b, summaries, s))
            failed = loc;
        else
            count++;
    }
    qsort(summaries, count, sizeof *summaries, by_specificity);
    fill_buckets(b, summaries, count);
}
