"""How each kind of test runs: by the directory that it is in, or else by its RUN lines."""
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test

TIME_LIMIT = 120
LEVELS = ("-O0", "-O2", "-Os")


def run_all(commands: list[list[str]], environment: dict[str, str]) -> Any:
    """Passes if every command exits with 0."""
    report = ""
    for command in commands:
        done = subprocess.run(["timeout", str(TIME_LIMIT), *command], env=environment,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace")
        if done.returncode != 0:
            report += f"$ {shlex.join(command)}\n{done.stdout}status {done.returncode}\n"
    return lit.Test.Result(lit.Test.FAIL if report else lit.Test.PASS, report)


class MdccFormat(lit.formats.ShTest):
    """tests/unit holds cmocka programs, and tests/run holds C programs that check themselves.

    Such a program may name more options in a comment: `// FLAGS: -fwrapv`. With
    `// NEEDS: __INT_MAX__ > 32767` it runs only on the targets and levels where the preprocessor agrees.
    """

    def __init__(self, build: Path, targets: list[str]) -> None:
        super().__init__(execute_external=True)
        self.build = build
        self.targets = targets

    def fitting_targets(self, source: Path, level: str) -> list[str]:
        needs = re.findall(r"NEEDS:([^*\n]*)", source.read_text(errors="replace"))
        probe = "".join(f"#if !({need})\nunfit\n#endif\n" for need in needs)
        mdcc = [str(self.build / "bin" / "mdcc"), level, "-E", "-xc", "-"]
        return [target for target in self.targets
                if not needs or "unfit" not in subprocess.check_output(
                    [*mdcc, f"--target={target}"], input=probe, text=True)]

    def program_runs(self, source: Path) -> list[list[str]]:
        flags = re.findall(r"FLAGS:([^*\n]*)", source.read_text(errors="replace"))
        mdcc = [str(self.build / "bin" / "mdcc"), "-fverify", *" ".join(flags).split()]
        return [[*mdcc, f"--target={target}", level, str(source), "-lm", "--run"]
                for level in LEVELS for target in self.fitting_targets(source, level)]

    def execute(self, test: Any, lit_config: Any) -> Any:
        source = Path(test.getSourcePath())
        environment = test.config.environment
        if test.path_in_suite[0] == "unit":
            return run_all([[str(self.build / "unit" / source.stem)]], environment)
        if test.path_in_suite[0] == "run":
            return run_all(self.program_runs(source), environment)
        return super().execute(test, lit_config)
