"""Tables in each format."""

import csv
import io
import json
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from docutils.core import publish_parts
from helpers import Page, compile_latex, config, frame, need
from markdown_it import MarkdownIt

import imbal
from imbal.tables.blocks import Box, Heading, Items, Table, boxes
from imbal.tables.formats import html, markup, plain

LABELS = ["a_b & 50%", "[x](y) *z* | `q` \\ $1$ #~^{}", "NA", "<script>", "-1 α"]
NAMES = ["<b>", "=1+1"]
# Each is markup in some language.
TRICKY = [
    *LABELS,
    *NAMES,
    *["**a**", "_a_", "/a/", "=a=", "~a~", "+a+", "link_", "[1]_", "|a|", "``a``", ":math:`a`", "a::", "a :: b"],
    *["- a", "* a", "+ a", "1. a", "(a) b", "# a", "#+TITLE: a", ".. raw:: html", ":a: b", ">>> a", "--a  b", "----"],
    *["https://example.org", "a@example.org", "[[a]]", "[fn:1]", "<<a>>", "{{{a}}}", "@@html:<i>@@", "src_sh{ls}"],
    *["\\alpha", "a^b", "<2020-01-01>", "<10>", "/", "007", "1e5", "数据", "a\\"],
]
TAGS_OF_TABLES = {"table", "colgroup", "col", "thead", "tbody", "tr", "th", "td", "p", "ul", "li", "strong"}
FORMATS = ["plain", "markdown", "rst", "grid", "orgtbl", "latex", "csv", "json"]


def as_html(text, form):
    """The text as a reader of its format understands it."""
    if form == "markdown":
        return MarkdownIt("commonmark").enable("table").render(text)
    if form == "orgtbl":
        need(shutil.which("pandoc"), "pandoc")
        command = ["pandoc", "--from", "org", "--to", "html", "--wrap", "none"]
        converted = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
        return converted.stdout.replace("\u200b", "")
    settings = {"halt_level": 2, "doctitle_xform": False}  # any warning is an error
    return publish_parts(text, writer="html5", settings_overrides=settings)["body"]


@pytest.fixture(scope="module")
def odd_names(tmp_path_factory):
    methods = {label: {"use": "knn", "k": k} for k, label in enumerate(LABELS, 1)}
    datasets = [{"name": name, "data": frame(seed=seed)} for seed, name in enumerate(NAMES)]
    experiment = config(methods, datasets=datasets, metrics=["f1", "confusion"], title="<i>{0}")
    return imbal.run(experiment, out=tmp_path_factory.mktemp("results"), jobs=1).folder


@pytest.fixture(scope="module")
def with_a_failure(tmp_path_factory):
    folder = tmp_path_factory.mktemp("failure")
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "own.py", folder)
    table = frame()
    table.loc[[0, 50], "x0"] = 999
    table.to_csv(folder / "t.csv", index=False)
    text = "datasets: [{path: t.csv}]\nmethods: {Bad: own.Faulty, A: cart, B: knn}\nmetrics: [auc]"
    (folder / "c.yaml").write_text(text)
    return imbal.run(folder / "c.yaml", out=folder / "results", jobs=1).folder


@pytest.mark.parametrize("form", ["markdown", "rst", "grid", "orgtbl"])
def test_any_text_in_a_table_stays_text(form):
    table = Table("", boxes("First", "Second"), [boxes(text, text) for text in TRICKY])
    page = Page(as_html(markup([table], form), form))
    expected = [" ".join(text.split()) for text in TRICKY for _ in range(2)]
    assert page.texts == ["First", "Second", *expected]
    assert page.tags <= TAGS_OF_TABLES


@pytest.mark.parametrize("form", ["markdown", "rst", "grid", "orgtbl"])
def test_the_best_figure_is_bold_and_keeps_its_marks(form):
    row = [Box("M"), Box("-0.5 ± 0.1", best=True, marks=("1", "!"))]
    table = Table("", boxes("Method", "MCC"), [row], footnotes={"1": "Adjusted.", "!": "A leak."})
    converted = as_html(markup([table], form), form)
    assert "<strong>-0.5 ± 0.1</strong> (1,!)" in converted
    assert Page(converted).texts[-2:] == ["(1) Adjusted.", "(!) A leak."]


@pytest.mark.parametrize("form", ["markdown", "rst", "orgtbl"])
def test_any_text_in_prose_stays_text(form):
    page = Page(as_html(markup([*TRICKY, Items(TRICKY)], form), form))
    assert page.texts == [" ".join(text.split()) for text in TRICKY] * 2
    assert page.tags == {"p", "ul", "li"}


def test_any_text_stays_text_in_html():
    table = Table(TRICKY[0], boxes(*TRICKY), [boxes(*TRICKY)], legend="<i>", footnotes={"1": "<u>"})
    page = Page(html([Heading("<em>"), table, Items(["<a>"])]))
    assert {*TRICKY, "<i>", "<u>", "<em>", "<a>"} <= set(page.texts)
    assert page.tags <= TAGS_OF_TABLES | {"div", "style", "h4", "sup"}


@pytest.mark.parametrize("command", ["table", "stats"])
@pytest.mark.parametrize("form", ["markdown", "rst", "grid", "orgtbl"])
def test_the_commands_print_documents_that_show_the_users_names(odd_names, cli, command, form):
    page = Page(as_html(cli(command, odd_names, "--format", form).stdout, form))
    assert {*LABELS, *NAMES} <= set(page.texts)
    assert "table" in page.tags
    assert not page.tags & {"b", "i", "a", "em", "code", "script"}


@pytest.mark.parametrize("layout", [[], ["--rows", "datasets"]])
def test_no_text_is_a_formula_in_csv(odd_names, cli, layout):
    rows = csv.reader(io.StringIO(cli("table", odd_names, "--format", "csv", *layout).stdout))
    texts = {text for row in rows for text in row}
    assert {"'=1+1", "'-1 α", LABELS[1]} <= texts
    assert not any(text.startswith("=") for text in texts)


def test_json_has_the_users_names_as_they_are(odd_names, cli):
    [experiment] = json.loads(cli("table", odd_names, "--format", "json").stdout)
    assert {record["method"] for record in experiment["results"]} == set(LABELS)


def test_latex_compiles_and_shows_the_text(odd_names, cli):
    tables = cli("table", odd_names, "--format", "latex", "--baseline", LABELS[1]).stdout
    tests = cli("stats", odd_names, "--format", "latex").stdout
    text = compile_latex(tables + tests).text
    for piece in ("b & 50%", "[x](y) *z* |", "<script>", "=1+1"):
        assert piece in text


def test_control_characters_never_reach_the_terminal(cli):
    imbal.run(config({"red\x1b[31m\nline": "cart"}), jobs=1)
    assert "red\\x1b[31m\\nline" in cli("table", "results").stdout


@pytest.mark.parametrize("form", FORMATS)
def test_a_failure_is_explained_in_every_format(with_a_failure, cli, form):
    shown = cli("table", with_a_failure, "--format", form).stdout
    error = "" if form == "latex" else "RuntimeError: "
    assert f"Bad failed on t (2 of 10 folds): {error}this fold is cursed" in shown


def test_a_failure_is_marked_and_unranked(with_a_failure, cli):
    assert "failed 2/10" in cli("table", with_a_failure).stdout
    records = pd.read_csv(io.StringIO(cli("table", with_a_failure, "--format", "csv").stdout), index_col="method")
    assert records.loc["Bad", ["mean", "rank", "mean_rank"]].isna().all()
    assert sorted(records["rank"].dropna()) == [1, 2]


def test_options_choose_the_methods_their_order_the_digits_and_the_rows(cli):
    results = imbal.run(config({"A": "cart", "B": "knn", "C": "constant"}), jobs=1)
    auc = results.scores.groupby("method")["auc"]
    options = ["--metric", "auc", "--method", "B", "--method", "A", "--digits", 2, "--rows", "datasets"]
    lines = [" ".join(line.split()) for line in cli("table", "results", *options).stdout.splitlines()]
    figures = {method: f"{auc.mean()[method]:.2f} ± {auc.std()[method]:.2f}" for method in "AB"}
    assert "Data set B A" in lines
    assert f"data {figures['B']} * {figures['A']}" in lines


def test_an_adjustment_gets_a_footnote(cli):
    imbal.run(config({"C": {"sampler": {"use": "smote", "k": 50}, "learner": "cart"}}), jobs=1)
    assert "[1] C on data (3 of 3 folds): k lowered from 50 to between 12 and 13" in cli("table", "results").stdout


def test_a_misspelt_metric_gets_a_suggestion(odd_names, cli):
    assert "Did you mean 'auc'" in cli("table", odd_names, "--metric", "aucc", code=2).stderr


@pytest.mark.parametrize("form", FORMATS)
def test_a_table_without_rows_is_printed_without_a_crash(odd_names, cli, form):
    assert cli("table", odd_names, "--metric", "kept", "--format", form).stdout


def test_a_long_text_is_wrapped_to_the_terminal():
    table = Table("", boxes("Data set", "Test", "Finding"), [boxes("ecoli", "t", "word " * 40)])
    text = plain([table], width=60)
    assert max(len(line) for line in text.splitlines()) <= 60
    assert text.count("word") == 40


def test_plain_columns_line_up_under_wide_letters_and_spanning_names():
    table = Table("", boxes("Name", "F1", "AUC"), [boxes("数据集", "007", "1e5")], groups=[boxes("", "Both", "Both")])
    assert plain([table]).splitlines() == ["        Both", "Name    F1   AUC", "------  ---  ---", "数据集  007  1e5"]
