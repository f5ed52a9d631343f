/* length.h: the length modifiers of printf and scanf. */
#ifndef RUNTIME_STDIO_LENGTH_H
#define RUNTIME_STDIO_LENGTH_H

#include "../small.h"

#include <stddef.h>
#include <stdint.h>

enum { LENGTH_CHAR, LENGTH_SHORT, LENGTH_INT, LENGTH_LONG, LENGTH_LONG_LONG };
typedef Natural Length;

#define LENGTH_OF(Type)                                                                            \
    (sizeof(Type) <= sizeof(int)    ? LENGTH_INT                                                   \
     : sizeof(Type) == sizeof(long) ? LENGTH_LONG                                                  \
                                    : LENGTH_LONG_LONG)

/* Each moves `*format` past what it reads. L counts as ll. */
Length __read_length(const char **format);
int __read_count(const char **format);

void __store_integer(void *object, Length length, long long value);

#endif
