import gzip
import hashlib
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import need
from imblearn.datasets import fetch_datasets

from imbal.config import load_config
from imbal.datasets.corpora import benchmark, keel
from imbal.datasets.corpora.named_sets import members
from imbal.datasets.corpora.newsgroups import body_of
from imbal.datasets.corpora.store import Store
from imbal.datasets.loading import load_task
from imbal.datasets.readers.archives import archive_members
from imbal.datasets.spec import DatasetSpec
from imbal.experiment.planning.plan import make_plan


def load(name, folder, **options):
    """With the copies split, which spares the search for them."""
    return load_task(DatasetSpec(use=name, **options), Path(), Store(folder, download=False), seed=0, copies="split")


def sizes(data):
    """Rows and positive rows, of the whole or of each official part."""
    parts = data.official[0] if data.official else [np.arange(len(data.y))]
    return [(len(rows), data.y[rows].sum()) for rows in parts]


@pytest.mark.parametrize(
    ("name", "features", "positive", "expected"),
    [
        ("webspam-uk2006-content6", 6, "spam", [(4363, 553), (1851, 1250)]),
        ("webspam-uk2006-content96", 96, "spam", [(922, 62), (261, 121)]),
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
        spec = DatasetSpec(use=name)
        ours = load_task(spec, Path(), Store(data_dir, download=False), seed=0, copies="split")  # spares a search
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


def test_a_suite_gives_each_of_its_sets_the_other_keys():
    sets = members(DatasetSpec(use="zenodo", without=["isolet", "zenodo/protein_homo"], imbalance=50))
    assert len(sets) == 25 and {spec.imbalance for spec in sets} == {50}
    assert (sets[0].label, members(DatasetSpec(use="keel", name="k"))[0].label) == ("zenodo/ecoli", "k/abalone19")
    assert [len(members(DatasetSpec(use=name))) for name in ("keel", "keel-multi", "oil")] == [44, 14, 1]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("keel/ecoli9", "Did you mean 'keel/ecoli"),
        ("{use: zenodo, without: isolett}", "Did you mean 'isolet'"),
        ("{use: oil, without: isolet}", "without is for the suites"),
    ],
)
def test_an_unknown_set_of_a_suite_is_refused(cli, entry, message):
    Path("c.yaml").write_text(f"datasets: [{entry}]\nmethods: [constant]")
    assert message in cli("run", "c.yaml", code=2).stderr


def test_keels_files_are_the_pinned_ones(data_dir):
    pinned = {remote.path: remote.sha256 for files in keel.FILES.values() for remote in files}
    assert {path: hashlib.sha256((data_dir / path).read_bytes()).hexdigest() for path in pinned} == pinned


@pytest.mark.parametrize(
    ("name", "counts", "positive"),
    [
        ("ecoli1", [259, 77], "positive"),
        ("ecoli-0_vs_1", [143, 77], "negative"),
        ("abalone9-18", [689, 42], "positive"),
    ],
)
def test_a_keel_set_has_five_folds_and_its_rare_class_positive(data_dir, name, counts, positive):
    data = load(f"keel/{name}", data_dir)
    assert (len(data.official), np.bincount(data.y[data.own_rows]).tolist(), data.classes[1]) == (5, counts, positive)
    assert ("no partition" in "".join(data.warnings)) == (name == "abalone9-18")


def test_a_keel_set_runs_on_its_own_folds_unless_its_entry_says_otherwise(data_dir):
    entries = ["keel/iris0", {"use": "keel/glass0", "protocol": {"folds": 3}}, "zenodo/ecoli"]
    config = load_config({"datasets": entries, "protocol": {"folds": 4}, "methods": ["constant"]})
    planned = make_plan(config, Store(data_dir)).datasets
    assert [[len(split.test) for split in each.splits] for each in planned] == [[30] * 5, [72, 71, 71], [84] * 4]


def test_a_suite_with_absent_sets_says_how_to_run_the_others(cli):
    Path("data/zenodo").mkdir(parents=True)
    for number in set(range(1, 28)) - {9, 26}:
        Path(f"data/zenodo/x{number}data.npz").touch()
    assert "{use: zenodo, without: [isolet, protein_homo]}" in cli("fetch", "zenodo/isolet", code=2).stderr
