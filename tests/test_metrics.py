import numpy as np
import pytest
from sklearn import metrics as sk

from imbal.metrics import METRICS, measure


def by_scikit_learn(truth, predicted, scores, **weights):
    quiet = {"zero_division": 0, **weights}
    recalls = sk.recall_score(truth, predicted, average=None, **quiet)
    macro = sk.precision_recall_fscore_support(truth, predicted, average="macro", **quiet)
    return {
        "accuracy": sk.accuracy_score(truth, predicted, **weights),
        "balanced_accuracy": sk.balanced_accuracy_score(truth, predicted, **weights),
        "precision": sk.precision_score(truth, predicted, **quiet),
        "recall": recalls[1],
        "specificity": recalls[0],
        "f1": sk.f1_score(truth, predicted, **quiet),
        "gmean": np.sqrt(recalls.prod()),
        "mcc": sk.matthews_corrcoef(truth, predicted, **weights),
        "auc": sk.roc_auc_score(truth, scores, **weights),
        "auprc": sk.average_precision_score(truth, scores, **weights),
        **dict(zip(["macro_precision", "macro_recall", "macro_f1"], macro, strict=False)),
    }


@pytest.mark.parametrize("share_predicted", [0, 0.2, 0.6, 1])
def test_every_metric_equals_scikit_learns_with_ties_and_weights(share_predicted):
    rng = np.random.default_rng(0)
    rows = (rng.random(90) < 0.2).astype(int), (rng.random(90) < share_predicted).astype(int), rng.random(90).round(1)
    assert measure(METRICS, *rows) == pytest.approx(by_scikit_learn(*rows))
    weights = rng.integers(0, 4, size=(3, 90)).astype(float)
    last = {name: values[-1] for name, values in measure(METRICS, *rows, weights).items()}
    assert last == pytest.approx(by_scikit_learn(*rows, sample_weight=weights[-1]))


def test_gmean_is_the_root_of_the_two_recalls():
    predicted = np.array([0, 0, 0, 0, 0, 1])
    assert measure(["gmean"], np.array([0, 0, 1, 0, 1, 1]), predicted, predicted)["gmean"] == pytest.approx(3**-0.5)
