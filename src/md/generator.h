/* generator.h: a description on its way to becoming a plug-in's tables and C.
 *
 * Each part of the generator reads its own directives, in the order of the functions below.
 * All of them report errors and go on. Memory comes from the context's arena. */
#ifndef MD_GENERATOR_H
#define MD_GENERATOR_H

#include "base/buffer.h"
#include "base/diag.h"
#include "base/map.h"
#include "base/spelling.h"
#include "md/sexp.h"
#include "target/target.h"

/* A bank or a class, by its name. */
typedef struct {
    const char *name;
    RegSet registers;
} NamedRegisters;

/* C that becomes a function of the plug-in. */
typedef struct {
    const char *prologue;
    const Sexp *code;
} Fragment;

typedef struct Generator {
    Context *context;
    SexpVec directives;
    Machine machine;
#define TABLE(Type, name) VEC(Type) name;
#include "target/tables.def"
#undef TABLE
    Map text_of_name;
    VEC(NamedRegisters) register_sets;
    bool aligns_groups[MAX_BANKS]; /* a pair starts at an even register */
    RegSet unspelled[MODE_COUNT];  /* registers that no instruction can name in that mode */
    VEC(const Sexp *) conditions;  /* from condition 1 on */
    VEC(Fragment) fragments;       /* from fragment 1 on */
    bool lacks_foundation;         /* a mistake that the parts still to come would only repeat */
    Buffer declarations;           /* C that every fragment sees */
    struct AttributeTable *attribute_table;
    struct GrammarBuilder *grammar_builder;
    struct GeneratedPipeline *pipeline;
} Generator;

/* Runs every part. False after reporting errors. Either way, gen_free releases it. */
bool gen_read_all(Generator *gen, Context *context, const Description *description);
void gen_free(Generator *gen);

/* define_machine */
void gen_read_machine(Generator *gen);
/* The macros are defined if the clause's own condition holds, or else the given one. */
void gen_read_predefines(Generator *gen, const Sexp *clause, uint16_t usual_condition);
/* define_option, define_tuning */
void gen_read_options(Generator *gen);
/* define_attr */
void gen_read_attributes(Generator *gen);
/* define_toolchain */
void gen_read_toolchain(Generator *gen);
/* define_memory, define_linker, define_elf */
void gen_read_memories(Generator *gen);
/* define_device, define_reset */
void gen_read_devices(Generator *gen);
/* define_registers, define_register_class */
void gen_read_registers(Generator *gen);
/* define_abi */
void gen_read_abi(Generator *gen);
/* define_convention */
void gen_read_named_conventions(Generator *gen);
/* define_frame */
void gen_read_frame(Generator *gen);
/* Whether calls can work by those two. */
void gen_check_convention(Generator *gen);
/* define_assembler, define_operand_modifier */
void gen_read_syntax(Generator *gen);
/* Operands, predicates, constraints, define_instruction and define_insn */
void gen_read_grammar(Generator *gen);
/* define_expand, define_split, define_insn_and_split, define_peephole2 */
void gen_read_transforms(Generator *gen);
/* The tables by row, once every instruction has its row. */
void gen_store_attributes(Generator *gen);
/* The automaton directives and define_function_unit, likewise. */
void gen_read_pipeline(Generator *gen);

/* Runs a part that only fills in the Machine, so that its directive may hold cases:
 * (when "CONDITION" clause...). Those of the first that holds replace the directive's own. */
void gen_read_cases(Generator *gen, const char *head, void (*read)(Generator *));
/* Whether the clause is such a case. Reports one that lacks its condition. */
bool gen_is_case(Generator *gen, const Sexp *clause);
/* Under the condition, the loaded Machine is to differ as `changed` does from `usual`. */
void gen_add_changes(Generator *gen, uint16_t condition, const Machine *usual,
                     const Machine *changed);
/* define_delay, once every attribute row exists */
void gen_read_delays(Generator *gen);
/* define_routine */
void gen_read_routines(Generator *gen);
void gen_read_handlers(Generator *gen);
/* Encodings, define_alias, define_relocation, define_elf_relocation, define_directive,
 * define_interrupts */
void gen_read_isa(Generator *gen);

Text gen_text(Generator *gen, const char *text);
/* "NAME DEFINITION", for the runtime. */
void gen_predefine(Generator *gen, const char *macro);
/* The strings of a clause, which may be null, as lines of assembly. */
Text gen_lines(Generator *gen, const Sexp *clause);
/* The clause's strings with spaces between them; empty if there is no such clause. */
Text gen_words(Generator *gen, const Sexp *directive, const char *head);
/* The directive with this head, or null. A second one is an error. */
const Sexp *gen_find_directive(Generator *gen, const char *head);
/* Item `index` of a list, or `low` after reporting that it is no integer in the range. */
int64_t gen_integer(Generator *gen, const Sexp *list, uint32_t index, int64_t low, int64_t high);
/* The power of two in the directive's clause with this head, or `usual` if it has none. */
uint16_t gen_alignment(Generator *gen, const Sexp *directive, const char *head, uint16_t usual);
/* The place of item `index` among `words`, which end in null, or 0 after reporting it. */
unsigned gen_keyword(Generator *gen, const Sexp *list, uint32_t index, const char *const *words);
/* The mode that item `index` names, or MODE_VOID after reporting it. */
Mode gen_mode_item(Generator *gen, const Sexp *list, uint32_t index);

/* Each of these reports a name that it doesn't know, and then gives MODE_VOID, NO_REG or less. */
Mode gen_mode(Generator *gen, SourceLoc loc, const char *name);
HardReg gen_register(Generator *gen, const Sexp *name);
/* The name of a register, a bank or a class, or a vector of such names. */
RegSet gen_register_set(Generator *gen, const Sexp *names);
/* Offers the names of registers, banks and classes. */
void gen_consider_registers(const Generator *gen, Spelling *search);
/* By name or alias, and silent. */
HardReg gen_find_register(const Generator *gen, const char *name);

/* The class of those `registers`, all of one bank, at which a value of `mode` may start.
 * Class 0 is none; each single register and each bank has a class. */
uint16_t gen_class(Generator *gen, unsigned bank, RegSet registers, Mode mode);
/* Once there are no more classes to come, gives each its `pair_class`. */
void gen_pair_classes(Generator *gen);

/* A C expression over options, as a string. The empty one is condition 0, which is true. */
uint16_t gen_condition(Generator *gen, const Sexp *expression);

/* Makes `intptr_t f(void *subject) { prologue code }` a part of the plug-in. `code` is a { }
 * block, a string with statements after a *, or a string with an expression to return. */
FragmentId gen_fragment(Generator *gen, const char *prologue, const Sexp *code);

#endif
