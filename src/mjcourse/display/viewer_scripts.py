"""The viewer's JavaScript and CSS, with three.js: as files for a site, or inside one page."""

import base64
import gzip
import json
import re
from functools import cache
from pathlib import Path

from mjcourse.display.assets import RUNTIMES, AssetUnavailableError, unpacked
from mjcourse.io.text import read_text

STATIC = Path(__file__).with_name("viewer") / "static"
_THREE_FILES = (
    "build/three.core.min.js",
    "build/three.module.min.js",
    "examples/jsm/controls/OrbitControls.js",
)


def three_modules(package: Path) -> dict[str, str]:
    """What the viewer uses of three.js, by file name, each under its licence."""
    licence = f"/*\n{read_text(package / 'LICENSE')}*/\n"
    return {
        Path(name).name: licence
        + re.sub(
            r"(?m)^} from 'three'", '} from "./three.module.min.js"', read_text(package / name)
        )
        for name in _THREE_FILES
    }


def why_still() -> str:
    """Why viewers will be still pictures; empty if three.js is here. This may download it."""
    try:
        unpacked(RUNTIMES["three"])
    except AssetUnavailableError as reason:
        return f"The 3-D viewer is a still picture, because three.js is missing: {reason}"
    return ""


def inline_scripts() -> str:
    """HTML that starts every viewer above it, and needs no other file."""
    modules = "" if why_still() else _packed_modules(unpacked(RUNTIMES["three"]))
    return (
        f"<style>{read_text(STATIC / 'viewer.css')}</style>"
        f'<script>{{const packedModules = "{modules}";\n{read_text(STATIC / "start.js")}}}</script>'
    )


@cache
def _packed_modules(package: Path) -> str:
    ours = {path.name: read_text(path) for path in STATIC.glob("*.js") if path.name != "start.js"}
    text = json.dumps(three_modules(package) | ours, sort_keys=True)
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
