#!/usr/bin/env python3
"""Set up the course's own Python environment in .venv, then run `mjc`.

    python course.py demo     see what the course does, and where to start
    python course.py test     run the tests; --all adds the slow ones, other arguments go to pytest
    python course.py setup    install everything again, if something is broken
    python course.py --help   list the other commands

This file uses the standard library alone, and syntax that Python 3.6 can read, so that even an
unsupported Python can print the message that says how to fix it.
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
WINDOWS = sys.platform == "win32"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
HANDOUT = (ROOT / "mjc-release.json").is_file()
OLDEST, NEWEST_TESTED = (3, 11), (3, 15)  # A newer Python is tried, and may well work.

# Each list of packages includes the ones before it.
REQUIREMENTS = ["requirements.txt"] + [f"requirements/{n}.txt" for n in ("book", "teach", "dev")]
IN_PARALLEL = ["-n", "auto", "--maxprocesses=4", "--dist=loadgroup", "--no-loadscope-reorder"]
TEACHING_WORDS = {"nbgrader", "jupyterlab", "--nbgrader", "--scheduler"}
UNFINISHED = VENV / "mjcourse-install-unfinished"


def main(words: "list[str]") -> int:  # A SyntaxError here means Python 2. Type python3 instead.
    """Set up what the command needs, and run it."""
    command = words[0] if words else "--help"
    needed = requirements_for(words)
    broken = command == "doctor" and is_installed(needed) and not runs("import typer, rich, yaml")
    if command == "setup" or broken or not is_installed(needed):
        install(needed, repair=command == "setup" or broken)
    if command == "setup":
        return 0
    if command == "test":
        return run_tests(words[1:])
    if command in ("nbgrader", "jupyterlab"):
        return hand_over(words)
    if command == "demo" and HANDOUT:
        say("Set-up is done. A hand-out has no solutions, so it has no demo. Your units:\n")
        return hand_over(["mjcourse", "status"])
    return hand_over(["mjcourse", *(words or [command])])


def run_tests(words: "list[str]") -> int:
    choices = [word for word in words if word != "--all"]
    if not choices or ROOT not in (Path.cwd(), *Path.cwd().parents):
        os.chdir(ROOT)
    if HANDOUT:  # It has only the units' tests, which always run.
        return hand_over(["pytest", *choices])
    if not is_whole_suite(words):
        return hand_over(["pytest", *words])
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The workers already fill the cores.
    return hand_over(["pytest", *IN_PARALLEL, *words])


def is_whole_suite(words: "list[str]") -> bool:
    return not words or "--all" in words


def requirements_for(words: "list[str]") -> str:
    """The shortest list of packages that serves this command."""
    student, book, teach, dev = REQUIREMENTS
    if words[:1] == ["test"] and is_whole_suite(words[1:]) and not HANDOUT:
        return dev
    if {word.partition("=")[0] for word in words} & TEACHING_WORDS:
        return teach
    return book if words[:1] == ["book"] else student


def hand_over(module_and_words: "list[str]") -> int:
    """Run a module in the environment, in place of this process where the system allows."""
    command = [str(PYTHON), "-P", "-m", *module_and_words]
    # On Windows, an editable install can lose a path with accents; PYTHONPATH cannot.
    paths = [str(ROOT / "src"), os.environ.get("PYTHONPATH")]
    environment = dict(os.environ, PYTHONPATH=os.pathsep.join(filter(None, paths)))
    environment.update(MJC_COURSE=str(ROOT), MJC_PYTHON=name_as_typed())
    if not WINDOWS:
        os.execve(command[0], command, environment)
    return subprocess.call(command, env=environment)


def name_as_typed() -> str:
    """A name for this Python that will work again in the user's shell."""
    if WINDOWS and shutil.which("py"):
        return "py"
    name = Path(sys.executable).name
    found = shutil.which(name)
    return name if found and Path(found).samefile(sys.executable) else sys.executable


def stamp(requirements: str) -> Path:
    """The file whose existence says that these very requirements are installed, for this folder."""
    # An upgrade of the system can put another Python behind the environment's link.
    digest = hashlib.sha256(os.fsencode(ROOT) + os.fsencode(PYTHON.resolve()))
    # A hand-out has no pyproject.toml. Its requirements name the package by a hash of its code.
    for name in [requirements] if HANDOUT else [requirements, "pyproject.toml"]:
        digest.update((ROOT / name).read_bytes())
    return VENV / f"mjcourse-installed-{digest.hexdigest()[:16]}"


def is_installed(requirements: str) -> bool:
    return PYTHON.exists() and stamp(requirements).exists() and not UNFINISHED.exists()


def runs(code: str) -> bool:
    """Whether the environment's Python can run this code."""
    quiet = subprocess.DEVNULL
    try:
        return subprocess.call([str(PYTHON), "-I", "-c", code], stdout=quiet, stderr=quiet) == 0
    except OSError:
        return False


def is_worth_keeping() -> bool:
    """Whether to install into .venv as it is, and not make it again from this Python."""
    versions = f"{OLDEST} <= sys.version_info[:2]"
    if sys.version_info[:2] >= OLDEST:
        # An older Python replaces an untested one, which is how to fix a failed install.
        versions += f" <= {max(NEWEST_TESTED, sys.version_info[:2])}"
    has_packages = "os.path.isdir(sysconfig.get_path('purelib'))"  # An upgrade loses them.
    return runs(f"import os, sys, sysconfig; assert {versions} and {has_packages}")


def install(requirements: str, repair: bool) -> None:
    """Bring .venv up to date. A marker file exists until the install has finished."""
    usable = is_worth_keeping()
    if not usable:
        require_supported_python()
    say(f"Installing {requirements} into .venv. This takes a minute or two, the first time only.")
    if not (usable and runs("import pip._internal.cli.main")):
        create_environment(clear=not usable)

    # An interrupted pip leaves incomplete packages that look complete, so reinstall them all.
    interrupted = UNFINISHED.exists()
    options = ["--ignore-installed"] if interrupted or repair else []
    untested = runs(f"import sys; assert sys.version_info[:2] > {NEWEST_TESTED}")
    if untested:
        options.append("--only-binary=:all:")  # Compiling would take long, and likely fail.
    UNFINISHED.touch()
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    status = subprocess.call([*pip, *options, "-r", requirements], cwd=str(ROOT), stdout=sys.stderr)
    if status == 0 or (status == 1 and not interrupted):
        UNFINISHED.unlink()  # pip ended by itself, and has undone what it could not finish.
    if status != 0 and untested:
        sys.exit(
            "The install did not finish; pip's reason is above. This Python is newer than the"
            f" tested versions, {dotted(OLDEST)} to {dotted(NEWEST_TESTED)}. If the network and the"
            f" disk are fine, a package has no build for it yet.\n{with_a_tested_python()}"
        )
    if status != 0:
        sys.exit(
            "The install did not finish; pip's reason is above. Check the network and the free"
            " disk space, and run the same command again."
        )
    if (ROOT / "src").is_dir():  # pip compiles what it installs, but not what stays in place.
        subprocess.call([str(PYTHON), "-m", "compileall", "-qq", str(ROOT / "src")])
    # Download three.js now, while there is a network. If that fails, a view tries again.
    runs("from mjcourse.display.viewer_scripts import why_still; why_still()")
    for old in VENV.glob("mjcourse-installed-*"):
        old.unlink()  # What another list installed may now be replaced, or have been damaged.
    for included in REQUIREMENTS[: REQUIREMENTS.index(requirements) + 1]:
        stamp(included).touch()


def create_environment(clear: bool) -> None:
    if VENV.is_dir() and any(VENV.iterdir()):
        parts = ("pyvenv.cfg", UNFINISHED.name, "include", "Include")
        if not any((VENV / part).exists() for part in parts):
            sys.exit(f"{VENV} is not a Python environment. Rename it, and run this command again.")
    for half_installed in VENV.glob("**/site-packages/pip-*.dist-info"):
        shutil.rmtree(half_installed)  # It would stop venv from installing pip again.
    python = getattr(sys, "_base_executable", sys.executable) if clear else str(PYTHON)
    words = ["venv", "--clear", str(VENV)] if clear else ["ensurepip"]
    if subprocess.call([python, "-m", *words], stdout=subprocess.DEVNULL) != 0:
        sys.exit(
            f"Could not create {VENV}. Is the folder writable? On Debian or Ubuntu, first run:"
            f" sudo apt install python3.{sys.version_info[1]}-venv"
        )


def require_supported_python() -> None:
    if sys.version_info[:2] < OLDEST:
        sys.exit(
            f"The course needs Python {dotted(OLDEST)} or later, and this is"
            f" {platform.python_version()}.\n{with_a_tested_python()}"
        )
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        sys.exit(
            "The course's MuJoCo has no build for an Intel Python on macOS. On Apple silicon,"
            " install Python from https://www.python.org. On an Intel Mac, use a Linux container"
            " or virtual machine."
        )
    if sys.maxsize < 2**32:
        sys.exit("MuJoCo needs a 64-bit Python. Install one from https://www.python.org.")


def with_a_tested_python() -> str:
    """Advice that ends with this command as it reads for the newest tested Python here."""
    minors = range(NEWEST_TESTED[1], OLDEST[1] - 1, -1)
    launchers = [["py", f"-3.{minor}"] if WINDOWS else [f"python3.{minor}"] for minor in minors]
    found = next(filter(starts, launchers), None)
    again = " ".join([*(found or launchers[0]), *sys.argv])
    install_it = f"Install Python {dotted(NEWEST_TESTED)} from https://www.python.org, and then run"
    return f"{'Run' if found else install_it}: {again}"


def dotted(version: "tuple[int, int]") -> str:
    return f"{version[0]}.{version[1]}"


def starts(launcher: "list[str]") -> bool:
    if not shutil.which(launcher[0]):
        return False
    quiet = subprocess.DEVNULL
    return subprocess.call([*launcher, "-c", ""], stdout=quiet, stderr=quiet) == 0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)  # Standard output may be carrying JSON.


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        say("\nStopped. Run the same command to continue.")
        sys.exit(130)
