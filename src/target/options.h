/* options.h: a target's -m options and tunings, and the macros that depend on them. */
#ifndef TARGET_OPTIONS_H
#define TARGET_OPTIONS_H

#include "target/registers.h"

typedef enum {
    TARGET_OPTION_FLAG,    /* -mfoo, -mno-foo */
    TARGET_OPTION_INTEGER, /* -mfoo=3 */
    TARGET_OPTION_STRING,  /* -mfoo=bar */
} TargetOptionKind;

typedef struct {
    Text name; /* without -m or = */
    TargetOptionKind kind;
    int64_t default_number;
    Text default_text;
    uint32_t first_value, value_count; /* the strings that it takes; any, if there are none */
    uint32_t first_part, part_count;   /* or the parts that a string is made of */
} TargetOption;

/* A value starts with the first part, and goes on with any of the others. The option's number has
 * the `bits` of all those that it holds. */
typedef struct {
    Text text;
    uint64_t bits;
} OptionPart;

/* An option that is not given has the value of the first of these whose condition holds. */
typedef struct {
    uint32_t option;
    uint16_t condition;
    int64_t number;
    Text text;
} OptionDefault;

/* Options under which the condition fails are refused with the message. */
typedef struct {
    uint16_t condition;
    Text message;
} OptionRule;

/* Under the condition, these bits of a byte of the Machine are inverted. */
typedef struct {
    uint32_t offset;
    uint16_t condition;
    uint8_t bits;
} MachineChange;

enum { MAX_TUNING_AMOUNT = 100 };

/* The kinds of instruction whose cost a tuning may give. */
typedef enum __attribute__((packed)) {
    COST_OF_OTHER,
    COST_OF_ADD,
    COST_OF_MULTIPLY,
    COST_OF_DIVIDE,
    COST_OF_FLOAT_ADD,
    COST_OF_FLOAT_MULTIPLY,
    COST_OF_FLOAT_DIVIDE,
    COST_KIND_COUNT
} CostKind;

/* The first is the default, and -mtune=NAME picks another. */
typedef struct {
    Text name;
    Text other_names; /* words */
    uint8_t branch_cost;
    uint8_t costs[COST_KIND_COUNT]; /* in instructions; 0 leaves each instruction its own */
    uint8_t memory_cost;            /* of a reload */
    bool allows_misaligned;
    uint8_t issue_rate;           /* the most instructions that start in one cycle */
    uint8_t taken_branch_penalty; /* in cycles */
    bool lacks_interlocks;        /* the CPU doesn't wait for a result or a unit: the code must */
    bool schedules_early;         /* before registers are allocated, as well as after */
} Tuning;

typedef struct {
    Text definition; /* what follows #define */
    uint16_t condition;
} Predefine;

#endif
