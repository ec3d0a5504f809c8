"""Repack a tar file as a zip in memory, so that one reader and one set of limits serve both."""

import gzip
import io
import stat
import tarfile
import zipfile
import zlib
from itertools import islice
from typing import IO

from mjcourse.classroom.safe_zip import MB
from mjcourse.errors import InputError

TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz")
MAX_TAR_BYTES = 50 * MB
_MAX_MEMBERS = 20_000


def tar_as_zip(file: IO[bytes], name: str) -> IO[bytes]:
    """Links and devices stay links, which are never followed."""
    too_large = InputError(f"{name} unpacks to over {MAX_TAR_BYTES // MB} MB, or too many files.")
    repacked = io.BytesIO()
    try:
        source = file if name.lower().endswith(".tar") else gzip.GzipFile(fileobj=file)
        if len(data := source.read(MAX_TAR_BYTES + 1)) > MAX_TAR_BYTES:
            raise too_large
        with (
            tarfile.open(fileobj=io.BytesIO(data), mode="r:", errors="replace") as tar,
            zipfile.ZipFile(repacked, "w") as archive,
        ):
            members = list(islice(tar, _MAX_MEMBERS + 1))
            if members[_MAX_MEMBERS:] or sum(abs(one.size) for one in members) > MAX_TAR_BYTES:
                raise too_large
            for member in {one.name: one for one in members if not one.isdir()}.values():
                info = zipfile.ZipInfo(member.name)
                info.external_attr = (stat.S_IFREG if member.isfile() else stat.S_IFLNK) << 16
                content = tar.extractfile(member) if member.isfile() else None
                archive.writestr(info, content.read() if content else b"")
    except InputError:
        raise
    except (tarfile.TarError, zlib.error, OSError, EOFError, ValueError, RecursionError):
        raise InputError(f"{name} cannot be unpacked. Submit a .zip file.") from None
    return repacked
