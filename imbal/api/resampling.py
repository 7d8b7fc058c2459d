"""What a sampler makes of a table, from Python."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from imbal.api.rows_and_splits import source_of
from imbal.config.schema import DatasetEntry
from imbal.datasets.corpora.store import Store
from imbal.datasets.frames import Source
from imbal.errors import InputError
from imbal.features import Scale
from imbal.messages.questions import worded_for_python
from imbal.methods.parameters import Seed, checked
from imbal.resampling import build_sampler, resample_table
from imbal.resampling.output import typed_frame


def resample(
    data: Source,
    target: str | int | None = None,
    sampler: Any = "smote",
    *,
    scale: Scale | None = None,
    seed: int = 0,
    data_dir: str | Path | None = None,
    **dataset: Any,
) -> pd.DataFrame:
    """Give what a sampler makes of a table, as `imbal resample` does. The rows are for training only.

    Parameters
    ----------
    data : DataFrame, path or str
        The rows with their classes, a file, or a name of `imbal list datasets`.
    target : str, int or None, default=None
        The class column, by name or by its number from 1. None is the format's own, or else the last.
    sampler : str, dict, list or object, default="smote"
        A sampler as a config writes it, or any object with `fit_resample`.
    scale : {"minmax", "standard"} or None, default=None
        How to scale the features that the sampler sees. The rows come back in their own units.
    seed : int, default=0
        The seed of the sampler.
    data_dir : path or None, default=None
        The data folder. None is ``$IMBAL_DATA``, or else ``./data``.
    **dataset
        The other keys of a config's data set, such as `categorical` and `drop`.

    Returns
    -------
    DataFrame
        The kept rows and then the added ones, in the table's own columns. `imbal_new_row` is 1 in the added ones.

    Raises
    ------
    InputError
        If the table cannot be read, or the sampler cannot run on it.

    Examples
    --------
    >>> import imbal, pandas as pd
    >>> rows = pd.DataFrame({"calls": [0, 1, 2, 8, 1, 0, 3, 9] * 5, "churned": [0, 0, 0, 1] * 10})
    >>> imbal.resample(rows, "churned", "smote").groupby("churned")["imbal_new_row"].sum().tolist()
    [0, 20]
    """
    spec = DatasetEntry.checked(source_of(data) | ({} if target is None else {"target": target}) | dataset)
    for name, kind, value in (("seed", Seed, seed), ("scale", Scale | None, scale)):
        try:
            checked(kind, value)
        except ValueError as error:
            raise InputError(f"{name} {error}") from None
    with worded_for_python():
        table = resample_table(spec, build_sampler(sampler), Store.at(data_dir), seed, scale)
    for text in table.warnings:
        warnings.warn(text, stacklevel=2)
    return typed_frame(table)
