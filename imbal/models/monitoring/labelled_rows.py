"""A labelled file as a model sees it: each row's class, scores, weight, costs and unit, and the columns' drift."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from imbal.arrays.scores import Scores
from imbal.datasets.dataset import Dataset, Prices
from imbal.datasets.drift.monitor import ColumnDrift
from imbal.datasets.file_options import FileOptions
from imbal.datasets.frames import Source
from imbal.datasets.names import find_name
from imbal.datasets.parsing.labels import has_labels, known_class, labelled_rows
from imbal.datasets.readers.file_cells import FileCells, distinct
from imbal.datasets.spec import DatasetSpec, stem_of
from imbal.datasets.task import MOST_CLASSES
from imbal.datasets.units import find_units
from imbal.datasets.weights_and_costs import cost_array, read_amounts
from imbal.deciding.decision import HeldOut
from imbal.deciding.weights_and_costs import WeightsAndCosts
from imbal.errors import InputError, counted, listing
from imbal.features import Rows
from imbal.messages.option_hints import option
from imbal.metrics import LabelledPredictions
from imbal.models.fitted_model import FittedModel, ModelMetadata
from imbal.models.monitoring.sketch import row_hashes
from imbal.models.monitoring.unseen_classes import with_unseen_classes
from imbal.models.prediction.scoring import Scorer
from imbal.sections import Text


class LabelledOptions(FileOptions):
    """How to read a labelled file. A base rate is the file's own matter, so the model's does not carry over."""

    row_weight: Text | None = None
    base_rate: Annotated[float, Field(gt=0, lt=1)] | None = None


class UnlabelledRows(NamedTuple):
    """What can be said of a file without labels."""

    rows: int
    drift: list[ColumnDrift]
    warnings: list[str]


class LabelledRows(NamedTuple):
    cells: FileCells
    truth: np.ndarray  # the classes that the model lacks are numbered after its own
    scores: Scores
    weighting: WeightsAndCosts
    units: np.ndarray | None
    share_seen: float  # in training, as far as the model can tell
    drift: list[ColumnDrift]
    warnings: list[str]

    def predictions(self, score_kind: str | None) -> LabelledPredictions:
        """`score_kind` is what the model found its scores to be. Without it, their own word is taken."""
        predictions = with_unseen_classes(self.weighting.labelled(self.truth, self.scores))
        return replace(predictions, are_probabilities=(score_kind or self.scores.kind) == "probabilities")

    def as_held_out(self) -> HeldOut:
        if self.truth.max() >= self.scores.n_classes:
            raise InputError(f"{self.cells.name} has a class that the model lacks. No decision finds it, so fit anew.")
        rows = np.arange(len(self.truth))
        return HeldOut(rows, self.truth, self.scores, np.zeros_like(rows), self.units, weighting=self.weighting)


def score_file(
    metadata: ModelMetadata, fitted: FittedModel, source: Source, options: LabelledOptions, prices: Prices | None
) -> LabelledRows | UnlabelledRows:
    """Read the whole file and score it. If some rows have a label, the others are left out."""
    scorer = Scorer(metadata, fitted, FileOptions(**options.model_dump(exclude={"row_weight", "base_rate"})))
    raw = scorer.all_cells(source)
    raw.refuse_no_rows()
    target = _class_column(raw, options.target, fitted.schema.target)
    spec = DatasetSpec(path=raw.name, missing=[*metadata.missing, *options.missing])
    if target is None or not has_labels(raw, target, spec):
        if options.base_rate:
            raise InputError(f"a base rate needs labels, and {lacks_labels(raw.described, fitted)}")
        scorer.score(raw, weights=_weights(raw, metadata, fitted, options))
        return UnlabelledRows(len(raw.cells), scorer.drift, [*scorer.remarks, *scorer.reading_warnings])

    raw = labelled_rows(raw, target, spec)
    truth, of_new_classes = _class_numbers(raw, target, metadata)
    cost_columns = [price for price in prices or () if isinstance(price, str)]
    amounts = {name: read_amounts(raw, name, "cost", options, fitted.schema) for name in cost_columns}
    costs = cost_array(prices, amounts) if prices else None
    weighting = WeightsAndCosts(_weights(raw, metadata, fitted, options), costs)
    if options.base_rate:
        weighting = _at_base_rate(weighting, truth, metadata, options.base_rate)
    scored = scorer.score(raw, weights=weighting.weights)
    units = _units(raw, scored.rows.X, truth, metadata, options)
    share_seen = _share_seen(raw, scored.rows.X, metadata, fitted)
    warnings = [*of_new_classes, *scorer.remarks, *scorer.reading_warnings]
    return LabelledRows(raw, truth, scored.scores, weighting, units, share_seen, scorer.drift, warnings)


def lacks_labels(file: str, fitted: FittedModel) -> str:
    """End a sentence that refuses a file without labels."""
    target = fitted.schema.target
    where = f" in a column '{target}'" if target else ""
    return f"{file} has none{where}. If another column holds them, name it with target."


def _class_column(raw: FileCells, named: str | None, of_training: str | None) -> str | None:
    if named:
        return raw.column(named, "target")
    return (of_training and find_name(of_training, raw.cells.column_names)) or raw.class_column


def _class_numbers(raw: FileCells, target: str, metadata: ModelMetadata) -> tuple[np.ndarray, list[str]]:
    """Give each row's class, and a warning if some are of a class that the model lacks."""
    classes = metadata.classes
    labels, label_of_row = distinct(raw.cells[target])
    numbers = _known_numbers(labels, metadata)
    is_new = numbers < 0
    if not is_new.any():
        return numbers[label_of_row], []

    first = int(is_new[label_of_row].argmax())
    example = labels[label_of_row[first]][:60]
    # Without these known classes beside them, the labels are more likely the model's own, in other words.
    if len(set(numbers[~is_new])) < (2 if len(classes) == 2 else 1) or is_new.sum() > MOST_CLASSES:
        raise InputError(
            f"{raw.place(first)}: the class {example!r} is none of the model's, which are "
            f"{listing(map(repr, classes))}. Write the classes as they are."
        )
    numbers[is_new] = len(classes) + np.arange(is_new.sum())
    names = listing(repr(label[:60]) for label in compress(labels, is_new))
    rows = counted(int(is_new[label_of_row].sum()), "row")
    warning = (
        f"the model has no class for {rows} labelled {names}, first at {raw.place(first)}. They count as misses. "
        f"Only if {example!r} stands for no label, add {option('missing', example)}"
    )
    return numbers[label_of_row], [warning]


def _known_numbers(labels: Sequence[str], metadata: ModelMetadata) -> np.ndarray:
    """Match each label with a class of the model, or give -1. A model of one class against the rest knows them all."""
    classes = metadata.classes
    merged = [label for label in metadata.positive_labels if label not in classes]
    found = [known_class(label, [*classes, *merged]) for label in labels]
    numbers = np.array([-1 if number is None else min(number, len(classes) - 1) for number in found])
    return numbers.clip(0) if metadata.has_rest and (numbers == 1).any() else numbers


def _weights(
    raw: FileCells, metadata: ModelMetadata, fitted: FittedModel, options: LabelledOptions
) -> np.ndarray | None:
    """Take the column that was named, or else the one that weighed the training rows, or the format's own."""
    column = options.row_weight or (metadata.row_weight and find_name(metadata.row_weight, raw.cells.column_names))
    return read_amounts(raw, column, "weight", options, fitted.schema) if column else raw.row_weights


def _at_base_rate(
    weighting: WeightsAndCosts, truth: np.ndarray, metadata: ModelMetadata, rate: float
) -> WeightsAndCosts:
    if len(metadata.classes) > 2:
        raise InputError(f"a base rate needs two classes, and the model has {len(metadata.classes)}. Use row_weight.")
    is_positive = (truth == 1).astype(int)
    if not weighting.class_totals(is_positive, 2).all():
        raise InputError("a base rate needs rows of both classes, and these are all of one.")
    return weighting.at_base_rate(is_positive, rate)


def _units(
    raw: FileCells, X: Rows, truth: np.ndarray, metadata: ModelMetadata, options: LabelledOptions
) -> np.ndarray | None:
    """Find the rows that belong together, as in training: by the group's column if it is there, and the copies."""
    column = raw.column(options.group, "group") if options.group else None
    column = column or (metadata.group and find_name(metadata.group, raw.cells.column_names))
    groups = None
    if column:
        names, codes = distinct(raw.cells[column])
        has_no_name = np.array([not name for name in names])[codes]
        groups = pd.factorize(np.where(has_no_name, len(names) + np.arange(len(codes)), codes))[0]
    classes = tuple(map(str, range(max(len(metadata.classes), truth.max() + 1))))
    return find_units(Dataset(X, truth, classes, groups=groups), with_near_copies=False).numbers


def _share_seen(raw: FileCells, X: Rows, metadata: ModelMetadata, fitted: FittedModel) -> float:
    if fitted.sketch:
        return fitted.sketch.share_seen(row_hashes(X))
    return float(len(raw.cells) == metadata.rows and stem_of(Path(raw.name)) == metadata.dataset)
