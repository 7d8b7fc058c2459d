"""Whether a results folder is imbal's to write in, and the lock that lets one run at a time do so."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from imbal.errors import InputError
from imbal.results.folder import CELL_NAME, VIEW_NAME, Folder
from imbal.results.outcomes import KEY_COLUMNS
from imbal.results.record_file import read_provenance
from imbal.results.run_record import Origin, Provenance
from imbal.system.output_files import PARTIAL_PATTERN, OutputKind, check_folder

MEND = "Choose another name or --out."
LOCK_NAME = ".lock"
RECORD_KEYS = {"config", "config_text", "datasets", "not_run", "versions", "bootstrap"}  # in every format
FEWEST_RECORD_KEYS = 4  # a run.json that has lost a part is still imbal's
log = logging.getLogger(__name__)


def _opening_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(10_000)


def _json_in(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _is_a_table(path: Path) -> bool:
    return _opening_of(path).startswith(",".join(KEY_COLUMNS).encode())


def _is_a_log_of_failures(path: Path) -> bool:
    return re.match(rb"dataset .*?, method .*?, repeat \d+, fold \d+", _opening_of(path), re.DOTALL) is not None


RECORD = OutputKind("record of a run", lambda path: len(RECORD_KEYS & _json_in(path).keys()) >= FEWEST_RECORD_KEYS)
TABLE = OutputKind("table of cells", _is_a_table)
UNFINISHED = OutputKind("mark of a run", lambda path: _json_in(path).keys() == {"imbal_run_of"})
KINDS_BY_NAME = {
    "run.json": RECORD,
    "scores.csv": TABLE,
    "timings.csv": TABLE,
    "unfinished": UNFINISHED,
    "failures.log": OutputKind("log of failures", _is_a_log_of_failures),
    "comparison.json": OutputKind("comparison", lambda path: {"aim", "scores_sha256"} <= _json_in(path).keys()),
}
MENDED_BY_A_RUN = ("scores.csv", "timings.csv", "comparison.json")  # if they are damaged


def check_ownership(folder: Folder) -> None:
    """Raise an InputError if the folder cannot be written, or if a run would change someone else's file in it."""
    check_folder(folder.path, MEND)
    read_provenance(folder.record)  # never overwrite what this version cannot read
    is_own = _was_written_by_imbal(folder)
    foreign = next(chain(_foreign_files(folder, is_own), _foreign_inner_paths(folder, is_own)), None)
    if foreign:
        raise InputError(f"{foreign} exists, and imbal did not write it. {MEND}")


def _foreign_files(folder: Folder, is_own: bool) -> Iterator[Path]:
    """The files that have a name which a run uses, and are not imbal's. Files of other names are never touched."""
    for name, kind in KINDS_BY_NAME.items():
        path = folder.path / name
        if not (path.exists() or path.is_symlink()) or kind.is_own(path):
            continue
        is_plain_file = path.is_file() and not path.is_symlink()
        if not (is_own and is_plain_file and (name in MENDED_BY_A_RUN or path.stat().st_size == 0)):
            yield path
    if (folder.path / LOCK_NAME).is_symlink():
        yield folder.path / LOCK_NAME


def _foreign_inner_paths(folder: Folder, is_own: bool) -> Iterator[Path]:
    """What stands in the way of the inner folders. In a folder of imbal's, other files may lie among the cells."""
    yield from (path for path in (folder.code, *folder.code.rglob("*")) if path.is_symlink() and path.is_dir())
    for name, own_names in (("cells", CELL_NAME), ("views", VIEW_NAME), (folder.code.name, None)):
        path = folder.path / name
        if path.exists() and not path.is_dir():
            yield path
        elif not is_own:
            files = (file for file in path.glob("*") if not file.name.startswith("."))
            yield from (file for file in files if not (own_names and own_names.fullmatch(file.name)))


def _was_written_by_imbal(folder: Folder) -> bool:
    if any(KINDS_BY_NAME[name].is_own(folder.path / name) for name in ("run.json", "unfinished", "scores.csv")):
        return True
    # A first run that was stopped left an empty mark, before marks named their experiment.
    return folder.unfinished.is_file() and not folder.unfinished.stat().st_size and (folder.path / LOCK_NAME).exists()


@contextmanager
def locked(folder: Folder) -> Iterator[None]:
    """Hold the folder's lock. A second run waits, and then finds the first one's cells."""
    folder.path.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.path / LOCK_NAME)
    try:
        lock.acquire(timeout=0.5)
    except Timeout:
        log.info("Another run is writing to %s. Waiting for it to end.", folder.path)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def origin_of_unfinished_run(folder: Folder) -> Origin | None:
    """What `marked_unfinished` was given by a run that has not ended, or None."""
    if not UNFINISHED.is_own(folder.unfinished):
        return None
    return Provenance(origin=_json_in(folder.unfinished)["imbal_run_of"]).origin


@contextmanager
def marked_unfinished(folder: Folder, origin: Origin) -> Iterator[None]:
    """Mark a locked folder as this experiment's and as unfinished. The mark stays if the block does not end well."""
    UNFINISHED.write(folder.unfinished, json.dumps({"imbal_run_of": origin.as_data()}).encode())
    for place in ("", "cells/", "views/", f"{folder.code.name}/**/"):
        for leftover in list(folder.path.glob(place + PARTIAL_PATTERN)):
            leftover.unlink()
    yield
    folder.unfinished.unlink()
