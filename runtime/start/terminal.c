/* terminal.c: the console device, for a machine with no instructions or routines that reach it. */
#include <stddef.h>
#include <stdint.h>

#ifdef __MDCC_CONSOLE_ADDRESS__
void __console_write(int character) {
    *(volatile int *)__MDCC_CONSOLE_ADDRESS__ = character;
}
#endif

size_t __console_read(void) {
#ifdef __MDCC_CONSOLE_ADDRESS__
    return (size_t) * (volatile int *)__MDCC_CONSOLE_ADDRESS__;
#else
    return SIZE_MAX;
#endif
}
