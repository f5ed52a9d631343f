/* text_writer.c: an object's contents as directives for GNU as, making ELF. */
#include "back/print/printer.h"

enum { OCTETS_PER_LINE = 64 };

/* It doesn't end the line. */
static void print_directive_on(Printer *p, const char *directive, SymbolId id) {
    buffer_char(p->out, '\t');
    buffer_text(p->out, directive);
    buffer_char(p->out, ' ');
    print_symbol(p, id);
}

static void write_mark(Printer *p, const char *directive, SymbolId id) {
    print_directive_on(p, directive, id);
    buffer_char(p->out, '\n');
}

static void write_section(Printer *p, AsSection section) {
    if (!section.flags) {
        buffer_printf(p->out, "\t%s\n", section.name);
        return;
    }
    buffer_printf(p->out, "\t.section %s,\"%s\",%c%s", section.name, section.flags,
                  p->syntax->type_prefix, section.type);
    if (section.entry_size)
        buffer_printf(p->out, ",%u", (unsigned)section.entry_size);
    buffer_char(p->out, '\n');
}

static void write_align(Printer *p, uint32_t align, uint32_t max_padding) {
    buffer_text(p->out, "\t.balign ");
    buffer_int(p->out, align);
    if (max_padding) {
        buffer_text(p->out, ",,");
        buffer_int(p->out, max_padding);
    }
    buffer_char(p->out, '\n');
}

static void write_label(Printer *p, SymbolId id) {
    print_symbol(p, id);
    buffer_text(p->out, ":\n");
}

static void write_block_label(Printer *p, BlockId block) {
    print_block_label(p, block);
    buffer_text(p->out, ":\n");
}

static void write_binding(Printer *p, SymbolId id, uint8_t binding) {
    write_mark(p, binding == STB_WEAK ? ".weak" : ".globl", id);
}

static void write_visibility(Printer *p, SymbolId id, uint8_t visibility) {
    static const char *const directives[] = {
        [STV_HIDDEN] = ".hidden", [STV_PROTECTED] = ".protected", [STV_INTERNAL] = ".internal"};
    write_mark(p, directives[visibility], id);
}

static void write_type(Printer *p, SymbolId id, uint8_t type) {
    print_directive_on(p, ".type", id);
    buffer_text(p->out, ", ");
    buffer_char(p->out, p->syntax->type_prefix);
    buffer_text(p->out, type == STT_FUNC ? "function\n" : "object\n");
}

static void write_size(Printer *p, SymbolId id) {
    const Symbol *symbol = module_symbol(p->module, id);
    print_directive_on(p, ".size", id);
    buffer_text(p->out, ", ");
    if (symbol->kind == SYMBOL_FUNCTION) {
        buffer_text(p->out, ".-");
        print_symbol(p, id);
    } else {
        buffer_int(p->out, (int64_t)symbol->size);
    }
    buffer_char(p->out, '\n');
}

static void write_common(Printer *p, SymbolId id) {
    const Symbol *symbol = module_symbol(p->module, id);
    print_directive_on(p, ".comm", id);
    buffer_printf(p->out, ",%llu,%u\n", (unsigned long long)symbol->size, symbol->align);
}

static void write_alias(Printer *p, SymbolId id) {
    print_directive_on(p, ".set", id);
    buffer_text(p->out, ", ");
    print_symbol(p, module_symbol(p->module, id)->alias_of);
    buffer_char(p->out, '\n');
}

static void write_zeros(Printer *p, uint64_t count) {
    buffer_text(p->out, "\t.zero ");
    buffer_int(p->out, (int64_t)count);
    buffer_char(p->out, '\n');
}

static void print_data_directive(Printer *p, Mode mode) {
    buffer_char(p->out, '\t');
    print_text(p, p->syntax->data[mode]);
    buffer_char(p->out, ' ');
}

static void write_octets(Printer *p, const char *octets, size_t count) {
    for (size_t length; count; octets += length, count -= length) {
        length = count < OCTETS_PER_LINE ? count : OCTETS_PER_LINE;
        bool ends_in_zero = octets[length - 1] == 0;
        buffer_text(p->out, ends_in_zero ? "\t.string " : "\t.ascii ");
        buffer_quoted(p->out, octets, length - ends_in_zero);
        buffer_char(p->out, '\n');
    }
}

static uint64_t write_units(Printer *p, const Data *data, uint64_t from, uint64_t end) {
    if (unit_octets(p) > 1) {
        Mode mode = mode_int(module_layout(p->module)->unit_bits);
        print_data_directive(p, mode);
        buffer_int(p->out, (int64_t)data_read(p->module, data, from, mode));
        buffer_char(p->out, '\n');
        return from + 1;
    }
    uint64_t count = end - from < OCTETS_PER_LINE ? end - from : OCTETS_PER_LINE;
    char octets[OCTETS_PER_LINE] = {0};
    memcpy(octets, data->octets + from, data->length - from < count ? data->length - from : count);
    write_octets(p, octets, count);
    return from + count;
}

static void print_address(Printer *p, const DataAddress *address) {
    print_symbol(p, address->symbol);
    if (address->base) {
        buffer_char(p->out, '-');
        print_symbol(p, address->base);
    }
    print_addend(p, address->addend);
    buffer_char(p->out, '\n');
}

static void print_code_distance(Printer *p, const DataAddress *address) {
    buffer_text(p->out, "((");
    print_symbol(p, address->symbol);
    buffer_char(p->out, '-');
    print_symbol(p, address->base);
    buffer_printf(p->out, ")/%d)", 1 << p->target->machine->isa.code_pointer_shift);
    print_addend(p, address->addend);
}

static void write_address(Printer *p, const DataAddress *address) {
    print_data_directive(p, address->mode);
    if (!is_scaled_code(p, address->symbol)) {
        print_address(p, address);
        return;
    }
    if (address->base)
        print_code_distance(p, address);
    else
        print_code_pointer(p, address->symbol, address->addend);
    buffer_char(p->out, '\n');
}

static void write_packed_address(Printer *p, const DataAddress *address) {
    buffer_text(p->out, "\t.");
    buffer_int(p->out, mode_bits(address->mode) / 8);
    buffer_text(p->out, "byte ");
    print_address(p, address);
}

/* They are where they belong already. */
static void write_lines(Printer *p, SourceLoc loc) {
    (void)p, (void)loc;
}

const CodeWriter text_writer = {.section = write_section,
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
                                .inst = print_inst,
                                .lines = write_lines};
