import csv
import io
import json
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest
from helpers import compile_latex, config, frame
from markdown_it import MarkdownIt

import imbal
from imbal.tables.blocks import Table, boxes
from imbal.tables.formats import plain

LABELS = ["a_b & 50%", "[x](y) *z* | `q` \\ $1$ #~^{}", "NA", "<script>", "-1 α"]
NAMES = ["<b>", "=1+1"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.addresses = set(), set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.add(data.strip())


@pytest.fixture
def odd_names():
    methods = {label: {"use": "knn", "k": k} for k, label in enumerate(LABELS, 1)}
    datasets = [{"name": name, "data": frame(seed=seed)} for seed, name in enumerate(NAMES)]
    return imbal.run(config(methods, datasets=datasets, metrics=["f1", "confusion"], title="<i>{0}"))


def test_users_text_stays_text_in_markdown_csv_and_json(odd_names, cli):
    page = Page(MarkdownIt("commonmark").enable("table").render(cli("table", "results", "--format", "markdown").stdout))
    assert {*LABELS, *NAMES} <= page.texts and not page.tags & {"b", "i", "a", "em", "code", "script"}
    for layout in ([], ["--rows", "datasets"]):
        cells = {
            c
            for row in csv.reader(io.StringIO(cli("table", "results", "--format", "csv", *layout).stdout))
            for c in row
        }
        assert {"'=1+1", "'-1 α", LABELS[1]} <= cells and not any(cell.startswith("=") for cell in cells)
    rows = json.loads(cli("table", "results", "--format", "json").stdout)[0]["results"]
    assert {row["method"] for row in rows} == set(odd_names.scores["method"]) == set(LABELS)


def test_latex_compiles_and_shows_the_text(odd_names, cli):
    tables = cli("table", "results", "--format", "latex", "--baseline", LABELS[1]).stdout
    text = compile_latex(tables + cli("stats", "results", "--format", "latex").stdout).text
    assert all(piece in text for piece in ("b & 50%", "[x](y) *z* |", "<script>", "=1+1"))


def test_control_characters_never_reach_the_terminal(cli):
    imbal.run(config({"red\x1b[31m\nline": "cart"}))
    assert "red\\x1b[31m\\nline" in cli("table", "results").stdout


def test_the_report_is_one_page_with_its_conclusion_first(odd_names, cli):
    cli("report", "results", "--output", "out/page.html")
    html = Path("out/page.html").read_text()
    page = Page(html)
    assert {*LABELS, *NAMES} <= page.texts and not page.tags & {"b", "i", "script", "link"}
    assert all(address.startswith(("#", "data:image/png")) for address in page.addresses)
    assert html.index("best mean rank") < html.index("<table")
    stems = ["confusion-1-1", "confusion-b", "curves-1-1", "curves-b", "data-sets", "fit-times", "ranks-f1"]
    figures = sorted(path.name for path in Path("out/page-figures/experiment").iterdir())
    assert figures == [f"{stem}.{ending}" for stem in stems for ending in ("pdf", "png")]


def test_a_report_without_predictions_draws_what_it_can(cli):
    folder = imbal.run(config({"K": {"use": "knn", "sweep": {"k": [1, 3]}}}, metrics="auc")).folder
    shutil.rmtree(folder / "cells")
    cli("report", folder)
    assert "Not drawn. The predictions" in (folder / "report.html").read_text()
    assert (folder / "report-figures/experiment/sweep-k-auc.pdf").exists()


def test_a_failure_is_marked_unranked_and_explained_in_every_format(own_classes, cli):
    table = frame()
    table.loc[[0, 50], "x0"] = 999
    table.to_csv("t.csv", index=False)
    Path("c.yaml").write_text("datasets: [{path: t.csv}]\nmethods: {Bad: own.Faulty, A: cart, B: knn}\nmetrics: [auc]")
    assert "failed 2/10" in cli("run", "c.yaml", code=1).stdout
    for form in ("plain", "markdown", "latex", "csv", "json"):
        assert (
            "Bad failed on t (2 of 10 folds): RuntimeError: this fold is cursed"
            in cli("table", "results", "--format", form).stdout
        )
    rows = pd.read_csv(io.StringIO(cli("table", "results", "--format", "csv").stdout), index_col="method")
    assert rows.loc["Bad", ["mean", "rank", "mean_rank"]].isna().all() and rows["rank"].sum() == 3


def test_figures_choices_and_orientation(cli):
    results = imbal.run(
        config({"A": "cart", "B": "knn", "C": {"sampler": {"use": "smote", "k": 50}, "learner": "cart"}})
    )
    chosen = ["--metric", "auc", "--method", "B", "--method", "A", "--digits", 2, "--rows", "datasets"]
    lines = [line.split() for line in cli("table", "results", *chosen).stdout.splitlines()]
    auc = results.scores.groupby("method")["auc"]
    b, a = ([f"{auc.mean()[m]:.2f}", "±", f"{auc.std()[m]:.2f}"] for m in "BA")
    assert ["Data", "set", "B", "A"] in lines and ["data", *b, "*", *a] in lines
    whole = cli("table", "results").stdout
    assert "[1] C on data (3 of 3 folds): k lowered from 50" in whole and "yes (20)" in whole
    assert "Did you mean 'auc'" in cli("table", "results", "--metric", "aucc", code=2).stderr


@pytest.mark.parametrize("form", ["plain", "markdown", "latex", "csv", "json"])
def test_a_table_without_rows_is_printed_without_a_crash(cli, form):
    imbal.run(config(["constant"]))
    assert "data" in cli("table", "results", "--metric", "kept", "--format", form).stdout


def test_a_long_text_is_wrapped_to_the_terminal():
    table = Table("", boxes("Data set", "Test", "Finding"), [boxes("ecoli", "t", "word " * 40)])
    lines = plain([table], width=60).splitlines()
    assert max(map(len, lines)) <= 60 and "".join(lines).count("word") == 40


def test_several_processes_draw_the_same_report_as_one(cli, monkeypatch):
    folder = imbal.run(config(["constant", "naive-bayes"], metrics="auc")).folder
    shutil.rmtree(folder / "views")
    cli("report", folder, "-o", "one.html")
    monkeypatch.setattr("imbal.report.drawing.PICTURES_PER_PROCESS", 1)
    cli("report", folder, "-o", "several.html")
    assert Path("several.html").read_text() == Path("one.html").read_text()
    assert "Not drawn. The views" in Path("several.html").read_text()
