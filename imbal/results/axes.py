"""The words in which a table or a figure is declared."""

METHODS = "methods"
DATASETS = "datasets"
METRICS = "metrics"
FACTS = "facts"
SPELLINGS = {"method": METHODS, "dataset": DATASETS, "metric": METRICS, "samplers": "sampler", "learners": "learner"}
CONDITION_TITLES = {
    "train_share": "Training set fraction",
    "imbalance": "Imbalance ratio",
    "label_noise": "Label noise rate",
    "missing": "Missing value rate",
}
RATIOS = ("imbalance", "ratio")  # the conditions, parameters and facts that go on a logarithmic axis
MINORITY_TYPES = ("safe", "borderline", "rare", "outlying")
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
    "types": "Types",
    **{name: name.capitalize() for name in MINORITY_TYPES},
}
