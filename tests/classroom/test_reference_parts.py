"""What of a solution goes into a student's process."""

import ast
import builtins

from mjcourse.classroom.workers.reference_parts import ReferenceParts
from mjcourse.classroom.workers.submission_names import names_set
from mjcourse.grading.diagnosis.call_graph import names_read
from mjcourse.grading.rpc.substitution import substitute

SOLUTION = """
import math
import json

SCALE = 2
TABLE = {}
TABLE["root"] = math.sqrt
### BEGIN SOLUTION
def helper(x):
    return SCALE * TABLE["root"](low(x))

def other_helper(x):
    return json.dumps(x)
### END SOLUTION

def low(x):
    ### BEGIN SOLUTION
    return len(other_helper(x))
    ### END SOLUTION

def high(x):
    ### BEGIN SOLUTION
    return helper(x)
    ### END SOLUTION

if __name__ == "__main__":
    SCALE = low(1)
"""


def substituted(code):
    parts, module = ReferenceParts(SOLUTION), {"__name__": "student", "__file__": "starter.py"}
    exec(code, module)
    substitute(module, {"high": parts.code("high")}, parts.public)
    return module


def test_a_replacement_brings_only_its_own_helpers_and_calls_the_students_functions():
    module = substituted("SCALE = 5\nhelper = None\ndef low(x): return 9\ndef high(x): return 0")
    assert module["high"](1) == 6
    own = {name for name in module["high"].__globals__ if not name.startswith("__")}
    assert own == {"math", "SCALE", "TABLE", "helper", "low", "high"}
    assert (module["SCALE"], module["helper"], "TABLE" in module) == (5, None, False)


def test_another_public_name_for_the_old_function_does_not_become_the_reference():
    module = substituted("def high(x): return 16\nlow = high")
    assert (module["low"](1), module["high"](1)) == (16, 8)


def test_each_function_of_the_course_brings_all_that_it_reads(repository):
    for unit in repository.units:
        parts = ReferenceParts(unit.solution.read_text("utf-8"))
        assert parts.public
        for function in parts.public:
            nodes = ast.parse(parts.code(function)).body
            known = {*parts.public, *vars(builtins), "__file__", "__annotations__"}
            assert set().union(*map(names_read, nodes)) <= known.union(*map(names_set, nodes))
