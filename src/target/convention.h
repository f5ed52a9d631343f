/* convention.h: what define_abi says of calls. Sizes count units. */
#ifndef TARGET_CONVENTION_H
#define TARGET_CONVENTION_H

#include "target/grammar.h"

enum { MAX_REGISTER_LISTS = 4, MAX_LISTED_REGISTERS = 32, INTEGER_LIST = 0 };

/* Registers of one bank, in the order in which values take them. Where a word takes several, the
 * list has the first of each word. */
typedef struct {
    uint8_t bank, count;
    HardReg registers[MAX_LISTED_REGISTERS];
} RegisterList;

/* The first list is for integers, and may be empty. Each other takes its bank's floating modes. */
typedef struct {
    uint8_t count;
    RegisterList lists[MAX_REGISTER_LISTS];
} RegisterLists;

typedef enum __attribute__((packed)) {
    PASS_BY_REFERENCE, /* the address of a copy */
    PASS_ON_STACK,
    PASS_IN_WORDS, /* as an integer of its size would go */
} Passing;

typedef enum __attribute__((packed)) {
    /* They go as integers. The callee saves the registers just below the stack arguments, and a
     * va_list is a pointer. */
    VARIADIC_POINTER,
    /* They go as named ones do. The callee saves every list in one area, and a va_list has an
     * offset into it for each list, then a pointer to the stack arguments and one to the area. */
    VARIADIC_SAVE_AREA,
    /* Every argument of such a function goes on the stack, and a va_list is a pointer. */
    VARIADIC_STACK,
} VariadicStyle;

typedef enum { HANDLER_SIGNAL, HANDLER_INTERRUPT, HANDLER_KINDS } HandlerKind;

/* The lines around a handler's prologue and epilogue, which keep the flags and such registers as
 * are never allocated. `leave` returns, and is 0 if the target has no such handlers. */
typedef struct {
    Text enter, leave;
    uint8_t pushed_size; /* what `enter` and the interrupt put on the stack, beyond a call's */
} Handler;

typedef struct {
    RegisterLists arguments, results;
    FragmentId classifier; /* sees an AbiQuery, and has the first word on each aggregate */
    Passing aggregates;
    uint8_t word_limit; /* unless 0, a value of more words than this goes by reference */
    bool returns_aggregates_in_words;
    bool returns_result_address; /* the hidden pointer comes back as the result */
    bool pops_result_address;    /* and the callee takes it off the stack */
    /* A value for which too few of its own registers are left goes on the stack whole. Otherwise
     * it goes in integer registers as far as they last. */
    bool overflows_whole;
    bool overflows_for_good; /* and all later values follow it there */
    bool reverses_words;     /* a value's last word takes the first of its registers in the list */
    bool rounds_results;     /* a result takes a power of two of words */
    /* Only the floats that open a fixed list of arguments go in floating registers, and they use
     * up the integer registers that they would have taken. */
    bool floats_must_lead;
    bool aligns_named_pairs; /* as it does the unnamed ones of VARIADIC_POINTER */
    Mode divmod_mode;        /* its divisions call a routine that gives both results; or void */
    Text private_routines;   /* with a space before and after each; or 0 */
    Mode extension;          /* narrower integers are extended to this */
    uint16_t stack_slot;     /* a stack argument takes a multiple of this */
    uint16_t max_stack_align, max_aggregate_align;
    uint16_t reserved_stack; /* what the caller leaves free before the first stack argument */
    uint8_t return_offset;   /* a function returns this far past the link register's value */
    VariadicStyle variadic;
    HardReg count_register; /* tells a variadic callee how many floating registers are in use */
    HardReg entry_register; /* holds a function's address when it starts, or NO_REG */
    Handler handlers[HANDLER_KINDS];
} Convention;

/* What an attribute such as regparm(1) puts in its place, for functions of integers and pointers.
 */
typedef struct {
    Text attribute;
    bool is_usual; /* the attribute changes nothing */
    RegisterLists arguments;
    uint16_t reserved_stack;
    RegSet preserved; /* by the callee, besides the usual ones */
} NamedConvention;

#endif
