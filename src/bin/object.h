/* object.h: an ELF file in memory, relocatable or linked, for every binary tool.
 *
 * Kinds, flags and bindings are ELF's own numbers. Addresses, offsets, alignments and symbols'
 * values and sizes count the units of their section; only a section's `size` and a segment's sizes
 * count octets. The octets of a unit are in the target's byte order. Section 0 and symbol 0 are
 * null. Symbols may be in any order; the writer puts the local ones first. Everything lives in the
 * context's arena. */
#ifndef BIN_OBJECT_H
#define BIN_OBJECT_H

#include "base/buffer.h"
#include "target/target.h"

#include <elf.h>

/* What a symbol's `section` may be, other than an index. */
enum { SECTION_UNDEFINED = 0, SECTION_ABSOLUTE = INT32_MAX - 1, SECTION_COMMON = INT32_MAX };

typedef struct {
    uint64_t offset;
    int64_t addend; /* here, not in the contents */
    uint32_t type, symbol;
} ObjectRelocation;

/* Tables of symbols, strings, relocations and groups are not sections here. */
typedef struct {
    const char *name;
    uint32_t type;  /* SHT_PROGBITS, SHT_NOBITS, SHT_INIT_ARRAY... */
    uint64_t flags; /* SHF_ALLOC, SHF_WRITE, SHF_EXECINSTR, SHF_TLS... */
    uint64_t address, align, entry_size;
    uint64_t size;
    const uint8_t *data; /* null if it is SHT_NOBITS or empty */
    const char *group;   /* the signature of its COMDAT group, or null */
    VEC(ObjectRelocation) relocations;
} ObjectSection;

typedef struct {
    const char *name;
    uint64_t value; /* an offset in its section; an address once linked; a common's alignment */
    uint64_t size;
    uint32_t section;
    uint8_t binding;    /* STB_LOCAL, STB_GLOBAL, STB_WEAK */
    uint8_t type;       /* STT_NOTYPE, STT_OBJECT, STT_FUNC, STT_SECTION, STT_FILE, STT_TLS */
    uint8_t visibility; /* STV_DEFAULT, STV_HIDDEN... */
} ObjectSymbol;

/* A program header. One with PF_X is in the code's address space, and counts its units. */
typedef struct {
    uint32_t type, flags; /* PT_LOAD or PT_TLS; PF_R, PF_W, PF_X */
    uint64_t address, load_address, align;
    uint64_t file_size, memory_size;
    const uint8_t *data;
} ObjectSegment;

typedef struct Object {
    const char *path; /* for messages: "a.o", "libc.a(puts.o)" */
    uint16_t kind;    /* ET_REL or ET_EXEC */
    uint16_t machine;
    uint32_t flags;
    bool is_64_bit, is_big_endian;
    bool has_implicit_addends;                  /* a foreign file with SHT_REL */
    uint8_t code_unit_octets, data_unit_octets; /* 1 in a foreign file */
    TargetRecord record;                        /* its name is null in a foreign file */
    uint32_t fingerprint;                       /* of its target's encodings and types */
    uint64_t entry;
    VEC(ObjectSection) sections;
    VEC(ObjectSymbol) symbols;
    VEC(ObjectSegment) segments;
} Object;

/* Our linker shortens calls only in a function's own section, since code written by hand may count
 * on their size. */
static inline bool section_is_of_function(const ObjectSection *section) {
    return section->flags & SHF_EXECINSTR && strncmp(section->name, ".text.", 6) == 0;
}

/* An empty relocatable object, marked for the target. */
Object *object_new(Context *context, const Target *target, const char *path);
/* Each gives the new index. */
uint32_t object_add_section(Context *context, Object *object, ObjectSection section);
uint32_t object_add_symbol(Context *context, Object *object, ObjectSymbol symbol);

/* The first with this name, or null. The symbol is a defined one. Both take linear time. */
const ObjectSection *object_find_section(const Object *object, const char *name);
const ObjectSymbol *object_find_symbol(const Object *object, const char *name);

/* Its unit is the octet on every target. */
static inline bool section_is_dwarf(const char *name, uint64_t flags) {
    return !(flags & SHF_ALLOC) && strncmp(name, ".debug_", strlen(".debug_")) == 0;
}

static inline unsigned object_unit_octets(const Object *object, const ObjectSection *section) {
    if (section_is_dwarf(section->name, section->flags))
        return 1;
    return section->flags & SHF_EXECINSTR ? object->code_unit_octets : object->data_unit_octets;
}

/* Null after reporting a file that is missing, truncated, damaged or not ELF. In the result, every
 * index is valid and each relocation starts inside its section. */
Object *object_read(Context *context, const char *path);
/* The same, from bytes that outlive the result. */
Object *object_parse(Context *context, const char *path, const void *bytes, size_t size);

/* Appends the ELF file. */
void object_serialize(Context *context, const Object *object, Buffer *out);
/* The file appears whole or not at all. False after reporting errors. */
bool object_write(Context *context, const Object *object, const char *path);

/* The target for a file: `name` if that isn't null, else the one that it records, else the one
 * shipped target with its ELF machine, class and byte order. The recorded options apply first, then
 * the given ones. Null after reporting that there is none, or that the file is for another. */
const Target *object_open_target(Context *context, const Object *object, const char *name,
                                 const char *const *options, uint32_t option_count);
/* False after reporting that the object is for another machine. Warns if its description has
 * changed in a way that matters. */
bool object_check_target(Context *context, const Object *object, const Target *target);

#endif
