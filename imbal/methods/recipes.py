"""The field's standard ensembles, each a choice of sampler, learner and loop."""

from typing import Any

from imbal.methods.ensembles.bagging import Bagging
from imbal.methods.ensembles.boosting import SAMPLED_RATE, Boosting
from imbal.methods.learners.cart import Cart
from imbal.methods.papers import RUSOnce
from imbal.methods.parameters import ClassWeight, Count, MaxFeatures, Positive, Size
from imbal.methods.samplers.hardness import Cascade, SelfPaced
from imbal.methods.samplers.random import BalancedBootstrap, Bootstrap, UnderSampler
from imbal.methods.samplers.synthetic import Adasyn, Smote, SmoteBootstrap


def random_forest(
    size: Size = 100,
    max_features: MaxFeatures | None = "sqrt",
    max_depth: Count | None = None,
    min_samples_leaf: Count = 1,
    class_weight: ClassWeight | None = None,
) -> Bagging:
    return Bagging(Cart(max_depth, min_samples_leaf, max_features, class_weight), Bootstrap(), size)


def balanced_random_forest(
    size: Size = 100,
    max_features: MaxFeatures | None = "sqrt",
    max_depth: Count | None = None,
    min_samples_leaf: Count = 1,
) -> Bagging:
    return Bagging(Cart(max_depth, min_samples_leaf, max_features), BalancedBootstrap(), size)


def forests_on_parts(trees: Count = 100, odd: bool = False) -> RUSOnce:
    return RUSOnce(random_forest(trees), odd=odd)


def under_bagging(learner: Any = None, size: Size = 10) -> Bagging:
    return Bagging(learner, UnderSampler(), size)


def over_bagging(learner: Any = None, size: Size = 10) -> Bagging:
    return Bagging(learner, BalancedBootstrap("majority"), size)


def smote_bagging(learner: Any = None, size: Size = 10, k: Count = 5) -> Bagging:
    return Bagging(learner, SmoteBootstrap(k), size)


def easy_ensemble(learner: Any = None, size: Size = 10, rounds: Count = 10) -> Bagging:
    return Bagging(Boosting(learner, size=rounds), UnderSampler(), size)


def balance_cascade(learner: Any = None, size: Size = 10, rounds: Count = 10) -> Bagging:
    return Bagging(Boosting(learner, size=rounds), Cascade(), size)


def self_paced(learner: Any = None, size: Size = 50, bins: Count = 20) -> Bagging:
    return Bagging(learner, SelfPaced(bins), size)


def adaboost(learner: Any = None, size: Size = 50, learning_rate: Positive = 1.0) -> Boosting:
    return Boosting(learner, None, size, learning_rate)


def rusboost(learner: Any = None, size: Size = 50, learning_rate: Positive = SAMPLED_RATE) -> Boosting:
    return Boosting(learner, UnderSampler(), size, learning_rate)


def smoteboost(learner: Any = None, size: Size = 50, learning_rate: Positive = SAMPLED_RATE, k: Count = 5) -> Boosting:
    return Boosting(learner, Smote(k), size, learning_rate)


def adasynboost(learner: Any = None, size: Size = 50, learning_rate: Positive = SAMPLED_RATE, k: Count = 5) -> Boosting:
    return Boosting(learner, Adasyn(k), size, learning_rate)
