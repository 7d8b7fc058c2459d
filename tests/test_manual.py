"""The manual's pages do what they say."""

import os
import re
import shlex
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml
from helpers import compile_latex, frame, need

import imbal
from imbal.config import load_config

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.slow
def test_the_guides_paper_compiles_in_two_columns_as_imbal_wrote_it(cli, data_dir, monkeypatch):
    monkeypatch.setenv("IMBAL_DATA", os.fspath(data_dir))
    [code], [text], [commands] = (blocks("paper.md", language) for language in ("python", "yaml", "sh"))
    Path("mine.py").write_text(code)
    study = yaml.safe_load(text)
    # The same study on less: three of KEEL's sets, two folds, and a small forest.
    keel, clover = study["datasets"]
    study["protocol"] |= {"folds": 2, "repeats": 1}
    study["datasets"] = [*(keel | {"use": f"keel/{name}"} for name in ("ecoli3", "ecoli1", "glass0")), clover]
    study["grid"]["learners"]["Forest"]["size"] = 3
    clover["rows"] = 400
    Path("study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
    run, *others = (shlex.split(line)[1:] for line in commands.splitlines())
    cli(*run, "--jobs", 1)
    told = [cli(*words).stderr for words in others]

    floats = Path("floats.tex").read_text()
    document = compile_latex(r"\input{floats}", "twocolumn")
    fonts = subprocess.run(["pdffonts", "t.pdf"], capture_output=True, text=True, check=True).stdout
    assert "Not drawn" not in "".join(told)
    assert document.misfits == []
    assert "TrueType" in fonts and "Type 3" not in fonts
    labels = set(re.findall(r"\\label\{(.*?)\}", floats))
    declared = [f"{kind[:3]}:study-{each['name']}" for kind in ("tables", "figures") for each in study[kind]]
    assert {*declared, "fig:study-ranks-gmean", "fig:study-simplex-gmean"} <= labels
    assert set(re.findall(r"\\ref\{(.*?)\}", floats)) <= labels
    assert "Wilcoxon" in document.text and "Recalibrated" in document.text
    assert Path("study.zip").exists()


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
