"""Tell a failure that the browser causes from a mistake, which would fail at home too."""

import re
import sys

from mjcourse.errors import did_you_mean

# What an exercise or the library may import from the course's installation, and the browser lacks.
_ONLY_AT_HOME = (
    *("mujoco", "matplotlib", "mpl_toolkits", "pylab", "PIL", "scipy", "numba", "llvmlite"),
    *("cmaes", "cycler", "gymnasium", "jax", "jinja2", "markupsafe", "openpyxl", "psutil"),
    *("rich", "tqdm", "mjcourse.reports"),
)
_MISSING_MODULE = re.compile(r"No module named '([\w.]+)'")
_MISSING_RESOURCE = re.compile(r"can't start new thread|MemoryError")
_LIKENESS = 0.75  # Enough for one slip in a short name, and too much for `pandas` to be `pylab`.


def browser_limit(error: str) -> str:
    """A sentence on what the browser lacks, if that explains the error. Otherwise empty."""
    module = _MISSING_MODULE.search(error)
    lack = module if module and _exists_at_home(module[1]) else _MISSING_RESOURCE.search(error)
    if lack is None:
        return ""
    return f"This needs more than the page has, which is Python and NumPy ({lack[0]})."


def import_advice(error: str) -> str:
    """What to do about a module that the course has nowhere. Empty for any other error."""
    module = _MISSING_MODULE.search(error)
    if module is None or _exists_at_home(module[1]):
        return ""
    name = module[1]
    # The course's packages come first: `nunpy` is as close to `runpy` as it is to `numpy`.
    for known in (("numpy", "mjcourse", *_ONLY_AT_HOME), sys.stdlib_module_names):
        if "." not in name and (suggestion := did_you_mean(name, known, _LIKENESS)):
            return f"There is no module {name}.{suggestion}"
    return f"Check the spelling of {name}. The page has Python, NumPy and this one file of yours."


def _exists_at_home(module: str) -> bool:
    return module in _ONLY_AT_HOME or module in sys.stdlib_module_names
