"""Compare a graph with its model, on made-up rows that stand where the two could part."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.arrays.scores import Scores
from imbal.datasets.drift.profile import Numbers
from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers.typed_tables import read_frame
from imbal.datasets.schema import DATE, DURATION
from imbal.datasets.weights_and_costs import LARGEST_AMOUNT
from imbal.models.fitted_model import FittedModel, ModelMetadata
from imbal.models.onnx.graph import NotExportable
from imbal.models.onnx.inputs import MICROSECONDS_PER_DAY, CategoryColumn, Inputs, NumberColumn
from imbal.models.onnx.runtime import MEND, run
from imbal.models.prediction.scoring import Scorer

TOLERANCE = 1e-6
ROWS = 2000
MOST_CELLS = 2_000_000  # so a wide table gets fewer rows
SHARE_OF_GAPS = 0.05
SHARE_UNSEEN = 0.1
UNSEEN_TEXTS = ("never seen", "未见过", "73519", "-8", "0042", "9000000001.0", "1.5", "1e3")
TIME_STEPS = ("D", "h", "min", "s", "us")  # to which dates are rounded, since whole days and hours are special
FARTHEST_DAYS = 90_000  # from 1970. Within them, pandas holds any time


def probe_rows(inputs: Inputs, fitted: FittedModel) -> pd.DataFrame:
    """Draw each cell from the values that the parts asked for, their neighbours, unseen values and gaps."""
    rng = np.random.default_rng(0)
    rows = min(ROWS, MOST_CELLS // len(inputs.columns))
    profiles = dict(zip(inputs.features, fitted.profile.columns, strict=False)) if fitted.profile else {}
    largest = fitted.schema.notation.largest_number
    cells = {}
    for name, column in inputs.columns.items():
        if isinstance(column, CategoryColumn):
            cells[name] = pd.Series(_texts(column, rows, rng), dtype=object)
            continue
        profile = profiles.get(column)
        values = _numbers(column, profile.quantiles if isinstance(profile, Numbers) else [], rows, rng)
        values = _as_costs(values, rng) if name in inputs.costs else values.clip(-largest, largest)
        cells[name] = _times(values, column, rng) if column.kind in (DATE, DURATION) else pd.Series(values)
    return pd.DataFrame(cells)


def _texts(column: CategoryColumn, rows: int, rng: np.random.Generator) -> np.ndarray:
    known = column.notation.categories.get(column.name) or [""]
    choices = [[""], UNSEEN_TEXTS, column.probes or known, [f" {text} " for text in known]]
    drawn = [rng.choice(np.array(texts, object), rows) for texts in choices]
    rest = (1 - SHARE_OF_GAPS - SHARE_UNSEEN) / 2
    return np.choose(rng.choice(len(drawn), rows, p=[SHARE_OF_GAPS, SHARE_UNSEEN, rest, rest]), drawn)


def _numbers(column: NumberColumn, quantiles: list[float], rows: int, rng: np.random.Generator) -> np.ndarray:
    """Half of the values are at or beside a probe. The others are like those of training, or beyond them."""
    probes = rng.choice(column.probes or [0.0], rows)
    beside = probes + np.spacing(probes) * rng.integers(-1, 2, rows)
    usual = rng.choice(quantiles or column.probes or [1.0], rows)
    unseen = usual + rng.normal(size=rows) * (np.ptp(usual) or 1)
    values = np.where(rng.random(rows) < 0.5, beside, usual)
    values = np.where(rng.random(rows) < SHARE_UNSEEN, unseen, values)
    return np.where(rng.random(rows) < SHARE_OF_GAPS, np.nan, values)


def _as_costs(values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Give half of the rows costs of every size, and so each row whose value imbal would refuse as a cost."""
    of_every_size = 10 ** rng.uniform(-2, 5, len(values))
    is_kept = (values > 0) & (values < LARGEST_AMOUNT) & (rng.random(len(values)) < 0.5)
    return np.where(is_kept, values, of_every_size)


def _times(days: np.ndarray, column: NumberColumn, rng: np.random.Generator) -> pd.Series:
    microseconds = np.round(days.clip(-FARTHEST_DAYS, FARTHEST_DAYS) * MICROSECONDS_PER_DAY)
    exact = pd.Series(microseconds.astype("timedelta64[us]"))
    spans = pd.Series(np.choose(rng.integers(len(TIME_STEPS), size=len(days)), list(map(exact.dt.round, TIME_STEPS))))
    return spans if column.kind == DURATION else np.datetime64(0, "us") + spans


def as_inputs(rows: pd.DataFrame, names: Mapping[str, str]) -> dict[str, np.ndarray]:
    """Give the columns as a runtime takes them, under the names of their inputs."""
    arrays = {}
    for column, name in names.items():
        values = rows[column].to_numpy()
        if values.dtype.kind == "M":
            values = values - np.datetime64(0, "s")
        arrays[name] = values / np.timedelta64(1, "s") if values.dtype.kind == "m" else values
    return arrays


def largest_gap(
    content: bytes, rows: pd.DataFrame, names: Mapping[str, str], metadata: ModelMetadata, fitted: FittedModel
) -> float:
    """Give the largest difference between ONNX Runtime's scores and imbal's, or refuse a file that is wrong."""
    expected = _scores_of_imbal(rows, metadata, fitted)
    scores, predictions = run(content, as_inputs(rows, names))
    gap = np.abs(scores - (expected.values[:, 1] if expected.n_classes == 2 else expected.values)).max()
    if not gap <= TOLERANCE:
        raise NotExportable(f"ONNX Runtime's scores differ from imbal's by up to {gap:.2g}", MEND)
    differing = (predictions != np.array(metadata.classes, object)[expected.predicted]).sum()
    if differing:
        raise NotExportable(f"ONNX Runtime gives {differing:,} of {len(rows):,} rows another class than imbal", MEND)
    return float(gap)


def _scores_of_imbal(rows: pd.DataFrame, metadata: ModelMetadata, fitted: FittedModel) -> Scores:
    """Score the rows as `imbal predict` would, so that their reading is checked too."""
    schema = fitted.schema
    cells = read_frame(rows, "the rows of the check")
    if schema.indices:
        indices = np.array(schema.used_indices or schema.indices)
        numbers = sparse.csr_matrix(rows[indices.astype(str)].to_numpy())
        arrays = (numbers.data, indices[numbers.indices], numbers.indptr)
        cells = replace(cells, matrix=sparse.csr_matrix(arrays, (len(rows), indices.max() + 1)))
    return Scorer(metadata, fitted, FileOptions()).score(cells).scores
