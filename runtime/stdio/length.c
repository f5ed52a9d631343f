/* length.c: the parts of a conversion that printf and scanf share. */
#include "length.h"

Length __read_length(const char **format) {
    const char *next = *format;
    char letter = *next++;
    Length length;
    if (letter == 'h')
        length = *next == letter ? next++, LENGTH_CHAR : LENGTH_SHORT;
    else if (letter == 'l')
        length = *next == letter ? next++, LENGTH_LONG_LONG : LENGTH_LONG;
    else if (letter == 'L')
        length = LENGTH_LONG_LONG;
    else if (letter == 'j')
        length = LENGTH_OF(intmax_t);
    else if (letter == 't' || letter == 'z')
        length = LENGTH_OF(size_t);
    else
        return LENGTH_INT;
    *format = next;
    return length;
}

int __read_count(const char **format) {
    const char *next = *format;
    unsigned count = 0;
    for (Natural digit; (digit = (Natural)(*next - '0')) < 10; next++)
        count = count * 10 + digit;
    *format = next;
    return (int)count;
}

void __store_integer(void *object, Length length, long long value) {
    switch (length) {
    case LENGTH_CHAR: *(signed char *)object = (signed char)value; break;
    case LENGTH_SHORT: *(short *)object = (short)value; break;
    case LENGTH_INT: *(int *)object = (int)value; break;
    case LENGTH_LONG: *(long *)object = (long)value; break;
    case LENGTH_LONG_LONG: *(long long *)object = value; break;
    }
}
