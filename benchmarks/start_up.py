"""How long a student waits for `mjc`, beside the imports that any check must pay for.

Exits non-zero if a command misses its target. Run it on an idle machine.
"""

import compileall
import os
import platform
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import mjcourse
from mjcourse.grading.diagnosis.mistakes import patched_solutions
from mjcourse.units import bundled_course
from mjcourse.units.workspace import create_workspace

ROUNDS = 15
BASELINE = 'python -c "import mujoco, pytest"'
CHECK_TARGET, HELP_TARGET = 3.0, 0.5


def commands(folder: Path) -> dict[str, tuple[list[str], int, float]]:
    """Each command's words, expected exit status, and target as a multiple of the baseline."""
    course = bundled_course()
    create_workspace(course, folder)
    unit = course.unit("p01")
    mjc = shutil.which("mjc", path=sysconfig.get_path("scripts")) or "mjc"
    table = {
        BASELINE: ([sys.executable, "-c", "import mujoco, pytest"], 0, 1.0),
        "mjc --help": ([mjc, "--help"], 0, HELP_TARGET),
        "mjc check p01, untouched": ([mjc, "check", "p01"], 1, CHECK_TARGET),
    }
    mistakes = {mistake.name: text for mistake, text in patched_solutions(unit)}
    answers = {"right": unit.solution.read_text(encoding="utf-8")}
    answers |= {name: mistakes[name] for name in ("explicit Euler", "gravity's sign")}
    for number, (name, text) in enumerate(answers.items()):
        path = folder / f"answer_{number}.py"
        path.write_text(text, encoding="utf-8")
        words = [mjc, "check", "p01", "--impl", str(path)]
        table[f"mjc check p01, {name}"] = (words, int(name != "right"), CHECK_TARGET)
    return table


def seconds(words: list[str], status: int, folder: Path) -> float:
    # Python caches bytecode on a student's machine, so let it do so here.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    result = subprocess.run(words, cwd=folder, env=environment, capture_output=True, check=False)
    elapsed = time.perf_counter() - start
    if result.returncode != status:
        sys.exit(f"{words} ended with {result.returncode}:\n{result.stderr.decode()}")
    return elapsed


def main() -> int:
    compileall.compile_dir(Path(mjcourse.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table = commands(folder)
        # The commands take turns, so that a slow spell of the machine falls on all alike.
        rounds = [
            {label: seconds(words, status, folder) for label, (words, status, _) in table.items()}
            for _ in range(ROUNDS)
        ]
    medians = {label: statistics.median(times[label] for times in rounds) for label in table}
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, median of {ROUNDS} runs")
    missed = False
    for label, (_, _, target) in table.items():
        ratio = medians[label] / medians[BASELINE]
        missed |= ratio > target
        print(f"{label:<36}{medians[label]:6.2f} s {ratio:6.2f} times (target {target:g})")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
