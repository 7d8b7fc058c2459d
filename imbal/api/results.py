"""What `run` and `compare` return."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from imbal.analysis.summaries.own_metrics import with_own_metrics
from imbal.analysis.summaries.summary import Summary, chosen_metrics
from imbal.compare.comparison import Comparison
from imbal.compare.ranking import figures, gap_of, ranking
from imbal.errors import InputError
from imbal.experiment.planning.plan import Plan
from imbal.export.out_of_fold import out_of_fold
from imbal.models.model import Model
from imbal.results.run import Run
from imbal.tables.formats import html
from imbal.tables.runs.run_tables import RunTables, Style

log = logging.getLogger(__name__)


class Results:
    """A finished experiment, as `run` and `compare` return it. A notebook shows its tables.

    It keeps its predictions in memory, so a later run into the same folder changes none of its figures.

    Attributes
    ----------
    folder : Path
        Where its files are.
    scores : DataFrame
        scores.csv: a row per cell.
    tables : dict of DataFrame
        `table` for each of the config's metrics.
    recommended : str or None
        The label of the method that `compare` recommends. None after `run`, and if every method failed or none
        keeps the goal.
    ranking : DataFrame or None
        The methods of `compare`, best first, with their gaps to the leader. None after `run`.
    importance : Series or None
        By column, the AUC that the recommended method loses when it is shuffled. None after `run`.

    Examples
    --------
    >>> import imbal
    >>> results = imbal.run({"datasets": ["breast-cancer"], "methods": ["constant"]})
    >>> results.table("auc").to_dict(), len(results.scores)
    ({'breast-cancer': {'constant': 0.5}}, 10)
    """

    def __init__(self, experiment: Run, plan: Plan, comparison: Comparison | None = None) -> None:
        self._frames = {each.name: each.entry.data for each in plan.datasets if each.entry.data is not None}
        self._experiment = experiment
        self._comparison = comparison

    @property
    def folder(self) -> Path:
        return self._experiment.folder.path

    @property
    def scores(self) -> pd.DataFrame:
        """scores.csv: a row per cell."""
        return self._experiment.scores.copy()

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """`table` for each of the config's metrics."""
        return {metric: self.table(metric) for metric in chosen_metrics(self._experiment)}

    @property
    def recommended(self) -> str | None:
        """The label of the method that `compare` recommends."""
        return self._comparison.record.recommended if self._comparison else None

    @property
    def ranking(self) -> pd.DataFrame | None:
        """The table that `imbal compare` prints, without the baselines and the methods that failed."""
        if self._comparison is None:
            return None
        board = self._comparison.board
        rows = {}
        for each in board.standings:
            gap = dict(zip(("gap", "gap_low", "gap_high"), gap_of(board, each), strict=True))
            rows[each.method] = {**figures(board, each.method), **gap, "standing": each.verdict}
        return pd.DataFrame.from_dict(rows, "index").rename_axis("method")

    @property
    def importance(self) -> pd.Series | None:
        """By column, the AUC that is lost when it is shuffled, largest first. Empty for texts and sparse files."""
        if self._comparison is None:
            return None
        return pd.Series(self._comparison.record.importance, dtype=float, name="auc_lost")

    def table(self, metric: str) -> pd.DataFrame:
        """Give one metric's means over the splits.

        Parameters
        ----------
        metric : str
            Any metric, whether or not the config names it.

        Returns
        -------
        DataFrame
            A row per method and a column per data set, with NaN where any fold failed. A `best_of` row is
            among them, and is optimistic.

        Examples
        --------
        >>> import imbal
        >>> results = imbal.run({"datasets": ["breast-cancer"], "methods": ["constant"]})
        >>> results.table("recall").to_dict()
        {'breast-cancer': {'constant': 0.0}}
        """
        [run] = with_own_metrics([self._experiment], [metric])
        return Summary.of(run, chosen_metrics(run, [metric])[0]).means()

    def predictions(self, method: str, dataset: str | None = None, *, keep: str | Sequence[str] = ()) -> pd.DataFrame:
        """Give what a method said of each row, in the fold that did not train on it.

        Parameters
        ----------
        method : str
            Its label.
        dataset : str or None, default=None
            Needed if the method ran on several.
        keep : str or list of str, default=()
            Columns of the data set's file to carry along, such as an id.

        Returns
        -------
        DataFrame
            A row for each test row and repeat. `row` is its number in the file or the data frame, from 0, as
            `iloc` takes it. Then come `repeat`, `fold`, any conditions, any `weight`, the kept columns, `truth`,
            `prediction`, and `score` or a score for each of more than two classes.

        Raises
        ------
        InputError
            If there is no such method or column, or if the file has changed since the run.

        Examples
        --------
        >>> import imbal
        >>> results = imbal.run({"datasets": ["breast-cancer"], "methods": ["constant"]})
        >>> results.predictions("constant").columns.tolist()
        ['row', 'repeat', 'fold', 'truth', 'prediction', 'score']
        """
        kept = [keep] if isinstance(keep, str) else list(keep)
        return out_of_fold(self._experiment, method, dataset, kept, self._frames).as_table().to_pandas()

    def fit(self, method: str | None = None, *, jobs: int | None = None) -> Model:
        """Fit a method of a comparison on all rows, as `imbal compare --save` does. `compare` has an example.

        Parameters
        ----------
        method : str or None, default=None
            Its label. None is the recommended one.
        jobs : int or None, default=None
            Threads, whose number changes no prediction. None is one per core.

        Returns
        -------
        Model
            With the threshold that the comparison's goal asks for. Under a limit, it is the median of inner fits.

        Raises
        ------
        InputError
            If these results are not those of `compare`, or have no such method.
        """
        if self._comparison is None:
            raise InputError("only the results of imbal.compare can fit a method. Use imbal.fit.")
        model = self._comparison.fit(method, jobs)
        for note in model.notes:
            if note not in self._comparison.data_warnings:
                log.warning("%s.", note)
        return model

    def __repr__(self) -> str:
        failed = self._experiment.failed.sum()
        advice = f"; recommends {self.recommended!r}" if self.recommended else ""
        return f"<Results in {self.folder}: {len(self._experiment.scores):,} cells, {failed:,} failed{advice}>"

    def _repr_html_(self) -> str:
        tables = RunTables(self._experiment, Style())
        if self._comparison is None:
            return html(tables.blocks())
        recommendation = self._comparison.recommendation
        advice = recommendation.paragraphs() if recommendation else []
        table = ranking(self._comparison.board, self._comparison.record.race)
        return html([*tables.remarks(), *advice, table])
