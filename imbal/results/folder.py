"""Writing an experiment's folder, so that no crash can leave half a file in it."""

import csv
import io
import json
import logging
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock, Timeout

from imbal.errors import InputError
from imbal.outputs import write_atomically
from imbal.results.cells import KEY_COLUMNS, SCORE_COLUMNS, Outcome, read_arrays

FORMAT_VERSION = 2
SECONDS_COLUMNS = ["fit_seconds", "predict_seconds", "sample_seconds"]
TIMING_COLUMNS = [*KEY_COLUMNS, "key", *SECONDS_COLUMNS]
log = logging.getLogger(__name__)


def read_run(path: Path) -> dict[str, Any]:
    try:
        run = json.loads(path.read_text("utf-8-sig"))
        if run["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path} has format {run['format_version']}, from a newer imbal. Upgrade imbal.")
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or not imbal's. Remove it, and run the config again.") from error
    return run


class Portrait(NamedTuple):
    """A sample of a data set in two dimensions, and the shares of the types of its minority rows."""

    points: np.ndarray
    y: np.ndarray
    types: np.ndarray | None = None  # format 1 had none

    @classmethod
    def read(cls, path: Path) -> "Portrait | None":
        """None if the file is absent or damaged."""
        arrays = read_arrays(path)
        if not {"points", "y"} <= arrays.keys() or arrays["points"].shape != (arrays["y"].size, 2):
            return None
        return cls(arrays["points"], arrays["y"], arrays.get("types"))


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def unfinished(self) -> Path:
        """This file exists from a run's start to its end."""
        return self.path / "unfinished"

    @property
    def failures(self) -> Path:
        return self.path / "failures.log"

    @property
    def code(self) -> Path:
        """The user's own modules, as they were when the run began."""
        return self.path / "own-code"

    def cell(self, key: str) -> Path:
        return self.path / "cells" / f"{key}.npz"

    def view(self, fingerprint: str) -> Path:
        return self.path / "views" / f"{fingerprint}.npz"

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the folder for one run. A second run waits, and then finds the first one's cells."""
        self._refuse_if_foreign()
        for part in ("cells", "views"):
            (self.path / part).mkdir(parents=True, exist_ok=True)
        with _waited_for(FileLock(self.path / ".lock"), self.path):
            if (self.path / "run.json").exists():
                read_run(self.path / "run.json")  # never overwrite what this version cannot read
            for stale in list(self.path.rglob(".partial-*")):
                stale.unlink()
            self.unfinished.touch()
            yield
            self.unfinished.unlink()

    def _refuse_if_foreign(self) -> None:
        is_own = (self.path / "run.json").exists() or (self.path / ".lock").exists() or self.unfinished.exists()
        written = [self.path / "scores.csv", self.path / "timings.csv", self.failures, self.code]
        for path in [] if is_own else written:
            if path.exists() and not (path.is_file() and path.read_bytes().startswith(",".join(KEY_COLUMNS).encode())):
                raise InputError(f"{path} exists, and imbal did not write it. Choose another name or --out.")

    def discard_cells(self) -> None:
        for cell in list(self.path.glob("cells/*.npz")):
            cell.unlink()

    def save_cell(self, key: str, outcome: Outcome) -> None:
        write_atomically({self.cell(key): outcome.to_bytes()})

    def save_view(self, fingerprint: str, portrait: Portrait) -> None:
        buffer = io.BytesIO()
        np.savez(buffer, **portrait._asdict())
        write_atomically({self.view(fingerprint): buffer.getvalue()})

    def save_code(self, sources: Mapping[str, bytes]) -> None:
        shutil.rmtree(self.code, ignore_errors=True)
        for name in sources:
            (self.code / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically({self.code / name: content for name, content in sources.items()})

    def save_failures(self, tracebacks: Sequence[str]) -> None:
        self.failures.unlink(missing_ok=True)
        if tracebacks:
            write_atomically({self.failures: _encoded("\n".join(tracebacks))})

    def save_run(self, record: dict[str, Any], rows: Sequence[dict[str, Any]]) -> None:
        about = json.dumps({"format_version": FORMAT_VERSION} | record, ensure_ascii=False, indent=1, default=repr)
        keys = [*KEY_COLUMNS, *record["conditions"]]
        further = [*record["metrics"], *(["confusion"] if any("confusion" in row for row in rows) else [])]
        write_atomically(
            {
                self.path / "timings.csv": _csv([*TIMING_COLUMNS, *keys], rows),
                self.path / "scores.csv": _csv([*SCORE_COLUMNS, *further, *keys], rows),
                self.path / "run.json": _encoded(about + "\n"),
            }
        )


@contextmanager
def _waited_for(lock: FileLock, folder: Path) -> Iterator[None]:
    try:
        lock.acquire(timeout=0.5)
    except Timeout:
        log.info("Another run is writing to %s. Waiting for it to end.", folder)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _csv(columns: list[str], rows: Sequence[dict[str, Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(columns)), extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return _encoded(text.getvalue())


def _encoded(text: str) -> bytes:
    """A file's name may hold bytes that are no UTF-8. In JSON, their escapes read back as they were."""
    return text.encode(errors="backslashreplace")
