/* clamp.h: bounds a float without fminf and fmaxf, since loading libm would slow every start. */
#ifndef BASE_CLAMP_H
#define BASE_CLAMP_H

/* A NaN becomes `low`. */
static inline float clamp_float(float value, float low, float high) {
    if (value > high)
        return high;
    return value > low ? value : low;
}

#endif
