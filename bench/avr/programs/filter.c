/* Fixed-point signal processing, and matrices. */
#include "../report.h"

enum { TAPS = 16, SAMPLES = 96, N = 8 };

typedef struct {
    int16_t b0, b1, b2, a1, a2;
    int16_t x1, x2, y1, y2;
} Biquad;

const int16_t taps[TAPS] = {-90,  -170, -210, 130,  1180, 2990, 5030, 6400,
                            6400, 5030, 2990, 1180, 130,  -210, -170, -90};
Biquad low_pass = {1105, 2210, 1105, -18727, 6763};
int16_t signal[SAMPLES + TAPS], product[N][N];
int8_t left[N][N], right[N][N];

int16_t fir(const int16_t *x) {
    int32_t sum = 0;
    for (int i = 0; i < TAPS; i++)
        sum += (int32_t)x[i] * taps[i];
    return sum >> 15;
}

int16_t biquad(Biquad *f, int16_t x) {
    int32_t sum = (int32_t)f->b0 * x + (int32_t)f->b1 * f->x1 + (int32_t)f->b2 * f->x2 -
                  (int32_t)f->a1 * f->y1 - (int32_t)f->a2 * f->y2;
    sum >>= 14;
    f->x2 = f->x1, f->x1 = x;
    f->y2 = f->y1;
    return f->y1 = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
}

uint16_t square_root(uint32_t x) {
    uint16_t root = 0;
    for (uint16_t bit = 0x8000; bit; bit >>= 1) {
        uint16_t guess = root | bit;
        if ((uint32_t)guess * guess <= x)
            root = guess;
    }
    return root;
}

uint8_t blend(uint8_t a, uint8_t b, uint8_t share) {
    return ((unsigned)a * share + (unsigned)b * (uint8_t)~share) >> 8;
}

void multiply(void) {
    for (int row = 0; row < N; row++) {
        for (int column = 0; column < N; column++) {
            int16_t sum = 0;
            for (int k = 0; k < N; k++)
                sum += left[row][k] * right[k][column];
            product[row][column] = sum;
        }
    }
}

int main(void) {
    uint32_t energy = 0;
    for (int i = 0; i < SAMPLES + TAPS; i++)
        signal[i] = (i % 20 - 10) * 700 + (i & 1 ? 900 : -900);
    for (int i = 0; i < SAMPLES; i++) {
        int16_t y = biquad(&low_pass, fir(signal + i));
        energy += (int32_t)y * y >> 6;
        signal[i] = square_root(energy);
    }
    for (uint8_t round = 0; round < 4; round++) {
        for (uint8_t i = 0; i < N * N; i++) {
            left[i / N][i % N] = blend(signal[i], i, round * 60) / 4 - 32;
            right[i % N][i / N] = (signal[i + round] & 63) - 32;
        }
        multiply();
        for (uint8_t i = 0; i < N; i++)
            energy += product[i][N - 1 - i];
    }
    report(energy);
    return 0;
}
