"""`mjc servo`: identify a servo from its logs."""

from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from mjcourse.cli import terminal
from mjcourse.cli.options import AsJson, OpenResult
from mjcourse.errors import InputError
from mjcourse.io.output import require_free, write_output

app = typer.Typer(
    help="Identify a servo from its logs.", no_args_is_help=True, rich_markup_mode=None
)

Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
_LACKING = "Used for logs that do not state it."


@app.command()
def fit(
    logs: Annotated[
        list[Path], typer.Argument(help="Log files (JSON, CSV or .xlsx), or folders of them.")
    ],
    model: Annotated[
        str, typer.Option(help="Fit this friction model, and the simpler ones that it contains.")
    ] = "m6",
    held_out_kp: Annotated[
        str,
        typer.Option(
            "--held-out-kp",
            metavar="KP",
            help="Logs with this gain are used for validation, not for fitting: a number, middle or"
            " none.",
        ),
    ] = "middle",
    seed: Seed = 0,
    trials: Annotated[
        int | None, typer.Option(help="The number of trials for each model. Default: 24000.")
    ] = None,
    threads: Annotated[int | None, typer.Option(help="Default: one for each core.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder for the results. Default: a new one, fit-1, …")
    ] = None,
    motor: Annotated[
        str | None, typer.Option(help=f"Such as xl330, or your own motor's YAML file. {_LACKING}")
    ] = None,
    mass: Annotated[float | None, typer.Option(help=f"In kg. {_LACKING}")] = None,
    arm_mass: Annotated[float | None, typer.Option(help=f"In kg. {_LACKING}")] = None,
    length: Annotated[float | None, typer.Option(help=f"In m. {_LACKING}")] = None,
    kp: Annotated[float | None, typer.Option(help=f"The firmware's gain. {_LACKING}")] = None,
    vin: Annotated[float | None, typer.Option(help=f"In V. {_LACKING}")] = None,
    open_it: OpenResult = False,
    as_json: AsJson = False,
) -> None:
    """Fit the friction models to logs. Writes a parameter file for each, and a report."""
    from mjcourse import servo
    from mjcourse.reports import servo_report
    from mjcourse.servo.identification import TRIALS, middle_gain, nested_models

    files = {name: f"{name}.json" for name in nested_models(model)}
    folder = out or _new_folder()
    # An earlier fit may have been of other logs, so not even that is replaced.
    require_free(folder, [*files.values(), "report.html"], lambda name, data: False)
    conditions = {"motor": motor, "mass": mass, "arm_mass": arm_mass, "length": length}
    if folder.resolve() in [path.resolve() for path in logs]:
        raise InputError(f"{folder} holds the logs. Choose another folder for --out.")
    with terminal.warnings_as_notes() as heard:
        recordings = servo.read_logs(logs, **conditions, kp=kp, vin=vin)
    notes = heard()
    terminal.say_notes([] if as_json else notes)
    gain = middle_gain(recordings) if held_out_kp == "middle" else _gain(held_out_kp)
    budget = TRIALS if trials is None else trials

    with terminal.progress_bar(len(files) * budget) as advance:
        result = servo.fit(
            recordings,
            model,
            held_out_kp=gain,
            seed=seed,
            trials=budget,
            threads=threads,
            progress=advance,
        )
    # Another run may have taken the folder in the meantime.
    if any((folder / name).exists() for name in files.values()):
        folder = _new_folder()
    results = {files[name]: one.model.to_json() for name, one in result.fits.items()}
    write_output(folder, results | {"report.html": servo_report.fit_report(result, notes)})
    if as_json:
        terminal.say_json(servo_report.fit_json(result, folder.resolve()) | {"notes": notes})
        return
    terminal.say(servo_report.fit_heading(result), "bold")
    terminal.say_wrapped(servo_report.conditions(result))
    terminal.say(f"\n{servo_report.error_table(result)!r}\n")
    terminal.say_notes(servo_report.fit_warnings(result))
    which = "least bad parameters" if servo_report.fit_problem(result) else "parameters to use"
    terminal.say(f"The {which} (*): {(folder / files[result.best.model.friction_model]).resolve()}")
    terminal.show_output_path("The report", folder / "report.html", open_it)


@app.command()
def logs(
    folder: Annotated[Path, typer.Argument(help="Where to write them.")],
    motor: Annotated[str, typer.Option(help="A motor with published parameters.")] = "mx64",
    model: Annotated[
        str | None, typer.Option(help="The friction model to simulate. Default: m4, if published.")
    ] = None,
    seed: Seed = 0,
    as_csv: Annotated[bool, typer.Option("--csv", help="Write CSV, not JSON.")] = False,
) -> None:
    """Write 16 synthetic logs of a published servo, to try `fit` on."""
    from mjcourse import servo
    from mjcourse.servo.log_files import log_text

    model = model or ("m4" if "m4" in servo.published_models().get(motor, ()) else "m1")
    if folder.is_dir() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. Choose a new folder for the synthetic logs.")
    made = servo.synthetic_logs(servo.load_model(motor_name=motor, model=model), seed=seed)
    suffix = ".csv" if as_csv else ".json"
    write_output(folder, {log.name + suffix: log_text(log, as_csv) for log in made})
    terminal.say(
        f"Wrote {len(made)} synthetic logs of an {motor} with {model} friction to {folder}."
    )


def _new_folder() -> Path:
    return next(path for number in count(1) if not (path := Path(f"fit-{number}")).exists())


def _gain(text: str) -> float | None:
    try:
        return None if text.lower() == "none" else float(text)
    except ValueError:
        raise InputError(f"--held-out-kp must be a number, middle or none, not {text!r}.") from None
