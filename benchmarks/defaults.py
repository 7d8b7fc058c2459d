"""`blend` beside the defaults of other libraries, and a saved model in use: python defaults.py [PART]..."""

import statistics
import tempfile
import time
import warnings
from pathlib import Path

import pandas as pd
from common import IMBAL, cpu_seconds, made_up, measured, run_parts, show
from scipy.stats import wilcoxon
from threadpoolctl import threadpool_limits

import imbal
from imbal.analysis.significance.statistics import holm
from imbal.config import load_config
from imbal.datasets.corpora.store import Store
from imbal.experiment.planning.plan import make_plan
from imbal.experiment.training.preparing import Preparation, prepare
from imbal.features import take_rows
from imbal.methods.recipe import train
from imbal.metrics import LabelledPredictions, measure
from imbal.predictors.pipeline import Pipeline
from imbal.trees.kernels import load_kernels

RIVALS = {
    "Blend": "blend",
    "CatBoost": {"use": "catboost.CatBoostClassifier", "verbose": 0, "allow_writing_files": False},
    "LightGBM": {"use": "lightgbm.LGBMClassifier", "verbose": -1},
    "Self-paced ensemble": "self-paced",
    "Balanced random forest": "balanced-random-forest",
    "ARIRF": "arirf",
}


def cells(datasets, methods):
    """On the folds of `imbal run`, but in this process, whose CPU time can be read."""
    config = load_config({"datasets": datasets, "protocol": {"folds": 5}, "methods": methods})
    for cell in make_plan(config, Store.at(None)).cells:
        data, split = cell.dataset.data, cell.tested.split
        prepared, start = prepare(data, split.train, split.seed, Preparation()), time.process_time()
        predictor = train(cell.method.recipe, prepared.fold, split.seed).predictor
        seconds = time.process_time() - start
        scores = Pipeline(prepared.encoder, predictor).scores(take_rows(data.X, split.test))
        predictions = LabelledPredictions(
            data.y[split.test], scores.predicted, scores.values, None, None, scores.kind != "votes"
        )
        names = {"dataset": cell.dataset.name, "method": cell.method.label, "seconds": seconds}
        yield names | measure(["auprc", "brier"], predictions)


def beside_blend(title, means):
    auprc = means["auprc"].unstack()
    rivals = [name for name in RIVALS if name != "Blend"]
    p_values = holm([wilcoxon(auprc["Blend"], auprc[name], zero_method="zsplit").pvalue for name in rivals])
    rows = []
    for name, p in zip(RIVALS, [None, *p_values], strict=True):
        own, gaps = means.xs(name, level="method").mean(), auprc["Blend"] - auprc[name]
        against = (
            ["–", "–"] if p is None else [f"{(gaps > 0).sum()}/{(gaps == 0).sum()}/{(gaps < 0).sum()}", f"{p:.2g}"]
        )
        rows.append(
            [name, f"{own['auprc']:.4f}", f"{own['brier']:.4f}".replace("nan", "–"), f"{own['seconds']:.3f}", *against]
        )
    show(title, ["Method", "AUPRC", "Brier", "CPU s per fit", "Blend wins/ties/loses", "p, Holm"], rows)


def unseen_sets():
    parts = []
    for suite in ("keel", "keel-multi"):
        parts.append(pd.DataFrame(cells([suite], RIVALS)).groupby(["dataset", "method"]).mean())
        beside_blend(f"Means over {suite}", parts[-1])
    beside_blend("Means over both suites", pd.concat(parts))


def one_row():
    X, y = made_up(5000, features=15, share=0.1)
    towns = {f"town {number}": pd.cut(X[:, number], 5, labels=list("abcde")) for number in range(5)}
    table, rows = pd.DataFrame(X).add_prefix("x").assign(**towns, label=y), []
    for method in ("random-forest", "blend"):
        with tempfile.TemporaryDirectory() as folder:
            imbal.fit(table, "label", method).save(Path(folder, "m"))
            model = imbal.load(Path(folder, "m"))
        seconds = statistics.median(cpu_seconds(model.predict_proba, table[n : n + 1]) for n in range(300))
        rows.append([method, f"{1000 * seconds:.1f}"])
    show("Scoring one row of 15 numbers and 5 categories with a loaded model", ["Method", "CPU ms"], rows)


def predicting():
    """Time and memory of the whole process, for a saved `blend`."""
    rows = []
    with tempfile.TemporaryDirectory() as name:
        model, file = Path(name, "m"), Path(name, "new.csv")
        X, y = made_up(20_000, share=0.05)
        imbal.fit(pd.DataFrame(X).add_prefix("x").assign(label=y), "label").save(model)
        for size in (1, 100_000, 1_000_000):
            pd.DataFrame(made_up(size)[0].round(4)).add_prefix("x").to_csv(file, index=False)
            runs = [measured(*IMBAL, "predict", model, file, cpu=True) for _ in range(3 if size == 1 else 1)]
            seconds, megabytes = map(statistics.median, zip(*runs, strict=True))
            rows.append([f"{size:,}", f"{seconds:.1f}", f"{megabytes:.0f}"])
    show("imbal predict on a CSV file of 30 numbers", ["Rows", "CPU s", "Peak MB"], rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    load_kernels()
    with threadpool_limits(1):
        run_parts(unseen_sets, one_row, predicting)
