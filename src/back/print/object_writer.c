/* object_writer.c: an object's contents as calls to the assembler.
 *
 * Only inline assembly, and forms that have no template, are printed and read back. */
#include "back/print/printer.h"

/* The name of what was just printed, which is then dropped. */
static Name take_name(Printer *p) {
    Name name = name_intern(&p->module->context->names, p->out->data, p->out->length);
    p->out->length = 0;
    return name;
}

static AsSymbolId symbol_of(Printer *p, SymbolId id) {
    Name name = module_symbol(p->module, id)->name;
    if (name)
        return as_symbol(p->as, name);
    print_symbol(p, id);
    return as_symbol(p->as, take_name(p));
}

IsaValue object_address_of(Printer *p, SymbolId id, int64_t addend) {
    return as_value(p->as, symbol_of(p, id), addend);
}

IsaValue object_code_pointer(Printer *p, SymbolId id, int64_t addend) {
    return as_code_pointer(p->as, object_address_of(p, id, code_addend(p, addend)));
}

AsSymbolId object_label_of(Printer *p, BlockId block) {
    if (!p->block_labels[block])
        p->block_labels[block] = as_symbol(p->as, NO_NAME);
    return p->block_labels[block];
}

static void write_section(Printer *p, AsSection section) {
    as_section(p->as, section);
}

static void write_align(Printer *p, uint32_t align, uint32_t max_padding) {
    as_align(p->as, align, max_padding);
}

static void write_label(Printer *p, SymbolId id) {
    as_set_place(p->as, module_symbol(p->module, id)->loc);
    as_label(p->as, symbol_of(p, id));
}

static void write_block_label(Printer *p, BlockId block) {
    as_label(p->as, object_label_of(p, block));
}

static void write_binding(Printer *p, SymbolId id, uint8_t binding) {
    as_set_binding(p->as, symbol_of(p, id), binding);
}

static void write_visibility(Printer *p, SymbolId id, uint8_t visibility) {
    as_set_visibility(p->as, symbol_of(p, id), visibility);
}

static void write_type(Printer *p, SymbolId id, uint8_t type) {
    as_set_type(p->as, symbol_of(p, id), type);
}

static void write_size(Printer *p, SymbolId id) {
    const Symbol *symbol = module_symbol(p->module, id);
    IsaValue size = {(int64_t)symbol->size, 0};
    if (symbol->kind == SYMBOL_FUNCTION)
        size = as_difference(p->as, as_here(p->as), object_address_of(p, id, 0));
    as_set_size(p->as, symbol_of(p, id), size);
}

static void write_common(Printer *p, SymbolId id) {
    const Symbol *symbol = module_symbol(p->module, id);
    as_common(p->as, symbol_of(p, id), symbol->size, symbol->align);
}

static void write_alias(Printer *p, SymbolId id) {
    AsSymbolId alias = symbol_of(p, id);
    as_set_place(p->as, module_symbol(p->module, id)->loc);
    as_equate(p->as, alias, object_address_of(p, module_symbol(p->module, id)->alias_of, 0));
}

static void write_zeros(Printer *p, uint64_t count) {
    as_zeros(p->as, count);
}

static uint64_t write_units(Printer *p, const Data *data, uint64_t from, uint64_t end) {
    uint64_t first = from * unit_octets(p), last = end * unit_octets(p);
    last = last < data->length ? last : data->length;
    as_octets(p->as, data->octets + first, last - first);
    return from + (last - first + unit_octets(p) - 1) / unit_octets(p);
}

static void write_octets(Printer *p, const char *octets, size_t count) {
    as_octets(p->as, octets, count);
}

static void write_packed_address(Printer *p, const DataAddress *address) {
    IsaValue value = object_address_of(p, address->symbol, address->addend);
    if (address->base)
        value = as_difference(p->as, value, object_address_of(p, address->base, 0));
    as_data(p->as, value, mode_bits(address->mode));
}

static void write_code_distance(Printer *p, const DataAddress *address) {
    IsaValue value = as_code_distance(p->as, object_address_of(p, address->symbol, 0),
                                      object_address_of(p, address->base, 0));
    value.number += address->addend;
    as_data(p->as, value, mode_bits(address->mode));
}

static void write_address(Printer *p, const DataAddress *address) {
    if (!is_scaled_code(p, address->symbol))
        write_packed_address(p, address);
    else if (address->base)
        write_code_distance(p, address);
    else
        as_data(p->as, object_code_pointer(p, address->symbol, address->addend),
                mode_bits(address->mode));
}

/* A mistake is shown in the text as it was printed, under the line that it came from. */
static void write_lines(Printer *p, SourceLoc loc) {
    if (p->out->length == 0)
        return;
    Context *context = p->module->context;
    const SourceFile *file = source_from_text(context, "<assembly>", p->out->data, p->out->length);
    p->out->length = 0;
    if (loc)
        source_rename(context, file->start, source_place(context, loc));
    as_text(p->as, file);
}

static void write_as_text(Printer *p, const MInst *inst) {
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        if (inst->operands[i].kind == MO_BLOCK) {
            print_block_label(p, inst->operands[i].id);
            as_name_symbol(p->as, object_label_of(p, inst->operands[i].id), take_name(p));
        }
    }
    print_inst(p, inst);
    write_lines(p, inst->loc);
}

static void write_form(Printer *p, const MInst *inst) {
    if (!encode_form(p, inst))
        write_as_text(p, inst);
}

static void write_note(Printer *p, const MInst *inst) {
    int64_t numbers[MAX_FORM_OPERANDS];
    for (uint32_t i = 0; i < inst->operand_count; i++)
        numbers[i] = inst->operands[i].value;
    as_unwind_note(p->as, inst->text, numbers, inst->operand_count);
}

static void write_inst(Printer *p, const MInst *inst) {
    uint32_t no_op = p->target->machine->isa.padding;
    if (inst->loc)
        as_set_place(p->as, inst->loc);
    if (inst->kind == MI_FORM && !inst->line)
        write_form(p, inst);
    else if (inst->kind == MI_NOP && no_op)
        as_template(p->as, no_op, &(IsaInst){0});
    else if (inst->kind == MI_NOTE)
        write_note(p, inst);
    else
        write_as_text(p, inst);
}

const CodeWriter object_writer = {.section = write_section,
                                  .align = write_align,
                                  .label = write_label,
                                  .block_label = write_block_label,
                                  .binding = write_binding,
                                  .visibility = write_visibility,
                                  .type = write_type,
                                  .size = write_size,
                                  .common = write_common,
                                  .alias = write_alias,
                                  .zeros = write_zeros,
                                  .units = write_units,
                                  .address = write_address,
                                  .octets = write_octets,
                                  .packed_address = write_packed_address,
                                  .inst = write_inst,
                                  .lines = write_lines};
