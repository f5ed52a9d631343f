/* messages.c: what perror and a failed assertion say. */
#include "../small.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void perror(const char *subject) {
    const char *reason = strerror(errno);
    if (subject && *subject) {
        fputs(subject, stderr);
        fputs(": ", stderr);
    }
    fputs(reason, stderr);
    fputs("\n", stderr);
}

/* Without printf, which is several times this size. */
void __assert_fail(const IN_CODE char *condition, const char *file, unsigned line,
                   const char *function) {
    char digits[sizeof "4294967295"], *number = digits + sizeof digits - 1;
    *number = '\0';
    do
        *--number = (char)('0' + line % 10);
    while ((line /= 10) && number > digits);
    const char *parts[] = {file, ":", number, ": ", function, ": assertion '"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        fputs(parts[i], stderr);
    while (*condition)
        fputc(*condition++, stderr);
    fputs("' failed\n", stderr);
    abort();
}
