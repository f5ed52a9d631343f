#!/usr/bin/env python3
"""Checks the objects that mdcc writes itself against GNU as's, over every file of every program."""
import argparse
import sys
import tempfile
from pathlib import Path

import programs
from machine import HERE, run

COMPARE = HERE.parent / "tests" / "as" / "Inputs" / "against_gnu.sh"
TARGETS = ["x86_64", "riscv64"]
FLAG_SETS = ["-O2", "-O2 -g -fPIC", "-O0 -g"]


def flags_from_anywhere(program: programs.Program) -> list[str]:
    return [f"-I{program.root / flag[2:]}" if flag.startswith("-I") else flag for flag in program.flags]


def agrees(name: str, program: programs.Program, binaries: Path, target: str, flags: str) -> bool:
    command = [str(COMPARE), str(binaries), target, " ".join([flags, *flags_from_anywhere(program)]),
               *map(str, program.sources)]
    with tempfile.TemporaryDirectory() as scratch:
        finished = run(command, Path(scratch), 900)
    verdict = finished.output.decode().strip() or finished.reason
    print(f"{target:8} {flags:13} {name:8} {'FAILED: ' if finished.status else ''}{verdict}", flush=True)
    return finished.status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="programs to check (default: those of both lists)")
    parser.add_argument("--bin", type=Path, default=HERE.parent / "build" / "bin", help="mdcc's directory")
    parser.add_argument("--target", action="append", choices=TARGETS)
    parser.add_argument("--flags", action="append", help="a set of flags, as in --flags='-Os -g'")
    options = parser.parse_args()
    entries = programs.entries_of("programs.toml", "more_programs.toml")
    results = [agrees(name, programs.load(entries[name], HERE), options.bin.resolve(), target, flags)
               for target in options.target or TARGETS
               for flags in options.flags or FLAG_SETS
               for name in options.names or entries]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
