"""The scores of a data set with a probable leak are marked wherever they are shown."""

import pytest
from helpers import config, frame

import imbal


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    rows = frame(negatives=160, positives=40)
    leaking = rows.assign(refund=(rows["label"] == "yes") * 10 + rows["x0"] / 100)
    datasets = [{"name": "leaking", "data": leaking, "target": "label"}, {"name": "sound", "data": rows}]
    return imbal.run(config(["logistic"], datasets=datasets), out=tmp_path_factory.mktemp("results"), jobs=1)


@pytest.mark.parametrize("metric", ["auc", "confusion"])
@pytest.mark.parametrize("form", ["plain", "markdown", "latex", "csv", "json"])
def test_every_format_has_the_footnote(results, cli, form, metric):
    printed = cli("table", results.folder, "--metric", metric, "--format", form)
    assert "refund" in printed.stdout.partition("Probably")[2]
    advice = printed.stderr if form == "latex" else printed.stdout  # a manuscript's readers cannot act on it
    for word in ("drop", "allow"):
        assert word in advice.partition("Probably")[2]


def test_only_the_leaking_data_sets_scores_are_marked(results, cli):
    lines = cli("table", results.folder, "--metric", "auc", "--rows", "datasets").stdout.splitlines()
    assert [line.split()[0] for line in lines if line.endswith("[!]")] == ["leaking"]


def test_a_frame_of_means_names_the_leaks(results):
    assert results.table("auc").attrs["leaks"] == {"leaking": ["refund"]}
