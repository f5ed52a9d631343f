/* formatter.c: printf's conversions, but for floating point. */
#include "formatter.h"

#include "length.h"

#include <limits.h>
#include <string.h>

/* Linked only if some call passes such a value through "...". */
__attribute__((weak)) void __format_float(Formatter *f), __format_floatl(Formatter *f);

enum { MAX_DIGITS = sizeof(long long) * CHAR_BIT / 3 + 1 };

void __format_put(Formatter *f, const char *text, size_t length) {
    f->count += length;
    if (length && f->sink(f->destination, text, length))
        f->has_failed = true;
}

void __format_repeat(Formatter *f, char character, int count) {
    for (; count > 0; count--)
        __format_put(f, &character, 1);
}

int __format_open_field(Formatter *f, const char *prefix, int length) {
    size_t prefix_length = strlen(prefix);
    int padding = f->width - length - (int)prefix_length;
    if (!(f->flags & (FLAG_LEFT | FLAG_ZEROS)))
        __format_repeat(f, ' ', padding);
    __format_put(f, prefix, prefix_length);
    if (f->flags & FLAG_LEFT)
        return padding;
    if (f->flags & FLAG_ZEROS)
        __format_repeat(f, '0', padding);
    return 0;
}

static void put_field(Formatter *f, const char *prefix, int zeros, const char *text,
                      size_t length) {
#ifndef __OPTIMIZE_SIZE__
    if (!f->width && !*prefix && !zeros) {
        __format_put(f, text, length);
        return;
    }
#endif
    int spaces = __format_open_field(f, prefix, zeros + (int)length);
    __format_repeat(f, '0', zeros);
    __format_put(f, text, length);
    __format_repeat(f, ' ', spaces);
}

/* An integer of any length, in as many limbs as it needs. Arithmetic on it is by loops, which
 * spares every program the wide routines. */
typedef struct {
    union {
        unsigned word;
        unsigned long long_word;
        unsigned long long longest;
        Natural limbs[sizeof(long long) / sizeof(Natural)];
    };
    Natural count;
} Number;

enum { LIMB_BITS = sizeof(Natural) * CHAR_BIT };

/* Puts the lowest limb first. */
static void order_limbs(Number *n) {
    Natural *first = n->limbs, *last = first + n->count - 1;
    for (; __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && first < last; first++, last--) {
        Natural kept = *first;
        *first = *last;
        *last = kept;
    }
}

static unsigned narrowed(unsigned word, Length length, bool is_signed) {
    if (length == LENGTH_CHAR)
        return is_signed ? (unsigned)(signed char)word : (unsigned char)word;
    if (length == LENGTH_SHORT)
        return is_signed ? (unsigned)(short)word : (unsigned short)word;
    return word;
}

static void read_number(Formatter *f, Number *n, Length length, bool is_signed) {
    if (length == LENGTH_LONG_LONG) {
        n->longest = va_arg(f->arguments, unsigned long long);
        n->count = sizeof n->longest / sizeof(Natural);
    } else if (length == LENGTH_LONG && sizeof(long) > sizeof(int)) {
        n->long_word = va_arg(f->arguments, unsigned long);
        n->count = sizeof n->long_word / sizeof(Natural);
    } else {
        n->word = narrowed(va_arg(f->arguments, unsigned), length, is_signed);
        n->count = sizeof n->word / sizeof(Natural);
    }
    order_limbs(n);
}

/* Tells whether it was negative. */
static bool make_positive(Number *n) {
    if (!(n->limbs[n->count - 1] >> (LIMB_BITS - 1)))
        return false;
    Natural carry = 1, *limb = n->limbs;
    for (Natural left = n->count; left; left--, limb++) {
        *limb = (Natural)(~*limb + carry);
        if (*limb)
            carry = 0;
    }
    return true;
}

/* False if nothing is left. */
static bool trim(Number *n) {
    while (n->count && !n->limbs[n->count - 1])
        n->count--;
    return n->count;
}

/* Divides four bits at a time, for which a short inverse is exact. Gives the remainder. */
static Natural take_digit(Number *n, Natural base) {
#ifndef __OPTIMIZE_SIZE__
    if (!IS_SMALL && n->count == 1) {
        Natural whole = n->limbs[0];
        n->limbs[0] = base == 10 ? whole / 10 : base == 16 ? whole / 16 : whole / 8;
        return base == 10 ? whole - n->limbs[0] * 10 : whole & (base - 1);
    }
#endif
    Natural remainder = 0, inverse = base == 10 ? 103 : base == 16 ? 64 : 128; /* in 1024ths */
    for (Natural *limb = n->limbs + n->count; limb-- != n->limbs;) {
        Natural bits = *limb;
        for (Natural left = LIMB_BITS / 4; left; left--) {
            Natural part = (Natural)(remainder << 4 | bits >> (LIMB_BITS - 4));
            Natural digit = (Natural)((Natural)((unsigned)part * inverse >> 8) >> 2);
            remainder = (Natural)(part - digit * base);
            bits = (Natural)(bits << 4 | digit);
        }
        *limb = bits;
    }
    return remainder;
}

static void put_integer(Formatter *f, Length length) {
    char letter = f->letter, prefix[3] = "";
    bool is_signed = letter == 'd' || letter == 'i';
    Natural base = letter == 'o' ? 8 : letter == 'x' || letter == 'p' ? 16 : 10;
    Number n;
    read_number(f, &n, letter == 'p' ? LENGTH_OF(void *) : length, is_signed);
    if (is_signed)
        prefix[0] = format_sign(f, make_positive(&n));
    char digits[MAX_DIGITS], *end = digits + MAX_DIGITS, *first = end;
    while (trim(&n))
        *--first = format_digit(f, take_digit(&n, base));
    int count = (int)(end - first), zeros = 1 - count;
    if (f->precision >= 0) {
        zeros = f->precision - count;
        f->flags &= ~FLAG_ZEROS;
    }
    if (zeros <= 0)
        zeros = f->flags & FLAG_ALTERNATE && base == 8;
    if (letter == 'p' || (f->flags & FLAG_ALTERNATE && base == 16 && count)) {
        prefix[0] = '0';
        prefix[1] = f->is_upper ? 'X' : 'x';
    }
    put_field(f, prefix, zeros, first, (size_t)count);
}

static void put_text(Formatter *f, const char *text, size_t length) {
    f->flags &= ~FLAG_ZEROS;
    put_field(f, "", 0, text, length);
}

static void put_string(Formatter *f, const char *text) {
    text = text ? text : "(null)";
    put_text(f, text, strnlen(text, f->precision < 0 ? SIZE_MAX : (size_t)f->precision));
}

static void put_float(Formatter *f, Length length) {
    void (*put)(Formatter *) = length == LENGTH_LONG_LONG ? __format_floatl : __format_float;
    static const IN_CODE char advice[] = "<link with -u __format_float";
    if (put) {
        put(f);
        return;
    }
    for (const IN_CODE char *next = advice; *next; next++)
        __format_repeat(f, *next, 1);
    __format_repeat(f, 'l', length == LENGTH_LONG_LONG);
    __format_repeat(f, '>', 1);
    f->has_failed = true;
}

static void convert(Formatter *f, Length length) {
    switch (f->letter) {
    case 'd':
    case 'i':
    case 'o':
    case 'u':
    case 'x':
    case 'p': put_integer(f, length); break;
    case 'c': put_text(f, &(char){(char)va_arg(f->arguments, int)}, 1); break;
    case 's': put_string(f, va_arg(f->arguments, const char *)); break;
    case 'n': __store_integer(va_arg(f->arguments, void *), length, (long long)f->count); break;
    case 'a':
    case 'e':
    case 'f':
    case 'g': put_float(f, length); break;
    case '%': __format_repeat(f, '%', 1); break;
    default: f->has_failed = true; break;
    }
}

static Natural flag_of(char letter) {
    static const IN_CODE char letters[] = FLAG_LETTERS;
    if (letter > '0')
        return 0;
    Natural flag = 1;
    for (const IN_CODE char *known = letters; *known; known++, flag += flag)
        if (*known == letter)
            return flag;
    return 0;
}

static int read_amount(Formatter *f, const char **format) {
    if (**format != '*')
        return __read_count(format);
    ++*format;
    return va_arg(f->arguments, int);
}

/* From just after the %, to just after the conversion's letter. */
static const char *put_conversion(Formatter *f, const char *format) {
    f->flags = 0;
    for (Natural flag; (flag = flag_of(*format)); format++)
        f->flags |= flag;
    f->width = read_amount(f, &format);
    if (f->width < 0) {
        f->flags |= FLAG_LEFT;
        f->width = -f->width;
    }
    f->precision = -1;
    if (*format == '.') {
        format++;
        f->precision = read_amount(f, &format);
    }
    Length length = __read_length(&format);
    f->is_upper = *format >= 'A' && *format <= 'Z';
    f->letter = (char)(f->is_upper ? *format + ('a' - 'A') : *format);
    convert(f, length);
    return format + 1;
}

int __format(Sink *sink, void *destination, const char *format, va_list arguments) {
    Formatter f = {.sink = sink, .destination = destination};
    va_copy(f.arguments, arguments);
    while (!f.has_failed && *format) {
        const char *end = format;
        while (*end && *end != '%')
            end++;
        __format_put(&f, format, (size_t)(end - format));
        format = *end ? put_conversion(&f, end + 1) : end;
    }
    va_end(f.arguments);
    return f.has_failed || f.count > INT_MAX ? -1 : (int)f.count;
}
