import numpy as np
import pytest
from helpers import blobs, clouds, fitted
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, minmax_scale
from sklearn.svm import SVC, OneClassSVM
from sklearn.tree import DecisionTreeClassifier

from imbal import AdjustmentWarning
from imbal.arrays.scores import Scores

PAIRS = [
    ({"use": "logistic", "class_weight": "balanced"}, LogisticRegression(class_weight="balanced")),
    ("naive-bayes", GaussianNB()),
    ("knn", KNeighborsClassifier()),
    (
        {"use": "cart", "criterion": "entropy", "max_depth": 3, "random_state": 0},
        DecisionTreeClassifier(criterion="entropy", max_depth=3, random_state=0),
    ),
]


@pytest.mark.parametrize("counts", [(90, 30), (90, 45, 21)])
@pytest.mark.parametrize(("entry", "theirs"), PAIRS)
def test_plain_data_scores_as_scikit_learns_estimator_does(entry, theirs, counts):
    X, y = clouds(counts, gap=1)
    new_X, _ = clouds(counts, seed=1, gap=1)
    expected = make_pipeline(StandardScaler(), theirs).fit(X, y).predict_proba(new_X)
    assert fitted(entry, X, y).predictor.scores(new_X).values == pytest.approx(expected, abs=1e-6)


def test_naive_bayes_takes_a_feature_of_two_values_for_a_coin():
    X = np.array([[3.0], [3], [3], [3], [3], [7], [7], [3]])
    scores = fitted("naive-bayes", X, np.repeat([0, 1], [6, 2])).predictor.scores(np.array([[7.0], [3]]))
    # A quarter of all rows have a 7, so the smoothed shares are 1.5 / 8 and 1.5 / 4, and the prior odds are 1 to 3.
    odds = np.array([(1.5 / 4) / (1.5 / 8), (2.5 / 4) / (6.5 / 8)]) / 3
    assert scores.values[:, 1] == pytest.approx(odds / (1 + odds))


def test_one_flagged_row_hardly_moves_naive_bayes():
    X, y = clouds((90, 45, 21), gap=1)
    is_flagged = np.arange(len(X)) == np.argmax(y == 0)
    flagged = np.column_stack([X, is_flagged])
    plain = fitted("naive-bayes", X, y).predictor.scores(X).values
    with_flag = fitted("naive-bayes", flagged, y).predictor.scores(flagged).values
    assert with_flag[~is_flagged] == pytest.approx(plain[~is_flagged], abs=0.01)


def test_naive_bayes_on_sparse_rows_is_multinomial():
    X, y = clouds()
    X = sparse.csr_matrix(np.maximum(X, 0))
    expected = MultinomialNB().fit(X, y).predict_proba(X)
    assert fitted("naive-bayes", X, y).predictor.scores(X).values == pytest.approx(expected)


def test_the_precomputed_kernel_gives_libsvms_own_answers():
    X, y = blobs(900, 300, gap=0.8)
    X = sparse.csr_matrix(np.maximum(X, 0))
    native = SVC(C=10, gamma=0.1).fit(X, y).decision_function(X)
    ours = fitted({"use": "svm", "C": 10, "gamma": 0.1}, X, y).predictor.scores(X)
    assert ours.values == pytest.approx(Scores.of_margins(native[:, None]).values, abs=2e-3)
    assert ours.kind == "margins"
    outside = OneClassSVM().fit(X[y == 0]).predict(X) == -1
    assert (fitted("one-class", X, y).predictor.scores(X).predicted == outside).mean() > 0.995


def test_an_svm_sets_each_of_more_classes_against_the_rest():
    X, y = clouds(gap=1)
    theirs = make_pipeline(StandardScaler(), OneVsRestClassifier(SVC())).fit(X, y)
    assert np.array_equal(fitted("svm", X, y).predictor.scores(X).predicted, theirs.predict(X))


@pytest.mark.parametrize("learner", [{"use": "logistic"}, {"use": "cart", "min_samples_leaf": 20}])
@pytest.mark.parametrize("rare", [0, 1])
def test_a_class_weight_stays_with_the_class_that_was_rare_before_sampling(learner, rare):
    X = np.ones((100, 1))
    y = np.repeat([1 - rare, rare], [80, 20])
    scores = fitted({"sampler": "rus", "learner": learner | {"class_weight": 9}}, X, y).predictor.scores(X)
    assert scores.values[:, rare] == pytest.approx(0.9, abs=1e-3)


@pytest.mark.parametrize(
    "learner", [{"use": "linear-svm", "calibration": "sigmoid"}, {"use": "knn", "calibration": "sigmoid"}]
)
def test_copies_of_a_row_do_not_make_a_calibration_sure_of_noise(learner):
    X, y = blobs(180, 20, features=60, gap=0)
    new_X, _ = blobs(900, 100, features=60, gap=0, seed=1)
    known_as_copies = fitted({"sampler": "ros", "learner": learner}, X, y).predictor
    assert np.quantile(known_as_copies.scores(new_X).values[:, 1], 0.95) < 0.8
    rows = np.append(np.arange(200), np.flatnonzero(y).repeat(8))
    taken_for_other_rows = fitted(learner, X[rows], y[rows]).predictor
    assert np.quantile(taken_for_other_rows.scores(new_X).values[:, 1], 0.95) > 0.8


@pytest.mark.parametrize(
    ("entry", "theirs"), [("knn", KNeighborsClassifier()), ("svm", SVC()), ("logistic", LogisticRegression())]
)
def test_a_learner_keeps_the_scale_that_the_config_asked_for(entry, theirs):
    X, y = blobs(200, 60, gap=0.8)
    X[0, :2] = 40  # an outlier, which squeezes these columns under minmax far more than the others
    X = minmax_scale(X)
    predicted = fitted(entry, X, y, is_scaled=True).predictor.scores(X).predicted
    assert np.array_equal(predicted, theirs.fit(X, y).predict(X))
    assert not np.array_equal(predicted, fitted(entry, X, y).predictor.scores(X).predicted)


def test_a_rotation_keeps_the_scale_that_the_config_asked_for():
    X, y = blobs()
    member = fitted({"use": "rotation-forest", "size": 1}, X * 9, y, is_scaled=True).predictor.members[0]
    assert member.axes.units.tolist() == [1, 1, 1, 1]


def test_the_mixed_ensembles_svm_keeps_its_margins_where_no_row_can_be_held_out():
    with pytest.warns(AdjustmentWarning, match="keeps its margins: .* too few minority rows"):
        fit = fitted({"use": "mixed-ensemble", "assign": "all", "size": 2}, *blobs(20, 1))
    assert fit.details["members"] == 6
