"""Small data and configs that many tests use."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from html.parser import HTMLParser
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest

import imbal
from imbal.config.builder import Builder
from imbal.foreign.importing import Importer
from imbal.methods.fold import Fold
from imbal.methods.recipe import train

IMBAL = [sys.executable, "-m", "imbal"]
CHECKOUT = Path(__file__).parents[1]


class Page(HTMLParser):
    """What a piece of HTML holds: its tags, its texts in order, and the addresses that it refers to."""

    def __init__(self, html):
        super().__init__()
        self.tags = set()
        self.texts = []
        self.addresses = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        if data.strip():
            self.texts.append(data.strip())


def blobs(negatives=80, positives=20, features=4, seed=0, gap=1.5):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat([0, 1], [negatives, positives]))
    return rng.normal(size=(len(y), features)) + gap * y[:, None], y


def clouds(counts=(90, 45, 21), features=4, seed=0, gap=3):
    """Class n lies out along feature n."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(counts)), counts))
    return rng.normal(size=(len(y), features)) + gap * np.eye(len(counts), features)[y], y


def fold_of(X, y, **rest):
    return Fold(X, y, int(y.max()) + 1, **rest)


def recipe(entry):
    """The recipe of a method's entry in a config."""
    return Builder(Importer(Path())).method(entry, ("methods", "M")).made


def sampler(entry):
    return Builder(Importer(Path())).sampler(entry, ("methods", "M", "sampler")).made


def fitted(entry, X, y, seed=0, **fields_of_fold):
    return train(recipe(entry), fold_of(X, y, **fields_of_fold), seed)


def frame(**sizes):
    X, y = blobs(**sizes)
    features = pd.DataFrame(X.round(4), columns=[f"x{i}" for i in range(X.shape[1])])
    return features.assign(label=np.where(y, "yes", "no"))


def one_feature(majority, minority):
    X = np.array([*majority, *minority], float)[:, None]
    return X, np.repeat([0, 1], [len(majority), len(minority)])


def config(methods, data=None, folds=3, **rest):
    """A config for `imbal.run`, on one data frame."""
    datasets = [{"data": frame() if data is None else data}]
    return {"datasets": datasets, "protocol": {"use": "cv", "folds": folds}, "methods": methods, **rest}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def need(present, what):
    """Skip for lack of something, except in CI, where nothing may be lacking."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def compile_latex(body, options="", packages="booktabs,graphicx", preamble=""):
    """Compile an article. Gives its text, that of each page, and LaTeX's complaints about what does not fit."""
    need(shutil.which("pdflatex") and shutil.which("pdftotext"), "pdflatex and pdftotext")
    opening = rf"\documentclass[{options}]{{article}}\usepackage{{{packages}}}{preamble}\begin{{document}}"
    Path("t.tex").write_text(f"{opening}\n{body}\n\\end{{document}}")
    quietly = {"capture_output": True, "text": True, "errors": "replace", "stdin": subprocess.DEVNULL}
    done = subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], **quietly)
    assert done.returncode == 0, done.stdout
    misfits = re.findall(r"Overfull.*|Float too large.*|.*multiply defined.*", done.stdout)
    text = subprocess.run(["pdftotext", "t.pdf", "-"], **quietly).stdout
    return SimpleNamespace(text=text, pages=text.split("\f")[:-1], misfits=misfits)


def papers_results():
    """Copy the papers' committed results into the test's folder, without whatever else a user has run."""
    copy = Path("papers")
    for tables in (CHECKOUT / "configs" / "tables").glob("*.yaml"):
        source = CHECKOUT / "results" / tables.stem
        names = ["run.json", "scores.csv"]
        if source.name in ("transfer-members", "webspam2006"):  # they show times
            names.append("timings.csv")
        (copy / source.name).mkdir(parents=True)
        for name in names:
            shutil.copy(source / name, copy / source.name)
    return copy


def invented_results(methods, datasets, folds=3, notes=None):
    """A results folder of any size with random scores, made by widening that of a tiny run.

    `notes` gives the note of a cell, from its row of scores.csv.
    """
    folder = imbal.run(config(["constant"], folds=folds, metrics=["gmean"]), jobs=1).folder
    record = json.loads((folder / "run.json").read_text())
    record["datasets"] = [record["datasets"][0] | {"name": name} for name in datasets]
    record["config"]["methods"] = [record["config"]["methods"][0] | {"label": label} for label in methods]
    (folder / "run.json").write_text(json.dumps(record))
    names = pd.MultiIndex.from_product([datasets, methods], names=["dataset", "method"]).to_frame(index=False)

    def widened(rows):
        return names.merge(rows.drop(columns=["dataset", "method"]), "cross")

    scores = widened(pd.read_csv(folder / "scores.csv"))
    scores["gmean"] = np.random.default_rng(0).uniform(0.5, 1, len(scores))
    if notes:
        scores["note"] = scores.apply(notes, axis=1)
    scores.to_csv(folder / "scores.csv", index=False)
    widened(pd.read_csv(folder / "timings.csv", dtype=str)).to_csv(folder / "timings.csv", index=False)
    return folder
