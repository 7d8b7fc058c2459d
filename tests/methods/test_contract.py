"""One contract for every entry of the catalogue, on the input that it declares, and judged on rows it has not seen."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import imblearn
import numpy as np
import pytest
from helpers import clouds, fold_of, recipe, sampler
from scipy import sparse

from imbal.arrays.matrices import Span, stacked
from imbal.methods.catalogue import METHODS, SAMPLERS
from imbal.methods.parameters import parameters_of
from imbal.methods.parts import needs_of
from imbal.methods.recipe import train
from imbal.methods.samplers.sampler import Draw
from imbal.metrics import METRICS, LabelledPredictions
from imbal.models.storage.codec import Reader, Writer

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
SMALL = {"size": 6, "trees": 5, "rounds": 3, "repeats": 2, "min_samples_leaf": 2}
# Its scores tie too often to even the classes, so the test of the counts does without it.
SMALL_FOREST = {"estimator": {"use": "sklearn.ensemble.RandomForestClassifier", "n_estimators": 15}}
SAMPLER_SETTINGS = {"smote-nc": {"categorical_features": [3]}}
SAMPLER_SETTINGS |= {"instance-hardness": {"cv": 2}}
SAMPLER_SETTINGS |= {"rus-multiple": {"repeats": 2}, "rus-replacement": {"repeats": 2}}
SAMPLER_SETTINGS |= {"kmeans-smote": {"cluster_balance_threshold": 0.1}}
TWO = (96, 24)
THREE = (90, 42, 18)
CHAINS = [["smote", "enn"], ["rus", "tomek-links"], [{"use": "smote", "ratio": 0.5}, "rus"]]
# What each sampler does to the classes' counts. All others make them even.
CLEAN = {
    "tomek-links",
    "enn",
    "repeated-enn",
    "all-knn",
    "condensed-nn",
    "one-sided-selection",
    "neighbourhood-cleaning",
}
NEARLY_EVEN = {"smote-enn", "smote-tomek", "svm-smote", "kmeans-smote", "instance-hardness", "rus-once", "rus-multiple"}
KEEP_THE_RATIO = {"none", "bootstrap"}
POOR = {"constant": "ignores the features", "near-miss": "keeps the hardest rows", "one-class": "rejects half"}
POOR |= {"smote-n": "takes numbers for categories", "condensed-nn": "keeps only the border"}


def small(name):
    return {"use": name} | {key: value for key, value in SMALL.items() if key in parameters_of(METHODS[name].make)}


def small_sampler(name):
    return {"use": name} | SAMPLER_SETTINGS.get(name, {})


def bagged(entry):
    if entry["use"] == "instance-hardness":
        entry = entry | SMALL_FOREST
    ensemble = "bagging" if sampler(entry).fixes_size else {"use": "bagging", "size": 2}
    return {"sampler": entry, "learner": "logistic", "ensemble": ensemble}


def data(form, counts, seed=0, gap=3.5):
    X, y = clouds(counts, seed=seed, gap=gap)
    if form == "votes":
        return np.column_stack([y + 1.0, (y + 1) * (X[:, 3] > 0)]), y
    return sparse.csr_matrix(np.maximum(X, 0)) if form == "sparse" else X, y


def fold_for(entry, X, y, **rest):
    source = np.arange(len(y)) % 3 == 0 if "transfer" in needs_of(recipe(entry)) else None
    return fold_of(X, y, source=source, **rest)


def predictor_of(entry, X, y):
    return train(recipe(entry), fold_for(entry, X, y), 5).predictor


def scores_of(entry, X, y, new_X):
    return predictor_of(entry, X, y).scores(new_X)


def label(name, entry):
    return f"sampler-{name}" if "sampler" in entry else name


def forms(listed):
    return ["dense", "sparse"] if listed.takes in ("sparse", "transfer") else [listed.takes]


ENTRIES = [(name, small(name), listed) for name, listed in METHODS.items()]
ENTRIES += [(name, bagged(small_sampler(name)), listed) for name, listed in SAMPLERS.items()]
CASES = [
    pytest.param(name, entry, form, counts, id=f"{label(name, entry)}-{form}-{len(counts)}")
    for name, entry, listed in ENTRIES
    for form in forms(listed)
    for counts in (TWO, THREE)
    if counts == TWO or "two classes" not in needs_of(recipe(entry))
]


@pytest.mark.parametrize(("name", "entry", "form", "counts"), CASES)
def test_an_entry_keeps_the_contract(name, entry, form, counts):
    """It is one test, because several would be dealt among processes, and each would fit the entry anew."""
    X, y = data(form, counts)
    new_X, new_y = data(form, counts, seed=1)
    predictor = predictor_of(entry, X, y)
    scores = predictor.scores(new_X)
    fitted = {"X": X, "y": y, "predictor": predictor, "new_X": new_X, "new_y": new_y, "scores": scores}
    case = SimpleNamespace(name=name, entry=entry, form=form, counts=counts, **fitted)
    check_it_gives_each_row_a_score_per_class_that_sum_to_one(case)
    check_it_scores_new_rows_well_unless_it_is_known_to_be_poor(case)
    check_it_scores_alike_when_fitted_again(case)
    check_it_leaves_its_input_alone(case)
    check_its_predictor_is_plain_data_that_scores_alike_when_read_back(case)


def check_it_gives_each_row_a_score_per_class_that_sum_to_one(case):
    values = case.scores.values
    assert values.shape == (len(case.new_y), len(case.counts))
    assert values.min() >= 0
    assert values.sum(axis=1) == pytest.approx(1)


def check_it_scores_new_rows_well_unless_it_is_known_to_be_poor(case):
    predictions = LabelledPredictions(case.new_y, case.scores.predicted, case.scores.values)
    assert case.name in POOR or METRICS["auc"].of(predictions) > 0.9
    assert case.name in POOR or METRICS["gmean"].of(predictions) > 0.75


def check_it_scores_alike_when_fitted_again(case):
    again = scores_of(case.entry, *data(case.form, case.counts), case.new_X)
    assert np.array_equal(again.values, case.scores.values)


def check_it_leaves_its_input_alone(case):
    X, y = data(case.form, case.counts)
    assert not (X != case.X).sum()
    assert np.array_equal(y, case.y)


def check_its_predictor_is_plain_data_that_scores_alike_when_read_back(case):
    writer = Writer()
    tree = writer.encoded(case.predictor)
    assert {Path(member).suffix for member in writer.members} <= {".npy"}
    read = Reader(writer.members.pop, np.errstate).decoded(tree).scores(case.new_X)
    assert np.array_equal(read.values, case.scores.values)
    assert read.kind == case.scores.kind


@pytest.mark.parametrize("counts", [TWO, THREE, TWO[::-1]])
@pytest.mark.parametrize("name", SAMPLERS)
def test_a_sampler_does_to_the_counts_what_it_is_for(name, counts):
    fold = fold_of(*data("dense", counts, gap=1.8))
    bag = next(sampler(small_sampler(name)).bags(fold, Draw(np.random.default_rng(0), 5)))
    after = np.bincount(bag.labels(fold.y))
    rare = np.argmin(counts)
    if name in KEEP_THE_RATIO:
        assert after.sum() == sum(counts)
        assert after / after.sum() == pytest.approx(fold.counts / len(fold), abs=0.1)
    elif name in CLEAN:
        assert after[rare] == counts[rare]
        assert after.max() < max(counts)
        assert (after <= counts).all()
    else:
        assert after.max() / after.min() <= (1.6 if name in NEARLY_EVEN else 1)


@pytest.mark.parametrize("name", SAMPLERS)
def test_a_synthetic_row_has_one_category_of_each_column(name):
    X, y = data("dense", TWO, gap=2)
    rng = np.random.default_rng(0)
    towns = np.eye(4)[rng.integers(4, size=len(y)), :3]  # the fourth is too rare for a feature of its own
    X = np.column_stack([10 * X, towns, rng.random(len(y)) < 0.5])
    spans = [Span(f"x{place}", range(place, place + 1), False) for place in range(4)]
    spans += [Span("town", range(4, 7), True), Span("x0 is missing", range(7, 8), True, is_flag=True)]
    fold = fold_of(X, y, spans=tuple(spans))
    entry = name if name == "smote-nc" else small_sampler(name)
    rows = fold.of(next(sampler(entry).bags(fold, Draw(rng, 5)))).X
    assert np.isin(rows[:, 4:], (0, 1)).all()
    assert rows[:, 4:7].sum(axis=1).max() == 1


DENSE = {name: entry for name, entry, listed in ENTRIES if listed.takes != "votes" and "use" in entry}
DENSE |= {f"sampler-{name}": entry for name, entry, _ in ENTRIES if "sampler" in entry}
DENSE |= {f"chain-{number}": {"sampler": chain, "learner": "logistic"} for number, chain in enumerate(CHAINS)}
DENSE |= {
    "entropy": {"use": "cart", "criterion": "entropy"},
    "calibrated": {"use": "linear-svm", "calibration": "sigmoid"},
}
# These draw or break ties in an order that follows the labels, so only their quality is the same.
ORDERED_BY_LABEL = {"sampler-instance-hardness", "sampler-svm-smote", "sampler-smote-enn", "trbagg"}
ORDERED_BY_LABEL |= {"easy-ensemble", "balance-cascade", "adaboost", "boosting", "rusboost", "rf-us", "icfsus-erf"}


@pytest.mark.parametrize("name", DENSE)
def test_swapping_the_labels_swaps_the_scores(name):
    X, y = data("dense", TWO, gap=2)
    new_X, _ = data("dense", TWO, seed=1, gap=2)
    plain, swapped = (scores_of(DENSE[name], X, labels, new_X).values for labels in (y, 1 - y))
    assert np.abs(plain - swapped[:, ::-1]).mean() < (0.1 if name in ORDERED_BY_LABEL else 0.01)


# Neighbours and clusters are found among the unscaled features, as their papers have it. `scale` comes before them.
BY_DISTANCE = {"arirf", "smote-bagging", "smoteboost", "adasynboost", *(name for name in DENSE if "chain" in name)}
BY_DISTANCE |= {f"sampler-{name}" for name in SAMPLERS if not name.startswith(("r", "b", "none", "self", "casc"))}
BY_DISTANCE |= {"sampler-repeated-enn", "sampler-borderline-smote"}
BY_ORIGIN = {"sampler-neighbor-under": "takes cosines", "sampler-svm-smote": "scales its kernel by all values at once"}


@pytest.mark.parametrize("name", [name for name in DENSE if name not in BY_ORIGIN])
def test_a_columns_offset_changes_nothing_and_nor_does_its_unit_without_distances(name):
    X, y = data("dense", TWO, gap=2)
    new_X, _ = data("dense", TWO, seed=1, gap=2)
    unit, offset = ([1, 1, 1, 1], [0, 0, 64, 0]) if name in BY_DISTANCE else ([1, 2**-20, 1, 2**12], [0, 0, 0, 1.7e9])
    plain = scores_of(DENSE[name], X, y, new_X).values
    assert np.abs(plain - scores_of(DENSE[name], X * unit + offset, y, new_X * unit + offset).values).mean() < 0.005


WEIGHTED = DENSE | {
    "cart": "cart",
    "knn-by-distance": {"use": "knn", "weights": "distance"},
    "extra-trees": {"use": "extra-trees", "size": 6},
    # A bootstrap draws other rows from copies, so it takes many members to tell a gap from chance.
    **{name: {"use": name, "size": 150} for name in ("bagging", "random-forest")},
    "rotation-forest": {"use": "rotation-forest", "size": 20, "trees": 5},
    "class-weight": {"use": "logistic", "class_weight": "balanced"},
    "tuned": {"use": "logistic", "tune": {"grid": {"C": [0.001, 1]}, "metric": "log_loss"}},
    "m2": {"use": "boosting", "algorithm": "m2", "size": 6},
    "foreign": "sklearn.linear_model.LogisticRegression",
    "foreign-without-weights": "sklearn.discriminant_analysis.LinearDiscriminantAnalysis",
    "shares": {"use": "constant", "always": "shares"},
}
# These draw other rows from copies, or break a tie otherwise. Each bound is on the mean gap between the scores.
UNLIKE_COPIES = {"blend": 0.04, "rotation-forest": 0.08, "calibrated": 0.05, "gradient-boosting": 0.04}
UNLIKE_COPIES |= {"asymboost": 0.02, "one-class": 0.01, "extra-trees": 0.03, "bagging": 0.03, "random-forest": 0.03}
UNLIKE_COPIES |= {"additive": 0.04}


@pytest.mark.parametrize("name", WEIGHTED)
def test_a_row_of_weight_three_counts_as_three_copies(name):
    X, y = data("dense", TWO, gap=2)
    new_X, _ = data("dense", TWO, seed=1, gap=2)
    times = np.where((X[:, 2] > 0) == y, 3, 1)  # which makes a feature of noise tell of the class
    fold = fold_for(WEIGHTED[name], X, y)
    folds = (replace(fold, row_weights=times * 1.0), fold.take(np.arange(len(y)).repeat(times)), fold)
    weighted, copied, plain = (train(recipe(WEIGHTED[name]), each, 5).predictor.scores(new_X).values for each in folds)
    gap = np.abs(weighted - copied).mean()
    assert gap < UNLIKE_COPIES.get(name, 0.005)
    assert gap < np.abs(plain - copied).mean() or name == "constant"


@pytest.mark.parametrize(
    ("entry", "form"),
    [
        pytest.param(entry, forms(listed)[-1], id=label(name, entry))
        for name, entry, listed in ENTRIES
        if name not in POOR
    ],
)
def test_many_mislabelled_rows_of_tiny_weight_do_no_harm(entry, form):
    counts = TWO if "two classes" in needs_of(recipe(entry)) else THREE
    X, y = data(form, counts)
    wrong_X, wrong_y = data(form, [2 * count for count in counts], seed=2)
    weights = np.append(np.linspace(0.8, 1.3, len(y)), np.full(len(wrong_y), 1e-4))
    fold = fold_for(entry, stacked([X, wrong_X]), np.append(y, (wrong_y + 1) % len(counts)), row_weights=weights)
    new_X, new_y = data(form, counts, seed=1)
    scores = train(recipe(entry), fold, 5).predictor.scores(new_X)
    assert METRICS["auc"].of(LabelledPredictions(new_y, scores.predicted, scores.values)) > 0.85


def test_every_sampler_of_imbalanced_learn_has_a_name():
    offered = {listed.make.rpartition(".")[2] for listed in SAMPLERS.values() if isinstance(listed.make, str)}
    ours = {"RandomUnderSampler", "RandomOverSampler", "SMOTE", "ADASYN", "SMOTENC"}
    modules = imblearn.over_sampling, imblearn.under_sampling, imblearn.combine
    assert offered | ours == {name for module in modules for name in module.__all__}
