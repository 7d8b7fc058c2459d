"""How often a floor or a budget holds on new rows, and how much it gives away. The figures of docs/decisions.md.

Usage: python benchmarks/goals.py [real] [logistic] [simulated] [dependent] [luck]
"""

import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from common import run_parts, show
from threadpoolctl import threadpool_limits

from imbal.compare.panel import DEFAULT_FOR_TABLES, candidates
from imbal.config.builder import Builder
from imbal.datasets.corpora.store import Store
from imbal.datasets.dataset import Dataset
from imbal.deciding.decision import INNER_FOLDS, Decision
from imbal.deciding.goal import Goal
from imbal.deciding.limits import ScoredRows, threshold_within
from imbal.deciding.thresholds import Cutoffs
from imbal.errors import GoalNotKept
from imbal.foreign.importing import Importer
from imbal.methods.fold import Fold
from imbal.methods.inner_selection import fit_inner_folds
from imbal.methods.learners.linear_models import Logistic

TRIALS = 20
TRAINING_ROWS = 3000
GOALS = [
    Goal("precision", level=0.5),
    Goal("precision", level=0.35),
    Goal("recall", level=0.9),
    Goal("budget", level=0.1),
    Goal("budget", level=0.3),
]


def real(labels=DEFAULT_FOR_TABLES, trials=TRIALS):
    """Draw the training rows and 30,000 other rows from Give Me Some Credit."""
    path = Store.at(None).folder / "business" / "give-me-credit.csv.zip"
    if not path.is_file():
        print(f"\nThe real data is left out. For it, save Kaggle's cs-training.csv of Give Me Some Credit in {path}.")
        return
    table = pd.read_csv(path, index_col=0)
    y = table.pop("SeriousDlqin2yrs").to_numpy()

    def draw(rng):
        training, new = np.split(rng.permutation(len(y))[: TRAINING_ROWS + 30_000], [TRAINING_ROWS])
        X = table.fillna(table.iloc[training].median()).to_numpy(float)
        return Fold(X[training], y[training]), X[new], y[new]

    report("give-me-credit", draw, recipes_of_panel(labels), trials)


def logistic():
    """Outliers put its inner fits on different scales, which is the hardest case for a budget."""
    real(["Logistic", "Logistic, class weights"], trials=100)


def simulated():
    """Judge by each new row's true probability, so that 8,000 rows are enough."""

    def draw(rng):
        X = rng.normal(size=(TRAINING_ROWS, 6))
        new_X = rng.normal(size=(8000, 6))
        return Fold(X, labels(chances(X), rng)), new_X, chances(new_X)

    report("A simulated truth", draw, recipes_of_panel(), TRIALS)


def dependent():
    """Logistic regression on rows that are not independent."""

    def copies(rng):
        X = rng.normal(size=(1000, 6))
        rows = np.arange(1000).repeat(3)
        new_X = rng.normal(size=(8000, 6))
        return Fold(X[rows], labels(chances(X), rng)[rows], groups=rows), new_X, chances(new_X)

    def in_blocks(rng, blocks, size):
        """The rows of a block share a shift of their features, and one of their log-odds."""
        block = np.arange(blocks).repeat(size)
        X = rng.normal(size=(len(block), 6)) + 0.3 * rng.normal(size=(blocks, 6))[block]
        return X, chances(X, shift=0.5 * rng.normal(size=blocks)[block]), block

    def groups(rng):
        X, truth, block = in_blocks(rng, 30, 100)
        return Fold(X, labels(truth, rng), groups=block), *in_blocks(rng, 8000, 1)[:2]

    def periods(rng):
        X, truth, block = in_blocks(rng, 60, 100)
        return Fold(X, labels(truth, rng), times=block), *in_blocks(rng, 8000, 1)[:2]

    for title, draw in (("1,000 rows, each three times", copies), ("30 groups", groups), ("60 periods", periods)):
        report(title, draw, {"Logistic": Logistic()}, 200)


def luck():
    """The worst case for the search over thresholds: the 300 highest scores all have a precision just under 0.5."""
    rng = np.random.default_rng(0)
    scores = np.linspace(1, 0, TRAINING_ROWS)
    rows = []
    for precision in (0.4, 0.45, 0.48, 0.499):
        accepted = 0
        for _ in range(1000):
            truth = labels(np.where(np.arange(TRAINING_ROWS) < 300, precision, 0.02), rng)
            try:
                threshold_within(Goal("precision", level=0.5), ScoredRows(truth, scores))
            except GoalNotKept:
                continue
            accepted += 1
        rows.append([f"{precision:g}", f"{accepted / 1000:.1%}"])
    show("A floor of 0.5 that no threshold keeps", ["True precision", "Wrongly accepted"], rows)


def chances(X, shift=0.0):
    log_odds = -4 + 1.3 * X[:, 0] + 0.8 * X[:, 1] + 0.7 * X[:, 2] * X[:, 3] + 0.5 * np.abs(X[:, 4]) + shift
    return 1 / (1 + np.exp(-log_odds))


def labels(probabilities, rng):
    return (rng.random(len(probabilities)) < probabilities).astype(int)


def recipes_of_panel(labels=DEFAULT_FOR_TABLES):
    """Build the recipes that `imbal compare` runs on a table under these labels."""
    table = Dataset(np.zeros((2, 1)), np.arange(2), ("no", "yes"))
    entries = candidates(table, Goal("budget", level=0.1))
    builder = Builder(Importer(Path()))
    return {label: builder.undecided(entries[label], ("methods", label))[0].made for label in labels}


def report(title, draw, recipes, trials):
    """Print, for each method and goal, in how many of the trials that gave a model it held, and the share used."""
    outcomes = defaultdict(list)
    for trial in range(trials):
        fold, new_X, new_truth = draw(np.random.default_rng([1, trial]))
        for label, recipe in recipes.items():
            held_out, committee, _ = fit_inner_folds(recipe, fold, INNER_FOLDS, trial)
            scores = committee.predictor.scores(new_X).values[:, 1]
            for goal in GOALS:
                rule = Decision(goal=goal).rule(held_out, fold.counts, None)
                if rule.goal_kept:
                    outcome = judged(goal, rule.threshold, scores, new_truth)
                    outcomes[label, goal].append(outcome)
                    outcomes["All", goal].append(outcome)
    labels_shown = [*recipes, "All"] if len(recipes) > 1 else recipes
    rows = [[label, *(summary(outcomes[label, goal]) for goal in GOALS)] for label in labels_shown]
    header = ["Method", *(f"{goal.rule} {goal.level:g}" for goal in GOALS)]
    show(f"{title}, {trials} trials: kept / accepted, and the share used", header, rows)


def judged(goal, threshold, scores, truth):
    """Tell whether the limit holds, and which share is reached of what the best threshold in hindsight reaches.

    That is recall under a floor on precision, and precision under a floor on recall. Of a budget it is the share used.
    """
    order = np.argsort(-scores)
    cuts = Cutoffs.of(np.zeros(len(scores)), scores)
    flagged = cuts.flagged.astype(int)
    caught = np.append(0, truth[order].cumsum())[flagged]
    precision = caught / np.maximum(flagged, 1)
    recall = caught / truth.sum()
    cut = np.searchsorted(flagged, np.sum(scores > threshold))
    if goal.rule == "budget":
        used = flagged[cut] / len(scores) / goal.level
        return used <= 1, used
    bound, gain = (precision, recall) if goal.rule == "precision" else (recall, precision)
    is_kept = bound >= goal.level
    return is_kept[cut], gain[cut] / gain[is_kept].max() if is_kept[cut] else np.nan


def summary(outcomes):
    used = [share for is_kept, share in outcomes if is_kept]
    counts = f"{len(used)}/{len(outcomes)}"
    return f"{counts}, {np.mean(used):.0%}" if used else counts


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        run_parts(real, logistic, simulated, dependent, luck)
