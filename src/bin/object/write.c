/* write.c: an Object as an ELF file. libelf encodes; the offsets are chosen here, since a loader
 * needs each segment's to match its address.
 *
 * The file's sections are the groups, which must come before their members, then the object's,
 * then the other tables. */
#include "base/diag.h"
#include "base/file.h"
#include "base/map.h"
#include "bin/object/record.h"

#include <errno.h>
#include <gelf.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const char *signature;
    IndexVec words; /* its flags, then its members */
} Group;

typedef struct {
    Context *context;
    Arena arena;
    const Object *object;
    Elf *elf;
    uint64_t end;
    uint64_t *segment_offsets;
    uint32_t first_section, symbols_index; /* in the file */
    uint32_t *symbol_numbers;
    VEC(Group) groups;
    Map group_of_signature;
    Buffer section_names, symbol_names;
} Writer;

static uint32_t add_string(Buffer *strings, const char *text) {
    uint32_t offset = *text ? (uint32_t)strings->length : 0;
    if (*text)
        buffer_append(strings, text, strlen(text) + 1);
    return offset;
}

static size_t size_of(const Writer *writer, Elf_Type type, size_t count) {
    return gelf_fsize(writer->elf, type, count, EV_CURRENT);
}

static uint64_t take_room(Writer *writer, uint64_t size) {
    uint64_t offset = (writer->end + 7) / 8 * 8;
    writer->end = offset + size;
    return offset;
}

/* Its size and name's offset are in the header already. */
static Elf_Data *add_section(Writer *writer, GElf_Shdr header, Elf_Type type, const void *bytes) {
    Elf_Scn *section = elf_newscn(writer->elf);
    if (!header.sh_offset)
        header.sh_offset = take_room(writer, header.sh_type == SHT_NOBITS ? 0 : header.sh_size);
    if (!gelf_update_shdr(section, &header))
        diag_fatal(writer->context, NO_LOC, "section '%s' is too large for a 32-bit ELF file",
                   writer->section_names.data + header.sh_name);
    if (!bytes)
        return NULL;
    Elf_Data *data = elf_newdata(section);
    data->d_buf = (void *)bytes;
    data->d_size = header.sh_size;
    data->d_type = type;
    data->d_align = 1;
    return data;
}

static Elf_Data *add_table(Writer *writer, const char *name, GElf_Shdr header, Elf_Type type,
                           size_t count) {
    header.sh_name = add_string(&writer->section_names, name);
    header.sh_entsize = size_of(writer, type, 1);
    header.sh_size = size_of(writer, type, count);
    header.sh_addralign = size_of(writer, type == ELF_T_WORD ? type : ELF_T_ADDR, 1);
    return add_section(writer, header, type, arena_alloc(&writer->arena, header.sh_size, 8));
}

static void add_strings(Writer *writer, const char *name, const Buffer *strings) {
    GElf_Shdr header = {.sh_name = add_string(&writer->section_names, name),
                        .sh_type = SHT_STRTAB,
                        .sh_addralign = 1};
    header.sh_size = strings->length;
    add_section(writer, header, ELF_T_BYTE, strings->data);
}

/* Where a segment that is loaded has put these bytes, or 0. */
static uint64_t offset_in_segment(const Writer *writer, const uint8_t *data) {
    for (uint32_t i = 0; data && i < writer->object->segments.count; i++) {
        const ObjectSegment *segment = &writer->object->segments.items[i];
        uintptr_t distance = (uintptr_t)data - (uintptr_t)segment->data;
        if (segment->type == PT_LOAD && distance < segment->file_size)
            return writer->segment_offsets[i] + distance;
    }
    return 0;
}

static void write_segments(Writer *writer) {
    uint32_t count = writer->object->segments.count;
    const ObjectSegment *segments = writer->object->segments.items;
    gelf_newphdr(writer->elf, count);
    writer->end += size_of(writer, ELF_T_PHDR, count);
    writer->segment_offsets = ARENA_ARRAY(&writer->arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const ObjectSegment *segment = &segments[i];
        uint64_t offset =
            offset_in_segment(writer, segment->type == PT_LOAD ? NULL : segment->data);
        if (!offset) {
            offset = writer->end + ((segment->address - writer->end) & (segment->align - 1));
            writer->end = offset + segment->file_size;
        }
        writer->segment_offsets[i] = offset;
        gelf_update_phdr(writer->elf, (int)i,
                         &(GElf_Phdr){.p_type = segment->type,
                                      .p_flags = segment->flags,
                                      .p_offset = offset,
                                      .p_vaddr = segment->address,
                                      .p_paddr = segment->load_address,
                                      .p_filesz = segment->file_size,
                                      .p_memsz = segment->memory_size,
                                      .p_align = segment->align});
    }
}

static Group *group_of(Writer *writer, const char *signature) {
    uint32_t number =
        map_get(&writer->group_of_signature, name_of(&writer->context->names, signature));
    return number ? &writer->groups.items[number - 1] : NULL;
}

static void find_groups(Writer *writer) {
    VEC_FOR_EACH (section, &writer->object->sections) {
        if (!section->group || group_of(writer, section->group))
            continue;
        Group group = {.signature = section->group};
        VEC_PUSH(&writer->arena, &group.words, GRP_COMDAT);
        VEC_PUSH(&writer->arena, &writer->groups, group);
        map_put(&writer->arena, &writer->group_of_signature,
                name_of(&writer->context->names, section->group), writer->groups.count);
    }
}

static void write_symbol(Writer *writer, Elf_Data *table, uint32_t number,
                         const ObjectSymbol *symbol) {
    uint32_t section = symbol->section == SECTION_ABSOLUTE ? SHN_ABS
                       : symbol->section == SECTION_COMMON ? SHN_COMMON
                       : symbol->section == SECTION_UNDEFINED
                           ? SHN_UNDEF
                           : writer->first_section + symbol->section;
    uint64_t mask = writer->object->is_64_bit ? UINT64_MAX : UINT32_MAX;
    const char *name = symbol->type == STT_SECTION ? "" : symbol->name;
    gelf_update_sym(table, (int)number,
                    &(GElf_Sym){.st_name = add_string(&writer->symbol_names, name),
                                .st_info = GELF_ST_INFO(symbol->binding, symbol->type),
                                .st_other = symbol->visibility,
                                .st_shndx = (uint16_t)section,
                                .st_value = symbol->value & mask,
                                .st_size = symbol->size & mask});
}

/* After the null symbol come the groups' signatures, the local symbols, and the others. */
static void write_symbols(Writer *writer) {
    const Object *object = writer->object;
    uint32_t next_local = writer->groups.count, next_global = writer->groups.count;
    VEC_FOR_EACH (symbol, &object->symbols)
        next_global += symbol->binding == STB_LOCAL;
    GElf_Shdr header = {
        .sh_type = SHT_SYMTAB, .sh_link = writer->symbols_index + 1, .sh_info = next_global};
    Elf_Data *table = add_table(writer, ".symtab", header, ELF_T_SYM,
                                object->symbols.count + writer->groups.count);
    for (uint32_t i = 0; i < writer->groups.count; i++) {
        const Group *group = &writer->groups.items[i];
        ObjectSymbol signature = {.name = group->signature,
                                  .section = group->words.items[1] - writer->first_section};
        write_symbol(writer, table, i + 1, &signature);
    }
    writer->symbol_numbers = ARENA_ARRAY(&writer->arena, uint32_t, object->symbols.count);
    for (uint32_t i = 1; i < object->symbols.count; i++) {
        const ObjectSymbol *symbol = &object->symbols.items[i];
        writer->symbol_numbers[i] = symbol->binding == STB_LOCAL ? ++next_local : next_global++;
        write_symbol(writer, table, writer->symbol_numbers[i], symbol);
    }
    add_strings(writer, ".strtab", &writer->symbol_names);
}

static void write_section(Writer *writer, const ObjectSection *section) {
    add_section(writer,
                (GElf_Shdr){.sh_name = add_string(&writer->section_names, section->name),
                            .sh_type = section->type,
                            .sh_flags = section->flags | (section->group ? SHF_GROUP : 0),
                            .sh_addr = section->address,
                            .sh_offset = offset_in_segment(writer, section->data),
                            .sh_size = section->size,
                            .sh_addralign = section->align,
                            .sh_entsize = section->entry_size},
                ELF_T_BYTE, section->data);
}

static void write_relocations(Writer *writer, uint32_t index) {
    const ObjectSection *section = &writer->object->sections.items[index];
    GElf_Shdr header = {.sh_type = SHT_RELA,
                        .sh_flags = SHF_INFO_LINK | (section->group ? SHF_GROUP : 0),
                        .sh_link = writer->symbols_index,
                        .sh_info = writer->first_section + index};
    Elf_Data *table = add_table(writer, arena_printf(&writer->arena, ".rela%s", section->name),
                                header, ELF_T_RELA, section->relocations.count);
    for (uint32_t i = 0; i < section->relocations.count; i++) {
        const ObjectRelocation *relocation = &section->relocations.items[i];
        GElf_Rela entry = {
            relocation->offset,
            GELF_R_INFO(writer->symbol_numbers[relocation->symbol], relocation->type),
            writer->object->is_64_bit ? relocation->addend : (int32_t)relocation->addend};
        if (!gelf_update_rela(table, (int)i, &entry))
            diag_fatal(writer->context, NO_LOC, "relocation %u doesn't fit a 32-bit ELF file",
                       relocation->type);
    }
}

/* Gives the number of the file's sections before that of their names. */
static uint32_t write_groups(Writer *writer) {
    uint32_t next_table = writer->symbols_index + 2;
    for (uint32_t i = 1; i < writer->object->sections.count; i++) {
        const ObjectSection *section = &writer->object->sections.items[i];
        Group *group = section->group ? group_of(writer, section->group) : NULL;
        if (group)
            VEC_PUSH(&writer->arena, &group->words, writer->first_section + i);
        if (group && section->relocations.count)
            VEC_PUSH(&writer->arena, &group->words, next_table);
        next_table += section->relocations.count != 0;
    }
    for (uint32_t i = 0; i < writer->groups.count; i++) {
        const IndexVec *words = &writer->groups.items[i].words;
        GElf_Shdr header = {
            .sh_type = SHT_GROUP, .sh_link = writer->symbols_index, .sh_info = i + 1};
        Elf_Data *table = add_table(writer, ".group", header, ELF_T_WORD, words->count);
        memcpy(table->d_buf, words->items, table->d_size);
    }
    return next_table;
}

/* Gives the index of the sections' names. */
static uint32_t write_sections(Writer *writer) {
    const Object *object = writer->object;
    find_groups(writer);
    writer->first_section = writer->groups.count;
    writer->symbols_index =
        writer->first_section + object->sections.count + (object->record.name != NULL);
    uint32_t names_index = write_groups(writer);
    if (names_index + 1 >= SHN_LORESERVE)
        diag_fatal(writer->context, NO_LOC, "an ELF file has at most %d sections",
                   SHN_LORESERVE - 1);
    for (uint32_t i = 1; i < object->sections.count; i++)
        write_section(writer, &object->sections.items[i]);
    if (object->record.name) {
        ObjectSection record = record_encode(&writer->arena, object);
        write_section(writer, &record);
    }
    write_symbols(writer);
    for (uint32_t i = 1; i < object->sections.count; i++)
        if (object->sections.items[i].relocations.count)
            write_relocations(writer, i);
    add_strings(writer, ".shstrtab", &writer->section_names);
    return names_index;
}

/* GNU ld heeds the flag only in a file that says it is GNU's. */
static bool retains_a_section(const Object *object) {
    VEC_FOR_EACH (section, &object->sections)
        if (section->flags & SHF_GNU_RETAIN)
            return true;
    return false;
}

static void write_file(Writer *writer) {
    const Object *object = writer->object;
    GElf_Ehdr header;
    gelf_newehdr(writer->elf, object->is_64_bit ? ELFCLASS64 : ELFCLASS32);
    writer->end = size_of(writer, ELF_T_EHDR, 1);
    uint64_t segments_offset = object->segments.count ? writer->end : 0;
    if (object->segments.count)
        write_segments(writer);
    uint32_t names_index = write_sections(writer);
    gelf_getehdr(writer->elf, &header);
    header.e_ident[EI_DATA] = object->is_big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    header.e_ident[EI_OSABI] = retains_a_section(object) ? ELFOSABI_GNU : ELFOSABI_NONE;
    header.e_version = EV_CURRENT;
    header.e_type = object->kind;
    header.e_machine = object->machine;
    header.e_flags = object->flags;
    header.e_entry = object->entry;
    header.e_phoff = segments_offset;
    header.e_shoff = take_room(writer, 0);
    header.e_shstrndx = (uint16_t)names_index;
    gelf_update_ehdr(writer->elf, &header);
}

void object_serialize(Context *context, const Object *object, Buffer *out) {
    int descriptor = memfd_create("mdcc", MFD_CLOEXEC);
    if (descriptor < 0)
        diag_fatal(context, NO_LOC, "cannot make a temporary file: %s", strerror(errno));
    elf_version(EV_CURRENT);
    Writer writer = {
        .context = context, .object = object, .elf = elf_begin(descriptor, ELF_C_WRITE_MMAP, NULL)};
    elf_flagelf(writer.elf, ELF_C_SET, ELF_F_LAYOUT | ELF_F_PERMISSIVE);
    buffer_char(&writer.section_names, '\0');
    buffer_char(&writer.symbol_names, '\0');
    write_file(&writer);
    int64_t size = elf_update(writer.elf, ELF_C_WRITE_MMAP);
    if (size < 0)
        diag_fatal(context, NO_LOC, "cannot make an ELF file: %s", elf_errmsg(-1));
    buffer_grow(out, (size_t)size);
    if (pread(descriptor, out->data + out->length, (size_t)size, 0) != size)
        diag_fatal(context, NO_LOC, "cannot read a temporary file: %s", strerror(errno));
    out->length += (size_t)size;
    elf_end(writer.elf);
    close(descriptor);
    buffer_free(&writer.section_names);
    buffer_free(&writer.symbol_names);
    arena_free(&writer.arena);
}

bool object_write(Context *context, const Object *object, const char *path) {
    Buffer file = {0};
    object_serialize(context, object, &file);
    bool succeeded = file_write(context, path, file.data, file.length,
                                object->kind == ET_EXEC ? PROGRAM_PERMISSIONS : DATA_PERMISSIONS);
    buffer_free(&file);
    return succeeded;
}
