"""Fit AutoGluon, for raw_tables.py. It runs in an environment of its own: python autogluon_fit.py FOLDER

The folder has train.parquet and test.parquet. It gets result.npz, with the test rows' scores and the fit's CPU seconds.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from autogluon.tabular import TabularPredictor

WALL_SECONDS = 90
LEARNERS = {"GBM": {}, "CAT": {}, "XGB": {}, "RF": {}, "XT": {}}

folder = Path(sys.argv[1])
train = pd.read_parquet(folder / "train.parquet")
predictor = TabularPredictor("label", "binary", "average_precision", path=str(folder / "model"), verbosity=0)
start = time.process_time()
predictor.fit(
    train,
    hyperparameters=LEARNERS,
    time_limit=WALL_SECONDS,
    num_bag_folds=5,
    num_cpus=1,
    num_gpus=0,
    ag_args_ensemble={"fold_fitting_strategy": "sequential_local"},  # in this process, whose CPU time can be read
)
seconds = time.process_time() - start
scores = predictor.predict_proba(pd.read_parquet(folder / "test.parquet"), as_multiclass=False)
np.savez(folder / "result.npz", scores=scores.to_numpy(), seconds=seconds)
