"""The manual's pages do what they say."""

import os
import re
import shlex
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml
from helpers import frame, need

import imbal
from imbal.config import load_config

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.slow
def test_a_paper_with_imbal_runs_as_written(cli, data_dir, monkeypatch):
    monkeypatch.setenv("IMBAL_DATA", os.fspath(data_dir))
    ([code], [config], [commands]) = (blocks("paper.md", language) for language in ("python", "yaml", "sh"))
    Path("mine.py").write_text(code)
    Path("study.yaml").write_text(config)
    printed = {}
    for line in commands.splitlines():
        command, _, file = line.partition(" > ")
        printed[file] = cli(*shlex.split(command)[1:]).stdout
    assert len(config.splitlines()) <= 25 and printed["tables.tex"].count(r"\label") == 2
    assert "fell back" in printed["tables.tex"] and "Wilcoxon" in printed["tests.tex"] and "IBA" in printed["more.tex"]
    assert len(list(Path("results/study").rglob("*.pdf"))) > 3 and Path("study.zip").exists()


@pytest.mark.slow
def test_other_libraries_run_by_import_path(own_classes):
    need(find_spec("smote_variants"), "smote-variants")
    [section] = [text for text in blocks("config.md", "yaml") if "smote_variants" in text]
    frame(negatives=160, positives=40, features=6).to_csv("t.csv", index=False)
    lines = [line for line in section.splitlines() if "Mine" not in line and "XGBoost" not in line]
    Path("c.yaml").write_text("\n".join(["datasets: [{path: t.csv}]", "protocol: {folds: 2}", *lines]))
    results = imbal.run("c.yaml", jobs=1)
    assert (
        list(results.table("auc").index) == ["MWMOTE", "LightGBM", "Pipeline"] and results.table("auc")["t"].min() > 0.8
    )
    assert results.scores["details"][0] == '{"features": 6, "rows_sampled": 160}'


def test_the_config_of_the_page_on_decisions_is_valid():
    Path("c.yaml").write_text(blocks("decisions.md", "yaml")[0])
    assert load_config("c.yaml").settings.metrics == ["gmean", "brier", "cost"]


def test_the_citation_and_the_changelog_name_this_version():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text())
    releases = re.findall(r"^## (?!Unreleased$)(.*)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)
    assert citation["version"] == imbal.__version__
    assert releases[0] == imbal.__version__


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)(.*?)\)", page.read_text())):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings], file
