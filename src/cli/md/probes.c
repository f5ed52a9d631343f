/* probes.c: writes the probes. In a probe's text and its mend, $T is the type under test and $M its
 * mode, $U is the unsigned type of that width, and $F and $N are a conversion's source type and
 * mode. */
#include "cli/md/probes.h"

#include "back/fragment/view.h"
#include "base/buffer.h"

typedef struct {
    const char *purpose, *parameters, *body, *mend;
} Pattern;

typedef struct {
    const char *name, *unsigned_name;
    Mode mode;
} CType;

typedef struct {
    Arena *arena;
    const Target *target;
    Probes result;
    Buffer text;
    bool is_basic, is_operation;
    VEC(CType) integers, floats;
} Writer;

/* Each needs little but what comes before it. */
static const Pattern basics[] = {
    {"return from a function", "$T a", "return a;", "(set (pc) rs)"},
    {"copy a register", "$T a, $T b", "return b;", "(set rd rs)"},
    {"add", "$T a, $T b", "return a + b;", "(set rd (plus:$M rs rt))"},
    {"make a small constant", "void", "return 1;", "(set rd (plus:$M rs imm))"},
    {"make any constant", "void", "return ($T)($U)0x123456789abcdef1ULL;",
     "(set rd (ashift:$M imm N))"},
    {"make a symbol's address", "void", "return ($T)&object;",
     "(set rd (ashift:$M imm N)), with relocations for an address's two parts"},
    {"subtract", "$T a, $T b", "return a - b;", "(set rd (minus:$M rs rt))"},
    {"load a word", "$T *p", "return *p;", "(set rd (mem:$M rs))"},
    {"store a word", "$T a, $T *p", "*p = a; return a;", "(set (mem:$M rs) rt)"},
    {"jump", "volatile $T *p", "for (;;) *p;", "(set (pc) label)"},
    {"branch on less-than", "$T a, $T b, volatile $T *p", "if (a < b) *p; return a;",
     "(set (pc) (if_then_else (lt rs rt) label (pc)))"},
    {"call through a pointer", "$T (*f)(void)", "return f() + 1;",
     "[(set link (pc)) (set (pc) rs)]"},
    {"call a function", "void", "return callee() + 1;", "[(set link (pc)) (set (pc) label)]"},
};

static const Pattern statements[] = {
    {"jump through a register", "$T a",
     "void *volatile to = a ? &&x : &&y; goto *to; x: return callee(); y: return 1;",
     "(set (pc) rs)"},
    {"switch", "$T a",
     "switch (a) { case 1: callee(); case 2: callee(); case 3: callee(); case 4: callee(); "
     "case 5: callee(); case 6: callee(); } return a;",
     "(set (pc) rs)"},
    {"pass arguments on the stack", "$T a, ...",
     "return callee(a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a) + 1;",
     "(set (mem:$M (plus:$M rs imm)) rt)"},
    {"reach across a large frame", "$T a",
     "volatile char b[LARGE_FRAME]; "
     "b[sizeof b - 1] = 1; return callee(b, a) + a;",
     "(set rd (plus:$M rs rt))"},
    {"allocate on the stack", "$U a", "char b[a]; return callee(b) + 1;",
     "(set rd (minus:$M rs rt))"},
    {"save registers beside such an allocation", "$U a",
     "char b[a]; return callee(b) + callee(b) + a;", "(set rd (plus:$M rs imm))"},
};

/* Few programs need it, and a machine with few registers may be unable to. */
static const Pattern alignment = {"align a local beyond the stack", "void",
                                  "_Alignas(64) char b[1]; return callee(b) + 1;",
                                  "(set rd (and:$M rs rt))"};

#define BINARY(purpose, type, operator, rtl)                                                       \
    { purpose, type " a, " type " b", "return a " operator" b;", "(set rd (" rtl ":$M rs rt))" }
#define COMPARISON(type, operator, rtl)                                                            \
    {"branch on " rtl, type " a, " type " b", "if (a " operator" b) callee(); return a;",          \
     "(set (pc) (if_then_else (" rtl " rs rt) label (pc)))"},                                      \
        BINARY("set a register by " rtl, type, operator, rtl)
#define BY_CONSTANT(purpose, type, operator, rtl)                                                  \
    {purpose " by a constant", type " a", "return a " operator" 5;",                               \
     "(set rd (" rtl ":$M rs rt))"},                                                               \
        BINARY(purpose, type, operator, rtl)

static const Pattern arithmetic[] = {
    {"load", "$T *p", "return *p;", "(set rd (mem:$M rs))"},
    {"store", "$T a, $T *p", "*p = a;", "(set (mem:$M rs) rt)"},
    {"make a constant", "void", "return ($T)-77.5;", "(set rd imm)"},
    {"negate", "$T a", "return -a;", "(set rd (neg:$M rs))"},
    {"choose a value", "int c, $T a, $T b", "return c ? a : b;",
     "(set (pc) (if_then_else (ne rs rt) label (pc)))"},
    BINARY("add", "$T", "+", "plus"),
    BINARY("subtract", "$T", "-", "minus"),
    BY_CONSTANT("multiply", "$T", "*", "mult"),
    BY_CONSTANT("divide", "$T", "/", "div"),
    COMPARISON("$T", "==", "eq"),
    COMPARISON("$T", "!=", "ne"),
    COMPARISON("$T", "<", "lt"),
    COMPARISON("$T", "<=", "le"),
    COMPARISON("$T", ">", "gt"),
    COMPARISON("$T", ">=", "ge"),
};

#define COUNTING(name)                                                                             \
    "return sizeof a <= sizeof(int) ? __builtin_" name                                             \
    "(a) : sizeof a <= sizeof(long) ? __builtin_" name "l(a) : __builtin_" name "ll(a);"

static const Pattern integer_arithmetic[] = {
    {"complement", "$T a", "return ~a;", "(set rd (not:$M rs))"},
    BY_CONSTANT("and", "$T", "&", "and"),
    BY_CONSTANT("or", "$T", "|", "ior"),
    BY_CONSTANT("xor", "$T", "^", "xor"),
    BY_CONSTANT("shift left", "$U", "<<", "ashift"),
    BY_CONSTANT("shift right logically", "$U", ">>", "lshiftrt"),
    BY_CONSTANT("shift right arithmetically", "$T", ">>", "ashiftrt"),
    BY_CONSTANT("divide unsigned", "$U", "/", "udiv"),
    BY_CONSTANT("take a remainder", "$T", "%", "mod"),
    BY_CONSTANT("take an unsigned remainder", "$U", "%", "umod"),
    COMPARISON("$U", "<", "ltu"),
    COMPARISON("$U", "<=", "leu"),
    COMPARISON("$U", ">", "gtu"),
    COMPARISON("$U", ">=", "geu"),
    {"count leading zeros", "$U a", COUNTING("clz"), "(set rd (clz:$M rs))"},
    {"count ones", "$U a", COUNTING("popcount"), "(set rd (popcount:$M rs))"},
    {"detect a product's overflow", "$T a, $T b", "return __builtin_mul_overflow(a, b, &a);",
     "(set rd (smul_highpart:$M rs rt))"},
};

static const char *mode_text(const Writer *w, Mode mode) {
    const char *name = mode_rtl_name(mode, w->target->machine->layout.unit_bits);
    return name ? name : mode_name(mode);
}

static const char *fill(const Writer *w, const char *pattern, CType type, CType from) {
    Buffer out = {0};
    for (const char *c = pattern; *c; c++) {
        switch (*c == '$' ? *++c : '\0') {
        case 'T': buffer_text(&out, type.name); break;
        case 'U': buffer_text(&out, type.unsigned_name); break;
        case 'M': buffer_text(&out, mode_text(w, type.mode)); break;
        case 'F': buffer_text(&out, from.name); break;
        case 'N': buffer_text(&out, mode_text(w, from.mode)); break;
        default: buffer_char(&out, *c); break;
        }
    }
    const char *text = arena_strndup(w->arena, buffer_string(&out), out.length);
    buffer_free(&out);
    return text;
}

static void add(Writer *w, Pattern pattern, CType type, CType from) {
    Probe probe = {arena_printf(w->arena, "probe_%u", w->result.probes.count),
                   fill(w, pattern.purpose, type, from), fill(w, pattern.mend, type, from),
                   .is_basic = w->is_basic, .mode = w->is_operation ? type.mode : MODE_VOID};
    buffer_printf(&w->text, "%s %s(%s) { %s }\n", type.name, probe.name,
                  fill(w, pattern.parameters, type, from), fill(w, pattern.body, type, from));
    VEC_PUSH(w->arena, &w->result.probes, probe);
}

static void add_in_mode(Writer *w, const Pattern *patterns, size_t count, CType type) {
    for (size_t i = 0; i < count; i++) {
        Pattern pattern = patterns[i];
        pattern.purpose = arena_printf(w->arena, "%s in mode $M", pattern.purpose);
        add(w, pattern, type, type);
    }
}

static void add_conversion(Writer *w, const char *rtl, CType to, CType from) {
    add(w,
        (Pattern){arena_printf(w->arena, "convert $N to $M by %s", rtl), "$F a", "return a;",
                  arena_printf(w->arena, "(set rd (%s:$M rs))", rtl)},
        to, from);
}

static CType unsigned_of(CType type) {
    return (CType){type.unsigned_name, type.unsigned_name, type.mode};
}

static void add_conversions(Writer *w) {
    VEC_FOR_EACH (from, &w->integers) {
        for (const CType *to = from + 1; to <= &VEC_LAST(&w->integers); to++) {
            add_conversion(w, "sign_extend", *to, *from);
            add_conversion(w, "zero_extend", *to, unsigned_of(*from));
            add_conversion(w, "truncate", *from, *to);
        }
        VEC_FOR_EACH (real, &w->floats) {
            add_conversion(w, "float", *real, *from);
            add_conversion(w, "unsigned_float", *real, unsigned_of(*from));
            add_conversion(w, "fix", *from, *real);
            add_conversion(w, "unsigned_fix", unsigned_of(*from), *real);
        }
    }
    VEC_FOR_EACH (from, &w->floats) {
        for (const CType *to = from + 1; to <= &VEC_LAST(&w->floats); to++) {
            add_conversion(w, "float_extend", *to, *from);
            add_conversion(w, "float_truncate", *from, *to);
        }
    }
}

/* All but those that the frame needs, which may include a caller-saved one to work in. */
static RegSet spare_registers(const Target *target, unsigned bank) {
    const Machine *machine = target->machine;
    RegSet spare = regset_minus(target->banks[bank].registers, machine->reserved);
    HardReg needed[] = {machine->stack_pointer, machine->frame_pointer, machine->link_register};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (needed[i] != NO_REG)
            regset_remove(&spare, needed[i]);
    if (machine->frame_pointer != NO_REG) /* it may be a pair */
        spare = regset_minus(
            spare, hard_registers_of(target, machine->frame_pointer, machine->layout.pointer_mode));
    RegSet unsaved = regset_minus(spare, machine->callee_saved);
    unsigned scratch = NO_REG;
    FOR_EACH_REG (reg, unsaved) /* the last is the least likely to carry an argument */
        scratch = reg;
    if (scratch != NO_REG && regset_count(spare) > 1)
        regset_remove(&spare, scratch);
    return spare;
}

/* A value goes to each of the bank's ends, and then more values live on than it has room for. */
static void add_bank(Writer *w, unsigned bank, CType type) {
    const Target *target = w->target;
    const char *clobbers = "\"memory\"", *first = NULL, *last = NULL;
    RegSet spare = spare_registers(target, bank);
    FOR_EACH_REG (reg, spare) {
        last = target_text(target, target->registers[reg].name);
        first = first ? first : last;
        clobbers = arena_printf(w->arena, "%s, \"%s\"", clobbers, last);
    }
    if (!first)
        return;
    const char *body =
        arena_printf(w->arena,
                     "register $T x __asm__(\"%s\") = a; __asm__ volatile(\"\" : \"+g\"(x)); "
                     "register $T y __asm__(\"%s\") = x; __asm__ volatile(\"\" : \"+g\"(y)); "
                     "$T z = y + a; __asm__ volatile(\"\" : \"+g\"(z)); "
                     "__asm__ volatile(\"\" ::: %s); return x + y + z;",
                     first, last, clobbers);
    const char *purpose = arena_printf(w->arena, "copy, spill and reload mode $M in class %s",
                                       target_text(target, target->banks[bank].name));
    add(w, (Pattern){purpose, "$T a", body, "(set rd rs), to, from and within the class"}, type,
        type);
}

/* Some banks only receive results, and never hold a value for long. */
static bool can_enter(const Target *target, unsigned bank, Mode mode) {
    if (target->banks[bank].is_transient)
        return false;
    RuleRange moves = target->machine->grammar.by_root[OP_OPERAND][mode];
    for (uint32_t i = 0; i < moves.count; i++)
        if (target->rules[moves.first + i].result == bank)
            return true;
    return target->machine->bank_of_mode[mode] == bank;
}

static void add_banks(Writer *w, CType type) {
    w->is_operation = false;
    for (unsigned bank = 0; bank < w->target->banks_count; bank++)
        if (w->target->banks[bank].mode == type.mode && can_enter(w->target, bank, type.mode))
            add_bank(w, bank, type);
    w->is_operation = true;
}

static void list_types(Writer *w) {
    static const struct {
        Scalar scalar;
        const char *name, *unsigned_name;
    } types[] = {
        {SCALAR_CHAR, "signed char", "unsigned char"},
        {SCALAR_SHORT, "short", "unsigned short"},
        {SCALAR_INT, "int", "unsigned"},
        {SCALAR_LONG, "long", "unsigned long"},
        {SCALAR_LONG_LONG, "long long", "unsigned long long"},
        {SCALAR_FLOAT, "float", NULL},
        {SCALAR_DOUBLE, "double", NULL},
        {SCALAR_LONG_DOUBLE, "long double", NULL},
    };
    const Mode *modes = w->target->machine->layout.scalar_mode;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        CType type = {types[i].name, types[i].unsigned_name, modes[types[i].scalar]};
        if (i > 0 && type.mode == modes[types[i - 1].scalar])
            continue;
        if (type.unsigned_name)
            VEC_PUSH(w->arena, &w->integers, type);
        else
            VEC_PUSH(w->arena, &w->floats, type);
    }
}

/* A small machine refuses a frame that its memory can't hold. */
static unsigned large_frame_size(const Target *target) {
    unsigned bits = mode_bits(target->machine->layout.pointer_mode);
    if (bits > 16)
        return 100000;
    uint64_t room = UINT64_C(1) << bits;
    for (uint32_t i = 0; i < target->memories_count; i++)
        if (target->memories[i].holds & HOLDS_STACK && target->memories[i].size < room)
            room = target->memories[i].size;
    return (unsigned)(room / 4);
}

Probes probes_write(Arena *arena, const Target *target) {
    Writer w = {.arena = arena, .target = target, .is_basic = true};
    list_types(&w);
    buffer_printf(&w.text, "#define LARGE_FRAME %u\n", large_frame_size(target));
    buffer_text(&w.text, "typedef int word __attribute__((mode(word)));\n"
                         "typedef unsigned unsigned_word __attribute__((mode(word)));\n"
                         "extern word object, callee();\n");
    CType word = {"word", "unsigned_word", target->machine->layout.word_mode};
    for (size_t i = 0; i < COUNT_OF(basics); i++)
        add(&w, basics[i], word, word);
    w.is_basic = false;
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        add(&w, statements[i], word, word);
    add(&w, alignment, word, word);
    VEC_LAST(&w.result.probes).is_optional = true;
    w.is_operation = true;
    VEC_FOR_EACH (type, &w.integers) {
        add_in_mode(&w, arithmetic, COUNT_OF(arithmetic), *type);
        add_in_mode(&w, integer_arithmetic, COUNT_OF(integer_arithmetic), *type);
        add_banks(&w, *type);
    }
    VEC_FOR_EACH (type, &w.floats) {
        add_in_mode(&w, arithmetic, COUNT_OF(arithmetic), *type);
        add_banks(&w, *type);
    }
    add_conversions(&w);
    w.result.text = arena_strndup(arena, w.text.data, w.text.length);
    buffer_free(&w.text);
    return w.result;
}
