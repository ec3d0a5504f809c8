"""Whatever a student's code does, they get a few lines about their own line."""

import pytest

from mjcourse.grading.formatting import failure_text

HEAD = "import numpy as np\n\ndef fall_distance(time_s):\n"
RIGHT = "    return 0.5 * 9.81 * time_s**2\n"

# The function's body, which starts on line 4, and what the message must say.
BODIES = {
    "syntax": ("    return (time_s *\n", ["starter.py:4", "SyntaxError"]),
    "indentation": ("    x = 1\n      return x\n", ["starter.py:5", "IndentationError"]),
    "curly quotes": ("    return “a”\n", ["starter.py:4", "invalid character"]),
    "null byte": ("    return 1\0\n", ["null bytes"]),
    "unwritten": ("    raise NotImplementedError\n", ["Write fall_distance() at", "starter.py:4"]),
    "misspelt name": ("    return tme_s\n", ["starter.py:4", "Did you mean time_s?"]),
    "inside numpy": ("    return np.linalg.inv(np.zeros((2, 2)))\n", ["starter.py:4", "Singular"]),
    "none": ("    x = 1\n    x += time_s\n", ["starter.py:5", "returned None"]),
    "shape": ("    return np.zeros(3)\n", ["starter.py:4", "a single number", "shape (3,)"]),
    "text": ("    return 'far'\n", ["starter.py:4", "'far'"]),
    "generator": ("    yield 1.0\n", ["<generator>"]),
    "nan": ("    return np.sqrt(-time_s)\n", ["starter.py:4", "NaN"]),
    "exit": ("    import sys\n    sys.exit(0)\n", ["starter.py:5", "called exit()"]),
    "quit": ("    quit()\n", ["starter.py:4", "called exit()"]),
    "hard exit": ("    import os\n    os._exit(0)\n", ["starter.py", "ended the Python process"]),
    "input": ("    return float(input('t? '))\n", ["starter.py:4", "which have no keyboard"]),
    "breakpoint": ("    breakpoint()\n", ["starter.py:4", "--pdb"]),
    "recursion": ("    return fall_distance(time_s)\n", ["starter.py:4", "keeps calling itself"]),
    "long message": ("    raise ValueError('x' * 10**6)\n", ["starter.py:4", "ValueError"]),
    "interrupt": ("    raise KeyboardInterrupt\n", ["starter.py:4"]),
    "flood": ("    for n in range(10**5):\n        print(n)\n    return 0\n", ["99,992 more"]),
}
FILES = {
    "empty": ("", ["starter.py has no function fall_distance()"]),
    "renamed": ("def fall_distanse(t):\n    return 1\n", ["Did you rename it to fall_distanse?"]),
    "shadowed": (HEAD + "    return t\nfall_distance = 3.0\n", ["is a float, not a function"]),
    "signature": (
        "def fall_distance(t, g):\n    return 1\n",
        ["starter.py:1", "does not match the parameters"],
    ),
    "top level": (HEAD + "    return G\nG = 1 / 0\n", ["py:4", "py:5", "ZeroDivisionError"]),
    "missing module": (f"import nunpy\n{HEAD}    nunpy", ["py:1", "No module named 'nunpy'"]),
}
CASES = {name: (HEAD + body, said) for name, (body, said) in BODIES.items()} | FILES


@pytest.mark.parametrize("name", CASES)
def test_the_message_is_short_and_about_their_code(fall, submit, name):
    code, phrases = CASES[name]
    (failure,) = submit(fall, code).failures
    message = failure_text(failure)
    assert [phrase for phrase in phrases if phrase not in message] == [], message
    assert len(message) < 800 and "Traceback" not in message and "grading" not in message


@pytest.mark.parametrize(
    "line",
    [
        "print('θ' * 10**7)",
        "import os; os.write(1, b'{}\\n' * 1000)",
        "import sys; sys.stdout = None",
        "import sys; sys.stdout.close()",
        "import sys; sys.stdout.reconfigure(encoding='utf-8')",
        "import sys; sys.stdin.read()",
        "import os; os.chdir('..')",
        "import threading, time; threading.Thread(target=time.sleep, args=[600]).start()",
    ],
)
def test_right_code_passes_whatever_else_it_does(fall, submit, line):
    assert submit(fall, f"{HEAD}    {line}\n{RIGHT}").failures == []


def test_a_plot_does_not_wait_for_a_window(fall, submit):
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\n"
    run = submit(fall, plot + HEAD + RIGHT, time_limit_s=30)
    assert not run.failures
    assert any("starter.py:3: plt.show() opens no window" in note for note in run.notes)


def test_an_endless_loop_is_stopped_and_the_other_tests_still_run(pendulum, submit):
    solution = pendulum.solution.read_text(encoding="utf-8")
    choice = "    step = STEPPERS[method]\n"
    line = solution[: solution.index(choice)].count("\n") + 1
    looping = solution.replace(choice, f"    while steps == 10_000: print(steps)\n{choice}")
    run = submit(pendulum, looping, time_limit_s=3)
    assert [outcome.passed for outcome in run.outcomes] == [True, True, True, False, True, True]
    assert f"starter.py:{line}\n" in run.failures[0].message
    assert "was stopped" in run.failures[0].message


@pytest.mark.parametrize(
    "body",
    [
        "    while True:\n        try:\n            pass\n        except BaseException:\n"
        "            pass\n",
        "    return 10**10**10\n",  # Holds the interpreter's lock, so only a kill can stop it.
    ],
)
def test_even_a_stubborn_loop_is_stopped(fall, submit, body):
    (failure,) = submit(fall, HEAD + body, time_limit_s=0.3).failures
    assert "was stopped" in failure.message


def test_compiling_is_not_counted_and_a_compiled_loop_is(fall, submit):
    code = """
import time, numba
def slowly(t): ...
@numba.extending.overload(slowly)
def _(t):
    time.sleep(3)  # A long compile: past the limit, and past the parent's grace.
    return lambda t: 4.905 * t * t
@numba.njit(nogil=True)
def fall_distance(t):
    while {endless} and t > 0:
        t = abs(t) ** 0.5 + 1
    return slowly(t)
"""
    assert submit(fall, code.format(endless=False), time_limit_s=0.5).failures == []
    endless = code.format(endless=True).replace("sleep(3)", "sleep(0)")
    assert submit(fall, endless, time_limit_s=0.5).failures[0].fault == "timeout"
