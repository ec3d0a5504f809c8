"""What sandboxed code may use, and where it works."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

SandboxKind = Literal["bubblewrap", "landlock", ""]
"""Empty for none: the code then has the limits below, and the user's own permissions."""

DEFAULT_MEMORY_MB = 2048
MOST_THREADS = 256
MOST_OPEN_FILES = 256
LARGEST_FILE_BYTES = 32_000_000
SCRATCH_BYTES = 256_000_000
MOST_SCRATCH_FILES = 10_000
LONGEST_REPLY_BYTES = 16_000_000

# The time limit counts the processor's time, so that a busy machine fails nobody. These multiples
# of it are on the clock: they stop code that sleeps, and code that is slow in each of many calls.
CALL_CLOCK_FACTOR = 4
TEST_CLOCK_FACTOR = 24


@dataclass(frozen=True)
class SandboxSpec:
    """The terms on which one piece of work runs."""

    root: Path
    """A scratch folder, which stands for the top of the student's workspace. It is emptied."""
    files: dict[str, bytes] = field(default_factory=dict)
    """What the code finds there, by relative path."""
    memory_mb: int = DEFAULT_MEMORY_MB
    kind: SandboxKind = ""
    hidden: tuple[Path, ...] = ()
    """Folders to keep out of the sandbox, even if they lie among the system's."""
    user: str = ""
    """Without bubblewrap, the account that root hands the code to."""
