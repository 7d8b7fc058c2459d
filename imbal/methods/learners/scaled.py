"""Learners that standardise their features inside the training fold."""

from dataclasses import replace

from imbal.methods.fold import Fold
from imbal.methods.recipe import Fit, Recipe
from imbal.predictors.base import Predictor
from imbal.predictors.wrappers import Axes, Projection


class ScaledLearner(Recipe):
    """Standardises dense features, unless the config has scaled them. Sparse ones would be filled by it."""

    def fit_scaled(self, fold: Fold, seed: int) -> Predictor:
        raise NotImplementedError

    def takes_weights(self) -> bool:
        return True

    def fit(self, fold: Fold, seed: int) -> Fit:
        if fold.is_sparse or fold.is_scaled:
            return Fit(self.fit_scaled(fold, seed))
        axes = Axes(*fold.means_and_units())
        standardised = replace(fold, X=axes.project(fold.X))
        return Fit(Projection(axes, self.fit_scaled(standardised, seed)))
