/* machine.c: the manual's facts about types, memories, registers and calls. */
#include "report/manual/parts.h"

void manual_add_register_set(Buffer *out, const char *key, RegSet set) {
    json_begin_array(out, key);
    FOR_EACH_REG (reg, set)
        json_int(out, NULL, reg);
    json_end_array(out);
}

static void add_types(Buffer *out, const DataLayout *layout) {
    static const char *const names[SCALAR_COUNT] = {"_Bool",  "char",       "short",  "int",
                                                    "long",   "long long",  "void *", "float",
                                                    "double", "long double"};
    json_begin_array(out, "types");
    for (unsigned i = 0; i < SCALAR_COUNT; i++) {
        Mode mode = layout->scalar_mode[i];
        json_begin_object(out, NULL);
        json_string(out, "name", names[i]);
        json_int(out, "bits", mode_bits(mode));
        json_int(out, "size", layout->mode_size[mode]);
        json_int(out, "align", layout->mode_align[mode]);
        json_end_object(out);
    }
    json_end_array(out);
}

static void add_memories(Buffer *out, const Target *target) {
    json_begin_array(out, "memories");
    for (uint32_t i = 0; i < target->memories_count; i++) {
        const Memory *memory = &target->memories[i];
        json_begin_object(out, NULL);
        json_text(out, "name", target, memory->name);
        json_wide(out, "origin", (int64_t)memory->origin);
        json_wide(out, "size", (int64_t)memory->size);
        json_int(out, "unitBits", memory->unit_bits);
        json_int(out, "holds", memory->holds);
        json_bool(out, "isSeparate", memory->is_separate);
        json_bool(out, "trapsMisaligned", memory->traps_misaligned);
        json_int(out, "misalignedCycles", memory->misaligned_cycles);
        json_end_object(out);
    }
    json_end_array(out);
}

static void add_devices(Buffer *out, const Target *target) {
    static const char *const names[] = {[DEVICE_CONSOLE] = "console",
                                        [DEVICE_HALT] = "halt",
                                        [DEVICE_CYCLES] = "cycles",
                                        [DEVICE_CONSTANT] = "constant",
                                        [DEVICE_REGISTERS] = "registers"};
    json_begin_array(out, "devices");
    for (uint32_t i = 0; i < target->devices_count; i++) {
        json_begin_object(out, NULL);
        json_string(out, "kind", names[target->devices[i].kind]);
        json_wide(out, "address", (int64_t)target->devices[i].address);
        json_end_object(out);
    }
    json_end_array(out);
}

static void add_register(Buffer *out, const Target *target, HardReg id) {
    const Register *reg = &target->registers[id];
    const Bank *bank = &target->banks[reg->bank];
    json_begin_object(out, NULL);
    json_text(out, "name", target, reg->name);
    json_begin_array(out, "names");
    for (uint32_t i = 0; i < target->register_names_count; i++)
        if (target->register_names[i].reg == id)
            json_text(out, NULL, target, target->register_names[i].name);
    json_end_array(out);
    json_text(out, "bank", target, bank->name);
    json_int(out, "bits", mode_bits(bank->mode));
    json_int(out, "number", reg->number);
    if (reg->is_constant)
        json_wide(out, "constant", reg->constant);
    json_bool(out, "isAbsent", regset_has(target->machine->absent, id));
    json_bool(out, "isReserved", regset_has(target->machine->reserved, id));
    json_bool(out, "isCalleeSaved", regset_has(target->machine->callee_saved, id));
    json_end_object(out);
}

static void add_lists(Buffer *out, const char *key, const RegisterLists *lists) {
    json_begin_array(out, key);
    for (unsigned i = 0; i < lists->count; i++) {
        json_begin_array(out, NULL);
        for (unsigned j = 0; j < lists->lists[i].count; j++)
            json_int(out, NULL, lists->lists[i].registers[j]);
        json_end_array(out);
    }
    json_end_array(out);
}

static void add_convention(Buffer *out, const Convention *convention) {
    static const char *const passings[] = {
        [PASS_BY_REFERENCE] = "reference", [PASS_ON_STACK] = "stack", [PASS_IN_WORDS] = "words"};
    json_begin_object(out, "abi");
    add_lists(out, "arguments", &convention->arguments);
    add_lists(out, "results", &convention->results);
    json_string(out, "aggregates", passings[convention->aggregates]);
    json_bool(out, "hasClassifier", convention->classifier != 0);
    json_int(out, "wordLimit", convention->word_limit);
    json_bool(out, "returnsAggregatesInWords", convention->returns_aggregates_in_words);
    json_bool(out, "returnsResultAddress", convention->returns_result_address);
    json_bool(out, "popsResultAddress", convention->pops_result_address);
    json_bool(out, "overflowsWhole", convention->overflows_whole);
    json_bool(out, "floatsMustLead", convention->floats_must_lead);
    json_bool(out, "alignsNamedPairs", convention->aligns_named_pairs);
    json_int(out, "variadic", convention->variadic);
    json_int(out, "returnOffset", convention->return_offset);
    json_int(out, "extensionBits", mode_bits(convention->extension));
    json_int(out, "reservedStack", convention->reserved_stack);
    json_int(out, "countRegister", convention->count_register);
    json_int(out, "entryRegister", convention->entry_register);
    json_end_object(out);
}

static void add_frame(Buffer *out, const Machine *machine) {
    json_begin_object(out, "frame");
    json_int(out, "stackPointer", machine->stack_pointer);
    json_int(out, "framePointer", machine->frame_pointer);
    json_int(out, "linkRegister", machine->link_register);
    json_int(out, "align", machine->frame.stack_align);
    json_int(out, "redZone", machine->frame.red_zone);
    json_int(out, "returnAddressSize", machine->frame.return_address_size);
    json_end_object(out);
}

void manual_add_machine(Buffer *out, const Target *target) {
    const Machine *machine = target->machine;
    const DataLayout *layout = &machine->layout;
    json_int(out, "unitBits", layout->unit_bits);
    json_int(out, "codeUnitBits", machine->code_unit_bits);
    json_int(out, "wordBits", mode_bits(layout->word_mode));
    json_bool(out, "isBigEndian", layout->is_big_endian);
    json_bool(out, "charIsSigned", layout->char_is_signed);
    add_types(out, layout);
    add_memories(out, target);
    add_devices(out, target);
    json_begin_array(out, "registers");
    for (uint32_t i = 0; i < target->registers_count; i++)
        add_register(out, target, (HardReg)i);
    json_end_array(out);
    add_convention(out, &machine->convention);
    add_frame(out, machine);
}
