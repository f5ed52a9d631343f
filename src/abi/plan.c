/* plan.c: deciding where each argument and result goes.
 *
 * A value first asks for registers of its own kind, all or none: a float for one of its bank, and
 * an aggregate for those that the description's classifier names. Failing that it goes by
 * reference, on the stack, or word by word through the integer registers and on to the stack. */
#include "abi/plan.h"

/* More words than this that are left for the stack go there as one block. */
enum { MAX_STACK_WORDS = 2 };

typedef struct {
    Module *module;
    const RegisterLists *lists;
    PieceList *out;
    Usage usage;
    bool is_past_floats; /* where floats must lead: no more go in floating registers */
} Placer;

static void add_piece(Placer *placer, Piece piece, uint32_t offset, uint32_t size) {
    Arena *arena = &placer->module->context->arena;
    VEC_PUSH(arena, &placer->out->pieces, piece);
    VEC_PUSH(arena, &placer->out->portions, (Portion){offset, size});
}

static uint32_t registers_left(const Placer *placer, unsigned list) {
    return (uint32_t)(placer->lists->lists[list].count - placer->usage.registers[list]);
}

static Piece take_register(Placer *placer, unsigned list, Mode mode) {
    HardReg reg = placer->lists->lists[list].registers[placer->usage.registers[list]++];
    return (Piece){.kind = PIECE_REGISTER, .mode = mode, .reg = reg};
}

static void close_registers(Placer *placer) {
    for (unsigned list = 0; list < placer->lists->count; list++)
        placer->usage.registers[list] = placer->lists->lists[list].count;
}

static Piece take_stack(Placer *placer, Mode mode, uint64_t size, uint32_t align) {
    uint32_t slot = abi_convention(placer->module)->stack_slot;
    uint32_t offset = (uint32_t)abi_round_up(placer->usage.stack, align);
    placer->usage.stack = offset + (uint32_t)abi_round_up(size, slot);
    return (Piece){.kind = PIECE_STACK, .mode = mode, .reg = NO_REG, .offset = offset};
}

uint32_t abi_stack_align(const Module *module, const Passed *passed) {
    const DataLayout *layout = module_layout(module);
    uint32_t align = passed->mode ? layout->mode_align[passed->mode] : passed->align;
    const Convention *convention = abi_convention(module);
    uint32_t most = passed->mode || passed->has_aligned_field ? convention->max_stack_align
                                                              : convention->max_aggregate_align;
    uint32_t slot = convention->stack_slot;
    if (passed->is_indirect || align < slot || most < slot)
        return slot;
    return align < most ? align : most;
}

unsigned abi_list_of_mode(const Module *module, const RegisterLists *lists, Mode mode) {
    if (!mode_is_float(mode))
        return INTEGER_LIST;
    for (unsigned list = INTEGER_LIST + 1; list < lists->count; list++)
        if (module->target->banks[lists->lists[list].bank].modes >> mode & 1)
            return list;
    return INTEGER_LIST;
}

/* The mode of an integer register that carries `size` units. */
static Mode integer_mode(const Module *module, uint32_t size) {
    const DataLayout *layout = module_layout(module);
    Mode extension = abi_convention(module)->extension;
    bool is_narrow = size <= layout->mode_size[extension] && !layout->is_big_endian;
    return is_narrow ? extension : layout->word_mode;
}

/* The whole register if a narrower mode would promise something of its upper bits. That promise
 * holds only for an integer in a register: not on the stack, and not for the bits of other types.
 */
static Mode image_mode(const Module *module, uint32_t size) {
    const Target *target = module->target;
    Mode word = module_layout(module)->word_mode, mode = integer_mode(module, size);
    unsigned bank = target->machine->bank_of_mode[word]; /* none, if only types are described */
    return bank != NO_BANK && target->banks[bank].extended_mode == mode ? word : mode;
}

static bool place_parts(Placer *placer, const AbiPart *parts, uint32_t count) {
    uint32_t wanted[MAX_REGISTER_LISTS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        unsigned list = abi_list_of_mode(placer->module, placer->lists, parts[i].mode);
        bool has_list = list != INTEGER_LIST || !mode_is_float(parts[i].mode);
        if (!has_list || ++wanted[list] > registers_left(placer, list))
            return false;
    }
    for (const AbiPart *part = parts; part != parts + count; part++) {
        unsigned list = abi_list_of_mode(placer->module, placer->lists, part->mode);
        Mode mode = list == INTEGER_LIST ? image_mode(placer->module, part->size) : part->mode;
        add_piece(placer, take_register(placer, list, mode), part->offset, part->size);
    }
    return true;
}

static bool place_in_own_registers(Placer *placer, const AbiType *type, bool is_result) {
    if (!type->is_aggregate) {
        AbiPart whole = {.size = (uint32_t)type->size, .mode = type->mode};
        return mode_is_float(type->mode) && place_parts(placer, &whole, 1);
    }
    FragmentId classifier = abi_convention(placer->module)->classifier;
    AbiQuery query = {.type = type, .is_result = is_result};
    return classifier && target_run_fragment(placer->module->target, classifier, &query) &&
           place_parts(placer, query.parts, query.part_count);
}

static void place_block(Placer *placer, const Passed *passed, uint32_t offset, uint32_t align) {
    uint32_t size = (uint32_t)passed->size - offset;
    Piece piece = take_stack(placer, module_layout(placer->module)->pointer_mode, size, align);
    piece.kind = PIECE_BLOCK;
    piece.size = size;
    piece.align = passed->align < align ? passed->align : align;
    add_piece(placer, piece, offset, size);
}

static bool is_banked_float(const Module *module, Mode mode) {
    return mode_is_float(mode) && module->target->machine->bank_of_mode[mode] != NO_BANK;
}

/* What follows `offset` in the value. */
static void place_on_stack(Placer *placer, const Passed *passed, uint32_t offset, uint32_t size) {
    const Module *module = placer->module;
    uint32_t word = abi_word_size(module), slot = abi_convention(module)->stack_slot;
    uint32_t align = offset == 0 ? abi_stack_align(module, passed) : slot;
    bool is_scalar = passed->mode || passed->is_indirect;
    if (!is_scalar && (offset == 0 || size - offset > MAX_STACK_WORDS * word)) {
        place_block(placer, passed, offset, align);
    } else if (offset == 0 && !passed->is_indirect && is_banked_float(module, passed->mode)) {
        add_piece(placer, take_stack(placer, passed->mode, size, align), 0, size);
    } else {
        for (; offset < size; offset += word, align = slot) {
            uint32_t part = size - offset < word ? size - offset : word;
            Piece piece = take_stack(placer, image_mode(module, part), part, align);
            add_piece(placer, piece, offset, part);
        }
    }
}

static uint32_t words_in(const Module *module, uint64_t size) {
    uint32_t word = abi_word_size(module);
    return (uint32_t)((size + word - 1) / word);
}

/* Leaves a register free if the value would be misaligned once the registers were saved just
 * below the stack arguments. */
static void align_registers(Placer *placer, const Passed *passed) {
    uint32_t words = words_in(placer->module, abi_stack_align(placer->module, passed));
    placer->usage.registers[INTEGER_LIST] += registers_left(placer, INTEGER_LIST) % words;
}

/* A scalar whose two words would go in what is a pair for its mode goes there as one piece. */
static bool place_in_pair(Placer *placer, const Passed *passed) {
    const Target *target = placer->module->target;
    if (passed->is_indirect || !target_pairs_mode(target, passed->mode) ||
        passed->size <= abi_word_size(placer->module) || registers_left(placer, INTEGER_LIST) < 2)
        return false;
    const RegisterList *list = &placer->lists->lists[INTEGER_LIST];
    const HardReg *next = &list->registers[placer->usage.registers[INTEGER_LIST]];
    RegSet firsts =
        target->classes[target->machine->class_of_mode[list->bank][passed->mode]].firsts;
    if (!regset_has(firsts, next[0]) || next[1] != next[0] + 1)
        return false;
    add_piece(placer, take_register(placer, INTEGER_LIST, passed->mode), 0, (uint32_t)passed->size);
    placer->usage.registers[INTEGER_LIST]++;
    return true;
}

/* Gives the `count` newest pieces each other's registers, last for first. */
static void reverse_registers(Placer *placer, uint32_t count) {
    Piece *pieces = placer->out->pieces.items + placer->out->pieces.count - count;
    for (uint32_t i = 0; i < count / 2; i++) {
        HardReg reg = pieces[i].reg;
        pieces[i].reg = pieces[count - 1 - i].reg;
        pieces[count - 1 - i].reg = reg;
    }
}

static void place_words(Placer *placer, const Passed *passed) {
    if (place_in_pair(placer, passed))
        return;
    const Module *module = placer->module;
    const DataLayout *layout = module_layout(module);
    uint32_t word = abi_word_size(module), offset = 0;
    uint32_t size =
        passed->is_indirect ? layout->mode_size[layout->pointer_mode] : (uint32_t)passed->size;
    bool fits = words_in(module, size) <= registers_left(placer, INTEGER_LIST);
    if (fits || !abi_convention(module)->overflows_whole) {
        for (; offset < size && registers_left(placer, INTEGER_LIST) > 0; offset += word) {
            uint32_t part = size - offset < word ? size - offset : word;
            Mode mode =
                mode_is_int(passed->mode) ? integer_mode(module, part) : image_mode(module, part);
            add_piece(placer, take_register(placer, INTEGER_LIST, mode), offset, part);
        }
    }
    if (offset > 0 && abi_convention(module)->reverses_words)
        reverse_registers(placer, offset / word);
    if (!fits && abi_convention(module)->overflows_for_good)
        close_registers(placer);
    if (offset < size)
        place_on_stack(placer, passed, offset, size);
}

static bool exceeds_word_limit(const Module *module, const AbiType *type) {
    uint32_t limit = abi_convention(module)->word_limit;
    return limit && type->size > (uint64_t)limit * abi_word_size(module);
}

/* For a value that got no registers of its own kind. */
static Passing policy_for(const Module *module, const AbiType *type) {
    const Convention *convention = abi_convention(module);
    if (exceeds_word_limit(module, type))
        return PASS_BY_REFERENCE;
    if (type->is_aggregate)
        return convention->aggregates;
    bool skips_integers = convention->overflows_whole && is_banked_float(module, type->mode);
    return skips_integers ? PASS_ON_STACK : PASS_IN_WORDS;
}

static Passed begin_value(const Placer *placer, const AbiType *type) {
    return (Passed){.size = type->size,
                    .align = type->align ? type->align : 1,
                    .first = placer->out->pieces.count,
                    .mode = type->is_aggregate ? MODE_VOID : type->mode,
                    .is_signed = type->is_signed,
                    .has_aligned_field =
                        type->field_align >= module_layout(placer->module)->max_align};
}

static void place_by_policy(Placer *placer, const AbiType *type, Passed *passed, bool aligns) {
    Passing policy = policy_for(placer->module, type);
    passed->is_indirect = policy == PASS_BY_REFERENCE;
    if (policy == PASS_ON_STACK) {
        place_on_stack(placer, passed, 0, (uint32_t)type->size);
        return;
    }
    if (aligns)
        align_registers(placer, passed);
    place_words(placer, passed);
}

static bool place_named_in_own_registers(Placer *placer, const AbiType *type,
                                         const Passed *passed) {
    if (!abi_convention(placer->module)->floats_must_lead)
        return place_in_own_registers(placer, type, false);
    placer->is_past_floats = placer->is_past_floats || type->is_aggregate ||
                             !place_in_own_registers(placer, type, false);
    if (placer->is_past_floats)
        return false;
    align_registers(placer, passed);
    uint32_t words = words_in(placer->module, type->size);
    uint32_t left = registers_left(placer, INTEGER_LIST);
    placer->usage.registers[INTEGER_LIST] += words < left ? words : left;
    return true;
}

/* Where all arguments are laid out as a struct would be, one of no size still counts. */
static void skip_empty(Placer *placer, const Passed *passed) {
    placer->is_past_floats = true;
    if (!abi_convention(placer->module)->aligns_named_pairs)
        return;
    align_registers(placer, passed);
    take_stack(placer, MODE_VOID, 0, abi_stack_align(placer->module, passed));
}

static Passed place_argument(Placer *placer, const AbiType *type, bool is_named) {
    const Convention *convention = abi_convention(placer->module);
    Passed passed = begin_value(placer, type);
    bool as_integer = !is_named && convention->variadic != VARIADIC_SAVE_AREA;
    if (type->size == 0)
        skip_empty(placer, &passed);
    else if (as_integer || !place_named_in_own_registers(placer, type, &passed))
        place_by_policy(placer, type, &passed, as_integer || convention->aligns_named_pairs);
    passed.count = placer->out->pieces.count - passed.first;
    return passed;
}

Passed abi_place_unnamed(Module *module, const AbiType *type, PieceList *pieces) {
    Placer placer = {.module = module, .lists = &abi_convention(module)->arguments, .out = pieces};
    return place_argument(&placer, type, false);
}

static bool returns_in_words(const Placer *placer, const AbiType *type) {
    const Module *module = placer->module;
    if (type->is_aggregate && !abi_convention(module)->returns_aggregates_in_words)
        return false;
    return !exceeds_word_limit(module, type) &&
           type->size <= (uint64_t)registers_left(placer, INTEGER_LIST) * abi_word_size(module);
}

/* Where the last word comes first in the list, the padding that follows it does too. */
static void skip_result_padding(Placer *results, const AbiType *type) {
    const Convention *convention = abi_convention(results->module);
    uint32_t words = words_in(results->module, type->size), rounded = 1;
    while (rounded < words)
        rounded *= 2;
    if (convention->rounds_results && convention->reverses_words &&
        rounded <= registers_left(results, INTEGER_LIST))
        results->usage.registers[INTEGER_LIST] += rounded - words;
}

static void place_result(AbiPlan *plan, Placer *params, const AbiType *type) {
    const Convention *convention = abi_convention(params->module);
    Placer results = {
        .module = params->module, .lists = &convention->results, .out = &plan->results};
    plan->result = begin_value(&results, type);
    bool is_void = !type->is_aggregate && !type->mode;
    bool is_always_in_memory =
        convention->aggregates != PASS_BY_REFERENCE && !convention->returns_aggregates_in_words;
    if (is_void || (type->size == 0 && !is_always_in_memory) ||
        place_in_own_registers(&results, type, true)) {
        plan->result.count = plan->results.pieces.count;
    } else if (returns_in_words(&results, type)) {
        skip_result_padding(&results, type);
        place_words(&results, &plan->result);
        plan->result.count = plan->results.pieces.count;
    } else {
        plan->result.is_indirect = true;
        plan->returned_address = plan->result;
        place_words(params, &plan->result);
        plan->result.count = plan->params.pieces.count;
        if (convention->returns_result_address)
            place_words(&results, &plan->returned_address);
        plan->returned_address.count = plan->results.pieces.count;
    }
}

/* There is a plan for each call, so a list starts with no more room than it usually needs. */
static PieceList new_piece_list(Arena *arena, uint32_t capacity) {
    return (PieceList){.pieces = {ARENA_RAW(arena, Piece, capacity), 0, capacity},
                       .portions = {ARENA_RAW(arena, Portion, capacity), 0, capacity}};
}

static AbiPlan *new_plan(Module *module, uint32_t arg_count, bool passes_count) {
    Arena *arena = &module->context->arena;
    AbiPlan *plan = ARENA_NEW(arena, AbiPlan);
    plan->passes_count = passes_count;
    plan->params = new_piece_list(arena, arg_count + passes_count);
    plan->results = new_piece_list(arena, 1);
    plan->args = ARENA_RAW(arena, Passed, arg_count);
    plan->arg_count = arg_count;
    return plan;
}

static void finish_plan(AbiPlan *plan, const Placer *placer, bool is_variadic) {
    plan->usage = placer->usage;
    plan->signature = (Signature){.params = plan->params.pieces.items,
                                  .results = plan->results.pieces.items,
                                  .param_count = plan->params.pieces.count,
                                  .result_count = plan->results.pieces.count,
                                  .stack_size = placer->usage.stack,
                                  .is_variadic = is_variadic};
    if (plan->result.is_indirect && abi_convention(placer->module)->pops_result_address)
        plan->signature.popped = (uint8_t)abi_word_size(placer->module);
}

const AbiPlan *abi_plan(Module *module, const AbiType *result, const AbiType *args,
                        uint32_t arg_count, uint32_t named_count, bool is_variadic) {
    const Convention *convention = abi_convention(module);
    AbiPlan *plan =
        new_plan(module, arg_count, is_variadic && convention->count_register != NO_REG);
    Placer placer = {.module = module, .lists = &convention->arguments, .out = &plan->params};
    placer.usage.stack = convention->reserved_stack;
    if (is_variadic && named_count != ABI_NO_PROTOTYPE && convention->variadic == VARIADIC_STACK)
        close_registers(&placer);
    place_result(plan, &placer, result);
    placer.is_past_floats =
        (is_variadic && named_count != ABI_NO_PROTOTYPE) || plan->result.is_indirect;
    for (uint32_t i = 0; i < arg_count; i++)
        plan->args[i] = place_argument(&placer, &args[i], i < named_count);
    if (plan->passes_count) {
        Piece count = {.mode = convention->extension, .reg = convention->count_register};
        add_piece(&placer, count, 0, 0);
    }
    finish_plan(plan, &placer, is_variadic);
    return plan;
}

static void pass_through(AbiPlan *plan, Placer *params, HardReg reg) {
    const Target *target = params->module->target;
    Piece piece = {.mode = target->banks[target->registers[reg].bank].mode, .reg = reg};
    add_piece(params, piece, 0, 0);
    add_piece(&(Placer){.module = params->module, .out = &plan->results}, piece, 0, 0);
    plan->preserved_count++;
}

const AbiPlan *abi_named_plan(Module *module, const NamedConvention *convention,
                              const AbiType *result, const AbiType *args, uint32_t arg_count) {
    AbiPlan *plan = new_plan(module, arg_count, false);
    Placer placer = {.module = module, .lists = &convention->arguments, .out = &plan->params};
    placer.usage.stack = convention->reserved_stack;
    place_result(plan, &placer, result);
    for (uint32_t i = 0; i < arg_count; i++)
        plan->args[i] = place_argument(&placer, &args[i], true);
    for (HardReg reg = 0; reg < module->target->registers_count; reg++)
        if (regset_has(convention->preserved, reg))
            pass_through(plan, &placer, reg);
    finish_plan(plan, &placer, false);
    return plan;
}

const Signature *abi_signature(const AbiPlan *plan) {
    return &plan->signature;
}
