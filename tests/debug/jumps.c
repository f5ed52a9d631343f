// gdb stops at a line that only jumps, each time that it runs.
// RUN: %mdcc -g %s -o %t
// RUN: gdb -nx -batch -ex 'break 9' -ex 'break 11' -ex run -ex 'print i' -ex continue \
// RUN:   -ex 'print i' %t | %FileCheck %s

int main(void) {
    for (int i = 0;; i++) {
        if (i == 2)
            continue; // CHECK: $1 = 2
        if (i == 5)
            break; // CHECK: $2 = 5
    }
}
