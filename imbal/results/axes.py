"""The words in which a table or a figure is declared."""

METHODS = "methods"
DATASETS = "datasets"
METRICS = "metrics"
FACTS = "facts"
SPELLINGS = {"method": METHODS, "dataset": DATASETS, "metric": METRICS, "samplers": "sampler", "learners": "learner"}
CONDITION_TITLES = {
    "train_share": "Share of the training rows used",
    "imbalance": "Majority rows per minority row",
    "label_noise": "Share of the labels changed",
    "missing": "Share of the values missing",
}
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
