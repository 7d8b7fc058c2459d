"""What a random search tries for each built-in part, unless the config gives a grid. Each is written as a config would.

No space changes the number of members, which is the user's to set. Nor does one add a treatment of the imbalance,
such as a class weight, since a tuned baseline must still be a baseline.
"""

from typing import Any

Space = dict[str, Any]  # by parameter: a list of values, or a range

PENALTY = {"log": [0.001, 1000]}
KERNEL_WIDTH = {"log": [0.0001, 10]}
LEARNING_RATE = {"log": [0.01, 1]}
NEIGHBOURS = {"whole": [1, 10]}
RATIO = {"uniform": [0.25, 1]}
SMOOTHING = {"log": [0.001, 10]}
LEAF_SIZES = [1, 2, 3, 5, 10, 20]
FEATURES = ["sqrt", 0.25, 0.5, 0.75, None]
DEPTHS = [2, 3, 4, 6, 8, 12, None]

FOREST: Space = {"max_features": FEATURES, "min_samples_leaf": LEAF_SIZES, "max_depth": [4, 8, 16, None]}
ROTATIONS: Space = FOREST | {"group": {"whole": [2, 6]}}
# An ensemble's default learner is written out first, so that its parameters have a part to be set in.
FULL_TREES: Space = {"learner": ["cart"], "learner.max_depth": DEPTHS, "learner.min_samples_leaf": LEAF_SIZES}
SHALLOW_TREES: Space = FULL_TREES | {"learner.max_depth": {"whole": [1, 8]}}
BOOSTING: Space = SHALLOW_TREES | {"learning_rate": LEARNING_RATE}
TEXT_BAYES: Space = {"learner": [{"use": "naive-bayes", "prior": "uniform"}], "learner.alpha": SMOOTHING}
BAGGED_BAYES: Space = TEXT_BAYES | {"share": {"uniform": [0.3, 1]}}
ARIRF: Space = {"alpha": {"log": [0.05, 2]}, "k": NEIGHBOURS}

METHOD_SPACES: dict[str, Space] = {
    "cart": {"max_depth": DEPTHS, "min_samples_leaf": LEAF_SIZES},
    "logistic": {"C": PENALTY},
    "naive-bayes": {"alpha": SMOOTHING},
    "linear-svm": {"C": {"log": [0.001, 100]}},
    "svm": {"C": {"log": [0.01, 1000]}, "gamma": KERNEL_WIDTH},
    "one-class": {"nu": {"log": [0.01, 0.5]}, "gamma": KERNEL_WIDTH},
    "knn": {"k": {"whole": [1, 30]}, "weights": ["uniform", "distance"]},
    "gradient-boosting": {
        "learning_rate": {"log": [0.02, 0.5]},
        "max_leaves": [4, 8, 16, 31, 64],
        "min_samples_leaf": [2, 5, 10, 20, 50],
        "max_features": FEATURES,
        "subsample": {"uniform": [0.5, 1]},
        "l2": {"log": [0.001, 10]},
    },
    "bagging": FULL_TREES,
    "boosting": BOOSTING,
    "rus-once": FULL_TREES,
    "rus-multiple": FULL_TREES,
    "rus-replacement": FULL_TREES,
    "rf-us": FOREST,
    "icfsus-erf": FOREST,
    "arirf": ARIRF | {"max_features": FEATURES},
    "mixed-ensemble": {
        "learners": [["naive-bayes", "logistic", {"use": "linear-svm", "calibration": "sigmoid"}]],
        "learners.1.alpha": SMOOTHING,
        "learners.2.C": PENALTY,
        "learners.3.C": {"log": [0.001, 100]},
    },
    "ttb": BAGGED_BAYES,
    "a-ttb": BAGGED_BAYES,
    "tradaboost": TEXT_BAYES,
    "trbagg": BAGGED_BAYES,
    "random-forest": FOREST,
    "balanced-random-forest": FOREST,
    "extra-trees": FOREST,
    "rotation-forest": ROTATIONS,
    "balanced-rotation-forest": ROTATIONS,
    "under-bagging": FULL_TREES,
    "over-bagging": FULL_TREES,
    "smote-bagging": FULL_TREES | {"k": NEIGHBOURS},
    "easy-ensemble": SHALLOW_TREES,
    "balance-cascade": SHALLOW_TREES,
    "self-paced": FULL_TREES | {"bins": {"whole": [5, 30]}},
    "adaboost": BOOSTING,
    "rusboost": BOOSTING,
    "smoteboost": BOOSTING | {"k": NEIGHBOURS},
    "adasynboost": BOOSTING | {"k": NEIGHBOURS},
    "adacost": BOOSTING | {"cost": ["ratio", 1.5, 2, 3, 5, 10]},
    "adauboost": BOOSTING | {"cost": ["ratio", 1.5, 2, 3, 5, 10]},
    "asymboost": BOOSTING | {"cost": ["ratio", 1.5, 2, 3, 5, 10]},
}

SAMPLER_SPACES: dict[str, Space] = {
    "bootstrap": {"share": {"uniform": [0.3, 1]}},
    "rus": {"ratio": RATIO},
    "ros": {"ratio": RATIO},
    "smote": {"k": NEIGHBOURS, "ratio": RATIO},
    "adasyn": {"k": NEIGHBOURS, "ratio": RATIO},
    "arirf": ARIRF,
    "smote-bootstrap": {"k": NEIGHBOURS},
    "cluster-under": {"clusters": {"whole": [2, 10]}},
    "self-paced": {"bins": {"whole": [5, 30]}},
    "borderline-smote": {"k_neighbors": NEIGHBOURS, "m_neighbors": {"whole": [5, 20]}},
    "svm-smote": {"k_neighbors": NEIGHBOURS, "m_neighbors": {"whole": [5, 20]}, "out_step": {"uniform": [0.1, 1]}},
    "kmeans-smote": {"k_neighbors": {"whole": [1, 5]}, "cluster_balance_threshold": {"log": [0.05, 0.5]}},
    "smote-nc": {"k_neighbors": NEIGHBOURS},
    "smote-n": {"k_neighbors": NEIGHBOURS},
    "smote-enn": {"smote": [{"use": "imblearn.over_sampling.SMOTE"}], "smote.k_neighbors": NEIGHBOURS},
    "smote-tomek": {"smote": [{"use": "imblearn.over_sampling.SMOTE"}], "smote.k_neighbors": NEIGHBOURS},
    "enn": {"n_neighbors": NEIGHBOURS, "kind_sel": ["all", "mode"]},
    "repeated-enn": {"n_neighbors": NEIGHBOURS, "kind_sel": ["all", "mode"]},
    "all-knn": {"n_neighbors": NEIGHBOURS, "kind_sel": ["all", "mode"]},
    "condensed-nn": {"n_neighbors": [1, 3, 5], "n_seeds_S": [5, 10, 25]},
    "one-sided-selection": {"n_neighbors": [1, 3, 5], "n_seeds_S": [5, 10, 25]},
    "neighbourhood-cleaning": {"n_neighbors": NEIGHBOURS},
    "near-miss": {"version": [1, 2, 3], "n_neighbors": {"whole": [1, 5]}},
    "cluster-centroids": {"voting": ["soft", "hard"]},
}
# A parameter that is left out of a search if the config gives the other, which settles it.
SET_BY = {"ratio": "alpha", "smote": "sampling_strategy", "max_leaves": "symmetric"}
