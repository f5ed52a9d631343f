/* shortenings.c: an instruction whose far form is one other instruction can take that one's place
 * again, once the linker knows that it reaches. */
#include "md/isa/builder.h"

/* An instruction whose one operand is a label. */
typedef struct {
    IsaCode code;
    const IsaOperand *operand;
    const IsaField *field; /* null unless it starts in the first word */
} Jump;

static Jump jump_of(IsaBuilder *b, IsaId id) {
    const Target *target = isa_view(b);
    const IsaEntry *entry = entry_at(b, id);
    Jump jump = {0};
    if (entry->kind != ISA_INSTRUCTION || !entry->words.count || entry->condition ||
        entry->operand_count != 1 || isa_operand(target, entry, 0)->kind != TYPE_IMMEDIATE)
        return jump;
    IsaInst inst = {.entry = id, .arg_count = 1};
    IsaLayout layout;
    IsaField shape = {.operand = operand_id(b, id, 0)};
    isa_lay_out(target, &inst, &layout);
    isa_encode(target, &layout, &inst, (uint64_t[ISA_MAX_ARGS]){0}, &jump.code);
    jump.operand = isa_operand(target, entry, 0);
    if (isa_field_shape(&layout, &jump.code, 0, &shape) == 0)
        jump.field = isa_find_field(target, &shape);
    return jump;
}

static IsaId far_form_of(const IsaBuilder *b, IsaId id) {
    const Generator *gen = b->gen;
    IsaRange lines = gen->isa_templates.items[entry_at(b, id)->template];
    if (lines.count != 1 || gen->isa_lines.items[lines.first].candidates.count != 1)
        return 0;
    const IsaCandidate *only =
        &gen->isa_candidates.items[gen->isa_lines.items[lines.first].candidates.first];
    bool passes_label = only->bindings.count == 1 &&
                        gen->isa_bindings.items[only->bindings.first].kind == BIND_OPERAND;
    return passes_label ? only->entry : 0;
}

/* What the assembler takes off the addend of a field that counts from the instruction's end. */
static int addend_bias(const Jump *jump) {
    return jump->operand->base == ISA_FROM_NEXT ? (int)jump->code.size : 0;
}

static void add_shortening(IsaBuilder *b, const Jump *far, const Jump *near) {
    Generator *gen = b->gen;
    IsaShortening shortening = {.relocation = near->field->relocation,
                                .addend = (int8_t)(addend_bias(far) - addend_bias(near)),
                                .long_size = (uint8_t)far->code.size,
                                .short_size = (uint8_t)near->code.size};
    unsigned unit = isa_unit_octets(&b->view);
    memcpy(shortening.long_octets, far->code.octets, (size_t)far->code.size * unit);
    memcpy(shortening.short_octets, near->code.octets, (size_t)near->code.size * unit);
    IsaRange *range = &gen->isa_relocations.items[far->field->relocation].shortenings;
    if (range->count++ == 0)
        range->first = gen->isa_shortenings.count;
    VEC_PUSH(b->arena, &gen->isa_shortenings, shortening);
}

static void derive_for(IsaBuilder *b, uint32_t relocation) {
    for (uint32_t id = 1; id < b->entries.count; id++) {
        Jump near = jump_of(b, (IsaId)id);
        Jump far = near.field ? jump_of(b, far_form_of(b, (IsaId)id)) : (Jump){0};
        if (far.field && far.field->relocation == relocation && near.code.size < far.code.size &&
            b->gen->isa_relocations.items[near.field->relocation].number != ISA_UNNUMBERED)
            add_shortening(b, &far, &near);
    }
}

void shortenings_derive(IsaBuilder *b) {
    const Sexp *linker = gen_find_directive(b->gen, "define_linker");
    const Sexp *clause = linker ? sexp_find(linker, "shorten_calls") : NULL;
    for (uint32_t i = 0; clause && i < b->gen->isa_relocations.count; i++)
        derive_for(b, i);
    if (clause && !b->gen->isa_shortenings.count)
        diag_error(b->context, clause->loc,
                   "no jump or call has a (far ...) that is one longer instruction");
}
