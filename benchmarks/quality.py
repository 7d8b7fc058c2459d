"""Are the fast methods as good as their peers, on the same splits? python quality.py [PART]..."""

import tempfile

from common import BOOSTING, NAMED_SETS, run_parts, show

import imbal

SKLEARN_TREE = "sklearn.tree.DecisionTreeClassifier"
FORESTS = {
    "CART": ("cart", SKLEARN_TREE),
    "random forest": ("random-forest", "sklearn.ensemble.RandomForestClassifier"),
    "balanced random forest": ("balanced-random-forest", "imblearn.ensemble.BalancedRandomForestClassifier"),
    "extra-trees": ("extra-trees", "sklearn.ensemble.ExtraTreesClassifier"),
}
UNDER_SAMPLING = {
    "RUS-multiple": ("rus-multiple", {"use": "rus-multiple", "learner": SKLEARN_TREE}),
}


def side_by_side(scores, name, metrics):
    """Means over the folds on which both sides ran, and the number of folds on which each failed."""
    sides = [scores[scores["method"] == f"{name} {side}"].set_index(["dataset", "repeat", "fold"]) for side in (0, 1)]
    ran = [side["status"] == "ok" for side in sides]
    means = [side[ran[0] & ran[1]].groupby("dataset")[metrics].mean().mean() for side in sides]
    figures = [f"{mean[metric]:.4f}" for metric in metrics for mean in means]
    return [name, *figures, *((~ok).sum() for ok in ran)]


def compare(title, pairs, metrics, **config):
    methods = {f"{name} {side}": entry for name, pair in pairs.items() for side, entry in enumerate(pair)}
    with tempfile.TemporaryDirectory() as folder:
        scores = imbal.run({"methods": methods, "metrics": metrics, **config}, out=folder).scores
    header = ["Method", *(whose + figure for figure in [*metrics, "failed folds"] for whose in ("", "peer's "))]
    show(title, header, [side_by_side(scores, name, metrics) for name in pairs])


def forests():
    datasets = [*NAMED_SETS, "yeast_me2", "us_crime", "thyroid_sick"]
    compare("The 13 sets of the ARIRF config, ten folds", FORESTS | UNDER_SAMPLING, ["auc", "gmean"], datasets=datasets)


def multiclass():
    protocol = {"folds": 5, "repeats": 2}
    compare("keel-multi, five folds twice", FORESTS, ["auc", "f1"], datasets=["keel-multi"], protocol=protocol)


def boosting():
    """Five folds, since a tenth of some sets has only two or three positives."""
    ours, lightgbm = (
        {"use": "gradient-boosting", **BOOSTING},
        {"use": "lightgbm.LGBMClassifier", "n_jobs": 1, "verbose": -1},
    )
    pairs = {f"LightGBM, {bins} bins": (ours, lightgbm | {"max_bin": bins}) for bins in (63, 255)}
    title, protocol = "gradient-boosting on the ten sets, five folds four times", {"folds": 5, "repeats": 4}
    compare(title, pairs, ["auprc", "auc"], datasets=list(NAMED_SETS), protocol=protocol)


if __name__ == "__main__":
    run_parts(forests, multiclass, boosting)
