"""run.json as a typed record: what is written, what is ignored, and what older formats become."""

import json
from pathlib import Path

import pytest
from helpers import config

import imbal
from imbal.results.folder import as_json
from imbal.results.record_file import content_of, read_provenance, read_record

FIXTURES = Path(__file__).parents[1] / "fixtures"


def content_of_format(number):
    return json.loads((FIXTURES / f"format-{number}/results/run.json").read_text())


def saved(content):
    path = Path("run.json")
    path.write_bytes(as_json(content))
    return path


def test_a_run_writes_format_3():
    folder = imbal.run(config(["constant"]), jobs=1).folder
    assert json.loads((folder / "run.json").read_text())["format_version"] == 3


@pytest.mark.parametrize("number", [1, 2])
def test_an_older_record_means_the_same_when_it_is_written_anew(number):
    record = read_record(saved(content_of_format(number)))
    assert read_record(saved(content_of(record))) == record


def test_format_1_gets_its_splits_from_the_protocol():
    assert [dataset.splits for dataset in read_record(saved(content_of_format(1))).datasets] == [2, 1]


def test_an_older_verdict_counts_only_where_the_test_is_unchanged():
    content = content_of_format(1)
    for claim in content["config"]["claims"]:
        claim["verdict"] = "reproduced"
        claim.pop("value", None)  # whose rule has changed
    on_fixed_split, on_folds = read_record(saved(content)).config.claims
    assert on_fixed_split.verdict is None
    assert on_folds.verdict == "reproduced"


def test_keys_of_later_releases_are_ignored():
    content = content_of_format(2)
    before = read_record(saved(content))
    for part in (content, content["datasets"][0], content["config"]["methods"][0]):
        part["later"] = {"a": 1}
    assert read_record(saved(content)) == before


def test_a_value_of_the_wrong_kind_is_named():
    content = content_of_format(2)
    content["datasets"][1]["rows"] = "many"
    with pytest.raises(imbal.InputError, match=r"damaged: 'datasets\[2\].rows' must be a valid integer"):
        read_record(saved(content))


def test_a_file_name_that_is_not_utf_8_is_kept():
    content = content_of_format(2)
    content["datasets"][0]["name"] = "caf\udce9"
    content["pooled"] = {"caf\udce9": {}}
    record = read_record(saved(content_of(read_record(saved(content)))))
    assert list(record.pooled) == [record.datasets[0].name] == ["caf\udce9"]


def test_a_damaged_record_still_says_whose_it_is():
    origin = {"kind": "config", "source": "../a.yaml", "digest": "1"}
    content = content_of_format(2) | {"datasets": 7, "config": None, "origin": origin}
    assert read_provenance(saved(content)).origin.source == "../a.yaml"
