"""Are the fast methods as good as their peers? Means over ten folds of each of the ARIRF config's sets."""

import tempfile

from common import NAMED_SETS, show

import imbal

SKLEARN_TREE = "sklearn.tree.DecisionTreeClassifier"
PAIRS = {
    "CART": ("cart", SKLEARN_TREE),
    "random forest": ("random-forest", "sklearn.ensemble.RandomForestClassifier"),
    "balanced random forest": ("balanced-random-forest", "imblearn.ensemble.BalancedRandomForestClassifier"),
    "RUS-multiple": ("rus-multiple", {"use": "rus-multiple", "learner": SKLEARN_TREE}),
    "RUSBoost": (
        "rusboost",
        {
            "use": "imblearn.ensemble.RUSBoostClassifier",
            "estimator": {"use": SKLEARN_TREE, "max_depth": 3},
            "n_estimators": 50,
            "learning_rate": 0.1,
        },
    ),
}


def side_by_side(scores, name):
    """Means over the folds on which both sides ran, and the number of folds on which each failed."""
    sides = [scores[scores["method"] == f"{name} {side}"].set_index(["dataset", "fold"]) for side in (0, 1)]
    ran = [side["status"] == "ok" for side in sides]
    means = [side[ran[0] & ran[1]].groupby("dataset")[["auc", "gmean"]].mean().mean() for side in sides]
    figures = [f"{mean[metric]:.4f}" for metric in ("auc", "gmean") for mean in means]
    return [name, *figures, *((~ok).sum() for ok in ran)]


if __name__ == "__main__":
    methods = {f"{name} {side}": entry for name, pair in PAIRS.items() for side, entry in enumerate(pair)}
    with tempfile.TemporaryDirectory() as folder:
        datasets = [*NAMED_SETS, "yeast_me2", "us_crime", "thyroid_sick"]
        scores = imbal.run({"datasets": datasets, "methods": methods}, out=folder).scores
    header = ["Method", "AUC", "Peer's AUC", "G-mean", "Peer's G-mean", "Failed folds", "Peer's failed folds"]
    show("Mean over 13 data sets", header, [side_by_side(scores, name) for name in PAIRS])
