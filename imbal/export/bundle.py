"""What goes into a bundle, and its zip file."""

import io
import logging
import shlex
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from imbal.datasets.loading import expand, load_task
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.store import Store
from imbal.errors import InputError, listing
from imbal.experiment.versions import versions
from imbal.export.own_data import moved_into_bundle
from imbal.export.requirements import pinned, source_files
from imbal.outputs import write_atomically
from imbal.results.run import Run

MARK = b"imbal export"
RECORDS = ("run.json", "scores.csv", "timings.csv", "comparison.json")
log = logging.getLogger(__name__)


@dataclass
class Bundle:
    files: dict[str, bytes] = field(default_factory=dict)
    configs: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # the user's data files

    def add(self, name: str, content: bytes) -> None:
        if self.files.setdefault(name, content) != content:
            raise InputError(
                f"two different files would be {name} in the bundle. Rename one, or export one experiment."
            )


def export(runs: Sequence[Run], output: Path, with_data: bool) -> Bundle:
    _refuse_to_replace(output)
    bundle, recorded = Bundle(), {name: version for run in runs for name, version in run.record["versions"].items()}
    for run in runs:
        _add_results(bundle, run)
        _add_config(bundle, run, with_data)
    if any(run.record["versions"].get("imbal's code") != versions()["imbal's code"] for run in runs):
        log.warning(
            "Another imbal computed these results. Run the config again first, or recomputed scores may differ."
        )
    for name, content in source_files().items():
        bundle.add(name, content)
    bundle.add("requirements.txt", pinned(recorded).encode())
    bundle.add("README.md", _readme(bundle, runs).encode())
    output.parent.mkdir(parents=True, exist_ok=True)
    write_atomically({output: _zipped(bundle.files)})
    return bundle


def _refuse_to_replace(path: Path) -> None:
    if path.exists() and (path.is_dir() or path.stat().st_size):
        with suppress(zipfile.BadZipFile, IsADirectoryError), zipfile.ZipFile(path) as archive:
            if archive.comment == MARK:
                return
        raise InputError(f"{path} exists, and is no bundle of imbal's. Name another file with --output.")


def _add_results(bundle: Bundle, run: Run) -> None:
    """Only the cells that the tables rest on, and not those of earlier configs."""
    folder = run.folder
    cells = map(folder.cell, run.timings["key"]) if (folder.path / "timings.csv").exists() else ()
    views = (folder.view(about["fingerprint"]) for about in run.datasets.values())
    for file in (*(folder.path / name for name in RECORDS), *cells, *views):
        if file.is_file():
            bundle.add(f"results/{run.name}/{file.relative_to(folder.path).as_posix()}", file.read_bytes())
    for file in sorted(folder.code.rglob("*.py")):
        bundle.add(file.relative_to(folder.code).as_posix(), file.read_bytes())


def _add_config(bundle: Bundle, run: Run, with_data: bool) -> None:
    if not run.record.get("config_text"):
        log.warning("%s had Python objects in its config, so the bundle can print it but not compute it.", run.name)
        return
    folder = (
        (run.folder.path.resolve() / run.record["config_folder"]).resolve() if "config_folder" in run.record else Path()
    )
    moved = moved_into_bundle(run.record["config_text"], folder)
    bundle.add(f"{run.name}.yaml", moved.config.encode())
    bundle.configs.append(f"{run.name}.yaml")
    if not with_data:
        bundle.left_out += moved.places
        return
    _check_data(run, folder)
    for name, file in moved.files.items():
        bundle.add(name, file.read_bytes())


def _check_data(run: Run, folder: Path) -> None:
    """The files must be those that the scores came from."""
    own = [entry for entry in run.config["datasets"] if "path" in entry and not entry.get("optional")]
    for written in own:
        spec = DatasetSpec(**{key: value for key, value in written.items() if key in DatasetSpec.model_fields})
        for each in expand(spec, folder):
            found = load_task(each, folder, Store(folder, download=False), run.config["seed"]).fingerprint
            if found != run.datasets.get(each.label, {}).get("fingerprint"):
                raise InputError(f"{folder / str(each.path)} has changed since the run. Run the config again.")


def _readme(bundle: Bundle, runs: Sequence[Run]) -> str:
    commands = "".join(f"imbal run {shlex.quote(name)} --out recomputed\n" for name in bundle.configs)
    parts = [
        f"# {listing(run.name for run in runs)}",
        "Install imbal, and the packages at the versions that computed these results, in a new environment:",
        "```sh\npip install -r requirements.txt\n```",
        "This prints the tables. It fits nothing, and needs no data:",
        "```sh\nimbal table results\n```",
    ]
    if commands:
        parts += ["This computes every score again, into `recomputed/`, beside those in `results/`:"]
        parts += [f"```sh\n{commands}```", "It downloads public data sets. It runs any Python files in this folder."]
    if bundle.left_out:
        parts += [f"These data files are not included, and have to be put here first: {', '.join(bundle.left_out)}"]
    return "\n\n".join(parts) + "\n"


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = MARK
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
