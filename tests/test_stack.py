"""The libraries that imbal is built on are declared and used, and its own modules import each other one way."""

import re
import sys
import tomllib
import traceback

import grimp
import joblib
import pytest
import tabulate
from helpers import CHECKOUT, config

import imbal
from imbal.experiment.workers.worker import Worker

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


def test_every_fitting_of_a_run_is_a_task_of_one_joblib_loop(monkeypatch):
    loops = []
    fitted_in_a_task = []
    schedule = joblib.Parallel.__call__
    compute = Worker.compute

    def counted_loop(parallel, tasks):
        if type(parallel) is joblib.Parallel:  # scikit-learn has a subclass for its own loops
            loops.append(parallel)
        return schedule(parallel, tasks)

    def traced_compute(worker, *arguments):
        callers = {frame.f_globals["__name__"] for frame, _ in traceback.walk_stack(sys._getframe())}
        fitted_in_a_task.append("joblib.parallel" in callers)
        return compute(worker, *arguments)

    monkeypatch.setattr(joblib.Parallel, "__call__", counted_loop)
    monkeypatch.setattr(Worker, "compute", traced_compute)
    imbal.run(config(["constant"], folds=3), jobs=2)
    assert len(loops) == 1
    assert fitted_in_a_task == [True, True, True]


@pytest.mark.parametrize("form", ["plain", "markdown"])
def test_tabulate_draws_the_table(cli, form):
    folder = imbal.run(config(["constant"]), jobs=1).folder
    drawn = []

    def keep_drawings(frame, event, returned):
        if event == "return" and frame.f_code is tabulate.tabulate.__code__:
            drawn.append(returned)

    sys.setprofile(keep_drawings)
    try:
        printed = cli("table", folder, "--format", form).stdout
    finally:
        sys.setprofile(None)
    last_row = drawn[0].splitlines()[-1].strip()
    assert re.search(r"\d", last_row)
    assert last_row in printed
