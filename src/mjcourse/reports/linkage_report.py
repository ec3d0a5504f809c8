"""Make the report files of a corner's study."""

from collections.abc import Iterator

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from mjcourse.display import Table, number, use_style
from mjcourse.display.pages import Section, figure_bytes, report_html
from mjcourse.io.csv_writer import csv_text
from mjcourse.linkage.mjcf import to_mjcf
from mjcourse.linkage.nodebeam.model import NodeBeamModel
from mjcourse.reports.linkage_analysis import Study
from mjcourse.reports.linkage_plots import LABELS, animate, draw_curves

FILES = ("report.html", "curves.png", "curves.csv", "animation.svg", "corner.xml")


def study_files(study: Study, name: str) -> dict[str, str | bytes]:
    """The contents of each of `FILES`."""
    animation = animate(study.linkage.sweep(*_animation_path(study)))
    with mpl.rc_context():
        use_style()
        curves = draw_curves(study.bump)
        picture = figure_bytes(curves)
        caption = "The corner in three dimensions. Filled points are on the chassis or the rack."
        sections = [
            Section("The corner", [*summary(study), *study.notes], pictures=[(animation, caption)]),
            *_curves(study, curves),
            *([study.axle.section()] if study.axle else []),
            _conditioning(study),
            *(_node_beam(study, study.model) if study.model else ()),
            *_three_ways(study),
            _hardpoints(study),
        ]
        page = report_html("mjcourse · suspension linkage", name, _lead(study), sections)
    columns = study.table()
    table = csv_text([list(columns), *(np.column_stack([*columns.values()]).round(9) + 0.0)])
    contents = (page, picture, table, animation.svg(), to_mjcf(study.linkage))
    return dict(zip(FILES, contents, strict=True))


def summary(study: Study) -> list[str]:
    linkage = study.linkage
    low, high = linkage.reachable_travel_m()
    shock, held = linkage.shock, "With the rack held, " if study.steer else ""
    rates = (
        shock
        and f" The shock acts on {linkage.mechanism.owner[shock.bottom]}."
        f" The spring is {shock.stiffness_n_per_m:,.0f} N/m,"
        f" and the damper {shock.damping_n_s_per_m:,.0f} N·s/m."
    )
    tyre = f" The tyre's radius is taken as {linkage.tyre_radius_m * 1e3:g} mm." * linkage.has_tyre
    return [
        f"{held}{linkage.mobility()}",
        f"The travel can go from {low * 1e3:.0f} to {high * 1e3:.0f} mm before the linkage locks."
        f"{tyre}{rates or ''}",
    ]


def alignment_table(study: Study) -> Table:
    bump, design = study.bump.columns(), study.design.columns()
    header = ["", *(f"{round(travel * 1e3, 1):g} mm" for travel in bump["travel_m"][[0, -1]])]
    rows = [
        [
            label,
            *(_fixed(factor * value, factor) for value in (design[name][0], *bump[name][[0, -1]])),
        ]
        for name, (label, factor) in LABELS.items()
        if name in bump and name in design
    ]
    return Table(["travel", "design", *header[1:]], rows)


def _fixed(value: float, factor: float) -> str:
    digits = 1 if factor > 1 else 3
    return f"{round(value, digits) + 0.0:.{digits}f}"


def _lead(study: Study) -> str:
    bump = study.bump
    return (
        f"A {study.linkage.side} corner. Over {np.ptp(bump.travel_m) * 1e3:.0f} mm of travel its"
        f" toe changes by {np.ptp(bump.toe_deg):.2f}°,"
        f" and its camber by {np.ptp(bump.camber_deg):.2f}°."
    )


def _animation_path(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """The animation's path: bump, droop and back; then the same with the rack."""
    wave = np.sin(np.linspace(0, 2 * np.pi, 41))

    def between(ends: np.ndarray) -> np.ndarray:
        return np.where(wave > 0, max(ends[-1], 0), -min(ends[0], 0)) * wave

    if not study.steer:
        return between(study.bump.travel_m), 0 * wave
    still = 0 * wave[1:]
    return np.r_[between(study.bump.travel_m), still], np.r_[still, between(study.steer.rack_m)]


def _curves(study: Study, curves: Figure) -> Iterator[Section]:
    caption = "The ideal linkage against the wheel centre's rise, with the rack held."
    yield Section("Bump and droop", table=alignment_table(study), pictures=[(curves, caption)])
    if study.steer:
        caption = "The ideal linkage against the rack's travel, at the design height."
        yield Section("Steering", pictures=[(draw_curves(study.steer, "rack"), caption)])


def _conditioning(study: Study) -> Section:
    gains = study.bump.conditioning()
    if not gains.toe_deg:
        return Section(
            "Sensitivity to link length",
            ["This linkage has no rods, and no arm with a ball joint."],
        )
    both = (gains.toe_deg, gains.camber_deg)
    rows = [
        [link, *(_fixed(max(one[link], key=abs) / 1000, 1) for one in both)] for link in both[0]
    ]
    return Section(
        "Sensitivity to link length",
        [
            "How far the wheel turns when one link grows by 0.1%, at the worst travel. Near a"
            " singularity these figures grow without limit. Above 1° there is a warning."
        ],
        Table(["link", "toe-in (°)", "camber (°)"], rows),
    )


def _node_beam(study: Study, model: NodeBeamModel) -> Iterator[Section]:
    structure, budget = model.structure, model.budget
    rows = [
        [
            line.name,
            line.mass_kg,
            line.nodes,
            "" if np.isnan(line.centre_error_m) else f"{line.centre_error_m * 1e3:.1f}",
            "" if np.isnan(line.inertia_error) else f"{line.inertia_error:.1%}",
            model.frequencies_hz.get(line.name, ""),
            line.note,
        ]
        for line in model.mass_report()
    ]
    yield Section(
        "Node-beam model",
        [
            f"Nodes: {len(structure.nodes)}. Beams: {len(structure.beams)}. Torsion bars:"
            f" {len(structure.torsion_bars)}. They are as stiff as a step of"
            f" {model.step_s * 1e3:g} ms allows. The critical time step of the assembly is"
            f" {number(budget.longest_step_s * 1e3)} ms. Above it, a vibration of"
            f" {', '.join(budget.limiting_nodes)} at {budget.frequency_hz:.0f} Hz is unstable.",
            "A part's frequency is its lowest natural frequency, alone and free. It is a setting"
            " of the generator, and says nothing about the real part or the road spring.",
        ],
        Table(
            [
                "part",
                "mass (kg)",
                "nodes",
                "centre error (mm)",
                "inertia error",
                "frequency (Hz)",
                "",
            ],
            rows,
        ),
    )
    checks = Table(
        ["check", "result", "detail"], [[one.name, one.status, one.detail] for one in study.checks]
    )
    yield Section("Checks beyond linear stability", table=checks)


def _three_ways(study: Study) -> Iterator[Section]:
    if not study.tracks:
        return
    figure, travel_mm = Figure(figsize=(11, 3.4)), 1e3 * study.bump.travel_m
    for axes, angle in zip(figure.subplots(1, 2, sharey=True), ("toe", "camber"), strict=True):
        for name, track in study.tracks.items():
            gap = np.abs(getattr(track, f"{angle}_deg") - getattr(study.bump, f"{angle}_deg"))
            axes.semilogy(travel_mm, np.maximum(gap, 1e-8), label=name)
        axes.set(title=f"{angle}: alignment error (°)", xlabel="travel (mm)")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper right", ncols=2)
    rows = [[name, track.drift_m * 1e3, track.drift_deg] for name, track in study.tracks.items()]
    yield Section(
        "Comparison of the three models",
        [
            "Each model gets the same hardpoints and the same commands, and carries its own weight"
            " and its spring. No alignment is adjusted."
        ],
        Table(["model", "wheel centre error (mm)", "alignment error (°)"], rows, digits=2),
        [(figure, "Each simulated corner's alignment error, at rest at each travel.")],
    )


def _hardpoints(study: Study) -> Section:
    points = study.linkage.hardpoints_m.items()
    rows = [[name, *(_fixed(1e3 * value, 1e3) for value in at)] for name, at in points]
    return Section(
        "The hardpoints, as read",
        ["With x forward, y left and z up."],
        Table(["name", "x (mm)", "y (mm)", "z (mm)"], rows),
    )
