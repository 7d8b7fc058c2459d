"""Score the points of a chain, in much less time than it would take to write each of them out."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from imbal.arrays.chains import Chain, DenseChain, SparseChain
from imbal.arrays.matrices import Matrix, batches
from imbal.arrays.scores import Scores
from imbal.predictors.base import Predictor
from imbal.predictors.combination import Combination, MedianEnsemble, Stack
from imbal.predictors.forests import BoostedTrees, Forest
from imbal.predictors.linear import Linear
from imbal.predictors.pipeline import VALUES_AT_ONCE, nested_parts
from imbal.predictors.wrappers import Axes, Densified, FeatureSubset, PaddedClasses, Projection, WithDecisionRule
from imbal.trees.trees import Trees


def for_chains(predictor: Any, is_sparse: bool) -> Any:
    """Give the predictor with the parts that read features replaced. Those that only combine scores stay."""
    converted = partial(for_chains, is_sparse=is_sparse)
    match predictor:
        case Combination() | MedianEnsemble() | Stack():
            return replace(predictor, members=[converted(member) for member in predictor.members])
        case WithDecisionRule() | PaddedClasses():
            return replace(predictor, inner=converted(predictor.inner))
        case Densified() if not is_sparse:
            return converted(predictor.inner)
        case Projection() if not is_sparse:
            return _ProjectionForChains(predictor.axes, converted(predictor.inner))
        case FeatureSubset() if not is_sparse:
            return _SubsetForChains(predictor.used, converted(predictor.inner))
        case Forest():
            return replace(predictor, trees=_trees_for_chains(predictor.trees))
        case BoostedTrees():
            return replace(predictor, sums=[_trees_for_chains(trees.as_trees()) for trees in predictor.sums])
        case Linear():
            return _LinearForChains(predictor.weights, predictor.intercepts, predictor.link)
    return _WrittenOut(predictor)


def is_written_out(predictor: Predictor, is_sparse: bool) -> bool:
    """Tell whether a part of the predictor scores each point of a chain by itself, which is slow."""
    slow = (_WrittenOut, Trees) if is_sparse else (_WrittenOut,)
    return any(isinstance(part, slow) for part in nested_parts(for_chains(predictor, is_sparse)))


def tree_totals(trees: Trees, chain: Chain) -> np.ndarray:
    if isinstance(chain, SparseChain):
        return chain.applied(partial(Trees.totals, trees))
    from imbal.trees.scoring_chains import chain_totals

    return chain_totals(trees, chain)


def projected(chain: DenseChain, axes: Axes) -> DenseChain:
    """Give the chain on other axes. An axis changes at each step at which a feature that is turned onto it does."""
    of_slots = np.append(np.arange(chain.width), chain.features)
    scaled = (chain.values - axes.offsets[of_slots, None]) / axes.units[of_slots, None]
    if axes.rotation is None:
        return replace(chain, values=scaled)
    onto = axes.rotation[chain.features].tocoo()
    keys = np.unique(onto.col.astype(np.int64) * chain.points_per_row + chain.steps[onto.row])
    changed, steps = np.divmod(keys, chain.points_per_row)
    width = axes.rotation.shape[1]
    factors = axes.rotation.T.tocsr()[np.append(np.arange(width), changed)]
    step_of_factor = np.append(np.zeros(width, int), steps).repeat(np.diff(factors.indptr))
    slots = chain.slots_at(factors.indices.astype(np.int64), step_of_factor)
    rotation = sparse.csr_matrix((factors.data, slots, factors.indptr), (factors.shape[0], len(scaled)))
    return DenseChain(chain.order, rotation @ scaled, changed, steps)


class _TreesForChains(Trees):
    def totals(self, X: Chain) -> np.ndarray:
        return tree_totals(self, X)


def _trees_for_chains(trees: Trees) -> Trees:
    return _TreesForChains(trees.nodes, trees.values, trees.roots, trees.n_features)


class _LinearForChains(Linear):
    def _weighed(self, X: Any) -> np.ndarray:
        return X.weighted_sums(self.weights)


@dataclass(frozen=True)
class _ProjectionForChains:
    axes: Axes
    inner: Any

    def scores(self, chain: DenseChain) -> Scores:
        return self.inner.scores(projected(chain, self.axes))


@dataclass(frozen=True)
class _SubsetForChains:
    used: np.ndarray
    inner: Any

    def scores(self, chain: DenseChain) -> Scores:
        return self.inner.scores(chain.subset(self.used))


@dataclass(frozen=True)
class _WrittenOut:
    predictor: Predictor

    def scores(self, chain: Chain) -> Scores:
        kinds = []

        def values_and_classes(X: Matrix) -> np.ndarray:
            parts = batches(X.shape[0], VALUES_AT_ONCE // X.shape[1])  # the predictor may make sparse rows dense
            scores = Scores.joined([self.predictor.scores(X[part]) for part in parts])
            kinds.append(scores.kind)
            return np.column_stack([scores.values, scores.predicted])

        results = chain.applied(values_and_classes)
        return Scores(results[:, :-1], kinds[0], results[:, -1].astype(np.intp))
