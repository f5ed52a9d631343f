#!/usr/bin/env python3
"""Takes each 16-bit word that avr-objdump knows as an instruction of the ATmega328P, and checks that
mdcc-as and avr-as both make that word of its text, and that mdcc-objdump knows just those words.

Files are left in the current directory.
"""
import random
import re
import struct
import subprocess
import sys
from pathlib import Path

OF_LARGER_CHIPS = re.compile(r"(elpm|eijmp|eicall|des|xch|la[cst]|spm\s+Z|\.word)")
SLICE = 0x2000  # words at a time, so that a section stays within the reach of a pointer


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def second_word(word, generator):
    """An address for the instructions that have one. The others are followed by a nop."""
    has_address = word & 0xfc0f == 0x9000 or word & 0xfe0c == 0x940c
    return generator.randrange(0x10000) if has_address else 0


def listing(text):
    """The instruction at each address that is a multiple of 4."""
    lines = re.findall(r"^ *([0-9a-f]+):\t[0-9a-f ]+\t([^;\n]*)", text, re.MULTILINE)
    return {int(at, 16): line.strip() for at, line in lines if int(at, 16) % 4 == 0}


def code_of(path):
    output_of("avr-ld", "-mavr5", "-Ttext=0x2000", path, "-o", "code.elf")
    output_of("avr-objcopy", "-O", "binary", "-j", ".text", "code.elf", "code.bin")
    return Path("code.bin").read_bytes()


def check_slice(tools, words, generator):
    pairs = [(word, second_word(word, generator)) for word in words]
    Path("words.s").write_text("".join(f".word {a}, {b}\n" for a, b in pairs))
    output_of("avr-as", "-mmcu=atmega328p", "words.s", "-o", "words.o")
    theirs = listing(output_of("avr-objdump", "-dz", "words.o"))
    known = {at for at, line in theirs.items() if not OF_LARGER_CHIPS.match(line)}
    ours = listing(output_of(f"{tools}/mdcc-objdump", "-d", "words.o"))
    for at in known ^ {at for at, line in ours.items() if line[0].isalpha()}:
        sys.exit(f"{words[at // 4]:#06x} is '{theirs[at]}', but we read '{ours.get(at)}'")

    Path("text.s").write_text("".join(f".org {at}\n{theirs[at]}\n" for at in sorted(known)))
    output_of("avr-as", "-mmcu=atmega328p", "text.s", "-o", "theirs.o")
    output_of(f"{tools}/mdcc-as", "--target=avr", "text.s", "-o", "ours.o")
    for path in ("theirs.o", "ours.o"):
        code = code_of(path) + bytes(2)
        for at in known:
            if code[at:at + 4] != struct.pack("<HH", *pairs[at // 4]):
                sys.exit(f"{path} has {code[at:at + 4].hex()} for '{theirs[at]}'")
    return len(known)


def main():
    generator = random.Random(1)
    print(sum(check_slice(sys.argv[1], range(start, start + SLICE), generator)
              for start in range(0, 0x10000, SLICE)), "instructions agree")


if __name__ == "__main__":
    main()
