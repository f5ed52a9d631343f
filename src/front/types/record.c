/* record.c: where the members of a struct or union go, and finding them by name.
 *
 * The layout is System V's: a bit-field takes the next free bits unless it would then span more
 * alignment units of its declared type than that type does. */
#include "front/types/type.h"

typedef struct {
    unsigned unit_bits;
    uint32_t pack, align;
    bool packs_bit_fields;
    Bits next_bit, end_bit;
} Placer;

static uint32_t capped(const Placer *placer, uint32_t align) {
    return placer->pack && placer->pack < align ? placer->pack : align;
}

static void align_next(Placer *placer, uint32_t align) {
    placer->next_bit += -placer->next_bit & ((uint64_t)align * placer->unit_bits - 1);
}

static uint32_t member_align(const Placer *placer, const Member *member) {
    uint32_t natural = member->is_packed ? 1 : member->type->align;
    return capped(placer, member->align > natural ? member->align : natural);
}

static bool spans_too_much(const Placer *placer, const Member *member) {
    uint64_t align_bits = (uint64_t)member->type->align * placer->unit_bits;
    uint64_t spanned = type_round_up(placer->next_bit % align_bits + member->bit_width, align_bits);
    return spanned > member->type->size * placer->unit_bits;
}

static void align_bit_field(Placer *placer, const Member *member) {
    if (member->align)
        align_next(placer, capped(placer, member->align));
    bool is_tight = member->is_packed || placer->pack || placer->packs_bit_fields;
    if (member->bit_width == 0 || (!is_tight && spans_too_much(placer, member)))
        align_next(placer, member->type->align);
}

static void place(Placer *placer, Member *member) {
    uint32_t align = member_align(placer, member);
    if (member->is_bit_field)
        align_bit_field(placer, member);
    else
        align_next(placer, align);
    member->align = align;
    member->offset = placer->next_bit / placer->unit_bits;
    member->bit_offset = placer->next_bit % placer->unit_bits;
    placer->next_bit +=
        member->is_bit_field ? member->bit_width : (Bits)member->type->size * placer->unit_bits;
    if (placer->next_bit > placer->end_bit)
        placer->end_bit = placer->next_bit;
    if ((member->name || !member->is_bit_field) && align > placer->align)
        placer->align = align;
}

/* Adjacent bit-fields are one memory location, which reaches to whatever follows them. */
static void mark_regions(Type *record) {
    Member *members = record->tag->members;
    uint32_t count = record->tag->member_count;
    for (uint32_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && members[end].bit_width;)
            end++;
        bool is_bounded = end < count && record->kind == TYPE_STRUCT;
        for (uint32_t i = first; i < end; i++) {
            members[i].region_start = members[first].offset;
            members[i].region_end = is_bounded ? members[end].offset : record->size;
        }
    }
}

static void inherit_from_member(Type *record, const Type *type) {
    if (type->depth >= record->depth)
        record->depth = type->depth + 1;
    if (type->qualifiers & QUAL_CONST || (type->tag && type->tag->has_const_member))
        record->tag->has_const_member = true;
}

bool record_lay_out(Types *types, Type *record, uint32_t align, uint32_t pack) {
    Placer placer = {.unit_bits = types->layout->unit_bits,
                     .pack = pack,
                     .packs_bit_fields = types->layout->packs_bit_fields,
                     .align = align ? align : 1};
    for (uint32_t i = 0; i < record->tag->member_count; i++) {
        Member *member = &record->tag->members[i];
        if (record->kind == TYPE_UNION)
            placer.next_bit = 0;
        if (placer.next_bit / placer.unit_bits + member->type->size > type_size_limit(types))
            return false;
        place(&placer, member);
        inherit_from_member(record, member->type);
    }
    uint64_t units = (placer.end_bit + placer.unit_bits - 1) / placer.unit_bits;
    type_complete_record(record, type_round_up(units, placer.align), placer.align);
    mark_regions(record);
    return true;
}

static Name index_names(Types *types, const Tag *tag, const Member *member, uint32_t index) {
    if (member->name) {
        uint64_t key = map_pair(tag->id, member->name);
        if (map_get(&types->member_of_name, key))
            return member->name;
        map_put(types->arena, &types->member_of_name, key, index + 1);
    } else if (!member->is_bit_field) {
        const Tag *inner = member->type->tag;
        for (uint32_t i = 0; i < inner->member_count; i++) {
            Name taken = index_names(types, tag, &inner->members[i], index);
            if (taken)
                return taken;
        }
    }
    return NO_NAME;
}

Name record_index_member(Types *types, const Tag *tag, uint32_t index) {
    return index_names(types, tag, &tag->members[index], index);
}

const Member *record_find(const Types *types, const Tag *tag, Name name) {
    uint32_t found = map_get(&types->member_of_name, map_pair(tag->id, name));
    return found ? &tag->members[found - 1] : NULL;
}
