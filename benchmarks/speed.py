"""imbal's tree ensembles beside their peers, at equal members and settings: python speed.py [PART]..."""

import statistics
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import peers
from common import (
    BOOSTING,
    CONTENT,
    IMBAL,
    NAMED_SETS,
    cpu_seconds,
    enlarged,
    fit,
    load,
    made_up,
    measured,
    run_parts,
    show,
    wall_seconds,
)
from imblearn.ensemble import BalancedRandomForestClassifier
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

from imbal.datasets.corpora.named_sets import SUITES
from imbal.datasets.corpora.store import Store

ROUNDS = 3
MILLION = 1_000_000
FOREST, BALANCED = peers.estimator(RandomForestClassifier), peers.estimator(BalancedRandomForestClassifier)


def first_folds(names):
    folds = []
    for X, y in map(load, names):
        train, test = next(StratifiedKFold(10, shuffle=True, random_state=0).split(X, y))
        folds.append((X[train], y[train], X[test]))
    return folds


def medians(one_round):
    """Of rounds in which the rivals take turns, so that a busy moment hits all alike."""
    return map(statistics.median, zip(*(one_round() for _ in range(ROUNDS)), strict=True))


def compare(name, folds, rivals, **settings):
    """A row per rival, which is a name, a function and a target. Each fold's medians are added up."""

    def ours(X, y, test_X):
        return fit(name, X, y, **settings).scores(test_X)

    works = [ours, *(work for _, work, _ in rivals)]
    X, y, test_X = folds[0]
    for work in works:
        work(X[:5000], y[:5000], test_X[:5000])  # warm
    per_fold = [medians(lambda fold=fold: [cpu_seconds(work, *fold) for work in works]) for fold in folds]
    own, *others = map(sum, zip(*per_fold, strict=True))
    return [row(name, rival, own, seconds, target) for (rival, _, target), seconds in zip(rivals, others, strict=True)]


def row(name, rival, ours, theirs, target):
    return [name, rival, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×", f"{target}×" if target else "–"]


def report(title, rows):
    show(title, ["Method", "Against", "imbal", "Peer", "Ratio", "Target"], rows)


def forests():
    folds = first_folds(NAMED_SETS)
    forest_rivals = [
        ("oneDAL", peers.onedal("RandomForestClassifier"), 3.5),
        ("YDF", peers.ydf_forest, None),
        ("scikit-learn", FOREST, 15),
    ]
    extra_rivals = [
        ("oneDAL", peers.onedal("ExtraTreesClassifier"), 2.5),
        ("scikit-learn", peers.estimator(ExtraTreesClassifier), None),
    ]
    rows = [
        *compare("random-forest", folds, forest_rivals),
        *compare("extra-trees", folds, extra_rivals),
        *compare("balanced-random-forest", folds, [("imbalanced-learn", BALANCED, 15)]),
    ]
    report("CPU seconds on the ten sets", rows)


def ten_times():
    """Set each kind of ensemble against its fastest peer alone."""
    folds = [(*enlarged(X, y, 10), np.tile(test_X, (10, 1))) for X, y, test_X in first_folds(NAMED_SETS)]
    rows = [
        *compare("random-forest", folds, [("oneDAL", peers.onedal("RandomForestClassifier"), 3)]),
        *compare("extra-trees", folds, [("oneDAL", peers.onedal("ExtraTreesClassifier"), 3)]),
        *compare("gradient-boosting", folds, [("XGBoost, 64 bins", peers.xgboost_boosting(), 3)], **BOOSTING),
    ]
    report("CPU seconds on the ten sets, at ten times their rows", rows)


def papers():
    rows = [
        *compare("rus-multiple", first_folds([CONTENT]), [("scikit-learn's trees", peers.rus_multiple, 10)]),
        *compare("arirf", first_folds(NAMED_SETS), [("imbalanced-learn's parts", peers.arirf, 15)], alpha=0.5),
    ]
    report("CPU seconds of RUS-multiple on web spam, and of ARIRF on the ten sets", rows)


def multiclass():
    folds = first_folds(SUITES["keel-multi"].members)
    rows = [
        *compare("random-forest", folds, [("scikit-learn", FOREST, 8)]),
        *compare("balanced-random-forest", folds, [("imbalanced-learn", BALANCED, 15)]),
    ]
    report("CPU seconds on keel-multi", rows)


def lightgbms(target):
    """At as many bins as imbal has buckets, and at its default."""
    return [(f"LightGBM, {bins} bins", peers.lightgbm_boosting(bins), target) for bins in (63, 255)]


def boosting():
    rivals = [("XGBoost, 64 bins", peers.xgboost_boosting(), 3), *lightgbms(3)]
    rows = compare("gradient-boosting", first_folds(NAMED_SETS), rivals, **BOOSTING)
    report("CPU seconds on the ten sets", rows)


def large_boosting():
    X, y = made_up(MILLION)
    rivals = [("XGBoost, 64 bins", peers.xgboost_boosting(), None), *lightgbms(1)]
    rows = compare("gradient-boosting", [(X, y, X[: MILLION // 10])], rivals, **BOOSTING)
    report("CPU seconds on 1,000,000 × 30", rows)


def two_cores():
    X, y = made_up(MILLION)

    def speed_up(name, settings):
        fit(name, X[:5000], y[:5000], **settings)  # warm
        one, two = medians(lambda: [wall_seconds(partial(fit, name, X, y, jobs, **settings)) for jobs in (1, 2)])
        return row(name, "itself with 1 job", two, one, 1.7)

    methods = {"gradient-boosting": BOOSTING, "balanced-random-forest": {}, "random-forest": {"size": 20}}
    report("Wall seconds of a fit with 2 jobs on 1,000,000 × 30", [speed_up(*method) for method in methods.items()])


def whole_run():
    arff = Store.at(None).folder / "webspam/uk2007/content-train.arff"
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "c.yaml")
        config.write_text(f"datasets: [{CONTENT}]\nprotocol: {{repeats: 3}}\nmethods: [rus-multiple]")
        commands = (
            [*IMBAL, "run", config, "--jobs", "2", "--fresh", "--out", folder],
            [sys.executable, peers.__file__, arff],
        )
        ours, theirs = medians(lambda: [measured(*command)[0] for command in commands])
    report("Wall seconds of a whole run: 30 splits, 2 jobs", [row("rus-multiple", "a joblib script", ours, theirs, 8)])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        run_parts(forests, papers, multiclass, boosting, ten_times, large_boosting, two_cores, whole_run)
