"""Cut a unit's solution into one part for each public function, with only what that one needs."""

import ast
from pathlib import Path

from mjcourse.classroom.submission_records import SubmissionFiles
from mjcourse.classroom.workers.submission_names import call_graph, names_set
from mjcourse.grading.diagnosis.call_graph import reachable
from mjcourse.grading.rpc.source_map import Cell
from mjcourse.grading.rpc.statements import split_statements
from mjcourse.units.starters import starter_body


class ReferenceParts:
    def __init__(self, solution: str) -> None:
        starter = ast.parse(starter_body(solution, Path("solution.py")))
        self.public = [
            node.name for node in starter.body if isinstance(node, ast.FunctionDef | ast.ClassDef)
        ]
        """The functions and classes that the starter has."""
        graph = call_graph(SubmissionFiles.of_code(solution))
        private = {name: used for name, used in graph.items() if name not in self.public}
        self._needs = {name: graph[name] | reachable(private, graph[name]) for name in self.public}
        self.calls = {name: used.intersection(self.public) for name, used in self._needs.items()}
        """The public functions that each one calls, itself or through its private helpers."""
        statements = split_statements(Cell("solution.py", "", solution))
        self._statements = [one.syntax for one in statements if isinstance(one.syntax, ast.stmt)]

    def code(self, function: str) -> str:
        """The function, with its private helpers, constants and imports."""
        wanted = self._needs[function].difference(self.public) | {function}
        return "\n".join(
            ast.unparse(node)
            for node in self._statements
            if names_set(node) & wanted or getattr(node, "module", "") == "__future__"
        )
