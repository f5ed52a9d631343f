/* abi.h: calls, parameters, results and variable arguments in the IR, by the target's ABI.
 *
 * Here a scalar is its value, and an aggregate is its address. */
#ifndef ABI_ABI_H
#define ABI_ABI_H

#include "ir/build.h"
#include "target/classify.h"

/* Where everything goes in one kind of call. It lives in the context's arena. */
typedef struct AbiPlan AbiPlan;

enum { ABI_NO_PROTOTYPE = INT32_MAX };

/* The arguments from `named_count` on are those for the "...". A function's own plan has its named
 * ones only. A call without a prototype is variadic, with ABI_NO_PROTOTYPE named. */
const AbiPlan *abi_plan(Module *module, const AbiType *result, const AbiType *args,
                        uint32_t arg_count, uint32_t named_count, bool is_variadic);
/* For a fixed list of arguments, each of which, like the result, is an integer of a word at most.
 */
const AbiPlan *abi_named_plan(Module *module, const NamedConvention *convention,
                              const AbiType *result, const AbiType *args, uint32_t arg_count);
const Signature *abi_signature(const AbiPlan *plan);

/* Gives a scalar result. An aggregate one goes to `result_address`, which nothing that the callee
 * can reach may overlap. The callee never changes the arguments' originals. */
Value abi_call(Builder *b, const AbiPlan *plan, Value callee, const Value *args,
               Value result_address);
/* A call of a runtime routine on scalars. */
Value abi_library_call(Builder *b, const char *name, Mode result, const Value *args,
                       uint32_t arg_count, bool is_signed);
/* The same, by the routine's address. */
Value abi_routine_call(Builder *b, Value callee, Mode result, const Value *args, uint32_t arg_count,
                       bool is_signed);

/* The state of the function being built. */
typedef struct AbiEntry AbiEntry;

/* Builds the start of the entry block, and fills `params`. An aggregate's memory is the function's
 * own to change. `uses_va_start` tells whether the body will call abi_va_start. */
AbiEntry *abi_enter(Builder *b, Arena *arena, const AbiPlan *plan, bool uses_va_start,
                    Value *params);
/* Ends the block. `value` is 0 if there is none, whatever the function's type. */
void abi_return(Builder *b, const AbiEntry *entry, Value value);

/* `list` is the address of a __builtin_va_list, which the target's prelude declares.
 * Copying one is copying its memory. */
void abi_va_start(Builder *b, const AbiEntry *entry, Value list);
/* The address of the next argument, even if it is a scalar. May move `b` to a new block. */
Value abi_va_arg(Builder *b, Value list, const AbiType *type);

/* A context is what a caller needs to go on: the registers that calls preserve, the stack pointer
 * and the return address. A function that restores one returns to the caller of the function that
 * saved it. Each of these three leaves the function without a frame. */
void abi_save_context(Builder *b, Value address);
void abi_restore_context(Builder *b, Value address);
void abi_set_stack_pointer(Builder *b, Value value);
/* In units. It must be aligned for any type. */
uint32_t abi_context_size(const Target *target);

#endif
