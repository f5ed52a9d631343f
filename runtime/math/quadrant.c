/* quadrant.c: x modulo pi/2, by Payne and Hanek's method: x times as many bits of 2/pi as its
 * exponent calls for. It is all integer work, which is cheaper than soft floating point. */
#include "../float/product.h"
#include "real.h"

#define DIGIT_MASK 0xffffU

enum {
    DIGIT_BITS = 16,
    FACTOR_DIGITS = (PRECISION + 2 * (DIGIT_BITS - 1)) / DIGIT_BITS,
    /* About a precision's worth of bits may cancel. */
    FRACTION_DIGITS = (PRECISION + WIDTH + 2 * DIGIT_BITS) / DIGIT_BITS + 1,
};

typedef uint_least16_t Digit;

static const IN_CODE Digit two_over_pi[] = {
    0xa2f9, 0x836e, 0x4e44, 0x1529, 0xfc27, 0x57d1, 0xf534, 0xddc0, 0xdb62, 0x9599, 0x3c43, 0x9041,
    0xfe51, 0x63ab, 0xdebb, 0xc561, 0xb724, 0x6e3a, 0x424d, 0xd2e0, 0x0649, 0x2eea, 0x09d1, 0x921c,
#if PRECISION > 24
    0xfe1d, 0xeb1c, 0xb129, 0xa73e, 0xe882, 0x35f5, 0x2ebb, 0x4484, 0xe99c, 0x7026, 0xb45f, 0x7e41,
    0x3991, 0xd639, 0x8353, 0x39f4, 0x9c84, 0x5f8b, 0xbdf9, 0x283b, 0x1ff8, 0x97ff, 0xde05, 0x980f,
    0xef2f, 0x118b, 0x5a0a, 0x6d1f, 0x6d36, 0x7ecf, 0x27cb, 0x09b7, 0x4f46, 0x3f66, 0x9e5f, 0xea2d,
    0x7527, 0xbac7, 0xebe5, 0xf17b, 0x3d07, 0x39f7, 0x8a52, 0x92ea, 0x6bfb, 0x5fb1, 0x1f8d, 0x5d08,
    0x5603, 0x3046, 0xfc7b, 0x6bab, 0xf0cf, 0xbc20, 0x9af4, 0x361d, 0xa9e3, 0x9161, 0x5ee6, 0x1b08,
#endif
};

#if WIDTH == 32
#define QUARTER_PI ((Bits)0xc90fdaa2)
#elif WIDTH == 64
#define QUARTER_PI ((Bits)0xc90fdaa22168c235)
#else
#define QUARTER_PI ((Bits)0xc90fdaa22168c234 << 64 | 0xc4c6628b80dc1cd1)
#endif

/* Gives the index in two_over_pi that, times the lowest digit, has the weight of 1. */
static int split_in_digits(Real x, Digit *digits) {
    int power = (int)power_of(x) - FRACTION_BITS, shift = power & (DIGIT_BITS - 1);
    Bits significand = (bits_of(x) & (UNIT_BIT - 1)) + UNIT_BIT;
    digits[0] = (Digit)((uint32_t)significand << shift & DIGIT_MASK);
    significand >>= DIGIT_BITS - shift;
    for (int i = 1; i < FACTOR_DIGITS; i++, significand >>= DIGIT_BITS)
        digits[i] = (Digit)(significand & DIGIT_MASK);
    return (power - shift) / DIGIT_BITS - 1;
}

/* product[0] is the lowest digit of the integer part, and the fraction follows. */
static void multiply_by_two_over_pi(Real x, Digit *product) {
    Digit digits[FACTOR_DIGITS];
    int first = split_in_digits(x, digits);
    uint32_t carry = 0;
    for (int place = FRACTION_DIGITS; place >= 0; place--) {
        uint32_t low = carry, high = 0;
        for (int i = 0; i < FACTOR_DIGITS; i++) {
            unsigned index = (unsigned)(first + place + i);
            if (index >= sizeof two_over_pi / sizeof *two_over_pi)
                continue;
            uint32_t term = (uint32_t)digits[i] * two_over_pi[index];
            low += term & DIGIT_MASK;
            high += term >> DIGIT_BITS;
        }
        product[place] = (Digit)(low & DIGIT_MASK);
        carry = high + (low >> DIGIT_BITS);
    }
}

/* The leading bits of the fraction, each exchanged if `flip` has ones. */
static Parts leading_bits(const Digit *fraction, unsigned flip) {
    Parts x = {0, BIAS + LEADING_PLACE};
    const Digit *last = fraction + FRACTION_DIGITS - 1;
    for (; x.significand < LEADING_BIT >> (DIGIT_BITS - 1) && fraction < last;
         x.exponent -= DIGIT_BITS)
        x.significand = x.significand << DIGIT_BITS | (*fraction++ ^ flip);
    for (uint32_t rest = *fraction ^ flip; x.significand < LEADING_BIT; rest <<= 1, x.exponent--)
        x.significand = x.significand << 1 | (rest >> (DIGIT_BITS - 1) & 1);
    return x;
}

/* For a finite x above pi/4. Gives the nearest multiple's number, modulo 4, and what is left. */
unsigned MATH(__reduce_to_quadrant)(Real x, Pair *rest) {
    Digit product[1 + FRACTION_DIGITS];
    multiply_by_two_over_pi(x, product);
    bool is_short = product[1] > DIGIT_MASK / 2;
    Parts angle = leading_bits(product + 1, is_short ? DIGIT_MASK : 0);
    angle.significand = high_product(angle.significand * 2, QUARTER_PI);
    Bits sign = is_short ? SIGN_BIT : 0, low = angle.significand & ((2U << GUARD_BITS) - 1);
    rest->high = pack(sign, (Parts){angle.significand - low, angle.exponent});
    rest->low = low ? pack(sign, normalized((Parts){low, angle.exponent})) : 0;
    return (product[0] + is_short) & 3;
}
