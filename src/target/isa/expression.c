/* expression.c: the assembler's expressions, by precedence climbing. */
#include "target/isa/reader.h"

#include <strings.h>

enum { MAX_DEPTH = 200 };

typedef enum { OR = 1, AND, COMPARISON, SUM, BITWISE, PRODUCT } Precedence;

typedef struct {
    char text[3];
    Op op;
    Precedence precedence;
} Binary;

static const Binary binaries[] = {
    {"+", OP_PLUS, SUM},          {"-", OP_MINUS, SUM},      {"<<", OP_ASHIFT, PRODUCT},
    {">>", OP_LSHIFTRT, PRODUCT}, {"*", OP_MULT, PRODUCT},   {"/", OP_DIV, PRODUCT},
    {"%", OP_MOD, PRODUCT},       {"&&", OP_AND, AND},       {"||", OP_IOR, OR},
    {"&", OP_AND, BITWISE},       {"|", OP_IOR, BITWISE},    {"^", OP_XOR, BITWISE},
    {"==", OP_EQ, COMPARISON},    {"!=", OP_NE, COMPARISON}, {"<>", OP_NE, COMPARISON},
    {"<=", OP_LE, COMPARISON},    {">=", OP_GE, COMPARISON}, {"<", OP_LT, COMPARISON},
    {">", OP_GT, COMPARISON}};

static const IsaValue zero;

const char *isa_fail(IsaReader *reader, const char *at, const char *expected) {
    if (!reader->failure || at > reader->failure) {
        reader->failure = at;
        reader->expected = expected;
    }
    return NULL;
}

const char *isa_skip_name(const Target *target, const char *at) {
    const char *start = at;
    while (isa_is_word_char(*at) || *at == '.' || (unsigned char)*at >= 0x80 ||
           (at != start && (*at == '$' || (*at == '@' && !target->machine->isa.uses_at_sign))))
        at++;
    return at;
}

/* 36 for what is no digit. */
static unsigned digit_value(char c) {
    if (isa_is_digit(c))
        return (unsigned)(c - '0');
    return isa_is_word_char(c) && c != '_' ? (unsigned)((c | 0x20) - 'a' + 10) : 36;
}

const char *isa_read_char(const char *at, uint8_t *c) {
    static const char letters[] = "abfnrtve", codes[] = "\a\b\f\n\r\t\v\033";
    if (*at != '\\' || at[1] == '\n') {
        *c = (uint8_t)*at;
        return at + 1;
    }
    bool is_hex = at[1] == 'x' && digit_value(at[2]) < 16;
    const char *digits = at + 1 + is_hex;
    unsigned base = is_hex ? 16 : 8, value = 0;
    for (at = digits; digit_value(*at) < base && (is_hex || at < digits + 3); at++)
        value = value * base + digit_value(*at);
    if (at == digits) {
        const char *letter = memchr(letters, *at, sizeof letters - 1);
        value = (uint8_t)(letter ? codes[letter - letters] : *at);
        at++;
    }
    *c = (uint8_t)value;
    return at;
}

static const char *read_number(IsaReader *reader, const char *start, IsaValue *value) {
    const char *at = start;
    unsigned base = 10;
    if (at[0] == '0' && (at[1] | 0x20) == 'x' && digit_value(at[2]) < 16)
        base = 16, at += 2;
    else if (at[0] == '0' && (at[1] | 0x20) == 'b' && digit_value(at[2]) < 2)
        base = 2, at += 2;
    else if (at[0] == '0')
        base = 8;
    uint64_t number = 0;
    for (; digit_value(*at) < base; at++)
        if (__builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, digit_value(*at), &number))
            return isa_fail(reader, start, "a number of at most 64 bits");
    if (base != 2 && (*at == 'b' || *at == 'f') && !isa_is_word_char(at[1])) {
        *value = reader->symbol(reader->user, start, (size_t)(++at - start));
        return at;
    }
    while (isa_lower(*at) == 'u' || isa_lower(*at) == 'l')
        at++;
    *value = (IsaValue){(int64_t)number, 0};
    return isa_is_word_char(*at) ? isa_fail(reader, at, "a digit") : at;
}

static const char *read_text(IsaReader *reader, const char *at, const char *text) {
    size_t length = strlen(text);
    at = isa_skip_blanks(at);
    if (strncasecmp(at, text, length) == 0)
        return at + length;
    return isa_fail(reader, at, arena_printf(reader->terms->arena, "'%s'", text));
}

static const char *read_argument(IsaReader *reader, const char *at, unsigned function,
                                 IsaValue *value) {
    const Target *target = reader->target;
    bool refused = reader->refuses_registers, saw = reader->saw_register;
    reader->refuses_registers = false;
    at = isa_read_expression(reader, at, value);
    reader->refuses_registers = refused;
    reader->saw_register = saw;
    if (!at)
        return NULL;
    *value = isa_term_function(target, reader->terms, function, *value);
    return read_text(reader, at, target_text(target, target->isa_functions[function].after));
}

/* The function whose syntax starts here, or if it has nothing before x, ends here. 0 if none.
 * The first comes before any that nest something in it, which terms.c puts together. */
static unsigned find_function(const Target *target, const char **at, bool is_suffix) {
    for (uint32_t i = 1; i < target->isa_functions_count; i++) {
        const IsaFunction *function = &target->isa_functions[i];
        const char *text = target_text(target, is_suffix ? function->after : function->before);
        if (is_suffix == !function->before && isa_lower(*text) == isa_lower(**at) &&
            strncasecmp(*at, text, strlen(text)) == 0) {
            *at += strlen(text);
            return i;
        }
    }
    return 0;
}

static const char *read_suffix(IsaReader *reader, const char *at, IsaValue *value) {
    unsigned function = find_function(reader->target, &at, true);
    if (function)
        *value = isa_term_function(reader->target, reader->terms, function, *value);
    return at;
}

static const char *read_symbol(IsaReader *reader, const char *start, IsaValue *value) {
    bool is_quoted = *start == '"';
    const char *name = start + is_quoted;
    const char *end =
        is_quoted ? name + strcspn(name, "\"\n") : isa_skip_name(reader->target, name);
    if (end == name || (is_quoted && *end != '"'))
        return isa_fail(reader, start, "an expression");
    size_t length = (size_t)(end - name);
    const IsaWordSlot *word = is_quoted ? NULL : isa_find_word(reader->target, name, length);
    if (word && word->reg != NO_REG) {
        if (reader->refuses_registers)
            return isa_fail(reader, start, "an expression, not a register");
        reader->saw_register = true;
    }
    *value = reader->symbol(reader->user, name, length);
    return read_suffix(reader, end + is_quoted, value);
}

static const char *read_hole(IsaReader *reader, const char *at, IsaValue *value) {
    const IsaHole *hole = &reader->holes[at[1] - ISA_FIRST_HOLE];
    *value = (IsaValue){0, hole->term};
    return hole->kind == TYPE_IMMEDIATE ? read_suffix(reader, at + 2, value)
                                        : isa_fail(reader, at, "an expression");
}

static const char *read_primary(IsaReader *reader, const char *at, IsaValue *value) {
    if (isa_is_digit(*at))
        return read_number(reader, at, value);
    if (*at == ISA_HOLE && reader->holes)
        return read_hole(reader, at, value);
    if (*at == '\'' && at[1] != '\n') {
        uint8_t c;
        at = isa_read_char(at + 1, &c);
        *value = (IsaValue){c, 0};
        return at + (*at == '\'');
    }
    if (*at == '(') {
        at = isa_read_expression(reader, at + 1, value);
        return at ? read_text(reader, at, ")") : NULL;
    }
    unsigned function = find_function(reader->target, &at, false);
    return function ? read_argument(reader, at, function, value) : read_symbol(reader, at, value);
}

static const char *read_unary(IsaReader *reader, const char *at, IsaValue *value) {
    at = isa_skip_blanks(at);
    if (reader->depth == MAX_DEPTH)
        return isa_fail(reader, at, "an expression that nests less deeply");
    char sign = *at;
    bool is_unary = sign == '-' || sign == '+' || sign == '~' || sign == '!';
    reader->depth++;
    at = is_unary ? read_unary(reader, at + 1, value) : read_primary(reader, at, value);
    reader->depth--;
    if (at && sign == '-')
        *value = isa_term_binary(reader->terms, OP_MINUS, zero, *value);
    else if (at && sign == '~')
        *value = isa_term_binary(reader->terms, OP_MINUS, (IsaValue){-1, 0}, *value);
    else if (at && sign == '!')
        *value = isa_term_binary(reader->terms, OP_EQ, *value, zero);
    return at;
}

static const Binary *find_binary(const char *at) {
    if (*at == '\n' || *at == ',' || *at == '(' || *at == ')')
        return NULL;
    for (const Binary *binary = binaries; binary != binaries + COUNT_OF(binaries); binary++)
        if (binary->text[0] == at[0] && (!binary->text[1] || binary->text[1] == at[1]))
            return binary;
    return NULL;
}

/* A true comparison is -1, and a true && or || is 1. */
static IsaValue combine(IsaTerms *terms, const Binary *binary, IsaValue left, IsaValue right) {
    if (binary->precedence <= AND) {
        left = isa_term_binary(terms, OP_NE, left, zero);
        right = isa_term_binary(terms, OP_NE, right, zero);
    }
    IsaValue result = isa_term_binary(terms, binary->op, left, right);
    return binary->precedence == COMPARISON ? isa_term_binary(terms, OP_MINUS, zero, result)
                                            : result;
}

/* An operator with nothing fit after it is left unread, as the + of "4+r1" must be. */
static const char *read_binary(IsaReader *reader, const char *at, unsigned lowest,
                               IsaValue *value) {
    at = read_unary(reader, at, value);
    while (at) {
        const char *sign = isa_skip_blanks(at);
        const Binary *binary = find_binary(sign);
        if (!binary || binary->precedence < lowest)
            break;
        IsaValue right;
        const char *end =
            read_binary(reader, sign + strlen(binary->text), binary->precedence + 1, &right);
        if (!end)
            break;
        *value = combine(reader->terms, binary, *value, right);
        at = end;
    }
    return at;
}

const char *isa_read_expression(IsaReader *reader, const char *at, IsaValue *value) {
    return read_binary(reader, at, OR, value);
}
