"""Which experiment a results folder belongs to, so that no other replaces its scores unasked."""

import os
import re
from pathlib import Path

from imbal.config.shipped import shipped_configs
from imbal.errors import InputError
from imbal.experiment.planning.plan import Plan
from imbal.foreign.fingerprints import short_hash
from imbal.results.folder import Folder, encoded
from imbal.results.ownership import origin_of_unfinished_run
from imbal.results.run_record import Origin, Provenance

DEMONSTRATION = "quickstart"  # its results give way to the copy that `imbal init` writes
FROM_PYTHON = Origin(kind="python", source="", digest="")
CONFIG_OF_A_COMPARISON = re.compile(r"config(\.\d+)?\.yaml")


def origin_of(plan: Plan, folder: Folder, is_comparison: bool) -> Origin:
    """Say where a plan's experiment comes from, as seen from its results folder."""
    document = plan.config.document
    own_data = [planned.data.fingerprint for planned in plan.datasets if planned.entry.path]
    if is_comparison:
        compared = plan.datasets[0].entry.path
        if compared is None:
            return FROM_PYTHON
        return Origin(kind="comparison", source=path_from(folder, compared), digest=_digest("", own_data))
    if document.text is None:
        return FROM_PYTHON
    digest = _digest(document.text, own_data)
    file = Path(document.name).resolve()
    shipped = shipped_configs().get(file.stem)
    if shipped and shipped.resolve() == file:
        return Origin(kind="shipped", source=file.stem, digest=digest)
    return Origin(kind="config", source=path_from(folder, file), digest=digest)


def origin_after(new: Origin, plan: Plan, folder: Folder, record: Provenance) -> Origin:
    """Return the folder's origin once this run has begun. `record` is of its run.json, and may be empty.

    Raises an InputError if the folder holds the results of another experiment.
    """
    earlier = origin_of_unfinished_run(folder) or record.origin or _inferred(record, folder)
    if earlier is None:
        origin = new if _resembles(record, plan, folder) else None
    else:
        origin = _continued(earlier, new, folder)
    if origin:
        return origin
    owner = _described(earlier, folder) if earlier else "another experiment"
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


def _described(origin: Origin, folder: Folder) -> str:
    if origin.kind == "python":
        return "a run from Python"
    if origin.kind == "shipped":
        return f"the shipped config {origin.source}"
    file = os.path.normpath(folder.path / origin.source)
    return f"`imbal compare {file}`" if origin.kind == "comparison" else file


def _inferred(record: Provenance, folder: Folder) -> Origin | None:
    """The origin of a folder whose run.json names none, if it is a comparison or a shipped config."""
    holds_its_config = record.config_folder in (None, ".") and (folder.path / "config.yaml").is_file()
    if record.first_data_path and holds_its_config:
        return Origin(kind="comparison", source=record.first_data_path, digest=_digest("", record.fingerprints))
    shipped = shipped_configs().get(folder.path.name)
    text = record.config_text or ""
    if shipped and shipped.read_text("utf-8").splitlines() == text.splitlines():
        return Origin(kind="shipped", source=shipped.stem, digest=_digest(text, []))
    return None


def _resembles(record: Provenance, plan: Plan, folder: Folder) -> bool:
    """Whether a run.json that names no origin may be of the plan's experiment, before an edit or a move."""
    document = plan.config.document
    fingerprints = [planned.data.fingerprint for planned in plan.datasets]
    if record.config_text == document.as_text() and record.fingerprints == fingerprints:
        return True
    if record.config_folder is not None:
        return record.config_folder == path_from(folder, document.folder)
    names = {dataset.name for dataset in record.datasets}
    return not names or any(planned.name in names for planned in plan.datasets)


def path_from(folder: Folder, path: str | Path) -> str:
    """The path from the results folder, which stays true when a project is moved or cloned."""
    return Path(os.path.relpath(Path(path).expanduser().resolve(), folder.path.resolve())).as_posix()


def _digest(config_text: str, fingerprints: list[str]) -> str:
    return short_hash(encoded(repr((config_text.splitlines(), fingerprints))))
