"""`mjc book --open`, with the build left out."""

import _thread
import signal
import urllib.request
import webbrowser

import pytest
from typer.testing import CliRunner

from mjcourse.cli import app
from mjcourse.publishing import book, serving


@pytest.fixture
def site(course, monkeypatch):
    folder = course.root / "_build" / "html"
    folder.mkdir(parents=True)
    (folder / "first.html").write_text("The first page")
    (folder / "engine.wasm").write_bytes(b"\0asm")
    (folder.parent / "build.log").write_text("")
    monkeypatch.setattr(book, "build_book", lambda *arguments: folder / "first.html")
    return folder


@pytest.fixture
def ctrl_c_is_heard():
    """A shell's background job ignores Ctrl+C, and there the server would never stop."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_the_plain_command_says_how_to_serve(site):
    result = CliRunner().invoke(app, ["book"])
    assert result.exit_code == 0 and result.output.strip().endswith("book --open")


@pytest.mark.usefixtures("ctrl_c_is_heard")
@pytest.mark.parametrize("port_is_taken", [False, True])
def test_open_serves_until_it_is_interrupted(site, monkeypatch, port_is_taken):
    seen = {}

    def read_and_press_ctrl_c(address):
        get = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        try:
            with get(address) as page, get(address.replace("first.html", "engine.wasm")) as engine:
                seen.update(address=address, page=page.read(), kind=engine.headers["Content-Type"])
        finally:
            _thread.interrupt_main()

    monkeypatch.setattr(webbrowser, "open", read_and_press_ctrl_c)
    with serving.SiteServer(site) as other:
        monkeypatch.setattr(serving, "USUAL_PORT", other.server_port)
        if not port_is_taken:
            other.server_close()
        result = CliRunner().invoke(app, ["book", "--open"])

    assert result.exit_code == 0 and "Ctrl+C" in result.output
    assert (seen["page"], seen["kind"]) == (b"The first page", "application/wasm")
    assert seen["address"].startswith("http://127.0.0.1:") and seen["address"] in result.output
    assert seen["address"].startswith(other.address) != port_is_taken
    assert ("is in use" in result.output) == port_is_taken
