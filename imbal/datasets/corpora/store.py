"""The data folder, and downloads into it."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from imbal.errors import InputError
from imbal.system.output_files import PARTIAL_PREFIX

if TYPE_CHECKING:
    from imbal.datasets.corpora.downloads import Progress


class MissingData(InputError):
    """A file is absent, and was not to be downloaded."""

    def __init__(self, message: str, can_download: bool = False) -> None:
        super().__init__(message)
        self.can_download = can_download


class DownloadFailed(InputError):
    """A file could not be downloaded. The error is the same for every data set that needs the file."""


class Remote(NamedTuple):
    """A file that can be downloaded."""

    path: str  # in the data folder
    url: str
    sha256: str | None = None
    check: Callable[[Path], object] | None = None  # where no hash is known: raises unless it reads whole
    mirrored: bool = True  # whether $IMBAL_MIRROR stands in for its host


@dataclass(frozen=True)
class Store:
    """The data folder. A file that is in it is used as it is, and never checked against a hash or replaced."""

    folder: Path
    download: bool = True
    progress: "Progress | None" = None
    _failed: dict[str, DownloadFailed] = field(default_factory=dict)  # data sets that share a file try it once
    _unreachable: dict[str, OSError] = field(default_factory=dict)  # by host, so that a suite waits for it once

    @classmethod
    def at(cls, folder: str | Path | None, **rest: Any) -> "Store":
        """The store in this folder, or else in $IMBAL_DATA, or else in ./data."""
        return cls(Path(folder or os.environ.get("IMBAL_DATA") or "data").expanduser(), **rest)

    def get(self, remote: Remote) -> Path:
        """The file's path in the folder, once it has been downloaded if it was absent."""
        path = self.folder / remote.path
        if not path.exists():
            if not self.download:
                raise MissingData(f"{remote.path} is not in the data folder", can_download=True)
            if remote.path in self._failed:
                raise self._failed[remote.path]
            self._download(remote, path)
        return path

    def _download(self, remote: Remote, path: Path) -> None:
        from imbal.datasets.corpora.downloads import reason_of  # requests takes long to import

        mirror = os.environ.get("IMBAL_MIRROR")
        url = f"{mirror.rstrip('/')}/{remote.path}" if mirror and remote.mirrored else remote.url
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=PARTIAL_PREFIX) as folder:
                staged = Path(folder, path.name)  # where it is written and checked, before it takes its place
                self._transfer(url, staged, partial(_check, remote))
                staged.replace(path)
        except Exception as error:  # whatever failed, be it network, disk or archive, the mend is the same
            message = f"could not download {url}: {reason_of(error)}.\nGet {remote.url} and save it as {path}"
            self._failed[remote.path] = DownloadFailed(message)
            raise self._failed[remote.path] from error

    def _transfer(self, url: str, path: Path, check: Callable[[Path], object]) -> None:
        from imbal.datasets.corpora.downloads import download, is_unreachable

        host = urlsplit(url).netloc
        if host in self._unreachable:
            raise self._unreachable[host]
        try:
            download(url, path, check, self.progress)
        except OSError as error:
            if is_unreachable(error):
                self._unreachable[host] = error
            raise


def _check(remote: Remote, path: Path) -> None:
    with path.open("rb") as file:
        if remote.sha256 and hashlib.file_digest(file, "sha256").hexdigest() != remote.sha256:
            raise ValueError(f"its SHA-256 is not {remote.sha256}")
    if remote.check:
        remote.check(path)
