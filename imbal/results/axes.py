"""The words in which a table or a figure is declared."""

from collections.abc import Collection

from imbal.datasets.difficulty.facts import MINORITY_TYPES

METHODS = "methods"
DATASETS = "datasets"
METRICS = "metrics"
FACTS = "facts"
SCORE, RANK, GAIN = "score", "rank", "gain"  # what a table or a figure shows
SPELLINGS = {"method": METHODS, "dataset": DATASETS, "metric": METRICS, "samplers": "sampler", "learners": "learner"}
CONDITION_TITLES = {
    "train_share": "Training set fraction",
    "imbalance": "Imbalance ratio",
    "label_noise": "Label noise rate",
    "missing": "Missing value rate",
}
RATIOS = ("imbalance", "ratio")  # the conditions, parameters and facts that go on a logarithmic axis
FACT_AXIS_TITLES = {  # of the facts that can be an axis
    "rows": "Number of rows",
    "features": "Number of features",
    "ratio": "Imbalance ratio",
    "f1": "Fisher's F1",
    "n1": "N1",
    "n3": "N3",
    **{name: f"Share of {name} minority rows" for name in MINORITY_TYPES},
    "shape": "Shape",
    "overlap": "Class overlap",
}
SETTINGS_ONLY = ("shape", "overlap")  # the facts that only synthetic data sets have
NUMERIC_FACTS = [fact for fact in FACT_AXIS_TITLES if fact != "shape"]
FACT_TITLES = {
    "rows": "Rows",
    "features": "Features",
    "positive": "Positive",
    "negative": "Negative",
    "classes": "Classes",
    "ratio": "Ratio",
    "protocol": "Protocol",
    "train": "Training",
    "test": "Test",
    "source": "Source",
    "noise": "Noise",
    "f1": "Fisher's F1",
    "n1": "N1",
    "n3": "N3",
    "shape": "Shape",
    "overlap": "Overlap",
    "types": "Types",
    **{name: name.capitalize() for name in MINORITY_TYPES},
}


def datasets_named(name: str, known: Collection[str]) -> list[str]:
    """Give the data set of this name, or else all whose names start with it and a slash, as those of a suite do."""
    return [name] if name in known else [other for other in known if other.startswith(f"{name}/")]
