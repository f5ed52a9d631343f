#!/usr/bin/env python3
"""Prints a seeded random program that uses every instruction but spm, break and reti.

After each short run of instructions it writes its registers and flags to USART0, and at the end its
memory. So two simulators that print the same have done the same.
"""
import random
import sys

RUNS, RUN_LENGTH = 220, 8
EDGES = [0, 1, 0x0f, 0x10, 0x7f, 0x80, 0x81, 0xfe, 0xff]
AREA = 0x1c0  # 256 bytes that the program may change, across a multiple of 256
SREG, SPL, SPH, GPIOR0, GPIOR1, UDR0 = 0x3f, 0x3d, 0x3e, 0x1e, 0x2a, 0xc6
POINTERS = {"X": 26, "Y": 28, "Z": 30}

REPORT = f"""
report:
    sts {UDR0}, r16
    push r16
    in r16, {SREG}
    sts {UDR0}, r16
    in r16, {SPL}
    sts {UDR0}, r16
    in r16, {SPH}
    sts {UDR0}, r16
    pop r16
    .irp n, {",".join(map(str, range(32)))}
    sts {UDR0}, r\\n
    .endr
    ret
peek:           ; leaves its return address in r2 and r3
    pop r2
    pop r3
    push r3
    push r2
    ret
"""

FINISH = f"""
    ldi r30, lo8({AREA})
    ldi r31, hi8({AREA})
    clr r16
1:  ld r0, Z+
    sts {UDR0}, r0
    dec r16
    brne 1b
    ldi r24, 0
    sleep
"""

pick = random.choice


def reg(first=0, end=32, step=1):
    return f"r{random.randrange(first, end, step)}"


def byte():
    return pick(EDGES) if random.random() < 0.5 else random.randrange(256)


def bit():
    return random.randrange(8)


def address():
    """Of memory, or of a register."""
    return AREA + random.randrange(256) if random.random() < 0.7 else random.randrange(32)


def simple():
    return pick([
        *[f"{pick('add adc sub sbc cp cpc and or eor mov mul'.split())} {reg()}, {reg()}"] * 6,
        *[f"{pick('subi sbci cpi andi ori ldi'.split())} {reg(16)}, {byte()}"] * 3,
        *[f"{pick('com neg inc dec asr lsr ror swap lsl rol'.split())} {reg()}"] * 4,
        f"{pick(['adiw', 'sbiw'])} {reg(24, 32, 2)}, {pick([0, 1, 63, random.randrange(64)])}",
        f"{pick(['mulsu', 'fmul', 'fmuls', 'fmulsu'])} {reg(16, 24)}, {reg(16, 24)}",
        pick([f"muls {reg(16)}, {reg(16)}", f"movw {reg(0, 32, 2)}, {reg(0, 32, 2)}"]),
        pick([f"bst {reg()}, {bit()}", f"bld {reg()}, {bit()}"]),
        pick([f"bset {random.randrange(7)}", f"bclr {bit()}", "nop", "wdr"]),
        pick([f"lds {reg()}, {address()}", f"sts {address()}, {reg()}"]),
        pick([f"in {reg()}, {pick([SREG, SPL, GPIOR0, GPIOR1])}",
              f"out {pick([GPIOR0, GPIOR1])}, {reg()}",
              f"{pick(['sbi', 'cbi'])} {GPIOR0}, {bit()}"]),
        pick(["call peek", "rcall 2f\nrjmp 3f\n2: ret\n3:"])])


def point(name, value):
    return f"ldi r{POINTERS[name]}, lo8({value})\nldi r{POINTERS[name] + 1}, hi8({value})\n"


def through_pointer():
    name = pick("XYZ")
    place = pick([name, f"{name}+", f"-{name}"])
    load, store = "ld", "st"
    if name != "X" and random.random() < 0.4:
        place, load, store = f"{name}+{random.randrange(64)}", "ldd", "std"
    start = pick([0x1ff, 0x200, AREA + random.randrange(1, 192)])
    return point(name, start) + pick([f"{load} {reg(0, 26)}, {place}",
                                      f"{store} {place}, {reg(0, 26)}"])


def skippable():
    """simavr 1.6 takes some of these for instructions of two words."""
    line = simple()
    return skippable() if line.startswith(("adiw", "sbiw")) else line


def compound():
    skip = pick([f"cpse {reg(0, 4)}, {reg(0, 4)}", f"sbr{pick('cs')} {reg()}, {bit()}",
                 f"sbi{pick('cs')} {GPIOR0}, {bit()}"])
    return pick([
        through_pointer(),
        through_pointer(),
        f"{skip}\n{skippable()}",
        f"{skip}\n{skip}\n{skippable()}",
        f"brb{pick('cs')} {bit()}, 1f\n{simple()}\n1:",
        f"{pick(['rjmp', 'jmp'])} 1f\n{simple()}\n1:",
        point("Z", "gs(1f)") + f"ijmp\n{simple()}\n1:",
        point("Z", "gs(peek)") + "icall",
        point("Z", random.randrange(1024)) + pick(["lpm", f"lpm {reg(0, 30)}, Z{pick(['', '+'])}"]),
        f"push {reg()}\n{simple()}\npop {reg()}",
        f"ldi r16, {random.randrange(128)}\nout {SREG}, r16",
        f"ldi r16, {byte()}\nldi r17, {byte()}\nmovw {reg(0, 32, 2)}, r16"])


def main():
    random.seed(int(sys.argv[1]))
    print(".globl _start\n_start: ldi r16, 8\nsts 0xc1, r16")
    for _ in range(RUNS):
        for _ in range(RUN_LENGTH):
            print(simple() if random.random() < 0.6 else compound())
        print("call report")
    print(FINISH, REPORT)


if __name__ == "__main__":
    main()
