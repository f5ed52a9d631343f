/* A controller and a thermistor's curve in floating point: mostly a test of the runtime. */
#include "../report.h"

typedef struct {
    float gain, integral_gain, derivative_gain;
    float integral, last_error;
} Controller;

Controller heater = {2.5f, 0.125f, 0.75f};
const float curve[] = {0.0000021f, -0.0019f, 0.71f, -38.5f};

float control(Controller *c, float error) {
    c->integral += error;
    float drive = c->gain * error + c->integral_gain * c->integral +
                  c->derivative_gain * (error - c->last_error);
    c->last_error = error;
    return drive < 0 ? 0 : drive > 100 ? 100 : drive;
}

float polynomial(const float *terms, uint8_t count, float x) {
    float sum = 0;
    while (count--)
        sum = sum * x + *terms++;
    return sum;
}

float root(float x) {
    float guess = x / 2 + 1;
    for (int i = 0; i < 4; i++)
        guess = (guess + x / guess) * 0.5f;
    return guess;
}

int main(void) {
    float heat = 90;
    uint32_t sum = 0;
    for (int step = 0; step < 60; step++) {
        int reading = (int)heat;
        float drive = control(&heater, 60 - polynomial(curve, 4, reading));
        heat += root(drive) - heat / 64;
        sum = sum * 3 + (int32_t)(heat * 256);
    }
    report(sum);
    return 0;
}
