"""How saved models do on labelled rows: their figures, their goals, and a challenger against the first."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from imbal.datasets.frames import Source
from imbal.deciding.calibration import are_miscalibrated
from imbal.deciding.gains import Band, gains
from imbal.errors import InputError, listing
from imbal.intervals.estimate import Difference, Estimate
from imbal.intervals.of_metrics import paired_difference
from imbal.metrics import METRICS, Answers
from imbal.models.contents import About, Contents
from imbal.models.figures import Verdict, deciding_figure, figures_of, goal_text, title_of, verdict_on
from imbal.models.labelled import Labelled, LabelledOptions, score_labelled
from imbal.models.segments import segments_by
from imbal.scores import Scores

ENDS = ["value", "low", "high"]


class Calibration(NamedTuple):
    """Of the positive class."""

    mean_score: float
    rate: float
    is_off: bool  # by much, and beyond chance, in the fifths of the scores


class Measured(NamedTuple):
    """A model's figures on some rows."""

    rows: int
    figures: dict[str, Estimate]
    verdict: Verdict | None  # None if the model has no goal that can be broken
    gains: list[Band]  # of two classes
    calibration: Calibration | None  # of probabilities of two classes

    @classmethod
    def of(cls, about: About, answers: Answers, units: np.ndarray | None) -> "Measured":
        bands = []
        calibration = None
        if answers.n_classes == 2:
            bands = gains(answers.truth, answers.scores[:, 1], answers.weights)
        if answers.n_classes == 2 and answers.are_probabilities:
            is_off = are_miscalibrated(Scores(answers.scores, "probabilities"), answers.truth, answers.weights)
            calibration = Calibration(
                float(answers.mean(answers.scores[:, 1])), float(answers.mean(answers.truth)), is_off
            )
        figures = figures_of(answers, about.goal, units)
        return cls(len(answers.truth), figures, verdict_on(about.goal, answers, units), bands, calibration)

    def described(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "verdict": self.verdict,
            "figures": {name: figure._asdict() for name, figure in self.figures.items()},
            "calibration": self.calibration and self.calibration._asdict(),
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
    segments : DataFrame
        With `by`, a row per segment and figure.
    goal : str or None
        The model's goal in words, if it has one that can be broken.
    is_broken : bool
        Whether the whole interval of the goal's figure is on the wrong side.
    is_training_data : bool
        Whether the model was fitted on these rows, or on many of them.
    warnings : list of str
        About the rows, such as a column that has changed its unit.

    Examples
    --------
    >>> import imbal, pandas as pd
    >>> rows = pd.DataFrame({"calls": range(60), "left": ["no"] * 45 + ["yes"] * 15})
    >>> later = pd.DataFrame({"calls": [3, 20, 50, 55], "left": ["no", "no", "yes", "yes"]})
    >>> evaluation = imbal.fit(rows, target="left", method="cart").evaluate(later)
    >>> evaluation.is_broken, float(evaluation.figures.loc["auc", "value"])
    (False, 1.0)
    """

    about: About
    overall: Measured
    by_segment: dict[str, Measured]
    is_training_data: bool
    warnings: list[str]

    @property
    def goal(self) -> str | None:
        return goal_text(self.about.goal)

    @property
    def is_broken(self) -> bool:
        return self.overall.verdict == "broken"

    @property
    def promised(self) -> dict[str, Estimate]:
        return {name: Estimate(*ends) for name, ends in self.about.promised.items()}

    @property
    def figures(self) -> pd.DataFrame:
        frame = pd.DataFrame.from_dict(self.overall.figures, "index", columns=ENDS)
        return frame.assign(promised=pd.Series({name: each.value for name, each in self.promised.items()}, dtype=float))

    @property
    def gains(self) -> pd.DataFrame:
        tenths = pd.RangeIndex(1, len(self.overall.gains) + 1, name="tenth")
        return pd.DataFrame(self.overall.gains, tenths, list(Band._fields))

    @property
    def segments(self) -> pd.DataFrame:
        records = [
            (segment, name, measured.rows, *figure)
            for segment, measured in self.by_segment.items()
            for name, figure in measured.figures.items()
        ]
        return pd.DataFrame(records, columns=["segment", "figure", "rows", *ENDS]).set_index(["segment", "figure"])

    def described(self) -> dict[str, Any]:
        """Give all of it as plain values."""
        return {
            "method": self.about.label,
            "goal": self.goal,
            "promised": {name: figure._asdict() for name, figure in self.promised.items()},
            "is_training_data": self.is_training_data,
            **self.overall.described(),
            "segments": {name: measured.described() for name, measured in self.by_segment.items()},
            "warnings": self.warnings,
        }

    def __repr__(self) -> str:
        verdict = f"\nThe goal of {self.goal} is {self.overall.verdict}." if self.goal else ""
        return self.figures.round(4).to_string() + verdict

    def _repr_html_(self) -> str:
        return self.figures.rename(title_of).round(4).to_html(border=0, na_rep="")


class Challenge(NamedTuple):
    """A model's figure less that of the first model, on the same rows."""

    model: str
    figure: str
    gap: Difference
    breaks_the_limit: bool  # of the first model, under which alone a gain in its deciding figure counts

    @property
    def gain(self) -> float:
        return -self.gap.value if METRICS[self.figure].lower_is_better else self.gap.value


def evaluate(
    models: Mapping[str, tuple[About, Contents]], source: Source, options: LabelledOptions, by: str | None
) -> tuple[dict[str, Evaluation], list[Challenge]]:
    """Evaluate each model, and set the others against the first, by its goal and its costs."""
    first_name, (first, _) = next(iter(models.items()))
    evaluations = {}
    challenges = []
    for name, (about, contents) in models.items():
        _check_classes(name, about, first_name, first)
        labelled = score_labelled(about, contents, source, options, about.costs or first.costs)
        segments = segments_by(labelled.cells, by, options, contents.layout) if by else {}
        answers = labelled.answers(are_probabilities=(about.score_kind or labelled.scores.kind) == "probabilities")
        evaluations[name] = _evaluation(about, labelled, answers, segments)
        if name == first_name:
            of_first = answers
            first_units = labelled.units
            continue
        if len(answers.truth) != len(of_first.truth):
            raise InputError(f"{name} and {first_name} read different rows as labelled. Remove those without a label.")
        on_equal_terms = replace(answers, weights=of_first.weights, costs=of_first.costs)
        challenges += _challenges(name, first, of_first, on_equal_terms, first_units)
    return evaluations, challenges


def _challenges(name: str, first: About, of_first: Answers, own: Answers, units: np.ndarray | None) -> list[Challenge]:
    goal = first.goal
    breaks_the_limit = goal is not None and goal.is_limit and verdict_on(goal, own, units) == "broken"
    deciding = deciding_figure(first)
    figures = dict.fromkeys([deciding, "auprc", "auc"] if own.n_classes == 2 else [deciding])
    return [
        Challenge(name, each, paired_difference(each, of_first, own, units), breaks_the_limit and each == deciding)
        for each in figures
    ]


def _check_classes(name: str, about: About, first_name: str, first: About) -> None:
    if about.classes != first.classes:
        raise InputError(
            f"{name} has the classes {listing(map(repr, about.classes))}, and {first_name} has "
            f"{listing(map(repr, first.classes))}. Evaluate them one at a time."
        )


def _evaluation(about: About, labelled: Labelled, answers: Answers, segments: dict[str, np.ndarray]) -> Evaluation:
    by_segment = {}
    for name, rows in segments.items():
        stakes = labelled.stakes.take(rows)
        if stakes.weights is None or stakes.weights.any():
            parts = (answers.truth[rows], answers.predicted[rows], answers.scores[rows], stakes.weights, stakes.costs)
            units = None if labelled.units is None else labelled.units[rows]
            by_segment[name] = Measured.of(about, Answers(*parts, answers.are_probabilities), units)
    warnings = [*training_warning(labelled), *labelled.warnings]
    overall = Measured.of(about, answers, labelled.units)
    return Evaluation(about, overall, by_segment, labelled.share_seen > 0, warnings)


def training_warning(labelled: Labelled) -> list[str]:
    if not labelled.share_seen:
        return []
    name = labelled.cells.name
    seen = f"{name} is the model's training file"
    if labelled.share_seen < 1:
        seen = f"about {labelled.share_seen:.0%} of the rows of {name} were among the model's training rows"
    return [f"{seen}, so its figures are too good. Use rows that the model has not seen"]
