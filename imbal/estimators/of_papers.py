"""The papers' methods as scikit-learn estimators."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from imbal.estimators.estimator import Estimator, Fingerprint, RandomState
from imbal.foreign.interfaces import Classifier
from imbal.methods import reproduced
from imbal.methods.ensembles.bagging import Assign
from imbal.methods.learners.untrained import CLASSES, MatchingClusters, is_reversed
from imbal.methods.parameters import Alpha, MaxFeatures, Size
from imbal.methods.recipe import Recipe
from imbal.predictors.combination import Combine


class RUSOnce(Estimator):
    """Splits the majority into parts of the minority's size, and lets a CART per part vote.

    Parameters
    ----------
    learner : classifier or None, default=None
        What each member is. None is an unpruned CART.
    odd : bool, default=False
        Whether the number of parts is the nearest odd one, as in the paper, so that no vote is tied.
    random_state : int, RandomState or None, default=None
        Decides every random draw.
    n_jobs : int or None, default=None
        Threads for fitting: None is one, and -1 is every core. Their number changes no prediction.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted. A tied vote goes to the first.
    details_ : dict
        The number of members, and what else was chosen in fitting.
    feature_importances_ : ndarray
        Each feature's share of the fall in impurity, if the members are trees.

    References
    ----------
    Chen and Lu, Journal of Computer Applications 37(2), 2017.

    Examples
    --------
    >>> import imbal
    >>> X, y = [[n] for n in [*range(12), *range(50, 56)]], ["ham"] * 12 + ["spam"] * 6
    >>> imbal.RUSOnce(random_state=0).fit(X, y).predict([[1], [53]]).tolist()
    ['ham', 'spam']
    """

    _make = reproduced.rus_once

    def __init__(
        self,
        learner: Classifier | None = None,
        *,
        odd: bool = False,
        random_state: RandomState = None,
        n_jobs: int | None = None,
    ) -> None:
        self.learner = learner
        self.odd = odd
        self.random_state = random_state
        self.n_jobs = n_jobs


class RUSMultiple(Estimator):
    """`RUSOnce`, with the majority reshuffled several times.

    Parameters
    ----------
    repeats : int, default=9
        The number of members per part of the majority.
    learner : classifier or None, default=None
        What each member is. None is an unpruned CART.
    odd : bool, default=False
        Whether the number of parts is the nearest odd one, as in the paper, so that no vote is tied.
    random_state : int, RandomState or None, default=None
        Decides every random draw.
    n_jobs : int or None, default=None
        Threads for fitting: None is one, and -1 is every core. Their number changes no prediction.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted. A tied vote goes to the first.
    details_ : dict
        The number of members, and what else was chosen in fitting.
    feature_importances_ : ndarray
        Each feature's share of the fall in impurity, if the members are trees.

    References
    ----------
    Chen and Lu, Journal of Computer Applications 37(2), 2017.

    Examples
    --------
    >>> import imbal
    >>> X, y = [[n] for n in [*range(12), *range(50, 56)]], ["ham"] * 12 + ["spam"] * 6
    >>> imbal.RUSMultiple(random_state=0).fit(X, y).predict([[1], [53]]).tolist()
    ['ham', 'spam']
    """

    _make = reproduced.rus_multiple

    def __init__(
        self,
        repeats: int = 9,
        learner: Classifier | None = None,
        *,
        odd: bool = False,
        random_state: RandomState = None,
        n_jobs: int | None = None,
    ) -> None:
        self.repeats = repeats
        self.learner = learner
        self.odd = odd
        self.random_state = random_state
        self.n_jobs = n_jobs


class RUSReplacement(RUSMultiple):
    """As many members as `RUSMultiple`, whose majority rows are drawn with replacement.

    Parameters
    ----------
    repeats : int, default=9
        The number of members per part of the majority.
    learner : classifier or None, default=None
        What each member is. None is an unpruned CART.
    odd : bool, default=False
        Whether the number of parts is the nearest odd one, as in the paper, so that no vote is tied.
    random_state : int, RandomState or None, default=None
        Decides every random draw.
    n_jobs : int or None, default=None
        Threads for fitting: None is one, and -1 is every core. Their number changes no prediction.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted. A tied vote goes to the first.
    details_ : dict
        The number of members, and what else was chosen in fitting.
    feature_importances_ : ndarray
        Each feature's share of the fall in impurity, if the members are trees.

    References
    ----------
    Chen and Lu, Journal of Computer Applications 37(2), 2017.

    Examples
    --------
    >>> import imbal
    >>> X, y = [[n] for n in [*range(12), *range(50, 56)]], ["ham"] * 12 + ["spam"] * 6
    >>> imbal.RUSReplacement(random_state=0).fit(X, y).predict([[1], [53]]).tolist()
    ['ham', 'spam']
    """

    _make = reproduced.rus_replacement


class ARIRF(Estimator):
    """A random forest whose every tree sees its own mix of ADASYN and under-sampling.

    Parameters
    ----------
    alpha : float or (float, float), default=0.2
        Synthetic rows per minority row. A range is drawn from anew for each tree.
    size : int or dict, default=100
        The number of trees, or ``{"per_ratio": n}`` for n times the rounded imbalance ratio.
    k : int, default=5
        ADASYN's number of neighbours.
    max_features : {"sqrt", "log2"}, int, float or None, default="sqrt"
        The features that each node tries: a number, a share, or all.
    random_state : int, RandomState or None, default=None
        Decides every random draw.
    n_jobs : int or None, default=None
        Threads for fitting: None is one, and -1 is every core. Their number changes no prediction.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted. A tied vote goes to the first.
    details_ : dict
        The number of members, and what else was chosen in fitting.
    feature_importances_ : ndarray
        Each feature's share of the fall in impurity, if the members are trees.

    References
    ----------
    Zheng, Liu, He and Fu, 基于混合采样策略的改进随机森林不平衡数据分类算法.

    Examples
    --------
    >>> import imbal
    >>> X, y = [[n] for n in [*range(12), *range(50, 56)]], ["ham"] * 12 + ["spam"] * 6
    >>> imbal.ARIRF(random_state=0).fit(X, y).predict([[1], [53]]).tolist()
    ['ham', 'spam']
    """

    _make = reproduced.arirf

    def __init__(
        self,
        alpha: Alpha = 0.2,
        size: Size = 100,
        k: int = 5,
        max_features: MaxFeatures | None = "sqrt",
        random_state: RandomState = None,
        n_jobs: int | None = None,
    ) -> None:
        self.alpha = alpha
        self.size = size
        self.k = k
        self.max_features = max_features
        self.random_state = random_state
        self.n_jobs = n_jobs


class MixedEnsemble(Estimator):
    """Under-samples with different learners.

    Parameters
    ----------
    learners : list of classifiers or None, default=None
        None is naive Bayes, logistic regression and a calibrated linear SVM.
    assign : {"random", "turn", "all"}, default="random"
        Which of the learners each under-sample gets.
    combine : {"product", "mean", "vote"}, default="product"
        How the members' scores become one.
    size : int, dict or None, default=None
        The number of under-samples. None is the rounded imbalance ratio, and at least 2.
    random_state : int, RandomState or None, default=None
        Decides every random draw.
    n_jobs : int or None, default=None
        Threads for fitting: None is one, and -1 is every core. Their number changes no prediction.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted. A tied vote goes to the first.
    details_ : dict
        The number of members, and what else was chosen in fitting.

    References
    ----------
    Wang, Li, Zhu, Li and Zhou, Journal of Chinese Information Processing 26(3), 2012.

    Examples
    --------
    >>> import imbal
    >>> X, y = [[n] for n in [*range(12), *range(50, 56)]], ["ham"] * 12 + ["spam"] * 6
    >>> imbal.MixedEnsemble(random_state=0).fit(X, y).predict([[1], [53]]).tolist()
    ['ham', 'spam']
    """

    _make = reproduced.mixed_ensemble

    def __init__(
        self,
        learners: Sequence[Classifier] | None = None,
        assign: Assign = "random",
        combine: Combine = "product",
        size: Size | None = None,
        random_state: RandomState = None,
        n_jobs: int | None = None,
    ) -> None:
        self.learners = learners
        self.assign = assign
        self.combine = combine
        self.size = size
        self.random_state = random_state
        self.n_jobs = n_jobs


class ATTB(Estimator):
    """Keeps the source rows whose label a selector predicts, then bags naive Bayes on them and the target.

    Parameters
    ----------
    learner : classifier or None, default=None
        What each member is. None is naive Bayes.
    selector : classifier or None, default=None
        It is fitted on the target rows. None is a bagging of ten such members.
    size : int, default=10
        The number of members.
    share : float, default=0.8
        The share of the features, or of the rows, that each member gets.
    share_of : {"features", "rows"}, default="features"
        With "features", each member also gets a bootstrap of all rows.
    random_state : int, RandomState or None, default=None
        Decides every random draw.
    n_jobs : int or None, default=None
        Threads for fitting: None is one, and -1 is every core. Their number changes no prediction.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted. A tied vote goes to the first.
    details_ : dict
        The number of members, and what else was chosen in fitting.

    References
    ----------
    Wu and Tang, Computer Engineering and Design, 2015.

    Examples
    --------
    >>> import imbal
    >>> X, y = [[n] for n in [*range(12), *range(50, 62)]], ["ham"] * 12 + ["spam"] * 12
    >>> imbal.ATTB(random_state=0).fit(X, y, source=[0, 0, 1] * 8).predict([[1], [53]]).tolist()
    ['ham', 'spam']
    """

    _make = reproduced.a_ttb

    def __init__(
        self,
        learner: Classifier | None = None,
        selector: Classifier | None = None,
        size: int = 10,
        share: float = 0.8,
        random_state: RandomState = None,
        n_jobs: int | None = None,
        share_of: str = "features",
    ) -> None:
        self.learner = learner
        self.selector = selector
        self.size = size
        self.share = share
        self.share_of = share_of
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, source: ArrayLike | None = None) -> Self:
        """Fit on two domains. `source` is true for the rows of the source. Without it, all are of the target."""
        fold = self._validated_fold(X, y)
        mask = fold.in_source if source is None else np.asarray(source, bool)
        if mask.shape != fold.y.shape or len(np.unique(fold.y[~mask])) < 2:
            raise ValueError("source needs a value per row, and must leave target rows of both classes.")
        return self._fit(replace(fold, source=mask))


class MatchingClustering(Estimator):
    """Assigns a row of votes to the cluster that the integer part of their mean names. For two classes.

    A vote is 1 or 2, and any other value is no vote. So one vote for 1 is enough for cluster 1.
    A row without votes is unknown: it scores 0.5 and is given cluster 1's label. Nothing is learned.

    Parameters
    ----------
    clusters : pair of labels or None, default=None
        The labels of clusters 1 and 2. None is the labels in sorted order.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.

    References
    ----------
    Shang and Zuo, 基于清晰有理数均值的新匹配聚类算法.

    Examples
    --------
    >>> import imbal
    >>> votes = [[2, 2, 0], [1, 2, 2], [1, 0, 0]]
    >>> imbal.MatchingClustering(("spam", "ok")).fit(votes, ["ok", "ok", "spam"]).predict(votes).tolist()
    ['ok', 'spam', 'spam']
    """

    def __init__(self, clusters: Sequence[object] | None = None) -> None:
        self.clusters = clusters

    def _recipe(self, fingerprint: Fingerprint = repr) -> Recipe:
        labels = self.classes_.tolist() if hasattr(self, "classes_") else CLASSES
        return MatchingClusters(CLASSES[::-1] if is_reversed(self.clusters, labels) else CLASSES)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.poor_score = True  # on features that are not votes
        return tags
