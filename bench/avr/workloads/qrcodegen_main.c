#include "../report.h"
#include "qrcodegen.h"

enum { VERSION = 3 };
static uint8_t code[qrcodegen_BUFFER_LEN_FOR_VERSION(VERSION)], scratch[sizeof code];

int main(void) {
    if (!qrcodegen_encodeText("A code for an 8-bit machine", scratch, code, qrcodegen_Ecc_MEDIUM, 1,
                              VERSION, qrcodegen_Mask_AUTO, true))
        return 1;
    uint32_t sum = 0;
    for (unsigned i = 0; i < sizeof code; i++)
        sum += sum + code[i] + (sum >> 31);
    report(sum);
    return 0;
}
