"""Included files, protocols, and claims that are written once for several cases."""

from pathlib import Path

import pytest
from helpers import config, frame

from imbal.config import load_config
from imbal.errors import InputError

EXPERIMENT = "datasets: [breast-cancer]\nprotocol: {folds: 2}\nmethods: {A: cart, B: constant}\n"
CLAIM = {"says": "So.", "metric": "auc", "method": "A", "beats": "B"}
METHODS = {"A": "cart", "B": "constant"}


def write(**files):
    for name, text in files.items():
        Path(f"{name}.yaml").write_text(text)


def test_included_keys_count_as_the_configs_own_and_lists_go_on():
    write(study=EXPERIMENT + "remarks: [One.]\ninclude: more.yaml", more="remarks: [Two.]\ntitle: '010'")
    settings = load_config("study.yaml").settings
    assert (settings.remarks, settings.title) == (["One.", "Two."], "010")


def test_the_text_that_results_keep_is_a_config_that_needs_no_other_file():
    claims = "claims: [{says: 'no', metric: auc, method: A, value: 0.90, readings: {one: {}, two: {within: 0.02}}}]"
    write(study=EXPERIMENT + "name: study\ninclude: claims.yaml", claims=claims)
    first = load_config("study.yaml")
    write(alone=first.document.as_text())
    Path("claims.yaml").unlink()
    again = load_config("alone.yaml").settings
    assert again == first.settings
    assert str(again.claims[0].value) == "0.90"


@pytest.mark.parametrize(
    ("included", "message"),
    [
        (
            "\nclaims: [{says: So, metric: auc, method: C, beats: B}]",
            r"more.yaml:2:\d+: claims\[1\].method: .* no method 'C'",
        ),
        ("methods: {C: cart}", "more.yaml:1:1: methods: this key also stands in study.yaml:3:1"),
        ("include: study.yaml", "only the config itself includes files"),
        ("- a list", "an included file has a config's keys"),
        (None, "study.yaml:4:1: include.*there is no file more.yaml"),
    ],
)
def test_a_fault_in_an_included_file_is_told_at_its_place(included, message):
    write(study=EXPERIMENT + "include: more.yaml", **({"more": included} if included else {}))
    with pytest.raises(InputError, match=message):
        load_config("study.yaml")


def test_init_copies_a_papers_config_with_its_files(cli):
    cli("init", "webspam2006")
    cli("init", "webspam2007")
    assert load_config("./webspam2006.yaml").settings == load_config("configs/webspam2006").settings


def test_parts_and_readings_are_crossed_and_a_part_may_have_readings_of_its_own():
    cases = {"auc": {"scores": {}, "classes": {"metric": "balanced_accuracy"}}}
    parts = {"F1": {"metric": "f1"}, "AUC": {"readings": "auc"}}
    claim = CLAIM | {"parts": parts, "readings": {"small": {"by_over": 0.1}}, "verdict": "reproduced"}
    claims = load_config(config(METHODS, cases=cases, claims=[claim])).settings.claims
    assert [(each.part, each.reading, each.metric) for each in claims] == [
        (["F1"], ["small"], "f1"),
        (["AUC"], ["small", "scores"], "auc"),
        (["AUC"], ["small", "classes"], "balanced_accuracy"),
    ]
    assert {(each.finding, each.verdict, each.finding_verdict) for each in claims} == {("So.", None, "reproduced")}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"parts": "metric"}, r"claims\[2\].parts: `cases` has no 'metric'. Did you mean 'metrics'"),
        ({"parts": "metrics", "beats": "C"}, r"^the config: claims\[2\].beats: .* no method 'C'[^\n]*$"),
        ({"readings": {"one": "auc"}}, "readings.one: must be the keys"),
        ({"parts": "circle"}, "in a circle"),
        ({"parts": ["metrics"] * 40}, "over the limit of 10,000 claims"),
        ({"where": {"label_noise": 0.3}}, "label_noise has no level 0.3. Choose from: 0, 0.1"),
    ],
)
def test_a_fault_in_a_claims_cases_is_told_once_where_it_was_written(keys, message):
    cases = {"metrics": {"F1": {"metric": "f1"}, "AUC": {}}, "circle": {"again": {"parts": "circle"}}}
    claims = [CLAIM | {"parts": "metrics"}, CLAIM | keys]
    with pytest.raises(InputError, match=message):
        load_config(config(METHODS, cases=cases, claims=claims, conditions={"label_noise": [0, 0.1]}))


def test_each_data_set_runs_under_each_protocol_whose_name_stands_for_them():
    given = {
        "datasets": ["breast-cancer", {"name": "mine", "data": frame()}],
        "protocols": {"few": {"use": "holdout", "test": 0.9}, "many": "cv"},
        "methods": {"A": {"use": "cart", "only": "few"}, "B": "constant"},
        "claims": [CLAIM | {"dataset": "few"}],
    }
    loaded = load_config(given)
    entries = {entry.label: entry.protocol.use for entry in loaded.settings.datasets}
    assert entries == {
        "breast-cancer/few": "holdout",
        "breast-cancer/many": "cv",
        "mine/few": "holdout",
        "mine/many": "cv",
    }
    assert loaded.methods[0].only == loaded.settings.claims[0].dataset == ["breast-cancer/few", "mine/few"]

    given["protocols"]["few"]["test"] = 2
    with pytest.raises(InputError, match=r"^the config: protocols.few.test: [^\n]*$"):
        load_config(given)
