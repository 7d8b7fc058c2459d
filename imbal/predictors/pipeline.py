"""A fitted encoder and predictor together: the one way from raw rows to their scores."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any

import numpy as np

from imbal.arrays.matrices import Matrix, batches
from imbal.arrays.scores import Scores
from imbal.features import Encoder, Rows, take_rows
from imbal.features.tabular import Columns, Table, TableEncoder
from imbal.predictors.base import Predictor
from imbal.predictors.linear import GaussianBayes
from imbal.predictors.untrained import MeanVote
from imbal.predictors.wrappers import Densified, Projection

VALUES_AT_ONCE = 2**22  # of dense features, which is 32 MB
NEED_DENSE_ROWS = {Densified, Projection, GaussianBayes, MeanVote}


class NonFiniteScoreError(ValueError):
    def __init__(self, row: int) -> None:
        super().__init__("a score is not a number. Look for features of extreme size")
        self.row = row


def check_finite(scores: Scores) -> None:
    is_finite = np.isfinite(scores.values).all(axis=1)
    if not is_finite.all():
        raise NonFiniteScoreError(int(is_finite.argmin()))


@dataclass(frozen=True)
class Pipeline:
    encoder: Encoder
    predictor: Predictor

    @cached_property
    def part_types(self) -> set[type]:
        """The types of the predictor and of all that it is made of."""
        return {type(part) for part in nested_parts(self.predictor)}

    def scores(self, X: Rows) -> Scores:
        """Encode and score one row or more, in blocks, so that the memory does not grow with rows × features."""
        scores = Scores.joined([self.predictor.scores(block) for block in self._encoded_blocks(X)])
        check_finite(scores)
        return scores

    def _encoded_blocks(self, X: Rows) -> Iterator[Matrix]:
        if isinstance(self.encoder, TableEncoder):
            yield from map(self.encoder.transform, _blocks_of_table(X, self.encoder.width))
            return
        encoded = self.encoder.transform(X)
        if self.part_types & NEED_DENSE_ROWS:
            yield from (encoded[batch] for batch in _batches(*encoded.shape))
        else:
            yield encoded


def nested_parts(part: Any) -> Iterator[Any]:
    """Yield a dataclass, and each dataclass in its fields at any depth."""
    if isinstance(part, list | tuple) and part and not isinstance(part[0], str):
        for item in part:
            yield from nested_parts(item)
    elif is_dataclass(part):
        yield part
        for field in fields(part):
            yield from nested_parts(getattr(part, field.name))


def _batches(rows: int, width: int) -> list[slice]:
    return batches(rows, VALUES_AT_ONCE // max(1, width))


def _blocks_of_table(X: Table | Columns, width: int) -> Iterator[Table | Columns]:
    is_columns = isinstance(X, list)
    parts = _batches(len(X[0] if is_columns else X), width)
    if len(parts) == 1:  # slicing would be much of the time that a single row takes
        yield X
        return
    for batch in parts:
        yield [column[batch] for column in X] if is_columns else take_rows(X, batch)
