"""The field's standard ensembles, each a choice of sampler, learner and loop."""

from imbal.methods.ensembles.adaboost import SAMPLED_RATE, SHALLOW_TREE, Boosting, CostBoosting
from imbal.methods.ensembles.bagging import CART, Bagging, SerialBagging, WeightedBagging
from imbal.methods.learners.cart import Cart, ExtraTree
from imbal.methods.learners.rotated import Rotated
from imbal.methods.parameters import ClassWeight, Count, MaxFeatures, Positive, Size
from imbal.methods.recipe import Recipe
from imbal.methods.samplers.informed import Cascade, SelfPaced
from imbal.methods.samplers.random import BalancedBootstrap, Bootstrap, UnderSampler
from imbal.methods.samplers.sampler import NO_SAMPLER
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


def extra_trees(
    size: Size = 100,
    max_features: MaxFeatures | None = "sqrt",
    max_depth: Count | None = None,
    min_samples_leaf: Count = 1,
    class_weight: ClassWeight | None = None,
) -> Bagging:
    return WeightedBagging(ExtraTree(max_depth, min_samples_leaf, max_features, class_weight), NO_SAMPLER, size)


def rotation_forest(
    size: Count = 10,
    trees: Count = 25,
    group: Count = 3,
    balanced: bool = False,
    max_features: MaxFeatures | None = "sqrt",
    max_depth: Count | None = None,
    min_samples_leaf: Count = 1,
    class_weight: ClassWeight | None = None,
) -> Bagging:
    tree = Cart(max_depth, min_samples_leaf, max_features, class_weight)
    forest = WeightedBagging(tree, BalancedBootstrap() if balanced else Bootstrap(), trees)
    return SerialBagging(Rotated(forest, group), NO_SAMPLER, size)


def balanced_rotation_forest(
    size: Count = 10,
    trees: Count = 25,
    group: Count = 3,
    max_features: MaxFeatures | None = "sqrt",
    max_depth: Count | None = None,
    min_samples_leaf: Count = 1,
) -> Bagging:
    return rotation_forest(size, trees, group, True, max_features, max_depth, min_samples_leaf)


def under_bagging(learner: Recipe = CART, size: Size = 10) -> Bagging:
    return Bagging(learner, UnderSampler(), size)


def over_bagging(learner: Recipe = CART, size: Size = 10) -> Bagging:
    return Bagging(learner, BalancedBootstrap("majority"), size)


def smote_bagging(learner: Recipe = CART, size: Size = 10, k: Count = 5) -> Bagging:
    return Bagging(learner, SmoteBootstrap(k), size)


def easy_ensemble(learner: Recipe = SHALLOW_TREE, size: Size = 10, rounds: Count = 10) -> Bagging:
    return Bagging(Boosting(learner, size=rounds), UnderSampler(), size)


def balance_cascade(learner: Recipe = SHALLOW_TREE, size: Size = 10, rounds: Count = 10) -> Bagging:
    return Bagging(Boosting(learner, size=rounds), Cascade(), size)


def self_paced(learner: Recipe = CART, size: Size = 50, bins: Count = 20) -> Bagging:
    return Bagging(learner, SelfPaced(bins), size)


def adaboost(learner: Recipe = SHALLOW_TREE, size: Size = 50, learning_rate: Positive = 1.0) -> Boosting:
    return Boosting(learner, NO_SAMPLER, size, learning_rate)


def rusboost(learner: Recipe = SHALLOW_TREE, size: Size = 50, learning_rate: Positive = SAMPLED_RATE) -> Boosting:
    return Boosting(learner, UnderSampler(), size, learning_rate)


def smoteboost(
    learner: Recipe = SHALLOW_TREE, size: Size = 50, learning_rate: Positive = SAMPLED_RATE, k: Count = 5
) -> Boosting:
    return Boosting(learner, Smote(k), size, learning_rate)


def adasynboost(
    learner: Recipe = SHALLOW_TREE, size: Size = 50, learning_rate: Positive = SAMPLED_RATE, k: Count = 5
) -> Boosting:
    return Boosting(learner, Adasyn(k), size, learning_rate)


def adacost(
    learner: Recipe = SHALLOW_TREE, size: Size = 50, learning_rate: Positive = 1.0, cost: ClassWeight = "ratio"
) -> Boosting:
    return CostBoosting(learner, NO_SAMPLER, size, learning_rate, "adacost", cost)


def adauboost(
    learner: Recipe = SHALLOW_TREE, size: Size = 50, learning_rate: Positive = 1.0, cost: ClassWeight = "ratio"
) -> Boosting:
    return CostBoosting(learner, NO_SAMPLER, size, learning_rate, "adauboost", cost)


def asymboost(
    learner: Recipe = SHALLOW_TREE, size: Size = 50, learning_rate: Positive = 1.0, cost: ClassWeight = "ratio"
) -> Boosting:
    return CostBoosting(learner, NO_SAMPLER, size, learning_rate, "asymboost", cost)
