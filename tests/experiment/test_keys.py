"""Which cells run again after an edit to a config, its data or its code."""

import ast
import importlib
import sys
from pathlib import Path

import pandas as pd
from helpers import config, frame

import imbal
from imbal.experiment import versions
from imbal.experiment.planning import cells


def cell_files(name="experiment"):
    return {path.name: path.stat().st_mtime_ns for path in Path("results", name, "cells").iterdir()}


def test_exactly_the_affected_cells_run_again(own_classes, monkeypatch):
    frame().to_csv("a.csv", index=False)
    frame(seed=1).to_csv("b.csv", index=False)
    methods = {"K": {"use": "knn", "k": 3}, "Own": {"sampler": "own.EveryOther", "learner": "own.Cut"}, "C": "cart"}
    seen = {}

    def computed(**options):
        imbal.run(config(methods, datasets=[{"path": "*.csv"}]), jobs=2, **options)
        new = cell_files().items() - seen.items()
        seen.update(new)
        return len(new)

    assert [computed(), computed()] == [18, 0]
    methods["K"]["k"] = 4
    assert computed() == 6
    frame(seed=2).to_csv("b.csv", index=False)
    assert computed() == 9
    before = pd.read_csv("results/experiment/scores.csv")
    Path("own.py").write_text(Path("own.py").read_text().replace("0.75", "0.25"))
    assert computed() == 6
    assert not before.equals(pd.read_csv("results/experiment/scores.csv"))
    key = pd.read_csv("results/experiment/timings.csv", dtype=str)["key"][0]
    Path(f"results/experiment/cells/{key}.npz").write_bytes(b"PK\3\4 cut short")
    assert [computed(), computed(fresh=True)] == [1, 18]
    monkeypatch.setattr(cells, "library_versions", lambda: {"scikit-learn": "another"})
    assert computed() == 18


def test_an_edit_counts_though_the_caller_has_imported_the_file(own_classes, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    Path("own.py").write_text("import limits\n" + Path("own.py").read_text().replace("0.75", "limits.CUT"))
    Path("limits.py").write_text("CUT = 0.75")
    imported = importlib.import_module("own")
    try:
        Path("limits.py").write_text("CUT = 99")
        assert imbal.run(config(["own.Cut"])).scores["tp"].sum() == 0
        assert sys.modules["own"] is imported
    finally:
        del sys.modules["own"], sys.modules["limits"]


def test_a_key_covers_the_code_that_a_method_reaches_and_no_other():
    def reached(*modules):
        files = versions.files_behind(["imbal.experiment.training.fitting", *modules])
        return {file.relative_to(versions.PACKAGE).as_posix() for file in files}

    knn = reached("imbal.methods.learners.neighbours")
    assert {"predictors/instance_based.py", "methods/learners/scaled.py"} <= knn
    assert {"features/tabular.py", "arrays/scores.py"} <= knn
    assert not {"methods/catalogue.py", "methods/rivals.py", "methods/learners/kernel.py"} & knn
    assert "trees/growing.py" in reached("imbal.methods.learners.cart")


def test_imbal_imports_its_own_modules_in_the_one_way_that_keys_follow():
    for file in versions.PACKAGE.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text())))
        assert not [a.name for n in nodes if isinstance(n, ast.Import) for a in n.names if a.name.startswith("imbal")]
        assert not any(node.level for node in nodes if isinstance(node, ast.ImportFrom))
