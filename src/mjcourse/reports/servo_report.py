"""Write the HTML report of a servo identification."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from mjcourse.display import BLUE, GREY, INK, PALE, RED, Table, number, use_style
from mjcourse.display.pages import Section, report_html
from mjcourse.servo.bench import Bench
from mjcourse.servo.friction import TITLES
from mjcourse.servo.identifiability import WORSE_BY, Leeway, identifiability
from mjcourse.servo.identification import WORTH_IT, Identification
from mjcourse.servo.log import Log
from mjcourse.servo.model import ServoModel
from mjcourse.servo.search_space import at_edge_of_range

_MOST_PANELS = 16
_ROUGH_SHARE = 0.2


def fit_report(result: Identification, notes: Sequence[str] = ()) -> str:
    """The errors, motions, drive curves and parameter identifiability as one page."""
    best, logs = result.best, result.training + result.held_out
    judged = "training" if best.held_out_error is None else "held-out"
    error = best.training_error if best.held_out_error is None else best.held_out_error
    name = best.model.friction_model
    with mpl.rc_context():
        use_style()
        return report_html(
            kicker=f"mjcourse · servo identification · {len(logs)} logs · seed {result.seed}",
            title=f"{best.model.motor_name}: "
            + ("check the logs" if fit_problem(result) else f"use {name}"),
            lead=fit_problem(result)
            or f"The {TITLES[name]} model, {name}, follows the {judged} logs to"
            f" {number(error * 1e3)} mrad ({number(math.degrees(error), 2)}°) on average. It is the"
            f" simplest within {WORTH_IT:.0%}, or 0.1 mrad, of the lowest {judged} error.",
            sections=[_errors(result, notes), _motions(result), _drive(result), _leeways(result)],
        )


def fit_json(result: Identification, folder: Path) -> dict[str, object]:
    best = result.best.model
    return {
        "motor": best.motor_name,
        "best": best.friction_model,
        "seed": result.seed,
        "training": [log.name for log in result.training],
        "held_out": [log.name for log in result.held_out],
        "models": {
            name: {
                "training_error_rad": one.training_error,
                "held_out_error_rad": one.held_out_error,
                "file": str(folder / f"{name}.json"),
            }
            for name, one in result.fits.items()
        },
        "leeway": [asdict(one) for one in identifiability(best, result.training)],
        "cautions": fit_warnings(result),
        "report": str(folder / "report.html"),
    }


def fit_heading(result: Identification) -> str:
    count, held_out = len(result.training), result.held_out
    others = f", with {len(held_out)} at kp {held_out[0].kp:g} held out" if held_out else ""
    return f"{result.best.model.motor_name}: fitted to {count} log{'s' * (count > 1)}{others}"


def fit_problem(result: Identification) -> str:
    """Why no fit to these logs should be used; empty if there is no such reason."""
    swing = float(np.mean([np.std(log.position) for log in result.training]))
    if swing < 0.01:
        return "The arm hardly moves in these logs, so they say little about the servo."
    if result.best.training_error <= _ROUGH_SHARE * swing:
        return ""
    errors = Bench(result.training).log_errors(result.best.model)
    return (
        f"The error is {result.best.training_error / swing:.0%} of the position's standard"
        f" deviation, and largest in {result.training[np.argmax(errors)].name}. Check the masses"
        " and the length. Check that position and goal have the same sign and are not swapped, and"
        " that the arm hangs down at 0."
    )


def conditions(result: Identification) -> str:
    """The test conditions that the fit used, for the user to check."""
    logs, parts = result.training + result.held_out, []
    for name, unit in (
        ("mass", " kg"),
        ("arm_mass", " kg"),
        ("length", " m"),
        ("vin", " V"),
        ("kp", ""),
        ("damping", ""),
    ):
        if values := [value for log in logs if (value := getattr(log, name)) is not None]:
            ends = sorted({min(values), max(values)})
            parts.append(f"{name} {' to '.join(f'{end:g}' for end in ends)}{unit}")
    return f"The logs have {', '.join(parts)}."


def fit_warnings(result: Identification) -> list[str]:
    """What a user should know before trusting the chosen model."""
    best, notes = result.best, list(filter(None, [fit_problem(result)]))
    if not result.held_out:
        notes.append(
            "No log was held out, and training error always favours the largest model."
            " Record at three gains or more, and hold one out."
        )
    if edges := at_edge_of_range(best.model):
        notes.append(
            f"The search ended at the edge of its range for {', '.join(edges)}. Do not treat such"
            " a value as a measurement."
        )
    return notes


def error_table(result: Identification) -> Table:
    return Table(
        ["model", "friction", "parameters", "training (mrad)", "held out (mrad)"],
        [
            [
                name + (" *" if one is result.best else ""),
                TITLES[name],
                len(one.model.parameters),
                one.training_error * 1e3,
                "none" if one.held_out_error is None else one.held_out_error * 1e3,
            ]
            for name, one in result.fits.items()
        ],
    )


def _errors(result: Identification, notes: Sequence[str]) -> Section:
    split = f"Logs fitted: {len(result.training)}."
    if result.held_out:
        split += f" The {len(result.held_out)} at kp {result.held_out[0].kp:g} are for validation."
    return Section(
        "The error of each model",
        [
            f"{split} The error is the mean distance between the measured and the simulated"
            " position. The simulation uses only the log's first row and its goals. A star marks"
            " the chosen model.",
            conditions(result),
            *fit_warnings(result),
            *notes,
        ],
        error_table(result),
    )


def _motions(result: Identification) -> Section:
    model = result.best.model
    pictures = []
    for kind, logs in (("Held-out", result.held_out), ("Training", result.training)):
        if logs:
            worst = np.argsort(-Bench(logs).log_errors(model))[:_MOST_PANELS]
            which = f", the worst {len(worst)} of {len(logs)}" if len(worst) < len(logs) else ""
            caption = (
                f"{kind} logs{which}: the measured motion and the motion simulated with"
                f" {model.friction_model}, with each log's error. The torque is off where the"
                " panel is shaded."
            )
            pictures.append((_draw_motions(model, [logs[i] for i in sorted(worst)]), caption))
    return Section("Measured against simulated", pictures=pictures)


def _draw_motions(model: ServoModel, logs: Sequence[Log]) -> Figure:
    bench, columns = Bench(logs), min(len(logs), 4)
    rows = math.ceil(len(logs) / columns)
    figure = Figure(figsize=(11, 0.8 + 2.1 * rows))
    motions = zip(bench.logs, bench.positions(model), bench.log_errors(model), strict=True)
    for index, (log, simulated, error) in enumerate(motions):
        axes = figure.add_subplot(rows, columns, index + 1)
        t = log.timestamp - log.timestamp[0]
        goal = np.where(log.torque_enable, log.goal_position, np.nan)
        axes.plot(t, goal, ":", color=GREY, linewidth=1, label="goal")
        axes.plot(t, log.position, "-", color=BLUE, label="measured")
        axes.plot(t, simulated, "--", color=RED, linewidth=1.4, label="simulated")
        switches = np.flatnonzero(np.diff(~log.torque_enable, prepend=False, append=False))
        for begin, end in switches.reshape(-1, 2)[:50]:
            axes.axvspan(t[begin], t[end - 1], color=PALE, alpha=0.6, linewidth=0)
        title = f"{log.name[:28]}\nkp {log.kp:g}, {number(error * 1e3)} mrad"
        axes.set_title(title, fontsize=9.5, parse_math=False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper right", ncols=3)
    figure.supxlabel("time (s)", fontsize=10.5)
    figure.supylabel("position (rad)", fontsize=10.5)
    return figure


def _drive(result: Identification) -> Section:
    heaviest = max(log.gravity_moment for log in result.training)
    loads = np.linspace(0, heaviest or result.best.model.motor.rough_stall_torque / 2, 60)
    figure = Figure(figsize=(11, 3.2))
    panels = figure.subplots(1, len(result.fits), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (name, one) in zip(panels, result.fits.items(), strict=True):
        backdrive, drive = one.model.holding_range(loads)
        axes.fill_between(loads, backdrive, drive, color=PALE, linewidth=0, label="holds still")
        axes.plot(loads, drive, "-", color=BLUE, label="drive")
        axes.plot(loads, backdrive, "--", color=RED, label="back-drive")
        axes.plot(loads, loads, ":", color=INK, linewidth=1, label="no friction")
        axes.set_title(name)
    panels[0].set_ylabel("motor torque (N·m)")
    figure.supxlabel("load (N·m)", fontsize=10.5)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper right", ncols=4)
    caption = (
        "The arm starts at rest. Above the drive curve, the motor lifts the load. Below the"
        " back-drive curve, the load turns the motor. Loads go up to the largest that the logged"
        " arm can give."
    )
    return Section("Drive and back-drive", pictures=[(figure, caption)])


def _leeways(result: Identification) -> Section:
    model = result.best.model
    rows = [
        [
            one.name,
            one.value,
            f"± {number(one.alone, 2)}",
            f"± {number(one.with_others, 2)}",
            "at the edge of its range" if one.name in at_edge_of_range(model) else _words(one),
        ]
        for one in identifiability(model, result.training)
    ]
    return Section(
        "Identifiability of the parameters",
        [
            f"How far each parameter of {model.friction_model} can move before the training error"
            f" grows by {WORSE_BY:.0%}: alone, and with the others free to compensate. Values"
            " are in SI units.",
            "Parameters that compensate for each other predict similar motions well, but their"
            " separate values are uncertain. To separate them, record with other masses and gains,"
            " both slowly and quickly, and with the torque off.",
        ],
        Table(["parameter", "value", "alone", "with others", "verdict"], rows),
    )


def _words(leeway: Leeway) -> str:
    return {
        "pinned": "identifiable" if abs(leeway.value) > leeway.with_others else "close to zero",
        "unseen": "too little effect on these logs",
        "traded": f"compensated by {', '.join(leeway.partners)}",
    }[leeway.verdict]
