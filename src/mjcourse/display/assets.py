"""Download the third-party files of the site and the viewer, pinned by hash and cached per user.

The user's own npm and pip download them, so their registry and proxy settings apply. Most students
have no npm, and get its packages over HTTPS. If a download fails, the features that need it are
left out. MJC_ASSETS=require makes that an error, and MJC_ASSETS=skip does not try.
"""

import base64
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

from mjcourse.errors import InputError, blamed_on, choose
from mjcourse.io.output import write_file
from mjcourse.io.paths import sha256
from mjcourse.io.text import read_text

_NOTE = (
    "Some figures in the book are still pictures, or have no editor, because third-party files are"
    " missing: "
)
_PYODIDE_PYTHON, _PYODIDE_PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
_PUBLIC_REGISTRY = "https://registry.npmjs.org"  # npm's own default.
_TIME_LIMIT_S = 300
_POLICIES = {"auto": "auto", "require": "require", "skip": "skip"}

_failures: dict[Path, str] = {}


class AssetUnavailableError(Exception):
    """A package cannot be downloaded. The message says why, and how to fix it."""


@dataclass(frozen=True)
class NpmPackage:
    """`integrity` is what `npm view NAME@VERSION dist.integrity` prints."""

    name: str
    version: str
    integrity: str
    entry: str = "dist/index.js"
    """For a part of the editor, the path of its one ES module."""

    def download(self, folder: Path) -> None:
        if npm := shutil.which("npm"):
            options = ["--ignore-scripts", "--fetch-retries=0", "--loglevel=error"]
            wanted = f"{self.name}@{self.version}"
            return _run(npm, "pack", wanted, *options, f"--pack-destination={folder}")
        registry = os.environ.get("NPM_CONFIG_REGISTRY") or _PUBLIC_REGISTRY
        archive = f"{self.name.rpartition('/')[2]}-{self.version}.tgz"
        with urlopen(f"{registry.rstrip('/')}/{self.name}/-/{archive}", timeout=20) as response:
            return write_file(folder / archive, response.read())

    @staticmethod
    def integrity_of(archive: bytes) -> str:
        return "sha512-" + base64.b64encode(hashlib.sha512(archive).digest()).decode()

    @staticmethod
    def unpack(archive: Path, folder: Path) -> None:
        with tarfile.open(archive) as members:
            for member in members:
                if member.isfile() and (contents := members.extractfile(member)):
                    path = folder / member.name.partition("/")[2]  # All is in one top folder.
                    write_file(path, contents.read())


@dataclass(frozen=True)
class Wheel:
    """A Python package for Pyodide. `integrity` is the wheel's SHA-256, as `pip hash` prints it."""

    name: str
    version: str
    integrity: str
    platform: str = _PYODIDE_PLATFORM

    def download(self, folder: Path) -> None:
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
        options = ["--no-deps", "--no-input", "--retries=0", "--only-binary=:all:"]
        tags = [f"--python-version={_PYODIDE_PYTHON}", f"--platform={self.platform}"]
        _run(*pip, f"{self.name}=={self.version}", *options, *tags, f"--dest={folder}")

    @staticmethod
    def integrity_of(archive: bytes) -> str:
        return sha256(archive)

    @staticmethod
    def unpack(archive: Path, folder: Path) -> None:
        shutil.unpack_archive(archive, folder, "zip")


_PINS = tomllib.loads(read_text(Path(__file__).with_name("pins.toml")))
RUNTIMES = {name: NpmPackage(name, **pin) for name, pin in _PINS["runtimes"].items()}
EDITOR_MODULES = [NpmPackage(name, **pin) for name, pin in _PINS["editor"].items()]
WHEELS = [Wheel(name, **pin) for name, pin in _PINS["wheels"].items()]


def fetch(package: NpmPackage | Wheel) -> Path | None:
    """The package's unpacked folder (do not modify it); or None, with a note in the build log."""
    try:
        return unpacked(package)
    except AssetUnavailableError as reason:
        print(f"\n{_NOTE}{reason}")
        return None


def unpacked(package: NpmPackage | Wheel) -> Path:
    """The package's unpacked folder, which is downloaded the first time."""
    with blamed_on("MJC_ASSETS"):
        policy = choose(os.environ.get("MJC_ASSETS", "").strip() or "auto", _POLICIES, "value")
    if policy == "skip":
        raise AssetUnavailableError("MJC_ASSETS is set to skip them.")
    pin = sha256(package.integrity.encode())[:12]
    folder = cache_folder() / f"{package.name.replace('/', '-')}-{package.version}-{pin}"
    if not folder.is_dir() and folder not in _failures:
        try:
            _install(package, folder)
        except AssetUnavailableError as reason:
            _failures[folder] = str(reason)
        except OSError as error:
            _failures[folder] = f"{error}. Set MJC_ASSET_CACHE to a folder that you can write to."
    if folder.is_dir():
        return folder
    if policy == "require":
        raise InputError(f"MJC_ASSETS requires {package.name}, but {_failures[folder]}")
    raise AssetUnavailableError(_failures[folder])


def missing_assets_note(build_log: str) -> str:
    """The first note that `fetch` left in a build's log; empty if it had everything."""
    return next((line for line in build_log.splitlines() if line.startswith(_NOTE)), "")


def cache_folder() -> Path:
    """Where fetched packages are kept. It can be deleted between builds."""
    chosen = os.environ.get("MJC_ASSET_CACHE", "").strip()
    return Path(chosen).expanduser().resolve() if chosen else Path.home() / ".cache/mjcourse/assets"


def _install(package: NpmPackage | Wheel, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".fetching-") as scratch:
        archive = _download(package, Path(scratch))
        if package.integrity_of(archive.read_bytes()) != package.integrity:
            raise AssetUnavailableError(
                f"{archive.name} does not have its pinned hash, and was not used. Check which"
                " registry your npm or pip settings use."
            )
        draft = Path(scratch, "unpacked")
        package.unpack(archive, draft)
        try:
            draft.rename(folder)  # Atomic, so a folder that exists is complete.
        except OSError:
            if not folder.is_dir():  # If it is, another build got there first.
                raise


def _download(package: NpmPackage | Wheel, folder: Path) -> Path:
    try:
        package.download(folder)
        return next(folder.iterdir())
    except subprocess.TimeoutExpired:
        cause = f"no answer in {_TIME_LIMIT_S} s"
    except subprocess.CalledProcessError as error:
        cause = error.stderr.strip().partition("\n")[0][:200] or "no reason given"
    except (URLError, HTTPException, ConnectionError, TimeoutError) as error:
        cause = str(error)
    raise AssetUnavailableError(
        f"{package.name} {package.version} could not be fetched ({cause})."
        " Check the network, and run the command again."
    )


def _run(*command: str) -> None:
    subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
        encoding="utf-8",
        errors="replace",
        timeout=_TIME_LIMIT_S,
    )
