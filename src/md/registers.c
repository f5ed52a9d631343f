/* registers.c: define_registers and define_register_class, and the classes that they imply. */
#include "md/generator.h"

/* A bank while its clauses are read. */
typedef struct {
    Generator *gen;
    Bank bank;
    unsigned first, count; /* its registers */
    HardReg *order;        /* its part of the allocation order */
    unsigned ordered_count;
} BankReader;

/* Names */

HardReg gen_find_register(const Generator *gen, const char *name) {
    VEC_FOR_EACH (entry, &gen->register_names)
        if (strcmp(gen->strings.items + entry->name, name) == 0)
            return entry->reg;
    return NO_REG;
}

void gen_consider_registers(const Generator *gen, Spelling *search) {
    VEC_FOR_EACH (entry, &gen->register_names)
        spelling_consider(search, gen->strings.items + entry->name);
    VEC_FOR_EACH (set, &gen->register_sets)
        spelling_consider(search, set->name);
}

static const char *register_hint(const Generator *gen, const char *wrong) {
    Spelling search = spelling_start(wrong);
    gen_consider_registers(gen, &search);
    return search.limit ? spelling_hint(&gen->context->arena, &search) : "";
}

HardReg gen_register(Generator *gen, const Sexp *name) {
    HardReg reg = gen_find_register(gen, name->text);
    if (reg == NO_REG && *name->text)
        diag_error(gen->context, name->loc, "unknown register '%s'%s", name->text,
                   register_hint(gen, name->text));
    else if (reg == NO_REG)
        diag_error(gen->context, name->loc, "expected a register");
    return reg;
}

static const NamedRegisters *find_set(const Generator *gen, const char *name) {
    VEC_FOR_EACH (set, &gen->register_sets)
        if (strcmp(set->name, name) == 0)
            return set;
    return NULL;
}

RegSet gen_register_set(Generator *gen, const Sexp *names) {
    RegSet set = {0};
    if (names->kind == SEXP_VECTOR) {
        for (uint32_t i = 0; i < names->count; i++)
            set = regset_or(set, gen_register_set(gen, names->items[i]));
        return set;
    }
    const NamedRegisters *named = find_set(gen, names->text);
    if (named)
        return named->registers;
    HardReg reg = gen_register(gen, names);
    if (reg != NO_REG)
        regset_add(&set, reg);
    return set;
}

static void name_set(Generator *gen, const Sexp *name, RegSet registers) {
    if (find_set(gen, name->text) || gen_find_register(gen, name->text) != NO_REG)
        diag_error(gen->context, name->loc, "'%s' is defined twice", name->text);
    VEC_PUSH(&gen->context->arena, &gen->register_sets, (NamedRegisters){name->text, registers});
}

static void name_register(Generator *gen, const Sexp *name, HardReg reg) {
    HardReg owner = gen_find_register(gen, name->text);
    if (!*name->text)
        diag_error(gen->context, name->loc, "expected a register's name");
    else if (owner == NO_REG)
        VEC_PUSH(&gen->context->arena, &gen->register_names,
                 (RegisterName){gen_text(gen, name->text), reg});
    else if (owner != reg)
        diag_error(gen->context, name->loc, "'%s' already names another register", name->text);
}

/* Classes */

uint16_t gen_class(Generator *gen, unsigned bank, RegSet registers, Mode mode) {
    const Bank *file = &gen->banks.items[bank];
    unsigned width = mode_bits(file->mode);
    unsigned span = mode_bits(mode) > width ? (mode_bits(mode) + width - 1) / width : 1;
    RegClass class = {.bank = (uint8_t)bank, .span = (uint8_t)span};
    FOR_EACH_REG (reg, regset_minus(registers, gen->unspelled[mode])) {
        unsigned number = gen->registers.items[reg].number;
        bool is_aligned = !gen->aligns_groups[bank] || span == 1 || number % 2 == 0;
        if (is_aligned && number + span <= regset_count(file->registers))
            regset_add(&class.firsts, reg);
    }
    for (uint32_t i = 1; i < gen->classes.count; i++) {
        const RegClass *other = &gen->classes.items[i];
        if (other->bank == bank && other->span == span &&
            memcmp(&other->firsts, &class.firsts, sizeof(RegSet)) == 0)
            return (uint16_t)i;
    }
    VEC_PUSH(&gen->context->arena, &gen->classes, class);
    return (uint16_t)(gen->classes.count - 1);
}

void gen_pair_classes(Generator *gen) {
    for (uint32_t i = 1; i < gen->classes.count; i++) {
        RegClass class = gen->classes.items[i];
        const Bank *bank = &gen->banks.items[class.bank];
        Mode pair = MODE_I8;
        while (pair < MODE_COUNT &&
               !(bank->modes >> pair & 1 && mode_bits(pair) == 2 * mode_bits(bank->mode)))
            pair++;
        RegSet firsts = {0};
        FOR_EACH_REG (reg, class.firsts)
            if (reg + 1 < MAX_REGISTERS && regset_has(class.firsts, reg + 1))
                regset_add(&firsts, reg);
        if (pair == MODE_COUNT || class.span != 1 || regset_is_empty(firsts))
            continue;
        uint16_t pairs = gen_class(gen, class.bank, firsts, pair);
        if (regset_count(gen->classes.items[pairs].firsts) > 1)
            gen->classes.items[i].pair_class = pairs;
    }
}

/* A mode lives in the first bank of its own kind that holds it, or else in the first of any. */
static void offer_bank(const Generator *gen, Machine *machine, unsigned bank, Mode mode) {
    uint8_t *home = &machine->bank_of_mode[mode];
    bool is_float = mode_is_float(mode);
    if (*home == NO_BANK || (mode_is_float(gen->banks.items[*home].mode) != is_float &&
                             mode_is_float(gen->banks.items[bank].mode) == is_float))
        *home = (uint8_t)bank;
}

static void derive_classes(Generator *gen, unsigned index) {
    const Bank *bank = &gen->banks.items[index];
    for (Mode mode = MODE_I1; mode < MODE_COUNT; mode++) {
        if (bank->modes >> mode & 1) {
            gen->machine.class_of_mode[index][mode] = gen_class(gen, index, bank->registers, mode);
            offer_bank(gen, &gen->machine, index, mode);
        }
    }
    FOR_EACH_REG (reg, bank->registers) {
        RegSet single = {0};
        regset_add(&single, reg);
        gen_class(gen, index, single, bank->mode);
    }
}

/* Clauses */

/* Item `index` as a register of this bank, or NO_REG after reporting it. */
static HardReg own_register(BankReader *reader, const Sexp *list, uint32_t index) {
    Context *context = reader->gen->context;
    const Sexp *name = sexp_item(context, list, index, "a register");
    HardReg reg = name ? gen_register(reader->gen, name) : NO_REG;
    if (reg == NO_REG || reg >= reader->first)
        return reg;
    diag_error(context, name->loc, "'%s' belongs to another bank", name->text);
    return NO_REG;
}

/* Item `index` as a vector with something for each register, or null after reporting it. */
static const Sexp *one_for_each(BankReader *reader, const Sexp *clause, uint32_t index) {
    Context *context = reader->gen->context;
    const Sexp *vector = sexp_expect(context, clause, index, SEXP_VECTOR, "a vector in [ ]");
    if (!vector || vector->count == reader->count)
        return vector;
    diag_error(context, vector->loc, "the bank has %u registers, but this has %u members",
               reader->count, vector->count);
    return NULL;
}

static void read_modes(BankReader *reader, const Sexp *clause) {
    reader->bank.modes = 0;
    for (uint32_t i = 1; i < clause->count; i++)
        reader->bank.modes |= (uint16_t)(1 << gen_mode_item(reader->gen, clause, i));
}

/* (spelling [names]) for every mode, or (spelling MODE [names]) */
static void read_spelling(BankReader *reader, const Sexp *clause) {
    Generator *gen = reader->gen;
    bool has_mode = clause->count > 2;
    Mode only = has_mode ? gen_mode_item(gen, clause, 1) : MODE_VOID;
    const Sexp *names = one_for_each(reader, clause, has_mode ? 2 : 1);
    for (uint32_t i = 0; names && i < names->count; i++) {
        HardReg reg = (HardReg)(reader->first + i);
        if (has_mode && strcmp(names->items[i]->text, "none") == 0) {
            regset_add(&gen->unspelled[only], reg);
            continue;
        }
        name_register(gen, names->items[i], reg);
        for (Mode mode = 0; mode < MODE_COUNT; mode++)
            if (!has_mode || mode == only)
                gen->registers.items[reg].spelling[mode] = gen_text(gen, names->items[i]->text);
    }
}

static void read_aliases(BankReader *reader, const Sexp *clause) {
    for (uint32_t i = 1; i < clause->count; i++) {
        const Sexp *pair =
            sexp_expect(reader->gen->context, clause, i, SEXP_LIST, "(alias register)");
        HardReg reg = pair ? own_register(reader, pair, 1) : NO_REG;
        if (reg != NO_REG)
            name_register(reader->gen, pair->items[0], reg);
    }
}

static void read_constant(BankReader *reader, const Sexp *clause) {
    Generator *gen = reader->gen;
    HardReg reg = own_register(reader, clause, 1);
    if (reg == NO_REG)
        return;
    gen->registers.items[reg].is_constant = true;
    gen->registers.items[reg].is_wired = clause->count <= 3;
    if (clause->count > 3)
        gen_keyword(gen, clause, 3, (const char *[]){"by_convention", NULL});
    gen->registers.items[reg].constant = gen_integer(gen, clause, 2, INT64_MIN, INT64_MAX);
    regset_add(&gen->machine.reserved, reg);
}

static void read_reserved(BankReader *reader, const Sexp *clause) {
    RegSet *reserved = &reader->gen->machine.reserved;
    for (uint32_t i = 1; i < clause->count; i++)
        *reserved = regset_or(*reserved, gen_register_set(reader->gen, clause->items[i]));
}

static void read_dwarf(BankReader *reader, const Sexp *clause) {
    const Sexp *numbers = one_for_each(reader, clause, 1);
    for (uint32_t i = 0; numbers && i < numbers->count; i++)
        reader->gen->registers.items[reader->first + i].dwarf =
            (int16_t)gen_integer(reader->gen, numbers, i, -1, INT16_MAX);
}

static void add_to_order(BankReader *reader, unsigned reg) {
    if (reg != NO_REG && !memchr(reader->order, (int)reg, reader->ordered_count))
        reader->order[reader->ordered_count++] = (HardReg)reg;
}

static void read_order(BankReader *reader, const Sexp *clause) {
    const Sexp *names =
        sexp_expect(reader->gen->context, clause, 1, SEXP_VECTOR, "registers in [ ]");
    for (uint32_t i = 0; names && i < names->count; i++)
        add_to_order(reader, own_register(reader, names, i));
}

static void read_clause(BankReader *reader, const Sexp *clause) {
    Generator *gen = reader->gen;
    if (sexp_is(clause, "modes"))
        read_modes(reader, clause);
    else if (sexp_is(clause, "spelling"))
        read_spelling(reader, clause);
    else if (sexp_is(clause, "alias"))
        read_aliases(reader, clause);
    else if (sexp_is(clause, "constant"))
        read_constant(reader, clause);
    else if (sexp_is(clause, "reserved"))
        read_reserved(reader, clause);
    else if (sexp_is(clause, "dwarf"))
        read_dwarf(reader, clause);
    else if (sexp_is(clause, "order"))
        read_order(reader, clause);
    else if (sexp_is(clause, "extended_mode"))
        reader->bank.extended_mode = gen_mode_item(gen, clause, 1);
    else if (sexp_is(clause, "zeroing_mode"))
        reader->bank.zeroing_mode = gen_mode_item(gen, clause, 1);
    else if (sexp_is(clause, "transient"))
        reader->bank.is_transient = true;
    else if (sexp_is(clause, "pairs"))
        gen->aligns_groups[gen->banks.count] =
            gen_keyword(gen, clause, 1, (const char *[]){"any", "even", NULL});
}

/* Goes before each spelling, wherever the clause stands. */
static void read_prefix(BankReader *reader, const Sexp *clause) {
    Generator *gen = reader->gen;
    const Sexp *prefix = sexp_expect(gen->context, clause, 1, SEXP_STRING, "a prefix in quotes");
    for (unsigned i = 0; prefix && i < reader->count; i++) {
        Text *spellings = gen->registers.items[reader->first + i].spelling;
        for (Mode mode = 0; mode < MODE_COUNT; mode++)
            spellings[mode] = gen_text(gen, arena_printf(&gen->context->arena, "%s%s", prefix->text,
                                                         gen->strings.items + spellings[mode]));
    }
}

/* Banks */

/* The mode of one register, and the narrower ones of its kind that C uses. */
static uint16_t default_modes(const Generator *gen, Mode widest) {
    Mode narrowest = mode_is_float(widest) ? MODE_F32 : mode_int(gen->machine.layout.unit_bits);
    uint16_t modes = (uint16_t)(1 << widest);
    for (Mode mode = narrowest; mode < widest; mode++)
        if (mode != MODE_F80)
            modes |= (uint16_t)(1 << mode);
    return modes;
}

static void add_registers(BankReader *reader, const Sexp *names) {
    Generator *gen = reader->gen;
    for (uint32_t i = 0; i < names->count; i++) {
        Register reg = {.name = gen_text(gen, names->items[i]->text),
                        .bank = (uint8_t)gen->banks.count,
                        .number = (uint8_t)i,
                        .dwarf = (int16_t)gen->registers.count};
        for (Mode mode = 0; mode < MODE_COUNT; mode++)
            reg.spelling[mode] = reg.name;
        name_register(gen, names->items[i], (HardReg)gen->registers.count);
        regset_add(&reader->bank.registers, gen->registers.count);
        VEC_PUSH(&gen->context->arena, &gen->registers, reg);
    }
}

static void read_clauses(BankReader *reader, const Sexp *directive) {
    static const char *const clauses[] = {
        "modes", "pairs", "spelling",      "prefix",       "alias", "constant",  "reserved",
        "dwarf", "order", "extended_mode", "zeroing_mode", "when",  "transient", NULL,
    };
    sexp_check_clauses(reader->gen->context, directive, 4, clauses);
    for (uint32_t i = 4; i < directive->count; i++)
        read_clause(reader, directive->items[i]);
    if (sexp_find(directive, "prefix"))
        read_prefix(reader, sexp_find(directive, "prefix"));
    FOR_EACH_REG (reg, reader->bank.registers)
        add_to_order(reader, reg);
}

static void add_bank(Generator *gen, Bank bank) {
    VEC_PUSH(&gen->context->arena, &gen->banks, bank);
    derive_classes(gen, gen->banks.count - 1);
}

static bool names_any(const Generator *gen, const Sexp *x, RegSet registers) {
    for (uint32_t i = 0; i < x->count; i++)
        if (names_any(gen, x->items[i], registers))
            return true;
    const NamedRegisters *set = find_set(gen, x->text);
    HardReg reg = gen_find_register(gen, x->text);
    return set ? !regset_is_empty(regset_and(set->registers, registers))
               : reg != NO_REG && regset_has(registers, reg);
}

static bool is_in_some_operand(const Generator *gen, RegSet registers) {
    VEC_FOR_EACH (item, &gen->directives)
        if ((sexp_is(*item, "define_operand") || sexp_is(*item, "define_register_class") ||
             sexp_is(*item, "define_register_constraint")) &&
            names_any(gen, *item, registers))
            return true;
    return false;
}

/* The selector tracks a value's bank, and must know whether `mfhi` or `mflo` fetches it. */
static void add_bank_for_each(Generator *gen, Bank whole) {
    FOR_EACH_REG (reg, whole.registers) {
        Bank single = whole;
        single.registers = (RegSet){0};
        regset_add(&single.registers, reg);
        gen->registers.items[reg].bank = (uint8_t)gen->banks.count;
        gen->registers.items[reg].number = 0;
        add_bank(gen, single);
    }
}

/* (define_registers NAME MODE [registers] clause...) */
static void read_bank(Generator *gen, const Sexp *directive) {
    Context *context = gen->context;
    const Sexp *name = sexp_expect(context, directive, 1, SEXP_NAME, "the bank's name");
    Mode mode = name ? gen_mode_item(gen, directive, 2) : MODE_VOID;
    const Sexp *names =
        mode ? sexp_expect(context, directive, 3, SEXP_VECTOR, "registers in [ ]") : NULL;
    gen->lacks_foundation |= !names;
    if (!names)
        return;
    if (gen->banks.count == MAX_BANKS || gen->registers.count + names->count > MAX_REGISTERS) {
        diag_error(context, directive->loc, "a machine has at most %d registers in %d banks",
                   MAX_REGISTERS, MAX_BANKS);
        gen->lacks_foundation = true;
        return;
    }
    BankReader reader = {
        .gen = gen,
        .bank = {gen_text(gen, name->text), .mode = mode, .modes = default_modes(gen, mode)},
        .first = gen->registers.count,
        .count = names->count,
        .order = gen->machine.allocation_order + gen->registers.count,
    };
    add_registers(&reader, names);
    name_set(gen, name, reader.bank.registers);
    read_clauses(&reader, directive);
    if (reader.bank.extended_mode == mode) /* as in a text that serves two widths */
        reader.bank.extended_mode = MODE_VOID;
    if (mode == MODE_I1)
        gen->machine.reserved = regset_or(gen->machine.reserved, reader.bank.registers);
    if (reader.bank.is_transient && !is_in_some_operand(gen, reader.bank.registers) &&
        gen->banks.count + names->count <= MAX_BANKS)
        add_bank_for_each(gen, reader.bank);
    else
        add_bank(gen, reader.bank);
}

/* (define_register_class NAME [registers and classes]) */
static void read_class(Generator *gen, const Sexp *directive) {
    const Sexp *name = sexp_expect(gen->context, directive, 1, SEXP_NAME, "the class's name");
    const Sexp *members = name ? sexp_item(gen->context, directive, 2, "registers") : NULL;
    if (members)
        name_set(gen, name, gen_register_set(gen, members));
}

/* Options */

/* The modes of a bank that loses all its registers move to another, or to none. */
static void remove_registers(const Generator *gen, Machine *machine, RegSet registers) {
    machine->absent = regset_or(machine->absent, registers);
    machine->reserved = regset_or(machine->reserved, registers);
    memset(machine->bank_of_mode, NO_BANK, sizeof machine->bank_of_mode);
    for (unsigned index = 0; index < gen->banks.count; index++) {
        const Bank *bank = &gen->banks.items[index];
        bool is_gone = !regset_is_empty(bank->registers) &&
                       regset_is_empty(regset_minus(bank->registers, machine->absent));
        for (Mode mode = MODE_I1; mode < MODE_COUNT; mode++) {
            if (is_gone)
                machine->class_of_mode[index][mode] = 0;
            else if (bank->modes >> mode & 1)
                offer_bank(gen, machine, index, mode);
        }
    }
}

/* (when "CONDITION" (absent REGISTERS) (reserved REGISTERS)), where `taken` are those that earlier
 * cases name. Changes invert bits, so two that could both hold may not share a register. */
static void read_case(Generator *gen, const Sexp *when, RegSet *taken) {
    sexp_check_clauses(gen->context, when, 2, (const char *[]){"absent", "reserved", NULL});
    Machine *machine = arena_copy(&gen->context->arena, &gen->machine, sizeof *machine);
    for (uint32_t i = 2; i < when->count; i++) {
        const Sexp *clause = when->items[i];
        for (uint32_t j = 1; j < clause->count; j++) {
            RegSet registers = gen_register_set(gen, clause->items[j]);
            if (!regset_is_empty(regset_and(registers, *taken)))
                diag_error(gen->context, clause->loc, "a register is in two cases; join them");
            *taken = regset_or(*taken, registers);
            machine->reserved = regset_or(machine->reserved, registers);
            if (sexp_is(clause, "absent"))
                remove_registers(gen, machine, registers);
        }
    }
    gen_add_changes(gen, gen_condition(gen, when->items[1]), &gen->machine, machine);
}

static void read_cases(Generator *gen) {
    RegSet taken = {0};
    VEC_FOR_EACH (directive, &gen->directives)
        for (uint32_t i = 4; sexp_is(*directive, "define_registers") && i < (*directive)->count;
             i++)
            if (gen_is_case(gen, (*directive)->items[i]))
                read_case(gen, (*directive)->items[i], &taken);
}

void gen_read_registers(Generator *gen) {
    memset(gen->machine.bank_of_mode, NO_BANK, sizeof gen->machine.bank_of_mode);
    memset(gen->machine.allocation_order, NO_REG, sizeof gen->machine.allocation_order);
    VEC_PUSH(&gen->context->arena, &gen->classes, (RegClass){.bank = NO_BANK});
    VEC_FOR_EACH (directive, &gen->directives)
        if (sexp_is(*directive, "define_registers"))
            read_bank(gen, *directive);
    VEC_FOR_EACH (directive, &gen->directives)
        if (sexp_is(*directive, "define_register_class"))
            read_class(gen, *directive);
    read_cases(gen);
}
