/* doubts.c: warnings of what a description may say, but seldom means. */
#include "cli/md/check.h"

#include "cli/md/meanings.h"
#include "target/isa/reader.h"
#include "target/pipeline.h"

#include <ctype.h>

/* An iterator's copies share their place, and get one warning. */
typedef struct {
    const Port *port;
    const Target *target;
    Map is_warned, has_rule; /* by the place of a directive */
} Doubter;

DIAG_FORMAT(3)
static bool warn(Doubter *d, SourceLoc loc, const char *format, ...) {
    Context *context = d->port->context;
    if (map_get(&d->is_warned, loc))
        return false;
    map_put(&context->arena, &d->is_warned, loc, true);
    va_list args;
    va_start(args, format);
    diag_warning(context, loc, NULL, "%s", arena_vprintf(&context->arena, format, args));
    va_end(args);
    return true;
}

static SourceLoc entry_loc(const Doubter *d, IsaId id) {
    return port_loc(d->port, d->target->isa_entries[id].source);
}

static bool have_one_meaning(const Target *target, const IsaEntry *a, const IsaEntry *b) {
    const PatternNode *x = &target->patterns[a->meaning], *y = &target->patterns[b->meaning];
    for (const PatternNode *end = pattern_end(x); x != end; x++, y++) {
        if (x->op != y->op || x->mode != y->mode || x->count != y->count || x->value != y->value)
            return false;
        if (x->op == OP_OPERAND ? isa_operand(target, a, x->id) != isa_operand(target, b, y->id)
                                : x->id != y->id)
            return false;
    }
    return true;
}

static bool is_selected(const Doubter *d, IsaId id) {
    for (FormId form = 1; form < d->target->forms_count; form++)
        if (d->target->forms[form].source == d->target->isa_entries[id].source)
            return true;
    return false;
}

/* A copied line whose meaning was left as it was. Branches that annul are meant to be alike. */
static void doubt_twin(Doubter *d, IsaId id) {
    const Target *target = d->target;
    const IsaEntry *entry = &target->isa_entries[id];
    for (IsaId earlier = 1; earlier < id; earlier++) {
        const IsaEntry *other = &target->isa_entries[earlier];
        if (!port_has_instruction(d->port, earlier) || other->condition != entry->condition ||
            !have_one_meaning(target, entry, other) || !is_selected(d, id) ||
            !is_selected(d, earlier) || delay_of_row(target, entry->attribute_row).annul)
            continue;
        if (warn(d, entry_loc(d, id),
                 "'%s' means the same as '%s', so one is never chosen; mend its meaning, or mark "
                 "it (unselected)",
                 port_syntax(d->port, id), port_syntax(d->port, earlier)))
            diag_note(d->port->context, entry_loc(d, earlier), "the other is here");
    }
}

static void doubt_modes(Doubter *d, IsaId id) {
    const Target *target = d->target;
    const IsaEntry *entry = &target->isa_entries[id];
    FOR_EACH_NODE (node, meaning_of(target, id)) {
        const IsaOperand *operand =
            node->op == OP_OPERAND ? isa_operand(target, entry, node->id) : NULL;
        if (!operand || operand->kind != TYPE_REGISTER || regset_is_empty(operand->registers))
            continue;
        const Bank *bank =
            &target->banks[target->registers[regset_next(operand->registers, 0)].bank];
        if (!(bank->modes >> node->mode & 1) && !map_get(&d->has_rule, entry_loc(d, id)))
            warn(d, entry_loc(d, id),
                 "'%s' can never be chosen: it has '%s' in mode %s, which bank %s doesn't hold",
                 port_syntax(d->port, id), target_text(target, operand->name),
                 mode_rtl_name(node->mode, target->machine->layout.unit_bits),
                 target_text(target, bank->name));
    }
}

/* Several comparisons, each into a register that the meaning names. */
static void doubt_flags(Doubter *d, IsaId id) {
    const Target *target = d->target;
    const Bank *bank = NULL;
    unsigned count = 0;
    FOR_EACH_NODE (node, meaning_of(target, id)) {
        if (node->op != OP_SET || node[1].op != OP_REG || !op_is(node[2].op, OPF_COMPARES))
            continue;
        bank = &target->banks[target->registers[node[1].id].bank];
        count += bank->mode != MODE_I1;
    }
    if (count > 1 && bank->mode != MODE_I1)
        warn(d, port_bank_loc(d->port, bank), "'%s' seems to hold flags; give it mode BI",
             target_text(target, bank->name));
}

static bool has_reservation(const Target *target, AttributeRow row) {
    for (MemoryAccess access = 0; access < ACCESS_COUNT; access++)
        if (pipeline_reservation(target->pipeline, row, access))
            return true;
    return false;
}

/* Where plain instructions have none either, leaving it out is the description's way. */
static void doubt_reservation(Doubter *d, IsaId id) {
    const Target *target = d->target;
    if (target->pipeline && has_reservation(target, 0) &&
        !has_reservation(target, target->isa_entries[id].attribute_row))
        warn(d, entry_loc(d, id),
             "'%s' has no reservation, so it takes one cycle and no unit; add its type to a "
             "define_insn_reservation",
             port_syntax(d->port, id));
}

static void doubt_instruction(Doubter *d, IsaId id) {
    if (!d->target->isa_entries[id].words.count && !d->target->machine->triple &&
        id != d->target->machine->interrupts.entry)
        warn(d, entry_loc(d, id), "'%s' cannot be assembled: it needs (encoding ...)",
             port_syntax(d->port, id));
    doubt_twin(d, id);
    doubt_modes(d, id);
    doubt_flags(d, id);
    doubt_reservation(d, id);
}

static bool is_written(const Doubter *d, const char *operator) {
    for (FormId form = 1; form < d->target->forms_count; form++)
        if (strstr(target_text(d->target, d->target->forms[form].text), operator))
            return true;
    VEC_FOR_EACH (directive, &d->port->directives)
        for (uint32_t i = 2; i < (*directive)->count; i++)
            if (strstr((*directive)->items[i]->text, operator))
                return true;
    return false;
}

static void doubt_relocation(Doubter *d, const Sexp *directive) {
    Context *context = d->port->context;
    const char *syntax = directive->items[1]->text;
    if (is_written(d, arena_strndup(&context->arena, syntax, strcspn(syntax, "("))))
        return;
    warn(d, directive->loc,
         "no sequence uses '%s'; check that its formula and its partner's rebuild an address",
         syntax);
    VEC_FOR_EACH (other, &d->port->directives)
        if (*other != directive && sexp_is(*other, "define_relocation"))
            diag_note(context, (*other)->loc, "its partner may be this");
}

static void doubt_directive(Doubter *d, const Sexp *directive) {
    /* The back end asks for far_jump by name. */
    if (sexp_is(directive, "define_insn") && !map_get(&d->has_rule, directive->loc) &&
        strcmp(directive->items[1]->text, "far_jump") != 0)
        warn(d, directive->loc,
             "'%s' can never be chosen: an earlier pattern covers the same for no more, or no tree "
             "has its shape and modes",
             directive->items[1]->text);
    if (sexp_is(directive, "define_relocation"))
        doubt_relocation(d, directive);
}

static bool is_mnemonic(const Target *target, const char *word, size_t length) {
    const IsaWordSlot *slot = isa_find_word(target, word, length);
    if (slot && slot->entries.count)
        return true;
    IsaRange open = target->machine->isa.open_entries;
    for (uint32_t i = 0; i < open.count; i++) {
        const IsaEntry *entry = &target->isa_entries[target->isa_match_order[open.first + i]];
        const char *start = target_text(target, entry->syntax);
        if (strncmp(word, start, strcspn(start, "%")) == 0)
            return true;
    }
    return false;
}

/* Of a form that the generator could not match to instructions, which is fine if only its operands
 * were the reason. */
static void doubt_template(Doubter *d, const Form *form) {
    for (const char *line = target_text(d->target, form->text); *line; line += *line == '\n') {
        int length = (int)(isa_skip_mnemonic(line) - line);
        if (isalpha((unsigned char)*line) && !strchr(":%", line[length] ? line[length] : ' ') &&
            !is_mnemonic(d->target, line, (size_t)length))
            warn(d, port_loc(d->port, form->source),
                 "'%.*s' is no alias, and no instruction with an encoding", length, line);
        line = strchrnul(line, '\n');
    }
}

static void doubt_comments(Doubter *d) {
    const Target *target = d->target;
    const char *comment = target_text(target, target->machine->syntax.comment);
    for (uint32_t id = 1; id < target->isa_entries_count && *comment; id++) {
        const IsaEntry *entry = &target->isa_entries[id];
        if (entry->kind == ISA_CASE || !strstr(target_text(target, entry->syntax), comment))
            continue;
        warn(d, entry_loc(d, (IsaId)id),
             "'%s' starts a comment in assembly; choose another, as by (define_assembler (comment "
             "\"//\"))",
             comment);
        if (port_directive_loc(d->port, "define_assembler"))
            diag_note(d->port->context, port_directive_loc(d->port, "define_assembler"),
                      "that goes here");
        return;
    }
}

static void doubt_padding(Doubter *d) {
    const Machine *machine = d->target->machine;
    bool has_slots = d->target->delays_count > 0;
    if (machine->isa.has_encodings && !machine->isa.padding &&
        (has_slots || d->target->tuning->lacks_interlocks))
        warn(d, port_directive_loc(d->port, has_slots ? "define_delay" : "define_tuning"),
             "the compiler must fill %s with 'nop'; define that, as an alias or an instruction",
             has_slots ? "empty slots" : "waits");
}

void check_doubts(const Port *port) {
    const Target *target = port->target;
    Doubter d = {.port = port, .target = target};
    for (uint32_t i = 0; i < target->rules_count; i++)
        map_put(&port->context->arena, &d.has_rule,
                port_loc(port, target->forms[target->rules[i].form].source), true);
    for (uint32_t id = 1; id < target->isa_entries_count; id++)
        if (port_has_instruction(port, (IsaId)id))
            doubt_instruction(&d, (IsaId)id);
    VEC_FOR_EACH (directive, &port->directives)
        doubt_directive(&d, *directive);
    bool needs_templates = !target->machine->triple || target->machine->isa.lacks_some;
    for (FormId form = 1; form < target->isa_form_templates_count && needs_templates; form++)
        if (!target->isa_form_templates[form])
            doubt_template(&d, &target->forms[form]);
    doubt_comments(&d);
    doubt_padding(&d);
}
