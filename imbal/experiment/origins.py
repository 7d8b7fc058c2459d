"""Which experiment a results folder belongs to, so that no other replaces its scores unasked."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from imbal.config.shipped import shipped_configs
from imbal.errors import InputError
from imbal.experiment.plan import Plan
from imbal.foreign.fingerprints import short_hash
from imbal.results.folder import Folder, encoded
from imbal.results.ownership import origin_of_unfinished_run

DEMONSTRATION = "quickstart"  # its results give way to the copy that `imbal init` writes
CONFIG_OF_A_COMPARISON = re.compile(r"config(\.\d+)?\.yaml")


class Origin(NamedTuple):
    """Where an experiment comes from. That stays the same when its config or its data is edited."""

    kind: Literal["shipped", "config", "comparison", "python"]
    source: str = ""  # a shipped config's name, or the path of the config or the compared file from the results folder
    digest: str = ""  # of the config's text and the user's own data, by which a file that was moved is known

    @classmethod
    def of(cls, plan: Plan, folder: Folder, is_comparison: bool = False) -> "Origin":
        document = plan.config.document
        own_data = [planned.data.fingerprint for planned in plan.datasets if planned.entry.path]
        if is_comparison:
            compared = plan.datasets[0].entry.path
            if compared is None:
                return cls("python")
            return cls("comparison", _path_from(folder, compared), _digest("", own_data))
        if document.text is None:
            return cls("python")
        digest = _digest(document.text, own_data)
        file = Path(document.name).resolve()
        shipped = shipped_configs().get(file.stem)
        if shipped and shipped.resolve() == file:
            return cls("shipped", file.stem, digest)
        return cls("config", _path_from(folder, file), digest)

    @classmethod
    def stored(cls, fields: Any) -> "Origin | None":
        """The origin that a folder has stored, or None if it has none that can be read."""
        if isinstance(fields, dict) and all(isinstance(fields.get(name), str) for name in cls._fields):
            return cls._make(fields[name] for name in cls._fields)
        return None

    def described(self, folder: Folder) -> str:
        if self.kind == "python":
            return "a run from Python"
        if self.kind == "shipped":
            return f"the shipped config {self.source}"
        file = os.path.normpath(folder.path / self.source)
        return f"`imbal compare {file}`" if self.kind == "comparison" else file


def origin_after(new: Origin, plan: Plan, folder: Folder, record: Mapping[str, Any]) -> Origin:
    """The folder's origin once this run has begun. `record` is its run.json, which may be empty.

    Raises an InputError if the folder holds the results of another experiment.
    """
    earlier = Origin.stored(origin_of_unfinished_run(folder) or record.get("origin")) or _inferred(record, folder)
    if earlier is None:
        origin = new if _resembles(record, plan, folder) else None
    else:
        origin = _continued(earlier, new, folder)
    if origin:
        return origin
    owner = earlier.described(folder) if earlier else "another experiment"
    if new.kind == "comparison":
        mend = "Choose another --out, or remove that folder."
    else:
        mend = "Give this experiment another `name`, or choose another --out. To replace them, add --fresh."
    raise InputError(f"{folder.path} holds the results of {owner}. {mend}")


def _continued(earlier: Origin, new: Origin, folder: Folder) -> Origin | None:
    """The folder's origin from now on, or None if the new run is of another experiment than the earlier one."""
    if (earlier.kind, earlier.source) == (new.kind, new.source):
        return new
    if earlier.kind == "comparison" and new.kind == "config" and CONFIG_OF_A_COMPARISON.fullmatch(new.source):
        return earlier
    if (earlier.kind, earlier.source, new.kind) == ("shipped", DEMONSTRATION, "config"):
        return new
    is_moved = not (folder.path.resolve() / earlier.source).exists()
    is_copy_of_shipped = "shipped" in (earlier.kind, new.kind)
    if earlier.digest == new.digest and (is_moved or is_copy_of_shipped):
        return new
    return None


def _inferred(record: Mapping[str, Any], folder: Folder) -> Origin | None:
    """The origin of a folder whose run.json names none, if it is a comparison or a shipped config."""
    entries = record.get("config", {}).get("datasets") or [{}]
    if "path" in entries[0] and record.get("config_folder", ".") == "." and (folder.path / "config.yaml").is_file():
        return Origin("comparison", entries[0]["path"], _digest("", _fingerprints_in(record)))
    shipped = shipped_configs().get(folder.path.name)
    text = record.get("config_text") or ""
    if shipped and shipped.read_text("utf-8").splitlines() == text.splitlines():
        return Origin("shipped", shipped.stem, _digest(text, []))
    return None


def _resembles(record: Mapping[str, Any], plan: Plan, folder: Folder) -> bool:
    """Whether a run.json that names no origin may be of the plan's experiment, before an edit or a move."""
    document = plan.config.document
    fingerprints = [planned.data.fingerprint for planned in plan.datasets]
    if record.get("config_text") == document.as_text() and _fingerprints_in(record) == fingerprints:
        return True
    if "config_folder" in record:
        return record["config_folder"] == _path_from(folder, document.folder)
    names = {about.get("name") for about in record.get("datasets", [])}
    return not names or any(planned.name in names for planned in plan.datasets)


def _fingerprints_in(record: Mapping[str, Any]) -> list[str]:
    return [about.get("fingerprint") for about in record.get("datasets", [])]


def _path_from(folder: Folder, path: str | Path) -> str:
    """The path from the results folder, which stays true when a project is moved or cloned."""
    return Path(os.path.relpath(Path(path).expanduser().resolve(), folder.path.resolve())).as_posix()


def _digest(config_text: str, fingerprints: list[str]) -> str:
    return short_hash(encoded(repr((config_text.splitlines(), fingerprints))))
