/* CRCs by bits and by table, and bit twiddling. */
#include "../report.h"

uint8_t message[200];
uint16_t table[256];

uint8_t crc8(const uint8_t *data, uint8_t length) {
    uint8_t crc = 0;
    while (length--) {
        crc ^= *data++;
        for (int bit = 0; bit < 8; bit++)
            crc = crc & 1 ? (crc >> 1) ^ 0x8c : crc >> 1;
    }
    return crc;
}

void make_table(void) {
    for (unsigned i = 0; i < 256; i++) {
        uint16_t crc = i << 8;
        for (uint8_t bit = 8; bit; bit--)
            crc = crc & 0x8000 ? (crc << 1) ^ 0x1021 : crc << 1;
        table[i] = crc;
    }
}

uint16_t crc16(const uint8_t *data, unsigned length) {
    uint16_t crc = 0xffff;
    for (unsigned i = 0; i < length; i++)
        crc = (crc << 8) ^ table[(crc >> 8) ^ data[i]];
    return crc;
}

uint32_t crc32(const uint8_t *data, unsigned length) {
    uint32_t crc = 0xffffffff;
    for (const uint8_t *end = data + length; data != end; data++) {
        crc ^= *data;
        for (int bit = 0; bit < 8; bit++) {
            if (crc & 1)
                crc = (crc >> 1) ^ 0xedb88320;
            else
                crc >>= 1;
        }
    }
    return ~crc;
}

uint8_t reverse(uint8_t x) {
    x = x >> 4 | x << 4;
    x = (x & 0xcc) >> 2 | (x & 0x33) << 2;
    return (x & 0xaa) >> 1 | (x & 0x55) << 1;
}

uint8_t count_ones(uint16_t x) {
    uint8_t count = 0;
    for (; x; x &= x - 1)
        count++;
    return count;
}

int main(void) {
    uint16_t noise = 0xace1;
    uint32_t sum = 0;
    make_table();
    for (int round = 0; round < 4; round++) {
        for (unsigned i = 0; i < sizeof message; i++) {
            noise = (noise >> 1) ^ (-(noise & 1) & 0xb400);
            message[i] = reverse(noise) + count_ones(noise);
        }
        sum += crc8(message, sizeof message);
        sum += crc16(message, sizeof message);
        sum ^= crc32(message, sizeof message);
    }
    report(sum);
    return 0;
}
