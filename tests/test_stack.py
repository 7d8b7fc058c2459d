"""The libraries that imbal is built on are declared and used, and its own modules import each other one way."""

import re
import tomllib

import grimp
import joblib
import pytest
import tabulate
from helpers import CHECKOUT, config

import imbal

MODULES_BY_DISTRIBUTION = {
    "click": "click",
    "imbalanced-learn": "imblearn",
    "joblib": "joblib",
    "numpy": "numpy",
    "pandas": "pandas",
    "pyyaml": "yaml",
    "scikit-learn": "sklearn",
    "tabulate": "tabulate",
}


@pytest.fixture(scope="module")
def imports():
    """Every import in imbal's source, those inside functions too."""
    return grimp.build_graph(
        "imbal", include_external_packages=True, exclude_type_checking_imports=True, cache_dir=None
    )


@pytest.mark.parametrize("distribution", MODULES_BY_DISTRIBUTION)
def test_a_named_library_is_a_declared_dependency(distribution):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    declared = [re.match(r"[\w-]+", requirement)[0] for requirement in project["dependencies"]]
    assert distribution in declared


@pytest.mark.parametrize("module", MODULES_BY_DISTRIBUTION.values())
def test_a_named_library_is_imported_by_the_commands(imports, module):
    assert imports.chain_exists("imbal.__main__", module)


def test_joblib_reports_a_task_for_each_split_of_a_run(capsys):
    with joblib.parallel_config(verbose=100):
        results = imbal.run(config(["constant"], folds=3), jobs=2)
    assert results.scores["status"].tolist() == ["ok"] * 3
    assert re.search(r"Parallel\(n_jobs=2\).*Done +3 out of +3 .*finished", capsys.readouterr().out)


@pytest.mark.parametrize("form", ["plain", "markdown"])
def test_a_table_follows_how_tabulate_measures_text(cli, monkeypatch, form):
    """A Chinese character takes two columns, unless tabulate's own switch says that it takes one."""
    folder = imbal.run(config({"基线基线基线基线": "constant", "Baseline": "constant"}), jobs=1).folder

    def characters_before_the_scores():
        lines = cli("table", folder, "--format", form).stdout.splitlines()
        rows = [next(line for line in lines if label in line and "0." in line) for label in ("基线", "Baseline")]
        return [row.index("0.") for row in rows]

    chinese, latin = characters_before_the_scores()
    assert latin - chinese == 8
    monkeypatch.setattr(tabulate, "WIDE_CHARS_MODE", False)
    chinese, latin = characters_before_the_scores()
    assert latin == chinese
