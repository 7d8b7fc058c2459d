"""An additive model's curves in the columns' own values: by intervals, by categories, and for a gap."""

import calendar
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from imbal.datasets.dataset import numbered
from imbal.datasets.parsing.categories import GAP
from imbal.datasets.schema import CATEGORY, DATE, DURATION, NUMBER, TEXT, Direction, Kind
from imbal.features.category_levels import CodeNumber, Levels
from imbal.features.derived import Derived
from imbal.features.free_text import TextScore
from imbal.features.tabular import TableEncoder
from imbal.features.target_encoding import TargetEncoder
from imbal.models.fitted_model import FittedModel
from imbal.predictors.log_odds_sums import SumOfTrees, as_one_sum
from imbal.trees.trees import Trees

MISSING = "(missing)"
ANY_OTHER = "(any other)"
NO_NUMBER = "(no number)"


class Curve(NamedTuple):
    """A table in which each row of data has one entry. Two classes have one output, and more have one each."""

    column: str
    title: str  # the column's name, and how it is read if it may have more curves than one
    labels: list[str]
    log_odds: np.ndarray  # labels × outputs
    edges: np.ndarray | None = None  # between the intervals, which come first. A value at one is in the lower
    monotone: Direction | None = None


class Scorecard(NamedTuple):
    """A row's log-odds are the baselines plus its entry in each curve."""

    baselines: np.ndarray  # one per output
    curves: list[Curve]  # in the order of the columns


def scorecard_of(fitted: FittedModel) -> Scorecard | None:
    """Give None unless the model's log-odds are a sum of trees that each read one column of a table."""
    total = as_one_sum(fitted.predictor)
    if total is None or not isinstance(fitted.encoder, TableEncoder):
        return None
    reader = _CurveReader(total, fitted.encoder)
    features = fitted.schema.features or dict.fromkeys(numbered(len(fitted.encoder.medians)), NUMBER)
    curves = [
        curve._replace(monotone=fitted.schema.monotone.get(curve.column))
        for curve in _curves(reader, fitted.encoder, features)
        if curve.log_odds.any()
    ]
    constants = reader.constants()
    return None if constants is None else Scorecard(total.baselines + constants, curves)


class _CurveReader:
    """Scores made-up values of some features by the trees that read no others, and keeps track of those trees."""

    def __init__(self, total: SumOfTrees, encoder: TableEncoder) -> None:
        self._sums = total.sums
        self._unread = [np.ones(len(trees.roots), bool) for trees in total.sums]
        self._offsets, self._units = encoder.scaling

    def log_odds(self, features: Sequence[int], values: np.ndarray) -> np.ndarray:
        """Give rows × outputs, for these values of the features before any scaling."""
        return self._of_scaled(features, (values - self._offsets[features]) / self._units[features])

    def steps(self, features: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Give the cuts of the first feature, and the log-odds between them, while any others are 0."""
        splits = np.concatenate([trees.nodes[trees.nodes["left"] > 0] for trees in self._sums])
        cuts = np.unique(splits["threshold"][splits["feature"] == features[0]])
        values = np.zeros((len(cuts) + 1, len(features)))
        values[:, 0] = np.append(cuts, np.nextafter(cuts.max(initial=0), np.inf))
        return cuts * self._units[features[0]] + self._offsets[features[0]], self._of_scaled(features, values)

    def constants(self) -> np.ndarray | None:
        """Give what the trees without a cut add to each output, or None if any others are in no curve."""
        constants = self._of_scaled([], np.empty((1, 0)), of_leaves=True)[0]
        return None if any(unread.any() for unread in self._unread) else constants

    def _of_scaled(self, features: Sequence[int], values: np.ndarray, of_leaves: bool = False) -> np.ndarray:
        X = np.zeros((len(values), len(self._offsets)))
        X[:, features] = values
        log_odds = np.zeros((len(X), len(self._sums)))
        for output, (trees, unread) in enumerate(zip(self._sums, self._unread, strict=True)):
            is_leaf = trees.nodes["left"][trees.roots] == 0
            is_own = is_leaf if of_leaves else _reads_only(trees, features) & ~is_leaf
            if is_own.any():
                log_odds[:, output] = replace(trees, roots=trees.roots[is_own]).totals(X)[:, 0]
            unread &= ~is_own
        return log_odds


def _reads_only(trees: Trees, features: Sequence[int]) -> np.ndarray:
    is_allowed = (trees.nodes["left"] == 0) | np.isin(trees.nodes["feature"], features)
    return np.logical_and.reduceat(is_allowed, trees.roots)


def _curves(reader: _CurveReader, encoder: TableEncoder, kinds: dict[str, Kind]) -> Iterator[Curve]:
    derived = [(part, list(features)) for part, features in encoder.features_of_derived if part.has_curve]
    numbers = iter(range(len(encoder.medians)))
    one_hot = iter(encoder.categories)
    first_one_hot = len(encoder.medians)
    for place, (name, kind) in enumerate(kinds.items()):
        own = [(part, features) for part, features in derived if part.sources == [place]]
        if kind in (CATEGORY, TEXT):
            known = next(one_hot)
            encoded = [(part, features) for part, features in own if isinstance(part, TargetEncoder)]
            yield _by_category(reader, name, known, first_one_hot, encoded)
            first_one_hot += len(known)
        else:
            yield _by_value(reader, name, kind, encoder, next(numbers))
        for part, features in own:
            yield from _of_derived(reader, name, part, features)


def _by_value(reader: _CurveReader, name: str, kind: Kind, encoder: TableEncoder, number: int) -> Curve:
    features = [number]
    at_a_gap = [encoder.medians[number]]
    if number in encoder.flagged:
        features.append(encoder.plain_width - len(encoder.flagged) + encoder.flagged.index(number))
        at_a_gap.append(1)
    edges, log_odds = reader.steps(features)
    half_days = np.round(2 * edges)
    lie_between_days = kind == DATE and np.allclose(2 * edges, half_days, rtol=0, atol=1e-6)  # of dates without times
    ends = half_days // 2 if lie_between_days else edges
    labels = [*_intervals(ends, partial(_written, kind=kind)), MISSING]
    return Curve(name, name, labels, np.vstack([log_odds, reader.log_odds(features, np.array([at_a_gap]))]), edges)


def _by_category(
    reader: _CurveReader, name: str, one_hot: list[str], first: int, encoded: list[tuple[TargetEncoder, list[int]]]
) -> Curve:
    """A category's own feature and its target encoding make one entry."""
    names = sorted({*one_hot, *(category for part, _ in encoded for category in part.levels.names)})
    rows = pd.Categorical([*names, None], names)  # the last is unknown
    features = list(range(first, first + len(one_hot)))
    blocks = [np.asarray(rows, object)[:, None] == np.array(one_hot, object)]
    for part, own in encoded:
        features += own
        blocks.append(part.features([rows] * (part.levels.column + 1)))
    labels = [MISSING if category == GAP else category for category in names]
    return Curve(name, name, [*labels, ANY_OTHER], reader.log_odds(features, np.hstack(blocks).astype(float)))


def _of_derived(reader: _CurveReader, name: str, part: Derived, features: list[int]) -> Iterator[Curve]:
    match part:
        case TargetEncoder(levels, table) if levels.reading != "category":
            labels = [*_level_names(levels), ANY_OTHER]
            yield Curve(name, f"{name}, by {levels.reading}", labels, reader.log_odds(features, table))
        case CodeNumber(_, usual):
            edges, log_odds = reader.steps(features)
            log_odds = np.vstack([log_odds, reader.log_odds(features, np.array([[usual]]))])
            yield Curve(name, f"{name}, as a number", [*_intervals(edges, _written), NO_NUMBER], log_odds, edges)
        case TextScore():
            *of_scores, of_length = features
            for number, feature in enumerate(of_scores, 1):
                score = "the score" if len(of_scores) == 1 else f"score {number}"
                edges, log_odds = reader.steps([feature])
                yield Curve(name, f"{name}, by {score} of its words", _intervals(edges, _written), log_odds, edges)
            edges, log_odds = reader.steps([of_length])
            counts = np.floor(np.expm1(edges))
            yield Curve(name, f"{name}, by its number of words", _intervals(counts, _written), log_odds, counts)


def _level_names(levels: Levels) -> list[str]:
    numbers = [int(number) for number in levels.numbers]
    if levels.reading == "weekday":
        return [calendar.day_name[number] for number in numbers]
    if levels.reading == "month":
        return [calendar.month_name[number + 1] for number in numbers]
    return [str(number + 1 if levels.reading == "day of the month" else number) for number in numbers]


def _intervals(edges: np.ndarray, written: Callable[[float], str]) -> list[str]:
    ends = [written(edge) for edge in edges.tolist()]
    if not ends:
        return ["any value"]
    return [f"up to {ends[0]}", *(f"{lower} to {upper}" for lower, upper in pairwise(ends)), f"above {ends[-1]}"]


def _written(value: float, kind: Kind = NUMBER) -> str:
    if kind not in (DATE, DURATION):
        return f"{value:,.12g}"
    seconds = np.timedelta64(round(value * 86_400), "s")
    if kind == DURATION:
        return str(seconds.item())
    return str(np.datetime64(0, "s") + seconds).replace("T", " ").removesuffix(" 00:00:00")
