#include "../report.h"
#include "mbedtls/sha256.h"

static unsigned char text[200];

void mbedtls_platform_zeroize(void *area, size_t size) {
    for (volatile unsigned char *byte = area; size--;)
        *byte++ = 0;
}

int main(void) {
    for (int round = 0; round < 3; round++)
        if (mbedtls_sha256_ret(text, sizeof text, text + 32 * round, 0) != 0)
            return 1;
    report((uint32_t)text[64] << 24 | (uint32_t)text[65] << 16 | (uint16_t)text[66] << 8 |
           text[67]);
    return 0;
}
