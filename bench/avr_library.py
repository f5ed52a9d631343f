#!/usr/bin/env python3
"""What each routine of the runtime costs on the ATmega328P, beside libgcc's and avr-libc's.

A figure is the difference from a program that leaves the operation out: bytes of flash at -Os, and
cycles for one call at -O2."""
import argparse
import tempfile
from pathlib import Path

from avr_programs import AVR, FOLDER, cycles_in, flash_bytes
from machine import HERE, run
from programs import checked

TURNS = 100
OPERATIONS = ["u8 /= v8", "i /= j", "l *= m", "l /= m", "q *= r", "q /= r", "q <<= v8",
              "x += y", "x *= y", "x /= y", "i = x < y", "x = l", "l = x", "x = sqrtf(x)", "x = sinf(x)",
              "memcpy(to, from, v8)", "memmove(from + 1, from, v8)", "memset(to, j, v8)", "i = strlen(from)",
              "strcpy(to, from)", "i = strcmp(from, from)", "free(malloc(v8))", 'sprintf(to, "%d %lx", i, l)']


def measure(cc: list[str], operation: str, image: Path) -> tuple[int, int]:
    def build(level: str) -> None:
        command = [*cc, level, "-w", "-fno-builtin", f"-DOPERATION={operation}", str(FOLDER / "library.c"), "-lm"]
        checked("build", run([*command, "-o", str(image)], image.parent, 60))

    build("-Os")
    size = flash_bytes([image])
    build("-O2")
    return size, cycles_in(checked("simavr", run([*AVR.runner, str(image)], image.parent, 60)).errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("operations", nargs="*", default=OPERATIONS, help="statements of C (default: a list)")
    parser.add_argument("--bin", type=Path, default=HERE.parent / "build/bin", help="where mdcc is")
    options = parser.parse_args()
    compilers = [[str(options.bin.resolve() / "mdcc"), "--target=avr"], list(AVR.gcc)]
    print(f"{'ours / GCC':30}{'bytes':>14}{'cycles':>16}")
    with tempfile.TemporaryDirectory() as scratch:
        image = Path(scratch) / "program"
        bases = [measure(cc, "", image) for cc in compilers]
        for operation in options.operations:
            figures = [(measure(cc, operation, image), base) for cc, base in zip(compilers, bases)]
            sizes = " / ".join(str(whole[0] - base[0]) for whole, base in figures)
            cycles = " / ".join(str((whole[1] - base[1]) // TURNS) for whole, base in figures)
            print(f"{operation:30}{sizes:>14}{cycles:>16}", flush=True)


if __name__ == "__main__":
    main()
