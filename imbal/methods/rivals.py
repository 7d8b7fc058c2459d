"""The field's standard ensembles, each a choice of sampler, learner and loop."""

from imbal.methods.ensembles.adaboost import SHALLOW_TREE, Algorithm, Boosting, CostBoosting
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
    trees: Count = 1,
    group: Count = 3,
    balanced: bool = False,
    max_features: MaxFeatures | None = None,
    max_depth: Count | None = None,
    min_samples_leaf: Count = 1,
    class_weight: ClassWeight | None = None,
) -> Bagging:
    """As published, a rotation has one tree, on all rows and features. Several trees each get a bootstrap."""
    member: Recipe = Cart(max_depth, min_samples_leaf, max_features, class_weight)
    if balanced or trees > 1:
        member = WeightedBagging(member, BalancedBootstrap() if balanced else Bootstrap(), trees)
    return SerialBagging(Rotated(member, group), NO_SAMPLER, size)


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


def self_paced(learner: Recipe = CART, size: Size = 50, bins: Count = 20, replace: bool = True) -> Bagging:
    return Bagging(learner, SelfPaced(bins, replace), size)


def adaboost(learner: Recipe = SHALLOW_TREE, size: Size = 50, learning_rate: Positive = 1.0) -> Boosting:
    return Boosting(learner, NO_SAMPLER, size, learning_rate)


def rusboost(
    learner: Recipe = SHALLOW_TREE, size: Size = 50, learning_rate: Positive | None = None, algorithm: Algorithm = "m2"
) -> Boosting:
    return Boosting(learner, UnderSampler(), size, learning_rate, algorithm)


def smoteboost(
    learner: Recipe = SHALLOW_TREE,
    size: Size = 50,
    learning_rate: Positive | None = None,
    k: Count = 5,
    algorithm: Algorithm = "m2",
) -> Boosting:
    return Boosting(learner, Smote(k), size, learning_rate, algorithm)


def adasynboost(
    learner: Recipe = SHALLOW_TREE,
    size: Size = 50,
    learning_rate: Positive | None = None,
    k: Count = 5,
    algorithm: Algorithm = "samme",
) -> Boosting:
    return Boosting(learner, Adasyn(k), size, learning_rate, algorithm)


def adacost(
    learner: Recipe = SHALLOW_TREE, size: Size = 50, learning_rate: Positive = 1.0, cost: ClassWeight = "ratio"
) -> Boosting:
    return CostBoosting(learner, NO_SAMPLER, size, learning_rate, rule="adacost", cost=cost)


def adauboost(
    learner: Recipe = SHALLOW_TREE, size: Size = 50, learning_rate: Positive = 1.0, cost: ClassWeight = "ratio"
) -> Boosting:
    return CostBoosting(learner, NO_SAMPLER, size, learning_rate, rule="adauboost", cost=cost)


def asymboost(
    learner: Recipe = SHALLOW_TREE, size: Size = 50, learning_rate: Positive = 1.0, cost: ClassWeight = "ratio"
) -> Boosting:
    return CostBoosting(learner, NO_SAMPLER, size, learning_rate, rule="asymboost", cost=cost)
