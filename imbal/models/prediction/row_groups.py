"""The groups into which a column parts the rows of a file that is read in blocks: its values or, of dates, its days."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbal.datasets.file_options import FileOptions
from imbal.datasets.parsing.columns import ColumnReader
from imbal.datasets.readers.file_cells import FileCells, as_texts
from imbal.datasets.schema import DATE, NULLS, Schema
from imbal.messages.questions import collected_questions

NO_GROUP = -1
OFFSET_FROM_UTC = r"(:\d\d(?:\.\d+)?) ?(?:Z|[-+]\d\d:?\d\d)$"


class RowGroups:
    """The column is parsed once, when all blocks are in, so that no block reads a date in another way."""

    def __init__(self, column: str, options: FileOptions, schema: Schema) -> None:
        self.name = column
        self._options = options
        self._schema = schema
        self._blocks: list[FileCells] = []

    def add(self, block: FileCells) -> None:
        self.name = block.column(self.name, "--per")
        texts = pc.utf8_trim_whitespace(as_texts(block.cells[self.name]))
        local = pc.replace_substring_regex(texts, OFFSET_FROM_UTC, r"\1")  # a row's day is the one that it shows
        self._blocks.append(FileCells.of(block.name, pa.table({self.name: local}), block.lines, unit=block.unit))

    def numbers(self) -> tuple[np.ndarray, str]:
        """Give each row's group, which is `NO_GROUP` for a gap, and the word for one."""
        cells = pa.concat_tables([block.cells for block in self._blocks])
        lines = np.concatenate([block.lines for block in self._blocks])
        days = self._days(FileCells.of(self._blocks[0].name, cells, lines, unit=self._blocks[0].unit))
        if days is not None:
            return pd.factorize(np.floor(days))[0], "day"
        texts = as_texts(cells[self.name]).to_pandas()
        return pd.factorize(texts.mask(texts.isin([*NULLS, *self._options.missing])))[0], "value"

    def _days(self, column: FileCells) -> np.ndarray | None:
        if not len(column.cells):
            return None
        if self._schema.features.get(self.name) == DATE:
            reader = ColumnReader(column, self._options, self._schema.notation)
            return np.asarray(reader.read_as_trained({self.name: DATE}))[:, 0]
        with collected_questions():  # whether 01/02 is in January or in February, it is one day
            kind, values, _ = ColumnReader(column, self._options).read(self.name)
        return np.asarray(values) if kind == DATE else None
