/* AES-128 in counter mode: a cipher on bytes. */
#include "../report.h"

enum { ROUNDS = 10, BLOCK = 16 };

uint8_t box[256], keys[BLOCK * (ROUNDS + 1)], text[256];

static uint8_t twice(uint8_t x) {
    return x << 1 ^ (x & 0x80 ? 0x1b : 0);
}

static uint8_t rotate(uint8_t x, uint8_t count) {
    return x << count | x >> (8 - count);
}

/* The powers of 3 list the field's elements, and read backwards they list the inverses. */
void make_box(void) {
    uint8_t power = 1;
    for (int i = 0; i < 256; i++) {
        text[i] = power;
        power ^= twice(power);
    }
    box[0] = 0x63;
    for (int i = 0; i < 255; i++) {
        uint8_t x = text[255 - i];
        box[text[i]] = x ^ rotate(x, 1) ^ rotate(x, 2) ^ rotate(x, 3) ^ rotate(x, 4) ^ 0x63;
    }
}

void expand_key(const uint8_t *key) {
    uint8_t constant = 1;
    for (uint8_t i = 0; i < BLOCK; i++)
        keys[i] = key[i];
    for (uint8_t *k = keys; k < keys + BLOCK * ROUNDS; k += BLOCK) {
        k[16] = k[0] ^ box[k[13]] ^ constant;
        k[17] = k[1] ^ box[k[14]];
        k[18] = k[2] ^ box[k[15]];
        k[19] = k[3] ^ box[k[12]];
        for (int i = 4; i < BLOCK; i++)
            k[16 + i] = k[i] ^ k[12 + i];
        constant = twice(constant);
    }
}

void add_block(uint8_t *to, const uint8_t *from) {
    for (uint8_t i = 0; i < BLOCK; i++)
        to[i] ^= from[i];
}

void substitute_and_shift(uint8_t *state) {
    uint8_t old[BLOCK];
    for (int i = 0; i < BLOCK; i++)
        old[i] = box[state[i]];
    for (int i = 0; i < BLOCK; i++)
        state[i] = old[i * 5 & 15];
}

void mix_columns(uint8_t *s) {
    for (uint8_t column = 0; column < 4; column++, s += 4) {
        uint8_t a = s[0], b = s[1], c = s[2], d = s[3], all = a ^ b ^ c ^ d;
        s[0] = a ^ all ^ twice(a ^ b);
        s[1] = b ^ all ^ twice(b ^ c);
        s[2] = c ^ all ^ twice(c ^ d);
        s[3] = d ^ all ^ twice(d ^ a);
    }
}

void encrypt(uint8_t *state) {
    add_block(state, keys);
    for (uint8_t round = 1; round <= ROUNDS; round++) {
        substitute_and_shift(state);
        if (round != ROUNDS)
            mix_columns(state);
        add_block(state, keys + round * BLOCK);
    }
}

int main(void) {
    make_box();
    expand_key((const uint8_t *)"sixteen byte key");
    for (unsigned at = 0; at < sizeof text; at += BLOCK) {
        uint8_t counter[BLOCK] = {at / BLOCK};
        encrypt(counter);
        add_block(text + at, counter);
    }
    uint32_t sum = 0;
    for (unsigned i = 0; i < sizeof text; i++)
        sum = (sum << 1 | sum >> 31) + text[i];
    report(sum);
    return 0;
}
