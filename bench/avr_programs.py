#!/usr/bin/env python3
"""Sizes at -Os and cycles at -O2 on the ATmega328P, beside avr-gcc's.

Every build must print what avr-gcc's prints, and ours must take as many cycles in mdcc-sim as in simavr."""
import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from machine import HERE, TARGETS, run
from programs import Failed, Program, checked, load

AVR = TARGETS["avr"]
FOLDER = HERE / "avr"
COLUMNS = ("-Os objects, bytes", "-Os image, bytes", "-O2 cycles")


def find_programs(held_out: bool) -> dict[str, Program]:
    if held_out:
        entries = tomllib.loads((FOLDER / "held_out.toml").read_text())
        return {name: load(entry, FOLDER) for name, entry in entries.items()}
    return {path.stem: Program(FOLDER, [path], [], [], None) for path in sorted(FOLDER.glob("programs/*.c"))}


def flash_bytes(files: list[Path]) -> int:
    """Of code, constants and initial data."""
    rows = subprocess.check_output([AVR.tool("size"), "-A", *map(str, files)], text=True)
    return sum(map(int, re.findall(r"^\.(?:text|data|rodata|progmem|vectors|init|fini)\S* +(\d+)", rows, re.M)))


def cycles_in(report: str) -> int:
    return int(re.findall(r"^cycles +(\d+)", report, re.M)[0])


class Build:
    """A program, compiled, linked and run in simavr."""

    def __init__(self, program: Program, cc: list[str], folder: Path):
        folder.mkdir(parents=True, exist_ok=True)
        self.objects = [folder / f"{source.stem}.o" for source in program.sources]
        self.image = folder / "program"
        for source, made in zip(program.sources, self.objects):
            checked(source.name, run([*cc, *program.flags, "-w", "-c", str(source), "-o", str(made)], program.root, 60))
        checked("link", run([*cc, *map(str, self.objects), "-o", str(self.image)], folder, 60))
        ran = checked("simavr", run([*AVR.runner, str(self.image)], folder, 60))
        self.output, self.cycles = ran.output, cycles_in(ran.errors)

    def check(self, reference: "Build", simulator: Path) -> None:
        if not reference.output or self.output != reference.output:
            raise Failed(f"{self.image.parent.name} printed {self.output!r}, not {reference.output!r}")
        ran = checked("mdcc-sim", run([str(simulator), "--stats", str(self.image)], self.image.parent, 60))
        if (ran.output, cycles_in(ran.errors)) != (self.output, self.cycles):
            raise Failed(f"mdcc-sim gives {ran.output!r} in {cycles_in(ran.errors)} cycles, simavr in {self.cycles}")


def measure(program: Program, options: argparse.Namespace, folder: Path) -> list[tuple[int, int]]:
    """Our figure and GCC's, for each column."""
    def both(level: str) -> tuple[Build, Build]:
        theirs = Build(program, [*AVR.gcc, level], folder / f"gcc{level}")
        mdcc = [str(options.bin.resolve() / "mdcc"), "--target=avr", level, *options.flags.split()]
        ours = Build(program, mdcc, folder / f"mdcc{level}")
        ours.check(theirs, options.bin.resolve() / "mdcc-sim")
        return ours, theirs

    (small, gcc_small), (fast, gcc_fast) = both("-Os"), both("-O2")
    return [(flash_bytes(small.objects), flash_bytes(gcc_small.objects)),
            (flash_bytes([small.image]), flash_bytes([gcc_small.image])),
            (fast.cycles, gcc_fast.cycles)]


def print_row(name: str, cells: list[str]) -> None:
    print(f"{name:10}" + "".join(f"{cell:>28}" for cell in cells), flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="programs to measure (default: all)")
    parser.add_argument("--held-out", action="store_true", help="take the programs that nobody tunes for")
    parser.add_argument("--bin", type=Path, default=HERE.parent / "build/bin", help="where mdcc is")
    parser.add_argument("--flags", default="", help="more options for mdcc, as in --flags=-fno-narrow")
    parser.add_argument("--keep", type=Path, help="build in this folder and leave the files there")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    programs = find_programs(options.held_out)
    names = options.names or list(programs)
    rows = []
    print_row("ours / GCC", list(COLUMNS))
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            try:
                rows.append(measure(programs[name], options, (options.keep or Path(scratch)).resolve() / name))
                print_row(name, [f"{ours} / {theirs} = {ours / theirs:.2f}" for ours, theirs in rows[-1]])
            except Failed as failure:
                print(f"{name:10}  FAILED {failure}", flush=True)
    print_row("geomean", [f"{statistics.geometric_mean(ours / theirs for ours, theirs in column):.2f}"
                          for column in zip(*rows)])
    return 0 if len(rows) == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
