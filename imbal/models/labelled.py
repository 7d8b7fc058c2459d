"""A labelled file as a model sees it: each row's class, scores, weight, costs and unit."""

from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from imbal.advising import option
from imbal.datasets.amounts import cost_array, read_amounts
from imbal.datasets.dataset import Dataset, Prices
from imbal.datasets.file_options import FileOptions
from imbal.datasets.frames import Source
from imbal.datasets.labels import known_class, labelled_rows
from imbal.datasets.names import find_name
from imbal.datasets.readers.file_cells import FileCells, distinct
from imbal.datasets.spec import DatasetSpec, stem_of
from imbal.datasets.units import find_units
from imbal.deciding.decision import HeldOut
from imbal.deciding.stakes import Stakes
from imbal.errors import InputError, listing
from imbal.features import Rows
from imbal.metrics import Answers
from imbal.models.contents import About, Contents
from imbal.models.scoring import Scorer
from imbal.models.sketch import row_hashes
from imbal.scores import Scores
from imbal.sections import Text


class LabelledOptions(FileOptions):
    """How to read a labelled file. A base rate is the file's own matter, so the model's does not carry over."""

    row_weight: Text | None = None
    base_rate: Annotated[float, Field(gt=0, lt=1)] | None = None


class Labelled(NamedTuple):
    cells: FileCells
    truth: np.ndarray
    scores: Scores
    stakes: Stakes
    units: np.ndarray | None
    share_seen: float  # in training, as far as the model can tell
    warnings: list[str]

    def answers(self, are_probabilities: bool) -> Answers:
        scores = self.scores
        stakes = self.stakes
        return Answers(self.truth, scores.predicted, scores.values, stakes.weights, stakes.costs, are_probabilities)

    def as_held_out(self) -> HeldOut:
        rows = np.arange(len(self.truth))
        return HeldOut(rows, self.truth, self.scores, np.zeros_like(rows), self.units, stakes=self.stakes)


def score_labelled(
    about: About, contents: Contents, source: Source, options: LabelledOptions, prices: Prices | None
) -> Labelled:
    """Read the whole file and score it. Rows without a label are left out."""
    scorer = Scorer(about, contents, FileOptions(**options.model_dump(exclude={"row_weight", "base_rate"})))
    raw = scorer.all_cells(source)
    target = _class_column(raw, options.target or contents.layout.target)
    raw.refuse_no_rows()
    raw = labelled_rows(raw, target, DatasetSpec(path=raw.name, missing=[*about.missing, *options.missing]))
    truth = _class_numbers(raw, target, about.classes)
    scored = scorer.score(raw)

    cost_columns = [price for price in prices or () if isinstance(price, str)]
    amounts = {name: read_amounts(raw, name, "cost", options, contents.layout) for name in cost_columns}
    stakes = Stakes(_weights(raw, about, contents, options), cost_array(prices, amounts) if prices else None)
    if options.base_rate:
        stakes = _at_base_rate(stakes, truth, about, options.base_rate)
    units = _units(raw, scored.rows.X, truth, about, options)
    share_seen = _share_seen(raw, scored.rows.X, about, contents)
    return Labelled(raw, truth, scored.scores, stakes, units, share_seen, [*scorer.remarks, *scorer.warnings])


def _class_column(raw: FileCells, target: str | None) -> str:
    names = raw.cells.column_names
    found = (target and find_name(target, names)) or raw.class_column
    if not found:
        lacking = f"lacks the class column '{target}'" if target else "has a class column that the model does not know"
        raise InputError(f"{raw.described} {lacking}. Name it, as in {option('target', names[-1])}.")
    return found


def _class_numbers(raw: FileCells, target: str, classes: list[str]) -> np.ndarray:
    """Match each label with a class of the model. One that was fitted against the rest takes any other for the rest."""
    has_rest = len(classes) == 2 and classes[0] == f"not {classes[1]}"
    parts = classes[1].split(" or ") if len(classes) == 2 and " or " in classes[1] else []
    labels, label_of_row = distinct(raw.cells[target])
    found = [known_class(text, [*classes, *parts]) for text in labels]
    numbers = np.array([-1 if number is None else min(number, len(classes) - 1) for number in found])
    if has_rest and (numbers == 1).any():
        numbers = numbers.clip(0)
    truth = numbers[label_of_row]
    if (truth < 0).any():
        row = int(truth.argmin())
        raise InputError(
            f"{raw.place(row)}: the class {labels[label_of_row[row]][:60]!r} is none of the model's, which are "
            f"{listing(map(repr, classes))}. Write it as they are or, if it means no label, add "
            f"{option('missing', labels[label_of_row[row]][:60])}."
        )
    return truth


def _weights(raw: FileCells, about: About, contents: Contents, options: LabelledOptions) -> np.ndarray | None:
    """Take the column that was named, or else the one that weighed the training rows, or the format's own."""
    column = options.row_weight or (about.row_weight and find_name(about.row_weight, raw.cells.column_names))
    return read_amounts(raw, column, "weight", options, contents.layout) if column else raw.row_weights


def _at_base_rate(stakes: Stakes, truth: np.ndarray, about: About, rate: float) -> Stakes:
    if len(about.classes) > 2:
        raise InputError(f"a base rate needs two classes, and the model has {len(about.classes)}. Use row_weight.")
    if not stakes.class_totals(truth, 2).all():
        raise InputError("a base rate needs rows of both classes, and these are all of one.")
    return stakes.at_base_rate(truth, rate)


def _units(raw: FileCells, X: Rows, truth: np.ndarray, about: About, options: LabelledOptions) -> np.ndarray | None:
    """Find the rows that belong together, as in training: by the group's column if it is there, and the copies."""
    column = raw.column(options.group, "group") if options.group else None
    column = column or (about.group and find_name(about.group, raw.cells.column_names))
    groups = None
    if column:
        names, codes = distinct(raw.cells[column])
        has_no_name = np.array([not name for name in names])[codes]
        groups = pd.factorize(np.where(has_no_name, len(names) + np.arange(len(codes)), codes))[0]
    return find_units(Dataset(X, truth, tuple(about.classes), groups=groups), with_near_copies=False).numbers


def _share_seen(raw: FileCells, X: Rows, about: About, contents: Contents) -> float:
    if contents.sketch:
        return contents.sketch.share_seen(row_hashes(X))
    return float(len(raw.cells) == about.rows and stem_of(Path(raw.name)) == about.dataset)
