"""Does each rival score as its reference package does, on the same folds? python agreement.py [PART]...

imbalanced-ensemble pins an older scikit-learn, so it runs in an environment of its own. $IMBENS_PYTHON is its Python.
"""

import os
import pickle
import subprocess
import sys
import warnings
from functools import cache
from pathlib import Path

import numpy as np
from common import run_parts, show
from sklearn.metrics import average_precision_score, recall_score

from imbal.config.builder import Builder
from imbal.datasets.corpora.store import Store
from imbal.datasets.loading import load_task
from imbal.datasets.spec import DatasetSpec
from imbal.features.cross_fitting import TrainingLabels
from imbal.features.encoding import encode_training_rows
from imbal.foreign.importing import Importer
from imbal.methods.fold import Fold
from imbal.methods.recipe import train

SETS = ("abalone9-18", "ecoli3", "glass1", "glass2", "habermanImb", "pimaImb", "vehicle1", "yeast4")
TREE = {"use": "sklearn.tree.DecisionTreeClassifier"}
SHALLOW_TREE = TREE | {"max_depth": 3}
ADABOOST = {"use": "sklearn.ensemble.AdaBoostClassifier", "estimator": SHALLOW_TREE, "n_estimators": 10}
SLOW_BOOSTING = {"estimator": SHALLOW_TREE, "n_estimators": 50, "learning_rate": 0.1}
BOOSTING = {"estimator": SHALLOW_TREE, "n_estimators": 50}


def on_forest(sampler):
    return {"sampler": sampler, "learner": "random-forest"}


# imbal's entry, and the reference with the same settings.
IMBALANCED_LEARN = {
    "`rus`": (on_forest("rus"), on_forest("imblearn.under_sampling.RandomUnderSampler")),
    "`ros`": (on_forest("ros"), on_forest("imblearn.over_sampling.RandomOverSampler")),
    "`smote`": (on_forest("smote"), on_forest("imblearn.over_sampling.SMOTE")),
    "`adasyn`": (on_forest("adasyn"), on_forest("imblearn.over_sampling.ADASYN")),
    "`balanced-random-forest`": ("balanced-random-forest", "imblearn.ensemble.BalancedRandomForestClassifier"),
    "`under-bagging`": ("under-bagging", {"use": "imblearn.ensemble.BalancedBaggingClassifier", "bootstrap": False}),
    "`easy-ensemble`": ("easy-ensemble", {"use": "imblearn.ensemble.EasyEnsembleClassifier", "estimator": ADABOOST}),
    "`rusboost`, `algorithm: samme`": (
        {"use": "rusboost", "algorithm": "samme"},
        {"use": "imblearn.ensemble.RUSBoostClassifier", **SLOW_BOOSTING},
    ),
}
SMOTE_VARIANTS = {
    "`smote`": (on_forest("smote"), on_forest("smote_variants.SMOTE")),
    "`adasyn`": (on_forest("adasyn"), on_forest("smote_variants.ADASYN")),
    "`borderline-smote`": (on_forest("borderline-smote"), on_forest("smote_variants.Borderline_SMOTE1")),
    "`smote-tomek`": (on_forest("smote-tomek"), on_forest("smote_variants.SMOTE_TomekLinks")),
    "`smote-enn`": (on_forest("smote-enn"), on_forest("smote_variants.SMOTE_ENN")),
}
SELF_PACED = {"use": "SelfPacedEnsembleClassifier", "n_estimators": 50, "k_bins": 20}
IMBALANCED_ENSEMBLE = {
    "`self-paced`": ("self-paced", SELF_PACED),
    "`self-paced`, with their minority left whole": ("self-paced", SELF_PACED | {"whole_minority": True}),
    "`self-paced`, `replace: false`": (
        {"use": "self-paced", "replace": False},
        SELF_PACED | {"replacement": False, "soft_resample_flag": True},
    ),
    "`balance-cascade` of trees": (
        {"sampler": "cascade", "learner": "cart", "ensemble": {"use": "bagging", "size": 10}},
        {"use": "BalanceCascadeClassifier", "n_estimators": 10},
    ),
    "`over-bagging`": ("over-bagging", {"use": "OverBaggingClassifier", "n_estimators": 10}),
    "Bagging of `[bootstrap, ros]`": (
        {"sampler": ["bootstrap", "ros"], "learner": "cart", "ensemble": {"use": "bagging", "size": 10}},
        {"use": "OverBaggingClassifier", "n_estimators": 10},
    ),
    "Bagging of `[bootstrap, smote]`": (
        {"sampler": ["bootstrap", "smote"], "learner": "cart", "ensemble": {"use": "bagging", "size": 10}},
        {"use": "SMOTEBaggingClassifier", "n_estimators": 10},
    ),
    "`smote-bagging`": ("smote-bagging", {"use": "SMOTEBaggingClassifier", "n_estimators": 10}),
    "`rusboost`": ("rusboost", {"use": "RUSBoostClassifier", **BOOSTING}),
    "`smoteboost`": ("smoteboost", {"use": "SMOTEBoostClassifier", **BOOSTING}),
    "`smoteboost`, `algorithm: samme`": (
        {"use": "smoteboost", "algorithm": "samme"},
        {"use": "SMOTEBoostClassifier", **SLOW_BOOSTING},
    ),
    "`adacost`": ("adacost", {"use": "AdaCostClassifier", **BOOSTING}),
    "`adauboost`": ("adauboost", {"use": "AdaUBoostClassifier", **BOOSTING}),
    "`asymboost`": ("asymboost", {"use": "AsymBoostClassifier", **BOOSTING}),
}
# Only lists cross between the two environments, whose NumPy may differ.
IN_ITS_OWN_ENVIRONMENT = """
import pickle, sys
import imbens.ensemble, numpy as np
from sklearn.tree import DecisionTreeClassifier
settings, folds = pickle.load(sys.stdin.buffer)
make = getattr(imbens.ensemble, settings.pop("use"))
if "estimator" in settings:
    settings["estimator"] = DecisionTreeClassifier(max_depth=settings["estimator"]["max_depth"])
if settings.pop("whole_minority", False):  # its sampler draws a bootstrap of a class that it need not thin
    from imbens.sampler import SelfPacedUnderSampler as Sampler
    thinned = Sampler._undersample_single_class
    def thinned_if_too_large(self, **given):
        return given["index_c"] if given["n_target_samples_c"] == len(given["index_c"]) else thinned(self, **given)
    Sampler._undersample_single_class = thinned_if_too_large
answers = []
for seed, fold in enumerate(folds):
    X, y, new_X = map(np.array, fold[:3])
    fitted = make(**settings, random_state=seed).fit(X, y)
    answers.append((fitted.predict_proba(new_X)[:, 1].tolist(), fitted.predict(new_X).tolist()))
pickle.dump(answers, sys.stdout.buffer)
"""


@cache
def folds():
    """KEEL's own five folds of each set: the training rows, their classes, the test rows and theirs."""
    found = []
    for name in SETS:
        data = load_task(DatasetSpec(use=f"keel/{name}"), Path(), Store.at(None), seed=0)
        for seen, held in data.official:
            training, test = data.take(np.sort(seen)), data.take(np.sort(held))
            encoder, X = encode_training_rows(training.X, TrainingLabels(training.y))
            found.append((X, training.y, encoder.transform(test.X), test.y))
    return found


def answers_here(entry):
    """Each fold's scores and classes, or None where the method fails."""
    recipe = Builder(Importer(Path())).method(entry, ("methods", "M")).made
    for seed, (X, y, new_X, _) in enumerate(folds()):
        try:
            scores = train(recipe, Fold(X, y), seed).predictor.scores(new_X)
        except (ValueError, RuntimeError):
            yield None
        else:
            yield scores.values[:, 1], scores.predicted


def answers_of_imbalanced_ensemble(entry):
    python = os.environ.get("IMBENS_PYTHON") or sys.exit("Set IMBENS_PYTHON, or run `make bench`.")
    job = pickle.dumps((entry, [[part.tolist() for part in fold] for fold in folds()]))
    command = [python, "-W", "ignore", "-c", IN_ITS_OWN_ENVIRONMENT]
    return pickle.loads(subprocess.run(command, input=job, stdout=subprocess.PIPE, check=True).stdout)


def figures(answers):
    """Folds × (AUPRC, G-mean)."""
    rows = []
    for answer, (*_, truth) in zip(answers, folds(), strict=True):
        if answer is None:
            rows.append([np.nan, np.nan])
        else:
            scores, predicted = answer
            recalls = recall_score(truth, predicted, average=None)
            rows.append([average_precision_score(truth, scores), np.sqrt(recalls.prod())])
    return np.array(rows)


def compare(package, pairs, answers_of_reference):
    rows = []
    for name, (entry, reference) in pairs.items():
        ours, theirs = figures(answers_here(entry)), figures(answers_of_reference(reference))
        both_ran = ~np.isnan(ours + theirs).any(axis=1)
        row = [name, package]
        for own, other in zip(ours[both_ran].T, theirs[both_ran].T, strict=True):
            error = np.std(own - other, ddof=1) / np.sqrt(len(own))
            row += [f"{own.mean():.3f}", f"{own.mean() - other.mean():+.3f} ± {error:.3f}"]
        rows.append([*row, both_ran.sum()])
    header = ["Method", "Reference", "AUPRC", "Less the reference's", "G-mean", "Less the reference's", "Folds"]
    show("Eight KEEL sets. A difference has its standard error over the folds on which both ran", header, rows)


def imbalanced_learn():
    compare("imbalanced-learn", IMBALANCED_LEARN, answers_here)


def imbalanced_ensemble():
    compare("imbalanced-ensemble", IMBALANCED_ENSEMBLE, answers_of_imbalanced_ensemble)


def smote_variants():
    compare("smote-variants", SMOTE_VARIANTS, answers_here)


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"):
        run_parts(imbalanced_learn, imbalanced_ensemble, smote_variants)
