import os
import subprocess
import sys
from typing import ClassVar

import numpy as np
import pytest
from helpers import blobs, clouds, fitted, fold_of, one_feature, recipe
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

import imbal
from imbal.methods.ensembles.members import fit_member
from imbal.methods.fold import Fold
from imbal.methods.recipe import train
from imbal.predictors.combination import combined
from imbal.predictors.untrained import ConstantScores

ROW = np.zeros((1, 1))


def constants(*shares):
    return [ConstantScores(np.array(each if isinstance(each, list) else [1 - each, each])) for each in shares]


def test_the_three_rules_by_hand():
    score = {rule: combined(constants(0.6, 0.7, 0.05), rule).scores(ROW) for rule in ("vote", "mean", "product")}
    for_ = (0.6 * 0.7 * 0.05) ** (1 / 3)
    against = (0.4 * 0.3 * 0.95) ** (1 / 3)
    assert [each.values[0, 1] for each in score.values()] == pytest.approx([2 / 3, 0.45, for_ / (for_ + against)])
    assert [each.kind for each in score.values()] == ["votes", "probabilities", "probabilities"]


def test_the_product_of_three_classes_by_hand():
    roots = np.sqrt([0.5 * 0.1, 0.3 * 0.3, 0.2 * 0.6])
    scores = combined(constants([0.5, 0.3, 0.2], [0.1, 0.3, 0.6]), "product").scores(ROW)
    assert scores.values[0] == pytest.approx(roots / roots.sum())


def test_a_tied_vote_is_negative():
    assert combined(constants(0.0, 1.0), "vote").scores(ROW).predicted.tolist() == [0]


@pytest.mark.parametrize("data", [blobs(300, 100, gap=0.7), clouds((200, 100, 50), gap=1)], ids=["two", "SAMME"])
def test_adaboost_equals_scikit_learns(data):
    X = data[0].astype(np.float32).astype(float)
    y = data[1]
    stumps = {"use": "adaboost", "learner": {"use": "cart", "max_depth": 1}, "size": 15, "learning_rate": 0.5}
    ours = fitted(stumps, X, y).predictor
    theirs = AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=15, learning_rate=0.5).fit(X, y)
    assert ours.weights == pytest.approx(theirs.estimator_weights_)
    assert np.array_equal(ours.scores(X).predicted, theirs.predict(X))


@pytest.mark.parametrize("counts", [(200, 60), (150, 80, 40)])
def test_m2_follows_its_paper(counts):
    X, y = clouds(counts, gap=1)
    X = X.astype(np.float32).astype(float)
    is_wrong_label = y[:, None] != np.arange(len(counts))
    mislabels = is_wrong_label / is_wrong_label.sum()
    votes, total = [], 0
    for _ in range(8):
        h = DecisionTreeClassifier(max_depth=1).fit(X, y, mislabels.sum(axis=1)).predict_proba(X)
        of_truth = h[np.arange(len(y)), y][:, None]
        pseudo_loss = (mislabels * (1 - of_truth + h)).sum() / 2
        beta = pseudo_loss / (1 - pseudo_loss)
        mislabels = mislabels * beta ** ((1 + of_truth - h) / 2)
        mislabels /= mislabels.sum()
        votes.append(np.log(1 / beta))
        total += votes[-1] * h
    entry = {"use": "boosting", "algorithm": "m2", "learner": {"use": "cart", "max_depth": 1}, "size": 8}
    ours = fitted(entry, X, y).predictor
    assert ours.weights == pytest.approx(votes)
    assert ours.scores(X).values == pytest.approx(total / sum(votes))
    assert ours.scores(X).kind == "votes"


@pytest.mark.parametrize(("name", "of_rounds"), [("rusboost", "rus"), ("smoteboost", "smote")])
def test_rusboost_and_smoteboost_are_m2_at_full_rate(name, of_rounds):
    X, y = blobs(gap=0.8)
    boosting = {"use": "boosting", "algorithm": "m2", "learning_rate": 1}
    spelled_out = {"sampler": of_rounds, "learner": {"use": "cart", "max_depth": 3}, "ensemble": boosting}
    assert np.array_equal(fitted(name, X, y).predictor.weights, fitted(spelled_out, X, y).predictor.weights)


class Recorder(DecisionTreeClassifier):
    """Records the weights that it is given, and is wrong about rows 0 and 19 alone."""

    given: ClassVar[list] = []

    def fit(self, X, y, sample_weight=None):
        self.given.append(sample_weight)
        return super().fit(X, np.where(np.isin(np.arange(20), [0, 19]), 1 - y, y))


def two_rounds(name, learning_rate=1.0):
    """The first vote, and the weights of two rounds in units of row 1's.

    There are 16 majority rows and 4 minority rows, which so cost 4. Rows 0 and 19 are always wrong.
    """
    entry = {"use": name, "learner": Recorder(), "size": 2, "learning_rate": learning_rate}
    predictor = fitted(entry, *one_feature(range(16), range(16, 20))).predictor
    first, second = Recorder.given[-2:]
    return predictor.weights[0], first / first[1], second / second[1]


def by_row(wrong_majority, right_majority, right_minority, wrong_minority):
    return np.repeat([wrong_majority, right_majority, right_minority, wrong_minority], [1, 15, 3, 1]) / right_majority


@pytest.mark.parametrize(("name", "start"), [("adaboost", 1), ("adacost", 4), ("adauboost", 4), ("asymboost", 2)])
def test_the_first_weights_follow_the_costs(name, start):
    _, first, _ = two_rounds(name)
    assert first == pytest.approx(by_row(1, 1, start, start))


def test_a_round_of_adacost_by_hand():
    # The costs are 1/4 and 1. So β is 5/8 and 1 for a wrong row, and 3/8 and 0 for a right one.
    r = (15 * 3 / 8 - 5 / 8 - 4 * 1) / 32
    alpha = np.log((1 + r) / (1 - r)) / 2
    vote, _, second = two_rounds("adacost")
    assert vote == pytest.approx(2 * alpha)
    assert second == pytest.approx(by_row(np.exp(alpha * 5 / 8), np.exp(-alpha * 3 / 8), 4, 4 * np.exp(alpha)))


def test_a_round_of_adauboost_by_hand():
    alphas = np.linspace(0, 5, 500_001)
    total_weight = np.exp(alphas) + 15 * np.exp(-alphas) + 3 * 4 * np.exp(-alphas / 4) + 4 * np.exp(alphas / 4)
    alpha = alphas[total_weight.argmin()]
    expected = by_row(np.exp(alpha), np.exp(-alpha), 4 * np.exp(-alpha / 4), 4 * np.exp(alpha / 4))
    vote, _, second = two_rounds("adauboost")
    assert vote == pytest.approx(2 * alpha, rel=1e-4)
    assert second == pytest.approx(expected, rel=1e-4)


def test_a_round_of_asymboost_by_hand():
    gain = np.sqrt(21 / 3)  # the right rows weigh 21 and the wrong ones 3, and the rate is a half
    _, _, second = two_rounds("asymboost", learning_rate=0.5)
    assert second == pytest.approx(by_row(gain, 1, 4, 4 * gain))


@pytest.mark.parametrize("counts", [(200, 100), (200, 100, 50)])
def test_adauboost_with_equal_costs_is_adaboost(counts):
    X, y = clouds(counts, gap=1)
    plain = fitted({"use": "adaboost", "size": 5}, X, y).predictor
    even = fitted({"use": "adauboost", "size": 5, "cost": 1}, X, y).predictor
    assert even.weights == pytest.approx(plain.weights)


@pytest.mark.parametrize("name", ["adacost", "adauboost", "asymboost"])
def test_boosting_with_costs_finds_more_of_a_rare_class_than_adaboost(name):
    X, y = blobs(950, 50, gap=0.8)
    rare_rows, _ = blobs(0, 1000, gap=0.8, seed=1)
    plain = fitted("adaboost", X, y).predictor.scores(rare_rows).predicted.mean()
    assert fitted(name, X, y).predictor.scores(rare_rows).predicted.mean() > plain


def test_rusboost_goes_on_after_a_bad_round_and_notes_the_rounds_kept():
    with pytest.warns(imbal.AdjustmentWarning, match=r"kept \d+ of 50 rounds") as caught:
        members = fitted("rusboost", *one_feature(range(0, 40, 2), [9, 19, 29])).details["members"]
    assert members > 1
    assert f"kept {members} of" in str(caught[-1].message)


BOOST = """
import numpy as np
from imbal.methods.fold import Fold
from imbal.methods.rivals import rusboost
rng = np.random.default_rng(0)
fold = Fold(rng.integers(5, size=(500, 6)) * 1.0, 1 * (rng.random(500) < 0.2))
print(rusboost().fit(fold, 0).predictor.weights.tolist())
"""


def test_boosting_gives_the_same_digits_on_an_older_processor(capsys):
    vector_units = " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", []))
    older = {"OPENBLAS_CORETYPE": "Nehalem", "NPY_DISABLE_CPU_FEATURES": vector_units}
    exec(BOOST)
    here = capsys.readouterr().out
    there = subprocess.check_output([sys.executable, "-c", BOOST], env=os.environ | older)
    assert here == there.decode()
    assert here.count(",") > 10


def test_members_get_weights_of_mean_one():
    fold = Fold(*blobs())
    member = fit_member(recipe("sklearn.naive_bayes.GaussianNB"), fold, fold.everything(), 0, np.full(100, 0.01))
    assert member.predictor.estimator.class_count_ == pytest.approx([80, 20])


def test_a_learner_without_weights_is_boosted_by_resampling():
    with pytest.warns(imbal.AdjustmentWarning, match="drawn by weight"):
        predictor = fitted({"use": "adaboost", "learner": "knn", "size": 3}, *blobs()).predictor
    X, y = blobs(seed=1)
    assert (predictor.scores(X).predicted == y).mean() > 0.8


@pytest.mark.parametrize(("assign", "kinds"), [("turn", "GLGL"), ("all", "GLGLGLGL")])
def test_learners_are_assigned_in_turn_or_all(assign, kinds):
    entry = {"use": "mixed-ensemble", "learners": ["naive-bayes", "logistic"], "assign": assign}
    assert "".join(type(member.inner).__name__[0] for member in fitted(entry, *blobs()).predictor.members) == kinds


def test_members_that_are_all_alike_for_lack_of_a_sampler_are_noted():
    with pytest.warns(imbal.AdjustmentWarning, match="members are all alike"):
        fitted({"use": "bagging", "sampler": "none", "learner": "logistic", "size": 3}, *blobs())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("depth", [2, None])
def test_members_that_differ_by_their_own_draws_get_no_note(depth):
    assert fitted({"use": "extra-trees", "size": 3, "max_depth": depth}, *blobs()).details["members"] == 3


def test_size_can_follow_the_ratio():
    assert fitted({"use": "bagging", "size": {"per_ratio": 3}}, *blobs()).details == {"members": 12}


def test_an_integer_column_is_interpolated_as_floats():
    X = np.tile([[0], [1]], (20, 1))
    y = np.repeat([0, 1], [30, 10])
    model = imbal.ARIRF(alpha=2, k=9, size=9, random_state=0).fit(X, y)
    assert len(set(model.predictor_.trees.nodes["threshold"]) - {0, 0.5}) > 3


@pytest.mark.parametrize("name", ["rus-multiple", "self-paced", "rusboost", "smote-bagging", "logistic", "svm"])
def test_a_class_that_the_fold_lacks_scores_0(name):
    X, y = clouds((60, 0, 30, 10))
    scores = train(recipe(name), fold_of(X, y), 0).predictor.scores(X)
    assert not scores.values[:, 1].any()
    assert (scores.predicted == y).mean() > 0.9


def test_a_rotation_is_orthogonal_within_groups_and_follows_a_slanted_border():
    X = np.random.default_rng(0).normal(size=(600, 1)) + 0.05 * np.random.default_rng(1).normal(size=(600, 4))
    y = 1 * (X[:, 0] - X[:, 1] > 0.05)
    rotated, plain = (fitted(name, X[:300], y[:300]).predictor for name in ("rotation-forest", "random-forest"))
    rotation = rotated.members[0].axes.rotation.toarray()
    assert rotation.T @ rotation == pytest.approx(np.eye(4))
    assert np.count_nonzero(rotation) == 10
    errors = [(each.scores(X[300:]).predicted != y[300:]).mean() for each in (rotated, plain)]
    assert errors[0] < errors[1] / 1.5


def test_a_rotation_has_one_tree_that_knows_every_row():
    X, y = blobs(gap=0.2)
    forest = fitted("rotation-forest", X, y).predictor
    assert [len(member.inner.trees.roots) for member in forest.members] == [1] * 10
    assert np.array_equal(forest.scores(X).values[:, 1], y)


@pytest.mark.parametrize("name", ["gradient-boosting", "rotation-forest", "extra-trees"])
def test_the_new_learners_take_the_weights_of_boosting(name):
    X = np.ones((200, 2))
    y = np.repeat([0, 1], 100)
    assert recipe(name).takes_weights()
    assert fitted(name, X, y, weights=1.0 + 2 * y).predictor.scores(X[:1]).values[0, 1] == pytest.approx(0.75, abs=0.02)
