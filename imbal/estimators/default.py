"""`blend` as a scikit-learn estimator."""

from imbal.deciding.decision import Decision
from imbal.deciding.thresholds import Goal
from imbal.estimators.estimator import Estimator, Fingerprint, RandomState
from imbal.methods import blend
from imbal.methods.inner_choices import Decided
from imbal.methods.parameters import Level, checked
from imbal.methods.recipe import Recipe


class Blend(Estimator):
    """imbal's default method, which needs no tuning and gives calibrated probabilities.

    It blends gradient boosting on rotated and on plain features, extra-trees and logistic regression, with
    weights from rows that each of them left out. On sparse rows it blends logistic regressions alone.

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
