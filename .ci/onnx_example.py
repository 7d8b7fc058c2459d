"""Run the example of docs/onnx.md in the current folder, and compare its scores with those of `imbal predict`."""

import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pandas as pd

import imbal

PAGE = Path(__file__).parents[1] / "docs" / "onnx.md"


def orders(rows, seed):
    """Make up a table whose model needs gaps, codes, pairs of categories and the calendar."""
    rng = np.random.default_rng(seed)
    shop = rng.integers(60, size=rows)
    hour = (shop + rng.integers(4, size=rows)) % 24
    placed = pd.Timestamp("2022-01-01") + pd.to_timedelta(24 * rng.integers(800, size=rows) + hour, "h")
    amount = rng.normal(50, 20, rows).round(1)
    risk = amount / 20 + shop / 20 + 3 * ((shop + hour) % 2) + (placed.day_of_week == 4) + (placed.month == 2)
    late = np.where(risk + rng.normal(size=rows) > 8, "yes", "no")
    table = pd.DataFrame({"amount": amount, "shop": (100 + shop).astype(str), "placed": placed})
    return table.mask(rng.random(table.shape) < 0.05).assign(late=late)


def block(language):
    [code] = re.findall(f"```{language}\n(.*?)```", PAGE.read_text(), re.DOTALL)
    return code


def predictions_of(*command):
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return pd.read_csv(io.StringIO(output[output.index("prediction,score") :]))


imbal.fit(orders(3000, seed=0), "late", categorical=["shop"]).save("orders.imbal")
new = orders(500, seed=1).drop(columns="late")
new.loc[:2, "shop"] = ["999", "closed", " 107 "]
new["placed"] = new["placed"].dt.strftime("%Y-%m-%dT%H:%M:%SZ")
new.to_json("new.json", orient="records")
Path("score.mjs").write_text(block("js"))

found = predictions_of("bash", "-euc", block("sh"))
expected = predictions_of(sys.executable, "-m", "imbal", "predict", "orders.imbal", "new.json")
pd.testing.assert_frame_equal(found, expected, rtol=0, atol=1e-6)
operators = {node.op_type for node in onnx.load("orders.onnx").graph.node}
assert operators >= {"TreeEnsemble", "BitShift", "RegexFullMatch", "Mod"}, "the model lacks a kind of feature"
gap = (found["score"] - expected["score"]).abs().max()
print(f"JavaScript gave imbal's classes for {len(found)} rows, and its scores to within {gap:.0e}.")
