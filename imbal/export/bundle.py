"""What goes into a bundle, and its zip file."""

import json
import logging
import re
import shlex
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO

import yaml

from imbal.compare.record import scores_digest
from imbal.errors import InputError, listing
from imbal.experiment.versions import versions
from imbal.export.own_data import DataPlaces, own_datasets
from imbal.export.redaction import PathHider, description_without_values, note_without_values
from imbal.export.requirements import pinned, source_files
from imbal.results.folder import CELL_NAME, VIEW_NAME, as_csv, as_json, encoded, rows_of_csv, sha256_of
from imbal.results.record_file import content_of
from imbal.results.run import Run
from imbal.results.run_record import Origin, RunRecord
from imbal.system.output_files import OutputKind

MARK = b"imbal export"  # the archive's comment
UNSAFE_IN_A_NAME = re.compile(r"(^|/)\.{0,2}(/|$)|^[A-Za-z]:|[\\\x00-\x1f\ud800-\udfff]")
log = logging.getLogger(__name__)


def _has_the_mark(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return archive.comment == MARK


BUNDLE = OutputKind("bundle of imbal's", _has_the_mark, "Name another file with --output.")


@dataclass
class Bundle:
    """The files of a bundle by their names in it, and what it says of the user's own data."""

    with_data: bool
    with_predictions: bool
    files: dict[str, bytes | Path] = field(default_factory=dict)
    configs: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # the places of the user's data files
    has_withheld_rows: bool = False
    numbered_folders: dict[Path, str] = field(default_factory=dict)  # those in own-data/

    def add(self, name: str, content: bytes | Path) -> None:
        if UNSAFE_IN_A_NAME.search(name):
            raise InputError(f"{name!a} cannot be a name in a bundle. Rename it, and run the config again.")
        if self.files.setdefault(name, content) != content:
            raise InputError(
                f"two different files would be {name} in the bundle. Rename one, or export one experiment."
            )

    def write(self, file: BinaryIO) -> None:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.comment = MARK
            for name, content in self.files.items():
                if isinstance(content, Path):
                    archive.write(content, name)
                else:
                    archive.writestr(name, content)


def export(runs: Sequence[Run], output: Path, with_data: bool, with_predictions: bool = False) -> Bundle:
    """Write the bundle of these runs."""
    BUNDLE.check(output)
    bundle = Bundle(with_data, with_predictions or with_data)
    for run in runs:
        _RunPacker(run, bundle).pack()
    if any(run.record.versions.get("imbal's code") != versions()["imbal's code"] for run in runs):
        log.warning(
            "Another imbal computed these results. Run the config again first, or recomputed scores may differ."
        )
    for name, content in source_files().items():
        bundle.add(name, content)
    recorded = {name: version for run in runs for name, version in run.record.versions.items()}
    bundle.add("requirements.txt", pinned(recorded).encode())
    bundle.add("README.md", encoded(_readme(bundle, runs)))
    with BUNDLE.writing(output) as file:
        bundle.write(file)
    return bundle


class _RunPacker:
    """Adds one run to a bundle.

    The folder may be someone else's. So no file of it is copied unread, and none that lies outside it is read.
    """

    def __init__(self, run: Run, bundle: Bundle) -> None:
        if "/" in run.name:
            raise InputError(f"{run.name!a} cannot be a name in a bundle. Rename it, and run the config again.")
        self._run = run
        self._bundle = bundle
        self._folder = run.folder
        self._places = DataPlaces(run, bundle.numbered_folders)
        self._withheld = set() if bundle.with_data else own_datasets(run)  # data sets whose rows must not leave
        known = [Path.home(), Path.cwd(), self._places.config_folder.resolve(), run.folder.path.resolve()]
        self._paths = PathHider(self._places.moved_folders(), known)

    def pack(self) -> None:
        self._bundle.has_withheld_rows |= bool(self._withheld)
        config = self._add_config()
        self._add_record(config)
        scores = self._add_scores()
        self._add_comparison(scores)
        self._add_timings_and_cells()
        self._add_views()
        self._add_own_code()
        if config is not None:
            self._add_data()

    def _add_result(self, name: str, content: bytes) -> None:
        self._bundle.add(f"results/{self._run.name}/{name}", content)

    def _inside(self, file: Path) -> Path:
        if not file.resolve().is_relative_to(self._folder.path.resolve()):
            raise InputError(f"{file} is a link that leads out of its results folder. Remove it, or copy its file.")
        return file

    def _add_config(self) -> str | None:
        """Add the config and return its text, unless the run had none."""
        name = self._run.name
        if not self._run.record.config_text:
            log.warning("%s had Python objects in its config, so the bundle can print it but not compute it.", name)
            return None
        try:
            moved = self._places.in_config(self._run.record.config_text)
        except (yaml.YAMLError, TypeError) as error:
            raise InputError(f"the config in {self._folder.path / 'run.json'} is damaged. Run it again.") from error
        text = self._paths.in_text(moved)
        if text != moved:
            log.warning("The config of %s has an absolute path, of which the bundle has only the end.", name)
        self._bundle.add(f"{name}.yaml", encoded(text))
        self._bundle.configs.append(f"{name}.yaml")
        return text

    def _add_record(self, config: str | None) -> None:
        self._inside(self._folder.path / "run.json")
        datasets = [
            description_without_values(record) if record.name in self._withheld else record
            for record in self._run.record.datasets
        ]
        of_this_machine = {"config_folder": None, "origin": None, "own_code": None}
        redacted = self._run.record.model_copy(update={"datasets": datasets, **of_this_machine})
        record = RunRecord.model_validate(self._paths.in_json(redacted.as_data()))
        if config is not None:  # so that the unpacked folder belongs to the unpacked config
            origin = Origin(kind="config", source=f"../../{self._run.name}.yaml", digest="")
            record = record.model_copy(update={"config_text": config, "config_folder": "../..", "origin": origin})
        self._add_result("run.json", as_json(content_of(record)))

    def _add_scores(self) -> bytes:
        rows = rows_of_csv(self._inside(self._folder.path / "scores.csv").read_bytes())
        for row in rows:
            if row["dataset"] in self._withheld:
                row["note"] = note_without_values(row["note"])
        content = as_csv(rows[0], map(self._paths.in_row, rows))
        self._add_result("scores.csv", content)
        return content

    def _add_comparison(self, scores: bytes) -> None:
        """Add comparison.json, if it speaks of the folder's scores."""
        try:
            stored: Any = json.loads(self._inside(self._folder.path / "comparison.json").read_bytes())
            is_current = stored["scores_sha256"] == scores_digest(self._folder)
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return
        if is_current:
            comparison = self._paths.in_json(stored) | {"scores_sha256": sha256_of(scores)}
            self._add_result("comparison.json", as_json(comparison))

    def _add_timings_and_cells(self) -> None:
        """Add only the cells that the tables rest on, and not those of earlier configs."""
        timings = self._inside(self._folder.path / "timings.csv")
        if not timings.exists():
            return
        cells = self._run.timings  # which is checked against the plan
        rows = rows_of_csv(timings.read_bytes())
        self._add_result("timings.csv", as_csv(rows[0], map(self._paths.in_row, rows)))
        of_withheld = cells["dataset"].isin(self._withheld)
        withheld_keys = set(cells["key"][of_withheld])
        left_out = set(cells["key"][cells["dataset"].isin(self._without_predictions())])
        for key in cells["key"].unique():
            if key not in left_out:
                self._add_cell(key, is_withheld=key in withheld_keys)

    def _without_predictions(self) -> set[str]:
        """Name the data sets whose cells stay behind. Those hold each row's weight and cost, if it has its own."""
        if not self._bundle.with_predictions:
            return self._withheld
        names = {name for name in self._withheld if self._run.datasets[name].has_row_weights_or_costs}
        if names:
            mend = "To include them, add --with-data."
            log.warning(
                "The predictions of %s hold each row's weight or cost, so they are left out. %s",
                listing(sorted(names)),
                mend,
            )
        return names

    def _add_cell(self, key: str, is_withheld: bool) -> None:
        file = self._inside(self._folder.cell(key))
        outcome = self._folder.outcome(key) if CELL_NAME.fullmatch(file.name) else None
        if outcome is None:
            return
        if is_withheld:
            outcome = replace(outcome, note=note_without_values(outcome.note), view=None, arrays={})
        outcome = replace(outcome, note=self._paths.in_text(outcome.note), details=self._paths.in_json(outcome.details))
        self._add_result(f"cells/{file.name}", outcome.to_bytes())

    def _add_views(self) -> None:
        for name, record in self._run.datasets.items():
            file_name = f"{record.fingerprint}.npz"
            if name in self._withheld or not VIEW_NAME.fullmatch(file_name):
                continue
            self._inside(self._folder.view(record.fingerprint))
            view = self._folder.read_view(record.fingerprint)
            if view:
                self._add_result(f"views/{file_name}", view.to_bytes())

    def _add_own_code(self) -> None:
        """Add the modules that the run saved. If run.json does not list them, all count."""
        found = {file.relative_to(self._folder.code).as_posix(): file for file in self._folder.code.rglob("*.py")}
        listed = self._run.record.own_code
        for name in sorted(found if listed is None else listed):
            if name not in found:
                log.warning("%s is gone, so the bundle lacks it. Run the config again.", self._folder.code / name)
                continue
            content = self._inside(found[name]).read_bytes()
            if listed is not None and listed[name] != sha256_of(content):
                raise InputError(f"{found[name]} has changed since the run. Run the config again.")
            self._bundle.add(name, content)

    def _add_data(self) -> None:
        if not self._bundle.with_data:
            self._bundle.left_out += self._places.by_written_path.values()
            return
        for name, file in self._places.checked_files(absent=self._bundle.left_out).items():
            self._bundle.add(name, file.resolve())


def _readme(bundle: Bundle, runs: Sequence[Run]) -> str:
    parts = [
        f"# {listing(run.name for run in runs)}",
        "Install imbal, and the packages at the versions that computed these results, in a new environment:",
        "```sh\npip install -r requirements.txt\n```",
        "This prints the tables. It fits nothing, and needs no data:",
        "```sh\nimbal table results\n```",
    ]
    if bundle.configs:
        commands = "".join(f"imbal run {shlex.quote(name)} --out recomputed\n" for name in bundle.configs)
        parts.append("This computes every score again, into `recomputed/`, beside those in `results/`:")
        parts.append(f"```sh\n{commands}```")
        parts.append("It downloads public data sets. It runs any Python files in this folder.")
    if bundle.left_out:
        places = ", ".join(dict.fromkeys(bundle.left_out))
        parts.append(f"These data files are not included, and have to be put here first: {places}")
    if bundle.has_withheld_rows:
        of_rows = "each test row's class and scores" if bundle.with_predictions else "no row"
        parts.append(
            "Of data that is not public, the results hold counts, metrics, the names of classes and columns, "
            f"and {of_rows}."
        )
    return "\n\n".join(parts) + "\n"
