"""The Web Spam Collections UK2006 and UK2007.

Crawled by the Laboratory of Web Algorithmics, University of Milan, and labelled by volunteers.
"""

from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pandas as pd

from imbal.datasets.assembling import read_dataset
from imbal.datasets.dataset import Dataset, first_then_rest
from imbal.datasets.layout import Layout
from imbal.datasets.readers.archives import archive_members
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.store import MissingData, Remote, Store

CHATO = "https://chato.cl/webspam/datasets/uk2007/"
GITHUB = "https://raw.githubusercontent.com/"
LABELS_2006_AT = GITHUB + "DeepSingh93/webspam-detection/6c91b24f08c1e61fadaacc1ce8a714e59d302a96/"
SAMPLE_AT = GITHUB + "rajavm/webspamdetection/8dce41d15a1561d7252d6b4559111a71725fbc59/Webspam/"
ARFF_AT = GITHUB + "nawsafrin/webspam-detection/439087fbc6cfb1a58f945f6b99fad23f66885066/2_Features/"
FULL_FEATURES = ("content_based_features", "link_based_features", "link_based_features_transformed")
OBVIOUS = "obvious_features"
HASHES = {
    "webspam-uk2006-set1-labels-DomainOrTwoHumans.txt": (
        "7ec995bdca3f59a9e1b81e472f32a7ea69b26e0b81750c9ca56a60e9929fa590"
    ),
    "webspam-uk2006-set2-labels-DomainOrTwoHumans.txt": (
        "1e1802e38f6d0efdf41fb258e95a02e590286f9a3a0184557afcc71e7cefe1f1"
    ),
    "sample2006.csv": "3033a50d4a32dd6185dd2f00ab6e05288454d246edde06c8bcf2ca3c0ff4bd78",
    "webspam-uk2007-set1-1.0.tar.gz": "c4dbf6898582554dd1fe4ad1c3500578aa18b4b4795354262c002c530c30f982",
    "webspam-uk2007-set2-1.0.tar.gz": "5e9b87c3be438fcd2c04036803369cd1f6e4e7f2b6a69a0e01d5dea5e1515e9e",
    "content-train.arff": "c68204d05e810865a6e25c2abca663b2a432dde5848ccaa3b477be7beba1797a",
    "uk-2007-05.link_based_features.csv.train.arff": (
        "83d7104cf4e6c73d38bddf184858749b083aee626f34d6d678956d12f0211f57"
    ),
    "uk-2007-05.obvious_features.csv.gz": "0e53d209cb5c6d659a60a5c5dd3ca3cb78652d4de809fdae8f9a213973d5dcd5",
}
VOTES = {"S": 1, "N": 2}  # borderline and unknown are no vote


def uk2006(store: Store, spec: DatasetSpec) -> Dataset:
    paths = [_placed_features(store, 2006, name) for name in FULL_FEATURES]
    if absent := [f"uk-2006-05.{n}.csv" for n, path in zip(FULL_FEATURES, paths, strict=True) if not path]:
        raise MissingData(
            f"its feature files have no known address. Put {', '.join(absent)} (plain or .gz) "
            "in webspam/uk2006 of the data folder"
        )
    graph = sorted((store.folder / "webspam/uk2006").glob("*stacked_graphical_learning*.csv*"))
    features, names = _join_features(path for path in (*paths, *graph) if path)
    if names is None:
        raise ValueError("no feature file has a hostname column to join the labels on")
    return _official(features.set_axis(_bare_hosts(names.loc[features.index])), _labels_2006(store))


def uk2006_content6(store: Store, spec: DatasetSpec) -> Dataset:
    sample = pd.read_csv(_get(store, 2006, SAMPLE_AT, "sample2006.csv"))
    # Its own class column is an older labelling.
    return _official(sample.set_index("host").drop(columns=["hostid", "class"]), _labels_2006(store))


def uk2007(store: Store, spec: DatasetSpec, sets: Iterable[str] = FULL_FEATURES) -> Dataset:
    paths = [
        _placed_features(store, 2007, name) or _get(store, 2007, CHATO + "features/", f"uk-2007-05.{name}.csv.gz")
        for name in sets
    ]
    return _official(_join_features(paths)[0], [_assessed(store, part)["label"] for part in (1, 2)])


def uk2007_obvious(store: Store, spec: DatasetSpec) -> Dataset:
    return uk2007(store, spec, [OBVIOUS])


def uk2007_content(store: Store, spec: DatasetSpec) -> Dataset:
    return _from_arff(store, "content-train.arff", drop=[])


def uk2007_link(store: Store, spec: DatasetSpec) -> Dataset:
    # assessmentscore is the label in another form.
    return _from_arff(store, "uk-2007-05.link_based_features.csv.train.arff", ["hostid", "assessmentscore"])


def uk2007_votes(store: Store, spec: DatasetSpec) -> Dataset:
    hosts = pd.concat([_assessed(store, part) for part in (1, 2)])
    rows = [[VOTES.get(vote[-1], 0) for vote in votes.split(",")] for votes in hosts["votes"]]
    X = np.array(list(zip_longest(*rows, fillvalue=0)), float).T.copy()
    return Dataset.labelled(X, hosts["label"].to_numpy(), positive=("nonspam",), votes=True)


def _get(store: Store, year: int, address: str, name: str) -> Path:
    check = None if name in HASHES else _read_features
    return store.get(Remote(f"webspam/uk{year}/{name}", address + name, HASHES.get(name), check))


def _placed_features(store: Store, year: int, name: str) -> Path | None:
    paths = (store.folder / f"webspam/uk{year}/uk-{year}-05.{name}{end}" for end in (".csv", ".csv.gz"))
    return next((path for path in paths if path.exists()), None)


def _read_features(path: Path) -> pd.DataFrame:
    frame = pd.read_csv(path, na_values="?").rename(columns=lambda name: name.strip("# "))
    if frame.columns[0] != "hostid":
        raise ValueError(f"{path.name} does not start with #hostid")
    return frame.set_index("hostid")


def _join_features(paths: Iterable[Path]) -> tuple[pd.DataFrame, pd.Series | None]:
    """The hosts that every file has, by id, and their names if any file gives them."""
    frames = [_read_features(path) for path in paths]
    names = next((frame["hostname"] for frame in frames if "hostname" in frame), None)
    joined = pd.concat([frame.drop(columns="hostname", errors="ignore") for frame in frames], axis=1, join="inner")
    return joined, names


def _bare_hosts(names: pd.Series) -> pd.Index:
    return pd.Index(names.str.removeprefix("http://"))


def _labels_2006(store: Store) -> list[pd.Series]:
    parts = []
    for part in (1, 2):
        path = _get(store, 2006, LABELS_2006_AT, f"webspam-uk2006-set{part}-labels-DomainOrTwoHumans.txt")
        hosts = pd.read_csv(path, sep=r"\s+", names=["host", "label"])
        labels = hosts["label"].set_axis(_bare_hosts(hosts["host"]))
        parts.append(labels[labels.isin(["spam", "normal"])])
    return parts


def _assessed(store: Store, part: int) -> pd.DataFrame:
    archive = _get(store, 2007, CHATO, f"webspam-uk2007-set{part}-1.0.tar.gz")
    [text] = [data.decode() for name, data in archive_members(archive) if name.endswith("-labels.txt")]
    rows = [line.split() for line in text.splitlines()]
    hosts = pd.DataFrame(rows, columns=["id", "label", "spamicity", "votes"])
    return hosts[hosts["label"] != "undecided"].astype({"id": int}).set_index("id")


def _official(features: pd.DataFrame, labels: list[pd.Series]) -> Dataset:
    train, test = (part[part.index.isin(features.index)] for part in labels)
    known = pd.concat([train, test])
    absent = [len(labelled) - len(kept) for labelled, kept in zip(labels, (train, test), strict=True)]
    left_out = f"left out {sum(absent):,} labelled hosts without features: {absent[0]:,} training, {absent[1]:,} test"
    return Dataset.labelled(
        features[~features.index.duplicated()].loc[known.index].to_numpy(np.float64),
        known.to_numpy(),
        official=first_then_rest(len(train), len(known)),
        positive=("spam",),
        layout=Layout.of_numbers(features.columns),
        warnings=(left_out,) if any(absent) else (),
    )


def _from_arff(store: Store, name: str, drop: list[str]) -> Dataset:
    path = _get(store, 2007, ARFF_AT, name)
    return read_dataset(DatasetSpec(path=str(path), target="class", drop=drop), Path())
