"""A user's data files: which ones a run read, and where they go in a bundle."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

import yaml
from pydantic import ValidationError

from imbal.config.document import items_of, values_by_key
from imbal.datasets.corpora.named_sets import members
from imbal.datasets.corpora.store import MissingData, Store
from imbal.datasets.delays import with_delay
from imbal.datasets.loading import expand, load_task
from imbal.datasets.readers import files_read
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.synthetic_settings import SyntheticSettings
from imbal.errors import InputError
from imbal.results.run import Run

FOLDER = "own-data"
NAMING_KEYS = ("use", "openml", "name", "without", *SyntheticSettings._fields)
PATH_KEYS = ("path", "test", "source", "noise", "fold_files")


def own_datasets(run: Run) -> set[str]:
    """The names of the data sets that are the user's own: all but those of the catalogue and of OpenML."""
    public: set[str] = set()
    for entry in run.config.datasets:
        if "use" in entry or "openml" in entry:
            naming = {key: value for key, value in entry.items() if key in NAMING_KEYS}
            public.update(member.label for member in members(_spec_of(naming, run)))
    return run.datasets.keys() - public


def config_folder_of(run: Run) -> Path:
    """The folder at which the paths of the run's config start."""
    if run.record.config_folder is None:
        return Path()
    return (run.folder.path.resolve() / run.record.config_folder).resolve()


def unchanged_spec(run: Run, dataset: str) -> DatasetSpec | None:
    """The entry of a data set that was read from files, which must still hold its rows. None for any other."""
    specs = []
    for entry in run.config.datasets:
        if "path" in entry:
            with suppress(MissingData):  # a pattern that matches nothing any more
                specs += expand(_spec_of(entry, run), config_folder_of(run))
    for spec in specs:
        if spec.label == dataset:
            _check_unchanged(run, spec)
            return spec
    return None


def _check_unchanged(run: Run, spec: DatasetSpec) -> None:
    """Raise an InputError unless the entry's files give the very rows that the scores came from."""
    folder = config_folder_of(run)
    file = folder / str(spec.path)
    if spec.label not in run.datasets:
        raise InputError(f"{file} was not read by the run of {run.name}. Run the config again.")
    record = run.datasets[spec.label]
    protocol = record.protocol.as_data()
    data = load_task(spec, folder, Store(folder, download=False), run.config.seed, protocol.get("copies", "together"))
    if with_delay(data, spec, protocol.get("delay", 0)).fingerprint != record.fingerprint:
        raise InputError(f"{file} has changed since the run. Run the config again.")


class DataPlaces:
    """The places in a bundle of the data files that a run's config names.

    A path that stays inside the config's folder is kept. Each other folder gets a number in own-data/.
    """

    def __init__(self, run: Run, numbered_folders: dict[Path, str]) -> None:
        """`numbered_folders` is shared by the runs of a bundle, and is added to."""
        self._run = run
        self._numbered_folders = numbered_folders
        self._entries = [entry for entry in run.config.datasets if "path" in entry]
        self.config_folder = config_folder_of(run)
        self.by_written_path = {path: self._place(path) for entry in self._entries for path in _written_paths(entry)}

    def moved_folders(self) -> dict[str, str]:
        """The new name of each folder that is moved. A data set's name may start with the old one."""
        bases = (self._base_of(written) for written in self.by_written_path)
        return {base.as_posix(): self._home_of(base) for base in bases if _leads_out(base)}

    def in_config(self, text: str) -> str:
        """The config with paths that start in the bundle. All else stays as it was written."""
        last_first = sorted(set(_path_nodes(text)), key=lambda node: -node.start_mark.index)
        for node in last_first:
            if _leads_out(Path(node.value).expanduser()):
                end = node.end_mark.index
                start = end - len(_without_anchor(text[node.start_mark.index : end]))
                text = text[:start] + json.dumps(self._place(node.value), ensure_ascii=False) + text[end:]
        return text

    def checked_files(self, absent: list[str]) -> dict[str, Path]:
        """The files that the run read, by their places. Those of an optional data set may be added to `absent`.

        Raises an InputError unless they give the very rows that the scores came from.
        """
        files: dict[str, Path] = {}
        for entry in self._entries:
            try:
                files |= dict(self._checked_files_of(entry))
            except MissingData:
                if not entry.get("optional"):
                    raise
                absent += map(self._place, _written_paths(entry))
        return files

    def _checked_files_of(self, entry: Mapping[str, Any]) -> Iterator[tuple[str, Path]]:
        pattern = _spec_of(entry, self._run)
        for spec in expand(pattern, self.config_folder):
            if spec.optional and spec.label not in self._run.datasets:
                raise MissingData(f"{spec.label} was not run")
            _check_unchanged(self._run, spec)
            for written in spec.paths_read:
                is_match = written not in self.by_written_path
                base = self._base_of(str(pattern.path) if is_match else written)
                path = Path(written).expanduser()
                place = PurePosixPath(self._place(written))
                if path.is_relative_to(base):
                    place = PurePosixPath(self._home_of(base), path.relative_to(base).as_posix())
                source = self.config_folder / path
                for file in files_read(source, spec):
                    yield str(place / file.relative_to(source).as_posix()), file

    def _place(self, written: str) -> str:
        base = self._base_of(written)
        rest = Path(written).expanduser().relative_to(base)
        return str(PurePosixPath(self._home_of(base), rest.as_posix()))

    def _base_of(self, written: str) -> Path:
        """The folder that a file is in, or that a pattern starts in."""
        path = Path(written).expanduser()
        base = path.parent
        while not (self.config_folder / path).exists() and re.search(r"[*?[]", str(base)):
            base = base.parent
        return base

    def _home_of(self, base: Path) -> str:
        if not _leads_out(base):
            return base.as_posix()
        number = len(self._numbered_folders) + 1
        return self._numbered_folders.setdefault((self.config_folder / base).resolve(), f"{FOLDER}/{number}")


def _spec_of(entry: Mapping[str, Any], run: Run) -> DatasetSpec:
    try:
        return DatasetSpec(**{key: value for key, value in entry.items() if key in DatasetSpec.model_fields})
    except ValidationError as error:
        raise InputError(f"{run.folder.path / 'run.json'} has a damaged data set. Run its config again.") from error


def _leads_out(path: Path) -> bool:
    return path.is_absolute() or ".." in path.parts


def _written_paths(entry: Mapping[str, Any]) -> Iterator[str]:
    for key in PATH_KEYS:
        value = entry.get(key) or []
        yield from [value] if isinstance(value, str) else value


def _path_nodes(config: str) -> Iterator[yaml.Node]:
    for entry in items_of(values_by_key(yaml.compose(config, yaml.SafeLoader)).get("datasets")):
        values = values_by_key(entry)
        if "path" in values:  # without one, source and noise name newsgroups
            yield from (node for key in PATH_KEYS for node in items_of(values.get(key)) if node.value)


def _without_anchor(scalar: str) -> str:
    """A scalar's text after its anchor, which has to stay, since other places may refer to it."""
    return re.sub(r"^&\S+\s+", "", scalar)
