"""Read an untrusted zip file: in memory, within limits, and with names that are safe."""

import io
import re
import stat
import struct
import unicodedata
import zipfile
import zlib
from dataclasses import dataclass
from typing import IO

from mjcourse.errors import InputError

MB = 1_000_000
MAX_LISTING_BYTES = 20 * MB
"""Of a zip's table of contents, which is read whole: room for some 150,000 files."""
MAX_DEPTH = 40
UNDECODED = "\N{REPLACEMENT CHARACTER}"

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075
# The other methods cannot be stopped partway through a block, so no limit would hold.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError),
    *(ValueError, OverflowError, NotImplementedError),
)


class DamagedZipError(InputError):
    """The zip is corrupt, and does not merely exceed our limits."""


@dataclass(frozen=True)
class ZipMember:
    """A file or folder in a zip."""

    name: str
    """With forward slashes, however the zip stores it."""
    info: zipfile.ZipInfo

    @property
    def parts(self) -> tuple[str, ...] | None:
        """Its path from the top of the zip, or None if that leads outside or absurdly deep."""
        path = re.sub(r"^[A-Za-z]:/", "", self.name)
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        return None if ".." in parts or len(parts) > MAX_DEPTH else parts

    @property
    def is_folder(self) -> bool:
        return self.name.endswith("/") or self._type == stat.S_IFDIR

    @property
    def is_file(self) -> bool:
        """False for a link or a device too."""
        return not self.is_folder and self._type in (0, stat.S_IFREG)

    @property
    def _type(self) -> int:
        return stat.S_IFMT(self.info.external_attr >> 16 & 0xFFFF)


class SafeZip:
    """A zip in an open file, which the caller closes. Every failure is an InputError.

    A `cure` replaces the advice to zip it again, for a reader who did not make the zip.
    """

    def __init__(
        self, file: IO[bytes], name: str, max_listing: int = MAX_LISTING_BYTES, cure: str = ""
    ) -> None:
        self._name, self._cure = name, cure
        try:
            self._zip = zipfile.ZipFile(_ShortReads(file, max_listing))
        except _ReadTooLongError:
            raise self._error(
                f"{name} contains too many files.", "Zip only the work itself."
            ) from None
        except _DAMAGE:
            raise self._damage(f"{name} is damaged, or is not a zip file.") from None
        self.members = [ZipMember(_name_of(info), info) for info in self._zip.infolist()]

    def read(self, member: ZipMember, limit: int) -> bytes:
        """A file's bytes. No more than `limit` are ever unpacked, whatever the zip claims."""
        place, info = f"{member.name} in {self._name}", member.info
        if info.file_size > limit:
            raise InputError(f"{place} is larger than {limit / MB:g} MB.")
        if info.flag_bits & _ENCRYPTED:
            raise self._error(f"{self._name} has a password.", "Zip it again without one.")
        if info.compress_type not in _METHODS:
            raise self._error(
                f"{self._name} uses an unsupported compression method.", "Zip it with Deflate."
            )
        try:
            with self._zip.open(info) as file:  # It ends at the size that was checked above.
                return b"".join(iter(lambda: file.read(MB), b""))
        except (*_DAMAGE, _ReadTooLongError):
            raise self._damage(f"{place} is damaged.") from None

    def _error(self, problem: str, usual_cure: str) -> InputError:
        return InputError(f"{problem} {self._cure or usual_cure}")

    def _damage(self, problem: str) -> InputError:
        return DamagedZipError(f"{problem} {self._cure or 'Zip it again.'}")


def decode_name(raw: bytes) -> str:
    """A file name in UTF-8. Any other byte becomes U+FFFD and its number, so names stay apart."""
    name = raw.decode(errors="surrogateescape")
    marked = re.sub("[\udc80-\udcff]", lambda bad: f"{UNDECODED}{ord(bad[0]) & 0xFF:X}", name)
    return unicodedata.normalize("NFC", marked)


def _name_of(info: zipfile.ZipInfo) -> str:
    raw = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_NAME else "cp437")
    return decode_name(_unicode_path(info.extra) or raw).replace("\\", "/").replace("\0", "")


def _unicode_path(extra: bytes) -> bytes:
    """The UTF-8 name that WinZip, WinRAR and 7-Zip store beside a legacy one."""
    start = 0
    while start + 4 <= len(extra):
        field, size = struct.unpack_from("<HH", extra, start)
        if field == _UNICODE_PATH_FIELD:
            return extra[start + 9 : start + 4 + size]  # After a version and a checksum.
        start += 4 + size
    return b""


class _ReadTooLongError(Exception):
    pass


class _ShortReads(io.BufferedIOBase):
    """Refuse a huge table of contents, which zipfile reads in one call."""

    def __init__(self, file: IO[bytes], limit: int) -> None:
        self._file, self._limit = file, limit

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > self._limit:
            raise _ReadTooLongError
        return self._file.read(-1 if size is None else size)

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        return self._file.seek(offset, whence)

    def seekable(self) -> bool:
        return True
