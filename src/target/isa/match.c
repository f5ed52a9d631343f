/* match.c: reads a statement by the syntaxes that have its mnemonic.
 *
 * The search backtracks through the cases of choices. Each step carries what is left of the
 * syntaxes around it, so a case is accepted only if the whole statement then matches. */
#include "target/isa/reader.h"

#include <strings.h>

uint32_t isa_hash_word(const char *word, size_t length) {
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = (hash + (uint8_t)(word[i] | 0x20)) * 0x9e3779b1;
    return hash >> 12;
}

const IsaWordSlot *isa_find_word(const Target *target, const char *word, size_t length) {
    uint32_t mask = target->isa_word_slots_count - 1;
    for (uint32_t i = isa_hash_word(word, length);; i++) {
        const IsaWordSlot *slot = &target->isa_word_slots[i & mask];
        if (!slot->word)
            return NULL;
        const char *known = target_text(target, slot->word);
        size_t same = 0;
        while (same < length && known[same] && known[same] == isa_lower(word[same]))
            same++;
        if (same == length && !known[same])
            return slot;
    }
}

const char *isa_skip_mnemonic(const char *at) {
    while (isa_is_word_char(*at) || *at == '.')
        at++;
    return at;
}

typedef struct {
    IsaReader *reader;
    const char *start;
    IsaAccept *accept;
    void *user;
    IsaMatch match;
} Matcher;

/* What is left of one syntax. */
typedef struct Rest {
    const IsaEntry *entry;
    const char *syntax;
    unsigned first_arg;
    unsigned seen; /* a bit for each operand that has been read */
    const struct Rest *outer;
    Mode mode; /* of the choice that it is a case of */
} Rest;

static bool match_rest(Matcher *m, Rest rest, const char *at);

static const IsaHole *hole_at(const Matcher *m, const char *at, OperandKind kind) {
    const IsaHole *holes = m->reader->holes;
    if (!holes || *at != ISA_HOLE || holes[at[1] - ISA_FIRST_HOLE].kind != kind)
        return NULL;
    return &holes[at[1] - ISA_FIRST_HOLE];
}

static bool note_dependence(void *reader, const IsaMatch *match) {
    (void)match;
    return ((IsaReader *)reader)->depends_on_values = true;
}

/* Two holes may turn out equal. That matters only if the rest of the line would then match. */
static void suppose_equal(const Matcher *m, Rest rest, const char *at) {
    Matcher supposing = *m;
    supposing.accept = note_dependence;
    supposing.user = m->reader;
    match_rest(&supposing, rest, at);
}

/* Goes on from `at`, with `value` for operand `index`. */
static bool match_with(Matcher *m, Rest rest, unsigned index, IsaValue value, const char *at) {
    IsaValue *arg = &m->match.inst.args[rest.first_arg + index];
    if (rest.seen >> index & 1 && (arg->number != value.number || arg->term != value.term)) {
        if (m->reader->holes && (arg->term || value.term))
            suppose_equal(m, rest, at);
        return isa_fail(m->reader, m->match.arg_places[rest.first_arg + index],
                        "the same operand as before");
    }
    *arg = value;
    rest.seen |= 1U << index;
    return match_rest(m, rest, at);
}

static bool are_spelled_alike(const Target *target, const IsaOperand *operand, Mode a, Mode b) {
    FOR_EACH_REG (reg, operand->registers)
        if (a && b && target->registers[reg].spelling[a] != target->registers[reg].spelling[b])
            return false;
    return true;
}

static bool starts_with_word(const char *at, const char *word) {
    size_t length = strlen(word);
    return strncasecmp(at, word, length) == 0 && !isa_is_word_char(at[length]);
}

/* One operand's name for a register serves in any other. It is no reserved word. */
static const char *read_register_by_name(Matcher *m, const char *at, IsaValue *value) {
    const Target *target = m->reader->target;
    for (uint32_t i = 0; i < target->isa_names_count; i++) {
        const IsaName *name = &target->isa_names[i];
        if (name->is_register && starts_with_word(at, target_text(target, name->name))) {
            *value = (IsaValue){name->reg, 0};
            return at + strlen(target_text(target, name->name));
        }
    }
    return NULL;
}

static const char *read_register_by_number(Matcher *m, const IsaOperand *operand, const char *at,
                                           IsaValue *value) {
    const Target *target = m->reader->target;
    if (!target->machine->syntax.numbers_registers || *at == ISA_HOLE)
        return NULL;
    IsaReader reader = *m->reader; /* whose failures are not the ones to report */
    at = isa_read_expression(&reader, at, value);
    RegSet bank =
        target->banks[target->registers[regset_next(operand->registers, 0)].bank].registers;
    if (!at || value->term || (uint64_t)value->number >= regset_count(bank))
        return NULL;
    value->number += regset_next(bank, 0);
    return at;
}

static const char *read_register(Matcher *m, const IsaOperand *operand, Mode mode,
                                 const char *start, IsaValue *value) {
    const IsaHole *hole = hole_at(m, start, TYPE_REGISTER);
    if (hole) {
        *value = (IsaValue){0, hole->term};
        return are_spelled_alike(m->reader->target, operand, hole->mode, mode) ? start + 2 : NULL;
    }
    const char *at = start + (*start == '%' || *start == '$');
    while (isa_is_word_char(*at))
        at++;
    const IsaWordSlot *word = isa_find_word(m->reader->target, start, (size_t)(at - start));
    if (!word || word->reg == NO_REG) {
        at = read_register_by_name(m, start, value);
        at = at ? at : read_register_by_number(m, operand, start, value);
        return at ? at : isa_fail(m->reader, start, "a register");
    }
    if (mode && !(word->modes >> mode & 1))
        return isa_fail(m->reader, start, "a register of another width");
    *value = (IsaValue){word->reg, 0};
    return at;
}

static const char *read_immediate(Matcher *m, const IsaOperand *operand, const char *at,
                                  IsaValue *value) {
    IsaReader *reader = m->reader;
    for (uint32_t i = 0; i < operand->names.count; i++) {
        const IsaName *name = &reader->target->isa_names[operand->names.first + i];
        const char *text = target_text(reader->target, name->name);
        if (starts_with_word(at, text)) {
            *value = (IsaValue){name->value, 0};
            return at + strlen(text);
        }
    }
    reader->refuses_registers = !operand->takes_symbols;
    at = isa_read_expression(reader, at, value);
    reader->refuses_registers = false;
    return at;
}

static bool match_immediate(Matcher *m, Rest rest, unsigned index, const char *at) {
    if (*at == '(' && *rest.syntax == '(' && match_with(m, rest, index, (IsaValue){0}, at))
        return true; /* "(r1)" is "0(r1)" */
    bool saw_register = m->reader->saw_register;
    IsaValue value;
    at = read_immediate(m, isa_operand(m->reader->target, rest.entry, index), at, &value);
    bool is_accepted = at && match_with(m, rest, index, value, at);
    m->reader->saw_register = saw_register;
    return is_accepted;
}

static bool match_choice(Matcher *m, Rest rest, unsigned index, const char *at) {
    const Target *target = m->reader->target;
    const IsaHole *hole = hole_at(m, at, TYPE_CHOICE);
    uint16_t choice = target->isa_operand_ids[rest.entry->first_operand + index];
    if (hole && hole->choice == choice)
        return match_with(m, rest, index, (IsaValue){0, hole->term}, at + 2);
    IsaInst *inst = &m->match.inst;
    IsaRange cases = target->isa_operands[choice].cases;
    unsigned first = inst->arg_count;
    for (uint32_t id = cases.first; id < cases.first + cases.count; id++) {
        const IsaEntry *chosen = &target->isa_entries[id];
        inst->args[rest.first_arg + index] = (IsaValue){id, first};
        inst->arg_count = (uint8_t)(first + chosen->operand_count);
        Rest inner = {chosen, target_text(target, chosen->syntax),
                      first,  0,
                      &rest,  isa_operand_mode(target, rest.entry, index, rest.mode)};
        if (inst->arg_count <= ISA_MAX_ARGS && match_rest(m, inner, at))
            return true;
    }
    inst->arg_count = (uint8_t)first;
    return false;
}

static bool match_operand(Matcher *m, Rest rest, unsigned index, const char *at) {
    at = m->match.arg_places[rest.first_arg + index] = isa_skip_blanks(at);
    const IsaOperand *operand = isa_operand(m->reader->target, rest.entry, index);
    if (operand->kind == TYPE_CHOICE)
        return match_choice(m, rest, index, at);
    if (operand->kind == TYPE_IMMEDIATE)
        return match_immediate(m, rest, index, at);
    IsaValue value;
    Mode mode = isa_operand_mode(m->reader->target, rest.entry, index, rest.mode);
    at = read_register(m, operand, mode, at, &value);
    return at && match_with(m, rest, index, value, at);
}

static bool precedes_immediate(const Matcher *m, const Rest *rest) {
    const char *syntax = isa_skip_blanks(rest->syntax);
    unsigned index;
    return isa_read_operand(&syntax, &index) &&
           isa_operand(m->reader->target, rest->entry, index)->kind == TYPE_IMMEDIATE;
}

/* Blanks matter only between words. */
static const char *match_char(Matcher *m, const Rest *rest, char wanted, const char *at) {
    bool follows_word = at != m->start && isa_is_word_char(at[-1]);
    if (wanted == ' ' || wanted == '\t')
        return follows_word && isa_is_word_char(*at) ? isa_fail(m->reader, at, "a space")
                                                     : isa_skip_blanks(at);
    if (!follows_word || !isa_is_word_char(wanted))
        at = isa_skip_blanks(at);
    if (isa_lower(*at) == isa_lower(wanted))
        return at + 1;
    if (wanted == '+' && *at == '-' && precedes_immediate(m, rest))
        return at; /* "r1-4" is "r1+-4" */
    if (!m->reader->failure || at > m->reader->failure)
        m->reader->expected_char = wanted;
    return isa_fail(m->reader, at, NULL);
}

static bool match_rest(Matcher *m, Rest rest, const char *at) {
    while (*rest.syntax) {
        unsigned index;
        if (isa_read_operand(&rest.syntax, &index))
            return match_operand(m, rest, index, at);
        char wanted = *rest.syntax++;
        at = match_char(m, &rest, wanted, at);
        if (!at)
            return false;
    }
    if (rest.outer)
        return match_rest(m, *rest.outer, at);
    at = isa_skip_blanks(at);
    if (*at != '\n')
        return isa_fail(m->reader, at, "the end of the statement");
    m->match.has_register_as_symbol = m->reader->saw_register;
    return m->accept(m->user, &m->match);
}

/* The first `known` characters of the text are known to match. */
static bool match_entry(Matcher *m, IsaId id, size_t known) {
    const Target *target = m->reader->target;
    const IsaEntry *entry = &target->isa_entries[id];
    m->match.inst.entry = id;
    m->match.inst.arg_count = entry->operand_count;
    m->reader->saw_register = false;
    Rest rest = {.entry = entry, .syntax = target_text(target, entry->syntax) + known};
    return match_rest(m, rest, m->start + known);
}

static bool match_entries(Matcher *m, IsaRange entries, size_t known) {
    for (uint32_t i = 0; i < entries.count; i++)
        if (match_entry(m, m->reader->target->isa_match_order[entries.first + i], known))
            return true;
    return false;
}

static void start_matching(Matcher *m, IsaReader *reader, const char *text, IsaAccept *accept,
                           void *user) {
    m->reader = reader;
    m->start = text;
    m->accept = accept;
    m->user = user;
}

bool isa_match_entry(IsaReader *reader, IsaId entry, const char *text, IsaAccept *accept,
                     void *user) {
    Matcher m;
    start_matching(&m, reader, text, accept, user);
    return match_entry(&m, entry, 0);
}

bool isa_match(IsaReader *reader, const char *statement, IsaAccept *accept, void *user) {
    Matcher m;
    start_matching(&m, reader, statement, accept, user);
    size_t length = (size_t)(isa_skip_mnemonic(statement) - statement);
    const IsaWordSlot *word = isa_find_word(reader->target, statement, length);
    return (word && match_entries(&m, word->entries, length)) ||
           match_entries(&m, reader->target->machine->isa.open_entries, 0);
}
