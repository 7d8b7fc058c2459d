"""imbal's tree ensembles beside their peers, at equal members and settings."""

import statistics
import sys
import tempfile
import warnings
from pathlib import Path

import peers
from common import CONTENT, IMBAL, NAMED_SETS, cpu_seconds, load, measured, show
from imblearn.ensemble import BalancedRandomForestClassifier
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

import imbal
from imbal.datasets.store import Store
from imbal.estimators.adapters import RecipeEstimator
from imbal.methods.rivals import balanced_random_forest, random_forest

ROUNDS = 3


def scoring(make):
    return lambda X, y, test_X: make().fit(X, y).predict_proba(test_X)


def lightgbm(balanced, all_features=False):
    """Its random-forest mode, as near as it goes: it bins the values, and limits the leaves."""

    def work(X, y, test_X):
        ratio = (y == 0).sum() / y.sum()
        bags = {"neg_bagging_fraction": 1 / ratio, "subsample": 0.999} if balanced else {"subsample": 0.632}
        share, size = (1, 9 * round(ratio)) if all_features else (X.shape[1] ** -0.5, 100)
        settings = {"num_leaves": 255, "min_child_samples": 1, "feature_fraction_bynode": share, "subsample_freq": 1}
        model = LGBMClassifier(boosting_type="rf", n_estimators=size, n_jobs=1, verbose=-1, **settings, **bags)
        model.fit(X, y).predict_proba(test_X)

    return work


WORK = [
    ("RUS-multiple", [CONTENT], 10, imbal.RUSMultiple, peers.rus_multiple, lightgbm(True, all_features=True)),
    (
        "balanced random forest",
        NAMED_SETS,
        15,
        lambda: RecipeEstimator(balanced_random_forest()),
        scoring(BalancedRandomForestClassifier),
        lightgbm(True),
    ),
    (
        "random forest",
        NAMED_SETS,
        8,
        lambda: RecipeEstimator(random_forest()),
        scoring(RandomForestClassifier),
        lightgbm(False),
    ),
    ("ARIRF, alpha 0.5", NAMED_SETS, 15, lambda: imbal.ARIRF(0.5), peers.arirf, None),
]


def first_fold(name):
    X, y = load(name)
    train, test = next(StratifiedKFold(10, shuffle=True, random_state=0).split(X, y))
    return X[train], y[train], X[test]


def side_by_side(folds, *rivals):
    """Each rival's CPU seconds, summed over the folds: the median of rounds in which they take turns."""
    for rival in rivals:
        rival(*folds[0])  # warm
    rounds = [[sum(cpu_seconds(rival, *fold) for fold in folds) for rival in rivals] for _ in range(ROUNDS)]
    return map(statistics.median, zip(*rounds, strict=True))


def whole_runs():
    arff = Store.at(None).folder / "webspam/uk2007/content-train.arff"
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "c.yaml")
        config.write_text(f"datasets: [{CONTENT}]\nprotocol: {{repeats: 3}}\nmethods: [rus-multiple]")
        ours = [*IMBAL, "run", config, "--jobs", "2", "--fresh", "--out", folder]
        rounds = [(measured(*ours)[0], measured(sys.executable, peers.__file__, arff)[0]) for _ in range(ROUNDS)]
    return map(statistics.median, zip(*rounds, strict=True))


def row(title, target, ours, peer, other=None):
    return [title, f"{ours:.2f}", f"{peer:.2f}", f"{peer / ours:.1f}×", f"{target}×", f"{other:.2f}" if other else "–"]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        rows = [
            row(title, target, *side_by_side(list(map(first_fold, names)), scoring(make), *filter(None, rivals)))
            for title, names, target, make, *rivals in WORK
        ]
    rows.append(row("a whole run, 2 jobs, wall time", 5, *whole_runs()))
    show("Seconds of fit plus predict", ["Work", "imbal", "Peer", "Ratio", "Target", "LightGBM"], rows)
