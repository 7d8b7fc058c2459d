import os
import subprocess
import sys

import numpy as np
import pytest
from helpers import blobs, one_feature
from imblearn.combine import SMOTETomek
from scipy import sparse
from sklearn.ensemble import AdaBoostClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC, OneClassSVM
from sklearn.tree import DecisionTreeClassifier

import imbal
from imbal.methods import recipes
from imbal.methods.base import Answer, ask, train
from imbal.methods.ensembles.bagging import Bagging, Resampled
from imbal.methods.ensembles.members import combined, train_member
from imbal.methods.fold import Fold
from imbal.methods.learners.cart import Cart
from imbal.methods.learners.kernel import KernelSVM, OneClass
from imbal.methods.learners.standard import Logistic, NaiveBayes, NearestNeighbours
from imbal.methods.samplers.adapter import Adapter
from imbal.methods.samplers.base import Draw
from imbal.methods.samplers.random import OverSampler, UnderSampler
from imbal.methods.samplers.synthetic import Smote
from imbal.methods.tuning import Thresholded, Tuned, best_threshold, inner_splits


def test_the_three_rules_by_hand():
    answers = [Answer.of(np.array([p])) for p in (0.6, 0.7, 0.05)]
    score = {rule: combined(answers, rule, [1, 1, 1]).scores[0] for rule in ("vote", "mean", "product")}
    for_, against = (0.6 * 0.7 * 0.05) ** (1 / 3), (0.4 * 0.3 * 0.95) ** (1 / 3)
    assert score == pytest.approx({"vote": 2 / 3, "mean": 0.45, "product": for_ / (for_ + against)})


def test_a_tied_vote_is_negative():
    assert not combined([Answer.of(np.zeros(1)), Answer.of(np.ones(1))], "vote", [1, 1]).predicted[0]


def test_adaboost_equals_scikit_learns():
    X, y = blobs(300, 100, gap=0.7)
    X = X.astype(np.float32)
    ours = recipes.adaboost(Cart(max_depth=1), size=15, learning_rate=0.5).fit(X, y)
    theirs = AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=15, learning_rate=0.5).fit(X, y)
    assert ours.weights_ == pytest.approx(theirs.estimator_weights_)
    assert np.array_equal(ours.predict(X), theirs.predict(X))


def test_rusboost_goes_on_after_a_bad_round_and_notes_the_rounds_kept():
    with pytest.warns(imbal.AdjustmentWarning, match=r"kept \d+ of 50 rounds") as caught:
        model = train(recipes.rusboost(), Fold(*one_feature(range(0, 40, 2), [9, 19, 29])), seed=0)
    assert len(model.members_) > 1 and f"kept {len(model.members_)} of" in str(caught[-1].message)


BOOST = """
import numpy as np
from imbal.methods.recipes import rusboost
rng = np.random.default_rng(0)
print(rusboost().set_params(random_state=0).fit(rng.integers(5, size=(500, 6)), rng.random(500) < 0.2).weights_)
"""


def test_boosting_gives_the_same_digits_on_an_older_processor():
    vector_units = " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", []))
    older = {"OPENBLAS_CORETYPE": "Nehalem", "NPY_DISABLE_CPU_FEATURES": vector_units}
    here, there = (subprocess.check_output([sys.executable, "-c", BOOST], env=os.environ | e) for e in ({}, older))
    assert here == there and here.count(b",") > 10


def test_members_get_weights_of_mean_one():
    fold = Fold(*blobs())
    member = train_member(GaussianNB(), fold, fold.everything(), 0, np.full(100, 0.01))
    assert member.class_count_ == pytest.approx([80, 20])


def test_a_learner_without_weights_is_boosted_by_resampling():
    with pytest.warns(imbal.AdjustmentWarning, match="drawn by weight"):
        assert recipes.adaboost(NearestNeighbours(), size=3).fit(*blobs()).score(*blobs(seed=1)) > 0.8


@pytest.mark.parametrize(("assign", "kinds"), [("turn", "NLNL"), ("all", "NLNLNLNL")])
def test_learners_are_assigned_in_turn_or_all(assign, kinds):
    model = imbal.MixedEnsemble([NaiveBayes(), Logistic()], assign).fit(*blobs())
    assert "".join(type(member).__name__[0] for member in model.model_.members_) == kinds


def test_size_can_follow_the_ratio():
    assert len(Bagging(size={"per_ratio": 3}).fit(*blobs()).members_) == 12


def test_an_integer_column_is_interpolated_as_floats():
    X, y = np.tile([[0], [1]], (20, 1)), np.repeat([0, 1], [30, 10])
    model = Resampled(SVC(), Smote(k=9), random_state=0).fit(X, y)
    assert (model.model_.support_vectors_ % 1 != 0).any()


def test_forests_give_feature_importances():
    X, y = blobs(gap=0)
    X[:, 2] += 5 * y
    importances = imbal.ARIRF(random_state=0).fit(X, y).feature_importances_
    assert importances.argmax() == 2 and importances.sum() == pytest.approx(1)


def test_the_precomputed_kernel_gives_libsvms_own_answers():
    X, y = blobs(900, 300, gap=0.8)
    X = sparse.csr_matrix(np.maximum(X, 0))
    native = SVC(C=10, gamma=0.1).fit(X, y).decision_function(X)
    ours = ask(KernelSVM(C=10, gamma=0.1).fit(X, y), X)
    assert ours.scores == pytest.approx(Answer.of_margins(native).scores, abs=2e-3)
    outside = OneClassSVM().fit(X[y == 0]).predict(X) == -1
    assert (OneClass().fit(X, y).predict(X) == outside).mean() > 0.995


def test_learners_that_need_scaling_are_blind_to_units():
    (X, y), units = blobs(), np.array([1e-6, 1, 1e6, 1])
    for learner in (Logistic(), NearestNeighbours(), KernelSVM()):
        assert learner.fit(X, y).predict_proba(X) == pytest.approx(learner.fit(X * units, y).predict_proba(X * units))


def test_the_threshold_is_the_best_midpoint():
    truth, scores = np.array([0, 0, 0, 1, 0, 1]), np.array([0.0, 0.1, 0.2, 0.3, 0.35, 0.4])
    assert best_threshold(truth, scores, "gmean") == pytest.approx(0.25)
    assert best_threshold(truth, scores, "precision") == pytest.approx(0.375)


def test_a_threshold_for_gmean_finds_more_of_a_rare_class():
    fold, (X, y) = Fold(*blobs(950, 50, gap=0.6)), blobs(950, 50, gap=0.6, seed=1)
    plain, moved = (ask(train(m, fold, 0), X) for m in (Logistic(), Thresholded(Logistic(), "gmean", 3)))
    assert np.array_equal(plain.scores, moved.scores)
    assert plain.predicted[y == 1].mean() < 0.2 < 0.5 < moved.predicted[y == 1].mean()


def test_tuning_picks_by_held_out_rows_not_by_fit():
    candidates = [({"k": k}, NearestNeighbours(k)) for k in (1, 25)]
    assert train(Tuned(candidates, "auc", 3), Fold(*blobs(300, 100, gap=0.5)), 0).details_ == {"tuned": {"k": 25}}


def test_inner_folds_keep_groups_together_and_source_rows_in_training():
    X, y = blobs()
    fold = Fold(X, y, source=np.arange(100) < 30, groups=np.arange(100) // 2)
    splits = list(inner_splits(fold, 3, np.random.default_rng(0)))
    assert sum(len(held) for _, held in splits) == 70
    for seen, held in splits:
        assert not set(seen.groups) & set(held.groups) and seen.source.sum() == 30


def test_tuning_after_over_sampling_is_not_fooled_by_the_copies():
    tuned = Tuned([({"k": k}, NearestNeighbours(k)) for k in (1, 45)], "auc", 3)
    model = train(Resampled(tuned, OverSampler()), Fold(*blobs(300, 60, gap=0.5)), 0)
    assert model.details_["tuned"] == {"k": 45}
    with pytest.warns(imbal.AdjustmentWarning, match="synthetic rows were made before"):
        train(Resampled(tuned, Smote()), Fold(*blobs()), 0)


def test_members_choices_are_recorded_and_a_threshold_without_effect_is_noted():
    with pytest.warns(imbal.AdjustmentWarning, match="no effect on a mean"):
        model = train(Bagging(Thresholded(Logistic(), "f1", 3), size=2), Fold(*blobs()), 0)
    assert model.details_["by_member"] == [{"threshold": member.threshold_} for member in model.members_]


@pytest.mark.parametrize("learner", [Logistic(class_weight=9.0), Cart(min_samples_leaf=20, class_weight=9.0)])
@pytest.mark.parametrize("rare", [0, 1])
def test_a_class_weight_stays_with_the_class_that_was_rare_before_sampling(learner, rare):
    X, y = np.ones((100, 1)), np.repeat([1 - rare, rare], [80, 20])
    scores = Resampled(learner, UnderSampler()).fit(X, y).predict_proba(X)
    assert scores[:, rare] == pytest.approx(0.9, abs=1e-3)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_real_rows_keep_their_numbers_and_so_their_weights_through_any_sampler(form):
    X, y = blobs(gap=0.2, features=2)
    bag = next(Adapter(SMOTETomek(random_state=0)).bags(Fold(form(X), y), Draw(np.random.default_rng(0))))
    theirs, _ = SMOTETomek(random_state=0).fit_resample(X, y)
    real = (theirs[:, None] == X).all(axis=2).any(axis=1)
    assert np.array_equal(X[bag.rows], theirs[real]) and bag.added == (~real).sum() and real.sum() < 100
