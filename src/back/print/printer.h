/* printer.h: what the parts of the printer share.
 *
 * code.c and data.c decide what an object holds, and tell a CodeWriter. One writer makes text for
 * GNU as, and the other calls our assembler. */
#ifndef BACK_PRINT_PRINTER_H
#define BACK_PRINT_PRINTER_H

#include "back/back.h"
#include "bin/as.h"

typedef struct Printer Printer;

/* Bindings, visibilities and types are ELF's numbers. Sizes and offsets count units. */
typedef struct {
    void (*section)(Printer *p, AsSection section);
    /* At most `max_padding` units of it, unless that is 0. */
    void (*align)(Printer *p, uint32_t align, uint32_t max_padding);
    void (*label)(Printer *p, SymbolId id);
    void (*block_label)(Printer *p, BlockId block);
    void (*binding)(Printer *p, SymbolId id, uint8_t binding);
    void (*visibility)(Printer *p, SymbolId id, uint8_t visibility);
    void (*type)(Printer *p, SymbolId id, uint8_t type);
    /* A function's size is the distance from it to here. */
    void (*size)(Printer *p, SymbolId id);
    void (*common)(Printer *p, SymbolId id);
    void (*alias)(Printer *p, SymbolId id);
    void (*zeros)(Printer *p, uint64_t count);
    /* At least one unit from `from` on, which is within the data's length. Gives the unit at
     * which it stopped. */
    uint64_t (*units)(Printer *p, const Data *data, uint64_t from, uint64_t end);
    void (*address)(Printer *p, const DataAddress *address);
    /* For debug information, which counts octets and aligns nothing. */
    void (*octets)(Printer *p, const char *octets, size_t count);
    void (*packed_address)(Printer *p, const DataAddress *address);
    void (*inst)(Printer *p, const MInst *inst);
    /* Takes what has been printed to `out` as lines of assembly. */
    void (*lines)(Printer *p, SourceLoc loc);
} CodeWriter;

extern const CodeWriter text_writer, object_writer;

struct Printer {
    const CodeWriter *write;
    Buffer *out;
    Assembler *as;
    const Module *module;
    const Target *target;
    const Syntax *syntax;
    const MFunc *mf;          /* null outside a function */
    AsSymbolId *block_labels; /* for the assembler; 0 until one is needed */
    struct Clock *clock;      /* null unless cycles are to be explained */
    struct Marks *marks;      /* null unless the function is described for a debugger */
    uint32_t unique_count;    /* of the function's instructions that have asked for "%=" */
};

static inline Printer printer_new(CodeOutput output, const Module *module) {
    return (Printer){.write = output.assembler ? &object_writer : &text_writer,
                     .out = output.text,
                     .as = output.assembler,
                     .module = module,
                     .target = module->target,
                     .syntax = &module->target->machine->syntax};
}

static inline void print_text(Printer *p, Text text) {
    buffer_text(p->out, target_text(p->target, text));
}

static inline uint32_t unit_octets(const Printer *p) {
    return module_layout(p->module)->unit_bits / 8;
}

/* What a number that is added to a pointer to code adds to the address. */
static inline int64_t code_addend(const Printer *p, int64_t addend) {
    return (int64_t)((uint64_t)addend << p->target->machine->isa.code_pointer_shift);
}

/* symbols.c */
void print_symbol(Printer *p, SymbolId id);
/* With its sign, and nothing if it is 0. */
void print_addend(Printer *p, int64_t addend);
/* Whether a pointer to it is not its address, as where code is counted in larger units. */
bool is_scaled_code(const Printer *p, SymbolId id);
/* The same, as an operand of the instruction, which may jump to it instead. */
bool is_code_pointer(const Printer *p, const MInst *inst, const MOperand *operand);
void print_code_pointer(Printer *p, SymbolId id, int64_t addend);
/* These three go through the writer. */
void print_binding(Printer *p, SymbolId id);
void print_alignment(Printer *p, uint32_t align, uint32_t max_padding);
/* The section is `name`, followed by a dot and `suffix` unless that is null. */
void print_section(Printer *p, const char *name, const char *suffix, const char *flags,
                   const char *type, uint32_t entry_size);

/* templates.c */
void print_block_label(Printer *p, BlockId block);
void print_inst(Printer *p, const MInst *inst);

/* object_writer.c */
IsaValue object_address_of(Printer *p, SymbolId id, int64_t addend);
IsaValue object_code_pointer(Printer *p, SymbolId id, int64_t addend);
AsSymbolId object_label_of(Printer *p, BlockId block);

/* encode_form.c. False, with nothing written, if it must go by way of text. */
bool encode_form(Printer *p, const MInst *inst);

#endif
