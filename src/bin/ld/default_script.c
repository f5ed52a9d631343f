/* default_script.c: the layout that a description's memories imply, as a script. */
#include "bin/ld/script.h"

#include <inttypes.h>

/* For a target without memories; a system that loads programs leaves the lowest pages empty. */
static const Memory stand_in = {.origin = 0x10000, .size = 0x10000000, .holds = UINT8_MAX};

typedef struct {
    const Target *target;
    Buffer text;
    unsigned align; /* of a word, so that start-up may copy and clear by words */
} Draft;

static const Memory *holder(const Draft *draft, unsigned what) {
    const Memory *memory = target_memory_holding(draft->target, what);
    return memory ? memory : &stand_in;
}

static const char *name_of_holder(const Draft *draft, unsigned what) {
    const Memory *memory = holder(draft, what);
    return memory == &stand_in ? "ram" : target_text(draft->target, memory->name);
}

static void write_memories(Draft *draft) {
    const Target *target = draft->target;
    buffer_text(&draft->text, "MEMORY {\n");
    for (uint32_t i = 0; i < target->memories_count || i == 0; i++) {
        const Memory *memory = target->memories_count ? &target->memories[i] : &stand_in;
        buffer_printf(&draft->text, "  \"%s\" : ORIGIN = %#" PRIx64 ", LENGTH = %#" PRIx64 "\n",
                      memory == &stand_in ? "ram" : target_text(target, memory->name),
                      origin_in_files(target, memory), memory->size);
    }
    buffer_text(&draft->text, "}\n");
}

/* No object may have the null pointer's address. */
static void write_null_guard(Draft *draft) {
    for (unsigned what = HOLDS_CONSTANTS; what <= HOLDS_DATA; what <<= 1) {
        if (holder(draft, what)->origin == 0 && !(holder(draft, what)->holds & HOLDS_CODE)) {
            buffer_printf(&draft->text, "  .null (NOLOAD) : { . += 1; } > \"%s\"\n",
                          name_of_holder(draft, what));
            return;
        }
    }
}

static void write_part(Draft *draft, const char *indent, Text part) {
    if (part)
        buffer_printf(&draft->text, "%s%s\n", indent, target_text(draft->target, part));
}

static void write_code(Draft *draft) {
    const ScriptParts *parts = &draft->target->machine->script;
    buffer_text(&draft->text, "  .text : {\n");
    write_part(draft, "    ", parts->before_code);
    buffer_text(&draft->text, "    KEEP(*(.text.entry)) *(.text .text.*)\n");
    write_part(draft, "    ", parts->after_code);
    buffer_printf(&draft->text, "  } > \"%s\"\n", name_of_holder(draft, HOLDS_CODE));
}

/* Where start-up must fill the memory of the constants, they are a part of .data. */
static bool copies_constants(const Draft *draft) {
    unsigned holds = holder(draft, HOLDS_CONSTANTS)->holds;
    return holds & HOLDS_DATA && !(holds & HOLDS_INITIAL_DATA);
}

static void open_constants(Draft *draft, const char *name) {
    if (!copies_constants(draft))
        buffer_printf(&draft->text, "  .%s : {\n", name);
}

static void close_constants(Draft *draft) {
    if (!copies_constants(draft))
        buffer_printf(&draft->text, "  } > \"%s\"\n", name_of_holder(draft, HOLDS_CONSTANTS));
}

static void write_constants(Draft *draft) {
    static const char *const arrays[] = {"preinit_array", "init_array", "fini_array"};
    const DataLayout *layout = &draft->target->machine->layout;
    open_constants(draft, "rodata");
    buffer_text(&draft->text, "    *(.rodata .rodata.* .srodata .srodata.*) *(.got)\n");
    close_constants(draft);
    if (copies_constants(draft))
        buffer_printf(&draft->text, "    . = ALIGN(%u);\n",
                      layout->mode_align[layout->pointer_mode]);
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        open_constants(draft, arrays[i]);
        buffer_printf(&draft->text,
                      "    PROVIDE(__%1$s_start = .);\n"
                      "    KEEP(*(SORT_BY_INIT_PRIORITY(.%1$s.*))) KEEP(*(.%1$s))\n"
                      "    PROVIDE(__%1$s_end = .);\n",
                      arrays[i]);
        close_constants(draft);
    }
}

/* Where there are pages, data keeps off those of the code, which are then not writable. */
static void write_data(Draft *draft) {
    unsigned page = draft->target->machine->elf.page_size;
    bool follows_code = holder(draft, HOLDS_DATA)->holds & HOLDS_CODE;
    buffer_printf(&draft->text,
                  "  .data : ALIGN(%u) {\n"
                  "    PROVIDE(__data_start = .);\n"
                  "    *(.data .data.*) *(.sdata .sdata.*)\n",
                  follows_code && page > draft->align ? page : draft->align);
    if (copies_constants(draft))
        write_constants(draft);
    buffer_printf(&draft->text,
                  "  } > \"%1$s\" AT> \"%2$s\"\n"
                  "  .tdata : ALIGN_WITH_INPUT { *(.tdata .tdata.*) } > \"%1$s\" AT> \"%2$s\"\n"
                  "  PROVIDE(__data_end = ALIGN(%3$u));\n"
                  "  PROVIDE(__data_load = LOADADDR(.data));\n"
                  "  PROVIDE(__tls_base = SIZEOF(.tdata) ? ADDR(.tdata) : ADDR(.tbss));\n"
                  "  .tbss : { *(.tbss .tbss.* .tcommon) } > \"%1$s\"\n"
                  "  PROVIDE(__bss_start = ALIGN(%3$u));\n"
                  "  .bss : ALIGN(%3$u) {\n"
                  "    . = MAX(., ADDR(.tbss) + SIZEOF(.tbss));\n"
                  "    *(.sbss .sbss.*) *(.bss .bss.*) *(COMMON)\n"
                  "    . = ALIGN(%3$u);\n"
                  "  } > \"%1$s\"\n"
                  "  PROVIDE(__bss_end = ALIGN(%3$u));\n"
                  "  .noinit : { *(.noinit .noinit.*) } > \"%1$s\"\n",
                  name_of_holder(draft, HOLDS_DATA), name_of_holder(draft, HOLDS_INITIAL_DATA),
                  draft->align);
}

/* A pointer must be able to hold it. It follows the region, which a script may replace. */
static const char *end_of(Arena *arena, const Draft *draft, unsigned what) {
    return arena_printf(arena, "MIN(ORIGIN(\"%1$s\") + LENGTH(\"%1$s\"), %2$#" PRIx64 ")",
                        name_of_holder(draft, what), highest_address(draft->target));
}

static void write_heap_and_stack(Arena *arena, Draft *draft) {
    const Machine *machine = draft->target->machine;
    buffer_printf(&draft->text,
                  "  PROVIDE(__heap_start = ALIGN(%u));\n"
                  "  PROVIDE(__heap_end = %s);\n"
                  "  PROVIDE(__stack_top = %s & -%u);\n",
                  machine->layout.max_align, end_of(arena, draft, HOLDS_DATA),
                  end_of(arena, draft, HOLDS_STACK), machine->frame.stack_align);
}

const char *script_default_text(Arena *arena, const Target *target) {
    const DataLayout *layout = &target->machine->layout;
    Draft draft = {.target = target, .align = layout->mode_align[layout->word_mode]};
    write_memories(&draft);
    buffer_text(&draft.text, "SECTIONS {\n");
    write_code(&draft);
    write_null_guard(&draft);
    if (!copies_constants(&draft))
        write_constants(&draft);
    write_data(&draft);
    write_heap_and_stack(arena, &draft);
    write_part(&draft, "  ", target->machine->script.after_data);
    buffer_text(&draft.text, "  /DISCARD/ : { *(.eh_frame .note .note.* .comment) }\n}\n");
    const char *text = arena_strndup(arena, draft.text.data, draft.text.length);
    buffer_free(&draft.text);
    return text;
}
