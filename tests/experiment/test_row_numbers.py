"""The `row` of out-of-fold predictions, where the rows come from several files."""

from pathlib import Path

import numpy as np
import pytest
from helpers import frame

import imbal

TABLE = frame().sample(frac=1, random_state=0, ignore_index=True).round(4)


def write_keel(name, rows):
    header = "@relation t\n" + "".join(f"@attribute {column} real\n" for column in TABLE.columns[:-1])
    header += f"@attribute {TABLE.columns[-1]} {{no, yes}}\n@data\n"
    Path(name).write_text(header + rows.to_csv(index=False, header=False))


def test_the_rows_of_ready_made_folds_are_those_of_the_data_set():
    for fold in range(3):
        write_keel(f"t-3-{fold + 1}tra.dat", TABLE[TABLE.index % 3 != fold])
        write_keel(f"t-3-{fold + 1}tst.dat", TABLE[TABLE.index % 3 == fold])
    results = imbal.run({"datasets": [{"path": "t-3-*tra.dat"}], "methods": ["logistic"]}, jobs=1)
    said = results.predictions("logistic", keep="x0")
    data = imbal.dataset("t-3-*tra.dat")
    assert said["row"].tolist() == list(range(len(TABLE)))
    assert said["truth"].tolist() == np.array(data.classes)[data.y].tolist()
    assert said["x0"].astype(float).tolist() == pytest.approx(data.X[:, 0])


@pytest.mark.parametrize(("protocol", "first"), [("official", 60), ({"use": "cv", "folds": 3}, 0)])
def test_no_two_tested_rows_of_a_training_and_a_test_file_share_a_number(protocol, first):
    TABLE[:60].to_csv("train.csv", index=False)
    TABLE[60:].to_csv("test.csv", index=False)
    entry = {"path": "train.csv", "test": "test.csv", "protocol": protocol}
    said = imbal.run({"datasets": [entry], "methods": ["logistic"]}, jobs=1).predictions("logistic")
    assert said["truth"].tolist() == TABLE.iloc[first + said["row"], -1].tolist()
    assert said["row"].tolist() == list(range(len(TABLE) - first))
