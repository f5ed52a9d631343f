/* code_space.c: copying from code memory, which plain loads may not reach. */
#include <stddef.h>

#ifdef __MDCC_CODE_SPACE__
void __copy_from_code(char *to, const __MDCC_CODE_SPACE__ char *from, size_t size) {
    for (const char *end = to + size; to != end;)
        *to++ = *from++;
}
#endif
