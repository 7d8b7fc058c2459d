"""How saved models do on new rows: their figures, their goals, the drift, and a challenger against the first."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from imbal.arrays.scores import Scores
from imbal.datasets.drift.monitor import ColumnDrift
from imbal.datasets.frames import Source
from imbal.deciding.calibration import are_miscalibrated
from imbal.deciding.gains import GainsRow, gains
from imbal.errors import InputError, listing
from imbal.intervals.estimate import Difference, Estimate
from imbal.intervals.influence import POSITIVE, row_weights
from imbal.intervals.of_metrics import paired_difference
from imbal.metrics import METRICS, LabelledPredictions
from imbal.models.fitted_model import FittedModel, ModelMetadata
from imbal.models.monitoring.disparities import FALSE_POSITIVE_RATE, false_positive_rate, ratios_to
from imbal.models.monitoring.goal_metrics import (
    Verdict,
    estimate_metrics,
    goal_text,
    goal_verdict,
    primary_metric,
    title_of,
)
from imbal.models.monitoring.labelled_rows import (
    LabelledOptions,
    LabelledRows,
    UnlabelledRows,
    lacks_labels,
    score_file,
)
from imbal.models.monitoring.segments import segments_by
from imbal.models.monitoring.unseen_classes import counted_for

ENDS = ["value", "low", "high"]
NO_RATIO = Estimate(np.nan, np.nan, np.nan)
DRIFT_FIELDS = ("psi", "p", "has_drifted", "values", "share", "training_share")
PREDICTION = "(prediction)"  # in the place of a column's name


class CalibrationCheck(NamedTuple):
    """Of the positive class."""

    mean_score: float
    rate: Estimate
    is_uneven: bool  # off by much, and beyond chance, in the fifths of the scores

    @classmethod
    def of(cls, predictions: LabelledPredictions, rate: Estimate) -> "CalibrationCheck":
        is_uneven = are_miscalibrated(
            Scores(predictions.scores, "probabilities"), predictions.truth, predictions.weights
        )
        return cls(float(predictions.mean(predictions.scores[:, 1])), rate, is_uneven)

    @property
    def fault(self) -> Literal["too high", "too low", "uneven"] | None:
        if self.mean_score > self.rate.high:
            return "too high"
        if self.mean_score < self.rate.low:
            return "too low"
        return "uneven" if self.is_uneven else None

    def to_record(self) -> dict[str, Any]:
        return {"mean_score": self.mean_score, "rate": self.rate.value, "is_off": bool(self.fault), "fault": self.fault}


class Performance(NamedTuple):
    """A model's figures on some rows."""

    rows: int
    figures: dict[str, Estimate]
    verdict: Verdict | None  # None if the model has no goal that can be broken
    gains: list[GainsRow]  # of two classes
    calibration: CalibrationCheck | None  # of probabilities of two classes
    ratios: Mapping[str, Estimate] = MappingProxyType({})  # of a segment's rates to those of the largest

    @classmethod
    def of(cls, metadata: ModelMetadata, predictions: LabelledPredictions, units: np.ndarray | None) -> "Performance":
        figures = estimate_metrics(predictions, metadata.goal, units)
        bands = []
        calibration = None
        if predictions.n_classes == 2:
            of_positives = counted_for(POSITIVE, predictions)
            bands = gains(of_positives.truth, of_positives.scores[:, 1], of_positives.weights)
            calibration = (
                CalibrationCheck.of(of_positives, figures[POSITIVE]) if predictions.are_probabilities else None
            )
        return cls(len(predictions.truth), figures, goal_verdict(metadata.goal, predictions, units), bands, calibration)

    def to_record(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "verdict": self.verdict,
            "figures": {name: figure._asdict() for name, figure in self.figures.items()},
            "ratios": {name: ratio._asdict() for name, ratio in self.ratios.items()},
            "calibration": self.calibration and self.calibration.to_record(),
            "gains": [band._asdict() for band in self.gains],
        }


@dataclass(frozen=True, repr=False)
class Evaluation:
    """What `Model.evaluate` found.

    Attributes
    ----------
    figures : DataFrame
        A row per figure, with its `value`, the `low` and `high` ends of its 95% interval, and what was `promised`.
    gains : DataFrame
        A row per tenth of the rows, from the highest scores down. Its `mean_score` and `rate` show the calibration.
    drift : DataFrame
        A row per column, and one for the `(prediction)`: its population stability index `psi`, the
        `p` of the test, whether it `has_drifted`, and the `values` whose `share` differs most clearly from their
        `training_share`. Of rows without labels, this is all that is filled in.
    segments : DataFrame
        With `by`, a row per segment and figure. Of two classes, `flagged` and `false_positive_rate` also have their
        `ratio` to those of the `largest_segment`, from `ratio_low` to `ratio_high`.
    largest_segment : str or None
        With `by`, the segment that has most rows, or most weight.
    goal : str or None
        The model's goal in words, if it has one that can be broken.
    is_broken : bool
        Whether the whole interval of the goal's figure is on the wrong side.
    is_training_data : bool
        Whether the model was fitted on these rows, or on many of them.
    warnings : list of str
        About the rows, such as a class that the model lacks.

    Examples
    --------
    >>> import imbal, pandas as pd
    >>> rows = pd.DataFrame({"calls": range(60), "left": ["no"] * 45 + ["yes"] * 15})
    >>> later = pd.DataFrame({"calls": [3, 20, 50, 55], "left": ["no", "no", "yes", "yes"]})
    >>> evaluation = imbal.fit(rows, target="left", method="cart").evaluate(later)
    >>> evaluation.is_broken, float(evaluation.figures.loc["auc", "value"])
    (False, 1.0)
    """

    metadata: ModelMetadata
    overall: Performance
    by_segment: dict[str, Performance]
    column_drift: list[ColumnDrift]
    is_training_data: bool
    other_warnings: list[str]  # than those of drift
    largest_segment: str | None = None

    @property
    def has_labels(self) -> bool:
        return bool(self.overall.figures)

    @property
    def warnings(self) -> list[str]:
        return [*self.other_warnings, *(each.text() for each in self.column_drift if each.has_drifted)]

    @property
    def drift(self) -> pd.DataFrame:
        names = pd.Index([each.column or PREDICTION for each in self.column_drift], name="column")
        return pd.DataFrame([_drift_record(each) for each in self.column_drift], names, list(DRIFT_FIELDS))

    @property
    def goal(self) -> str | None:
        return goal_text(self.metadata.goal)

    @property
    def is_broken(self) -> bool:
        return self.overall.verdict == "broken"

    @property
    def promised(self) -> dict[str, Estimate]:
        return {name: Estimate(*ends) for name, ends in self.metadata.promised.items()}

    @property
    def figures(self) -> pd.DataFrame:
        frame = pd.DataFrame.from_dict(self.overall.figures, "index", columns=ENDS)
        promised = pd.Series({name: each.value for name, each in self.promised.items()}, dtype=float)
        return frame.assign(promised=promised.reindex(frame.index))

    @property
    def gains(self) -> pd.DataFrame:
        tenths = pd.RangeIndex(1, len(self.overall.gains) + 1, name="tenth")
        return pd.DataFrame(self.overall.gains, tenths, list(GainsRow._fields))

    @property
    def segments(self) -> pd.DataFrame:
        records = [
            (segment, name, performance.rows, *figure, *performance.ratios.get(name, NO_RATIO))
            for segment, performance in self.by_segment.items()
            for name, figure in performance.figures.items()
        ]
        columns = ["segment", "figure", "rows", *ENDS, "ratio", "ratio_low", "ratio_high"]
        return pd.DataFrame(records, columns=columns).set_index(["segment", "figure"])

    def to_record(self) -> dict[str, Any]:
        """Give all of it as plain values."""
        return {
            "method": self.metadata.label,
            "goal": self.goal,
            "promised": {name: figure._asdict() for name, figure in self.promised.items()},
            "is_training_data": self.is_training_data,
            **self.overall.to_record(),
            "largest_segment": self.largest_segment,
            "segments": {name: performance.to_record() for name, performance in self.by_segment.items()},
            "drift": [{"column": each.column} | _drift_record(each) for each in self.column_drift],
            "warnings": self.warnings,
        }

    def __repr__(self) -> str:
        if not self.has_labels:
            return self.drift.round(4).to_string()
        verdict = f"\nThe goal of {self.goal} is {self.overall.verdict}." if self.goal else ""
        return self.figures.round(4).to_string() + verdict

    def _repr_html_(self) -> str:
        shown = self.figures.rename(title_of) if self.has_labels else self.drift
        return shown.round(4).to_html(border=0, na_rep="")


def _drift_record(drift: ColumnDrift) -> dict[str, Any]:
    return {name: getattr(drift, name) for name in DRIFT_FIELDS}


class ChallengerTest(NamedTuple):
    """A model's figure less that of the first model, on the same rows."""

    model: str
    figure: str
    gap: Difference
    breaks_the_limit: bool  # of the first model, under which alone a gain in its deciding figure counts

    @property
    def gain(self) -> float:
        return -self.gap.value if METRICS[self.figure].lower_is_better else self.gap.value


def evaluate(
    models: Mapping[str, tuple[ModelMetadata, FittedModel]], source: Source, options: LabelledOptions, by: str | None
) -> tuple[dict[str, Evaluation], list[ChallengerTest]]:
    """Evaluate each model, and set the others against the first, by its goal and its costs."""
    first_name, (first, _) = next(iter(models.items()))
    evaluations = {}
    tests = []
    for name, (metadata, fitted) in models.items():
        _check_classes(name, metadata, first_name, first)
        labelled = score_file(metadata, fitted, source, options, metadata.costs or first.costs)
        if isinstance(labelled, UnlabelledRows):
            if by:
                raise InputError(f"figures by segment need labels, and {lacks_labels('the file', fitted)}")
            no_figures = Performance(labelled.rows, {}, None, [], None)
            evaluations[name] = Evaluation(metadata, no_figures, {}, labelled.drift, False, labelled.warnings)
            continue
        segments = segments_by(labelled.cells, by, options, fitted.schema) if by else {}
        predictions = labelled.predictions(metadata.score_kind)
        evaluations[name] = _evaluation(metadata, labelled, predictions, segments)
        if name == first_name:
            of_first = predictions
            first_units = labelled.units
            continue
        if not evaluations[first_name].has_labels or len(predictions.truth) != len(of_first.truth):
            raise InputError(f"{name} and {first_name} read different rows as labelled. Remove those without a label.")
        on_equal_terms = replace(predictions, weights=of_first.weights, costs=of_first.costs)
        tests += _paired_tests(name, first, of_first, on_equal_terms, first_units)
    return evaluations, tests


def _paired_tests(
    name: str, first: ModelMetadata, of_first: LabelledPredictions, own: LabelledPredictions, units: np.ndarray | None
) -> list[ChallengerTest]:
    goal = first.goal
    breaks_the_limit = goal is not None and goal.is_limit and goal_verdict(goal, own, units) == "broken"
    primary = primary_metric(first)
    tests = []
    for metric in dict.fromkeys([primary, "auprc", "auc"] if own.n_classes == 2 else [primary]):
        difference = paired_difference(metric, counted_for(metric, of_first), counted_for(metric, own), units)
        tests.append(ChallengerTest(name, metric, difference, breaks_the_limit and metric == primary))
    return tests


def _check_classes(name: str, metadata: ModelMetadata, first_name: str, first: ModelMetadata) -> None:
    if metadata.classes == first.classes:
        return
    if len(first.classes) == 2 and set(metadata.classes) == set(first.classes):
        what, own, of_first = "the positive class", metadata.classes[1:], first.classes[1:]
    else:
        what, own, of_first = "the classes", metadata.classes, first.classes
    raise InputError(
        f"{name} has {what} {listing(map(repr, own))}, and {first_name} has {listing(map(repr, of_first))}. "
        "Evaluate them one at a time."
    )


def _evaluation(
    metadata: ModelMetadata, labelled: LabelledRows, predictions: LabelledPredictions, segments: dict[str, np.ndarray]
) -> Evaluation:
    by_segment = {}
    sizes = {}
    for name, rows in segments.items():
        segment = predictions.take(rows)
        if segment.weights is None or segment.weights.any():
            units = None if labelled.units is None else labelled.units[rows]
            by_segment[name] = _of_segment(metadata, segment, units)
            sizes[name] = row_weights(segment).sum()
    largest = max(sizes, key=sizes.__getitem__, default="")
    for name in by_segment.keys() - {largest}:
        ratios = ratios_to(by_segment[largest].figures, by_segment[name].figures)
        by_segment[name] = by_segment[name]._replace(ratios=ratios)
    warnings = [*_training_warning(labelled), *labelled.warnings]
    overall = Performance.of(metadata, predictions, labelled.units)
    return Evaluation(metadata, overall, by_segment, labelled.drift, labelled.share_seen > 0, warnings, largest or None)


def _of_segment(metadata: ModelMetadata, predictions: LabelledPredictions, units: np.ndarray | None) -> Performance:
    performance = Performance.of(metadata, predictions, units)
    if predictions.n_classes > 2 or not (rate := false_positive_rate(predictions, units)).is_known:
        return performance
    return performance._replace(figures=performance.figures | {FALSE_POSITIVE_RATE: rate})


def _training_warning(labelled: LabelledRows) -> list[str]:
    if not labelled.share_seen:
        return []
    name = labelled.cells.name
    seen = f"{name} is the model's training file"
    if labelled.share_seen < 1:
        seen = f"about {labelled.share_seen:.0%} of the rows of {name} were among the model's training rows"
    return [f"{seen}, so its figures are too good. Use rows that the model has not seen"]
