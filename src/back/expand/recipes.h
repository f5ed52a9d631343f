/* recipes.h: the recipes and the other steps of expansion, by the file that has them. */
#ifndef BACK_EXPAND_RECIPES_H
#define BACK_EXPAND_RECIPES_H

#include "back/expand/expander.h"

/* fragment/expanders.c: define_expand. */
Recipe expand_by_description;

/* split.c: integers that no bank holds. */
Recipe split_integer, split_comparison, split_phi, split_narrow_product;
/* Whether no low half can change the outcome of a comparison, as in x < 0. */
bool high_half_decides(const Expander *e, Op op, Value y_low);
Halves halves_of(Expander *e, Value x);
/* Gives what a recipe should: SETTLED, or the pair that the halves make. */
Value set_halves(Expander *e, Value x, Value low, Value high);
void fill_split_phi(Expander *e, Value phi);

/* pairs.c: values in two registers. */
Recipe bitcast_pair, expand_half, expand_join;
Halves halves_of_pair(Expander *e, Value pair);
Value join_halves(Expander *e, Mode mode, Halves x);
/* Where only one half of a join is used, takes it directly. False if there is none such. */
bool bypass_half_used_joins(Expander *e);

/* chains.c */
Recipe split_by_chain, branch_by_chain;
bool shifts_by_chain(Expander *e, const Operation *o);
bool compares_by_chain(Expander *e, Op comparison, Mode mode);

/* order.c */
void order_count_uses(Expander *e);
void order_note_replacement(Expander *e, Value old, Value replacement);
Operation with_dying_operand_first(Expander *e, const Operation *o);

/* code_loads.c */
Recipe expand_code_load;

/* pushes.c: leaves the call as it is. */
void push_stack_arguments(Expander *e, Value call);

/* widen.c */
Recipe widen_where_covered, widen_where_cheaper, widen_to_word, derive_extension;

/* arithmetic.c, overflow.c, bitwise.c, shifts.c, multiply.c, divide.c */
Recipe derive_arithmetic;
Recipe derive_overflow, derive_checked;
Recipe derive_bitwise;
Recipe derive_shift;
/* For a count above 0, which may have any mode. */
Value repeat_one_bit_shift(Expander *e, Op op, Value initial, Value count);
Recipe multiply_by_constant, double_by_product, derive_highpart;
Recipe divide_by_constant, derive_division;
/* A wider mode with a multiply, in which a product is exact; or MODE_VOID. */
Mode double_product_mode(Expander *e, Mode mode);

/* floating.c */
Recipe soften_float, derive_float, compare_by_routine;

/* compare.c, branch.c, choose.c. Those for a branch and an if_then_else also see covered ones. */
Recipe change_compared_mode, derive_comparison;
Recipe expand_branch;
Recipe expand_choice;

/* memory.c, blocks.c, atomics.c */
Recipe split_misaligned, split_far_offset, derive_access, bitcast_through_slot;
Recipe expand_block_operation;
Recipe derive_atomic;
/* What is known of the access that starts `offset` units into this one. */
Access access_at(Access access, uint64_t offset);
/* At least `stated`: more if the address is into a slot or a symbol. */
bool covers_misaligned_words(Expander *e);
uint32_t known_alignment(const Expander *e, Value address, uint32_t stated);
/* An access like that of `original`, volatile if that is. */
Value load_part(Expander *e, Value original, Mode mode, Value address, uint64_t offset);
void store_part(Expander *e, Value original, Value address, uint64_t offset, Value value);
/* The address of a new slot with room for either mode. */
Value new_temporary(Expander *e, Mode first, Mode second, Access *access);
/* The word that holds a narrow value, and the value's distance in bits from its low end. */
typedef struct {
    Value address, shift;
} WordPart;
WordPart locate_in_word(Expander *e, Mode mode, Value address, uint32_t align);
Value extract_from_word(Expander *e, WordPart part, Mode mode, Value word);
Value insert_in_word(Expander *e, WordPart part, Value word, Value value);
/* Never by a call. */
void copy_inline(Expander *e, Value to, Value from, uint64_t size, uint32_t align);

/* calls.c */
Recipe expand_call, expand_frame_operation, expand_host_operation, expand_alloca;
Builder after_parameters(Expander *e);
void load_stack_parameters(Expander *e);
void align_locals_by_hand(Expander *e);

/* switch.c: emits ordinary operations, which are expanded afterwards. */
void lower_switch(Expander *e, Value terminator);

/* extensions.c: gives the extensions that remain to be expanded. */
IndexVec place_extensions(Expander *e);

/* stack_guard.c */
void guard_stack(Expander *e);

/* square_roots.c */
void inline_square_roots(Expander *e);

/* thread_data.c */
void look_up_thread_data(Expander *e);

#endif
