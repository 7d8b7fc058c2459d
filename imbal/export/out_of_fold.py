"""A method's predictions for its test rows, beside the numbers and any columns that those rows have in their file."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from imbal.datasets.readers import read_file
from imbal.datasets.readers.file_cells import Cells, FileCells, stack
from imbal.datasets.readers.typed_tables import read_frame, with_index_levels
from imbal.datasets.spec import DatasetSpec
from imbal.errors import InputError, counted, listing, suggest
from imbal.export.own_data import config_folder_of, unchanged_spec
from imbal.models.prediction.output_table import PredictionTable
from imbal.results.outcomes import Predictions
from imbal.results.run import Run

log = logging.getLogger(__name__)


def out_of_fold(
    run: Run, method: str, dataset: str | None, keep: Sequence[str], frames: Mapping[str, pd.DataFrame] | None = None
) -> PredictionTable:
    """Gather a method's predictions, by condition, repeat and row. `frames` are the data sets that Python gave."""
    dataset = _chosen_dataset(run, method, dataset)
    positions = _finished_cells(run, dataset, method)
    cells = [run.cell_predictions(position) for position in positions]
    joined = Predictions.joined(cells)
    of_rows = run.scores.iloc[np.repeat(positions, [len(cell.rows) for cell in cells])]
    levels = [pd.factorize(of_rows[name])[0] for name in run.conditions]
    order = np.lexsort([joined.rows, of_rows["repeat"], *reversed(levels)])

    places = {"row": joined.rows.astype(np.int64)}
    places |= {name: pd.to_numeric(of_rows[name]).to_numpy() for name in ("repeat", "fold", *run.conditions)}
    # An earlier imbal numbered the rows of ready-made folds within each test file.
    restarts = bool(pd.DataFrame(places).drop(columns="fold").duplicated().any())
    _warn_of_earlier_numbers(run, dataset, restarts)
    if joined.weights is not None:
        places["weight"] = joined.weights
    columns: dict[str, Cells] = {name: pa.array(values) for name, values in places.items()}
    if keep:
        folds = places["fold"] if restarts else None
        kept = _kept_columns(run, dataset, keep, (frames or {}).get(dataset), joined.rows, folds)
        for name, values in kept.items():
            while name in (*columns, "truth"):
                name = f"input_{name}"
            columns[name] = values
    classes = run.datasets[dataset].classes
    columns["truth"] = pa.array(classes, pa.string()).take(joined.truth)
    in_order = {name: values.take(order) for name, values in columns.items()}
    scores = joined.as_scores._replace(values=joined.scores[order], chosen=joined.predicted[order])
    return PredictionTable(in_order, classes, scores)


def _chosen_dataset(run: Run, method: str, dataset: str | None) -> str:
    if method not in run.methods:
        raise InputError(f"{run.name} has no method '{method}'. {suggest(method, run.methods)}")
    if run.methods[method].best_of:
        sources = listing(map(repr, run.methods[method].best_of))
        raise InputError(f"'{method}' is the best of other methods, and has no predictions. Name one of {sources}.")
    names = [name for name in run.datasets if (name, method) in run.positions]
    if dataset is None and len(names) == 1:
        return names[0]
    if dataset is None:
        raise InputError(f"'{method}' ran on {listing(names) or 'nothing'}. Name the data set to take.")
    if dataset not in names:
        raise InputError(f"'{method}' ran on no data set '{dataset}'. {suggest(dataset, names)}")
    return dataset


def _warn_of_earlier_numbers(run: Run, dataset: str, restarts: bool) -> None:
    if restarts:
        log.warning("an earlier imbal numbered the rows of %s anew in each file. Run its config again.", dataset)
    elif run.record.origin is None:  # of release 0.2 or before
        log.warning("if rows of %s were left out, `row` counts only the others. Run its config again.", dataset)


def _finished_cells(run: Run, dataset: str, method: str) -> np.ndarray:
    positions = run.positions[dataset, method]
    has_failed = run.failed[positions]
    if has_failed.all():
        raise InputError(
            f"'{method}' failed on {dataset}, so it has no predictions: {run.scores['note'].iloc[positions[0]]}"
        )
    if has_failed.any():
        log.warning("%s of '%s' failed, and those rows are left out.", counted(int(has_failed.sum()), "fold"), method)
    return positions[~has_failed]


def _kept_columns(
    run: Run, dataset: str, keep: Sequence[str], frame: pd.DataFrame | None, rows: np.ndarray, folds: np.ndarray | None
) -> dict[str, Cells]:
    """Read these columns again, at these rows. A results folder holds no value of the data.

    With `folds`, each row is numbered within the test file of its ready-made fold.
    """
    files = np.zeros(len(rows), int)
    if frame is not None:
        raw = read_frame(with_index_levels(frame, keep), "the data frame")
    else:
        spec = unchanged_spec(run, dataset)
        if spec is None:
            raise InputError(
                f"no file of {dataset} is at hand to keep columns of. Join them by `row`, which is from 0."
            )
        raw = _read_again(spec, config_folder_of(run))
        if spec.fold_files and folds is not None:
            files = 2 * folds - 1
        elif spec.fold_files:
            if np.count_nonzero(raw.file < 2) != run.datasets[dataset].rows:
                raise InputError(f"rows of the folds of {dataset} were left out, so no column can be kept.")
            files, rows = raw.file[rows], raw.numbers[rows]
        elif spec.test and run.datasets[dataset].protocol.use == "official":
            files += 1
        elif spec.test:
            raise InputError(f"the folds of {dataset} mix the rows of two files, so no column can be kept.")
    places = pd.MultiIndex.from_arrays([raw.file, raw.numbers]).get_indexer(pd.MultiIndex.from_arrays([files, rows]))
    if (places < 0).any():
        raise InputError(f"{raw.name} has changed since the run. Run the config again.")
    names = [raw.column(name, "keep") for name in keep]
    return {name: raw.cells[name].take(places) for name in names}


def _read_again(spec: DatasetSpec, folder: Path) -> FileCells:
    return stack([read_file(folder / Path(path).expanduser(), spec.as_written) for path in spec.paths_read])
