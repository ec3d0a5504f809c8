"""Check a student's file and search it for the mistake, in parallel, and keep what is found."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path

from mjcourse.grading.diagnosis.findings import Findings
from mjcourse.grading.diagnosis.search.process import SearchProcess
from mjcourse.grading.engine.check import check, recorded_run
from mjcourse.grading.engine.results import Run, records_folder
from mjcourse.grading.engine.settings import Settings
from mjcourse.grading.rpc.load_plan import LoadPlan
from mjcourse.io.output import write_file
from mjcourse.io.records import parse_record, record_text
from mjcourse.units import Unit


@dataclass(frozen=True)
class _Record:
    run: list[str]
    findings: Findings


def diagnose(unit: Unit, settings: Settings) -> tuple[Run, Findings]:
    """The later stages of a hint come from the same search as the first, so they agree with it."""
    settings.require_source(unit)
    with contextlib.ExitStack() as stack:
        search = None
        if (run := recorded_run(unit, settings)) is None:
            search = stack.enter_context(contextlib.closing(SearchProcess(unit, settings)))
            run = check(unit, settings)
        if not run.failures:
            return run, Findings()
        if (findings := _recorded_findings(unit, run)) is not None:
            return run, findings
        if search is None or run.load.plan != LoadPlan():
            if search:
                search.close()
            planned = replace(settings, load_plan=run.load.plan)
            search = stack.enter_context(contextlib.closing(SearchProcess(unit, planned)))
        findings = search.findings()
    with contextlib.suppress(OSError):  # The course may be read-only.
        write_file(_path(unit), record_text(_Record(_identity(run), findings)))
    return run, findings


def _recorded_findings(unit: Unit, run: Run) -> Findings | None:
    try:
        record = parse_record(_path(unit).read_bytes(), _Record, _path(unit), "")
    except (OSError, ValueError):
        return None
    return record.findings if record.run == _identity(run) else None


def _identity(run: Run) -> list[str]:
    return [run.tested, run.fingerprint, run.seed, *(one.message for one in run.outcomes)]


def _path(unit: Unit) -> Path:
    return records_folder(unit.root) / f"{unit.folder.name}.hint.json"
