// Floating values stay in their registers.
// RUN: %mdcc --target=riscv64 -O2 -fverify -S %s -o - | %FileCheck %s
// RUN: %mdcc --target=riscv64 -O2 -fno-builtin -S %s -o - | %not grep fsqrt

double sqrt(double);

// CHECK-LABEL: root:
// CHECK: fsqrt.d
// CHECK: ret
// CHECK: call sqrt
double root(double x) {
    return sqrt(x) + 1;
}

typedef struct {
    float x, y, z;
} Vector;

static Vector doubled(Vector v) {
    return (Vector){2 * v.x, 2 * v.y, 2 * v.z};
}

static float dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// CHECK-LABEL: by_value:
// CHECK-NOT: fmv.{{w.x|x.w}}
// CHECK: ret
float by_value(const Vector *v) {
    return dot(doubled(v[0]), v[1]);
}
