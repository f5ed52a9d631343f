/* writer.h: what the files that write a target's steps as C share.
 *
 * In that C, a value is its bit pattern, zero-extended to uint64_t or, if wider, to Bits. */
#ifndef SIM_GENERATE_WRITER_H
#define SIM_GENERATE_WRITER_H

#include "base/map.h"
#include "sim/shape.h"

typedef struct {
    const Target *target;
    Arena *arena;
    Buffer *out;         /* takes whole functions */
    Map written_choices; /* the functions that exist for choices */
} Writer;

/* The function that is being written. It comes in two kinds. A careful one may call the core or
 * the functions of choices. A quick one calls nothing, so that it needs no frame, and hands an
 * access that misses the windows to its careful twin before it has changed anything. */
typedef struct {
    Writer *writer;
    const char *miss; /* a quick one's statement for that; null in a careful one */
    bool has_call, has_access;
} Body;

/* An instruction or a case, whose operands' cells start at `first_cell`. */
typedef struct {
    Body *body;
    const IsaEntry *entry;
    unsigned first_cell;
} Scope;

/* A destination is written in two steps, so that all of them are found before any is changed.
 * Finding one gives an address, a pointer into a window, or 0. */
const char *write_value(Scope scope, const PatternNode *node);
/* Of where a jump goes. Any other use of (pc) or a label is a pointer, which may count otherwise.
 */
const char *write_code_address(Scope scope, const PatternNode *node);
const char *write_find(Scope scope, const PatternNode *destination);
const char *write_assignment(Scope scope, const PatternNode *destination, const char *found,
                             const char *value);

/* registers.c */
const char *write_register_value(Scope scope, const PatternNode *node);
const char *write_register_assignment(Scope scope, const PatternNode *node, const char *value);

/* choices.c */
typedef enum { CHOICE_VALUE, CHOICE_FIND, CHOICE_ASSIGN } ChoiceUse;
/* As one of the three above; only an assignment has `found` and `value`. */
const char *write_choice(Scope scope, const PatternNode *node, ChoiceUse use, const char *found,
                         const char *value);

/* steps.c: the whole file. */
void write_step_library(Arena *arena, const Target *target, uint64_t key, bool has_pairs,
                        Buffer *out);

/* ranking.c: picks up to PAIRED_COUNT of the instructions that have code, the commonest first. */
unsigned rank_instructions(const Target *target, const char *const *quick_code, IsaId *ranking);

#define TEXT(scope, ...) arena_printf((scope).body->writer->arena, __VA_ARGS__)

static inline const char *value_type(Mode mode) {
    return mode_bits(mode) > 64 ? "Bits" : "uint64_t";
}

static inline const IsaOperand *scope_operand(Scope scope, const PatternNode *node) {
    return isa_operand(scope.body->writer->target, scope.entry, node->id);
}

static inline unsigned scope_cell(Scope scope, const PatternNode *node) {
    return scope.first_cell +
           operand_cell_offset(scope.body->writer->target, scope.entry, node->id);
}

/* The low bits of a uint64_t or a Bits. */
const char *write_cut(Scope scope, const char *value, unsigned bits);

#endif
