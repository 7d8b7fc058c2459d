"""`blend` as a scikit-learn estimator."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from imbal.arrays.scores import Scores
from imbal.datasets.corpora.store import Store
from imbal.datasets.dataset import Dataset
from imbal.datasets.file_options import FileOptions
from imbal.datasets.frames import as_frame_or_path, is_arrow_table
from imbal.datasets.loading import load_task
from imbal.datasets.names import find_name
from imbal.datasets.new_rows import rows_in
from imbal.datasets.readers.typed_tables import read_frame
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.units import find_units
from imbal.deciding.decision import Decision
from imbal.deciding.goal import Goal
from imbal.errors import InputError
from imbal.estimators.estimator import Estimator, Fingerprint, RandomState
from imbal.experiment.training.preparing import Preparation, prepare
from imbal.messages.notes import note
from imbal.messages.questions import OpenQuestions
from imbal.methods import blend
from imbal.methods.fold import Fold
from imbal.methods.inner_selection import Decided
from imbal.methods.parameters import Effort, Level, checked
from imbal.methods.parts import SEEDS
from imbal.methods.recipe import Recipe
from imbal.predictors.pipeline import Pipeline

KEYS_ABOUT_CLASSES = ("target", "positive", "drop_labels", "imbalance", "base_rate", "costs")


@contextmanager
def _as_value_error() -> Iterator[None]:
    """Raise what scikit-learn's callers expect of bad input, with any advice in this estimator's terms."""
    try:
        yield
    except InputError as error:
        if isinstance(error, OpenQuestions):
            error.wording = lambda keys: f"dataset={dict(keys)!r}"
        raise ValueError(str(error)) from None


class Blend(Estimator):
    """imbal's default method, which needs no tuning and gives calibrated probabilities.

    It blends gradient boosting of symmetric and of leaf-wise trees, extra-trees and logistic regression, with
    weights from rows that each of them left out. On sparse rows it blends logistic regressions alone.

    It takes an array of numbers, or a raw data frame. A frame is read, checked and encoded as `imbal.fit` does it,
    but a likely leak is only a warning. The copies of a row are left out together.

    Parameters
    ----------
    threshold : "prior", float or None, default="prior"
        "prior" predicts the class whose probability is highest against its share of the training rows. A number
        is the probability above which the second of two classes is predicted. None predicts the likeliest class.
    random_state : int, RandomState or None, default=None
        Decides every random draw.
    n_jobs : int or None, default=None
        Threads for fitting: None is one, and -1 is every core. Their number changes no prediction.
    dataset : dict or None, default=None
        Keys of a config's data set about a frame's columns, such as ``{"group": "customer", "row_weight": "n"}``.
    effort : int, default=1
        From 1 to 30: about how many times the usual work to do, for slightly better scores.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    details_ : dict
        The weight of each learner, and the threshold.

    Examples
    --------
    >>> import imbal
    >>> X, y = [[n] for n in [*range(30), *range(50, 60)]], ["ham"] * 30 + ["spam"] * 10
    >>> model = imbal.Blend(random_state=0).fit(X, y)
    >>> model.predict([[1], [55]]).tolist(), model.details_["threshold"]
    (['ham', 'spam'], 0.25)
    """

    def __init__(
        self,
        threshold: str | float | None = "prior",
        random_state: RandomState = None,
        n_jobs: int | None = None,
        dataset: dict[str, Any] | None = None,
        effort: int = 1,
    ) -> None:
        self.threshold = threshold
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.dataset = dataset
        self.effort = effort

    @_as_value_error()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit on a data frame or on rows × features, dense or sparse, and a label per row."""
        self._reading = None
        if not _is_frame(X):
            return self._fit(self._fold_of_array(X, y))
        check_consistent_length(X, y)
        numbers = self._class_numbers(column_or_1d(y, warn=True))
        seed = check_random_state(self.random_state).randint(SEEDS)
        spec = self._spec(self._frame(X, reset=True), numbers)
        data = load_task(spec, Path(), Store.at(None), seed)
        prepared = prepare(data, np.arange(len(data.y)), seed, Preparation().for_recipe(self._recipe()))
        for question in data.questions:
            note(question.doubt)
        self._reading = (data.schema, FileOptions(missing=spec.missing), prepared.encoder)
        return self._fit(prepared.fold)

    def _fold_of_array(self, X: ArrayLike, y: ArrayLike) -> Fold:
        if self.dataset:
            raise ValueError("dataset is about the columns of a data frame, and X is none.")
        fold = self._validated_fold(X, y)
        data = Dataset(fold.X, fold.y, tuple(map(str, self.classes_)))
        return replace(fold, groups=find_units(data).numbers)

    def _spec(self, frame: pd.DataFrame, numbers: np.ndarray) -> DatasetSpec:
        """Describe the frame and its labels as a config's data set, whose classes have the order of `classes_`."""
        keys = self.dataset or {}
        if stray := [key for key in keys if key in KEYS_ABOUT_CLASSES]:
            raise ValueError(f"dataset cannot take {stray[0]}, since y gives the classes. Use imbal.fit.")
        target = "y"
        while find_name(target, list(frame.columns)):
            target += "_"
        labels = np.array([f"class {number:03}: {label}" for number, label in enumerate(self.classes_)], object)
        positive = [labels[1]] if len(labels) == 2 else []
        labelled = frame.assign(**{target: labels[numbers]})
        return DatasetSpec.checked({**keys, "data": labelled, "target": target, "positive": positive})

    @_as_value_error()
    def _scores(self, X: ArrayLike) -> Scores:
        check_is_fitted(self)
        if self._reading is None:
            return super()._scores(X)
        schema, options, encoder = self._reading
        file_cells = read_frame(self._frame(X, reset=False), "X")
        file_cells.refuse_no_rows()
        rows = rows_in(file_cells, schema, options)
        return Pipeline(encoder, self.predictor_).scores(rows.X)

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        """Give the rows under the names of training. scikit-learn checks that the columns are those."""
        validate_data(self, X, skip_check_array=True, reset=reset)
        frame = as_frame_or_path(X) if _is_frame(X) else pd.DataFrame(X)
        assert isinstance(frame, pd.DataFrame)
        names = getattr(self, "feature_names_in_", [f"x{place}" for place in range(frame.shape[1])])
        return frame.set_axis(list(names), axis=1)

    def _recipe(self, fingerprint: Fingerprint = repr) -> Recipe:
        try:
            recipe = blend.Blend(checked(Effort, self.effort))
        except ValueError as error:
            raise ValueError(f"effort {error}.") from None
        if self.threshold is None:
            return recipe
        try:
            goal = Goal("prior") if self.threshold == "prior" else Goal("number", level=checked(Level, self.threshold))
        except ValueError:
            raise ValueError(
                f"threshold must be 'prior', a number from 0 to 1 or None, not {self.threshold!r}."
            ) from None
        return Decided(recipe, Decision(goal=goal))


def _is_frame(X: object) -> bool:
    return isinstance(X, pd.DataFrame) or is_arrow_table(X)
