/* devices.c: what stands in for the instructions of a machine that lacks them. */
#include "host.h"

#include <stddef.h>
#include <stdint.h>

void __halt(int status) {
#ifdef __MDCC_HALT_ADDRESS__
    *(volatile int *)__MDCC_HALT_ADDRESS__ = status;
#elif defined __MDCC_HALT_INSTRUCTION__
    __asm__ volatile(__MDCC_HALT_INSTRUCTION__);
#else
    intptr_t arguments[HOST_ARGUMENT_COUNT] = {status};
    __builtin_mdcc_host_call(HOST_EXIT, arguments);
#endif
}

size_t __cycle_count(void) {
#ifdef __MDCC_CYCLES_ADDRESS__
    return *(volatile size_t *)__MDCC_CYCLES_ADDRESS__;
#else
    return SIZE_MAX;
#endif
}
