/* format.c: the arguments of printf, scanf and their kin, against their format. What is not
 * standard ends the check, since libraries have conversions of their own. */
#include "front/check/builtins.h"
#include "front/warn/warn.h"

typedef struct {
    Front *f;
    SourceLoc loc; /* of the format */
    Expr *const *next, *const *end;
    const char *start; /* of the conversion at hand */
} Checker;

static bool suits(Front *f, const Type *given, const Type *wanted) {
    if (type_is_integer(wanted) && type_is_integer(given) && (given->tag || given->bit_width))
        return given->mode == wanted->mode;
    if (type_is_integer(wanted))
        return type_is_integer(given) &&
               type_unsigned(&f->types, given) == type_unsigned(&f->types, wanted);
    if (wanted->kind != TYPE_POINTER)
        return given->mode == wanted->mode;
    return given->kind == TYPE_POINTER &&
           (wanted->base->kind == TYPE_VOID || given->base->mode == wanted->base->mode);
}

/* `end` follows the conversion so far. False if there is no argument left. */
static bool take_argument(Checker *c, const Type *wanted, const char *end) {
    Front *f = c->f;
    int length = end - c->start;
    if (c->next == c->end) {
        WARN_OF(f, WARN_FORMAT, c->loc, "format '%.*s' has no argument", length, c->start);
        return false;
    }
    const Expr *arg = *c->next++;
    if (!suits(f, arg->type, wanted))
        WARN_OF(f, WARN_FORMAT, arg->loc, "format '%.*s' expects '%s', but the argument is '%s'",
                length, c->start, described(f, wanted), described(f, arg->type));
    return true;
}

/* `size` is the first letter of the length modifier, 'q' for "ll", or 0. */
static Type *integer_of_size(Front *f, char size) {
    switch (size) {
    case 'l': return basic_type(f, TYPE_LONG);
    case 'L':
    case 'q': return basic_type(f, TYPE_LONG_LONG);
    case 'j': return type_integer(&f->types, 64, false);
    case 'z':
    case 't': return f->types.ptrdiff;
    default: return basic_type(f, TYPE_INT);
    }
}

static Type *wanted_type(Front *f, char size, char letter) {
    switch (letter) {
    case 'd':
    case 'i': return integer_of_size(f, size);
    case 'o':
    case 'u':
    case 'x':
    case 'X': return type_unsigned(&f->types, integer_of_size(f, size));
    case 'c': return basic_type(f, TYPE_INT);
    case 's': return type_pointer(&f->types, size ? f->types.wchar : basic_type(f, TYPE_CHAR));
    case 'n':
    case 'p': return f->types.void_pointer;
    default:
        if (!letter || !strchr("aAeEfFgG", letter))
            return NULL;
        return basic_type(f, size == 'L' ? TYPE_LONG_DOUBLE : TYPE_DOUBLE);
    }
}

/* Gives what follows the conversion, or null to end the check. */
static const char *check_conversion(Checker *c, const char *at) {
    c->start = at++;
    if (*at == '%' || *at == 'm')
        return at + 1;
    for (; *at && strchr("-+ #'.*0123456789", *at); at++) {
        if (*at == '*' && at[1] >= '0' && at[1] <= '9')
            return NULL;
        if (*at == '*' && !take_argument(c, basic_type(c->f, TYPE_INT), at + 1))
            return NULL;
    }
    size_t size_length = strspn(at, "hlLqjzt");
    char size = !size_length ? 0 : !strncmp(at, "ll", 2) ? 'q' : *at;
    at += size_length;
    const Type *wanted = wanted_type(c->f, size, *at);
    return wanted && take_argument(c, wanted, at + 1) ? at + 1 : NULL;
}

static Type *scanned_type(Front *f, const char *size, char letter) {
    if (strchr("sc[", letter))
        return *size == 'l' ? f->types.wchar : basic_type(f, TYPE_CHAR);
    if (strchr("aAeEfFgG", letter))
        return basic_type(f, *size == 'L'   ? TYPE_LONG_DOUBLE
                             : *size == 'l' ? TYPE_DOUBLE
                                            : TYPE_FLOAT);
    if (!strchr("diouxXn", letter))
        return NULL;
    if (*size == 'h')
        return basic_type(f, size[1] == 'h' ? TYPE_SIGNED_CHAR : TYPE_SHORT);
    return integer_of_size(f, strncmp(size, "ll", 2) ? *size : 'q');
}

/* As check_conversion, for scanf. */
static const char *check_scanned(Checker *c, const char *at) {
    c->start = at++;
    if (*at == '%')
        return at + 1;
    bool is_dropped = *at == '*';
    const char *size = at + strspn(at, "*0123456789"), *letter = size + strspn(size, "hlLqjzt");
    Type *wanted = *letter && (*letter != 'a' || !strchr("sS[", letter[1]))
                       ? scanned_type(c->f, size, *letter)
                       : NULL;
    const char *last = letter;
    if (*letter == '[') {
        const char *set = letter + 1 + (letter[1] == '^');
        last = *set ? strchr(set + 1, ']') : NULL;
    }
    if (!wanted || !last)
        return NULL;
    return is_dropped || take_argument(c, type_pointer(&c->f->types, wanted), last + 1) ? last + 1
                                                                                        : NULL;
}

static bool is_builtin_like(const Entity *function, const char *family) {
    return function->builtin && strstr(builtin_of(function)->name, family);
}

/* Counted from 1; 0 if the function has no format with arguments after it. */
static uint32_t format_position(const Entity *function) {
    if (function->traits.format_position || !function->builtin)
        return function->traits.format_position;
    bool has_format = is_builtin_like(function, "printf") || is_builtin_like(function, "scanf");
    return has_format && function->type->is_variadic ? function->type->length : 0;
}

void warn_of_format(Front *f, const Entity *function, Expr *const *args, uint32_t count) {
    uint32_t position = format_position(function), first = function->type->length;
    if (!position || position > first || args[count - 1]->kind == EXPR_ARGUMENT_PACK)
        return;
    const Expr *format = args[position - 1];
    const char *text = builtin_literal_text(f, format);
    if (!text && count == first && format->kind < EXPR_CONSTANT)
        WARN_OF(f, WARN_FORMAT_SECURITY, format->loc,
                "format is not a string literal, and has no arguments");
    Checker c = {.f = f, .loc = format->loc, .next = args + first, .end = args + count};
    bool scans = function->traits.has_scan_format || is_builtin_like(function, "scanf");
    for (const char *at; text && (at = strchr(text, '%'));)
        text = scans ? check_scanned(&c, at) : check_conversion(&c, at);
    if (text && c.next != c.end && warns(f, WARN_FORMAT))
        WARN(f, (*c.next)->loc, "format-extra-args", "format does not use this argument");
}
