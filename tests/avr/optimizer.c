// What the optimizer does for a narrow machine.
// RUN: %mdcc --target=avr -O2 -fverify -S %s -o - | %FileCheck %s

volatile char port;

// The counter is a byte.
// CHECK-LABEL: ramp:
// CHECK-NOT: {{adiw|sbiw|cpc|sbci}}
// CHECK: ret
void ramp(void) {
    for (int i = 0; i < 100; i++)
        port = i;
}

// The index becomes two pointers, and a count of 256 trips.
// CHECK-LABEL: mask:
// CHECK: ld {{r[0-9]+}}, {{[XZ]}}+
// CHECK: st {{[XZ]}}+
// CHECK-NEXT: dec
// CHECK-NEXT: brne
void mask(char *to, const char *from) {
    for (int i = 0; i < 256; i++)
        to[i] &= from[i];
}

// CHECK-LABEL: digit:
// CHECK: call
// CHECK-NOT: call
// CHECK: ret
unsigned digit(unsigned number, unsigned base) {
    port = number % base;
    return number / base;
}

// CHECK-LABEL: mix:
// CHECK-NEXT: add r24, r22
// CHECK-NEXT: eor r24, r20
// CHECK-NEXT: ret
char mix(char a, char b, char c) {
    return (a + b) ^ c;
}

// CHECK-LABEL: pop:
// CHECK: ld r25, -{{[XZ]}}
// CHECK-NEXT: ld r24, -{{[XZ]}}
int pop(int *top) {
    return *--top;
}

// CHECK-LABEL: copy:
// CHECK: ld [[BYTE:r[0-9]+]], {{[XZ]}}+
// CHECK-NEXT: st {{[XZ]}}+, [[BYTE]]
// CHECK-NOT: adiw
// CHECK: ret
void copy(char *to, const char *from) {
    while ((*to++ = *from++)) {}
}

// CHECK-LABEL: unless_equal:
// CHECK-NEXT: cpse r24, r22
// CHECK-NEXT: sts port, r24
void unless_equal(char a, char b) {
    if (a != b)
        port = a;
}

// simavr would skip too far.
// CHECK-LABEL: advance:
// CHECK-NOT: cpse
// CHECK: adiw r24, 12
char *advance(char *at, char a, char b) {
    return a != b ? at + 12 : at;
}

// Its table takes no RAM.
// CHECK-LABEL: days:
// CHECK: lpm
char days(char month) {
    switch (month) {
    case 1: return 31;
    case 2: return 28;
    case 3: return 31;
    case 4: return 30;
    case 5: return 31;
    case 6: return 30;
    default: return 0;
    }
}

#define PINB (*(volatile char *)0x23)
#define PORTB (*(volatile char *)0x25)

// CHECK-LABEL: follow:
// CHECK: sbis {{.*}}, 1
// CHECK-NEXT: rjmp
// CHECK: sbic {{.*}}, 7
// CHECK-NEXT: cbi {{.*}}, 3
void follow(void) {
    while (!(PINB & 2)) {}
    if (PINB & 0x80)
        PORTB &= ~8;
}

// Shifting by stages would be longer than the loop.
// CHECK-LABEL: shift:
// CHECK-NOT: swap
// CHECK: ret
unsigned char shift(unsigned char x, unsigned char count) {
    return x >> (count & 7);
}
