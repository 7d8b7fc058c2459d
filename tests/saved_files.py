"""A small table, and ways to save and load it, for the tests of the file readers."""

from pathlib import Path
from types import SimpleNamespace

from helpers import frame

from imbal.datasets.corpora.store import Store
from imbal.datasets.file_options import FileOptions
from imbal.datasets.loading import load_task
from imbal.datasets.new_rows import cells_in_blocks, rows_in
from imbal.datasets.readers import read_file
from imbal.datasets.readers.file_cells import as_texts
from imbal.datasets.spec import DatasetSpec

CLEAN = frame().to_csv(index=False)
HEADER, *ROWS = CLEAN.splitlines()
FEATURES = frame().drop(columns="label").to_numpy().tolist()


def load(content=None, path="t.csv", **options):
    """The data set in a file, which is first written if its content is given."""
    if content is not None:
        Path(path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_task(DatasetSpec(path=str(path), **options), Path(), Store(Path()), seed=0)


def texts_in(path, **options):
    """A file's cells by column, as texts."""
    cells = read_file(Path(path), FileOptions(**options)).cells
    return {name: as_texts(cells[name]).to_pylist() for name in cells.column_names}


def new_rows(content, trained, path="new.csv"):
    """A file, as a model of the `trained` data set reads it."""
    if content is not None:
        Path(path).write_text(content)
    return read_new_rows(Path(path), trained.schema, FileOptions())


def read_new_rows(source, schema, options, keep=()):
    """The one block of a small table, with the `remarks` on finding it and the lines of its `empty_rows`."""
    [file_cells] = cells_in_blocks(source, schema, options, keep)
    rows = rows_in(file_cells, schema, options, keep)
    return SimpleNamespace(**rows._asdict(), remarks=file_cells.warnings, empty_rows=file_cells.empty_rows)


def with_cell(row, column, text):
    table = frame().astype(object)
    table.iloc[row, column] = text
    return table.to_csv(index=False)


def with_column(values):
    """The table with a first column, `extra`, of these values."""
    table = frame()
    table.insert(0, "extra", values)
    return table.to_csv(index=False)
