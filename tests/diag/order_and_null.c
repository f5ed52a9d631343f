// RUN: %mdcc -Wall -S %s -o %t 2>&1 | %python %S/expect.py %s
#include <string.h>

int pair(int, int);
__attribute__((nonnull)) void all(int, char *, ...);
__attribute__((nonnull(2))) void second(char *, char *);

int unordered(int i, int j, int *a) {
    i = i++;        // warning: 'i' is changed here
    a[i] = i++;     // warning: 'i' is changed here
    a[j--] = j;     // warning: 'j' is changed here
    pair(i, i += 2); // warning: 'i' is changed here
    i = pair(i++, j);
    a[i++] = a[j++];
    i = j = i + j;
    j = i++ && i;
    *a = (i++, i);
    return ++j * j; // warning: 'j' is changed here
}

int null(char *text) {
    all(0, text, NULL);
    all(0, 0); // warning: argument 2 of 'all' must not be null
    second(NULL, text);
    second(text, 0); // warning: argument 2 of 'second'
    if (sizeof text == 1)
        second(text, 0);
    return (int)strlen(0); // warning: argument 1 of 'strlen'
}
