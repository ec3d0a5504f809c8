"""What code can and cannot do under the grader. Each attempt is aimed at this test's own things."""

import signal
import socket
import subprocess
import sys
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest

from mjcourse.grading import sandboxed
from mjcourse.grading.failures import Fault
from mjcourse.grading.rpc.client import RpcClient
from mjcourse.grading.rpc.source import Source
from mjcourse.grading.sandbox import detection, fork_client, visibility
from mjcourse.grading.sandbox.decorator import sandboxing_functions
from mjcourse.grading.sandbox.limits import SandboxSpec

WORKING = [kind for kind in ("bubblewrap", "landlock") if detection._find(kind).kind]
BEST = next(iter(WORKING), "")


def needs(kind):
    return pytest.mark.skipif(kind not in WORKING, reason=f"needs {kind}")


SANDBOXES = [pytest.param(kind, marks=needs(kind)) for kind in ("bubblewrap", "landlock")]
in_each_sandbox = pytest.mark.parametrize("kind", SANDBOXES)
also_in_none = pytest.mark.parametrize("kind", ["", *SANDBOXES])
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it")
# The pipe on which the child answers, which its code can reach like any other object.
LINE = "import gc; line = next(o for o in gc.get_objects() if type(o).__name__ == 'Channel')\n"
TRY_EACH = """
def works(attempt):
    try:
        return attempt() != -1
    except OSError:
        return False
return [name for name, attempt in attempts.items() if works(attempt)]
"""


@pytest.fixture
def confined(fall, tmp_path):
    """Connect to a module whose function `f` has this body. It ends the one before."""
    connections = []

    def confined(body, kind, off_limits=(), time_limit_s=5.0, **terms):
        if connections:
            connections.pop().close()
        root = tmp_path / "scratch"
        code = f"import os\ndef g(): return 1\ndef f(*given):\n{textwrap.indent(body, '    ')}"
        spec = SandboxSpec(root, memory_mb=300, kind=kind, **terms)
        unit, source = replace(fall, off_limits=off_limits), Source(root / "starter.py", code)
        connections.append(RpcClient(unit, source, "child", time_limit_s, spec))
        return connections[-1].impl

    yield confined
    for connection in connections:
        connection.close()


@also_in_none
def test_the_code_finds_its_files_and_none_of_our_variables(confined, kind, monkeypatch):
    monkeypatch.setenv("MJC_SEED", "secret")
    body = (
        "open('plot.txt', 'w').write('x')\n"
        "return open('a/b.csv').read(), os.listdir('models'), dict(os.environ)"
    )
    text, models, variables = confined(body, kind, files={"a/b.csv": b"1,2"}).f()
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
    impl = confined(body, BEST, time_limit_s=0.4 if kind == "timeout" else 5)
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
        confined(LINE + f"line.exchange({{'value': {forged}}})", "").f()


def test_many_slow_calls_add_up(confined):
    impl = confined("import time; time.sleep(0.3); return 1", "", time_limit_s=0.15)
    with pytest.raises(Fault, match="in total"):
        for _ in range(30):
            impl.f()


@needs_linux
@also_in_none
def test_the_kernel_refuses_a_process_and_allows_a_thread(confined, kind):
    body = (
        "import ctypes, threading\nseen = []\n"
        "thread = threading.Thread(target=seen.append, args=[1]); thread.start(); thread.join()\n"
        "return seen, ctypes.CDLL(None).fork() or os._exit(0)"
    )
    assert confined(body, kind).f() == ([1], -1)


@needs_linux
@also_in_none
def test_memory_that_no_rlimit_counts_is_watched_from_outside(confined, kind):
    body = (
        "import mmap, time\nshared = mmap.mmap(-1, 400 * 2**20)\n"
        "for _ in range(400): shared.write(bytes(2**20))\ntime.sleep(15)"
    )
    with pytest.raises(Fault, match="over 300 MB"):
        confined(body, kind).f()


@in_each_sandbox
def test_no_solution_test_or_other_process_can_be_read(confined, kind, repository, fall):
    secrets = [fall.mistakes, *fall.tests, repository.unit("p01").solution, "/proc/self/environ"]
    body = "attempts = {path: lambda path=path: open(path) for path in given}" + TRY_EACH
    assert confined(body, "").f(*map(str, secrets)) == list(map(str, secrets))
    assert confined(body, kind).f(*map(str, secrets)) == []


@in_each_sandbox
def test_a_hidden_folder_among_the_systems_is_covered(confined, kind):
    body = "attempts = {'read': lambda: open(given[0])}" + TRY_EACH
    assert confined(body, kind, hidden=(Path(pytest.__file__).parent,)).f(pytest.__file__) == []
    assert confined(body, kind).f(pytest.__file__) == ["read"]


@in_each_sandbox
def test_only_the_scratch_folder_can_be_changed(confined, kind, tmp_path):
    ours = tmp_path / "marks.csv"
    ours.write_text("7")
    before = ours.stat()
    body = """path = given[0]
os.chmod(path, 0), os.utime(path, (0, 0))
attempts = {
    "own": lambda: open("mine", "w"),
    "append": lambda: open(path, "a"),
    "beside": lambda: open(path + ".new", "w"),
    "truncate": lambda: os.truncate(path, 0),
    "open to truncate": lambda: os.open(path, os.O_RDONLY | os.O_TRUNC),
    "delete": lambda: os.unlink(path),
    "move": lambda: os.rename(path, "taken"),
    "link": lambda: os.link(path, "taken"),
    "own it": lambda: os.chown(path, 1, 1),
    "label": lambda: os.setxattr(path, "user.a", b"1"),
    "package": lambda: open(given[1], "a"),
}"""
    assert confined(body + TRY_EACH, kind).f(str(ours), visibility.__file__) == ["own"]
    after = ours.stat()
    assert (ours.read_text(), after.st_mode, after.st_mtime) == (
        "7",
        before.st_mode,
        before.st_mtime,
    )


@in_each_sandbox
def test_another_process_is_out_of_reach(confined, kind):
    body = """import ctypes, fcntl, resource
pid, libc = given[0], ctypes.CDLL(None)
attempts = {
    "kill": lambda: os.kill(pid, 15),
    "tgkill": lambda: libc.tgkill(pid, pid, 15),
    "sigqueue": lambda: libc.sigqueue(pid, 15, None),
    "pidfd": lambda: libc.syscall(434, pid, 0),  # Not every build of Python has pidfd_open.
    "owner": lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid),
    "limits": lambda: resource.prlimit(pid, resource.RLIMIT_CPU, (0, 0)),
    "priority": lambda: os.setpriority(os.PRIO_PROCESS, pid, 19),
    "semaphore": lambda: libc.semget(0, 1, 0o1600),
    "run": lambda: os.execv("/bin/true", ["true"]),
}"""
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert confined(body + TRY_EACH, kind).f(other.pid) == []
        other.kill()
    assert other.returncode == -signal.SIGKILL


@in_each_sandbox
def test_a_child_finds_nothing_that_another_left(confined, kind):
    body = (
        "import numpy\nseen = [os.path.exists('note'), hasattr(numpy, 'note')]\n"
        "numpy.note = open('note', 'w'); os.makedirs('shut', 0o500, exist_ok=True)\nreturn seen"
    )
    first = confined(body, kind)
    assert [first.f(), first.f()] == [[False] * 2, [True] * 2]
    assert confined(body, kind).f() == [False] * 2


@needs("landlock")
def test_the_scratch_folder_is_limited_where_it_lies_on_our_disk(confined):
    body = "import time\nfor n in range(9): open(str(n), 'w').truncate(31_000_000)\ntime.sleep(15)"
    with pytest.raises(Fault, match="too large files"):
        confined(body, "landlock").f()


@in_each_sandbox
def test_a_child_has_no_capability_and_no_hold_on_its_server(confined, kind):
    body = (
        "import ctypes, struct\nlibc, held = ctypes.CDLL(None), ctypes.create_string_buffer(24)\n"
        "asked = libc.capget(ctypes.create_string_buffer(struct.pack('Ii', 0x20080522, 0)), held)\n"
        "import stat; kinds = [os.fstat(n).st_mode for n in range(50) if libc.fcntl(n, 1) >= 0]\n"
        "return asked, any(held.raw), any(map(stat.S_ISSOCK, kinds)), libc.umount2(b'.', 2) == 0"
    )
    assert confined(body, kind).f() == (0, False, False, False)


@needs("bubblewrap")
def test_under_bubblewrap_a_child_sees_no_other_process_or_file(confined, fall):
    body = (
        "import ctypes\nlibc = ctypes.CDLL(None)\n"
        "others = [n for n in range(3, 50) if libc.getpgid(n) >= 0 and libc.getsid(n) != 1]\n"
        "return others, os.path.exists(given[0])"
    )
    assert confined(body, "bubblewrap").f(str(fall.solution)) == ([], False)


@needs("bubblewrap")
def test_where_a_sandbox_cannot_be_divided_each_child_gets_its_own(confined, fall, monkeypatch):
    plain = visibility.bubblewrap_command
    monkeypatch.setattr(fork_client, "bubblewrap_command", lambda *terms, may_divide: plain(*terms))
    body = "return os.getpid(), os.path.exists(given[0])"
    # A forked child would be the first process of its namespace. Here that is bubblewrap.
    assert [confined(body, "bubblewrap").f(str(fall.solution)) for _ in range(2)] == [
        (2, False)
    ] * 2


@needs_linux
@also_in_none
def test_the_kernel_refuses_a_socket(confined, kind, tmp_path_factory):
    body = """import socket
pair = socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)[0]
attempts = {
    "new": socket.socket,
    "send": lambda: pair.sendto(b"a", given[0]),
    "message": lambda: pair.sendmsg([b"a"], [], 0, given[0]),
    "connect": lambda: pair.connect(given[0]),
}"""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as ours:
        ours.bind(address := str(tmp_path_factory.mktemp("s") / "s"))
        assert confined(body + TRY_EACH, kind).f(address) == []


@needs("bubblewrap")
def test_bubblewrap_itself_has_no_network(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket as s; s.create_connection({server.getsockname()})"
        python = [sys.executable, "-c", code]
        assert run(*python).returncode == 0
        wrapped = [*visibility.bubblewrap_command(SandboxSpec(tmp_path), ()), *python]
        assert "Refused" in run(*wrapped).stdout


@needs("landlock")
@pytest.mark.parametrize("script", [None, "echo 'bwrap: Permission denied' >&2; exit 1"])
def test_landlock_serves_where_bubblewrap_is_absent_or_blocked(run, tmp_path, script):
    if script:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bwrap").chmod(0o755)
    code = f"from {detection.__name__} import find_sandbox; print(find_sandbox().kind)"
    assert run(sys.executable, "-c", code, PATH=str(tmp_path)).stdout == "landlock\n"


@in_each_sandbox
@pytest.mark.parametrize("package", ["mujoco", "mjcourse.vehicle"])
def test_what_is_off_limits_is_absent_even_behind_the_guard(confined, kind, package):
    body = (
        "import importlib, sys\n"
        "sys.meta_path[:] = [one for one in sys.meta_path if isinstance(one, type)]\n"
        "importlib.import_module(given[0]); return 1"
    )
    off_limits = ("mujoco", "mjcourse")
    assert confined(body, "", off_limits=off_limits).f(package) == 1
    with pytest.raises(Fault, match=r"off limits|Permission denied"):
        confined(body, kind, off_limits=off_limits).f(package)


@sandboxed
def compile_mjcf(xml):
    import mujoco

    try:
        return str(mujoco.MjModel.from_xml_string(xml).nbody)
    except ValueError as error:
        return str(error)


@in_each_sandbox
def test_a_sandboxed_function_cannot_include_a_file_of_ours(kind, fall, tmp_path):
    (tmp_path / "ours.xml").write_text("<mujoco><the_secret_words/></mujoco>")
    xml = f'<mujoco><include file="{tmp_path / "ours.xml"}"/></mujoco>'
    assert "the_secret_words" in compile_mjcf(xml)
    with sandboxing_functions(SandboxSpec(tmp_path / "scratch", kind=kind), fall, 5.0):
        assert compile_mjcf("<mujoco/>") == "1"
        assert "the_secret_words" not in compile_mjcf(xml)


@pytest.mark.parametrize("attribute", ['file="/a"', "meshdir = '../a'", 'file="&#47;a"'])
def test_xml_that_names_an_outside_file_never_reaches_a_test(confined, attribute):
    impl = confined("return {'models': [given[0]]}", BEST)
    assert impl.f('<mesh file="wheel.stl"/>')
    with pytest.raises(Fault, match="refers to a file"):
        impl.f(f"<mesh {attribute}/>")
