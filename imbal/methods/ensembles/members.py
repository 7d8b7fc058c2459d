"""Training members on bags, and combining their answers."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy.special import expit, logit

from imbal.methods.base import Answer, Classifier, ask, details_of, note, takes_weights, train
from imbal.methods.fold import Bag, Fold, Matrix
from imbal.methods.learners.cart import Cart
from imbal.methods.learners.constant import Constant
from imbal.methods.parameters import Combine, Size

CHOICES = ("tuned", "threshold", "by_member")  # the details of a member that its ensemble passes on
CERTAINTY = 1 - 1e-15  # in a product, a posterior of exactly 0 would silence every other member


def train_member(learner: Any, fold: Fold, bag: Bag, seed: int, weights: np.ndarray | None = None) -> Any:
    """`weights` has one per row of the fold. A synthetic row gets their mean."""
    if weights is not None:
        weights = bag.carry(weights, weights.mean())
        weights /= weights.mean()  # NB and SVMs read small weights as little evidence
    if isinstance(learner, Cart) and learner.random_state is None and not fold.is_sparse:
        return learner.grow(fold, bag, weights, seed)
    sampled = fold.of(bag).weighted(weights)
    if weights is not None and not takes_weights(learner):
        note("the learner takes no row weights, so its rows were drawn by weight")
        rows = np.random.default_rng(seed).choice(len(sampled), len(sampled), p=weights / weights.sum())
        sampled = sampled.weighted(None).take(rows)
    return train_or_constant(learner, sampled, seed)


def train_or_constant(learner: Any, fold: Fold, seed: int) -> Any:
    if len(fold.minority_rows):
        return train(learner, fold, seed)
    note("a member saw one class only, and always predicts it")
    return train(Constant("positive" if fold.y.any() else "negative"), fold, seed)


def members_for(size: Size, fold: Fold) -> int:
    return size["per_ratio"] * fold.parts(size.get("odd", False)) if isinstance(size, dict) else size


def combined(answers: Iterable[Answer], rule: Combine, weights: Sequence[float]) -> Answer:
    total = 0.0
    for (predicted, scores), weight in zip(answers, weights, strict=True):
        if rule == "product":  # as a geometric mean: the same decision, and the scores keep their order
            scores = logit(np.clip(scores, 1 - CERTAINTY, CERTAINTY))
        total += weight * (predicted if rule == "vote" else scores)
    mean = np.asarray(total) / sum(weights)
    return Answer.of(expit(mean) if rule == "product" else mean)


class Ensemble(Classifier):
    """Subclasses fill `members_` and `weights_`."""

    combine: Combine = "vote"
    members_: list[Any]
    weights_: list[float]

    def _answer(self, X: Matrix) -> Answer:
        return combined((ask(member, X) for member in self.members_), self.combine, self.weights_)

    @property
    def details_(self) -> dict[str, Any]:
        chosen = [{key: value for key, value in details_of(m).items() if key in CHOICES} for m in self.members_]
        return {"members": len(self.members_)} | ({"by_member": chosen} if any(chosen) else {})

    @property
    def feature_importances_(self) -> np.ndarray:
        return np.average([m.feature_importances_ for m in self.members_], axis=0, weights=self.weights_)
