"""The model that Python callers fit, save and score with."""

import warnings
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from imbal.datasets.file_options import FileOptions
from imbal.datasets.frames import Source
from imbal.errors import counted, listing
from imbal.models.archive import write_model
from imbal.models.contents import About, Contents, disclosures
from imbal.models.scoring import Scorer
from imbal.scores import Scores

AS_THEY_ARE = FileOptions()
MOST_NAMES_SHOWN = 20


class Model:
    """A fitted method with its preprocessing and its threshold. `imbal.fit` and `imbal.load` return one.

    It scores a data frame or a file that has the training columns, in any order. It warns with a `UserWarning`
    when the rows differ much from those of training.

    Attributes
    ----------
    classes_ : ndarray
        The labels, in the order of the columns of `predict_proba`. Of two, the second is the positive one.
    score_kind : {"probabilities", "uncalibrated", "votes", "margins"} or None
        What the scores are. It is None for a file of format 1, which did not record it.
    notes : list of str
        The warnings about the training data, which are not saved, and what the method had to adjust.
    summary : str
        A few sentences on what was fitted, as `imbal fit` prints them.

    Examples
    --------
    >>> import imbal, pandas as pd
    >>> rows = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 20, "left": ["no"] * 30 + ["yes"] * 25 + ["no"] * 5})
    >>> model = imbal.fit(rows, target="left", method="logistic")
    >>> model.predict(pd.DataFrame({"plan": ["a", "b"]})).tolist()
    ['no', 'yes']
    >>> model
    <imbal model: logistic, fitted on 60 rows of data; finds 'yes'>
    """

    def __init__(self, about: About, contents: Contents) -> None:
        self._about = about
        self._contents = contents

    @property
    def classes_(self) -> np.ndarray:
        if self._about.labels:
            return np.array(self._about.labels)
        return np.array(self._about.classes, object)

    @property
    def score_kind(self) -> str | None:
        return self._about.score_kind

    @property
    def notes(self) -> list[str]:
        return [*self._about.data_warnings, *self._about.notes]

    @property
    def summary(self) -> str:
        classes = self._about.classes
        sentences = [f"Fitted {self._about.label} on {self._training_rows}."]
        if len(classes) == 2:
            sentences.append(f"The positive class is '{classes[1]}'.")
        else:
            sentences.append(f"It has {len(classes)} classes.")
        if self.score_kind:
            sentences.append(f"Its scores are {_in_words(self.score_kind)}.")
        return " ".join(sentences)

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
        >>> rows = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 20, "left": ["no"] * 30 + ["yes"] * 25 + ["no"] * 5})
        >>> imbal.fit(rows, target="left", method="cart").predict(rows[39:41]).tolist()
        ['no', 'yes']
        """
        return self.classes_[self._scores(data, reading).predicted]

    def predict_proba(self, data: Source, **reading: Any) -> np.ndarray:
        """Give each row's score for each class. It warns if they are no probabilities.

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
        >>> rows = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 20, "left": ["no"] * 30 + ["yes"] * 25 + ["no"] * 5})
        >>> imbal.fit(rows, target="left", method="cart").predict_proba(rows[39:41]).tolist()
        [[0.75, 0.25], [0.25, 0.75]]
        """
        scores = self._scores(data, reading)
        kind = self.score_kind or scores.kind
        if kind != "probabilities":
            mend = "For probabilities, fit the method with `calibration: sigmoid`."
            warnings.warn(f"These scores are {_in_words(kind)}. {mend}", stacklevel=2)
        return scores.values

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to a file, which may replace an earlier model but no other file.

        It warns with a `UserWarning` if the file gives training rows or rare values away, as a kNN's does.

        Parameters
        ----------
        path : path
            By custom, its name ends in `.imbal`.

        Examples
        --------
        >>> import imbal, pandas as pd
        >>> rows = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 20, "left": ["no"] * 30 + ["yes"] * 25 + ["no"] * 5})
        >>> imbal.fit(rows, target="left", method="cart").save("churn.imbal")
        >>> imbal.load("churn.imbal").classes_.tolist()
        ['no', 'yes']
        """
        write_model(Path(path), self._about, self._contents)
        held = disclosures(self._about, self._contents)
        if held:
            mend = "Share it only with those who may see the data."
            warnings.warn(f"{Path(path)} {'. It '.join(held)}. {mend}", stacklevel=2)

    def _scores(self, data: Source, reading: dict[str, Any]) -> Scores:
        """Score the rows, and warn the public method's caller of what is odd about them."""
        options = FileOptions.checked(reading) if reading else AS_THEY_ARE
        scorer = Scorer(self._about, self._contents, options)
        scores = Scores.joined([scored.scores for scored in scorer.blocks(data)])
        for text in [*scorer.remarks, *scorer.warnings]:
            warnings.warn(f"{text}.", stacklevel=3)
        return scores

    @property
    def _training_rows(self) -> str:
        return f"{counted(self._about.rows, 'row')} of {self._about.dataset}"

    def __repr__(self) -> str:
        classes = self._about.classes
        task = f"finds {classes[1]!r}" if len(classes) == 2 else f"{len(classes)} classes"
        return f"<imbal model: {self._about.label}, fitted on {self._training_rows}; {task}>"

    def _repr_html_(self) -> str:
        about = self._about
        layout = self._contents.layout
        facts = {
            "Method": about.label,
            "Fitted on": self._training_rows,
            "Classes": listing(about.classes, MOST_NAMES_SHOWN) + (" (positive)" if len(about.classes) == 2 else ""),
            "Features": f"the words of {layout.text}" if layout.text else listing(layout.features, MOST_NAMES_SHOWN),
            "Scores": about.score_kind,
            "Threshold": f"{about.details['threshold']:.4g}" if "threshold" in about.details else None,
            "Notes": "; ".join(self.notes),
        }
        known = pd.Series({name: text for name, text in facts.items() if text})
        return known.to_frame().to_html(header=False, border=0)


def _in_words(score_kind: str | None) -> str:
    """Complete the sentence "Its scores are …"."""
    if score_kind == "probabilities":
        return score_kind
    if score_kind == "uncalibrated":
        return "not calibrated, so they are no probabilities"
    return f"{score_kind}, not probabilities"
