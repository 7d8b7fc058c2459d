"""How each encoder and each derived feature is exported.

A tree may split between neighbouring floats. So each function takes the steps of the part's own code in their order,
which gives the same bits.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import singledispatch

import numpy as np
import pandas as pd

from imbal.datasets.names import usual_spelling
from imbal.features import SparseEncoder
from imbal.features.category_levels import CodeNumber, Levels
from imbal.features.category_pairs import MIXER, JointScore, Pair
from imbal.features.cycles import Cycle, TimeBetween
from imbal.features.free_text import TextScore
from imbal.features.tabular import TableEncoder
from imbal.features.target_encoding import TargetEncoder
from imbal.models.onnx.dates import calendar_values, cycle_features
from imbal.models.onnx.graph import NotExportable, Tensor, hstack, total, where
from imbal.models.onnx.inputs import CategoryColumn, Column, NumberColumn

WHOLE_NUMBER = r"(-[0-9]{1,18}|[0-9]{1,19})(\.0+)?"  # what `CodeNumber` takes, before or after `usual_spelling`


@dataclass(frozen=True)
class Features:
    """Rows × features, with the way back from a feature to the column that it is a scaled copy of, if any."""

    values: Tensor
    origins: Sequence[NumberColumn | None]
    offsets: np.ndarray
    units: np.ndarray

    @classmethod
    def of(cls, values: Tensor, width: int, first: Sequence[NumberColumn] = ()) -> "Features":
        """Features of which the `first` are these columns."""
        return cls(values, [*first, *[None] * (width - len(first))], np.zeros(width), np.ones(width))

    def take(self, kept: np.ndarray) -> "Features":
        origins = [self.origins[feature] for feature in kept]
        return Features(self.values.take(kept), origins, self.offsets[kept], self.units[kept])

    def scaled(self, offsets: np.ndarray, units: np.ndarray) -> "Features":
        values = (self.values - offsets) / units
        return replace(self, values=values, offsets=self.offsets + offsets * self.units, units=self.units * units)

    def probe_at(self, features: np.ndarray, thresholds: np.ndarray) -> None:
        """Have the check try rows at and beside these thresholds, each of which is on one of these features."""
        unscaled = thresholds * self.units[features] + self.offsets[features]
        for feature in np.unique(features):
            if origin := self.origins[feature]:
                origin.probes.extend(np.unique(unscaled[features == feature]).tolist())


@singledispatch
def export_encoder(encoder: object, columns: list[Column]) -> Features:
    raise NotExportable(f"its {type(encoder).__name__} has no form in ONNX", "Score with `imbal predict`.")


@export_encoder.register(SparseEncoder)
def _sparse_encoder(encoder: SparseEncoder, columns: list[NumberColumn]) -> Features:
    numbers = hstack([column.values for column in columns])
    return Features.of(where(numbers.is_nan(), 0, numbers), len(columns), columns)


@export_encoder.register(TableEncoder)
def _table_encoder(encoder: TableEncoder, columns: list[Column]) -> Features:
    of_numbers = [column for column in columns if isinstance(column, NumberColumn)]
    of_categories = [column for column in columns if isinstance(column, CategoryColumn)]
    blocks = [_filled(encoder, of_numbers)] if of_numbers else []
    for column, known in zip(of_categories, encoder.categories, strict=True):
        if known:
            blocks.append(column.numbered(known).equals(np.arange(len(known))).astype(np.float64))
    blocks += [of_numbers[number].values.is_nan().astype(np.float64) for number in encoder.flagged]
    blocks += [export_derived(part, columns) for part in encoder.derived]
    features = Features.of(hstack(blocks), encoder.width, of_numbers)
    return features if encoder.offsets is None else features.scaled(*encoder.scaling)


def _filled(encoder: TableEncoder, columns: list[NumberColumn]) -> Tensor:
    for column, median in zip(columns, encoder.medians, strict=True):
        column.probes.append(median)
    numbers = [column.values for column in columns]
    bounded = list(numbers)
    for number, least, most in encoder.bounds:
        bounded[int(number)] = numbers[int(number)].clip(least, most)
        columns[int(number)].probes.extend([least, most])
    return where(hstack(numbers).is_nan(), encoder.medians, hstack(bounded))


@singledispatch
def export_derived(part: object, columns: list[Column]) -> Tensor:
    """Give rows × `part.width`, as `part.features` does."""
    raise NotExportable(f"its {type(part).__name__} has no form in ONNX", "Score with `imbal predict`.")


@export_derived.register(TextScore)
def _text_score(part: TextScore, columns: list[Column]) -> Tensor:
    name = columns[part.column].name
    raise NotExportable(f"it reads the free text in '{name}'", "Fit it without its texts, which `drop` leaves out.")


@export_derived.register(Cycle)
def _cycle(part: Cycle, columns: list[NumberColumn]) -> Tensor:
    return cycle_features(columns[part.column].values, part.days)


@export_derived.register(TimeBetween)
def _time_between(part: TimeBetween, columns: list[NumberColumn]) -> Tensor:
    days = columns[part.end].values - columns[part.start].values
    return where(days.is_nan(), part.usual, days.clip(part.least, part.most))


@export_derived.register(CodeNumber)
def _code_number(part: CodeNumber, columns: list[CategoryColumn]) -> Tensor:
    """The digits are parsed, since a code that training never saw has its number too."""
    column = columns[part.column]
    is_number = column.texts.apply("RegexFullMatch", dtype=bool, pattern=WHOLE_NUMBER)
    parsed = where(is_number, column.texts, "0").astype(np.float64)
    numbers = where(is_number, parsed, part.usual)

    # Some texts are read as others, such as a 999 that means missing.
    spellings = column.spellings(column.notation.categories.get(column.name, ()))
    changed = {text: read for text, read in spellings.items() if read != usual_spelling(text)}
    column.probes.extend(changed)
    meant = replace(part, column=0).features([pd.Categorical(list(changed.values()))])[:, 0]
    looked_up = column.texts.mapped(dict(zip(changed, meant, strict=True)), np.nan, np.float64)
    return where(looked_up.is_nan(), numbers, looked_up)


@export_derived.register(TargetEncoder)
def _target_encoder(part: TargetEncoder, columns: list[Column]) -> Tensor:
    return _level_numbers(part.levels, columns).rows_of(part.table)


@export_derived.register(JointScore)
def _joint_score(part: JointScore, columns: list[Column]) -> Tensor:
    of_rows = [_level_numbers(levels, columns) for levels in part.levels]
    terms = [*of_rows, *(_slots(pair, part.levels, of_rows) for pair in part.pairs)]
    sizes = [*(levels.size for levels in part.levels), *(pair.slots for pair in part.pairs)]
    tables = np.split(part.regression.weights, np.cumsum(sizes)[:-1])
    return total([term.rows_of(table) for term, table in zip(terms, tables, strict=True)]) + part.regression.intercepts


def _slots(pair: Pair, levels: list[Levels], of_rows: list[Tensor]) -> Tensor:
    """The graph hashes too, so that it lists no pair of values."""
    cells = of_rows[pair.first] * levels[pair.second].size + of_rows[pair.second]
    if pair.slots == levels[pair.first].size * levels[pair.second].size:
        return cells
    hashes = (cells.astype(np.uint64) * MIXER).apply("BitShift", 32, direction="RIGHT")
    return (hashes * pair.slots).apply("BitShift", 32, direction="RIGHT").astype(np.int64)


def _level_numbers(levels: Levels, columns: list[Column]) -> Tensor:
    column = columns[levels.column]
    if isinstance(column, CategoryColumn):
        return column.numbered(levels.names)
    if levels.reading == "category" or levels.reading == "code":
        column.probes.extend(levels.numbers.tolist())
        values = column.values
    else:
        values = calendar_values(column.values, levels.reading)
    places = {number: place for place, number in enumerate(levels.numbers.tolist())}
    return values.mapped(places, len(places), np.int64)
