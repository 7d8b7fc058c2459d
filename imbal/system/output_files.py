"""The one way to write a file: whole or not at all, and never over a file that imbal did not write."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from imbal.errors import InputError

PARTIAL_PREFIX = ".partial-"  # a file has such a name until it is whole
PARTIAL_PATTERN = PARTIAL_PREFIX + "[0-9a-f]" * 32


@dataclass(frozen=True)
class OutputKind:
    """A kind of file that imbal writes. It may replace an earlier one of its kind, or an empty file, but no other."""

    name: str  # completes "PATH exists, and is no …"
    # Is given a regular file that is not empty, and an error counts as no. None is for a file that is the user's
    # once it is written, and is never replaced.
    recognises: Callable[[Path], bool] | None
    mend: str = "Name another file."

    def check(self, path: Path) -> None:
        """Raise an InputError unless this kind may be written to the path. Call it before the work."""
        with _refusal_if_unwritable(path, self.mend):
            if _is_device_or_pipe(path):
                return
            if path.is_dir():
                raise InputError(f"{path} is a folder. {self.mend}")
            if path.exists() and path.stat().st_size and not self.is_own(path):
                cause = f"exists, and is no {self.name}" if self.recognises else "exists already"
                raise InputError(f"{path} {cause}. {self.mend}")
            if path.exists() and not os.access(path, os.W_OK):
                raise InputError(f"{path} is read-only. {self.mend}")
            _try_to_write_in(path.resolve().parent)

    def is_own(self, path: Path) -> bool:
        """Whether the path holds a file of this kind."""
        try:
            return self.recognises is not None and path.is_file() and self.recognises(path)
        except Exception:  # other people's files fail a reader in every way
            return False

    @contextmanager
    def writing(self, path: Path) -> Iterator[BinaryIO]:
        """Check the path, and give a file to write to, which takes its place if the block ends without an error."""
        self.check(path)
        with atomic_file(path) as file:
            yield file

    def write(self, path: Path, content: bytes) -> None:
        with self.writing(path) as file:
            file.write(content)


def check_folder(path: Path, mend: str) -> None:
    """Raise an InputError unless files can be written in the folder, which need not exist yet."""
    with _refusal_if_unwritable(path, mend):
        _try_to_write_in(path.resolve())


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Give a file that takes the path's place if the block ends without an error. It checks nothing.

    Missing folders are made, a link is followed, and the mode of a file that is replaced stays.
    A device or a pipe, such as /dev/stdout, is written to as it is.
    """
    if _is_device_or_pipe(path):
        with path.open("wb") as device:
            yield device
        return
    target = path.resolve()
    partial = target.with_name(PARTIAL_PREFIX + uuid.uuid4().hex)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("xb") as file:
            if target.exists():  # before any content, which the mode may be there to hide
                shutil.copymode(target, partial)
            # Writers such as io.TextIOWrapper close the file that they are given, so they get a second handle.
            with open(file.fileno(), "wb", closefd=False) as handle:
                yield handle
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):  # a full disk names no file
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(files: Mapping[Path, bytes]) -> None:
    """Write files that belong together, in their order. None is replaced until all are written. It checks nothing."""
    with ExitStack() as stack:
        for path in reversed(list(files)):  # a stack closes its last entry first
            file = stack.enter_context(atomic_file(path))
            file.write(files[path])
            file.flush()


def _is_device_or_pipe(path: Path) -> bool:
    return path.exists() and not path.is_file() and not path.is_dir()


def _try_to_write_in(folder: Path) -> None:
    """Make and remove a file in the folder, or in the nearest one above it that exists."""
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    if not nearest.is_dir():
        raise NotADirectoryError(None, f"{nearest} is a file, and no folder")
    with tempfile.TemporaryFile(dir=nearest):
        pass


@contextmanager
def _refusal_if_unwritable(path: Path, mend: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}). {mend}") from error
    except RuntimeError as error:  # Path.resolve, before Python 3.13
        raise InputError(f"{path} cannot be written (its links lead in a circle). {mend}") from error
