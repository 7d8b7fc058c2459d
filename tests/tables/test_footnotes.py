"""What the footnotes say of failures and adjustments."""

import pytest
from helpers import config, invented_results

import imbal
from imbal.tables.runs.footnotes import with_ranges, without_figures

DATASETS = ["a", "b", "c"]


def footnotes(cli, notes):
    folder = invented_results(["M"], DATASETS, notes=notes)
    return [line for line in cli("table", folder).stdout.splitlines() if line.startswith("[")]


def test_a_routine_adjustment_takes_one_line_with_the_range_of_its_figures(cli):
    rounds = {"a": 47, "b": 9, "c": None}

    def note(cell):
        kept = rounds[cell["dataset"]]
        return f"boosting kept {kept} of 50 rounds" if kept else ""

    assert footnotes(cli, note) == ["[1] M in 6 of 9 folds: boosting kept 9 to 47 of 50 rounds."]


def test_any_other_adjustment_names_its_data_sets(cli):
    found = footnotes(cli, lambda cell: "" if cell["dataset"] == "b" else "the threshold flags no rows")
    assert found == ["[1] M on a (3 of 3 folds), c (3 of 3 folds): the threshold flags no rows."]


@pytest.mark.parametrize(
    ("notes", "wording"),
    [
        (["the best was 0.5", "the best was 0.25", "the best was 1"], "the best was 0.25 to 1"),
        (["1,200 rows of 5,000", "950 rows of 5,000"], "950 to 1,200 rows of 5,000"),
        (["a gap of -0.5", "a gap of 1e-05", "a gap of -0.1"], "a gap of -0.5 to 1e-05"),
        (["flags (100%)", "flags (91%)"], "flags (91 to 100%)"),
        (["k lowered from 5 to 4", "k lowered from 5 to 1"], "k lowered from 5 to between 1 and 4"),
    ],
)
def test_figures_that_vary_are_given_as_their_range(notes, wording):
    assert len({without_figures(note) for note in notes}) == 1
    assert with_ranges(notes) == wording


def test_notes_about_different_names_are_not_merged():
    assert without_figures("column x1 is constant") != without_figures("column x7 is constant")


def test_a_samplers_note_stands_once_for_all_of_its_learners(cli):
    grid = {"samplers": {"Wide": {"use": "smote", "k": 50}}, "learners": ["knn", "naive-bayes"]}
    imbal.run(config(["constant"], grid=grid), jobs=1)
    printed = cli("table", "results").stdout
    assert printed.count("k lowered") == 1 and printed.count("[1]") == 3
    assert "[1] Wide on data (3 of 3 folds)" in printed
