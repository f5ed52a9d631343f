/* templates.c: matches the lines of aliases and forms to entries, ahead of their use. */
#include "md/isa/builder.h"

/* Defines the label `text`, or is the statement `text`, which ends in a newline. */
typedef struct {
    const char *text;
    uint8_t label;
} Statement;

typedef struct {
    IsaBuilder *b;
    TemplateSource *source;
    VEC(Statement) statements;
    uint32_t current;
    unsigned label_count;
    uint8_t dot; /* the label for "." in the current statement, or ISA_NO_LABEL */
    bool has_failed;
} Matching;

static void fail(Matching *m, const char *problem, const char *text) {
    if (m->source->loc && !m->has_failed)
        diag_error(m->b->context, m->source->loc, "'%.*s' %s", (int)strcspn(text, "\n"), text,
                   problem);
    m->has_failed = true;
}

/* Stands in a label's name for "%=". */
static const char unique_mark[] = ".unique.";

/* The text with holes for its operands, and a newline after each statement. */
static const char *with_holes(Matching *m) {
    const char *comment = text_at(m->b, m->b->gen->machine.syntax.comment);
    Buffer out = {0};
    for (const char *at = m->source->text; *at;) {
        unsigned index;
        if (at[0] == '%' && at[1] == '=') {
            buffer_text(&out, unique_mark);
            at += 2;
        } else if (at[0] == '%' && at[1] != '%' && !isa_is_digit(at[1])) {
            fail(m, "has a modifier", at++);
        } else if (!isa_read_operand(&at, &index)) {
            buffer_char(&out, (char)(*at == ';' && *comment != ';' ? '\n' : *at));
            at++;
        } else if (index < m->source->hole_count && m->source->holes[index].term) {
            /* Only the text of the case can tell what "8+" adds to. */
            if (m->source->is_form && m->source->holes[index].kind == TYPE_CHOICE && out.length &&
                out.data[out.length - 1] == '+')
                fail(m, "adds to a choice", m->source->text);
            buffer_append(&out, (char[]){ISA_HOLE, (char)(ISA_FIRST_HOLE + index)}, 2);
        } else {
            fail(m, "has an operand of no known kind", m->source->text);
        }
    }
    buffer_char(&out, '\n');
    const char *text = arena_strndup(m->b->arena, out.data, out.length);
    buffer_free(&out);
    return text;
}

static uint8_t new_label(Matching *m) {
    if (m->label_count < ISA_MAX_LABELS)
        return (uint8_t)m->label_count++;
    fail(m, "has too many labels", m->source->text);
    return 0;
}

static void split_statements(Matching *m, const char *at) {
    Arena *arena = m->b->arena;
    while (*(at += strspn(at, " \t\n"))) {
        const char *end = isa_skip_name(&m->b->view, at);
        if (end == at || *end != ':') {
            VEC_PUSH(arena, &m->statements, (Statement){at, ISA_NO_LABEL});
            at = strchr(at, '\n');
            continue;
        }
        const char *name = arena_strndup(arena, at, (size_t)(end - at));
        if (!m->source->loc && !isa_is_digit(*name) && !strstr(name, unique_mark))
            fail(m, "may be used from outside", name);
        VEC_PUSH(arena, &m->statements, (Statement){name, new_label(m)});
        at = end + 1;
    }
}

/* The nearest label of that name in one direction, or ISA_NO_LABEL. */
static uint8_t find_label(const Matching *m, const char *name, size_t length, int step) {
    for (uint32_t i = m->current; i < m->statements.count; i += (uint32_t)step) {
        Statement statement = m->statements.items[i];
        if (statement.label != ISA_NO_LABEL && strlen(statement.text) == length &&
            memcmp(statement.text, name, length) == 0)
            return statement.label;
    }
    return ISA_NO_LABEL;
}

static IsaValue symbol_value(void *user, const char *name, size_t length) {
    Matching *m = user;
    const char *whole = arena_strndup(m->b->arena, name, length);
    uint8_t label;
    if (strcmp(whole, ".") == 0) {
        label = m->dot = m->dot == ISA_NO_LABEL ? new_label(m) : m->dot;
    } else if (isa_is_digit(*name)) {
        label = find_label(m, name, length - 1, name[length - 1] == 'f' ? 1 : -1);
    } else {
        label = find_label(m, name, length, 1);
        label = label == ISA_NO_LABEL ? find_label(m, name, length, -1) : label;
    }
    if (label != ISA_NO_LABEL)
        return isa_term_leaf(&m->b->terms, TERM_LABEL, label);
    if (isa_is_digit(*name) || strstr(whole, unique_mark))
        fail(m, "is no label of the template", whole);
    return isa_term_leaf(&m->b->terms, TERM_SYMBOL, gen_text(m->b->gen, whole));
}

static IsaBinding binding_of(const Matching *m, const IsaOperand *operand, IsaValue arg) {
    if (operand->kind == TYPE_CHOICE ? arg.number != 0 : arg.term == 0)
        return (IsaBinding){BIND_FIXED, arg};
    const IsaTerm *term = &m->b->terms.terms.items[arg.term];
    if (term->kind == TERM_OPERAND && arg.number == 0 && term->id < m->source->argument_count)
        return (IsaBinding){BIND_OPERAND, {term->id, 0}};
    return (IsaBinding){BIND_EXPRESSION, arg};
}

static bool may_fit(const Target *target, const IsaOperand *operand, IsaValue arg) {
    uint64_t field;
    if (operand->kind == TYPE_CHOICE || arg.term || operand->base != ISA_ABSOLUTE)
        return true;
    return operand->kind == TYPE_REGISTER
               ? regset_has(operand->registers, (unsigned)arg.number)
               : isa_field_of(target, operand, arg.number, (IsaSite){0}, &field);
}

static bool add_candidate(void *user, const IsaMatch *match) {
    Matching *m = user;
    Generator *gen = m->b->gen;
    const Target *target = &m->b->view;
    const IsaInst *inst = &match->inst;
    uint16_t ids[ISA_MAX_ARGS];
    isa_arg_operands(target, inst, ids);
    for (unsigned i = 0; i < inst->arg_count; i++)
        if (match->has_register_as_symbol ||
            !may_fit(target, &target->isa_operands[ids[i]], inst->args[i]))
            return false;
    VEC_PUSH(m->b->arena, &gen->isa_candidates,
             (IsaCandidate){inst->entry, {gen->isa_bindings.count, inst->arg_count}});
    for (unsigned i = 0; i < inst->arg_count; i++)
        VEC_PUSH(m->b->arena, &gen->isa_bindings,
                 binding_of(m, &target->isa_operands[ids[i]], inst->args[i]));
    return false;
}

static void report_no_match(Matching *m, const char *statement) {
    Buffer mnemonic = {0};
    buffer_append(&mnemonic, statement, (size_t)(isa_skip_mnemonic(statement) - statement));
    const IsaWordSlot *word = isa_find_word(&m->b->view, statement, mnemonic.length);
    m->has_failed |= unsound_has_mnemonic(m->b->grammar, buffer_string(&mnemonic));
    fail(m,
         word && word->entries.count ? "has no syntax that takes the template's operands"
                                     : "is no alias, and no instruction with an encoding",
         buffer_string(&mnemonic));
    buffer_free(&mnemonic);
}

/* Such a line is read back from text, but our assembler is known to take it. */
static bool is_own_directive(const IsaBuilder *b, const char *statement) {
    size_t length = (size_t)(isa_skip_mnemonic(statement) - statement);
    VEC_FOR_EACH (directive, &b->gen->isa_directives) {
        const char *name = text_at(b, directive->text);
        if (directive->synonym && strlen(name) == length && !strncmp(name, statement, length))
            return true;
    }
    return false;
}

static void match_statement(Matching *m, const char *text) {
    IsaBuilder *b = m->b;
    IsaReader reader = {.target = isa_view(b),
                        .terms = &b->terms,
                        .symbol = symbol_value,
                        .user = m,
                        .holes = m->source->holes};
    uint32_t first = b->gen->isa_candidates.count;
    m->dot = ISA_NO_LABEL;
    const IsaOperand *choice = m->source->choice;
    for (uint32_t i = 0; choice && i < choice->cases.count; i++)
        isa_match_entry(&reader, (IsaId)(choice->cases.first + i), text, add_candidate, m);
    if (!choice)
        isa_match(&reader, text, add_candidate, m);
    IsaRange candidates = {first, b->gen->isa_candidates.count - first};
    b->gen->machine.isa.lacks_some |=
        !candidates.count && m->source->is_form && !is_own_directive(b, text);
    if (!candidates.count || (reader.depends_on_values && !m->source->loc))
        report_no_match(m, text);
    bool is_dot_ahead = b->gen->machine.syntax.is_dot_ahead;
    if (m->dot != ISA_NO_LABEL && !is_dot_ahead)
        VEC_PUSH(b->arena, &b->gen->isa_lines, (IsaLine){.label = m->dot});
    VEC_PUSH(b->arena, &b->gen->isa_lines, (IsaLine){ISA_NO_LABEL, candidates});
    if (m->dot != ISA_NO_LABEL && is_dot_ahead)
        VEC_PUSH(b->arena, &b->gen->isa_lines, (IsaLine){.label = m->dot});
}

uint32_t template_build(IsaBuilder *b, TemplateSource *source) {
    Generator *gen = b->gen;
    Matching m = {.b = b, .source = source};
    isa_view(b);
    split_statements(&m, with_holes(&m));
    uint32_t first = gen->isa_lines.count;
    for (; m.current < m.statements.count && !m.has_failed; m.current++) {
        Statement statement = m.statements.items[m.current];
        if (statement.label == ISA_NO_LABEL)
            match_statement(&m, statement.text);
        else
            VEC_PUSH(b->arena, &gen->isa_lines, (IsaLine){.label = statement.label});
    }
    if (m.has_failed)
        return 0;
    VEC_PUSH(b->arena, &gen->isa_templates, (IsaRange){first, gen->isa_lines.count - first});
    return gen->isa_templates.count - 1;
}

IsaHole template_hole(IsaBuilder *b, unsigned index, OperandKind kind, uint16_t choice, Mode mode) {
    return (IsaHole){kind, choice, isa_term_leaf(&b->terms, TERM_OPERAND, index).term, mode};
}

uint32_t template_of_entry(IsaBuilder *b, IsaId id, const char *text, SourceLoc loc) {
    const IsaEntry *entry = entry_at(b, id);
    TemplateSource source = {.text = text,
                             .loc = loc,
                             .hole_count = entry->operand_count + entry->computed.count,
                             .argument_count = entry->operand_count};
    for (unsigned i = 0; i < source.hole_count; i++) {
        uint16_t operand = i < entry->operand_count ? operand_id(b, id, i) : 0;
        OperandKind kind = b->entries.items[id].draft->operands[i].decl->kind;
        Mode mode = i < entry->operand_count ? isa_operand_mode(isa_view(b), entry, i, MODE_VOID)
                                             : MODE_VOID;
        source.holes[i] = template_hole(b, i, kind, operand, mode);
    }
    return template_build(b, &source);
}
