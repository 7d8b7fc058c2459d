"""The data folder, and downloads into it."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from imbal.errors import InputError

SECONDS_TO_ANSWER = 30


class MissingData(InputError):
    """A file is absent, and was not to be downloaded."""

    def __init__(self, message: str, can_download: bool = False) -> None:
        super().__init__(message)
        self.can_download = can_download


class DownloadFailed(InputError):
    """The same for every data set that needs the file."""


class Remote(NamedTuple):
    path: str  # in the data folder
    url: str
    sha256: str | None = None
    check: Callable[[Path], object] | None = None  # where no hash is known: raises unless it reads whole


@dataclass(frozen=True)
class Store:
    """A file that is in the folder is used as it is. It is never checked against a hash, or replaced."""

    folder: Path
    download: bool = True
    progress: Callable[[str], Any] | None = None  # makes a progress bar of the kind that pooch takes
    _failed: dict[str, DownloadFailed] = field(default_factory=dict)  # data sets that share a file try it once

    @classmethod
    def at(cls, folder: str | Path | None, **rest: Any) -> "Store":
        return cls(Path(folder or os.environ.get("IMBAL_DATA") or "data").expanduser(), **rest)

    def get(self, remote: Remote) -> Path:
        path = self.folder / remote.path
        if not path.exists():
            if not self.download:
                raise MissingData(f"{remote.path} is not in the data folder", can_download=True)
            if remote.path in self._failed:
                raise self._failed[remote.path]
            self._download(remote, path)
        return path

    def _download(self, remote: Remote, path: Path) -> None:
        import pooch

        mirror = os.environ.get("IMBAL_MIRROR")
        url = f"{mirror.rstrip('/')}/{remote.path}" if mirror else remote.url
        bar = self.progress(path.name) if self.progress else None
        downloader = pooch.HTTPDownloader(
            progressbar=bar or False,
            timeout=SECONDS_TO_ANSWER,
            headers={"User-Agent": "Mozilla/5.0 (compatible; imbal)"},  # one host refuses Python's own
        )
        try:
            with staged(path) as partial:
                downloader(url, str(partial), None)
                if remote.sha256 and pooch.file_hash(str(partial)) != remote.sha256:
                    raise ValueError(f"its SHA-256 is not {remote.sha256}")
                if remote.check:
                    remote.check(partial)
        except Exception as error:  # whatever failed, be it network, disk or archive, the mend is the same
            message = f"could not download {url}: {_reason(error)}.\nGet {remote.url} and save it as {path}"
            self._failed[remote.path] = DownloadFailed(message)
            raise self._failed[remote.path] from error
        finally:
            if bar:
                bar.close()


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A place to write the file. It becomes `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        yield Path(folder, path.name)
        Path(folder, path.name).replace(path)


def _reason(error: Exception) -> str:
    import requests

    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "no connection"
    return "the transfer broke off" if isinstance(error, requests.exceptions.ChunkedEncodingError) else str(error)
