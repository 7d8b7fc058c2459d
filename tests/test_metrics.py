"""Each metric against scikit-learn and imbalanced-learn."""

import numpy as np
import pytest
from imblearn import metrics as imb
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

from imbal.metrics import METRICS, OF_CALIBRATION, LabelledPredictions, measure


def by_the_libraries(truth, predicted, scores, costs, **weights):
    quiet = {"zero_division": 0, **weights}
    classes = np.arange(scores.shape[1])
    two = len(classes) == 2
    average = {"average": "binary" if two else "macro"}
    recalls = sk.recall_score(truth, predicted, average=None, **quiet)
    macro = sk.precision_recall_fscore_support(truth, predicted, average="macro", **quiet)
    specificities = imb.specificity_score(truth, predicted, average=None, **weights)
    ibas = (1 + 0.1 * (recalls - specificities)) * recalls * specificities
    precisions = [sk.average_precision_score(truth == c, scores[:, c], **weights) for c in classes]
    squares = [sk.brier_score_loss(truth == c, scores[:, c], **weights) for c in classes]
    calibrations = [calibration_by_the_libraries(truth == c, scores[:, c]) for c in classes]
    return {
        "accuracy": sk.accuracy_score(truth, predicted, **weights),
        "balanced_accuracy": sk.balanced_accuracy_score(truth, predicted, **weights),
        "precision": sk.precision_score(truth, predicted, **average, **quiet),
        "recall": sk.recall_score(truth, predicted, **average, **quiet),
        "specificity": specificities[1] if two else specificities.mean(),
        "f1": sk.f1_score(truth, predicted, **average, **quiet),
        "gmean": imb.geometric_mean_score(truth, predicted, **weights),
        "mcc": sk.matthews_corrcoef(truth, predicted, **weights),
        "auc": sk.roc_auc_score(truth, scores[:, 1] if two else scores, multi_class="ovo", **weights),
        "auprc": precisions[1] if two else np.mean(precisions),
        **dict(zip(["macro_precision", "macro_recall", "macro_f1"], macro, strict=False)),
        "kappa": sk.cohen_kappa_score(truth, predicted, **weights),
        "iba": ibas[1] if two else ibas.mean(),
        "cost": np.average(costs[truth] * (truth != predicted), weights=weights.get("sample_weight")),
        "brier": squares[1] if two else sum(squares),
        "log_loss": sk.log_loss(truth, scores, **weights),
        **dict(zip(OF_CALIBRATION, np.mean(calibrations[1:] if two else calibrations, axis=0), strict=True)),
    }


def calibration_by_the_libraries(truth, probabilities):
    log_odds = logit(probabilities.clip(1e-6, 1 - 1e-6))
    line = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(log_odds[:, None], truth)
    intercept = brentq(lambda shift: expit(log_odds + shift).mean() - truth.mean(), -50, 50)
    observed, predicted = calibration_curve(truth, probabilities, n_bins=10)
    counts = np.histogram(-probabilities, -np.linspace(0, 1, 11)[::-1])[0][::-1]
    return line.coef_[0, 0], intercept, np.average(np.abs(observed - predicted), weights=counts[counts > 0])


def some_predictions(n_classes, share_predicted):
    rng = np.random.default_rng(0)
    truth = (rng.random(120) < 0.4) * rng.integers(1, n_classes, 120)
    predicted = (rng.random(120) < share_predicted) * rng.integers(1, n_classes, 120)
    tied = rng.integers(1, 5, (120, n_classes))
    return truth, predicted, tied / tied.sum(axis=1, keepdims=True)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("share_predicted", [0, 0.2, 0.6, 1])
def test_every_metric_equals_the_libraries_with_ties_and_weights(n_classes, share_predicted):
    rows = some_predictions(n_classes, share_predicted)
    costs = np.arange(1.0, n_classes + 1)
    assert measure(METRICS, LabelledPredictions(*rows, costs=costs)) == pytest.approx(by_the_libraries(*rows, costs))
    times = np.random.default_rng(1).integers(0, 4, size=(3, 120))
    last = {
        name: values[-1] for name, values in measure(METRICS, LabelledPredictions(*rows, times * 1.0, costs)).items()
    }
    assert last == pytest.approx(by_the_libraries(*(part.repeat(times[-1], axis=0) for part in rows), costs))


def test_iba_equals_imbalanced_learns():
    truth, predicted, scores = some_predictions(2, 0.6)
    theirs = imb.make_index_balanced_accuracy()(imb.geometric_mean_score)(truth, predicted, average="binary")
    assert METRICS["iba"].of(LabelledPredictions(truth, predicted, scores)) == pytest.approx(theirs)


def test_gmean_is_the_root_of_the_two_recalls():
    predicted = np.array([0, 0, 0, 0, 0, 1])
    predictions = LabelledPredictions(np.array([0, 0, 1, 0, 1, 1]), predicted, np.eye(2)[predicted])
    assert METRICS["gmean"].of(predictions) == pytest.approx(3**-0.5)


def test_a_fold_is_scored_over_the_classes_that_it_has():
    truth = np.array([0, 0, 0, 0, 2, 2])
    predicted = np.array([0, 0, 0, 1, 2, 0])
    found = measure(
        ["recall", "gmean", "precision", "auc"], LabelledPredictions(truth, predicted, np.eye(3)[predicted])
    )
    assert found == pytest.approx({"recall": 5 / 8, "gmean": (3 / 8) ** 0.5, "precision": 7 / 8, "auc": 11 / 16})


@pytest.mark.parametrize("name", ["auc", "auprc", *OF_CALIBRATION])
def test_a_class_without_weight_counts_as_absent(name):
    truth, predicted, scores = some_predictions(4, 0.6)
    kept = truth != 3
    [weighted] = METRICS[name].of(LabelledPredictions(truth, predicted, scores, kept[None] * 1.0))
    assert weighted == pytest.approx(METRICS[name].of(LabelledPredictions(truth[kept], predicted[kept], scores[kept])))


@pytest.mark.parametrize("name", ["brier", "log_loss", *OF_CALIBRATION])
def test_votes_and_margins_get_no_metric_of_probabilities(name):
    assert np.isnan(METRICS[name].of(LabelledPredictions(*some_predictions(2, 0.5), are_probabilities=False)))


def calibration_of(truth, probabilities, weights=None):
    scores = np.column_stack([1 - probabilities, probabilities])
    return list(measure(OF_CALIBRATION, LabelledPredictions(truth * 1, truth * 1, scores, weights)).values())


def test_calibration_finds_a_simulated_truth_also_from_a_thinned_class_with_weights():
    rng = np.random.default_rng(0)
    log_odds = rng.normal(-3, 1.5, 100_000)
    truth = rng.random(len(log_odds)) < expit(log_odds)
    kept = truth | (rng.random(len(truth)) < 0.1)
    weights = np.where(truth, 1, 10)[kept]
    truth, log_odds = truth[kept], log_odds[kept]
    assert calibration_of(truth, expit(log_odds), weights) == pytest.approx([1, 0, 0], abs=0.04)
    assert calibration_of(truth, expit(2 * log_odds), weights)[0] == pytest.approx(0.5, abs=0.02)
    too_high = np.average(expit(log_odds + 2) - expit(log_odds), weights=weights)
    assert calibration_of(truth, expit(log_odds + 2), weights) == pytest.approx([1, -2, too_high], abs=0.04)


def test_a_calibration_line_takes_scores_of_0_and_1_and_has_no_slope_without_overlap():
    truth = np.array([0] * 90 + [1] * 10)
    of_a_tree = np.array([0.0] * 88 + [1] * 7 + [0] * 5)
    assert calibration_of(truth, of_a_tree) == pytest.approx(calibration_by_the_libraries(truth, of_a_tree))
    assert calibration_of(truth, np.full(100, 0.1)) == pytest.approx([np.nan, 0, 0], nan_ok=True)
    assert np.isnan(calibration_of(truth, np.linspace(0, 1, 100))[0])
