/* syntax.h: what define_assembler and define_operand_modifier say of assembly text. */
#ifndef TARGET_SYNTAX_H
#define TARGET_SYNTAX_H

#include "target/registers.h"

enum {
    MAX_RESPELLINGS = 8,
    MAX_ASM_PAIRS = 4,
    MAX_ASM_STACK = 8,
    FIRST_MODIFIER = 'A',
    LAST_MODIFIER = 'z'
};

typedef struct {
    HardReg reg;
    Text spelling;
} Respelling;

/* What a letter does in "%k2". The constant or symbol that it prints is bare. */
typedef struct {
    bool is_defined;
    bool negates, counts_ones;
    bool tests_constant; /* prints `if_constant` for a constant, and nothing for the rest */
    Mode mode;           /* in which to spell a register, if not its own */
    uint8_t register_step;
    uint8_t respelling_count;
    Respelling respellings[MAX_RESPELLINGS];
    Text if_constant, if_zero;
    Text before, after;
} OperandModifier;

/* The constraints that stand for `letters` on an asm operand of two words, one for each. */
typedef struct {
    Text letters, first, second;
} AsmPair;

/* A stack of floating registers that only asm statements see. */
typedef struct {
    Mode mode;
    uint8_t size;
    Text letters; /* constraints: for the top, for the next, and so on; the last is for any depth */
    Text push, pop; /* mnemonics that take an address */
    Text registers[MAX_ASM_STACK];
} AsmStack;

typedef struct {
    Text header;                /* lines that open each file */
    Text before_asm, after_asm; /* and those around the text of each asm statement */
    Text landing_pad;           /* lines for wherever an indirect jump or call may land */
    Text idle_registers;        /* words: those that an asm may clobber, and mdcc never uses */
    Text comment, label_prefix;
    Text immediate_prefix; /* in inline assembly; a form's text carries its own */
    Text data[MODE_COUNT]; /* the directive for an integer of each mode */
    char type_prefix;      /* the @ of @function */
    bool has_dialects;     /* inline assembly may say {this|that} */
    bool has_unwind_tables;
    bool numbers_registers; /* a number may stand for the register that has it in its bank */
    bool is_dot_ahead;      /* in an instruction, "." is the address after it */
    bool trusts_branches;   /* to reach a label that is in another section or file */
    uint16_t code_align, function_align, loop_align; /* needed, and the two preferred; in units */
    uint16_t max_loop_padding;
    uint32_t branch_reach; /* in instructions, if the assembler cannot go farther; or 0 */
    bool has_far_register; /* the pattern "far_jump" destroys `far_register` */
    HardReg far_register;
    uint8_t asm_pair_count;
    AsmPair asm_pairs[MAX_ASM_PAIRS];
    AsmStack asm_stack;
    OperandModifier modifiers[LAST_MODIFIER - FIRST_MODIFIER + 1];
} Syntax;

#endif
