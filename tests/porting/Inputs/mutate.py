"""Changes a few tokens of an example CPU at random. `mdcc-md check` must pass or refuse it.

Usage: mutate.py BUILD SCRATCH FIRST_SEED COUNT
"""
import random
import re
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
ATOM = re.compile(r'"[^"]*"|[^\s()\[\]"]+')
INNERMOST = re.compile(r"\([^()]*\)|\[[^\[\]()]*\]")
TIME_LIMIT = 120


def mutated(text: str, draw: random.Random) -> str:
    """Brackets stay balanced, so that the change gets past the parser."""
    pieces = list(draw.choice([ATOM, ATOM, INNERMOST]).finditer(text))
    index = draw.randrange(len(pieces))
    neighbour = pieces[min(len(pieces) - 1, max(0, index + draw.randint(-12, 12)))]
    new = draw.choice(["", "0", "1", "64", neighbour[0], neighbour[0], draw.choice(pieces)[0]])
    return text[:pieces[index].start()] + new + text[pieces[index].end():]


def survives(tool: Path, scratch: Path, seed: int) -> bool:
    draw = random.Random(seed)
    text = (EXAMPLES / f"{draw.choice(['wren', 'plover', 'egret'])}.md").read_text()
    text = re.sub(r";;? .*", "", text)
    for _ in range(draw.randint(1, 3)):
        text = mutated(text, draw)
    path = scratch / f"{seed}.md"
    path.write_text(text)
    result = subprocess.run([tool, "check", path], capture_output=True, timeout=TIME_LIMIT,
                            check=False)
    if result.returncode in (0, 1):
        path.unlink()
        return True
    print(f"{path}: status {result.returncode}: {result.stderr[-300:].decode(errors='replace')}")
    return False


def main() -> int:
    tool, scratch = Path(sys.argv[1]) / "bin" / "mdcc-md", Path(sys.argv[2])
    first, count = int(sys.argv[3]), int(sys.argv[4])
    scratch.mkdir(parents=True, exist_ok=True)
    return 0 if all([survives(tool, scratch, seed) for seed in range(first, first + count)]) else 1


if __name__ == "__main__":
    sys.exit(main())
