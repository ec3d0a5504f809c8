"""What code can and cannot do under the grader. Each attempt is aimed at this test's own things."""

import socket
import sys
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest

from mjcourse.grading.failures import Fault
from mjcourse.grading.rpc.proxy import Connection
from mjcourse.grading.rpc.source import Source
from mjcourse.grading.sandbox import sandbox
from mjcourse.grading.sandbox.limits import SandboxSpec

needs_sandbox = pytest.mark.skipif(bool(sandbox.why_no_sandbox()), reason="needs bubblewrap")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it")
# The pipe on which the child answers, which its code can reach like any other object.
LINE = "import gc; line = next(o for o in gc.get_objects() if type(o).__name__ == 'Line')\n"


@pytest.fixture(params=[False, pytest.param(True, marks=needs_sandbox)], ids=["bare", "sandboxed"])
def sandboxed(request):
    return request.param


@pytest.fixture
def confined(fall, tmp_path):
    """Connect to a module whose function `f` has this body."""
    connections = []

    def confined(body, sandboxed=True, off_limits=(), time_limit_s=5.0, **terms):
        # As under a judge, sandboxed workers have one place, and so share one sandbox.
        root = tmp_path / ("scratch" if sandboxed else f"scratch {len(connections)}")
        root.mkdir(exist_ok=True)
        code = f"import os\ndef g(): return 1\ndef f(*given):\n{textwrap.indent(body, '    ')}"
        confinement = SandboxSpec(root, memory_mb=300, sandboxed=sandboxed, **terms)
        unit, source = replace(fall, off_limits=off_limits), Source(root / "starter.py", code)
        connections.append(Connection(unit, source, "child", time_limit_s, confinement))
        return connections[-1].impl

    yield confined
    for connection in connections:
        connection.close()


def test_the_code_finds_its_files_and_none_of_our_variables(confined, sandboxed, monkeypatch):
    monkeypatch.setenv("MJC_SEED", "secret")
    body = (
        "open('plot.txt', 'w').write('x')\n"
        "return open('a/b.csv').read(), os.listdir('models'), dict(os.environ)"
    )
    text, models, variables = confined(body, sandboxed, files={"a/b.csv": b"1,2"}).f()
    assert text == "1,2" and "pendulum.xml" in models and "secret" not in variables.values()


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("import time; time.sleep(100)", "timeout"),
        ("return sum(range(10**12))", "timeout"),  # It holds the lock that the watchdog needs.
        ("import numpy; return [numpy.ones(10**7) for _ in range(100)] and 1", "crashed"),
        ("return 'x' * 17_000_000", "crashed"),
        (LINE + "line.send([1]); return 1", "crashed"),
        (LINE + "line.send({'value': 1, 'printed': 3})", "crashed"),
        (LINE + "line.send({'fault': ['a']})", "crashed"),
        (LINE + "line._outgoing.write(b'[' * 10**6 + b'\\n'); return 1", "crashed"),
        # It asks for more than a pipe holds, and never reads.
        (LINE + "line.send({'callback': 0, 'name': '__call__', 'arguments': [[], {'keys': [],"
         " 'values': []}]}); sum(range(10**12))", "timeout"),
    ],
)  # fmt: skip
def test_code_that_overreaches_is_stopped_and_the_next_call_works(confined, body, kind):
    impl = confined(
        body, not sandbox.why_no_sandbox(), time_limit_s=0.4 if kind == "timeout" else 5
    )
    with pytest.raises(Fault) as caught:
        impl.f(lambda: "x" * 10**6)
    assert caught.value.kind == kind
    assert impl.g() == 1


@pytest.mark.parametrize(
    "forged",
    [
        {"array": "", "dtype": "f8", "shape": [10**12, 0]},
        {"array": "AAAAAAAAAAA=", "dtype": "O", "shape": [1]},
        {"keys": [[1]], "values": [1]},
        {"yours": 5},
    ],
)
def test_a_forged_value_is_the_codes_own_failure(confined, forged):
    with pytest.raises(Fault, match="plain data"):
        confined(LINE + f"line.exchange({{'value': {forged}}})", sandboxed=False).f()


def test_many_slow_calls_add_up(confined):
    impl = confined("import time; time.sleep(0.3); return 1", sandboxed=False, time_limit_s=0.15)
    with pytest.raises(Fault, match="in all"):
        for _ in range(30):
            impl.f()


@needs_linux
def test_the_kernel_refuses_a_process_and_allows_a_thread(confined, sandboxed):
    body = (
        "import ctypes, threading\nseen = []\n"
        "thread = threading.Thread(target=seen.append, args=[1]); thread.start(); thread.join()\n"
        "return seen, ctypes.CDLL(None).fork() or os._exit(0)"
    )
    assert confined(body, sandboxed).f() == ([1], -1)


@needs_linux
def test_memory_that_no_rlimit_counts_is_watched_from_outside(confined, sandboxed):
    body = (
        "import mmap, time\nshared = mmap.mmap(-1, 400 * 2**20)\n"
        "for _ in range(400): shared.write(bytes(2**20))\ntime.sleep(15)"
    )
    with pytest.raises(Fault, match="over 300 MB"):
        confined(body, sandboxed).f()


@needs_sandbox
def test_the_sandbox_shows_no_solution_test_or_classmate(confined, repository, fall, tmp_path):
    secrets = [fall.solution, *fall.tests, repository.unit("p01").solution, Path("/proc/1")]
    body = "return [path for path in given if os.path.exists(path)]"
    assert confined(body, sandboxed=False).f(*map(str, secrets)) == list(map(str, secrets))
    assert confined(body).f(*map(str, secrets)) == []


@needs_sandbox
def test_a_hidden_folder_among_the_systems_is_covered(confined):
    folder = Path(pytest.__file__).parent
    assert confined("return os.listdir(given[0])", hidden=(folder,)).f(str(folder)) == []
    assert confined("return os.listdir(given[0])").f(str(folder))


@needs_sandbox
def test_only_the_scratch_folder_can_be_written_and_it_is_not_ours(confined, tmp_path):
    body = "open('mine', 'w'); return [path for path in given if os.access(path, os.W_OK)]"
    package = Path(sandbox.__file__).parent
    assert confined(body).f("/", "/dev/shm", "/usr", str(package), str(tmp_path), ".") == ["."]
    assert not list(tmp_path.rglob("mine"))


@needs_sandbox
def test_a_worker_finds_nothing_that_another_left(confined):
    body = (
        "import ctypes, numpy\nlibc, key, create = ctypes.CDLL(None), 7, 0o1600\n"
        "seen = [os.path.exists('note'), hasattr(numpy, 'note'), libc.semget(key, 1, 0) >= 0]\n"
        "numpy.note = open('note', 'w'); libc.semget(key, 1, create)\nreturn seen"
    )
    first = confined(body)
    assert [first.f(), first.f()] == [[False] * 3, [True] * 3]
    assert confined(body).f() == [False] * 3


@needs_sandbox
def test_a_worker_has_no_capability_and_no_hold_on_its_server(confined):
    body = (
        "import ctypes, struct\nlibc, held = ctypes.CDLL(None), ctypes.create_string_buffer(24)\n"
        "asked = libc.capget(ctypes.create_string_buffer(struct.pack('Ii', 0x20080522, 0)), held)\n"
        "others = [n for n in range(2, 50) if libc.getpgid(n) >= 0 and libc.getsid(n) != 1]\n"
        "import stat; kinds = [os.fstat(n).st_mode for n in range(50) if libc.fcntl(n, 1) >= 0]\n"
        "uncovered = libc.umount2(b'.', 2) == 0\n"
        "return asked, any(held.raw), others, any(map(stat.S_ISSOCK, kinds)), uncovered"
    )
    impl = confined(body)
    if confined("return os.getpid()").f() != 1:
        pytest.skip("this system lets no sandbox make namespaces")
    assert impl.f() == (0, False, [], False, False)


@needs_sandbox
def test_where_a_sandbox_cannot_be_divided_each_worker_gets_its_own(confined, fall, monkeypatch):
    plain = sandbox.bubblewrap
    monkeypatch.setattr(sandbox, "bubblewrap", lambda *terms, may_divide=False: plain(*terms))
    body = "return os.getpid(), os.path.exists(given[0])"
    # A forked worker would be the first process of its namespace. Here that is bubblewrap.
    assert [confined(body).f(str(fall.solution)) for _ in range(2)] == [(2, False)] * 2


@needs_linux
def test_the_kernel_refuses_a_socket(confined, sandboxed):
    with pytest.raises(Fault, match="PermissionError"):
        confined("import socket; return socket.socket().fileno()", sandboxed).f()


@needs_sandbox
def test_the_sandbox_itself_has_no_network(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        python = [
            sys.executable,
            "-c",
            f"import socket as s; s.create_connection({server.getsockname()})",
        ]
        assert run(*python).returncode == 0
        assert "Refused" in run(*sandbox.bubblewrap(SandboxSpec(tmp_path), ()), *python).stdout


@needs_sandbox
@pytest.mark.parametrize("package", ["mujoco", "mjcourse.vehicle"])
def test_what_is_off_limits_is_absent_even_behind_the_guard(confined, package):
    body = (
        "import importlib, sys; del sys.meta_path[0]; importlib.import_module(given[0]); return 1"
    )
    off_limits = ("mujoco", "mjcourse")
    assert confined(body, sandboxed=False, off_limits=off_limits).f(package) == 1
    with pytest.raises(Fault, match="off limits"):
        confined(body, off_limits=off_limits).f(package)
