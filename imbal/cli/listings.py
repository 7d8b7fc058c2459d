"""What `imbal list` shows."""

from collections.abc import Mapping
from inspect import Parameter

from imbal.config.document import read_document
from imbal.config.shipped import shipped_configs
from imbal.config.variants import shown
from imbal.datasets.catalogue import DATASETS, SUITES
from imbal.methods.catalogue import LEARNERS, METHODS, SAMPLERS, Listed, imported
from imbal.methods.parameters import parameters_of
from imbal.methods.slots import Slot
from imbal.metrics import METRICS, OTHER_TABLES
from imbal.tables.blocks import Block, Items, Table, boxes

PARTS = {"methods": METHODS, "samplers": SAMPLERS, "learners": LEARNERS}
INPUTS = {"sparse": "", "dense": " Dense input only.", "votes": " For votes.", "transfer": " For transfer."}


def listing_of(what: str) -> list[Block]:
    if what in PARTS:
        return [Items([_part_line(name, entry) for name, entry in PARTS[what].items()])]
    return [Table("", boxes("Name", "What it is"), [boxes(*pair) for pair in _summaries(what).items()])]


def _summaries(what: str) -> Mapping[str, str]:
    if what == "datasets":
        return {name: entry.summary for name, entry in (SUITES | DATASETS).items()}
    if what == "metrics":
        others = {name: f"No metric, but a table: {title.lower()}" for name, title in OTHER_TABLES.items()}
        return {name: metric.summary for name, metric in METRICS.items()} | others
    return {name: read_document(path).data["title"] for name, path in shipped_configs().items()}


def _default(parameter: Parameter) -> str:
    """A slot's default is a part, which the summary and the manual name."""
    return "null" if Slot.of(parameter.annotation) else shown(parameter.default)


def _part_line(name: str, entry: Listed) -> str:
    parameters = parameters_of(imported(entry.make) if isinstance(entry.make, str) else entry.make)
    defaults = [
        key if parameter.default is parameter.empty else f"{key}={_default(parameter)}"
        for key, parameter in parameters.items()
        if key not in ("random_state", "n_jobs", "categorical_encoder")
    ]
    citation = f" ({entry.citation})" if entry.citation else ""
    return f"{name}: {entry.summary}{citation}.{INPUTS[entry.takes]} Parameters: {', '.join(defaults) or 'none'}."
