"""Writing an experiment's folder, so that no crash can leave half a file in it."""

import csv
import io
import json
import logging
import os
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from imbal.errors import InputError
from imbal.results.cells import KEY_COLUMNS, SCORE_COLUMNS, Outcome

FORMAT_VERSION = 1
TIMING_COLUMNS = [*KEY_COLUMNS, "key", "fit_seconds", "predict_seconds"]
log = logging.getLogger(__name__)


def write_atomically(files: Mapping[Path, bytes]) -> None:
    """None of the files is replaced until all of them are on the disk."""
    partial = {path: path.with_name(f".partial-{uuid.uuid4().hex}") for path in files}
    try:
        for path, content in files.items():
            with partial[path].open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for path in files:
            partial[path].replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        for leftover in partial.values():
            leftover.unlink(missing_ok=True)


def read_run(path: Path) -> dict[str, Any]:
    try:
        run = json.loads(path.read_text("utf-8-sig"))
        if run["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path} has format {run['format_version']}, from a newer imbal. Upgrade imbal.")
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or not imbal's. Remove it, and run the config again.") from error
    return run


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def unfinished(self) -> Path:
        """This file exists from a run's start to its end."""
        return self.path / "unfinished"

    def cell(self, key: str) -> Path:
        return self.path / "cells" / f"{key}.npz"

    def view(self, fingerprint: str) -> Path:
        return self.path / "views" / f"{fingerprint}.npz"

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the folder for one run. A second run waits, and then finds the first one's cells."""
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

    def discard_cells(self) -> None:
        for cell in list(self.path.glob("cells/*.npz")):
            cell.unlink()

    def save_cell(self, key: str, outcome: Outcome) -> None:
        write_atomically({self.cell(key): outcome.to_bytes()})

    def save_view(self, fingerprint: str, points: np.ndarray, y: np.ndarray) -> None:
        buffer = io.BytesIO()
        np.savez(buffer, points=points, y=y)
        write_atomically({self.view(fingerprint): buffer.getvalue()})

    def save_run(self, run: dict[str, Any], rows: Sequence[dict[str, Any]]) -> None:
        about = json.dumps({"format_version": FORMAT_VERSION} | run, ensure_ascii=False, indent=1, default=repr)
        write_atomically(
            {
                self.path / "timings.csv": _csv(TIMING_COLUMNS, rows),
                self.path / "scores.csv": _csv(SCORE_COLUMNS, rows),
                self.path / "run.json": (about + "\n").encode(),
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
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()
