"""lit's view of tests/. Run it through tests/check."""
import os
import shutil
import sys
from pathlib import Path
from typing import Any

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

TESTS = Path(__file__).resolve().parent
BUILD = Path(lit_config.params["build"])
LLVM = Path(lit_config.params["llvm"])

sys.path.insert(0, str(TESTS / "support"))
from formats import TIME_LIMIT, MdccFormat  # noqa: E402

TIMEOUT = f"{shutil.which('timeout')} {TIME_LIMIT}"
descriptions = sorted((TESTS.parent / "targets").glob("*.md"))
targets = [path.stem for path in descriptions]
targets.append(str(TESTS.parent / "examples" / "wren.md"))

config.name = "mdcc"
config.test_source_root = str(TESTS)
config.test_exec_root = str(BUILD / "tests")
config.test_format = MdccFormat(BUILD, targets)
config.suffixes = [".c", ".S", ".md", ".ir", ".test"]
config.excludes = ["Inputs", "support"]

# The longer names come first, since each is replaced as plain text.
for program in ("mdcc-as", "mdcc-objdump",
                "mdcc-sim", "mdcc-ld", "mdcc-objcopy", "mdcc-md", "mdcc-opt", "mdcc"):
    config.substitutions.append((f"%{program}", f"{TIMEOUT} {BUILD}/bin/{program}"))
config.substitutions += [
    ("%FileCheck", f"{LLVM}/bin/FileCheck"),
    ("%unpack", f"rm -rf %t && {LLVM}/bin/split-file %s %t && cd %t"),
    ("%not", f"{TESTS}/support/not"),
    ("%python", sys.executable),
    ("%descriptions", " ".join(map(str, descriptions))),
    ("%root", str(TESTS.parent)),
    ("%build", str(BUILD)),
]

# A sanitizer's finding must not pass for a diagnostic, which exits with 1.
config.environment.update(
    ASAN_OPTIONS="exitcode=99",
    UBSAN_OPTIONS="exitcode=99:print_stacktrace=1",
    XDG_CACHE_HOME=str(BUILD / "tests" / "cache"),
    PYTHONDONTWRITEBYTECODE="1",
    HOME=os.environ.get("HOME", "/"),
)
