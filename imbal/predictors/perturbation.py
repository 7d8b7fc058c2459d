"""Score many variants of the same rows, in much less time than it would take to write each of them out."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from imbal.arrays.matrices import Variants, batches
from imbal.arrays.scores import Scores
from imbal.predictors.base import Predictor
from imbal.predictors.combination import Combination, MedianEnsemble, Stack
from imbal.predictors.forests import BoostedTrees, Forest
from imbal.predictors.linear import Linear
from imbal.predictors.wrappers import (
    Axes,
    Densified,
    FeatureSubset,
    PaddedClasses,
    Projection,
    WithDecisionRule,
    feature_subset,
)
from imbal.trees.trees import Trees

VALUES_WRITTEN_OUT = 2**22  # at once, for a predictor that knows no shortcut


def variant_scores(predictor: Predictor, variants: Variants) -> Scores:
    """Give the scores of the first row's variants, then those of the second, and so on."""
    return _for_variants(predictor).scores(variants)


def _for_variants(predictor: Any) -> Any:
    """Give the predictor with the parts that read features replaced. Those that only combine scores stay."""
    match predictor:
        case Combination() | MedianEnsemble() | Stack():
            return replace(predictor, members=[_for_variants(member) for member in predictor.members])
        case WithDecisionRule() | PaddedClasses():
            return replace(predictor, inner=_for_variants(predictor.inner))
        case Densified():
            return _for_variants(predictor.inner)
        case Projection():
            return _ProjectedVariants(predictor.axes, _for_variants(predictor.inner))
        case FeatureSubset():
            return _SubsetOfVariants(predictor.used, _for_variants(predictor.inner))
        case Forest():
            return replace(predictor, trees=_trees_for_variants(predictor.trees))
        case BoostedTrees():
            return replace(predictor, sums=[_trees_for_variants(trees) for trees in predictor.sums])
        case Linear():
            return _LinearForVariants(predictor.weights, predictor.intercepts, predictor.link)
    return _WrittenOut(predictor)


class _TreesForVariants(Trees):
    def totals(self, X: Variants) -> np.ndarray:
        from imbal.trees.scoring_variants import variant_totals

        return variant_totals(self, X)


def _trees_for_variants(trees: Trees) -> Trees:
    return _TreesForVariants(trees.nodes, trees.values, trees.roots, trees.n_features)


class _LinearForVariants(Linear):
    def _weighed(self, X: Any) -> np.ndarray:
        places = (np.arange(len(X.features)), X.owners)
        shape = (len(X.features), X.count)
        steps = X.steps
        moves = [steps @ sparse.csr_matrix((weights[X.features], places), shape) for weights in self.weights]
        margins = np.stack(moves, axis=-1) + (X.X @ self.weights.T)[:, None]
        return margins.reshape(X.shape[0], -1)


@dataclass(frozen=True)
class _ProjectedVariants:
    axes: Axes
    inner: Any

    def scores(self, variants: Variants) -> Scores:
        """A changed feature changes each axis that it is rotated onto."""
        projected = self.axes.project(variants.X)
        width = projected.shape[1]
        rotation = sparse.identity(width, format="csr") if self.axes.rotation is None else self.axes.rotation
        onto = rotation[variants.features].tocoo()
        keys, new_changes = np.unique(variants.owners[onto.row] * width + onto.col, return_inverse=True)
        owners, features = np.divmod(keys, width)
        factors = onto.data / self.axes.units[variants.features[onto.row]]
        spread = sparse.csr_matrix((factors, (onto.row, new_changes)), (len(variants.features), len(keys)))
        values = projected[:, features] + variants.steps @ spread
        return self.inner.scores(Variants(projected, variants.count, owners, features, values))


@dataclass(frozen=True)
class _SubsetOfVariants:
    used: np.ndarray
    inner: Any

    def scores(self, variants: Variants) -> Scores:
        """A change to a feature outside the subset is no change."""
        kept = self.used[variants.features]
        features = (self.used.cumsum() - 1)[variants.features[kept]]
        X = feature_subset(variants.X, self.used)
        values = variants.values.compress(kept, axis=1)
        return self.inner.scores(Variants(X, variants.count, variants.owners[kept], features, values))


@dataclass(frozen=True)
class _WrittenOut:
    predictor: Predictor

    def scores(self, variants: Variants) -> Scores:
        rows, width = variants.X.shape
        at_once = VALUES_WRITTEN_OUT // (variants.count * width)
        return Scores.joined([self.predictor.scores(variants.written_out(batch)) for batch in batches(rows, at_once)])
