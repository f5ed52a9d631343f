/* sections.c: sections, their pieces, and the plain data that goes into them. */
#include "bin/as/assembler.h"

/* A longer fill is a tail, so that .bss takes no memory here. */
enum { LONGEST_STORED_FILL = 4096 };

typedef struct {
    const char *name, *flags, *type;
} UsualSection;

/* Each also covers the names that go on with a dot. */
static const UsualSection usual_sections[] = {{".text", "ax", "progbits"},
                                              {".init", "ax", "progbits"},
                                              {".fini", "ax", "progbits"},
                                              {".data", "aw", "progbits"},
                                              {".sdata", "aw", "progbits"},
                                              {".rodata", "a", "progbits"},
                                              {".srodata", "a", "progbits"},
                                              {".bss", "aw", "nobits"},
                                              {".sbss", "aw", "nobits"},
                                              {".noinit", "aw", "nobits"},
                                              {".tdata", "awT", "progbits"},
                                              {".tbss", "awT", "nobits"},
                                              {".init_array", "aw", "init_array"},
                                              {".fini_array", "aw", "fini_array"},
                                              {".preinit_array", "aw", "preinit_array"},
                                              {".note.GNU-stack", "", "progbits"},
                                              {".note", "", "note"}};

static UsualSection usual_section(const char *name) {
    for (size_t i = 0; i < COUNT_OF(usual_sections); i++) {
        size_t length = strlen(usual_sections[i].name);
        if (!strncmp(name, usual_sections[i].name, length) &&
            (!name[length] || name[length] == '.'))
            return usual_sections[i];
    }
    return (UsualSection){name, "", "progbits"};
}

static uint64_t flag_bits(Assembler *as, const char *flags) {
    static const char letters[] = "awxMSTRGe";
    static const uint32_t bits[] = {SHF_ALLOC,      SHF_WRITE,   SHF_EXECINSTR,
                                    SHF_MERGE,      SHF_STRINGS, SHF_TLS,
                                    SHF_GNU_RETAIN, 0,           SHF_EXCLUDE};
    uint64_t all = 0;
    for (; *flags; flags++) {
        const char *letter = strchr(letters, *flags);
        if (letter)
            all |= bits[letter - letters];
        else
            as_error(as, as->loc, "unknown section flag '%c'; the flags are %s", *flags, letters);
    }
    return all;
}

static uint32_t type_number(Assembler *as, const char *type) {
    static const struct {
        const char *name;
        uint32_t number;
    } types[] = {{"progbits", SHT_PROGBITS},
                 {"nobits", SHT_NOBITS},
                 {"note", SHT_NOTE},
                 {"init_array", SHT_INIT_ARRAY},
                 {"fini_array", SHT_FINI_ARRAY},
                 {"preinit_array", SHT_PREINIT_ARRAY}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(types[i].name, type) == 0)
            return types[i].number;
    as_error(as, as->loc, "unknown section type '%s'", type);
    return SHT_PROGBITS;
}

static uint32_t add_piece(Assembler *as, uint32_t section) {
    VEC_PUSH(as->arena, &as->pieces,
             (Piece){.section = section, .start = as->sections.items[section].octets.count});
    return as->pieces.count - 1;
}

static uint32_t add_section(Assembler *as, AsSection wanted) {
    UsualSection usual = usual_section(wanted.name);
    ObjectSection header = {.name = wanted.name,
                            .type = type_number(as, wanted.type ? wanted.type : usual.type),
                            .flags = flag_bits(as, wanted.flags ? wanted.flags : usual.flags),
                            .entry_size = wanted.entry_size,
                            .group = wanted.group};
    header.align = header.flags & SHF_EXECINSTR ? as->target->machine->syntax.code_align : 1;
    unsigned unit = target_unit_bits(as->target, header.flags & SHF_EXECINSTR) / 8;
    uint32_t index = as->sections.count;
    VEC_PUSH(as->arena, &as->sections,
             (Section){.header = header,
                       .unit = section_is_dwarf(header.name, header.flags) ? 1 : unit});
    VEC_LAST(&as->sections).first_piece = VEC_LAST(&as->sections).last_piece = add_piece(as, index);
    return index;
}

void as_section(Assembler *as, AsSection section) {
    Names *names = &as->context->names;
    Name name = name_of(names, section.name);
    uint64_t key = map_pair(section.group ? name_of(names, section.group) : NO_NAME, name);
    uint32_t index = map_get(&as->section_of_name, key);
    if (!index) {
        section.name = name_text(names, name);
        index = add_section(as, section);
        map_put(as->arena, &as->section_of_name, key, index);
    }
    as->section = (SectionPair){index, as->section.current};
}

void sections_start(Assembler *as) {
    VEC_PUSH(as->arena, &as->sections, (Section){.unit = 1});
    VEC_PUSH(as->arena, &as->pieces, (Piece){0});
    as_section(as, (AsSection){.name = ".text"});
    as->section.previous = as->section.current;
}

Position section_position(const Assembler *as) {
    uint32_t piece = current_section(as)->last_piece;
    return (Position){piece, as->pieces.items[piece].length / current_unit(as)};
}

uint8_t *section_extend(Assembler *as, size_t octet_count) {
    Section *section = current_section(as);
    if (section->octets.count + octet_count > MAX_SECTION_OCTETS)
        diag_fatal(as->context, as->loc, "section '%s' is larger than 1 GiB", section->header.name);
    VEC_RESERVE(as->arena, &section->octets, section->octets.count + octet_count + 1);
    uint8_t *octets = section->octets.items + section->octets.count;
    section->octets.count += (uint32_t)octet_count;
    as->pieces.items[section->last_piece].length += (uint32_t)octet_count;
    return memset(octets, 0, octet_count);
}

void section_add_tail(Assembler *as, const Tail *tail) {
    uint32_t next = add_piece(as, as->section.current);
    Piece *piece = &as->pieces.items[current_section(as)->last_piece];
    piece->tail = tail ? arena_copy(as->arena, tail, sizeof *tail) : NULL;
    as->pieces.items[next].next = piece->next;
    piece->next = current_section(as)->last_piece = next;
}

void section_align(Assembler *as, uint64_t align, uint64_t max_padding, Pattern pattern) {
    Section *section = current_section(as);
    if (align > section->header.align)
        section->header.align = align;
    as->shrink_count += align > as->target->machine->syntax.code_align;
    bool is_at_start = section->first_piece == section->last_piece && !section->octets.count;
    if (align > 1 && !is_at_start)
        section_add_tail(
            as, &(Tail){TAIL_ALIGN, 0, as->loc, {(int64_t)align, 0}, pattern, max_padding, NULL});
}

void as_align(Assembler *as, uint64_t align, uint64_t max_padding) {
    section_align(as, align, max_padding, (Pattern){0});
}

void pattern_repeat(const Assembler *as, uint8_t *octets, uint64_t size, unsigned unit,
                    Pattern pattern) {
    for (uint64_t i = 0; pattern.bits && i + pattern.size <= size; i += pattern.size)
        isa_store(as->target, octets + i * unit, pattern.size * unit, pattern.bits);
}

void section_fill(Assembler *as, IsaValue count, Pattern pattern) {
    if (count.term || count.number < 0 || count.number > LONGEST_STORED_FILL) {
        section_add_tail(as, &(Tail){TAIL_FILL, 0, as->loc, count, pattern, 0, NULL});
        return;
    }
    uint64_t size = (uint64_t)count.number * pattern.size;
    pattern_repeat(as, section_extend(as, size * current_unit(as)), size, current_unit(as),
                   pattern);
}

void as_zeros(Assembler *as, uint64_t count) {
    section_fill(as, (IsaValue){(int64_t)count, 0}, (Pattern){0, 1});
}

void as_octets(Assembler *as, const void *octets, size_t octet_count) {
    size_t whole = (octet_count + current_unit(as) - 1) & -(size_t)current_unit(as);
    memcpy(section_extend(as, whole), octets, octet_count);
}

/* One that no relocation applies stays in the value, which may yet prove to be a number. */
static unsigned take_data_function(const Assembler *as, IsaValue *value, unsigned bits) {
    IsaValue argument = *value;
    unsigned function = value_take_function(as, &argument);
    if (!function || !isa_find_data_relocation(as->target, ISA_RELOCATE_DATA, bits, function))
        return 0;
    *value = argument;
    return function;
}

void as_data(Assembler *as, IsaValue value, unsigned bits) {
    const char *problem = value.term ? NULL : isa_check_data(value.number, bits, as->arena);
    if (problem)
        as_error(as, as->loc, "%s", problem);
    if (value.term) {
        Fixup fixup = {section_position(as), as->loc, (uint8_t)bits, .value = value};
        fixup.function = (uint16_t)take_data_function(as, &fixup.value, bits);
        VEC_PUSH(as->arena, &as->fixups, fixup);
    }
    isa_store(as->target, section_extend(as, bits / 8), bits / 8,
              value.term ? 0 : (uint64_t)value.number);
}
