"""What `imbal list` shows."""

from collections.abc import Mapping
from inspect import Parameter

from imbal.config.document import read_document
from imbal.config.shipped import shipped_configs
from imbal.config.variants import shown
from imbal.datasets.corpora.named_sets import DATASETS, SUITES
from imbal.datasets.difficulty.facts import MINORITY_TYPES
from imbal.methods.catalogue import LEARNERS, METHODS, SAMPLERS, Listed, imported
from imbal.methods.parameters import parameters_of
from imbal.methods.slots import Slot
from imbal.methods.spaces import METHOD_SPACES, SAMPLER_SPACES, Space
from imbal.metrics import METRICS, OTHER_TABLES
from imbal.tables.blocks import Block, Items, Table, boxes

PARTS = {"methods": METHODS, "samplers": SAMPLERS, "learners": LEARNERS}
SET_BY_IMBAL = ("random_state", "n_jobs")
INPUTS = {"sparse": "", "dense": " Dense input only.", "votes": " For votes.", "transfer": " For transfer."}
OF_TYPES = {
    **{f"recall_{name}": f"Share of the minority's {name} rows found" for name in MINORITY_TYPES},
    "type_recall": "All four of these",
}
OF_ENSEMBLES = {
    "pairwise_kappa": "How far an ensemble's members agree beyond chance; name it before the run",
    "q_statistic": "How far they are right on the same rows; `diversity` gives both",
    "members": "The fitted learners in all",
    "tries": "The settings that tuning compared",
}


def listing_of(what: str) -> list[Block]:
    if what in PARTS:
        spaces = SAMPLER_SPACES if what == "samplers" else METHOD_SPACES
        return [Items([_part_line(name, entry, spaces.get(name)) for name, entry in PARTS[what].items()])]
    rows = [boxes(name, summary) for name, summary in _summaries(what).items()]
    return [Table("", boxes("Name", "What it is"), rows)]


def _summaries(what: str) -> Mapping[str, str]:
    if what == "datasets":
        return {name: entry.summary for name, entry in (SUITES | DATASETS).items()}
    if what == "metrics":
        others = {name: f"No metric, but a table: {title.lower()}" for name, title in OTHER_TABLES.items()}
        return {name: metric.summary for name, metric in METRICS.items()} | OF_TYPES | OF_ENSEMBLES | others
    return {name: read_document(path).data["title"] for name, path in shipped_configs().items()}


def _with_default(name: str, parameter: Parameter) -> str:
    if parameter.default is parameter.empty:
        return name
    if Slot.of(parameter.annotation):  # its default is a part, which the summary and the manual name
        return f"{name}=null"
    return f"{name}={shown(parameter.default)}"


def _part_line(name: str, entry: Listed, space: Space | None) -> str:
    make = imported(entry.make) if isinstance(entry.make, str) else entry.make
    defaults = [
        _with_default(key, parameter) for key, parameter in parameters_of(make).items() if key not in SET_BY_IMBAL
    ]
    citation = f" ({entry.citation})" if entry.citation else ""
    searched = f" Space: {shown(space)}." if space else ""
    parameters = ", ".join(defaults) or "none"
    return f"{name}: {entry.summary}{citation}.{INPUTS[entry.takes]} Parameters: {parameters}.{searched}"
