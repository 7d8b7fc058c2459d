"""Score a file or a data frame with a model, a block at a time, and say what is odd about its rows."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from imbal.arrays.scores import Scores
from imbal.datasets.drift.monitor import ColumnDrift
from imbal.datasets.file_options import FileOptions
from imbal.datasets.frames import Source
from imbal.datasets.new_rows import NewRows, all_cells, cells_in_blocks, rows_in
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.weights_and_costs import cost_array
from imbal.errors import InputError, counted
from imbal.features import Rows
from imbal.features.tabular import columns_of
from imbal.foreign.calling import what_failed
from imbal.messages.notes import collected_notes, topic_of
from imbal.models.fitted_model import FittedModel, ModelMetadata
from imbal.models.monitoring.drift import ModelDrift
from imbal.models.storage.archive import MEND_VERSIONS
from imbal.predictors.pipeline import NonFiniteScoreError
from imbal.predictors.wrappers import final_rule


class ScoredBlock(NamedTuple):
    rows: NewRows
    scores: Scores
    costs: np.ndarray | None  # rows × classes, if the model decides by each row's own
    cells: FileCells


class Scorer:
    """Scores the blocks of one file, and gathers what is odd about all of them."""

    def __init__(self, metadata: ModelMetadata, fitted: FittedModel, options: FileOptions) -> None:
        self._metadata = metadata
        self._fitted = fitted
        self._options = options
        if metadata.missing:
            self._options = options.model_copy(update={"missing": [*metadata.missing, *options.missing]})
        self._cost_columns = metadata.cost_columns if metadata.decides_by_row_costs else []
        self._drift = ModelDrift(metadata, fitted)
        self._remarks: dict[str, None] = {}
        self._warnings: dict[Hashable, str] = {}
        self._empty_rows = 0
        self._first_empty_row = ""

    @property
    def remarks(self) -> list[str]:
        """About finding the table in the file."""
        return list(self._remarks)

    @property
    def warnings(self) -> list[str]:
        """About the rows that were scored so far."""
        return [*self.reading_warnings, *(each.text() for each in self._drift.monitor.drifted())]

    @property
    def drift(self) -> list[ColumnDrift]:
        return self._drift.monitor.results()

    @property
    def reading_warnings(self) -> list[str]:
        found = list(self._warnings.values())
        if self._empty_rows:
            count = counted(self._empty_rows, "row")
            found.insert(0, f"scored {count} of empty cells, first at {self._first_empty_row}")
        return found

    def all_cells(self, source: Source) -> FileCells:
        return all_cells(source, self._fitted.schema, self._options)

    def blocks(self, source: Source, keep: Sequence[str] = ()) -> Iterator[ScoredBlock]:
        """Score each block. There is always one, even if it has no rows."""
        for raw in cells_in_blocks(source, self._fitted.schema, self._options, [*keep, *self._cost_columns]):
            yield self.score(raw, keep)

    def score(self, raw: FileCells, keep: Sequence[str] = (), weights: np.ndarray | None = None) -> ScoredBlock:
        self._remarks.update(dict.fromkeys(raw.warnings))
        if raw.empty_rows and not self._empty_rows:
            self._first_empty_row = f"{raw.unit} {raw.empty_rows[0]}"
        self._empty_rows += len(raw.empty_rows)
        rows = rows_in(raw, self._fitted.schema, self._options, keep, dict.fromkeys(self._cost_columns, "cost"))
        self._warn(rows.warnings)
        X = rows.X
        if isinstance(X, pd.DataFrame):
            X = columns_of(X)  # taking a frame apart costs more than scoring a few rows, so it is done once
        scores = self._scores(X, raw)
        costs = None
        if self._metadata.costs and self._cost_columns:
            costs = cost_array(self._metadata.costs, rows.amounts)
            scores = final_rule(self._fitted.predictor).by_row_costs(scores, costs)
        self._drift.add(X, scores.predicted, weights)
        return ScoredBlock(rows, scores, costs, raw)

    def _scores(self, X: Rows, raw: FileCells) -> Scores:
        if not len(raw.cells):
            return Scores(np.empty((0, len(self._metadata.classes))), "probabilities")
        try:
            with collected_notes() as notes:
                scores = self._fitted.scores(X)
        except NonFiniteScoreError as error:
            mend = "Look for values of extreme size."
            raise InputError(f"{raw.place(error.row)}: the model's score is not a number. {mend}") from None
        except (Exception, SystemExit) as error:  # as in a cell, a method may fail in any way
            raise InputError(_failure(self._metadata, error)) from error
        self._warn(notes)
        return scores

    def _warn(self, texts: Iterable[str]) -> None:
        """Keep each warning once, and of one that recurs in each block, the first."""
        for text in texts:
            self._warnings.setdefault(topic_of(text), text)


def _failure(metadata: ModelMetadata, error: BaseException) -> str:
    from imbal.experiment.versions import versions

    message = f"the model failed: {what_failed(error)}."
    is_as_fitted = metadata.versions.items() <= versions(metadata.versions).items()
    return message if is_as_fitted else f"{message} {MEND_VERSIONS}"
