"""How often each significance test calls equal methods different, and how often it finds a better one.

    python benchmarks/levels.py [TRIALS]

Each trial draws a new data set with three blocks of features. The left and the right block tell the classes apart
equally well, so one learner on each makes two methods that are truly equal. The third block tells them apart better.
The splits, the scores and the tests are imbal's own. The learners are a few lines of NumPy, to keep trials quick.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from imbal.analysis.significance.differences import difference
from imbal.analysis.significance.statistics import ALPHA
from imbal.analysis.summaries.summary import Summary
from imbal.config.schema import DatasetEntry, Protocol
from imbal.datasets.dataset import NOISE, SOURCE, TARGET, Dataset, first_then_rest
from imbal.experiment.planning.planned_dataset import PlannedDataset
from imbal.experiment.planning.protocols import make_splits
from imbal.experiment.records.score_rows import row_of
from imbal.experiment.training.preparing import Preparation
from imbal.intervals.bootstrap import bootstrap
from imbal.metrics import METRICS
from imbal.results.folder import Folder
from imbal.results.outcomes import Outcome, Predictions
from imbal.results.run import Run
from imbal.results.run_record import ConfigRecord, MethodRecord, RunRecord

TRIALS = 400
HIGHEST_LEVEL = 0.075
WIDTH = 3  # features in a block
LEFT = slice(0, WIDTH)
RIGHT = slice(WIDTH, 2 * WIDTH)
BETTER = slice(2 * WIDTH, 3 * WIDTH)
SHIFTS = np.repeat([0.6, 0.6, 1.1], WIDTH)  # between two classes, in standard deviations
ROWS_DRAWN = 8  # of each class, by a random method
ENTRY = DatasetEntry(use="breast-cancer")  # only its remark is read


def features(y, rng):
    """With more than two classes, each has a corner of a cube in every block."""
    if y.max() == 1:
        return y[:, None] * SHIFTS + rng.normal(size=(len(y), len(SHIFTS)))
    corners = np.tile((y[:, None] >> np.arange(WIDTH)) & 1, 3)
    return 2 * corners * SHIFTS + rng.normal(size=corners.shape)


def rows(counts, rng):
    y = rng.permutation(np.repeat(np.arange(len(counts)), counts))
    return Dataset(features(y, rng), y, tuple(map(str, range(len(counts)))))


def mirrored(data):
    """The rows, and the same with left and right swapped. A fixed training set must favour neither block."""
    swapped = np.hstack([data.X[:, RIGHT], data.X[:, LEFT], data.X[:, BETTER]])
    return replace(data, X=np.vstack([data.X, swapped]), y=np.tile(data.y, 2))


def joined(*parts, **rest):
    X = np.vstack([part.X for part in parts])
    return Dataset(X, np.concatenate([part.y for part in parts]), parts[0].classes, **rest)


def two_classes(rng):
    return rows([240, 60], rng)


def six_classes(rng):
    """With the class sizes of the glass data."""
    return rows([70, 76, 17, 13, 9, 29], rng)


def in_groups(rng):
    """One to five near-copies of each of 150 rows."""
    data = rows([120, 30], rng)
    groups = np.repeat(np.arange(150), rng.integers(1, 6, 150))
    X = data.X[groups] + rng.normal(scale=0.1, size=(len(groups), len(SHIFTS)))
    return replace(data, X=X, y=data.y[groups], groups=groups)


def in_time(rng):
    """All features drift by half a standard deviation."""
    data = rows([320, 80], rng)
    times = np.linspace(0, 1, len(data.y))
    return replace(data, X=data.X + 0.5 * times[:, None], times=times)


def with_test_set(rng):
    train = mirrored(rows([80, 20], rng))
    test = two_classes(rng)
    return joined(train, test, official=first_then_rest(len(train.y), len(train.y) + len(test.y)))


def with_source(target_rows):
    def draw(rng):
        target = rows([target_rows // 2] * 2, rng)
        source = mirrored(rows([150, 150], rng))
        source = replace(source, X=source.X + 0.5)
        noise = rows([300, 300], rng)
        noise = replace(noise, y=rng.permutation(noise.y))
        domain = np.repeat([TARGET, SOURCE, NOISE], [len(target.y), len(source.y), len(noise.y)])
        return joined(target, source, noise, domain=domain)

    return draw


def to_class_means(X, y, test_X, classes):
    return cdist(test_X, [X[y == number].mean(axis=0) for number in classes])


def to_nearest_rows(X, y, test_X, classes):
    return np.column_stack([cdist(test_X, X[y == number]).min(axis=1) for number in classes])


class Method(NamedTuple):
    distances: Callable  # of the test rows to each class
    block: slice


METHODS = {
    "means, left": Method(to_class_means, LEFT),
    "means, right": Method(to_class_means, RIGHT),
    "means, better": Method(to_class_means, BETTER),
    "nearest, left": Method(to_nearest_rows, LEFT),
    "nearest, right": Method(to_nearest_rows, RIGHT),
}


class SplitDesign(NamedTuple):
    draw: Callable
    protocol: dict
    metric: str = "gmean"
    is_random: bool = False


DESIGNS = {
    "10-fold": SplitDesign(two_classes, {"use": "cv", "folds": 10}),
    "5-fold, 4 repeats": SplitDesign(two_classes, {"use": "cv", "folds": 5, "repeats": 4}),
    "Hold-out, 5 repeats": SplitDesign(two_classes, {"use": "holdout", "test": 0.3, "repeats": 5}),
    "Hold-out, once": SplitDesign(two_classes, {"use": "holdout", "test": 0.3}),
    "Groups, 5-fold": SplitDesign(in_groups, {"use": "cv", "folds": 5}),
    "Groups, hold-out once": SplitDesign(in_groups, {"use": "holdout", "test": 0.3}),
    "Time, 5-fold": SplitDesign(in_time, {"use": "cv", "folds": 5}),
    "Pooled classes, G-mean": SplitDesign(six_classes, {"use": "cv", "folds": 10}),
    "Pooled, 5 repeats, macro F1": SplitDesign(six_classes, {"use": "cv", "folds": 10, "repeats": 5}, "macro_f1"),
    "Pooled classes, AUC": SplitDesign(six_classes, {"use": "cv", "folds": 5}, "auc"),
    "Fixed test set": SplitDesign(with_test_set, {"use": "official"}),
    "Fixed test set, 5 seeds": SplitDesign(with_test_set, {"use": "official", "repeats": 5}, is_random=True),
    "Transfer, 20% labelled": SplitDesign(
        with_source(200), {"use": "transfer", "labelled": 0.2, "noise": 1, "repeats": 10}
    ),
    "Transfer, 1% labelled": SplitDesign(
        with_source(400), {"use": "transfer", "labelled": 0.01, "noise": 1, "repeats": 10}
    ),
}


def fit_and_predict(method, data, split, is_random):
    train = split.train
    classes = range(len(data.classes))
    if is_random:
        rng = np.random.default_rng([split.seed, method.block.start])
        train = np.concatenate([rng.choice(train[data.y[train] == number], ROWS_DRAWN) for number in classes])
    X = data.X[:, method.block]

    def distances(of_rows):
        return method.distances(X[of_rows], data.y[of_rows], X[split.test], classes)

    if data.domain is None:
        scores = -distances(train)
    else:  # both leave the noise rows unused, and the nearest rows the source too
        scores = -distances(train[data.domain[train] == TARGET])
        if method.distances is to_class_means:
            scores -= distances(train[data.domain[train] == SOURCE])
    scores -= scores.mean(axis=1, keepdims=True)
    return Predictions(split.test, data.y[split.test], scores.argmax(axis=1), scores, "margins")


@dataclass(frozen=True, eq=False)
class RunInMemory(Run):
    made: dict = field(default_factory=dict)

    def predictions(self, dataset, method):
        return self.made[method]


def simulated_run(design, seed):
    data = design.draw(np.random.default_rng(seed))
    protocol = Protocol(**design.protocol)
    splits = make_splits(data, protocol, seed)
    planned = PlannedDataset("data", ENTRY, data, protocol, splits, Preparation(), None)
    about = planned.described()
    made = {}
    cells = []
    for label, method in METHODS.items():
        made[label] = [fit_and_predict(method, data, split, design.is_random) for split in splits]
        for split, predictions in zip(splits, made[label], strict=True):
            place = {"dataset": "data", "method": label, "repeat": split.repeat, "fold": split.fold}
            cells.append(place | row_of(Outcome(predictions), {design.metric: METRICS[design.metric]}, None))
    entry = {"use": "under-bagging" if design.is_random else "knn"}  # which tells imbal whether seeds count
    methods = [MethodRecord(label=label, method=entry) for label in METHODS]
    bootstraps = {}
    if about.is_bootstrapped:
        bootstraps["data"] = {design.metric: bootstrap(made, design.metric, planned.test_groups)}
    config = ConfigRecord.model_construct(methods=methods)
    record = RunRecord(config=config, datasets=[about], not_run=[], versions={}, bootstrap=bootstraps, pooled={})
    return RunInMemory(Folder(Path()), record, pd.DataFrame(cells), made=made)


class Rates(NamedTuple):
    level_of_means: float
    level_of_nearest: float
    power: float
    true_gap: float  # that the power is for
    half_width: float  # of the intervals of equal class means


def rates(design, trials):
    equal_means = []
    equal_nearest = []
    unequal = []
    for seed in range(trials):
        summary = Summary.of(simulated_run(design, seed), design.metric)
        equal_means.append(difference(summary, ["data"], "means, left", "means, right"))
        equal_nearest.append(difference(summary, ["data"], "nearest, left", "nearest, right"))
        unequal.append(difference(summary, ["data"], "means, better", "means, right"))
    return Rates(
        level_of_means=np.mean([gap.p < ALPHA for gap in equal_means]),
        level_of_nearest=np.mean([gap.p < ALPHA for gap in equal_nearest]),
        power=np.mean([gap.p < ALPHA and gap.value > 0 for gap in unequal]),
        true_gap=np.mean([gap.value for gap in unequal]),
        half_width=np.median([(gap.high - gap.low) / 2 for gap in equal_means]),
    )


def main():
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else TRIALS
    with threadpool_limits(1):
        found = {name: rates(design, trials) for name, design in DESIGNS.items()}
    header = ["Design", "Level, class means", "Level, nearest row", "Power", "True gap", "Interval, ±"]
    formats = ["", ".2%", ".2%", ".0%", ".2f", ".2f"]
    print(tabulate([[name, *row] for name, row in found.items()], header, "github", formats))
    print(f"\n{trials} trials each, in {time.process_time():.0f} CPU seconds.")
    too_high = [name for name, row in found.items() if max(row.level_of_means, row.level_of_nearest) > HIGHEST_LEVEL]
    if too_high:
        sys.exit(f"Above {HIGHEST_LEVEL:.1%}: {'; '.join(too_high)}.")


if __name__ == "__main__":
    main()
