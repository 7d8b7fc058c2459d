"""The model that Python callers and `imbal predict` score with."""

import html
import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from imbal.datasets.checks import unseen_warning
from imbal.datasets.file_options import FileOptions
from imbal.datasets.new_rows import read_new_rows
from imbal.errors import InputError, counted, listing
from imbal.features import Rows
from imbal.features.tabular import TableEncoder, columns_of
from imbal.foreign.calling import what_failed
from imbal.models.archive import MEND, write_model
from imbal.models.contents import About, Contents
from imbal.models.profile import has_no_features
from imbal.notes import collected_notes
from imbal.scores import Scores

Source: TypeAlias = pd.DataFrame | str | PathLike[str]
AS_THEY_ARE = FileOptions()


class Scored(NamedTuple):
    X: Rows
    scores: Scores
    warnings: list[str]
    kept: dict[str, list[str]]


class Model:
    """A fitted method with its preprocessing and its threshold. `imbal.fit` and `imbal.load` return one.

    It scores a data frame or a file that has the training columns, in any order. It warns with a `UserWarning`
    when the rows differ much from those of training.

    Attributes
    ----------
    classes_ : ndarray
        The labels, in the order of the columns of `predict_proba`. Of two, the second is the positive one.
    score_kind : {"probabilities", "votes", "margins"} or None
        What the scores are. It is None for a file of format 1, which did not record it.

    Examples
    --------
    >>> import imbal, pandas as pd
    >>> rows = pd.DataFrame({"calls": [0, 1, 2, 8] * 10, "churned": [False, False, False, True] * 10})
    >>> model = imbal.fit(rows, target="churned", method="logistic")
    >>> model.predict(pd.DataFrame({"calls": [1, 9]})).tolist()
    [False, True]
    >>> model
    <imbal model: logistic, fitted on 40 rows of data; finds 'True'>
    """

    def __init__(self, about: About, contents: Contents) -> None:
        self._about, self._contents = about, contents

    @property
    def classes_(self) -> np.ndarray:
        return np.array(self._about.labels) if self._about.labels else np.array(self._about.classes, object)

    @property
    def score_kind(self) -> str | None:
        return self._about.score_kind

    def predict(self, data: Source, **reading: Any) -> np.ndarray:
        """Give a label for each row.

        Parameters
        ----------
        data : DataFrame or path
            The rows to score.
        **reading
            How to read a file, as in a config: `sep`, `encoding`, `sheet` and so on.

        Returns
        -------
        ndarray
            One of `classes_` per row, by the model's threshold.

        Examples
        --------
        >>> import imbal, pandas as pd
        >>> rows = pd.DataFrame({"plan": ["a", "a", "a", "b"] * 10, "left": ["no", "no", "no", "yes"] * 10})
        >>> imbal.fit(rows, target="left", method="cart").predict(rows[2:4]).tolist()
        ['no', 'yes']
        """
        return self.classes_[self._with_warnings(data, reading).predicted]

    def predict_proba(self, data: Source, **reading: Any) -> np.ndarray:
        """Give each row's score for each class. It warns if they are votes or margins, and no probabilities.

        Parameters
        ----------
        data : DataFrame or path
            The rows to score.
        **reading
            How to read a file, as in a config.

        Returns
        -------
        ndarray
            Rows × classes, in the order of `classes_`.

        Examples
        --------
        >>> import imbal, pandas as pd
        >>> rows = pd.DataFrame({"plan": ["a", "a", "a", "b"] * 10, "left": ["no", "no", "no", "yes"] * 10})
        >>> imbal.fit(rows, target="left", method="cart").predict_proba(rows[2:4]).tolist()
        [[1.0, 0.0], [0.0, 1.0]]
        """
        scores = self._with_warnings(data, reading)
        if scores.kind != "probabilities":
            mend = "For probabilities, fit the method with `calibration: sigmoid`."
            warnings.warn(f"These scores are {scores.kind}, not probabilities. {mend}", stacklevel=2)
        return scores.values

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to a file, which may replace an earlier model but no other file.

        Parameters
        ----------
        path : path
            By custom, its name ends in `.imbal`.

        Examples
        --------
        >>> import imbal, pandas as pd
        >>> rows = pd.DataFrame({"calls": [0, 1, 2, 8] * 10, "churned": [0, 0, 0, 1] * 10})
        >>> imbal.fit(rows, target="churned", method="cart").save("churn.imbal")
        >>> imbal.load("churn.imbal").classes_.tolist()
        [0, 1]
        """
        write_model(Path(path), self._about, self._contents)

    def _with_warnings(self, data: Source, reading: dict[str, Any]) -> Scores:
        options = FileOptions.checked(reading) if reading else AS_THEY_ARE
        scored = score(self._about, self._contents, data, options)
        for text in scored.warnings:
            warnings.warn(f"{text}.", stacklevel=3)
        return scored.scores

    def _facts(self) -> dict[str, str]:
        about, layout = self._about, self._contents.layout
        facts = {"Method": about.label, "Fitted on": f"{counted(about.rows, 'row')} of {about.dataset}"}
        facts["Classes"] = listing(about.classes, 20) + (" (positive)" if len(about.classes) == 2 else "")
        facts["Features"] = f"the words of {layout.text}" if layout.text else listing(layout.features, 20)
        facts["Scores"] = about.score_kind or ""
        facts["Threshold"] = f"{about.details['threshold']:.4g}" if "threshold" in about.details else ""
        return {name: text for name, text in (facts | {"Notes": "; ".join(about.notes)}).items() if text}

    def __repr__(self) -> str:
        classes = self._about.classes
        task = f"finds {classes[1]!r}" if len(classes) == 2 else f"{len(classes)} classes"
        return f"<imbal model: {self._about.label}, fitted on {self._facts()['Fitted on']}; {task}>"

    def _repr_html_(self) -> str:
        row = '<tr><th style="text-align: left">{}</th><td style="text-align: left">{}</td></tr>'
        return f"<table>{''.join(row.format(name, html.escape(text)) for name, text in self._facts().items())}</table>"


def score(about: About, contents: Contents, source: Source, options: FileOptions, keep: Sequence[str] = ()) -> Scored:
    """Read the rows, score them, and say what is odd about them."""
    if not isinstance(source, pd.DataFrame | str | PathLike):
        raise InputError(f"the rows must be a data frame or a path, not a {type(source).__name__}.")
    if about.missing:
        options = options.model_copy(update={"missing": [*about.missing, *options.missing]})
    source = source if isinstance(source, pd.DataFrame) else Path(source)
    X, found, kept = read_new_rows(source, contents.layout, options, keep)
    # Taking a frame apart costs more than scoring a few rows, so it is done once.
    rows = columns_of(X) if isinstance(X, pd.DataFrame) and contents.profile else X
    try:
        with collected_notes() as notes:
            scores = contents.scores(rows)
        drift = _drift(about, contents, rows, scores)
    except (Exception, SystemExit) as error:  # as in a cell, a method may fail in any way
        from imbal.experiment.versions import versions

        is_as_fitted = about.versions.items() <= versions(about.versions).items()
        raise InputError(f"the model failed: {what_failed(error)}.{'' if is_as_fitted else ' ' + MEND}") from error
    return Scored(X, scores, [*found, *drift, *notes], kept)


def _drift(about: About, contents: Contents, X: Rows, scores: Scores) -> list[str]:
    if contents.profile is not None:
        is_featureless = np.zeros(0, bool)
        if not contents.profile.columns:
            is_featureless = has_no_features(contents.encoder.transform(X))
        return contents.profile.drift(contents.layout, X, is_featureless, scores, about.classes)
    if not (isinstance(X, pd.DataFrame) and isinstance(contents.encoder, TableEncoder)):
        return []
    columns = zip(X.select_dtypes("category").items(), contents.encoder.categories, strict=True)
    return [text for (_, column), seen in columns for text in unseen_warning(column, seen)]
