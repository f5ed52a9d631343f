/* report.h: prints a checksum without the C library, so that its size and speed stay out of the
 * figures. The simulators take a byte at once, and polling would make their cycles differ. */
#ifndef REPORT_H
#define REPORT_H

#include <stdint.h>

#ifdef __AVR__
#define REPORT_CHAR(c) (*(volatile uint8_t *)0xc6 = (c)) /* UDR0 */
#else
#include <stdio.h>
#define REPORT_CHAR(c) putchar(c)
#endif

static void report(uint32_t checksum) {
    for (uint8_t i = 0; i < 8; i++, checksum <<= 4) {
        uint8_t digit = checksum >> 28;
        REPORT_CHAR(digit < 10 ? '0' + digit : 'a' - 10 + digit);
    }
    REPORT_CHAR('\n');
}

#endif
