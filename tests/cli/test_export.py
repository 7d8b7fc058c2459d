import os
import re
import shlex
import shutil
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
from helpers import config, frame

import imbal

CONFIG = """# Kept as written.
datasets:
  - &first {path: inside/a.csv}
  - {<<: *first, name: tested, test: ../outside/b.csv}
  - {path: "../outside/*.csv"}
protocol: {folds: 2}
methods: {Own: {sampler: own.EveryOther, learner: logistic}}
metrics: [auc, own.found]
"""


@pytest.fixture
def study(own_classes, cli):
    for seed, name in enumerate(["work/inside/a.csv", "outside/b.csv", "outside/c.csv"]):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        frame(seed=seed).to_csv(name, index=False)
    shutil.move("own.py", "work")
    Path("work/study.yaml").write_text(CONFIG)
    cli("run", "work/study.yaml", "--jobs", 1)


def test_unpacked_elsewhere_a_bundle_prints_the_same_tables_and_computes_the_same_scores(study, cli):
    tables, scores = cli("table", "results").stdout, Path("results/study/scores.csv").read_bytes()
    Path("work/own.py").write_text("edited after the run")
    cli("export", "results/study", "--output", "b.zip", "--with-data")
    shutil.unpack_archive("b.zip", "far/away")
    for folder in ("work", "outside", "results"):
        shutil.rmtree(folder)
    os.chdir("far/away")
    printing, computing = (
        shlex.split(line)[1:] for line in re.findall("^imbal .*", Path("README.md").read_text(), re.M)
    )
    assert cli(*printing).stdout == tables and Path("study.yaml").read_text().startswith("# Kept as written.")
    assert "7 cells to run" in cli(*computing).stderr and Path("recomputed/study/scores.csv").read_bytes() == scores
    requirements = Path("requirements.txt").read_text().splitlines()
    assert {f"numpy=={version('numpy')}", f"llvmlite=={version('llvmlite')}", "./imbal-source"} <= set(requirements)
    assert Path("imbal-source/imbal/report/page.html").exists()


def test_own_data_goes_in_only_on_request_and_only_as_it_was(study, cli):
    assert "--with-data" in cli("export", "results", "-o", "b.zip").stderr
    with zipfile.ZipFile("b.zip") as archive:
        assert not [name for name in archive.namelist() if name.endswith(("a.csv", "b.csv", "c.csv"))]
        assert "inside/a.csv, own-data/1/b.csv" in archive.read("README.md").decode()
    frame(seed=9).to_csv("outside/c.csv", index=False)
    assert "c.csv has changed since the run" in cli("export", "results", "-o", "b.zip", "--with-data", code=2).stderr


def test_a_bundle_replaces_only_a_bundle_and_says_what_it_cannot_compute(cli):
    imbal.run(config(["constant"]))
    Path("mine.zip").write_text("mine")
    assert "no bundle of imbal's" in cli("export", "results", "-o", "mine.zip", code=2).stderr
    assert all("not compute it" in cli("export", "results", "-o", "b.zip").stderr for _ in range(2))


def test_a_config_from_python_is_bundled_as_yaml(cli):
    ran = imbal.run({"datasets": ["breast-cancer"], "methods": {"no": {"use": "logistic", "C": 1e-5}}})
    cli("export", "results", "-o", "b.zip")
    shutil.unpack_archive("b.zip", "b")
    assert imbal.run("b/experiment.yaml", out="again").scores.equals(ran.scores)
