"""The file of finished cases.

After the heading, each line is a CRC-32 and a JSON list: a case's key, status, reason and values.
Lines are only ever added, under a lock. A damaged one is passed over, and the last of a key holds.
"""

import contextlib
import errno
import fcntl
import json
import os
import stat
import zlib
from collections.abc import Iterator
from pathlib import Path

from .._errors import FileAccessError, FileFormatError
from .case import Outcome
from .messages import refusal

SIGNATURE = b"turnbuckle sweep "
_HEADING = SIGNATURE + b"1\n"


class Store:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path)
        self._lines: dict[str, bytes] = {}
        with self._access():
            if self._path.exists() and not stat.S_ISREG(self._path.stat().st_mode):
                raise self._foreign("this is not a file")
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self._path.open("a+b")
        try:
            with self._access(), self._locked():
                self._read()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        # Every line was flushed as it came, and any failure reported then.
        with contextlib.suppress(OSError), self._file:
            os.fsync(self._file.fileno())

    def find(self, key: str) -> Outcome | None:
        """What was saved under the key when the file was opened."""
        line = self._lines.get(key)
        return Outcome(*json.loads(line)[1:]) if line else None

    def add(self, key: str, outcome: Outcome) -> None:
        line = json.dumps([key, outcome.status, outcome.reason, outcome.values]).encode()
        with self._access(), self._locked():
            # A writer that was killed may have left its line unfinished.
            size = os.fstat(self._file.fileno()).st_size
            ended = os.pread(self._file.fileno(), 1, max(size - 1, 0)) == b"\n"
            self._file.write(b"%s%08x %s\n" % (b"" if ended else b"\n", zlib.crc32(line), line))
            self._file.flush()

    def _read(self) -> None:
        self._file.seek(0)
        heading = self._file.readline(64)
        if not heading:
            self._file.write(_HEADING)
            self._file.flush()
        elif not heading.startswith(SIGNATURE):
            raise self._foreign("this file is not a saved sweep")
        elif heading != _HEADING:
            raise self._foreign("this sweep was saved in another version of the format")
        for entry in self._file:
            check, _, line = entry.rstrip(b"\n").partition(b" ")
            if line.startswith(b'["') and check == b"%08x" % zlib.crc32(line):
                self._lines[line.split(b'"', 2)[1].decode()] = line

    def _foreign(self, problem: str) -> Exception:
        return refusal(self._path, problem, "Save the sweep under another name", FileFormatError)

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX)
        except OSError as error:
            # Some clusters' file systems have no locks. The checksums still hold there.
            if error.errno not in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP):
                raise
            yield
            return
        try:
            yield
        finally:
            fcntl.flock(self._file, fcntl.LOCK_UN)

    @contextlib.contextmanager
    def _access(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise refusal(
                self._path,
                f"the sweep cannot be saved: {error.strerror}",
                "Check the path, its permissions and the room on its disk",
                FileAccessError,
            ) from error
