/* formatter.h: what printf's conversions share, and where their text goes. */
#ifndef RUNTIME_STDIO_FORMATTER_H
#define RUNTIME_STDIO_FORMATTER_H

#include "../small.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* In the order of FLAG_LETTERS. */
enum { FLAG_LEFT = 1, FLAG_PLUS = 2, FLAG_SPACE = 4, FLAG_ALTERNATE = 8, FLAG_ZEROS = 16 };
#define FLAG_LETTERS "-+ #0"

/* Not 0 if it failed. */
typedef int Sink(void *destination, const char *text, size_t length);

typedef struct {
    Sink *sink;
    void *destination;
    va_list arguments;
    size_t count;
    bool has_failed;

    /* The conversion at hand. */
    Natural flags;
    int width;
    int precision; /* negative if there is none */
    char letter;   /* in lower case */
    bool is_upper;
} Formatter;

/* As vprintf would give. */
int __format(Sink *sink, void *destination, const char *format, va_list arguments);

void __format_put(Formatter *f, const char *text, size_t length);
void __format_repeat(Formatter *f, char character, int count);
/* A field is padded around a prefix, such as a sign, and `length` more characters. Opening it gives
 * the number of spaces that must follow. */
int __format_open_field(Formatter *f, const char *prefix, int length);

static inline char format_digit(const Formatter *f, Natural digit) {
    return (char)(digit + (digit < 10 ? '0' : f->is_upper ? 'A' - 10 : 'a' - 10));
}

/* '\0' if there is none. */
static inline char format_sign(const Formatter *f, bool is_negative) {
    return is_negative ? '-' : f->flags & FLAG_PLUS ? '+' : f->flags & FLAG_SPACE ? ' ' : '\0';
}

#endif
