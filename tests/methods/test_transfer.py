import numpy as np
import pytest
from helpers import blobs, fitted
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

import imbal
from imbal.methods.feature_subsets import RandomSubspace
from imbal.methods.fold import Fold
from imbal.methods.recipe import KEPT_ROWS
from imbal.methods.transfer import TEXT_BAYES

SOURCE = np.arange(300) >= 60
FLIPPED = np.arange(300) >= 140  # two thirds of the source have the wrong label
X, TRUE_Y = blobs(150, 150, gap=4)
Y = np.where(FLIPPED, 1 - TRUE_Y, TRUE_Y)


def accuracy(predictor):
    new_X, new_y = blobs(150, 150, gap=4, seed=1)
    return (predictor.scores(new_X).predicted == new_y).mean()


@pytest.mark.parametrize(("rows", "kept"), [("target", ~SOURCE), ("pooled", SOURCE | True), ("selected", ~FLIPPED)])
def test_the_rows_that_are_trained_on(rows, kept):
    fit = fitted({"use": "knn", "train_on": rows}, X, Y, source=SOURCE)
    assert np.array_equal(fit.details[KEPT_ROWS], kept)
    assert np.array_equal(fit.predictor.inner.labels, Y[kept])


@pytest.mark.parametrize("method", ["a-ttb", "trbagg"])
def test_transfer_methods_resist_a_source_that_ruins_pooling(method):
    assert accuracy(fitted("naive-bayes", X, Y, source=SOURCE).predictor) < 0.5
    assert accuracy(fitted(method, X, Y, source=SOURCE).predictor) > 0.95


def test_tradaboost_fades_a_source_whose_border_lies_elsewhere():
    entries = {"use": "tradaboost", "learner": "logistic"}, "logistic"
    faded, pooled = (fitted(entry, X + 3 * SOURCE[:, None], TRUE_Y, source=SOURCE).predictor for entry in entries)
    assert accuracy(faded) > accuracy(pooled) + 0.1


def test_tradaboost_survives_a_target_error_of_zero():
    with pytest.warns(imbal.AdjustmentWarning, match="target error was 0"):
        predictor = fitted({"use": "tradaboost", "learner": "cart", "size": 6}, X, Y, source=SOURCE).predictor
    assert predictor.weights == pytest.approx([np.log(121)] * 4)  # rounds 3 to 6, at an error of 0.5 / 61


def test_a_member_of_ttb_is_naive_bayes_on_its_share_of_the_words():
    counts = sparse.csr_matrix(np.random.default_rng(0).poisson(1 + Y[:, None] * np.arange(20) / 10).astype(float))
    members = fitted({"use": "ttb", "share": 0.5}, counts, Y, source=SOURCE).predictor.members
    assert {member.used.sum() for member in members} == {10}
    assert len({member.used.tobytes() for member in members}) == 10

    member = RandomSubspace(TEXT_BAYES, 0.5).fit(Fold(counts, Y, 2), 0).predictor
    own_words = counts[:, member.used]
    expected = MultinomialNB(alpha=0.1, fit_prior=False).fit(own_words, Y).predict_proba(own_words)
    assert member.scores(counts).values == pytest.approx(expected)


def test_attb_takes_a_mask_of_the_source_rows():
    assert accuracy(imbal.ATTB(random_state=0).fit(X, Y, source=SOURCE).predictor_) > 0.95


def test_attb_refuses_a_mask_that_leaves_no_target():
    with pytest.raises(ValueError, match="target rows of both classes"):
        imbal.ATTB().fit(X, Y, source=np.ones(300))


def test_training_on_the_target_takes_the_targets_rare_class():
    y = np.repeat([0, 1, 1], [9, 1, 30])
    source = np.arange(40) >= 10
    predictor = fitted({"use": "constant", "train_on": "target"}, np.zeros((40, 1)), y, source=source).predictor
    assert not predictor.scores(np.zeros((1, 1))).predicted[0]
