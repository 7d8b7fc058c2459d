"""Whether a method depends on its seed, by its entry in run.json. One that is not known to be free of it may."""

from collections.abc import Mapping

from imbal.analysis.summaries.measures import nested_entries
from imbal.results.run_record import Entry

# Their seed at most breaks ties.
TREES = {"cart", "gradient-boosting"}
LEARNERS = {"constant", "logistic", "naive-bayes", "linear-svm", "svm", "one-class", "knn", "matching-clustering"}
SAMPLERS = {"none", "tomek-links", "enn", "repeated-enn", "all-knn", "neighbourhood-cleaning", "near-miss"}
BOOSTERS = {"adaboost", "adacost", "adauboost", "asymboost"}  # of trees, as some other learners get rows drawn for them
# These draw features, cuts, rows or inner folds, unless they have one of the values given.
HARMLESS_VALUES = {
    "max_features": (None,),
    "subsample": (None, 1),
    "symmetric": (None, False),
    "splitter": (None, "best"),
    "calibration": (None,),
    "calibrate": (None, False),
    "tune": (None,),
}
SEED_KEYS = ("random_state", "random_seed", "seed")


def may_be_random(method: Entry) -> bool:
    return any(map(_may_draw, nested_entries(method)))


def has_fixed_seed(method: Entry) -> bool:
    """Whether the config gives the method, or a part of it, one seed for all repeats."""
    return any(part.get(key) is not None for part in nested_entries(method) for key in SEED_KEYS)


def _may_draw(part: Entry) -> bool:
    if any(part.get(key) not in values for key, values in HARMLESS_VALUES.items()):
        return True
    if isinstance(part.get("threshold"), Mapping):  # a goal, which is met on inner folds
        return True
    if part.get("train_on") == "selected":  # a selector may judge rows on inner folds
        return True
    use = part.get("use")
    if use in BOOSTERS:
        learner = part.get("learner") or {"use": "cart"}
        return learner.get("use") not in TREES
    return use is not None and use not in TREES | LEARNERS | SAMPLERS
