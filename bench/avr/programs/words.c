/* ChaCha and XTEA: ciphers on 32-bit words. */
#include "../report.h"

uint32_t input[16], stream[16];

static uint32_t rotate(uint32_t x, int count) {
    return x << count | x >> (32 - count);
}

void quarter_round(uint32_t *x, uint8_t i, uint8_t j, uint8_t k, uint8_t l) {
    uint32_t a = x[i], b = x[j], c = x[k], d = x[l];
    a += b, d = rotate(d ^ a, 16);
    c += d, b = rotate(b ^ c, 12);
    a += b, d = rotate(d ^ a, 8);
    c += d, b = rotate(b ^ c, 7);
    x[i] = a, x[j] = b, x[k] = c, x[l] = d;
}

void chacha(uint32_t *out, const uint32_t *in) {
    for (int i = 0; i < 16; i++)
        out[i] = in[i];
    for (int round = 0; round < 10; round++) {
        for (uint8_t i = 0; i < 4; i++)
            quarter_round(out, i, 4 + i, 8 + i, 12 + i);
        for (uint8_t i = 0; i < 4; i++)
            quarter_round(out, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
    for (int i = 0; i < 16; i++)
        out[i] += in[i];
}

void xtea(uint32_t block[2], const uint32_t key[4]) {
    uint32_t left = block[0], right = block[1], sum = 0;
    for (uint8_t round = 0; round < 32; round++) {
        left += ((right << 4 ^ right >> 5) + right) ^ (sum + key[sum & 3]);
        sum += 0x9e3779b9;
        right += ((left << 4 ^ left >> 5) + left) ^ (sum + key[sum >> 11 & 3]);
    }
    block[0] = left;
    block[1] = right;
}

int main(void) {
    uint32_t block[2] = {1, 2};
    for (int i = 0; i < 16; i++)
        input[i] = 0x61707865 * (uint32_t)(i + 1);
    for (int count = 0; count < 6; count++) {
        input[12]++;
        chacha(stream, input);
        for (int i = 0; i < 16; i += 4)
            xtea(block, stream + i);
    }
    report(block[0] ^ block[1]);
    return 0;
}
