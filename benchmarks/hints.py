"""How often `mjc hint` finds the slip in wrong answers that it was not tuned on, and how fast.

`answers/` has two right answers to each project, and twelve slips to make in them. A language model
wrote them from a hand-out. `true_hints.json` gives, for a slip, the listed mistakes that truly
describe it (model-labelled). Any other hint that is given as a fact counts as false.

Exits non-zero if a target is missed. Name projects to run only those. Run it on an idle machine.
"""

import ast
import difflib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mjcourse.units import bundled_course
from mjcourse.units.workspace import create_workspace

ANSWERS = Path(__file__).with_name("answers")
FUNCTION_TARGET, LINE_TARGET, FALSE_TARGET = 0.9, 0.7, 0.02
MEDIAN_TARGET_S, LONGEST_TARGET_S = 5.0, 30.0


@dataclass(frozen=True)
class Answer:
    unit: str
    name: str
    right: str
    text: str

    @property
    def lines(self) -> set[int]:
        """The changed lines; for a deletion, those on either side of it."""
        pair = self.right.split("\n"), self.text.split("\n")
        found: set[int] = set()
        for tag, _, _, start, end in difflib.SequenceMatcher(None, *pair, False).get_opcodes():
            if tag != "equal":
                found |= set(range(start + 1, end + 1)) or {start, start + 1}
        return found

    def holds_slip(self, name: str) -> bool:
        """Whether the top-level definition of this name has a changed line."""
        return any(
            name in _names(node)
            and self.lines & set(range(node.lineno, (node.end_lineno or 0) + 1))
            for node in ast.parse(self.text).body
        )


def _names(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    names = (one for one in ast.walk(node) if isinstance(one, ast.Name))
    return {one.id for one in names if isinstance(one.ctx, ast.Store)}


def answers(units: list[str]) -> Iterator[Answer]:
    for folder in sorted(ANSWERS.glob("p*")):
        if units and folder.name not in units:
            continue
        right = {path.stem: path.read_text("utf-8") for path in sorted(folder.glob("*.py.txt"))}
        yield from (Answer(folder.name, name, text, text) for name, text in right.items())
        for slip in json.loads((folder / "slips.json").read_bytes()):
            text = right[slip["of"]]
            for edit in slip["edits"]:
                text = text.replace(edit["old"], edit["new"])
            yield Answer(folder.name, slip["name"], right[slip["of"]], text)


def ask(answer: Answer, workspace: Path) -> tuple[dict[str, Any], float]:
    """The whole command is timed, with its start and its check."""
    (workspace / "answer.py").write_text(answer.text, "utf-8")
    words = [sys.executable, "-m", "mjcourse", "hint", answer.unit, "--impl", "answer.py", "--json"]
    start = time.perf_counter()
    result = subprocess.run(words, cwd=workspace, capture_output=True, check=True)
    return json.loads(result.stdout), time.perf_counter() - start


def judged(answer: Answer, report: dict[str, Any], true_hints: list[str]) -> dict[str, bool]:
    """Only the first suspect counts."""
    first: dict[str, Any] = next(iter(report["suspects"]), {"function": "", "line": None})
    hints = [one["hint"] for one in report["outcomes"] if one["hint"]]
    stated = {hint["mistake"] for hint in hints if not hint["is_guess"]}
    print(f"{first['function']}:{first['line']} {sorted(stated) or ''}", end=" ")
    is_right = answer.holds_slip(first["function"])
    return {
        "function": is_right,
        "line": first["line"] in answer.lines,
        "false": bool(stated - set(true_hints)),
        "elsewhere": not (is_right or report["is_guess"]),
    }


def main(units: list[str]) -> int:
    true_hints = json.loads((ANSWERS / "true_hints.json").read_bytes())
    verdicts, times_s, right_but_hinted = [], [], 0
    with tempfile.TemporaryDirectory() as folder:
        create_workspace(bundled_course(), Path(folder))
        for answer in answers(units):
            report, seconds = ask(answer, Path(folder))
            key = f"{answer.unit}/{answer.name}"
            print(f"{key:<48}{seconds:5.1f} s", end="  ")
            if answer.text == answer.right:
                right_but_hinted += bool(report["suspects"]) or not report["passed"]
            elif report["passed"]:
                print("passes the tests, and is not counted", end="")
            else:
                verdicts.append(judged(answer, report, true_hints.get(key, [])))
                times_s.append(seconds)
                print(*(word for word, holds in verdicts[-1].items() if holds), end="")
            print(flush=True)

    share = {key: statistics.mean(one[key] for one in verdicts) for key in verdicts[0]}
    median_s, longest_s = statistics.median(times_s), max(times_s)
    print(f"\n{len(verdicts)} wrong answers. Right answers that got a hint: {right_but_hinted}")
    print(f"the right function  {share['function']:6.1%} (target {FUNCTION_TARGET:.0%})")
    print(f"the right line      {share['line']:6.1%} (target {LINE_TARGET:.0%})")
    print(f"a false hint        {share['false']:6.1%} (target {FALSE_TARGET:.0%})")
    print(
        f"a change that passes a test, in another function than the slip's {share['elsewhere']:.1%}"
    )
    print(f"median {median_s:.1f} s (target {MEDIAN_TARGET_S:g})", end=", ")
    print(f"longest {longest_s:.1f} s (target {LONGEST_TARGET_S:g})")
    return int(
        bool(right_but_hinted)
        or share["function"] < FUNCTION_TARGET
        or share["line"] < LINE_TARGET
        or share["false"] > FALSE_TARGET
        or median_s > MEDIAN_TARGET_S
        or longest_s > LONGEST_TARGET_S
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
