/* Bitmaps, as for a small display: a sieve, lines, and the game of life. */
#include "../report.h"

enum { WIDTH = 32, HEIGHT = 16, LIMIT = 2000 };

typedef uint8_t Screen[HEIGHT][WIDTH / 8];
Screen screens[2];
uint8_t composite[LIMIT / 8];

static uint8_t pixel(Screen screen, uint8_t x, uint8_t y) {
    return screen[y % HEIGHT][x % WIDTH / 8] >> (x & 7) & 1;
}

void set_pixel(Screen screen, uint8_t x, uint8_t y, _Bool is_on) {
    if (is_on)
        screen[y][x / 8] |= 1 << (x & 7);
    else
        screen[y][x / 8] &= ~(1 << (x & 7));
}

void draw_line(Screen screen, int x, int y, int end_x, int end_y) {
    int across = end_x > x ? end_x - x : x - end_x, down = end_y > y ? y - end_y : end_y - y;
    int8_t step_x = x < end_x ? 1 : -1, step_y = y < end_y ? 1 : -1;
    for (int error = across + down; set_pixel(screen, x, y, 1), x != end_x || y != end_y;) {
        int twice = 2 * error;
        if (twice >= down)
            error += down, x += step_x;
        if (twice <= across)
            error += across, y += step_y;
    }
}

void live(Screen to, Screen from) {
    for (uint8_t y = 0; y < HEIGHT; y++) {
        for (uint8_t x = 0; x < WIDTH; x++) {
            uint8_t count = 0;
            for (int8_t dy = -1; dy <= 1; dy++)
                for (int8_t dx = -1; dx <= 1; dx++)
                    count += pixel(from, x + dx, y + dy);
            set_pixel(to, x, y, count == 3 || (count == 4 && pixel(from, x, y)));
        }
    }
}

unsigned count_primes(void) {
    unsigned count = 0;
    for (unsigned n = 2; n < LIMIT; n++) {
        if (composite[n >> 3] & 1 << (n & 7))
            continue;
        count++;
        for (unsigned multiple = 2 * n; multiple < LIMIT; multiple += n)
            composite[multiple >> 3] |= 1 << (multiple & 7);
    }
    return count;
}

int main(void) {
    uint32_t sum = count_primes();
    for (int i = 0; i < HEIGHT; i += 3)
        draw_line(screens[0], i, HEIGHT - 1 - i, WIDTH - 1 - i, i / 2);
    live(screens[1], screens[0]);
    live(screens[0], screens[1]);
    for (uint8_t y = 0; y < HEIGHT; y++)
        for (uint8_t x = 0; x < WIDTH / 8; x++)
            sum = sum * 5 + screens[0][y][x];
    report(sum);
    return 0;
}
