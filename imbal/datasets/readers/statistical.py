"""The files of Stata, SAS and SPSS, through pyreadstat."""

import re
from collections.abc import Callable
from typing import IO, Any

import numpy as np
import pandas as pd

from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.typed_tables import read_frame
from imbal.errors import InputError

XPORT_START = b"HEADER RECORD"
XPORT_MEMBER = b"HEADER RECORD*******MEMB"
SAV_START = b"$FL"

# A date is a number with a display format. pyreadstat knows only some of those, and cuts a duration at 24 hours.
# So these give, for each program and by the format's start, the moment that the number counts from, and its step.
SECOND = np.timedelta64(1, "s")
DAY = np.timedelta64(1, "D")
WEEK = np.timedelta64(1, "W")
MONTH = np.timedelta64(1, "M")
DATE_FORMATS: dict[str, dict[str, tuple[str, np.timedelta64]]] = {
    "Stata": {
        "%-?t[cC]": ("1960", np.timedelta64(1, "ms")),
        "%-?t?d": ("1960", DAY),
        "%-?tw": ("1960", WEEK),
        "%-?tm": ("1960", MONTH),
        "%-?tq": ("1960", 3 * MONTH),
        "%-?th": ("1960", 6 * MONTH),
        "%-?ty": ("0000", 12 * MONTH),
    },
    "SAS": {
        "DATETIME|DATEAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|MDYAMPM|NLDATM|TOD": ("1960", SECOND),
        "(B|E|IS)8601(D[NTXZ]|LX)": ("1960", SECOND),
        r"(DATE|DAY|DOWNAME|JUL(DAY|IAN)|MON(NAME|TH|YY)|QTRR?|WEEKDA(TE|TX|Y)|WORDDAT.|YEAR)[\d.]*$": ("1960", DAY),
        "DDMMYY|MMDDYY|MMYY|YYMM|YYMON|YYQ|WEEKV|NENGO|MINGUO|NLDATE|(B|E|IS)8601DA": ("1960", DAY),
    },
    "SPSS": {"[AEJS]?DATE|YMDHMS|MOYR|QYR|WKYR": ("1582-10-14", SECOND)},
}


def read_stata(name: str, file: IO[bytes], options: FileOptions) -> FileCells:
    from pyreadstat import read_dta

    return _read(name, file, options, "Stata", read_dta)


def read_sas(name: str, file: IO[bytes], options: FileOptions) -> FileCells:
    from pyreadstat import read_sas7bdat, read_xport

    is_xport = file.read(len(XPORT_START)) == XPORT_START
    if is_xport and file.read().count(XPORT_MEMBER) > 1:  # pyreadstat would take the next one's header for rows
        raise InputError(f"{name} holds several data sets. Export the one to read to a file of its own.")
    return _read(name, file, options, "SAS", read_xport if is_xport else read_sas7bdat)


def read_spss(name: str, file: IO[bytes], options: FileOptions) -> FileCells:
    from pyreadstat import read_por, read_sav

    return _read(name, file, options, "SPSS", read_sav if file.read(len(SAV_START)) == SAV_START else read_por)


def _read(name: str, file: IO[bytes], options: FileOptions, program: str, read: Callable[..., Any]) -> FileCells:
    file.seek(0)
    encoding = {} if options.encoding == "utf-8" else {"encoding": options.encoding}  # or else the file's own
    try:
        frame, declared = read(file, disable_datetime_conversion=True, **encoding)
    except Exception as error:  # the parser meets a damaged file with errors of every kind
        raise InputError(
            f"{name} cannot be read as a file of {program}: {str(error).rstrip('.')}. "
            "Name its encoding if that is the cause, or save it as CSV."
        ) from error
    for column, display_format in declared.original_variable_types.items():
        scales = [scale for form, scale in DATE_FORMATS[program].items() if re.match(form, display_format or "")]
        is_date = scales and declared.readstat_variable_types[column] != "string"
        if is_date and not find_name(column, options.numeric):
            frame[column] = _moments(frame[column].to_numpy(float, na_value=np.nan), *scales[0])
        elif column in declared.variable_value_labels:
            frame[column] = _labelled(frame[column], declared.variable_value_labels[column])
    return read_frame(frame, name, reading=[program])


def _moments(counts: np.ndarray, epoch: str, step: np.timedelta64) -> np.ndarray:
    if step.dtype == WEEK.dtype:  # Stata starts the 52 weeks of each year on 1 January
        years, weeks = np.divmod(counts, 52)
        return _moments(years, epoch, 12 * MONTH) + weeks * WEEK
    if step.dtype != MONTH.dtype:  # a fraction of a second or a day counts
        step = step.astype("timedelta64[us]")
    return (np.datetime64(epoch) + counts * step).astype("datetime64[us]")


def _labelled(values: pd.Series, labels: dict[Any, str]) -> pd.Series:
    """Each value as its label. Labels for only some values, such as "refused" for 99, make no categories."""
    named = values.astype(object).map(lambda value: labels.get(value, value))
    return named.astype("category") if values.dropna().isin(list(labels)).all() else named
