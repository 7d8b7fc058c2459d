"""The Web Spam Collections UK2006 and UK2007.

Crawled by the Laboratory of Web Algorithmics, University of Milan, and labelled by volunteers.
"""

from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pandas as pd

from imbal.datasets.assembling import read_dataset
from imbal.datasets.corpora.store import MissingData, Remote, Store
from imbal.datasets.dataset import Dataset, first_then_rest
from imbal.datasets.readers.archives import archive_members
from imbal.datasets.schema import Schema
from imbal.datasets.spec import DatasetSpec

CHATO = "https://chato.cl/webspam/datasets/uk2007/"
GITHUB = "https://raw.githubusercontent.com/"
LABELS_2006_AT = GITHUB + "DeepSingh93/webspam-detection/6c91b24f08c1e61fadaacc1ce8a714e59d302a96/"
SAMPLE_AT = GITHUB + "rajavm/webspamdetection/8dce41d15a1561d7252d6b4559111a71725fbc59/Webspam/"
CONTENT_AT = GITHUB + "chenhaoqwe/WebTest/ce99573046f2c02dad75d17f7f2a69e8b1fbb175/"
ARFF_AT = GITHUB + "nawsafrin/webspam-detection/439087fbc6cfb1a58f945f6b99fad23f66885066/2_Features/"
HASHES = {
    "webspam-uk2006-set1-labels-DomainOrTwoHumans.txt": (
        "7ec995bdca3f59a9e1b81e472f32a7ea69b26e0b81750c9ca56a60e9929fa590"
    ),
    "webspam-uk2006-set2-labels-DomainOrTwoHumans.txt": (
        "1e1802e38f6d0efdf41fb258e95a02e590286f9a3a0184557afcc71e7cefe1f1"
    ),
    "sample2006.csv": "3033a50d4a32dd6185dd2f00ab6e05288454d246edde06c8bcf2ca3c0ff4bd78",
    "IdNameLabel.txt": "189acf1e88e9ff0346cd0ef5bdf3740bed9e4e4201a9c4d4fe93a38ad4745388",
    "spamOutput.csv": "4d3a93f29668d625b6177aa1e4e358cd40f57b43b885348de1a04fef9d3cb0eb",
    "train.csv": "fc2251e5a0a10a145016df3e2b0fa6bee49a221ea4782365483eee391dbc802c",
    "test.csv": "24c36c704b8314c9433aa8081673507896bdbe9b76f2833e2b3479b5208ed134",
    "webspam-uk2007-set1-1.0.tar.gz": "c4dbf6898582554dd1fe4ad1c3500578aa18b4b4795354262c002c530c30f982",
    "webspam-uk2007-set2-1.0.tar.gz": "5e9b87c3be438fcd2c04036803369cd1f6e4e7f2b6a69a0e01d5dea5e1515e9e",
    "content-train.arff": "c68204d05e810865a6e25c2abca663b2a432dde5848ccaa3b477be7beba1797a",
    "uk-2007-05.link_based_features.csv.train.arff": (
        "83d7104cf4e6c73d38bddf184858749b083aee626f34d6d678956d12f0211f57"
    ),
    "uk-2007-05.obvious_features.csv.gz": "0e53d209cb5c6d659a60a5c5dd3ca3cb78652d4de809fdae8f9a213973d5dcd5",
}
FULL_FEATURES = ("content_based_features", "link_based_features", "link_based_features_transformed")
SAMPLE_FEATURES = [f"HST_{number}" for number in range(1, 7)]
CONTENT_FILES = {"spam": ["spamOutput.csv"], "normal": ["train.csv", "test.csv"]}  # by the label that is read from them
OFFICIAL_PARTS = (1, 2)  # training and test
VOTES = {"S": 1, "N": 2}  # borderline and unknown are no vote


def uk2006(store: Store, spec: DatasetSpec) -> Dataset:
    """Load UK2006 with all its features, from files that the user has placed in the data folder."""
    placed = {name: _placed_features(store, 2006, name) for name in FULL_FEATURES}
    absent = [f"uk-2006-05.{name}.csv" for name, path in placed.items() if path is None]
    if absent:
        raise MissingData(
            f"its feature files have no known address. Put {', '.join(absent)} (plain or .gz) "
            "in webspam/uk2006 of the data folder"
        )
    paths = [path for path in placed.values() if path]
    paths += sorted((store.folder / "webspam/uk2006").glob("*stacked_graphical_learning*.csv*"))
    features, names = _join_features(paths)
    if names is None:
        raise ValueError("no feature file has a hostname column to join the labels on")
    hosts = _bare_hosts(names.loc[features.index])
    return _on_official_split(features.set_axis(hosts), _labels_2006(store))


def uk2006_content6(store: Store, spec: DatasetSpec) -> Dataset:
    """Load the first 6 content features of UK2006."""
    return _on_official_split(_sample_2006(store)[SAMPLE_FEATURES], _labels_2006(store))


def uk2006_content96(store: Store, spec: DatasetSpec) -> Dataset:
    """Load all 96 content features, for the hosts up to the id at which the files of one class end."""
    sample = _sample_2006(store)
    listed = pd.read_csv(
        _file(store, 2006, CONTENT_AT + "src/", "IdNameLabel.txt"), sep=r"\s+", names=["hostid", "host", "label"]
    )
    by_class = []
    for label in CONTENT_FILES:
        ids = listed["hostid"][listed["label"] == label]
        by_class.append(_content_of_class(store, label, sample[sample["hostid"].isin(ids)]))
    # Beyond this id one class is missing, so a host's place in the alphabet would tell its label.
    last_id = min(sample["hostid"][features.index].max() for features in by_class)
    hosts = sample.index[sample["hostid"] <= last_id]
    labels = [part[part.index.isin(hosts)] for part in _labels_2006(store)]
    return _on_official_split(pd.concat(by_class), labels)


def uk2007(store: Store, spec: DatasetSpec, feature_sets: Iterable[str] = FULL_FEATURES) -> Dataset:
    """Load UK2007 with these of its official feature files."""
    paths = [
        _placed_features(store, 2007, name) or _file(store, 2007, CHATO + "features/", f"uk-2007-05.{name}.csv.gz")
        for name in feature_sets
    ]
    features, _ = _join_features(paths)
    labels = [_assessed_2007(store, part)["label"] for part in OFFICIAL_PARTS]
    return _on_official_split(features, labels)


def uk2007_obvious(store: Store, spec: DatasetSpec) -> Dataset:
    """Load the 2 "obvious" features of UK2007."""
    return uk2007(store, spec, ["obvious_features"])


def uk2007_content(store: Store, spec: DatasetSpec) -> Dataset:
    """Load the content features of UK2007's training hosts."""
    return _from_arff(store, "content-train.arff", drop=[])


def uk2007_link(store: Store, spec: DatasetSpec) -> Dataset:
    """Load the link features of UK2007's training hosts, without `assessmentscore`, which gives the label away."""
    return _from_arff(store, "uk-2007-05.link_based_features.csv.train.arff", drop=["hostid", "assessmentscore"])


def uk2007_votes(store: Store, spec: DatasetSpec) -> Dataset:
    """Load the assessors' votes on each host of UK2007, padded with 0."""
    hosts = pd.concat([_assessed_2007(store, part) for part in OFFICIAL_PARTS])
    rows = [[VOTES.get(vote[-1], 0) for vote in votes.split(",")] for votes in hosts["votes"]]
    columns = list(zip_longest(*rows, fillvalue=0))
    X = np.column_stack(columns).astype(float)
    return Dataset.labelled(X, hosts["label"].to_numpy(), positive=("nonspam",), votes=True)


def _file(store: Store, year: int, address: str, name: str) -> Path:
    check = None if name in HASHES else _read_features
    return store.get(Remote(f"webspam/uk{year}/{name}", address + name, HASHES.get(name), check))


def _placed_features(store: Store, year: int, name: str) -> Path | None:
    for ending in (".csv", ".csv.gz"):
        path = store.folder / f"webspam/uk{year}/uk-{year}-05.{name}{ending}"
        if path.exists():
            return path
    return None


def _read_features(path: Path) -> pd.DataFrame:
    frame = pd.read_csv(path, na_values="?").rename(columns=lambda name: name.strip("# "))
    if frame.columns[0] != "hostid":
        raise ValueError(f"{path.name} does not start with #hostid")
    return frame.set_index("hostid")


def _join_features(paths: Iterable[Path]) -> tuple[pd.DataFrame, pd.Series | None]:
    """Join the hosts that every file has, by id. Their names come with them, if any file gives those."""
    frames = [_read_features(path) for path in paths]
    names = next((frame["hostname"] for frame in frames if "hostname" in frame), None)
    features = [frame.drop(columns="hostname", errors="ignore") for frame in frames]
    return pd.concat(features, axis=1, join="inner"), names


def _sample_2006(store: Store) -> pd.DataFrame:
    """Read each host's id and 6 features, by name and in the order of the ids. The file's labels are older ones."""
    sample = pd.read_csv(_file(store, 2006, SAMPLE_AT, "sample2006.csv"), index_col="host")
    return sample[["hostid", *SAMPLE_FEATURES]].sort_values("hostid", kind="stable")


def _content_of_class(store: Store, label: str, sample: pd.DataFrame) -> pd.DataFrame:
    """Read the content features of a class, and name their hosts, which the files do not.

    The rows are the first of `sample`, which has that class's hosts. The 6 features that both have must prove it.
    """
    names = CONTENT_FILES[label]
    rows = pd.concat([pd.read_csv(_file(store, 2006, CONTENT_AT + "final/", name)) for name in names])
    features = rows[rows["label"] == label].loc[:, "HST_1":"STD_96"]
    expected = sample[SAMPLE_FEATURES].head(len(features))
    if len(expected) < len(features) or not np.allclose(features[SAMPLE_FEATURES], expected):
        raise ValueError(f"the {label} rows of {' and '.join(names)} do not line up with the hosts of sample2006.csv")
    return features.set_axis(expected.index)


def _bare_hosts(names: pd.Series) -> pd.Index:
    return pd.Index(names.str.removeprefix("http://"))


def _labels_2006(store: Store) -> list[pd.Series]:
    """Read the labels of the training hosts and of the test hosts, by name."""
    parts = []
    for part in OFFICIAL_PARTS:
        path = _file(store, 2006, LABELS_2006_AT, f"webspam-uk2006-set{part}-labels-DomainOrTwoHumans.txt")
        hosts = pd.read_csv(path, sep=r"\s+", names=["host", "label"])
        labels = hosts["label"].set_axis(_bare_hosts(hosts["host"]))
        parts.append(labels[labels.isin(["spam", "normal"])])
    return parts


def _assessed_2007(store: Store, part: int) -> pd.DataFrame:
    """Read the label and the votes of each host that was decided, by id."""
    archive = _file(store, 2007, CHATO, f"webspam-uk2007-set{part}-1.0.tar.gz")
    [text] = [data.decode() for name, data in archive_members(archive) if name.endswith("-labels.txt")]
    rows = [line.split() for line in text.splitlines()]
    hosts = pd.DataFrame(rows, columns=["id", "label", "spamicity", "votes"])
    decided = hosts[hosts["label"] != "undecided"]
    return decided.astype({"id": int}).set_index("id")


def _on_official_split(features: pd.DataFrame, labels: list[pd.Series]) -> Dataset:
    """Make a data set of the labelled hosts that have features. `labels` has the training part and the test part."""
    all_train, all_test = labels
    train = all_train[all_train.index.isin(features.index)]
    test = all_test[all_test.index.isin(features.index)]
    known = pd.concat([train, test])
    lost_train = len(all_train) - len(train)
    lost_test = len(all_test) - len(test)
    lost = lost_train + lost_test
    left_out = f"left out {lost:,} labelled hosts without features: {lost_train:,} training, {lost_test:,} test"
    once_each = features[~features.index.duplicated()]
    return Dataset.labelled(
        once_each.loc[known.index].to_numpy(np.float64),
        known.to_numpy(),
        official=first_then_rest(len(train), len(known)),
        positive=("spam",),
        schema=Schema.of_numbers(features.columns),
        warnings=(left_out,) if lost else (),
    )


def _from_arff(store: Store, name: str, drop: list[str]) -> Dataset:
    path = _file(store, 2007, ARFF_AT, name)
    return read_dataset(DatasetSpec(path=str(path), target="class", drop=drop), Path())
