"""Arguments and options that several commands share."""

from typing import Annotated

import typer

UnitName = Annotated[
    str,
    typer.Argument(
        metavar="[UNIT]",
        help="An id (p01, 1.3), a folder or a path. Default: the unit you last worked on.",
        show_default=False,
    ),
]
UnitNames = Annotated[
    list[str] | None,
    typer.Argument(metavar="[UNIT]...", help="Default: every unit.", show_default=False),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for a program to read.")]
OpenResult = Annotated[bool, typer.Option("--open", help="Open the result when it is ready.")]
Impl = Annotated[
    str,
    typer.Option(
        help="starter, solution, or a .py file or notebook. Default: $MJC_IMPL or starter."
    ),
]
