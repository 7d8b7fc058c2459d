"""Scores of training rows, each from a fit that did not see it."""

import numpy as np

from imbal.deciding.decision import HeldOut
from imbal.methods.fold import Fold
from imbal.methods.inner import inner_splits
from imbal.methods.parts import new_seed
from imbal.methods.recipe import Recipe, train
from imbal.scores import Scores, common_kind


def held_out(recipe: Recipe, fold: Fold, folds: int, seed: int) -> HeldOut:
    rng = np.random.default_rng(seed)
    inner_seed, rows, answers = new_seed(rng), [], []
    for seen, held in inner_splits(fold, folds, rng):
        rows.append(held)
        answers.append(train(recipe, seen, inner_seed).predictor.scores(fold.X[held]))
    values, chosen = np.vstack([a.values for a in answers]), np.concatenate([a.predicted for a in answers])
    scores = Scores(values, common_kind({answer.kind for answer in answers}), chosen)
    return HeldOut(np.concatenate(rows), fold.y[np.concatenate(rows)], scores)
