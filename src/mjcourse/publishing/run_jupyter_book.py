"""Run Jupyter Book: `python -m mjcourse.publishing.run_jupyter_book ROOT FOLDER [--fresh]`.

It runs as a subprocess because Sphinx changes global state, and Jupyter Book's own command
always writes to a folder called `_build`.
"""

import gc
import sys
from functools import partial
from pathlib import Path

from mjcourse.compiled.threads import thread_count

_MOST_KERNELS = 4


def main(root: Path, folder: Path, fresh: bool) -> int:
    """Build with the configuration that `build_book` has left in the folder."""
    _tune_for_speed()
    _encrypt_kernels()
    import sphinx.builders
    from jupyter_book.sphinx import build_sphinx
    from sphinx.errors import SphinxParallelError

    # Sphinx gives workers pages in batches, but here one page can take as long as ten others.
    vars(sphinx.builders)["make_chunks"] = lambda pages, processes: [[page] for page in pages]
    result = build_sphinx(
        root,
        folder / "html",
        noconfig=True,
        path_config=folder / "_config.yml",
        confoverrides={"latex_individualpages": False},
        warningiserror=True,
        freshenv=fresh,
        jobs=_processes(),
    )
    # Sphinx does not report which cell failed.
    if isinstance(result, SphinxParallelError):
        cause = result.traceback.partition("\nThe above exception was the direct cause")[0]
        print(f"{cause}\n{result.message}")
    elif isinstance(result, Exception) and result.__cause__:
        print(f"In {result}:\n{result.__cause__}")
    return 1 if result else 0


def _tune_for_speed() -> None:
    gc.set_threshold(100_000)  # Most of Sphinx's objects stay alive, so frequent GC is wasted.
    # If JupyterLab installed this optional package, jsonschema takes two seconds to import it.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]


def _encrypt_kernels() -> None:
    """Otherwise other users of this computer can read a kernel's output, and each kernel warns."""
    import zmq
    from myst_nb.core.execute import inline
    from traitlets.config import Config

    if zmq.has("curve"):  # MyST-NB has no setting for this.
        config = Config(KernelManager={"transport_encryption": "auto"})
        client = partial(inline.ModifiedNotebookClient, config=config)
        vars(inline)["ModifiedNotebookClient"] = client


def _processes() -> int:
    """Sphinx reads in parallel by forking, which only Linux does safely."""
    return min(thread_count(None), _MOST_KERNELS) if sys.platform == "linux" else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), "--fresh" in sys.argv[3:]))
