/* unused.c: finds the instructions whose mnemonics the compiler never writes. */
#include "cli/md/check.h"

#include "base/map.h"

#include <ctype.h>

typedef struct {
    Context *context;
    const Target *target;
    Map is_written; /* by the Name of a word */
    Map has_rule;   /* by a "file:line", for a mnemonic that an operand completes */
} Survey;

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '.' || c == '_';
}

static void note_words(Survey *survey, Text text) {
    for (const char *word = target_text(survey->target, text); *word;) {
        size_t length = 0;
        while (is_word_character(word[length]))
            length++;
        if (length)
            map_put(&survey->context->arena, &survey->is_written,
                    name_intern(&survey->context->names, word, length), true);
        word += length ? length : 1;
    }
}

static bool is_written(Survey *survey, const IsaEntry *entry) {
    const char *mnemonic = target_text(survey->target, entry->mnemonic);
    bool has_suffix = target_text(survey->target, entry->syntax)[strlen(mnemonic)] == '%';
    if (has_suffix)
        return map_get(&survey->has_rule, entry->source);
    return map_get(&survey->is_written, name_of(&survey->context->names, mnemonic));
}

/* Writing an alias writes all that it may stand for. */
static void note_alias(Survey *survey, const IsaEntry *alias) {
    const Target *target = survey->target;
    IsaRange lines = target->isa_templates[alias->template];
    for (uint32_t i = 0; i < lines.count; i++) {
        IsaRange candidates = target->isa_lines[lines.first + i].candidates;
        for (uint32_t j = 0; j < candidates.count; j++) {
            IsaId entry = target->isa_candidates[candidates.first + j].entry;
            note_words(survey, target->isa_entries[entry].mnemonic);
        }
    }
}

static void note_aliases(Survey *survey) {
    const Target *target = survey->target;
    for (uint32_t known = 0; known != survey->is_written.count;) {
        known = survey->is_written.count;
        for (uint32_t i = 1; i < target->isa_entries_count; i++) {
            const IsaEntry *entry = &target->isa_entries[i];
            if (entry->kind == ISA_ALIAS && entry->template && is_written(survey, entry))
                note_alias(survey, entry);
        }
    }
}

IndexVec check_find_unused(const Port *port) {
    const Target *target = port->target;
    Survey survey = {.context = port->context, .target = target};
    for (uint32_t i = 0; i < target->rules_count; i++) {
        const Form *form = &target->forms[target->rules[i].form];
        if (!target->conditions[target->rules[i].condition])
            continue;
        note_words(&survey, form->text);
        map_put(&port->context->arena, &survey.has_rule, form->source, true);
    }
    for (uint32_t i = 0; i < target->branch_twins_count; i++)
        map_put(&port->context->arena, &survey.has_rule,
                target->forms[target->branch_twins[i].annulling].source, true);
    for (uint32_t i = 0; i < target->routines_count; i++)
        note_words(&survey, target->routines[i].text);
    note_aliases(&survey);
    IndexVec unused = {0};
    for (uint32_t id = 1; id < target->isa_entries_count; id++) {
        const IsaEntry *entry = &target->isa_entries[id];
        if (!port_has_instruction(port, (IsaId)id) || is_written(&survey, entry))
            continue;
        VEC_PUSH(&port->context->arena, &unused, id);
        note_words(&survey, entry->mnemonic); /* once is enough */
    }
    return unused;
}
