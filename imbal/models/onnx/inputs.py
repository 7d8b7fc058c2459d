"""The graph's inputs: one for each column, which is read as the model reads a file's."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from imbal.datasets.names import TRUTH_VALUES
from imbal.datasets.parsing.categories import NAMED_GAPS, read_categories_as_trained
from imbal.datasets.parsing.dates import as_days
from imbal.datasets.parsing.numbers import MISSING
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.schema import CATEGORY, EMPTY, NUMBER, TEXT, Kind, Notation, Schema
from imbal.models.fitted_model import ModelMetadata
from imbal.models.onnx.graph import Graph, NotExportable, Tensor, hstack, where

OUTPUTS = ("score", "prediction")
MICROSECONDS_PER_SECOND = 1e6
MICROSECONDS_PER_DAY = 86_400e6
MOST_INPUTS = 10_000


@dataclass(frozen=True, eq=False)
class NumberColumn:
    """A column of numbers, or of dates or durations in days."""

    name: str
    kind: Kind
    values: Tensor
    probes: list[float] = field(default_factory=list)  # the values at which a part's answer changes, for the check


@dataclass(frozen=True, eq=False)
class CategoryColumn:
    """A column of categories or of free text."""

    name: str
    kind: Kind
    texts: Tensor  # without spaces around them
    notation: Notation
    missing: list[str]
    probes: list[str] = field(default_factory=list)  # the texts that a part knows, for the check

    def numbered(self, categories: Sequence[str]) -> Tensor:
        """Give each row's place among the categories, or their count if it has none of them."""
        places = {category: place for place, category in enumerate(categories)}
        known = {text: places[read] for text, read in self.spellings(categories).items() if read in places}
        self.probes.extend(known)
        return self.texts.mapped(known, len(categories), np.int64)

    def spellings(self, categories: Iterable[str]) -> dict[str, str]:
        """List the usual ways to write these categories and a gap, each with the category that imbal reads it as.

        A graph cannot fold case or Unicode forms. So it looks texts up, and the reader itself says what they mean.
        """
        synonyms = self.notation.synonyms.get(self.name, {})
        words = [*categories, *synonyms, *self.missing, *self.notation.nulls, *NAMED_GAPS, *MISSING, *TRUTH_VALUES]
        texts = list(dict.fromkeys(text for word in words for text in _variants(word.strip())))
        cells = FileCells.of("the model", pa.table({self.name: pa.array(texts, pa.large_string())}))
        return dict(zip(texts, read_categories_as_trained(cells, self.name, self.missing, self.notation), strict=True))


Column: TypeAlias = NumberColumn | CategoryColumn


def _variants(word: str) -> Iterator[str]:
    yield from (word, word.lower(), word.upper(), word.capitalize())
    if word.removeprefix("-").isdecimal():  # as a program writes a code that it has read as a number
        whole = word.lstrip("0") or "0"
        yield from (whole, f"{whole}.0")


def feature_kinds(schema: Schema) -> dict[str, Kind]:
    """Give the kind of each column that the encoder takes. Those of a sparse file are named by their indices."""
    if schema.text:
        raise NotExportable(f"it reads the free text in '{schema.text}'", "Score texts with `imbal predict`.")
    names = schema.used_indices or schema.indices or schema.features
    if len(names) > MOST_INPUTS:
        cause = f"it has {len(names):,} columns, each of which would be an input, and the limit is {MOST_INPUTS:,}"
        raise NotExportable(cause, "Score such rows with `imbal predict`.")
    return {str(name): schema.features.get(str(name), NUMBER) for name in names}


class Inputs:
    """A new graph with a model's inputs."""

    def __init__(self, metadata: ModelMetadata, schema: Schema) -> None:
        kinds = feature_kinds(schema)
        cost_columns = metadata.cost_columns if metadata.decides_by_row_costs else []
        read = {name: kind for name, kind in kinds.items() if kind != EMPTY}
        read |= {name: NUMBER for name in cost_columns if name not in read}
        self.names = _input_names(list(read))  # by the column's name
        self.graph = Graph(self.names.values())
        self._cost_columns = cost_columns
        self._missing = metadata.missing
        self._notation = schema.notation
        self.columns = {name: self._column(name, kind) for name, kind in read.items()}
        self.features = [self.columns.get(name) or self._empty_column(name) for name in kinds]
        self.costs = {name: self.columns[name] for name in cost_columns}

    def _column(self, name: str, kind: Kind) -> Column:
        if kind in (CATEGORY, TEXT):
            texts = _stripped(self.graph.input(self.names[name], object))
            return CategoryColumn(name, kind, texts, self._notation, self._missing)
        values = self.graph.input(self.names[name], np.float64)
        if kind == NUMBER:
            placeholders = list(_numbers_among(self._missing))
            probes = [] if name in self._cost_columns else [number for number in placeholders if np.isfinite(number)]
            return NumberColumn(name, kind, _with_gaps_for(placeholders, values), probes)
        # In the reader's own steps, so that the days round alike.
        days = (values * MICROSECONDS_PER_SECOND).apply("Round") / MICROSECONDS_PER_DAY
        missing_days = as_days(pd.Series(self._missing, dtype=object), self._notation.date_forms[name])
        return NumberColumn(name, kind, _with_gaps_for(missing_days[~np.isnan(missing_days)], days))

    def _empty_column(self, name: str) -> NumberColumn:
        return NumberColumn(name, EMPTY, self.graph.repeated([np.nan]))


def _input_names(columns: list[str]) -> dict[str, str]:
    """An input has its column's name, unless ONNX forbids that: an output has it, or it is empty."""
    names: dict[str, str] = {}
    for column in columns:
        name = column
        if column in (*OUTPUTS, ""):
            while name in columns or name in names.values():
                name = f"input_{name}"
        names[column] = name
    return names


def _stripped(texts: Tensor) -> Tensor:
    words = texts.flattened().apply("StringSplit", outputs=2, maxsplit=0)  # has no column if all texts are blank
    return hstack([words, texts.graph.repeated([""], object)]).take([0])


def _with_gaps_for(placeholders: Iterable[float], values: Tensor) -> Tensor:
    for placeholder in placeholders:
        values = where(values.equals(placeholder), np.nan, values)
    return values


def _numbers_among(words: Iterable[str]) -> Iterator[float]:
    for word in words:
        try:
            yield float(word)
        except ValueError:
            continue
