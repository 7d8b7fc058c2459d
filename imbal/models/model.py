"""The model that Python callers fit, save and score with."""

import warnings
from collections.abc import Iterator, Mapping
from functools import cached_property
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from imbal.arrays.scores import Scores
from imbal.datasets.file_options import FileOptions
from imbal.datasets.frames import Source
from imbal.errors import counted, listing
from imbal.models.fitted_model import FittedModel, ModelMetadata, disclosure_warnings
from imbal.models.prediction.output_table import PredictionTable
from imbal.models.prediction.reasons import Count, Reasons, checked_count
from imbal.models.prediction.scoring import ScoredBlock, Scorer
from imbal.models.storage.archive import write_model

if TYPE_CHECKING:
    from imbal.models.monitoring.evaluation import Evaluation

AS_THEY_ARE = FileOptions()
MOST_NAMES_SHOWN = 20


class Model:
    """A fitted method with its preprocessing and its threshold. `imbal.fit` and `imbal.load` return one.

    It scores a data frame or a file that has the training columns, in any order. It warns with a `UserWarning`
    when the rows differ much from those of training.

    Attributes
    ----------
    classes_ : ndarray
        The labels, in the order of the columns of `predict_proba`. Of two, the second is the positive one.
    score_kind : {"probabilities", "uncalibrated", "votes", "margins"} or None
        What the scores are. It is None for a file of format 1, which did not record it.
    notes : list of str
        The warnings about the training data, which are not saved, and what the method had to adjust.
    summary : str
        A few sentences on what was fitted, as `imbal fit` prints them.

    Examples
    --------
    >>> import imbal, pandas as pd
    >>> rows = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 20, "left": ["no"] * 30 + ["yes"] * 25 + ["no"] * 5})
    >>> model = imbal.fit(rows, target="left", method="logistic")
    >>> model.predict(pd.DataFrame({"plan": ["a", "b"]})).tolist()
    ['no', 'yes']
    >>> model
    <imbal model: logistic, fitted on 60 rows of data; finds 'yes'>
    """

    def __init__(self, metadata: ModelMetadata, fitted: FittedModel) -> None:
        self._metadata = metadata
        self._fitted = fitted

    @property
    def classes_(self) -> np.ndarray:
        if self._metadata.labels:
            return np.array(self._metadata.labels)
        return np.array(self._metadata.classes, object)

    @property
    def score_kind(self) -> str | None:
        return self._metadata.score_kind

    @property
    def notes(self) -> list[str]:
        return [*self._metadata.data_warnings, *self._metadata.notes]

    @property
    def summary(self) -> str:
        classes = self._metadata.classes
        sentences = [f"Fitted {self._metadata.label} on {self._training_rows}."]
        if len(classes) == 2:
            sentences.append(f"The positive class is '{classes[1]}'.")
        else:
            sentences.append(f"It has {len(classes)} classes.")
        if self.score_kind:
            sentences.append(f"Its scores are {_in_words(self.score_kind)}.")
        return " ".join([*sentences, *self._on_the_decision()])

    def _on_the_decision(self) -> Iterator[str]:
        metadata = self._metadata
        if metadata.decides_by_row_costs:
            goal = metadata.goal
            within = f", with {goal.limit_text}" if goal and goal.is_limit else ""
            yield f"It flags each row by its own expected cost{within}."
        elif "threshold" in metadata.details:
            yield f"It flags scores above {metadata.details['threshold']:.4g}."
        if metadata.decided_for and {"flagged", "precision", "recall"} <= metadata.promised.keys():
            flagged, precision, recall = (metadata.promised[name][0] for name in ("flagged", "precision", "recall"))
            yield f"Of held-out rows it flags {flagged:.1%}, with recall {recall:.0%} and precision {precision:.0%}."

    def predict(self, data: Source, **reading: Any) -> np.ndarray:
        """Give a label for each row.

        Parameters
        ----------
        data : DataFrame or path
            The rows to score.
        **reading
            How to read a file, as in a config: `sep`, `encoding`, `sheet` and so on.

        Returns
        -------
        ndarray
            One of `classes_` per row, by the model's threshold.

        Examples
        --------
        >>> import imbal, pandas as pd
        >>> rows = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 20, "left": ["no"] * 30 + ["yes"] * 25 + ["no"] * 5})
        >>> imbal.fit(rows, target="left", method="cart").predict(rows[39:41]).tolist()
        ['no', 'yes']
        """
        return self.classes_[self._scores(data, reading).predicted]

    def predict_proba(self, data: Source, **reading: Any) -> np.ndarray:
        """Give each row's score for each class. It warns if they are no probabilities.

        Parameters
        ----------
        data : DataFrame or path
            The rows to score.
        **reading
            How to read a file, as in a config.

        Returns
        -------
        ndarray
            Rows × classes, in the order of `classes_`.

        Examples
        --------
        >>> import imbal, pandas as pd
        >>> rows = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 20, "left": ["no"] * 30 + ["yes"] * 25 + ["no"] * 5})
        >>> imbal.fit(rows, target="left", method="cart").predict_proba(rows[39:41]).tolist()
        [[0.75, 0.25], [0.25, 0.75]]
        """
        scores = self._scores(data, reading)
        kind = self.score_kind or scores.kind
        if kind != "probabilities":
            mend = "For probabilities, fit the method with `calibration: sigmoid`."
            warnings.warn(f"These scores are {_in_words(kind)}. {mend}", stacklevel=2)
        return scores.values

    def reasons(self, data: Source, count: Count = "all", **reading: Any) -> pd.DataFrame:
        """Give each row's prediction and score with the reasons for it, as `imbal predict --reasons` does.

        Parameters
        ----------
        data : DataFrame or path
            The rows to score.
        count : int or "all", default="all"
            With "all", there is a `baseline` and an `effect_COLUMN` for each column, which add up to the log-odds of
            the score. A number gives so many of the columns that raised the score most.
        **reading
            How to read a file, as in a config.

        Returns
        -------
        DataFrame
            A row for each row, with the index of a data frame that was given.

        Examples
        --------
        >>> import imbal, pandas as pd
        >>> rows = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 20, "left": ["no"] * 30 + ["yes"] * 25 + ["no"] * 5})
        >>> imbal.fit(rows, target="left", method="cart").reasons(rows[39:41]).round(2)
           prediction  score  baseline  effect_plan
        39         no   0.25     -0.33        -0.77
        40        yes   0.75     -0.33         1.43
        """
        count = checked_count(count, "count")
        tables = []
        predicted = []
        for rows, scores, *_ in self._blocks(data, reading, stacklevel=3):
            reasons = self._reasons.columns(rows, scores, count)
            tables.append(PredictionTable({}, self._metadata.classes, scores, reasons).as_table())
            predicted.append(scores.predicted)
        found = pa.concat_tables(tables).to_pandas().assign(prediction=self.classes_[np.concatenate(predicted)])
        return found.set_axis(data.index) if isinstance(data, pd.DataFrame) else found

    @cached_property
    def _reasons(self) -> Reasons:
        return Reasons(self._fitted)

    def evaluate(self, data: Source, by: str | None = None, **reading: Any) -> "Evaluation":
        """Measure the model and the drift on new rows, as `imbal evaluate` does.

        It warns with a `UserWarning` if it was fitted on these rows, or if they differ much from those of training.

        Parameters
        ----------
        data : DataFrame or path
            The rows. Without their classes, only the drift is measured.
        by : str or None, default=None
            A column. Each of its segments or, of dates, each period gets its own figures.
        **reading
            How to read the rows: `target`, `group`, `row_weight`, `base_rate`, `sep` and so on.

        Returns
        -------
        Evaluation

        Examples
        --------
        >>> import imbal, pandas as pd
        >>> rows = pd.DataFrame({"calls": range(60), "left": ["no"] * 45 + ["yes"] * 15})
        >>> model = imbal.fit(rows, target="left", method="cart")
        >>> later = pd.DataFrame({"calls": [3, 20, 50, 55], "left": ["no", "yes", "yes", "yes"]})
        >>> float(model.evaluate(later).figures.loc["recall", "value"].round(2))
        0.67
        """
        from imbal.models.monitoring.evaluation import evaluate
        from imbal.models.monitoring.labelled_rows import LabelledOptions

        models = {"": (self._metadata, self._fitted)}
        options = LabelledOptions.checked(reading)
        evaluations, _ = evaluate(models, data, options, by)
        evaluation = evaluations[""]
        for text in evaluation.warnings:
            warnings.warn(f"{text}.", stacklevel=2)
        return evaluation

    def decide(
        self,
        *,
        cost: float | str | Mapping[Any, float | str] | None = None,
        min_precision: float | None = None,
        min_recall: float | None = None,
        budget: float | None = None,
        threshold: float | None = None,
        base_rate: float | None = None,
        on: Source | None = None,
        **reading: Any,
    ) -> "Model":
        """Give a copy of the model with a new goal, threshold or base rate, as `imbal decide` does.

        Parameters
        ----------
        cost, min_precision, min_recall, budget : default=None
            The new goal, as for `imbal.compare`.
        threshold : float or None, default=None
            In place of a goal, the score above which a row is flagged.
        base_rate : float or None, default=None
            The positive class's share, at which the scores shall be probabilities. Given alone, it keeps the goal.
        on : DataFrame, path or None, default=None
            Labelled rows to decide by. None takes the held-out scores that the model carries.
        **reading
            How to read those rows, as for `evaluate`.

        Returns
        -------
        Model

        Raises
        ------
        GoalNotKept
            If the floor or the budget cannot be relied on.

        Examples
        --------
        >>> import imbal, pandas as pd
        >>> rows = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 20, "left": ["no"] * 30 + ["yes"] * 25 + ["no"] * 5})
        >>> model = imbal.fit(rows, target="left", method="cart")
        >>> model.decide(threshold=0.2).predict(rows[39:41]).tolist()
        ['yes', 'yes']
        """
        from imbal.deciding.goal_options import goal_to_decide_by
        from imbal.models.monitoring.labelled_rows import LabelledOptions
        from imbal.models.redeciding import redecide

        goals = {"cost": cost, "min_precision": min_precision, "min_recall": min_recall, "budget": budget}
        goal = goal_to_decide_by(goals, threshold, base_rate)
        return Model(*redecide(self._metadata, self._fitted, goal, base_rate, on, LabelledOptions.checked(reading)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to a file, which may replace an earlier model but no other file.

        It warns with a `UserWarning` if the file gives training rows or rare values away, as a kNN's does.

        Parameters
        ----------
        path : path
            By custom, its name ends in `.imbal`.

        Examples
        --------
        >>> import imbal, pandas as pd
        >>> rows = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 20, "left": ["no"] * 30 + ["yes"] * 25 + ["no"] * 5})
        >>> imbal.fit(rows, target="left", method="cart").save("churn.imbal")
        >>> imbal.load("churn.imbal").classes_.tolist()
        ['no', 'yes']
        """
        write_model(Path(path), self._metadata, self._fitted)
        for text in disclosure_warnings(Path(path), self._metadata, self._fitted):
            warnings.warn(text, stacklevel=2)

    def export(self, path: str | PathLike[str]) -> float:
        """Write the model as an ONNX file, as `imbal export` does. It needs imbal's extra `onnx`.

        It warns as `save` does, and if an input cannot have the name of its column.

        Parameters
        ----------
        path : path
            By custom, its name ends in `.onnx`. It may replace an earlier export, but no other file.

        Returns
        -------
        float
            The largest difference between ONNX Runtime's scores and imbal's, on the rows that the file was checked on.

        Raises
        ------
        InputError
            If the model has a part that cannot be exported, or the file fails its check. Nothing is written then.

        Examples
        --------
        >>> import imbal, onnxruntime, pandas as pd
        >>> rows = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 20, "left": ["no"] * 30 + ["yes"] * 25 + ["no"] * 5})
        >>> gap = imbal.fit(rows, target="left", method="cart").export("churn.onnx")
        >>> score, prediction = onnxruntime.InferenceSession("churn.onnx").run(None, {"plan": ["a", "b"]})
        >>> score.tolist(), prediction.tolist()
        ([0.25, 0.75], ['no', 'yes'])
        """
        from imbal.models.onnx.exporting import write_onnx

        exported = write_onnx(Path(path), self._metadata, self._fitted)
        for text in exported.warnings:
            warnings.warn(text, stacklevel=2)
        return exported.largest_gap

    def _scores(self, data: Source, reading: dict[str, Any]) -> Scores:
        blocks = self._blocks(data, reading, stacklevel=4)
        return Scores.joined(list(map(attrgetter("scores"), blocks)))  # a comprehension may add a level to the stack

    def _blocks(self, data: Source, reading: dict[str, Any], stacklevel: int) -> Iterator[ScoredBlock]:
        """Score the rows, and then warn the public method's caller of what is odd about them."""
        options = FileOptions.checked(reading) if reading else AS_THEY_ARE
        scorer = Scorer(self._metadata, self._fitted, options)
        yield from scorer.blocks(data)
        for text in [*scorer.remarks, *scorer.warnings]:
            warnings.warn(f"{text}.", stacklevel=stacklevel)

    @property
    def _training_rows(self) -> str:
        return f"{counted(self._metadata.rows, 'row')} of {self._metadata.dataset}"

    def __reduce__(self) -> tuple[type, tuple]:
        return type(self), (self._metadata, self._fitted)  # without `_reasons`, whose functions cannot be pickled

    def __repr__(self) -> str:
        classes = self._metadata.classes
        task = f"finds {classes[1]!r}" if len(classes) == 2 else f"{len(classes)} classes"
        return f"<imbal model: {self._metadata.label}, fitted on {self._training_rows}; {task}>"

    def _repr_html_(self) -> str:
        metadata = self._metadata
        schema = self._fitted.schema
        positive_mark = " (positive)" if len(metadata.classes) == 2 else ""
        facts = {
            "Method": metadata.label,
            "Fitted on": self._training_rows,
            "Classes": listing(metadata.classes, MOST_NAMES_SHOWN) + positive_mark,
            "Features": f"the words of {schema.text}" if schema.text else listing(schema.features, MOST_NAMES_SHOWN),
            "Scores": metadata.score_kind,
            "Threshold": f"{metadata.details['threshold']:.4g}" if "threshold" in metadata.details else None,
            "Notes": "; ".join(self.notes),
        }
        known = pd.Series({name: text for name, text in facts.items() if text})
        return known.to_frame().to_html(header=False, border=0)


def _in_words(score_kind: str | None) -> str:
    """Complete the sentence "Its scores are …"."""
    if score_kind == "probabilities":
        return score_kind
    if score_kind == "uncalibrated":
        return "not calibrated, so they are no probabilities"
    return f"{score_kind}, not probabilities"
