"""`blend` as a scikit-learn estimator."""

from typing import Any, Self

import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from imbal.datasets.columns import ColumnReader
from imbal.datasets.file_options import FileOptions
from imbal.datasets.frames import as_frame_or_path, is_arrow_table
from imbal.datasets.inference import infer_schema
from imbal.datasets.new_rows import rows_in
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.typed_tables import read_frame
from imbal.datasets.spec import DatasetSpec
from imbal.deciding.decision import Decision
from imbal.deciding.thresholds import Goal
from imbal.errors import InputError
from imbal.estimators.estimator import Estimator, Fingerprint, RandomState
from imbal.features.cross_fitting import TrainingLabels
from imbal.features.encoding import encode_training_rows
from imbal.features.tabular import TableEncoder
from imbal.methods import blend
from imbal.methods.fold import Fold
from imbal.methods.inner_choices import Decided
from imbal.methods.parameters import Level, checked
from imbal.methods.parts import SEEDS
from imbal.methods.recipe import Recipe
from imbal.scores import Scores


class Blend(Estimator):
    """imbal's default method, which needs no tuning and gives calibrated probabilities.

    It blends gradient boosting on rotated and on plain features, extra-trees and logistic regression, with
    weights from rows that each of them left out. On sparse rows it blends logistic regressions alone.

    It takes an array of numbers, or a raw data frame. A frame's categories, gaps, dates and free texts are encoded
    as `imbal.fit` encodes them.

    Parameters
    ----------
    threshold : "prior", float or None, default="prior"
        "prior" predicts the class whose probability is highest against its share of the training rows. A number
        is the probability above which the second of two classes is predicted. None predicts the likeliest class.
    random_state : int, RandomState or None, default=None
        Decides every random draw.
    n_jobs : int or None, default=None
        Threads for fitting: None is one, and -1 is every core. Their number changes no prediction.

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
        self, threshold: str | float | None = "prior", random_state: RandomState = None, n_jobs: int | None = None
    ) -> None:
        self.threshold = threshold
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit on a data frame or on rows × features, dense or sparse, and a label per row."""
        self._reading = None
        if not _is_frame(X):
            return super().fit(X, y)
        check_consistent_length(X, y)
        numbers = self._class_numbers(column_or_1d(y, warn=True))
        raw = self._cells(X, reset=True)
        try:
            layout, table, _ = infer_schema(raw, DatasetSpec(data=X), None, ColumnReader(raw, FileOptions()))
        except InputError as error:
            raise ValueError(str(error)) from error
        labels = TrainingLabels(numbers, seed=check_random_state(self.random_state).randint(SEEDS))
        encoder, features = encode_training_rows(table, labels, layout.roles)
        assert isinstance(encoder, TableEncoder)
        self._reading = (layout, encoder)
        return self._fit(Fold(features, numbers, len(self.classes_), spans=encoder.spans(table, list(layout.features))))

    def _scores(self, X: ArrayLike) -> Scores:
        check_is_fitted(self)
        if self._reading is None:
            return super()._scores(X)
        layout, encoder = self._reading
        try:
            table = rows_in(self._cells(X, reset=False), layout, FileOptions()).X
        except InputError as error:
            raise ValueError(str(error)) from error
        return self.predictor_.scores(encoder.transform(table))

    def _cells(self, X: Any, reset: bool) -> FileCells:
        """Give the cells under the names of training. scikit-learn checks that the columns are those."""
        validate_data(self, X, skip_check_array=True, reset=reset)
        frame = as_frame_or_path(X) if _is_frame(X) else pd.DataFrame(X)
        assert isinstance(frame, pd.DataFrame)
        names = getattr(self, "feature_names_in_", [f"x{place}" for place in range(frame.shape[1])])
        return read_frame(frame.set_axis(list(names), axis=1), "X")

    def _recipe(self, fingerprint: Fingerprint = repr) -> Recipe:
        if self.threshold is None:
            return blend.Blend()
        try:
            goal = Goal("prior") if self.threshold == "prior" else Goal("number", level=checked(Level, self.threshold))
        except ValueError:
            raise ValueError(
                f"threshold must be 'prior', a number from 0 to 1 or None, not {self.threshold!r}."
            ) from None
        return Decided(blend.Blend(), Decision(goal=goal))


def _is_frame(X: object) -> bool:
    return isinstance(X, pd.DataFrame) or is_arrow_table(X)
