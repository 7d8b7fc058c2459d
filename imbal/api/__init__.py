"""imbal from Python."""

import logging
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from imbal.api.results import Results
from imbal.compare.comparison import run_comparison
from imbal.compare.planning import plan_comparison
from imbal.config import load_config
from imbal.config.document import Document
from imbal.datasets.corpora.store import Store
from imbal.datasets.frames import Source, as_frame_or_path
from imbal.deciding.goal_options import goal_to_rank_by
from imbal.errors import InputError
from imbal.experiment.planning.plan import make_plan
from imbal.experiment.runner import Options, run_plan
from imbal.messages.questions import worded_for_python
from imbal.models.fitting import fit_model
from imbal.models.model import Model
from imbal.models.storage.archive import PickleRefused, read_model

log = logging.getLogger(__name__)


def run(
    config: str | Path | Mapping[str, Any],
    *,
    out: str | Path = "results",
    jobs: int | None = None,
    data_dir: str | Path | None = None,
    cluster: Any = None,
    timeout: float | None = None,
    fresh: bool = False,
) -> Results:
    """Do what `imbal run` does, and return the results.

    Parameters
    ----------
    config : path, name or mapping
        A file, a shipped config's name, or a mapping with a config's keys. In a mapping, a data set may be
        ``{"data": frame, "target": column}``, and a method may be an estimator object.
    out : path, default="results"
        The results go to a folder in it.
    jobs : int or None, default=None
        Worker processes. None is one per core.
    data_dir : path or None, default=None
        The data folder. None is ``$IMBAL_DATA``, or else ``./data``.
    cluster : str, Dask client or None, default=None
        A scheduler's address, or a client.
    timeout : float or None, default=None
        A cell that takes more seconds fails.
    fresh : bool, default=False
        Whether to discard the folder's finished cells first.

    Returns
    -------
    Results
        A failed cell does not raise: see the `status` column of its `scores`.

    Raises
    ------
    InputError
        For a fault in the config or the data.

    Examples
    --------
    >>> import imbal
    >>> results = imbal.run({"datasets": ["breast-cancer"], "methods": ["logistic"]})
    >>> results.table("auc").round(1).to_dict()
    {'breast-cancer': {'logistic': 1.0}}
    """
    options = Options(jobs, cluster, timeout, fresh)
    plan = make_plan(load_config(config), Store.at(data_dir))
    plan.log_warnings()
    return Results(run_plan(plan, out, options), plan)


@worded_for_python()
def compare(
    data: Source,
    target: str | int | None = None,
    *,
    cost: float | str | Mapping[Any, float | str] | None = None,
    min_precision: float | None = None,
    min_recall: float | None = None,
    budget: float | None = None,
    metric: str | None = None,
    folds: int = 5,
    repeats: int | None = None,
    copies: str = "together",
    delay: float | None = None,
    methods: str | Sequence[str] = (),
    effort: int = 1,
    race: bool = True,
    out: str | Path = "results",
    jobs: int | None = None,
    **dataset: Any,
) -> Results:
    """Rank a panel of methods and recommend one, as `imbal compare` does.

    A goal is a `cost`, a limit (`min_precision`, `min_recall` or `budget`), or both. Every method is tuned to it.

    Parameters
    ----------
    data : DataFrame or path
        The rows, with their classes. Categories, dates and gaps are fine.
    target : str, int or None, default=None
        The class column, by name or by its number from 1. None is the format's own, or else the last.
    cost : float, str, mapping or None, default=None
        How many false alarms a missed positive row is worth, or the column that says so for each row. Or the cost
        of missing a row of each class, which is 1 for a class that is not named.
    min_precision : float or None, default=None
        Catch most, with at least this share of the flags right.
    min_recall : float or None, default=None
        Catch at least this share, with the fewest false alarms.
    budget : float or None, default=None
        Catch most, flagging at most this share of the rows.
    metric : str or None, default=None
        What to rank by if there is no goal. None is AUPRC, which judges how well a method orders the rows.
    folds : int, default=5
        Of the cross-validation.
    repeats : int or None, default=None
        Of the folds. None is 3 on small data, and else 1.
    copies : {"together", "split"}, default="together"
        Whether the copies and near-copies of a row stay on one side of every split.
    delay : float or None, default=None
        With `time`, the days to leave before each test stretch, for classes that are known late.
    methods : str or list of str, default=()
        The labels of the methods to run, in place of the default panel.
    effort : int, default=1
        Of `blend`, from 1 to 30: about how many times the usual work it does.
    race : bool, default=True
        Whether, on large data, to stop the methods that lose on a sample of the rows.
    out : path, default="results"
        The results go to a folder in it, named after the file, or `name`, or else "data".
    jobs : int or None, default=None
        Worker processes. None is one per core.
    **dataset
        The other keys of a config's data set, such as `positive`, `drop`, `words`, `group`, `time`, `row_weight`,
        `base_rate` and `name`.

    Returns
    -------
    Results
        With `recommended`, `ranking` and `importance`. Its `fit` gives the recommended model.

    Raises
    ------
    InputError
        For a fault in the arguments or the data, and for a probable leak that is neither dropped nor allowed.

    Examples
    --------
    >>> import imbal, pandas as pd
    >>> rows = pd.DataFrame({"calls": [0, 1, 2, 8] * 10, "churned": ["no", "no", "no", "yes"] * 10})
    >>> results = imbal.compare(rows, target="churned", folds=2, repeats=1)
    >>> results.recommended
    'Logistic'
    >>> results.fit().predict(rows[2:4]).tolist()
    ['no', 'yes']
    """
    if "costs" in dataset:
        raise InputError("compare takes `cost`, as in cost=20, and not `costs`.")
    goals = {"cost": cost, "min_precision": min_precision, "min_recall": min_recall, "budget": budget}
    goal = goal_to_rank_by(metric, goals)
    options = Options(jobs)
    splitting = {"folds": folds, "repeats": repeats, "copies": copies, "delay": delay}
    labels = [methods] if isinstance(methods, str) else list(methods)
    plan = plan_comparison(dataset_entry(data, target, dataset), goal, splitting, labels, effort)
    comparison = run_comparison(plan, goal, out, options, may_race=race and not labels)
    for text in comparison.recommendation.warnings() if comparison.recommendation else ():
        log.warning("%s", text)
    return Results(comparison.board.run, plan, comparison)


@worded_for_python()
def fit(
    data: Source,
    target: str | int | None = None,
    method: Any = "blend",
    *,
    effort: int = 1,
    seed: int = 0,
    scale: str | None = None,
    jobs: int | None = None,
    **dataset: Any,
) -> Model:
    """Fit a method on all rows, as `imbal fit` does.

    Under a floor or a budget, a method other than `blend` is the median of its inner fits, each on a part of the rows.

    Parameters
    ----------
    data : DataFrame or path
        The rows, with their classes. Categories, dates and gaps are fine.
    target : str, int or None, default=None
        The class column, by name or by its number from 1. None is the format's own, or else the last.
    method : str, mapping or estimator, default="blend"
        A method as in a config, such as ``{"use": "logistic", "threshold": {"recall": 0.9}}``. If `costs` are
        given, the default decides by least cost.
    effort : int, default=1
        Of `blend`, from 1 to 30: about how many times the usual work it does.
    seed : int, default=0
        Decides every random draw.
    scale : {"minmax", "standard"} or None, default=None
        How to scale the numbers before any sampling.
    jobs : int or None, default=None
        Threads, whose number changes no prediction. None is one per core.
    **dataset
        The other keys of a config's data set, such as `positive`, `drop`, `words`, `monotone` and `costs`.

    Returns
    -------
    Model

    Raises
    ------
    InputError
        For a fault in the arguments or the data, and if the method fails.

    Examples
    --------
    >>> import imbal, pandas as pd
    >>> rows = pd.DataFrame({"calls": [0, 1, 2, 8] * 10, "churned": ["no", "no", "no", "yes"] * 10})
    >>> model = imbal.fit(rows, target="churned", method="cart")
    >>> model.classes_.tolist(), model.predict(rows[2:4]).tolist()
    (['no', 'yes'], ['no', 'yes'])
    """
    if isinstance(method, str) and method == "blend" and dataset.get("costs"):
        method = {"use": method, "threshold": {"metric": "cost"}}
    if effort != 1:
        method = {**(method if isinstance(method, Mapping) else {"use": method}), "effort": effort}
    config = {"datasets": [dataset_entry(data, target, dataset)], "methods": {_label(method): method}}
    document = Document(config | {"seed": seed, "scale": scale}, "imbal.fit", placed=False)
    model = fit_model(load_config(document), None, None, Store.at(None), jobs)
    for note in model.notes:
        log.warning("%s.", note)
    return model


def dataset_entry(data: Source, target: str | int | None, keys: Mapping[str, Any]) -> dict[str, Any]:
    found = as_frame_or_path(data)
    entry = {"data": found} if isinstance(found, pd.DataFrame) else {"path": str(found)}
    return entry | ({} if target is None else {"target": target}) | dict(keys)


def _label(method: Any) -> str:
    if isinstance(method, Mapping):
        return " + ".join(_label(method[key]) for key in ("use", "sampler", "learner") if key in method) or "method"
    if isinstance(method, list | tuple):
        return ", ".join(map(_label, method))
    return method if isinstance(method, str) else type(method).__name__


def load(path: str | PathLike[str], *, trust: bool = False) -> Model:
    """Read a model file of this or any earlier release.

    Parameters
    ----------
    path : path
        A file that `imbal fit` or `Model.save` wrote.
    trust : bool, default=False
        Whether to load a pickle, which can run any code. Files of format 1 hold one, and so do models with
        someone else's class in them.

    Returns
    -------
    Model

    Raises
    ------
    InputError
        If the file is absent or damaged, or holds a pickle that is not trusted.

    Examples
    --------
    >>> import imbal, pandas as pd
    >>> rows = pd.DataFrame({"calls": [0, 1, 2, 8] * 10, "churned": [0, 0, 0, 1] * 10})
    >>> imbal.fit(rows, target="churned", method="cart").save("churn.imbal")
    >>> imbal.load("churn.imbal").predict(rows[2:4]).tolist()
    [0, 1]
    """
    try:
        return Model(*read_model(Path(path), trust))
    except PickleRefused as refusal:
        raise InputError(f"{refusal} If you trust it, pass trust=True.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path and its permissions.") from error
