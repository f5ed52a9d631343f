/* constants.c: derives how to load any number or address, from two instructions and the
 * relocations that fill their immediates.
 *
 * One instruction makes a register from an immediate, and one combines a register with another.
 * Each pair of them, with each pair of relocations, is run on samples, and kept if it gives every
 * sample back. */
#include "base/buffer.h"
#include "md/grammar/builder.h"

#include <ctype.h>

/* An instruction, with a relocation for its immediate. */
typedef struct {
    const Draft *draft;
    const Rtx *value;
    unsigned result, source, immediate; /* operands; `source` may be NO_OPERAND */
    const char *spelling;               /* of the relocation, around operand 1 */
    const Sexp *relocation;
    const Rtx *part; /* the relocation's value, over operand 0 */
} Step;

typedef VEC(Step) StepVec;

static bool find_operands(Step *step) {
    const Draft *draft = step->draft;
    step->source = step->immediate = NO_OPERAND;
    for (unsigned i = 0; i < draft->operand_count; i++) {
        const DraftOperand *operand = &draft->operands[i];
        if (i == step->result)
            continue;
        if (!operand->decl || operand->role != ROLE_USE || operand->decl->kind == TYPE_CHOICE)
            return false;
        unsigned *slot = operand->decl->kind == TYPE_REGISTER ? &step->source : &step->immediate;
        if (*slot != NO_OPERAND)
            return false;
        *slot = i;
    }
    return step->immediate != NO_OPERAND;
}

/* "%hi(x)" names its parameter in the innermost parentheses. */
static bool read_relocation(GrammarBuilder *builder, const Sexp *directive, Step *step) {
    const char *syntax = directive->items[1]->text;
    const char *open = strrchr(syntax, '(');
    if (!open)
        return false;
    step->relocation = directive;
    size_t length = strcspn(open + 1, ")");
    if (length != 1)
        return false;
    step->spelling = arena_printf(builder->arena, "%s%.*s%%1%s", *syntax == '%' ? "%" : "",
                                  (int)(open + 1 - syntax), syntax, open + 1 + length);

    VEC_PUSH(builder->arena, &builder->operands,
             operand_new(builder, "x", directive->loc, TYPE_IMMEDIATE));
    DraftReader reader = {
        .builder = builder, .draft = draft_new(builder, directive->loc), .scope = ""};
    step->part = meaning_read_value(&reader, directive->items[3], step->value->mode);
    builder->operands.count--;
    return reader.draft->operand_count == 1;
}

/* One with a use, such as (got), is not about the value itself. */
bool constants_relocates(const Sexp *directive, const OperandDecl *decl) {
    if (!sexp_is(directive, "define_relocation") || directive->count != 4)
        return false;
    const Sexp *names = directive->items[2];
    for (uint32_t i = 0; names->kind == SEXP_VECTOR && i < names->count; i++)
        if (strcmp(names->items[i]->text, decl->name) == 0)
            return true;
    return strcmp(names->text, decl->name) == 0;
}

static StepVec find_steps(GrammarBuilder *builder) {
    StepVec steps = {0};
    VEC_FOR_EACH (draft, &builder->plain_values) {
        const Rtx *set = (*draft)->meaning->kids[0];
        Step step = {.draft = *draft, .value = set->kids[1], .result = set->kids[0]->id};
        if (!find_operands(&step))
            continue;
        VEC_FOR_EACH (directive, &builder->gen->directives)
            if (!unsound_is_aside(builder, *directive) &&
                constants_relocates(*directive, step.draft->operands[step.immediate].decl) &&
                read_relocation(builder, *directive, &step))
                VEC_PUSH(builder->arena, &steps, step);
    }
    return steps;
}

static bool run_step(const GrammarBuilder *builder, const Step *step, Bits wanted, Bits *reg) {
    State state = {.operands = {wanted}};
    Bits part;
    if (!meaning_evaluate(builder, step->part, &state, &part))
        return false;
    const OperandType *type = &step->draft->operands[step->immediate].decl->immediate;
    if (!operand_type_fits(type, (int64_t)bits_signed(part, step->part->mode)))
        return false;
    state.operands[step->immediate] = part;
    if (step->source != NO_OPERAND)
        state.operands[step->source] = *reg;
    return meaning_evaluate(builder, step->value, &state, reg);
}

/* For every sample whose low `zero_bits` are 0. `second` may be null. */
static bool loads_all(const GrammarBuilder *builder, const Step *first, const Step *second,
                      unsigned zero_bits) {
    Mode mode = first->value->mode;
    Bits sample = 0;
    for (unsigned i = 0; i < 4 * mode_bits(mode); i++) {
        /* Each single bit, each run of ones, and then a sequence that looks random. */
        sample = i < 2 * mode_bits(mode) ? ((Bits)2 << i / 2) - (i & 1)
                                         : sample * 6364136223846793005U + 1442695040888963407U;
        Bits wanted = sample << zero_bits & bits_mask(mode);
        Bits reg = 0;
        if (!run_step(builder, first, wanted, &reg) ||
            (second && !run_step(builder, second, wanted, &reg)) || reg != wanted)
            return false;
    }
    return true;
}

static void append_step(Buffer *text, const Step *step) {
    for (const char *at = step->draft->text; *at;) {
        if (*at != '%' || !isdigit((unsigned char)at[1])) {
            size_t length = *at == '%' ? 2 : 1;
            buffer_append(text, at, length);
            at += length;
            continue;
        }
        char *end;
        buffer_text(text, strtoul(at + 1, &end, 10) == step->immediate ? step->spelling : "%0");
        at = end;
    }
}

static void add_loader(GrammarBuilder *builder, const Step *first, const Step *second,
                       OperandType accepted) {
    Arena *arena = builder->arena;
    Mode mode = first->value->mode;
    Draft *draft = draft_new(builder, first->draft->loc);
    OperandDecl *constant = operand_new(builder, "constant", draft->loc, TYPE_IMMEDIATE);
    constant->immediate = accepted;
    RegSet registers = first->draft->operands[first->result].decl->registers;
    const Step *steps[] = {first, second};
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(steps) && steps[i]; i++) {
        buffer_text(&text, i ? "\n" : "");
        append_step(&text, steps[i]);
        draft->cost += steps[i]->draft->cost;
        draft_add_condition(builder, draft, steps[i]->draft->condition);
        registers =
            regset_and(registers, steps[i]->draft->operands[steps[i]->result].decl->registers);
    }
    if (regset_is_empty(registers)) {
        buffer_free(&text);
        return;
    }
    draft->name = "constant";
    draft->is_divisible = true;
    draft->text = arena_strndup(arena, text.data, text.length);
    buffer_free(&text);
    unsigned bank = first->draft->operands[first->result].decl->bank;
    draft_add_operand(builder, draft,
                      (DraftOperand){.decl = operand_of_bank(builder, bank, registers)});
    draft_add_operand(builder, draft, (DraftOperand){.decl = constant});
    Rtx *set = rtx_binary(arena, OP_SET, MODE_VOID, rtx_leaf(arena, OP_OPERAND, mode, 0, 0),
                          rtx_leaf(arena, OP_OPERAND, mode, 1, 0));
    draft->meaning = rtx_unary(arena, OP_PARALLEL, MODE_VOID, set);
    shapes_derive(builder, draft);
}

static AddressPart part_of(const Step *step) {
    return (AddressPart){step->draft, step->immediate, step->relocation, step->spelling};
}

static void derive_from(GrammarBuilder *builder, const Step *first, const StepVec *steps) {
    Mode mode = first->value->mode;
    OperandType any = {.kind = TYPE_IMMEDIATE, .low = INT64_MIN, .high = INT64_MAX};
    for (OperandType round = any; round.zero_bits < mode_bits(mode); round.zero_bits++) {
        if (loads_all(builder, first, NULL, round.zero_bits)) {
            add_loader(builder, first, NULL, round);
            break;
        }
    }
    if (!builder->gen->machine.triple) {
        any.symbols = ANY_PLAIN_SYMBOL;
        any.takes_offset = true;
    }
    VEC_FOR_EACH (second, steps) {
        if (second->source == NO_OPERAND || second->value->mode != mode ||
            !loads_all(builder, first, second, 0))
            continue;
        add_loader(builder, first, second, any);
        split_addresses_derive(builder, part_of(first), part_of(second));
    }
}

void constants_derive(GrammarBuilder *builder) {
    StepVec steps = find_steps(builder);
    VEC_FOR_EACH (first, &steps)
        if (first->source == NO_OPERAND && mode_is_int(first->value->mode))
            derive_from(builder, first, &steps);
}
