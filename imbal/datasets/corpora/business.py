"""Twelve public tables as their users get them, with categories, gaps, dates and texts."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import yaml

from imbal.datasets.assembling import assemble
from imbal.datasets.corpora.keel import GITHUB
from imbal.datasets.corpora.store import Remote, Store
from imbal.datasets.dataset import Dataset
from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers import read_file
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.spec import DatasetSpec


class BusinessTable(NamedTuple):
    summary: str
    file: str
    commit: str  # owner/repository/hash
    path: str  # in the repository
    sha256: str
    keys: dict[str, Any]  # as a user would write them for the file
    member: str | None = None  # of an archive that holds several files

    @property
    def remote(self) -> Remote:
        return Remote(f"business/{self.file}", f"{GITHUB}/{self.commit}/{quote(self.path)}", self.sha256)


_LISTED = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())
TABLES = {f"business/{name}": BusinessTable(**facts) for name, facts in _LISTED.items()}


def load(store: Store, spec: DatasetSpec) -> Dataset:
    """Read the table's file as a user's own would be read, with the keys that it needs."""
    table = TABLES[str(spec.use)]
    own = DatasetSpec(path=table.file, **table.keys)
    reading = spec.model_copy(update={key: getattr(own, key) for key in table.keys})
    data = assemble([read_table(table, store, reading)], reading)
    return replace(data, positive=tuple(own.positive))


def read_table(table: BusinessTable, store: Store, options: FileOptions) -> FileCells:
    """Warnings are kept in the results, so they name the file without the data folder."""
    return read_file(store.get(table.remote), options, table.member, name=table.file)
