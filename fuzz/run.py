#!/usr/bin/env python3
"""Seed the fuzzers from the tests, and run each for some CPU time.

Findings go to BUILD/findings.
"""
import argparse
import hashlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MDCC = [str(ROOT / "build/bin/mdcc"), "--target=riscv32", "-w"]
PART = re.compile(rb"^//--- (\S+)\n", re.MULTILINE)
# A fatal error leaves the process in real use, and so frees nothing here. A new process does.
RESTART_BYTES = 4 << 30


def test_texts(*suffixes: str) -> Iterator[bytes]:
    """The files with those suffixes, and the parts of tests that unpack to such files."""
    for path in sorted([*ROOT.glob("tests/**/*.*"), *ROOT.glob("examples/*.*")]):
        if path.suffix in suffixes and path.parent.name != "unit":
            yield path.read_bytes()
        elif path.suffix == ".test":
            parts = PART.split(path.read_bytes())
            yield from (text for name, text in zip(parts[1::2], parts[2::2])
                        if name.decode().endswith(suffixes))


def compiled(*flags: str) -> Iterator[bytes]:
    """What mdcc makes of those test programs that suit the target."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "output")
        for source in sorted(ROOT.glob("tests/run/*.c"))[::4]:
            command = [*MDCC, *flags, str(source), "-o", str(output)]
            if subprocess.run(command, stderr=subprocess.DEVNULL).returncode == 0:
                yield output.read_bytes()


def assembly() -> Iterator[bytes]:
    yield from test_texts(".s", ".S")
    yield from compiled("-S", "-Os", "-g")
    yield from compiled("-S", "-Os", "--target=tsu")
    yield from compiled("-S", "-Os", "--target=avr")


def objects() -> Iterator[bytes]:
    yield from compiled("-Os")
    for contents in compiled("-c", "-Os", "-g"):
        yield contents
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "member.o").write_bytes(contents)
            subprocess.run(["ar", "rcs", "library.a", "member.o"], cwd=scratch, check=True)
            yield Path(scratch, "library.a").read_bytes()


SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {
    "preprocessor": lambda: test_texts(".c", ".h", ".S"),
    "parser": lambda: test_texts(".c"),
    "description": lambda: test_texts(".md"),
    "assembler": assembly,
    "object": objects,
}


def usage(pid: int) -> tuple[float, int]:
    """CPU seconds and resident bytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK"), int(fields[23]) * os.sysconf("SC_PAGE_SIZE")


def run_for(fuzzer: subprocess.Popen, seconds: float) -> float:
    """Gives the CPU time that it took. libFuzzer's own limit is on the wall clock."""
    used, resident = 0.0, 0
    while fuzzer.poll() is None and used < seconds and resident < RESTART_BYTES:
        used, resident = usage(fuzzer.pid)
        time.sleep(0.5)
    fuzzer.send_signal(signal.SIGUSR1)
    fuzzer.wait()
    return used


def summary(log: str) -> str:
    inputs = sum(map(int, re.findall(r"number_of_executed_units: (\d+)", log)))
    edges = re.findall(r" cov: (\d+)", log)[-1]
    return f"no finding in {inputs} inputs, which covered {edges} edges"


def fuzz(build: Path, name: str, seconds: float) -> bool:
    corpus, log = build / "corpus" / name, build / f"{name}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in SEEDS[name]():
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    command = [str(build / "bin" / f"fuzz_{name}"), str(corpus), "-print_final_stats=1",
               f"-artifact_prefix={build}/findings/{name}-", "-max_len=16384", "-timeout=60",
               "-close_fd_mask=3", "-detect_leaks=0", "-rss_limit_mb=6000"]
    status = 0
    with log.open("w") as output:
        while seconds > 0 and status == 0:
            fuzzer = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=output,
                                      env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
            seconds -= run_for(fuzzer, seconds)
            status = fuzzer.returncode
    result = f"FAILED; see {log}" if status else summary(log.read_text(errors="replace"))
    print(f"{name}: {result}", flush=True)
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("seconds", type=int)
    parser.add_argument("fuzzers", nargs="+", choices=SEEDS)
    options = parser.parse_args()
    (options.build / "findings").mkdir(exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda name: fuzz(options.build, name, options.seconds),
                                options.fuzzers))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
