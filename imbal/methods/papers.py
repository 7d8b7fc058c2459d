"""The papers' methods as scikit-learn estimators. Each is a short recipe of shared parts.

All are for two classes. A tied vote goes to the class that sorts first.
"""

from dataclasses import replace
from typing import Any, Self

import numpy as np

from imbal.methods.base import Wrapper, new_seed, train
from imbal.methods.ensembles.bagging import Assign, Bagging
from imbal.methods.fold import Fold
from imbal.methods.learners.cart import Cart
from imbal.methods.learners.standard import LinearSVM, Logistic, NaiveBayes
from imbal.methods.parameters import Alpha, Combine, Count, MaxFeatures, Share, Size
from imbal.methods.samplers.random import Partition, RepeatedDraw, RepeatedPartition, UnderSampler
from imbal.methods.samplers.synthetic import AdasynThenUnder
from imbal.methods.transfer import TrainOn, ttb


class _Recipe(Wrapper):
    def _parts(self, fold: Fold) -> Any:
        raise NotImplementedError

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        self._keep(train(self._parts(fold), fold, new_seed(rng)))


class RUSOnce(_Recipe):
    """Splits the majority into parts of the minority's size, and lets a CART per part vote.

    Chen and Lu, Journal of Computer Applications 37(2), 2017. `learner` replaces the CART.
    """

    def __init__(self, learner: Any = None, random_state: Any = None, odd: bool = False) -> None:
        self.learner = learner
        self.odd = odd
        self.random_state = random_state

    def _parts(self, fold: Fold) -> Any:
        return Bagging(self.learner, Partition(odd=self.odd), combine="vote")


class RUSMultiple(_Recipe):
    """`RUSOnce`, reshuffled `repeats` times (Chen and Lu, 2017).

    >>> X, y = [[0], [1], [2], [3], [8], [9]], ["ham"] * 4 + ["spam"] * 2
    >>> RUSMultiple(random_state=0).fit(X, y).predict([[1], [9]]).tolist()
    ['ham', 'spam']
    """

    def __init__(self, repeats: Count = 9, learner: Any = None, random_state: Any = None, odd: bool = False) -> None:
        self.repeats = repeats
        self.odd = odd
        self.learner = learner
        self.random_state = random_state

    def _parts(self, fold: Fold) -> Any:
        return Bagging(self.learner, RepeatedPartition(self.repeats, odd=self.odd), combine="vote")


class RUSReplacement(RUSMultiple):
    """As many members as `RUSMultiple`, their majority rows drawn with replacement (Chen and Lu, 2017)."""

    def _parts(self, fold: Fold) -> Any:
        return Bagging(self.learner, RepeatedDraw(self.repeats, odd=self.odd), combine="vote")


class ARIRF(_Recipe):
    """A random forest whose every tree sees its own mix of ADASYN and under-sampling (Zheng et al.).

    A tree gets `alpha` synthetic rows per minority row. `(low, high)` draws that anew for each tree.
    """

    def __init__(
        self,
        alpha: Alpha = 0.2,
        size: Size = 100,
        k: Count = 5,
        max_features: MaxFeatures | None = "sqrt",
        random_state: Any = None,
    ) -> None:
        self.alpha = alpha
        self.size = size
        self.k = k
        self.max_features = max_features
        self.random_state = random_state

    def _parts(self, fold: Fold) -> Any:
        tree = Cart(max_features=self.max_features)
        return Bagging(tree, AdasynThenUnder(self.alpha, self.k), self.size, combine="vote")


class MixedEnsemble(_Recipe):
    """Under-samples with different learners: by default NB, logistic regression and a linear SVM.

    Wang et al., Journal of Chinese Information Processing 26(3), 2012. The default `size` is the
    rounded imbalance ratio, and at least 2.
    """

    def __init__(
        self,
        learners: Any = None,
        assign: Assign = "random",
        combine: Combine = "product",
        size: Size | None = None,
        random_state: Any = None,
    ) -> None:
        self.learners = learners
        self.assign = assign
        self.combine = combine
        self.size = size
        self.random_state = random_state

    def _parts(self, fold: Fold) -> Any:
        learners = self.learners or [NaiveBayes(), Logistic(), LinearSVM(calibrate=True)]
        size = self.size or max(2, fold.rounded_ratio)
        return Bagging(learners, UnderSampler(), size, self.combine, self.assign)


class ATTB(_Recipe):
    """Keeps the source rows whose label a selector predicts, then bags naive Bayes on them and the target.

    Wu and Tang, Computer Engineering and Design, 2015. The default selector is the same bagging,
    fitted on the target rows. `share` is a bag's size, as a share of the rows.
    """

    def __init__(
        self, learner: Any = None, selector: Any = None, size: Count = 10, share: Share = 0.8, random_state: Any = None
    ) -> None:
        self.learner = learner
        self.selector = selector
        self.size = size
        self.share = share
        self.random_state = random_state

    def fit(self, X: Any, y: Any, source: Any = None) -> Self:
        """`source` is true for the rows of the source domain. Without it, all are of the target."""
        fold = self._validated_fold(X, y)
        mask = fold.in_source if source is None else np.asarray(source, bool)
        if mask.shape != fold.y.shape or len(np.unique(fold.y[~mask])) < 2:
            raise ValueError("source needs a value per row, and must leave target rows of both classes.")
        return self._fit(replace(fold, source=mask))

    def _parts(self, fold: Fold) -> Any:
        selector = ttb(self.learner, share=self.share) if self.selector is None else self.selector
        return TrainOn(ttb(self.learner, self.size, self.share), "selected", selector)
