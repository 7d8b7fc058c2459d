"""How a table is read, from Python."""

from pathlib import Path
from typing import Any

from imbal.api.rows_and_splits import source_of
from imbal.config.schema import DatasetEntry
from imbal.datasets.corpora.store import Store
from imbal.datasets.frames import Source
from imbal.datasets.loading import examine
from imbal.messages.option_hints import as_keywords
from imbal.messages.questions import worded_for_python
from imbal.tables.description import Description


def describe(
    data: Source, target: str | int | None = None, *, data_dir: str | Path | None = None, **dataset: Any
) -> Description:
    """Say how a table is read, as `imbal describe` does. Nothing is fitted.

    Parameters
    ----------
    data : DataFrame, path or str
        The rows with their classes, a file, or a name of `imbal list datasets`.
    target : str, int or None, default=None
        The class column, by name or by its number from 1. None is the format's own, or else the last.
    data_dir : path or None, default=None
        The data folder. None is ``$IMBAL_DATA``, or else ``./data``.
    **dataset
        The other keys of a config's data set, such as `numeric`, `categorical`, `drop` and `group`.

    Returns
    -------
    Description
        With each column's kind, role and reason, the classes, and the open questions.

    Raises
    ------
    InputError
        If the table cannot be read at all.

    Examples
    --------
    >>> import imbal, pandas as pd
    >>> rows = pd.DataFrame({"no": range(40), "calls": [0, 1, 2, 8] * 10, "churned": [0, 0, 0, 1] * 10})
    >>> imbal.describe(rows, target="churned").columns["role"].tolist()
    ['id', 'feature', 'target']
    """
    spec = DatasetEntry.checked(source_of(data) | ({} if target is None else {"target": target}) | dataset)
    copies = spec.protocol.copies if spec.protocol else "together"
    with worded_for_python():
        return Description(spec.label, examine(spec, Path(), Store.at(data_dir), 0, copies), as_keywords)
