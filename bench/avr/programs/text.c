/* Parses the sentences of a GPS receiver, and formats what it finds. */
#include <stdarg.h>

#include "../report.h"

typedef struct {
    char kind[6];
    uint8_t count, parity;
    int32_t fields[10];
} Sentence;

const char *const lines[] = {
    "$GPGGA,101530,5130.442,N,00007.665,W,1,09,0.8,35.2*",
    "$GPRMC,101531,A,5130.447,N,00007.671,W,012.4,284.9,040127*",
    "$gpvtg,284.9,T,,M,12.4,N,-23.0,K*",
};
char output[160];

static int is_digit(char c) {
    return c >= '0' && c <= '9';
}

static char to_upper(char c) {
    return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

int compare(const char *a, const char *b) {
    while (*a && *a == *b)
        a++, b++;
    return (unsigned char)*a - (unsigned char)*b;
}

const char *parse_field(const char *at, int32_t *field) {
    int32_t value = 0;
    char is_negative = *at == '-';
    for (at += is_negative; *at != ',' && *at != '*'; at++) {
        if (is_digit(*at))
            value = value * 10 + (*at - '0');
        else if (*at != '.')
            // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number, and its sign counts
            value = *at;
    }
    *field = is_negative ? -value : value;
    return at;
}

void parse(const char *line, Sentence *s) {
    s->parity = s->count = 0;
    for (const char *at = ++line; *at != '*'; at++)
        s->parity ^= *at;
    for (int i = 0; i < 5; i++)
        s->kind[i] = to_upper(*line++);
    s->kind[5] = 0;
    while (*line == ',' && s->count < 10)
        line = parse_field(line + 1, &s->fields[s->count++]);
}

char *put_number(char *to, unsigned value, uint8_t base, int width) {
    char digits[6];
    int count = 0;
    do {
        uint8_t digit = value % base;
        digits[count++] = digit < 10 ? '0' + digit : 'A' + digit - 10;
        value /= base;
    } while (value);
    while (width-- > count)
        *to++ = '0';
    while (count)
        *to++ = digits[--count];
    return to;
}

char *format(char *to, const char *pattern, ...) {
    va_list args;
    va_start(args, pattern);
    for (char c; (c = *pattern++);) {
        if (c != '%') {
            *to++ = c;
            continue;
        }
        int width = is_digit(*pattern) ? *pattern++ - '0' : 0;
        switch (*pattern++) {
        case 'u': to = put_number(to, va_arg(args, unsigned), 10, width); break;
        case 'x': to = put_number(to, va_arg(args, unsigned), 16, width); break;
        case 'c': *to++ = va_arg(args, int); break;
        case 's':
            for (const char *s = va_arg(args, const char *); *s;)
                *to++ = *s++;
            break;
        default: *to++ = '%';
        }
    }
    va_end(args);
    *to = 0;
    return to;
}

int main(void) {
    uint16_t low = 0, high = 0;
    for (uint8_t round = 0; round < 30; round++) {
        Sentence s;
        parse(lines[round % 3], &s);
        char mark = compare(s.kind, "GPRMC") ? ' ' : '!';
        char *end = format(output, "Sentence %2u is %s%c with parity %2x; its fields end in", round,
                           s.kind, mark, s.parity);
        end = format(end, " %u and %4x.", (uint8_t)s.fields[0], (uint16_t)s.fields[s.count - 2]);
        for (const char *c = output; c < end; c++)
            high += low += *c;
    }
    report((uint32_t)high << 16 | low);
    return 0;
}
