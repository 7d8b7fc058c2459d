"""Totals are skipped where arithmetic shows them. Other odd rows stay, or raise a question."""

from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from saved_files import texts_in

from imbal.datasets.file_options import FileOptions
from imbal.datasets.new_rows import cells_in_blocks
from imbal.datasets.readers import decoding, totals
from imbal.datasets.readers.totals import NumericTable, subtotals, totals_at_ends
from imbal.datasets.schema import Schema
from imbal.messages.questions import OpenQuestions

rng = np.random.default_rng(0)
DATA = pd.DataFrame(
    {
        "name": [f"c{number}" for number in range(60)],
        "age": rng.integers(18, 80, 60),
        "score": rng.normal(size=60).round(3),
        "plan": rng.choice(["a", "b"], 60),
        "y": rng.integers(0, 2, 60),
    }
)
GROUPS = [DATA[:20], DATA[20:21], DATA[21:35], DATA[35:]]


def summary(caption, rows=DATA, how="sum"):
    return pd.DataFrame([{"name": caption, **rows[["age", "score", "y"]].agg(how).round(3)}])


def row(*cells):
    return pd.DataFrame([cells], columns=DATA.columns)


def with_subtotals(caption, groups=GROUPS, step=1):
    return [part for group in groups for part in (group, summary(caption, group))[::step]]


def names_read(parts, **options):
    pd.concat(parts)[DATA.columns].to_csv("t.csv", index=False)
    return texts_in("t.csv", **options)["name"]


PROVEN = {
    "at the foot": [DATA, summary("Total")],
    "at the top": [summary("Total"), DATA],
    "at both ends": [summary("Total"), DATA, summary("Total")],
    "in any language": [DATA, summary("Итого")],
    "without a caption": [summary(""), DATA],
    "with a year": [DATA, summary("Total 2024")],
    "with means": [DATA, summary("Average", how="mean"), summary("Sum")],
    "subtotals": [*with_subtotals("Subtotal"), summary("Grand Total")],
    "subtotals in any language": with_subtotals("Sous-tot."),
    "subtotals above their groups": [*with_subtotals("East", step=-1), summary("All")],
    "subtotals below the total": [summary("All"), *with_subtotals("East")],
    "a last group without its subtotal": with_subtotals("East", [DATA[:25], DATA[25:45], DATA[45:]])[:-1],
    "two levels": [
        *with_subtotals("Town", GROUPS[:2]),
        summary("Region", DATA[:21]),
        *with_subtotals("Town", GROUPS[2:]),
        summary("Region", DATA[21:]),
        summary("World"),
    ],
}


@pytest.mark.parametrize("form", PROVEN)
def test_totals_that_add_up_are_skipped(form):
    assert names_read(PROVEN[form]) == DATA["name"].tolist()


@pytest.mark.parametrize("name", ["Total SA", "Total", "Mean Streets", "Max", "Sum 41"])
@pytest.mark.parametrize("place", [0, 30, 60])
def test_a_name_is_no_proof(name, place):
    assert names_read([DATA[:place], row(name, 50, 0.5, "a", 1), DATA[place:]])[place] == name


def test_an_average_rating_is_no_row_of_means():
    Path("t.csv").write_text("rating,stars,y\n" + "Good,5,0\nAverage,3,0\nPoor,1,1\n" * 5 + "Average,3,0\n")
    assert len(texts_in("t.csv")["y"]) == 16


def test_a_large_company_is_no_total():
    assert names_read([DATA, row("Total SA", 5000, 9, "", 1)])[-1] == "Total SA"


@pytest.mark.parametrize(
    ("caption", "parts"),
    [
        ("Max", [DATA, summary("Total"), summary("Max", how="max")]),
        ("Total", [DATA, summary("Total", DATA[:40])]),
        ("Average", [part for group in GROUPS for part in (group, summary("Average", group, "mean"))]),
    ],
)
def test_a_summary_that_is_not_proven_raises_a_question(caption, parts):
    with pytest.raises(OpenQuestions, match=f"--skip {caption}.*--skip none"):
        names_read(parts)
    assert names_read(parts, skip=caption) == DATA["name"].tolist()
    assert caption in names_read(parts, skip="none")


def test_a_row_of_units_raises_a_question():
    parts = [row("-", "years", "points", "-", "-"), DATA]
    with pytest.raises(OpenQuestions, match=r"line 2: .*--skip years.*--header 2"):
        names_read(parts)
    assert names_read(parts, skip="years") == DATA["name"].tolist()


def test_small_numbers_are_never_taken_for_totals():
    for seed in range(200):
        answers = np.random.default_rng(seed).integers(-2, 3, (20 + seed % 40, 1 + seed % 3))
        numeric_table = NumericTable(pa.table(pd.DataFrame(answers).astype(str)))
        assert subtotals(numeric_table) + totals_at_ends(numeric_table) == []


def test_rows_that_come_twice_are_no_subtotals():
    assert len(names_read([DATA.loc[DATA.index.repeat(2)]])) == 120


def test_the_search_gives_up_early_on_rows_that_repeat():
    panel = NumericTable(pa.table({"income": np.arange(1.0, 2001).repeat(2), "year": np.arange(1.0, 2001).repeat(2)}))
    with mock.patch.object(totals, "_first_sum", wraps=totals._first_sum) as searches:
        assert subtotals(panel) == []
    assert searches.call_count < 200


def test_totals_are_found_with_decimal_commas():
    Path("t.csv").write_text("n;a;y\n" + "p;1.000,5;x\nq;2,25;z\n" * 2 + "Summe;2.005,5;x\n")
    assert texts_in("t.csv")["n"] == ["p", "q"] * 2


def new_ages(parts, lines_at_once):
    """The ages that a model reads from new rows whose captions stand among the ages."""
    table = pd.concat(parts)
    table["age"] = table["age"].astype(object).where(table["name"].str.match(r"c\d"), table["name"])
    table[["age", "score", "y"]].to_csv("new.csv", index=False)
    with mock.patch.multiple(decoding, BLOCK_CHARACTERS=1, PIECE_LINES=lines_at_once):
        blocks = list(cells_in_blocks("new.csv", Schema.of_numbers(["age", "score"]), FileOptions()))
    return [float(age) for block in blocks for age in block.cells["age"].to_pylist()]


@pytest.mark.parametrize("lines_at_once", [7, 61, 100])  # with 61, a row at the foot is alone in its block
def test_totals_among_new_rows_are_checked_in_a_file_of_any_size(lines_at_once):
    for form in ("at the foot", "at the top", "at both ends", "with means", "subtotals"):
        assert new_ages(PROVEN[form], lines_at_once) == DATA["age"].tolist()
    with pytest.raises(OpenQuestions, match=r"line 62: .*--skip Total"):
        new_ages([DATA, summary("Total", DATA[:40])], lines_at_once)
    with pytest.raises(OpenQuestions, match=r"line 32: .*--skip Max"):
        new_ages([DATA[:30], row("Max", 50, 0.5, "a", 0), DATA[30:]], lines_at_once)
