import numpy as np
import pytest
from helpers import blobs

import imbal
from imbal.methods.base import ask, train
from imbal.methods.fold import Fold
from imbal.methods.learners.cart import Cart
from imbal.methods.learners.constant import Constant
from imbal.methods.learners.standard import Logistic, NaiveBayes
from imbal.methods.transfer import KEPT_ROWS, TrAdaBoost, TrainOn, TrBagg

SOURCE = np.arange(300) >= 60
FLIPPED = np.arange(300) >= 140  # two thirds of the source have the wrong label


def misleading_fold():
    X, y = blobs(150, 150, gap=4)
    return Fold(X, np.where(FLIPPED, 1 - y, y), source=SOURCE)


def accuracy(model):
    X, y = blobs(150, 150, gap=4, seed=1)
    return (ask(model, X).predicted == y).mean()


@pytest.mark.parametrize(("rows", "kept"), [("target", ~SOURCE), ("pooled", SOURCE | True), ("selected", ~FLIPPED)])
def test_the_rows_that_are_trained_on(rows, kept):
    model = train(TrainOn(NaiveBayes(), rows), misleading_fold(), 0)
    assert np.array_equal(model.details_[KEPT_ROWS], kept)
    assert model.model_.model_.class_count_.sum() == kept.sum()


@pytest.mark.parametrize("method", [imbal.ATTB(), TrBagg()])
def test_transfer_methods_resist_a_source_that_ruins_pooling(method):
    assert accuracy(train(NaiveBayes(), misleading_fold(), 0)) < 0.5
    assert accuracy(train(method, misleading_fold(), 0)) > 0.95


def test_tradaboost_fades_a_source_whose_border_lies_elsewhere():
    X, y = blobs(150, 150, gap=4)
    fold = Fold(X + 3 * SOURCE[:, None], y, source=SOURCE)
    assert accuracy(train(TrAdaBoost(Logistic()), fold, 0)) > accuracy(train(Logistic(), fold, 0)) + 0.1


def test_tradaboost_survives_a_target_error_of_zero():
    with pytest.warns(imbal.AdjustmentWarning, match="target error was 0"):
        model = train(TrAdaBoost(Cart(), size=6), misleading_fold(), 0)
    assert model.weights_ == pytest.approx([np.log(121)] * 4)  # rounds 3 to 6, at an error of 0.5 / 61


def test_attb_takes_a_mask_of_the_source_rows():
    fold = misleading_fold()
    assert accuracy(imbal.ATTB(random_state=0).fit(fold.X, fold.y, source=SOURCE)) > 0.95
    with pytest.raises(ValueError, match="target rows of both classes"):
        imbal.ATTB().fit(fold.X, fold.y, source=np.ones(300))


def test_training_on_the_target_takes_the_targets_rare_class():
    y, source = np.repeat([0, 1, 1], [9, 1, 30]), np.arange(40) >= 10
    model = train(TrainOn(Constant("majority"), "target"), Fold(np.zeros((40, 1)), y, source=source), 0)
    assert not ask(model, np.zeros((1, 1))).predicted[0]
