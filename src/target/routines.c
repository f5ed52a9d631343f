/* routines.c: writes one variant of a routine, by putting registers for its parameters. */
#include "target/target.h"

#include <ctype.h>

typedef struct {
    const Target *target;
    const Routine *routine;
    HardReg registers[MAX_ROUTINE_PARAMETERS];
    unsigned count;
} Variant;

static bool spells(const Target *target, Text text, const char *word, size_t length) {
    const char *name = target_text(target, text);
    return strncmp(name, word, length) == 0 && !name[length];
}

/* `list` is "@r0@r2", or empty. */
static bool read_registers(Variant *variant, Arena *arena, const char *list) {
    while (*list++ == '@') {
        size_t length = strcspn(list, "@");
        HardReg reg = target_find_register(variant->target, arena_strndup(arena, list, length));
        if (reg == NO_REG || variant->count == MAX_ROUTINE_PARAMETERS)
            return false;
        variant->registers[variant->count++] = reg;
        list += length;
    }
    return true;
}

static const Routine *find_routine(const Target *target, const char *name, size_t length,
                                   unsigned parameter_count) {
    for (uint32_t i = 0; i < target->routines_count; i++)
        if (target->routines[i].parameter_count == parameter_count &&
            spells(target, target->routines[i].name, name, length))
            return &target->routines[i];
    return NULL;
}

static unsigned register_for(const Variant *variant, const char *word, size_t length) {
    for (unsigned i = 0; i < variant->count; i++)
        if (spells(variant->target, variant->routine->parameters[i], word, length))
            return variant->registers[i];
    return NO_REG;
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* Gives what follows the word. One that names no register stays, for the assembler to judge. */
static const char *append_word(const Variant *variant, Buffer *out, const char *word,
                               bool is_in_symbol) {
    const Target *target = variant->target;
    size_t length = word_length(word);
    unsigned reg = register_for(variant, word, length);
    bool is_low = strncmp(word + length, ".lo", 3) == 0;
    if (reg != NO_REG && (is_low || strncmp(word + length, ".hi", 3) == 0)) {
        reg += is_low == target->machine->layout.is_big_endian;
        length += 3;
    }
    if (reg < target->registers_count) {
        const Register *info = &target->registers[reg];
        Text spelling = info->spelling[target->banks[info->bank].mode];
        buffer_text(out, target_text(target, is_in_symbol ? info->name : spelling));
    } else {
        buffer_append(out, word, length);
    }
    return word + length;
}

static void append_body(const Variant *variant, Buffer *out) {
    const char *text = target_text(variant->target, variant->routine->text);
    for (const char *at = text; *at;) {
        if (word_length(at))
            at = append_word(variant, out, at, at != text && at[-1] == '@');
        else
            buffer_char(out, *at++);
    }
}

const Routine *routine_specialize(const Target *target, Arena *arena, const char *symbol,
                                  Buffer *out) {
    Variant variant = {.target = target};
    size_t length = strcspn(symbol, "@");
    if (!read_registers(&variant, arena, symbol + length))
        return NULL;
    variant.routine = find_routine(target, symbol, length, variant.count);
    if (!variant.routine)
        return NULL;
    const Syntax *syntax = &target->machine->syntax;
    Text section = variant.routine->section;
    buffer_printf(out, ".section %s, \"ax\"\n.balign %u\n.globl %s\n.type %s, %cfunction\n%s: ",
                  section ? target_text(target, section) : ".text", syntax->code_align, symbol,
                  symbol, syntax->type_prefix, symbol);
    append_body(&variant, out);
    buffer_printf(out, "\n.size %s, . - %s\n", symbol, symbol);
    return variant.routine;
}
