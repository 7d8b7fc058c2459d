import gzip
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import need
from imblearn.datasets import fetch_datasets

from imbal.datasets.corpora import benchmark
from imbal.datasets.corpora.newsgroups import body_of
from imbal.datasets.loading import load_task
from imbal.datasets.readers.files import archive_members
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.store import Store


def load(name, folder, **options):
    return load_task(DatasetSpec(use=name, **options), Path(), Store(folder, download=False), seed=0)


def sizes(data):
    """Rows and positive rows, of the whole or of each official part."""
    parts = data.official[0] if data.official else [np.arange(len(data.y))]
    return [(len(rows), data.y[rows].sum()) for rows in parts]


@pytest.mark.parametrize(
    ("name", "features", "positive", "expected"),
    [
        ("webspam-uk2006-content6", 6, "spam", [(4363, 553), (1851, 1250)]),
        ("webspam-uk2007-obvious", 2, "spam", [(3998, 222), (2055, 122)]),
        ("webspam-uk2007-set1-content", 96, "spam", [(3849, 208)]),
        ("webspam-uk2007-set1-link", 41, "spam", [(3998, 222)]),
        ("webspam-uk2007-votes", None, "nonspam", [(6053, 5709)]),
        ("reviews-hotel", None, "unfavourable", [(7765, 2443)]),
        ("reviews-takeaway", None, "favourable", [(11987, 4000)]),
        ("reviews-tablet", None, "unfavourable", [(10000, 5000)]),
    ],
)
def test_the_published_counts(data_dir, name, features, positive, expected):
    data = load(name, data_dir)
    assert (sizes(data), data.classes[1]) == (expected, positive)
    assert features in (None, data.X.shape[1])


def test_the_benchmark_sets_equal_imbalanced_learns(data_dir):
    present = [name for n, name in enumerate(benchmark.NAMES, 1) if (data_dir / f"zenodo/x{n}data.npz").exists()]
    need(len(present) >= 13, "the benchmark archive unpacked")
    for name, theirs in fetch_datasets(
        data_home=str(data_dir), filter_data=tuple(present), download_if_missing=False
    ).items():
        ours = load(name, data_dir)
        assert np.array_equal(ours.X, theirs.data) and np.array_equal(ours.y, theirs.target == 1)


@pytest.mark.parametrize("year", [2006, 2007])
def test_official_feature_files_are_joined_on_the_host(data_dir, tmp_path, year):
    """The real files are not at hand, so this checks the join on made-up values in their format."""
    folder = shutil.copytree(
        data_dir / f"webspam/uk{year}", tmp_path / f"webspam/uk{year}", copy_function=shutil.copyfile
    )
    folder.chmod(0o755)
    hosts = four_hosts(folder, year)
    named = "".join(f"{i},{name},{i}.5\n" for i, name in hosts.items())
    (folder / f"uk-{year}-05.content_based_features.csv").write_text("#hostid,hostname,c\n" + named.split("\n", 1)[1])
    (folder / f"uk-{year}-05.link_based_features.csv.gz").write_bytes(
        gzip.compress(f"#hostid,hostname,l\n{named}".encode())
    )
    unnamed = "".join(f"{i},{-i}\n" for i in reversed(hosts))
    (folder / f"uk-{year}-05.link_based_features_transformed.csv").write_text("#hostid,t\n" + unnamed)
    data = load(f"webspam-uk{year}", tmp_path)
    assert sizes(data) == [(2, 1), (1, 0)]  # the first host has no content row
    assert sorted(data.X.tolist()) == [[i + 0.5, i + 0.5, -i] for i in sorted(hosts)[1:]]


def labels_2007(folder, part):
    [text] = [
        data
        for name, data in archive_members(folder / f"webspam-uk2007-set{part}-1.0.tar.gz")
        if name.endswith("-labels.txt")
    ]
    return [line.split() for line in text.decode().splitlines()]


def four_hosts(folder, year):
    """By id: two normal training hosts, a normal test host, and a spam training host."""
    if year == 2007:
        test = next(int(row[0]) for row in labels_2007(folder, 2) if row[1] == "nonspam" and int(row[0]) > 5)
        spam = next(int(row[0]) for row in labels_2007(folder, 1) if row[1] == "spam")
        return {4: "a", 5: "b", test: "c", spam: "d"}
    lines = (folder / "webspam-uk2006-set1-labels-DomainOrTwoHumans.txt").read_text().splitlines()
    spam = next(line.split()[0] for line in lines if line.endswith(" spam"))
    return {4: "007cleaningagent.co.uk", 5: "1-hydroponics.co.uk", 8: "13thnote.co.uk", 99: spam}


def test_imbalance_cuts_the_positive_class_by_the_seed():
    cuts = [load_task(DatasetSpec(use="breast-cancer", imbalance=7), Path(), Store(Path()), seed) for seed in (0, 0, 1)]
    assert np.bincount(cuts[0].y).tolist() == [357, 51]
    assert cuts[0].fingerprint == cuts[1].fingerprint != cuts[2].fingerprint


def test_a_messages_header_block_is_removed(data_dir):
    assert body_of(b"Newsgroups: rec.autos\nSubject: x\n\nCaf\xe9\n\n> quoted") == "Café\n\n> quoted"
    assert body_of(b"Subject: only a header\n") == ""
    data = load(
        "20newsgroups",
        data_dir,
        groups=["talk.politics.guns", "rec.motorcycles"],
        source=["talk.politics.misc", "rec.autos"],
    )
    assert data.classes[1] == "talk.politics.guns" and np.bincount(data.domain) == pytest.approx([1906, 1765], abs=3)
    # Every header has a Subject line; few bodies have the word.
    assert data.X.counts[:, list(data.X.words).index("subject")].nnz < 0.1 * len(data.y)
