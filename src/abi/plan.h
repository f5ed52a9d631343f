/* plan.h: the inside of an AbiPlan, and what the files of this directory share. */
#ifndef ABI_PLAN_H
#define ABI_PLAN_H

#include "abi/abi.h"

/* The units of a value that one piece carries. */
typedef struct {
    uint32_t offset, size;
} Portion;

typedef struct {
    VEC(Piece) pieces;
    VEC(Portion) portions; /* one for each piece */
} PieceList;

/* An argument or a result, and the run of pieces that carries it. */
typedef struct {
    uint64_t size;
    uint32_t align;
    uint32_t first, count;
    Mode mode; /* void for an aggregate */
    bool is_signed;
    bool has_aligned_field; /* one that is as aligned as any scalar */
    bool is_indirect;       /* the pieces carry its address */
} Passed;

/* How much of each list of registers, and of the stack, is taken. */
typedef struct {
    uint8_t registers[MAX_REGISTER_LISTS];
    uint32_t stack;
} Usage;

struct AbiPlan {
    Signature signature;
    PieceList params, results;
    Passed result;           /* if indirect, its pieces are the first parameters */
    Passed returned_address; /* of an indirect result; it may have no pieces */
    Passed *args;
    uint32_t arg_count;
    Usage usage;
    /* Registers that only this convention preserves are the last parameters and the last results.
     * A caller gives them no value, and takes none. */
    uint32_t preserved_count;
    bool passes_count; /* the last parameter is the number of floating registers in use */
};

static inline const Convention *abi_convention(const Module *module) {
    return &module->target->machine->convention;
}

static inline uint32_t abi_word_size(const Module *module) {
    const DataLayout *layout = module_layout(module);
    return layout->mode_size[layout->word_mode];
}

static inline uint64_t abi_round_up(uint64_t size, uint32_t align) {
    return (size + align - 1) / align * align;
}

/* The alignment of a value among the stack arguments. */
uint32_t abi_stack_align(const Module *module, const Passed *passed);
/* The index of the list that takes a floating mode, or INTEGER_LIST. */
unsigned abi_list_of_mode(const Module *module, const RegisterLists *lists, Mode mode);
/* Where the first unnamed argument would go if nothing came before it. */
Passed abi_place_unnamed(Module *module, const AbiType *type, PieceList *pieces);

/* Fills the elements of `values` that belong to `passed`. An indirect value is its address. */
void abi_split(Builder *b, const PieceList *list, const Passed *passed, Value value, Value *values);
/* The scalar, or the address of an indirect value, from those elements. */
Value abi_join_scalar(Builder *b, const PieceList *list, const Passed *passed, const Value *values);
void abi_join_aggregate(Builder *b, const PieceList *list, const Passed *passed,
                        const Value *values, Value address);
/* The address of a new local. */
Value abi_temporary(Builder *b, uint64_t size, uint32_t align);
void abi_copy(Builder *b, Value to, Value from, uint64_t size, uint32_t align);

struct AbiEntry {
    const AbiPlan *plan;
    Value result_address;
    const Value *preserved;
    Value saved_registers; /* the address of those that may hold unnamed arguments */
};

/* The plan's signature, with the registers that may hold unnamed arguments after its own. */
const Signature *abi_variadic_signature(Module *module, const AbiPlan *plan);
/* Stores those further parameters, and gives the address of the area. */
Value abi_save_unnamed(Builder *b, const AbiPlan *plan, const Value *unnamed);

#endif
