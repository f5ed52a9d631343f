/* Walks by strides that only the running program knows, and fields of structs passed by value. */
#define OPAQUE __attribute__((noinline)) static

static int cells[64];
static volatile int strides[] = {-7, -1, 0, 1, 8};

OPAQUE int walk_up(const int *middle, int stride, int count) {
    int total = 0;
    for (int i = -2; i < count; i += 2)
        total = 2 * total + middle[3 - stride * i];
    return total;
}

OPAQUE int walk_down(const int *middle, long stride) {
    int total = 0;
    for (long i = 3; i >= 0; i--)
        total = 2 * total + middle[i * stride];
    return total;
}

typedef struct {
    float x, y, z;
} Vector;

static float weigh(Vector v) {
    return v.x + 10 * v.y + 100 * v.z;
}

OPAQUE float weigh_then_clear(Vector *v) {
    Vector copy = *v;
    v->y = 0;
    return weigh(copy) + weigh(*v);
}

int main(void) {
    for (int i = 0; i < 64; i++)
        cells[i] = i - 32;
    for (int i = 0; i < 5; i++) {
        int stride = strides[i];
        if (walk_up(cells + 32, stride, 3) != 21 + 6 * stride)
            return 1;
        if (walk_down(cells + 32, stride) != 34 * stride)
            return 2;
    }
    Vector v = {1, 2, 3};
    return weigh_then_clear(&v) != 622;
}
