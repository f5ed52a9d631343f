/* port.c: the way back from a target's tables to its description. */
#include "cli/md/port.h"

#include "md/open.h"
#include "target/isa/encode.h"

#include <ctype.h>

static void note_place(Port *port, SourceLoc loc) {
    Context *context = port->context;
    SourcePlace place = source_place(context, loc);
    const char *source = arena_printf(&context->arena, "%s:%u", basename(place.path), place.line);
    map_put(&context->arena, &port->loc_of_source, name_of(&context->names, source), loc);
}

bool port_open(Port *port, Context *context, const char *name, const char *const *options,
               uint32_t option_count) {
    *port = (Port){context, .target = md_open_target(context, name, options, option_count)};
    const char *suffix = strrchr(name, '.');
    if (port->target && !(suffix && strcmp(suffix, ".so") == 0))
        port->directives = md_read(context, md_description_path(context, name));
    VEC_FOR_EACH (directive, &port->directives)
        note_place(port, (*directive)->loc);
    return port->target != NULL;
}

SourceLoc port_loc(const Port *port, Text source) {
    Name name = name_of(&port->context->names, target_text(port->target, source));
    return map_get(&port->loc_of_source, name);
}

SourceLoc port_directive_loc(const Port *port, const char *head) {
    VEC_FOR_EACH (directive, &port->directives)
        if (sexp_is(*directive, head))
            return (*directive)->loc;
    return NO_LOC;
}

SourceLoc port_bank_loc(const Port *port, const Bank *bank) {
    VEC_FOR_EACH (directive, &port->directives)
        if (sexp_is(*directive, "define_registers") &&
            strcmp((*directive)->items[1]->text, target_text(port->target, bank->name)) == 0)
            return (*directive)->loc;
    return NO_LOC;
}

bool port_has_instruction(const Port *port, IsaId id) {
    const IsaEntry *entry = &port->target->isa_entries[id];
    return entry->kind == ISA_INSTRUCTION && port->target->conditions[entry->condition];
}

const char *port_syntax(const Port *port, IsaId id) {
    const Target *target = port->target;
    const IsaEntry *entry = &target->isa_entries[id];
    Buffer out = {0};
    for (const char *at = target_text(target, entry->syntax); *at;) {
        unsigned index;
        bool is_in_word = out.length && isalnum((unsigned char)out.data[out.length - 1]);
        if (isa_read_operand(&at, &index))
            buffer_printf(&out, is_in_word ? "{%s}" : "%s",
                          target_text(target, isa_operand(target, entry, index)->name));
        else
            buffer_char(&out, *at++);
    }
    const char *text = arena_strndup(&port->context->arena, buffer_string(&out), out.length);
    buffer_free(&out);
    return text;
}
