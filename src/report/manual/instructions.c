/* instructions.c: the manual's facts about instructions and their operands. They come from the
 * tables that the assembler and the simulator use, and keep those tables' indices. */
#include "report/manual/parts.h"
#include "target/pipeline.h"

/* Gives the node after the subtree. */
static const PatternNode *add_tree(Buffer *out, const char *key, const PatternNode *node) {
    json_begin_object(out, key);
    json_string(out, "op", op_info[node->op].name);
    json_string(out, "mode", node->mode == MODE_VOID ? "" : mode_name(node->mode));
    json_int(out, "id", node->id);
    if (node->op == OP_CONST)
        json_wide(out, "value", node->value);
    json_begin_array(out, "kids");
    const PatternNode *next = node + 1;
    for (unsigned i = 0; i < node->count; i++)
        next = add_tree(out, NULL, next);
    json_end_array(out);
    json_end_object(out);
    return next;
}

/* A case has a meaning for each mode, and they differ only in that. */
static uint32_t meaning_of(const Target *target, IsaId id) {
    const IsaEntry *entry = &target->isa_entries[id];
    if (entry->kind != ISA_CASE)
        return entry->kind == ISA_INSTRUCTION ? entry->meaning : 0;
    uint32_t meaning = isa_case_meaning(target, id, target->machine->layout.word_mode);
    for (unsigned mode = 0; !meaning && mode < MODE_COUNT; mode++)
        meaning = isa_case_meaning(target, id, (Mode)mode);
    return meaning;
}

static void add_slice(Buffer *out, const IsaSlice *slice) {
    json_begin_object(out, NULL);
    json_int(out, "operand", slice->operand);
    json_int(out, "part", slice->part);
    json_int(out, "from", slice->from);
    json_int(out, "width", slice->width);
    json_int(out, "at", slice->at);
    json_end_object(out);
}

static void add_words(Buffer *out, const char *key, const Target *target, IsaRange words) {
    json_begin_array(out, key);
    for (uint32_t i = 0; i < words.count; i++) {
        const IsaWord *word = &target->isa_words[words.first + i];
        json_begin_object(out, NULL);
        json_int(out, "width", word->width);
        json_wide(out, "bits", (int64_t)word->bits);
        json_bool(out, "isOptional", word->kind == ISA_WORD_OPTIONAL);
        json_bool(out, "isSplice", word->kind == ISA_WORD_SPLICE);
        json_begin_array(out, "slices");
        for (uint32_t j = 0; j < word->slices.count; j++)
            add_slice(out, &target->isa_slices[word->slices.first + j]);
        json_end_array(out);
        json_end_object(out);
    }
    json_end_array(out);
}

static void add_timing(Buffer *out, const Target *target, AttributeRow row) {
    static const char *const annuls[ANNUL_KINDS] = {"", "taken", "not taken"};
    Delay delay = delay_of_row(target, row);
    json_int(out, "delaySlots", delay.slot_count);
    json_string(out, "annulsIf", annuls[delay.annul]);
    json_int(out, "cycles", target_row_cycles(target, row));
    json_int(out, "takenCycles", target_row_taken_cycles(target, row));
    json_begin_array(out, "reservationByAccess");
    for (MemoryAccess access = ACCESS_NONE; target->pipeline && access < ACCESS_COUNT; access++)
        json_int(out, NULL, pipeline_reservation(target->pipeline, row, access));
    json_end_array(out);
}

static void add_entry(Buffer *out, const Target *target, IsaId id) {
    static const char *const kinds[] = {
        [ISA_INSTRUCTION] = "instruction", [ISA_CASE] = "case", [ISA_ALIAS] = "alias"};
    const IsaEntry *entry = &target->isa_entries[id];
    json_begin_object(out, NULL);
    json_string(out, "kind", kinds[entry->kind]);
    json_bool(out, "isPresent", id && target->conditions[entry->condition]);
    json_text(out, "syntax", target, entry->syntax);
    json_text(out, "source", target, entry->source);
    json_begin_array(out, "operands");
    for (unsigned i = 0; i < entry->operand_count; i++)
        json_int(out, NULL, target->isa_operand_ids[entry->first_operand + i]);
    json_end_array(out);
    add_words(out, "words", target, entry->words);
    json_begin_array(out, "parts");
    for (uint32_t i = 0; i < entry->parts.count; i++)
        add_words(out, NULL, target, target->isa_parts[entry->parts.first + i]);
    json_end_array(out);
    uint32_t meaning = id ? meaning_of(target, id) : 0;
    if (meaning)
        add_tree(out, "meaning", target->patterns + meaning);
    if (entry->kind == ISA_INSTRUCTION)
        add_timing(out, target, entry->attribute_row);
    json_end_object(out);
}

static void add_immediate(Buffer *out, const IsaOperand *operand) {
    static const char *const bases[] = {
        [ISA_ABSOLUTE] = "", [ISA_FROM_HERE] = "here", [ISA_FROM_NEXT] = "next"};
    json_string(out, "base", bases[operand->base]);
    json_bool(out, "isSigned", operand->is_signed);
    json_int(out, "shift", operand->shift);
    json_wide(out, "bias", operand->bias);
    if (operand->has_exception)
        json_wide(out, "exception", operand->exception);
}

static void add_names(Buffer *out, const Target *target, const IsaOperand *operand) {
    json_begin_array(out, "names");
    for (uint32_t i = 0; i < operand->names.count; i++) {
        const IsaName *name = &target->isa_names[operand->names.first + i];
        json_begin_array(out, NULL);
        json_text(out, NULL, target, name->name);
        json_wide(out, NULL, name->value);
        json_end_array(out);
    }
    json_end_array(out);
}

static void add_operand(Buffer *out, const Target *target, const IsaOperand *operand) {
    static const char *const kinds[] = {
        [TYPE_REGISTER] = "register", [TYPE_IMMEDIATE] = "immediate", [TYPE_CHOICE] = "choice"};
    json_begin_object(out, NULL);
    json_text(out, "name", target, operand->name);
    json_string(out, "kind", kinds[operand->kind]);
    json_int(out, "width", operand->width);
    if (operand->kind == TYPE_REGISTER)
        manual_add_register_set(out, "registers", operand->registers);
    else if (operand->kind == TYPE_IMMEDIATE)
        add_immediate(out, operand);
    add_names(out, target, operand);
    json_int(out, "firstCase", operand->cases.first);
    json_int(out, "caseCount", operand->cases.count);
    json_end_object(out);
}

/* Each form that the compiler may choose. The page picks out those of a define_insn. */
static void add_patterns(Buffer *out, const Target *target) {
    json_begin_array(out, "patterns");
    for (FormId id = 1; id < target->forms_count; id++) {
        const Rule *rule = target->rules, *end = rule + target->rules_count;
        while (rule != end && (rule->form != id || !target->conditions[rule->condition]))
            rule++;
        if (rule == end)
            continue;
        json_begin_object(out, NULL);
        json_text(out, "name", target, target->forms[id].name);
        json_text(out, "source", target, target->forms[id].source);
        json_int(out, "cost", (rule->cost + INSTRUCTION_COST / 2) / INSTRUCTION_COST);
        json_end_object(out);
    }
    json_end_array(out);
}

void manual_add_instructions(Buffer *out, const Target *target) {
    json_begin_array(out, "operands");
    for (uint32_t i = 0; i < target->isa_operands_count; i++)
        add_operand(out, target, &target->isa_operands[i]);
    json_end_array(out);
    json_begin_array(out, "entries");
    for (uint32_t i = 0; i < target->isa_entries_count; i++)
        add_entry(out, target, (IsaId)i);
    json_end_array(out);
    add_patterns(out, target);
}
