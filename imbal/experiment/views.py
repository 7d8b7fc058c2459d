"""A two-dimensional view of a data set, for the report. No method ever sees it."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from imbal.datasets.dataset import Dataset
from imbal.experiment.cell import training_fold

MOST_ROWS_PER_CLASS = 750


def two_dimensions(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """A sample of each class on its first two principal components, and the sample's classes."""
    shuffled = np.random.default_rng(0).permutation(data.own_rows)
    rows = np.concatenate([shuffled[data.y[shuffled] == label][:MOST_ROWS_PER_CLASS] for label in (0, 1)])
    X = training_fold(data, rows, seed=0)[1].X
    if not sparse.issparse(X):
        X = X / np.maximum(np.abs(X).max(axis=0), np.finfo(float).tiny)  # so that squares cannot overflow
        X = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    skipped = int(sparse.issparse(X))  # uncentred, the first direction is only the mean
    left, sizes, _ = randomized_svd(X, 2 + skipped, n_iter=4, random_state=0)
    points = (left * sizes)[:, skipped:]
    return np.pad(points, ((0, 0), (0, 2 - points.shape[1]))).astype(np.float32), data.y[rows]
