#!/usr/bin/env python3
"""Assembles every x86-64 instruction and short form with mdcc-as and with GNU as, and compares.

The syntaxes come from the description, so none is missed. Each is offered to mdcc-as with registers
of every width, and GNU as must then accept all that it took.
Files are left in the current directory.
"""
import argparse
import itertools
import random
import re
import subprocess
import sys
from pathlib import Path

GNU = "x86_64-linux-gnu-"
REGISTERS = {
    64: "rax rcx rdx rbx rsp rbp rsi rdi".split() + [f"r{n}" for n in range(8, 16)],
    32: "eax ecx edx ebx esp ebp esi edi".split() + [f"r{n}d" for n in range(8, 16)],
    16: "ax cx dx bx sp bp si di".split() + [f"r{n}w" for n in range(8, 16)],
    8: "al cl dl bl spl bpl sil dil".split() + [f"r{n}b" for n in range(8, 16)],
}
CONDITIONS = "e ne l ge le g b ae be a s ns o no p np".split()
SIGNED_BITS = {"tiny": 8, "imm8": 8, "imm16": 16, "imm32": 32, "imm": 32, "disp": 32, "number": 64}
INTEGER_REGISTERS = ("rd", "rs", "rm")
OPERAND = re.compile(r"\{(\w+)(?::\w+)?\}|(?<=[ $*:])(?<!%)([a-z]\w*)")
MOST_ERRORS = 90  # mdcc-as gives up after 100


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def number(bits):
    """Mostly at the edges of the ranges that have shorter encodings."""
    limit = 1 << (bits - 1)
    edges = [0, 1, -1, 2, 127, 128, -128, -129, limit - 1, -limit, random.randrange(-limit, limit)]
    return random.choice([n for n in edges if -limit <= n < limit])


def address():
    base = "%" + random.choice(REGISTERS[64])
    index = "%" + random.choice([name for name in REGISTERS[64] if name != "rsp"])
    scale = random.choice(["", ",1", ",2", ",4", ",8"])
    offset = random.choice(["", number(32), number(32), number(32), "outside"])
    return random.choice([f"{offset}({base})", f"{offset}({base})", f"{offset}(,{index}{scale})",
                          f"{offset}({base},{index}{scale})", "outside+3(%rip)", "start(%rip)"])


def operand(name, widths, is_probe):
    if name in ("rm", "xm") and not is_probe and random.random() < 0.6:
        return address()
    if name in INTEGER_REGISTERS:
        return "%" + random.choice(REGISTERS[widths[name]][:random.choice([1, 16, 16, 16])])
    if name in SIGNED_BITS:
        return str(number(SIGNED_BITS[name]))
    choices = {"cc": CONDITIONS, "byte": ["1", "2", "7"], "slot": ["outside"],
               "label": ["start", "outside", "outside@PLT", ".+20"], "nearby": [".-20", ".+20"],
               "address": [address()]}
    if name in ("md", "ms"):
        return f"%mm{random.randrange(8)}"
    if name in ("xd", "xs", "xm"):
        return f"%xmm{random.randrange(16)}"
    return random.choice(choices.get(name, [name]))


def line_of(syntax, widths, is_probe=False):
    return OPERAND.sub(lambda m: operand(m[1] or m[2], widths, is_probe), syntax)


def each_width(syntax):
    names = sorted({a or b for a, b in OPERAND.findall(syntax)} & set(INTEGER_REGISTERS))
    for widths in itertools.product(REGISTERS, repeat=len(names)):
        yield dict(zip(names, widths))


def write(name, lines):
    Path(name).write_text("start: " + "\n".join(lines) + "\n")


def accepted(assembler, probes):
    for first in range(0, len(probes), MOST_ERRORS):
        batch = probes[first:first + MOST_ERRORS]
        write("probe.s", [line_of(syntax, widths, True) for syntax, widths in batch])
        errors = subprocess.run([*assembler, "probe.s", "-o", "probe.o"], stderr=subprocess.PIPE,
                                text=True).stderr
        refused = {int(n) for n in re.findall(r"^probe\.s:(\d+):", errors, re.MULTILINE)}
        yield from (probe for n, probe in enumerate(batch, 1) if n not in refused)


def listing(name):
    text = run(GNU + "objdump", "-drw", name).split("<start>:")[1]
    # For a 32-bit lea GNU as lets the linker check another range, and store the same bits.
    return re.sub(r"(\tlea .*R_X86_64_32)S", r"\1", text).splitlines()


def check_same(ours, theirs):
    for own, other in itertools.zip_longest(listing(ours), listing(theirs)):
        if own != other:
            sys.exit(f"{ours}: {own}\n{theirs}: {other}")


def check_disassembly(tools, lines):
    """What mdcc-objdump prints, GNU as assembles to the same code."""
    write("plain.s", [line for line in lines if not re.search(r"outside|start|\.[-+]", line)])
    run(GNU + "as", "plain.s", "-o", "plain.o")
    text = run(tools / "mdcc-objdump", "--target=x86_64", "-d", "plain.o").split("<start>:")[1]
    write("again.s", [line.split("\t", 2)[2] for line in text.splitlines() if line.count("\t") > 1])
    run(GNU + "as", "again.s", "-o", "again.o")
    check_same("again.o", "plain.o")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the directory of mdcc's programs")
    parser.add_argument("description")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=20, help="of lines for each syntax")
    arguments = parser.parse_args()
    random.seed(arguments.seed)
    assembler = [arguments.tools / "mdcc-as", "--target=x86_64"]
    description = run(arguments.tools / "mdcc-md", "expand", arguments.description)
    syntaxes = sorted(set(re.findall(r'\(define_(?:instruction|alias) "([^"]*)"', description)))
    forms = list(accepted(assembler, [(s, widths) for s in syntaxes for widths in each_width(s)]))
    missing = set(syntaxes) - {syntax for syntax, _ in forms}
    if missing or not syntaxes:
        sys.exit(f"mdcc-as takes no form of {sorted(missing)}")
    lines = [line_of(*form) for form in forms for _ in range(arguments.count)]
    write("all.s", lines)
    run(*assembler, "all.s", "-o", "ours.o")
    run(GNU + "as", "all.s", "-o", "gnu.o")
    check_same("ours.o", "gnu.o")
    check_disassembly(arguments.tools, lines)
    print(f"{len(lines)} lines of {len(syntaxes)} syntaxes agree")


if __name__ == "__main__":
    main()
