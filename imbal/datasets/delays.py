"""The time that a row's label takes to be known."""

from dataclasses import replace

import numpy as np

from imbal.datasets.dataset import Dataset
from imbal.datasets.file_options import ROW_ORDER
from imbal.datasets.inference import columns_named
from imbal.datasets.names import named_column
from imbal.datasets.parsing.number_dates import as_dates
from imbal.datasets.schema import NUMBER
from imbal.datasets.spec import DatasetSpec
from imbal.errors import InputError


def with_delay(data: Dataset, spec: DatasetSpec, delay: float) -> Dataset:
    """The data set whose labels come so late: by days for moments, however they are written, and else by the unit."""
    if not delay:
        return data
    if data.times is None:
        raise InputError("delay leaves room before later rows, and these have no order. Name their column with time.")
    time = spec.time and spec.time != ROW_ORDER and named_column(spec.time, data.schema.names, "time")
    found = as_dates(data.times) if time and data.schema.by_name[time].kind == NUMBER else None
    data = replace(data, delay=delay)
    if not found or found.form == "%Y" or time in columns_named(data, spec, "numeric"):
        return data
    unit = "months" if found.form == "%Y%m" else "days"
    times = found.days.astype("datetime64[D]").astype("datetime64[M]").astype(float) if unit == "months" else found.days
    if found.form.startswith("Unix") and delay >= np.ptp(times):  # it would leave no row, so it is in the column's unit
        return data
    message = f"the times of '{time}' are {found.form}, so the delay counts {unit}"
    return replace(data, times=times).with_reading(message)
