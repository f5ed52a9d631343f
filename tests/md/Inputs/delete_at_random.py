"""Deletes seeded sets of instructions from Wren.

Each time, either the programs still run rightly, or `mdcc-md check` refuses the description and
names what is missing, and the compiler then gives an error and not a crash.
"""
import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
WREN = ROOT / "examples" / "wren.md"
PROGRAMS = sorted((ROOT / "tests" / "run").glob("expand_*.c")) + [
    ROOT / "tests" / "run" / name for name in ("libc_text.c", "libc_control.c", "frame_large.c")]
TIME_LIMIT = 100
# Deleting one of these nearly always ends in a refusal, so they go less often.
MAINSTAYS = {"add", "addi", "lui", "lw", "sw", "jal", "jalr", "host"}
ADVICE = re.compile(r"(error: the compiler cannot \w|warning: there is no host_call).*\n"
                    r".*\n.*\n.*note: .*an instruction that means [(\[]")


class Failure(Exception):
    pass


def run(*command: object) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run([str(word) for word in command], text=True, errors="replace",
                              capture_output=True, timeout=TIME_LIMIT)
    except subprocess.TimeoutExpired:
        raise Failure(f"{command} hangs") from None


def directives(text: str) -> list[str]:
    return re.findall(r"^\(.*(?:\n[ \t].*)*", text, re.MULTILINE)


def mnemonic(instruction: str) -> str:
    return instruction.split('"')[1].split()[0]


def description_without(instructions: list[str], deleted: set[str]) -> str:
    def stays(directive: str) -> bool:
        if directive.startswith("(define_alias"):
            return directive.split('"')[3].split()[0] not in deleted
        return not directive.startswith("(define_instruction")

    kept = [each for each in instructions if mnemonic(each) not in deleted]
    return "\n".join([*filter(stays, directives(WREN.read_text())), *kept, ""])


def choose(names: list[str], rng: random.Random) -> set[str]:
    share = rng.choice([0.1, 0.3, 0.5, 0.7])
    return {name for name in names if rng.random() < share / (16 if name in MAINSTAYS else 1)}


def try_description(tools: Path, path: Path, programs: list[Path], rng: random.Random) -> str:
    check = run(tools / "mdcc-md", "check", path)
    if check.stderr and (check.returncode > 1 or not ADVICE.search(check.stderr)):
        raise Failure(f"check gives no advice:\n{check.stderr}")
    for program in programs:
        level = rng.choice(["-O0", "-O2", "-Os"])
        flags = " ".join(re.findall(r"FLAGS:([^*\n]*)", program.read_text())).split()
        done = run(tools / "mdcc", f"--target={path}", level, *flags, program, "--run")
        is_refused = check.stderr and done.returncode == 1 and "error:" in done.stderr
        if done.returncode != 0 and not is_refused:
            raise Failure(f"{program.name} {level}: status {done.returncode}\n{done.stderr}")
    return "refused: " + check.stderr.split(": ")[2] if check.stderr else "runs"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("seeds", nargs="+", help="N, FIRST-LAST, or mnemonics joined by commas")
    parser.add_argument("--programs", type=int, default=len(PROGRAMS), help="how many a seed")
    parser.add_argument("--keep", type=Path, help="a directory for the descriptions")
    options = parser.parse_args()
    tools = options.build.resolve() / "bin"
    instructions = [each for each in directives(run(tools / "mdcc-md", "expand", WREN).stdout)
                    if each.startswith("(define_instruction")]
    names = [mnemonic(each) for each in instructions]
    seeds: list[str] = []
    for word in options.seeds:
        first, _, last = word.partition("-")
        seeds += map(str, range(int(first), int(last) + 1)) if last else [word]
    failures = 0
    for seed in seeds:
        rng = random.Random(seed)
        deleted = choose(names, rng) if seed.isdigit() else set(seed.split(","))
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_CACHE_HOME"] = scratch
            path = (options.keep or Path(scratch)) / f"{seed}.md"
            path.write_text(description_without(instructions, deleted))
            try:
                outcome = try_description(tools, path, rng.sample(PROGRAMS, options.programs), rng)
            except Failure as failure:
                outcome = f"FAILED: {failure}"
                failures += 1
        print(f"{seed}: without {','.join(sorted(deleted)) or 'nothing'}: {outcome}", flush=True)
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
