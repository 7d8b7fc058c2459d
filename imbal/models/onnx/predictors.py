"""How each kind of predictor is exported, or why it is not. Each function follows its predictor's `scores`."""

from functools import singledispatch

import numpy as np
from scipy import sparse

from imbal.arrays.matrices import dense
from imbal.arrays.scores import common_kind
from imbal.deciding.stacking import FLOOR
from imbal.models.onnx.decisions import export_rule
from imbal.models.onnx.features import Features
from imbal.models.onnx.graph import NotExportable, Tensor, hstack, total, where
from imbal.models.onnx.scores import GraphScores, normalised, of_margins, sigmoid, softmax
from imbal.models.onnx.trees import tree_totals
from imbal.predictors.combination import CERTAINTY, Combination, CombiningRule, MedianEnsemble, Stack, kind_of
from imbal.predictors.foreign import Pickled
from imbal.predictors.forests import BoostedTrees, Forest
from imbal.predictors.instance_based import Kernel, Neighbours
from imbal.predictors.linear import GaussianBayes, Linear
from imbal.predictors.untrained import ConstantScores, MeanVote
from imbal.predictors.wrappers import Densified, FeatureSubset, PaddedClasses, Projection, WithDecisionRule

ANOTHER_METHOD = "Fit another method, such as blend."
PAIRWISE_BLOCK = 128  # as in NumPy's sums
PAIRWISE_LANES = 8


@singledispatch
def export_predictor(predictor: object, X: Features) -> GraphScores:
    raise NotExportable(f"its {type(predictor).__name__} has no form in ONNX", ANOTHER_METHOD)


@export_predictor.register
def _pickled(predictor: Pickled, X: Features) -> GraphScores:
    raise foreign_class(type(predictor.estimator).__name__)


def foreign_class(which: str) -> NotExportable:
    return NotExportable(f"it has someone else's class, {which}", ANOTHER_METHOD)


@export_predictor.register
def _neighbours(predictor: Neighbours, X: Features) -> GraphScores:
    raise NotExportable("it has a knn, and a runtime would choose others among equally near rows", ANOTHER_METHOD)


@export_predictor.register
def _forest(predictor: Forest, X: Features) -> GraphScores:
    means = tree_totals(predictor.trees, X) / sum(predictor.weights.tolist())
    return GraphScores.of(means, predictor.trees.values.shape[1], predictor.kind)


@export_predictor.register
def _boosted_trees(predictor: BoostedTrees, X: Features) -> GraphScores:
    margins = hstack([tree_totals(trees.as_trees(), X) for trees in predictor.sums]) + predictor.baselines
    link = sigmoid if len(predictor.sums) == 1 else softmax
    return link(margins, len(predictor.sums))


@export_predictor.register
def _linear(predictor: Linear, X: Features) -> GraphScores:
    link = {"margin": of_margins, "sigmoid": sigmoid, "softmax": softmax}[predictor.link]
    return link(X.values @ predictor.weights.T + predictor.intercepts, len(predictor.weights))


@export_predictor.register
def _gaussian_bayes(predictor: GaussianBayes, X: Features) -> GraphScores:
    densities = []
    for mean, variance in zip(predictor.means, predictor.variances, strict=True):
        distances = X.values - mean
        squares = _pairwise_sum(distances * distances / variance, np.arange(len(mean)))
        densities.append(-0.5 * np.log(2 * np.pi * variance).sum() - 0.5 * squares)
    return softmax(hstack(densities) + predictor.log_priors, len(densities))


def _pairwise_sum(terms: Tensor, columns: np.ndarray) -> Tensor:
    """Add in NumPy's order. A new value in a once constant column makes a huge term, whose rounding moves the score."""
    if len(columns) > PAIRWISE_BLOCK:
        half = len(columns) // 2 // PAIRWISE_LANES * PAIRWISE_LANES
        return _pairwise_sum(terms, columns[:half]) + _pairwise_sum(terms, columns[half:])
    in_lanes, rest = np.split(columns, [len(columns) // PAIRWISE_LANES * PAIRWISE_LANES])
    singles = [terms.take([column]) for column in rest]
    if not len(in_lanes):
        return total(singles)
    lanes = total([terms.take(row) for row in in_lanes.reshape(-1, PAIRWISE_LANES)])
    for width in (8, 4, 2):
        lanes = lanes.take(np.arange(0, width, 2)) + lanes.take(np.arange(1, width, 2))
    return total([lanes, *singles])


@export_predictor.register
def _kernel(predictor: Kernel, X: Features) -> GraphScores:
    support = dense(predictor.support)
    similarities = X.values @ support.T
    if predictor.gamma is not None:
        squared_distances = -2 * similarities + (X.values * X.values).sum() + (support**2).sum(axis=1)
        similarities = (-predictor.gamma * squared_distances.apply("Max", 0)).apply("Exp")
    return of_margins(similarities @ predictor.coefficients + predictor.intercepts, len(predictor.intercepts))


@export_predictor.register
def _constant_scores(predictor: ConstantScores, X: Features) -> GraphScores:
    return GraphScores.of(X.values.graph.repeated(predictor.shares), len(predictor.shares), predictor.kind)


@export_predictor.register
def _mean_vote(predictor: MeanVote, X: Features) -> GraphScores:
    for vote in (1, 2):
        X.probe_at(np.arange(len(X.origins)), np.full(len(X.origins), vote))
    ones = X.values.equals(1).astype(np.float64).sum()
    twos = X.values.equals(2).astype(np.float64).sum()
    cluster = ((ones + 2 * twos) / (ones + twos).apply("Max", 1)).astype(np.int64)
    scores = cluster.rows_of(np.array([0.5, 0.0, 1.0]))
    is_second = cluster.equals(2).astype(np.int64)
    if predictor.reverse:
        return GraphScores.of(1 - scores, 1, "votes", 1 - is_second)
    return GraphScores.of(scores, 1, "votes", is_second)


@export_predictor.register
def _combination(predictor: Combination, X: Features) -> GraphScores:
    members = [export_predictor(member, X) for member in predictor.members]
    weights = predictor.weights.tolist()
    terms = [weight * _term(predictor.rule, scores) for scores, weight in zip(members, weights, strict=True)]
    mean = total(terms) / sum(weights)
    n_classes = members[0].n_classes
    if predictor.rule == "product":
        mean = (sigmoid(mean, 1) if n_classes == 2 else softmax(mean, n_classes)).values
    return GraphScores.of(mean, n_classes, kind_of(predictor.rule, {scores.kind for scores in members}))


def _term(rule: CombiningRule, scores: GraphScores) -> Tensor:
    if rule in ("mean", "soft vote"):
        return scores.values
    if rule == "vote":
        return scores.predicted.equals(np.arange(scores.n_classes)).astype(np.float64)
    if scores.n_classes > 2:
        return scores.values.clip(1 - CERTAINTY, CERTAINTY).apply("Log")
    positive = scores.positive.clip(1 - CERTAINTY, CERTAINTY)
    return (positive / (1 - positive)).apply("Log")


@export_predictor.register
def _median_ensemble(predictor: MedianEnsemble, X: Features) -> GraphScores:
    members = [export_predictor(member, X) for member in predictor.members]
    n_classes = members[0].n_classes
    count = X.values.graph.constant([len(members)], np.int64)
    columns = []
    for number in range(n_classes):
        ordered = hstack([scores.values.take([number]) for scores in members]).apply("TopK", count, outputs=2)
        columns.append(ordered.take([(len(members) - 1) // 2, len(members) // 2]).sum() / 2)
    medians = hstack(columns) if n_classes == 2 else normalised(hstack(columns), n_classes)
    return GraphScores.of(medians, n_classes, common_kind({scores.kind for scores in members}))


@export_predictor.register
def _stack(predictor: Stack, X: Features) -> GraphScores:
    evidence = [(export_predictor(member, X).values + FLOOR).apply("Log") for member in predictor.members]
    terms = [logarithms * weight for logarithms, weight in zip(evidence, predictor.weights, strict=True)]
    return softmax(total(terms) + predictor.intercepts, len(predictor.intercepts))


@export_predictor.register
def _projection(predictor: Projection, X: Features) -> GraphScores:
    axes = predictor.axes
    scaled = X.scaled(axes.offsets, axes.units)
    return export_predictor(predictor.inner, scaled if axes.rotation is None else _rotated(scaled, axes.rotation))


def _rotated(X: Features, rotation: sparse.csr_matrix) -> Features:
    """Add each new feature's few terms in SciPy's order. A matrix product would round otherwise than the trees saw."""
    by_output = rotation.tocsc()
    counts = np.diff(by_output.indptr)
    terms = []
    for term in range(counts.max()):
        places = np.where(term < counts, by_output.indptr[:-1] + term, 0)
        terms.append(X.values.take(by_output.indices[places]) * np.where(term < counts, by_output.data[places], 0))
    return Features.of(total(terms), rotation.shape[1])


@export_predictor.register
def _feature_subset(predictor: FeatureSubset, X: Features) -> GraphScores:
    return export_predictor(predictor.inner, X.take(np.flatnonzero(predictor.used)))


@export_predictor.register
def _densified(predictor: Densified, X: Features) -> GraphScores:
    return export_predictor(predictor.inner, X)


@export_predictor.register
def _padded_classes(predictor: PaddedClasses, X: Features) -> GraphScores:
    scores = export_predictor(predictor.inner, X)
    is_present = X.values.graph.constant(predictor.present, bool)
    values = where(is_present, scores.values.take(np.maximum(predictor.present.cumsum() - 1, 0)), 0)
    predicted = scores.predicted.rows_of(np.flatnonzero(predictor.present), np.int64)
    return GraphScores(values, len(predictor.present), scores.kind, predicted)


@export_predictor.register
def _with_decision_rule(predictor: WithDecisionRule, X: Features) -> GraphScores:
    return export_rule(predictor.rule, export_predictor(predictor.inner, X))
