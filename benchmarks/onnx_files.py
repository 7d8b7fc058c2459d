"""ONNX files beside their models, on new rows of real tables: python onnx_files.py [PART]..."""

import logging
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
from common import cpu_seconds, run_parts, show
from raw_tables import read_table, split

import imbal
from imbal.datasets.corpora import business
from imbal.datasets.schema import CATEGORY, DATE, TEXT

HEADER = ["New rows", "Largest gap", "Other classes", "MB", "Export, s", "Loading, s", "µs a row", "imbal's µs a row"]
PAPERS = ("rus-once", "rus-multiple", "rus-replacement", "rf-us", "icfsus-erf", "arirf", "mixed-ensemble")


def runtime_inputs(frame, session, kinds):
    """Take the columns from the frame as pandas has read it, without imbal's help."""
    inputs = {}
    for name in (each.name for each in session.get_inputs()):
        column = frame[name]
        if kinds[name] == CATEGORY:
            inputs[name] = column.astype(object).fillna("").astype(str).to_numpy(object)
        elif kinds[name] == DATE:
            inputs[name] = (pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy()
        else:
            inputs[name] = column.to_numpy(float)
    return inputs


def compared(table, method):
    """Fit without free text, which cannot be exported. Times are CPU seconds of one thread."""
    kinds = table.data.schema.features
    texts = [name for name, kind in kinds.items() if kind == TEXT]
    keys = {key: value for key, value in table.keys.items() if key != "words"}
    train, test = (table.frame.iloc[rows].drop(columns=texts) for rows in split(table.data, seed=0))
    model = imbal.fit(train, method=method, jobs=1, allow=[name for name in kinds if name not in texts], **keys)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        exporting = cpu_seconds(model.export, path)
        content = path.read_bytes()
    start = time.process_time()
    session = onnxruntime.InferenceSession(content, options)
    loading = time.process_time() - start
    inputs = runtime_inputs(test, session, kinds)
    start = time.process_time()
    scores, predictions = session.run(None, inputs)
    scoring = time.process_time() - start
    gap = np.abs(scores - model.predict_proba(test)[:, 1]).max()
    start = time.process_time()
    differing = (predictions != model.predict(test).astype(str)).sum()
    per_row = [f"{seconds / len(test) * 1e6:.0f}" for seconds in (scoring, time.process_time() - start)]
    sizes = [f"{number:.1f}" for number in (len(content) / 1e6, exporting, loading)]
    return [f"{len(test):,}", f"{gap:.0e}", differing, *sizes, *per_row]


def blend():
    rows = [[name, *compared(read_table(name), "blend")] for name in business.TABLES]
    show("blend on the suite business", ["Table", *HEADER], rows)


def papers():
    table = read_table("business/hmeq")
    show("The papers' methods on hmeq", ["Method", *HEADER], [[name, *compared(table, name)] for name in PAPERS])


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    run_parts(blend, papers)
