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

if __name__ == "__main__":
    methods = {f"{name} {side}": entry for name, pair in PAIRS.items() for side, entry in enumerate(pair)}
    with tempfile.TemporaryDirectory() as folder:
        datasets = [*NAMED_SETS, "yeast_me2", "us_crime", "thyroid_sick"]
        results = imbal.run({"datasets": datasets, "methods": methods}, out=folder)
    means = [results.table(metric).mean(axis=1, skipna=False) for metric in ("auc", "gmean")]
    rows = [[name, *(f"{mean[f'{name} {side}']:.4f}" for mean in means for side in (0, 1))] for name in PAIRS]
    show("Mean over 13 data sets", ["Method", "AUC", "Peer's AUC", "G-mean", "Peer's G-mean"], rows)
