"""imbal's parts inside someone else's estimator, such as a `Pipeline` or a `CalibratedClassifierCV`."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state, check_X_y

from imbal.arrays.matrices import Matrix, as_matrix
from imbal.estimators.estimator import Estimator, Fingerprint, RandomState
from imbal.methods.fold import Fold
from imbal.methods.parts import SEEDS
from imbal.methods.recipe import Recipe
from imbal.methods.samplers.sampler import Draw, Sampler, drawn_bags


class RecipeEstimator(Estimator):
    def __init__(self, recipe: Recipe, random_state: RandomState = None) -> None:
        self.recipe = recipe
        self.random_state = random_state

    def _recipe(self, fingerprint: Fingerprint = repr) -> Recipe:
        return self.recipe


class WeightedRecipeEstimator(RecipeEstimator):
    """Takes row weights. It is a class of its own, because scikit-learn tells that from the signature of `fit`."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        fold = self._validated_fold(X, y)
        if sample_weight is None:
            return self._fit(fold)
        weights = np.asarray(sample_weight, float)
        return self._fit(fold.weighted(weights / weights.mean()))


class SamplerEstimator(BaseEstimator):
    """One of imbal's samplers, as imbalanced-learn's pipelines and ensembles take it."""

    _sampling_type = "bypass"  # as of FunctionSampler: an ensemble leaves the amount of sampling to it

    def __init__(self, sampler: Sampler, random_state: RandomState = None) -> None:
        self.sampler = sampler
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        return self

    def fit_resample(self, X: ArrayLike, y: ArrayLike) -> tuple[Matrix, np.ndarray]:
        rows, labels = check_X_y(X, y, accept_sparse="csr", dtype=np.float64)
        classes, numbers = np.unique(labels, return_inverse=True)
        fold = Fold(as_matrix(rows), numbers, len(classes))
        seed = check_random_state(self.random_state).randint(SEEDS)
        draw = Draw(np.random.default_rng(seed))
        sampled = fold.of(next(drawn_bags(self.sampler, fold, draw)))
        return sampled.X, classes[sampled.y]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
