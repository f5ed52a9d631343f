/* interrupts.c: define_interrupts.
 *
 *   (define_interrupts (vectors N) (vector_size N) (origin N) (entry "SYNTAX") (enable FLAG)
 *     (delay N)) */
#include "md/isa/builder.h"

static const Sexp *required(IsaBuilder *b, const Sexp *directive, const char *head) {
    const Sexp *clause = sexp_find(directive, head);
    if (clause && clause->count == 2)
        return clause;
    diag_error(b->context, (clause ? clause : directive)->loc,
               "define_interrupts needs (%s ...), with one item", head);
    return NULL;
}

static IsaId find_entry(IsaBuilder *b, const Sexp *syntax) {
    for (uint32_t id = 1; id < b->entries.count; id++)
        if (entry_at(b, id)->kind == ISA_INSTRUCTION && entry_at(b, id)->operand_count == 1 &&
            b->operands[operand_id(b, id, 0)].decl->kind == TYPE_IMMEDIATE &&
            strcmp(b->entries.items[id].directive->items[1]->text, syntax->text) == 0)
            return (IsaId)id;
    diag_error(b->context, syntax->loc,
               "expected the syntax of an instruction whose one operand is the vector's address");
    return 0;
}

static bool clears(const Rtx *statement, HardReg reg) {
    return statement->op == OP_SET && statement->kids[0]->op == OP_REG &&
           statement->kids[0]->id == reg && statement->kids[1]->op == OP_CONST &&
           statement->kids[1]->value == 0;
}

static void find_helpers(const IsaBuilder *b, Interrupts *interrupts) {
    for (uint32_t id = 1; id < b->entries.count; id++) {
        const Rtx *meaning = b->entries.items[id].draft->meaning;
        if (entry_at(b, id)->kind != ISA_INSTRUCTION || entry_at(b, id)->operand_count ||
            meaning->count != 1)
            continue;
        if (meaning->kids[0]->op == OP_WAIT)
            interrupts->wait = (IsaId)id;
        if (clears(meaning->kids[0], interrupts->enable))
            interrupts->disable = (IsaId)id;
    }
}

void interrupts_read(IsaBuilder *b) {
    static const char *const clauses[] = {"vectors", "vector_size", "origin", "entry",
                                          "enable",  "delay",       NULL};
    Generator *gen = b->gen;
    const Sexp *directive = gen_find_directive(gen, "define_interrupts");
    if (!directive)
        return;
    sexp_check_clauses(b->context, directive, 1, clauses);
    const Sexp *count = required(b, directive, "vectors");
    const Sexp *size = required(b, directive, "vector_size");
    const Sexp *entry = required(b, directive, "entry"), *enable = required(b, directive, "enable");
    const Sexp *origin = sexp_find(directive, "origin"), *delay = sexp_find(directive, "delay");
    if (!count || !size || !entry || !enable)
        return;
    gen->machine.interrupts =
        (Interrupts){.origin = origin ? (uint64_t)gen_integer(gen, origin, 1, 0, INT64_MAX) : 0,
                     .vector_count = (uint16_t)gen_integer(gen, count, 1, 1, UINT16_MAX),
                     .vector_size = (uint16_t)gen_integer(gen, size, 1, 0, UINT16_MAX),
                     .enable = gen_register(gen, enable->items[1]),
                     .delay = delay ? (uint8_t)gen_integer(gen, delay, 1, 0, 16) : 0,
                     .entry = find_entry(b, entry->items[1])};
    find_helpers(b, &gen->machine.interrupts);
}
