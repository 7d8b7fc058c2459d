"""A results folder: where each of its files lies, and how it is read and written."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from imbal.results.outcomes import KEY_COLUMNS, SCORE_COLUMNS, TYPE_COUNTS, DatasetView, Outcome
from imbal.results.record_file import content_of
from imbal.results.run_record import RunRecord
from imbal.system.output_files import write_atomically

SECONDS_COLUMNS = ["fit_seconds", "predict_seconds", "sample_seconds"]
TIMING_COLUMNS = [*KEY_COLUMNS, "key", *SECONDS_COLUMNS, "members", "compiled_trees", "merged"]
CELL_NAME = re.compile(r"[0-9a-f]{32}\.npz")
VIEW_NAME = re.compile(r"[0-9a-f]{16}\.npz")


@dataclass(frozen=True)
class Folder:
    """The files of one experiment. Only a run that holds the folder may call the methods that change them."""

    path: Path

    @property
    def unfinished(self) -> Path:
        """The file that exists from a run's start to its end, and says which experiment that run is of."""
        return self.path / "unfinished"

    @property
    def record(self) -> Path:
        return self.path / "run.json"

    @property
    def failures(self) -> Path:
        return self.path / "failures.log"

    @property
    def code(self) -> Path:
        """The folder of the user's own modules, as they were when the run began."""
        return self.path / "own-code"

    def cell(self, key: str) -> Path:
        return self.path / "cells" / f"{key}.npz"

    def view(self, fingerprint: str) -> Path:
        return self.path / "views" / f"{fingerprint}.npz"

    def content(self, name: str) -> bytes | None:
        """The bytes of the file at this path from the folder, or None if there is none."""
        file = self.path / name
        return file.read_bytes() if file.is_file() else None

    def outcome(self, key: str) -> Outcome | None:
        """What a cell or a fitting came to, or None if its file is absent or damaged."""
        content = self.content(f"cells/{key}.npz")
        return Outcome.from_bytes(content) if content else None

    def read_view(self, fingerprint: str) -> DatasetView | None:
        """The data set's view, or None if its file is absent or damaged."""
        return DatasetView.from_bytes(self.content(f"views/{fingerprint}.npz") or b"")

    def in_memory(self, keys: Iterable[str]) -> "Folder":
        """The folder with a copy of its timings and of these cells, which no later run can change."""
        names = ["timings.csv", *(f"cells/{key}.npz" for key in set(keys))]
        return _FolderInMemory(self.path, {name: self.content(name) for name in names})

    def save_cell(self, key: str, outcome: Outcome) -> None:
        self._save_inner({self.cell(key): outcome.to_bytes()})

    def save_view(self, fingerprint: str, view: DatasetView) -> None:
        self._save_inner({self.view(fingerprint): view.to_bytes()})

    def discard_cells(self) -> None:
        """Delete the cells, and no other file that lies among them."""
        for file in list(self.path.glob("cells/*.npz")):
            if CELL_NAME.fullmatch(file.name) and self.outcome(file.stem):
                file.unlink()

    def save_code(self, sources: Mapping[str, bytes], earlier: Mapping[str, str]) -> dict[str, str]:
        """Save the user's modules in place of the earlier run's, and return the SHA-256 of each by its name."""
        for file in list(self.code.rglob("*.py")):
            name = file.relative_to(self.code).as_posix()
            if name in earlier and file.is_file() and earlier[name] == sha256_of(file.read_bytes()):
                file.unlink()
        self._save_inner({self.code / name: content for name, content in sources.items()})
        return {name: sha256_of(content) for name, content in sorted(sources.items())}

    def save_failures(self, tracebacks: Sequence[str]) -> None:
        if tracebacks:
            write_atomically({self.failures: encoded("\n".join(tracebacks))})
        else:
            self.failures.unlink(missing_ok=True)

    def save_run(self, record: RunRecord, rows: Sequence[Mapping[str, Any]]) -> None:
        """Write timings.csv, scores.csv and run.json."""
        keys = [*KEY_COLUMNS, *record.conditions]
        further = list(record.metrics)
        if any(row.get("confusion") for row in rows):
            further.append("confusion")
        files = {
            "timings.csv": as_csv([*TIMING_COLUMNS, *keys], rows),
            "scores.csv": as_csv([*SCORE_COLUMNS, *further, *keys, TYPE_COUNTS], rows),
            "run.json": as_json(content_of(record)),
        }
        write_atomically({self.path / name: content for name, content in files.items()})

    def _save_inner(self, files: Mapping[Path, bytes]) -> None:
        """Write files that nobody has checked. A link among them is replaced, since it could lead anywhere."""
        for file in files:
            if file.is_symlink():
                file.unlink()
        write_atomically(files)


@dataclass(frozen=True)
class _FolderInMemory(Folder):
    copies: Mapping[str, bytes | None] = field(repr=False, compare=False)

    def content(self, name: str) -> bytes | None:
        return self.copies[name] if name in self.copies else super().content(name)


def rows_of_csv(content: bytes) -> list[dict[str, str]]:
    """The rows of scores.csv or timings.csv, with each value as it is written."""
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def as_csv(columns: Iterable[str], rows: Iterable[Mapping[str, Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(columns)), extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return encoded(text.getvalue())


def as_json(content: Mapping[str, Any]) -> bytes:
    return encoded(json.dumps(content, ensure_ascii=False, indent=1, default=repr) + "\n")


def encoded(text: str) -> bytes:
    """The text as UTF-8. A file's name may hold bytes that are none: in JSON, their escapes read back as they were."""
    return text.encode(errors="backslashreplace")


def sha256_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
