"""Columns of dates, and the form that all of a column's dates share."""

import numpy as np
import pandas as pd
import pyarrow as pa

from imbal.advising import option
from imbal.datasets import dates
from imbal.datasets.columns.strays import refuse_strays
from imbal.datasets.readers.raw import Raw
from imbal.errors import InputError

YEAR_2040 = 25_567  # in days since 1970


def read_dates(
    raw: Raw, name: str, texts: pa.Array, asked: str | None, known: str | None
) -> tuple[str, np.ndarray] | None:
    """The form and the days, or None if these are no dates. `asked` is the user's form, `known` a model's."""
    series = pd.Series(texts.to_numpy(zero_copy_only=False), dtype=object)
    present = series.notna().to_numpy()
    given = [form for form in (raw.date_forms.get(name), asked, known) if form]
    guessed = [form for text in series.dropna().head(5) for form in dates.forms_of(text)]
    if name in raw.date_forms:  # then only what can be read in no other order
        guessed = [form for form in guessed if form == dates.ISO]
        given = [form for form in given if form != known or form == raw.date_forms[name]]
    parsed = {form: dates.as_days(series, form) for form in dict.fromkeys(given + guessed)}
    failed = {form: present & np.isnan(days) for form, days in parsed.items()}
    form = min(failed, key=lambda form: failed[form].sum(), default=None)
    # 2011-12 beside 2012-13 is a season, not a month.
    most_failed = 0 if form == dates.MONTH else present.sum() / 2
    if form is None or (not known and name not in raw.date_forms and failed[form].sum() > most_failed):
        return None
    refuse_strays(raw, name, texts, failed[form], form if form == dates.DURATION else "dates", bool(known))
    if form not in given:
        _refuse_rivals(raw, name, texts, form, {other: parsed[other] for other in parsed if not failed[other].any()})
    if "%y" in form and (late := parsed[form] >= YEAR_2040).any():
        raw.warnings.append(
            f"'{texts[int(late.argmax())]}' in '{name}' is read as after 2039, like every year from 40 to 68. "
            "If it is of the last century, write the years with four digits"
        )
    if known and form not in given:
        raw.warnings.append(f"read the dates of '{name}' as {form}, where training had {known}")
    elif form not in (dates.ISO, dates.DURATION):
        raw.reading.append(f"the dates of '{name}' are {form}")
    return form, parsed[form]


def _refuse_rivals(raw: Raw, name: str, texts: pa.Array, form: str, readings: dict[str, np.ndarray]) -> None:
    """Ask if another form fits every row too, and gives other days."""
    present = ~np.isnan(readings[form])
    for other, days in readings.items():
        # Nearly every 15/03/24 could be year first. Where it is not, its days as years scatter the dates.
        scatters = other.startswith("%y") and np.ptp(days[present]) > np.ptp(readings[form][present])
        if not scatters and (differs := present & (days != readings[form])).any():
            row = int(differs.argmax())
            raise InputError(
                f"{raw.place(row)}: '{texts[row]}' in '{name}' could be day first, or not. "
                f"Say its form, with {option('dates', form)} or {option('dates', other)}. "
                f"If these are no dates, add {option('categorical', name)}."
            )
