"""imbal's methods as one would write them with other libraries. Each fits, and then scores the test rows.

As a script, this is the plain joblib rival of a whole `imbal run`: python peers.py FILE.arff
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.tree import DecisionTreeClassifier


def rus_multiple(X, y, test_X, seed=0):
    rng, minority, majority = np.random.default_rng(seed), np.flatnonzero(y == 1), np.flatnonzero(y == 0)
    votes = []
    for _ in range(9):
        for part in np.array_split(rng.permutation(majority), int(len(majority) / len(minority) + 0.5)):
            rows = np.concatenate([minority, part])
            votes.append(DecisionTreeClassifier(random_state=len(votes)).fit(X[rows], y[rows]).predict(test_X))
    return np.mean(votes, axis=0)


def arirf(X, y, test_X, alpha=0.5):
    from imblearn.over_sampling import ADASYN
    from imblearn.under_sampling import RandomUnderSampler

    votes = []
    for seed in range(100):
        try:
            more = ADASYN(sampling_strategy={1: round(y.sum() * (1 + alpha))}, random_state=seed).fit_resample(X, y)
        except (ValueError, RuntimeError):  # it refuses when its quotas round to 0; that only saves it time
            more = X, y
        bag = RandomUnderSampler(random_state=seed).fit_resample(*more)
        votes.append(DecisionTreeClassifier(max_features="sqrt", random_state=seed).fit(*bag).predict(test_X))
    return np.mean(votes, axis=0)


def estimator(make, **settings):
    return lambda X, y, test_X: make(**settings).fit(X, y).predict_proba(test_X)


def lightgbm_boosting(bins):
    from lightgbm import LGBMClassifier

    return estimator(LGBMClassifier, max_bin=bins, n_jobs=1, verbose=-1)


def xgboost_boosting():
    """Grown as imbal grows it: 64 bins, the best leaf first, up to 31 leaves, and no L2 penalty.

    XGBoost cannot ask for 20 rows in a leaf, and keeps its own rule of a Hessian of 1.
    """
    from xgboost import XGBClassifier

    shape = {"grow_policy": "lossguide", "max_leaves": 31, "max_depth": 0, "max_bin": 64}
    return estimator(XGBClassifier, n_estimators=100, learning_rate=0.1, reg_lambda=0, n_jobs=1, **shape)


def onedal(name):
    """Give one of oneDAL's forests, on one thread. Its defaults are scikit-learn's, but for 256 bins."""
    import daal4py
    from sklearnex import ensemble

    daal4py.daalinit(1)
    return estimator(getattr(ensemble, name), n_jobs=1)


def ydf_forest(X, y, test_X):
    """With scikit-learn's settings: full depth, and the mean of the leaves' shares."""
    import ydf

    limits = {"num_trees": 100, "max_depth": -1, "min_examples": 1, "winner_take_all": False}
    learner = ydf.RandomForestLearner("y", compute_oob_performances=False, num_threads=1, **limits)
    return learner.train({"x": X, "y": y}, verbose=0).predict({"x": test_X}, num_threads=1)


def whole_run(path):
    import arff
    from joblib import Parallel, delayed
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import RepeatedStratifiedKFold

    rows = arff.loads(Path(path).read_text())["data"]
    X, y = np.array([row[:-1] for row in rows]), np.array([row[-1] == "spam" for row in rows], int)
    splits = list(RepeatedStratifiedKFold(n_splits=10, n_repeats=3, random_state=0).split(X, y))
    scores = Parallel(2)(delayed(rus_multiple)(X[train], y[train], X[test]) for train, test in splits)
    print(np.mean([roc_auc_score(y[test], score) for (_, test), score in zip(splits, scores, strict=True)]))


if __name__ == "__main__":
    whole_run(sys.argv[1])
