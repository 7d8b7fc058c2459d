"""Real data sets that scikit-learn ships, so that they need no download."""

from imbal.datasets.corpora.store import Store
from imbal.datasets.dataset import Dataset
from imbal.datasets.schema import Schema
from imbal.datasets.spec import DatasetSpec


def load(store: Store, spec: DatasetSpec) -> Dataset:
    from sklearn.datasets import load_breast_cancer, load_digits, load_wine

    bunch = {"breast-cancer": load_breast_cancer, "digits": load_digits, "wine": load_wine}[str(spec.use)]()
    labels = bunch.target_names.astype(str)[bunch.target]
    return Dataset.labelled(bunch.data, labels, schema=Schema.of_numbers(bunch.feature_names))
