"""comparison.json: what a comparison was for, and what it found beyond its scores."""

import hashlib
import json
import logging
from typing import Any

from pydantic import BaseModel, Field, field_serializer, field_validator

from imbal.deciding.goal import Goal, Limit
from imbal.results.folder import Folder
from imbal.system.output_files import write_atomically

NAME = "comparison.json"
log = logging.getLogger(__name__)


class TemporalHoldout(BaseModel, frozen=True):
    """How the recommended method does on the latest rows when it is fitted on those before them."""

    time: str  # a column, or row-order
    auc: float
    confusion: list[list[int]] | None  # truth × predicted; None if the earlier rows could not keep the goal
    costs: list[float] | None = None  # if costs are columns: each class's mean over these rows
    total_cost: float | None = None  # and what the mistakes on them cost


class Race(BaseModel, frozen=True):
    """The methods that were stopped after a race on a sample of the rows."""

    rows: int
    metric: str
    stopped: dict[str, float]  # by label, best first: its score on the sample less that of the sample's leader


class ReachableLimit(BaseModel, frozen=True):
    """A limit that can be kept in place of one that cannot, and what it does to held-out rows."""

    rule: Limit
    level: float
    flagged: float  # a share of all rows
    recall: float


class ComparisonRecord(BaseModel, frozen=True, populate_by_name=True):
    goal: Goal = Field(validation_alias="aim", serialization_alias="aim")
    target: str | None = None  # the class column, if it has a name
    recommended: str | None  # None if every method failed, or none keeps the goal
    unreliable: list[str] = []  # the methods that, fitted on all rows, were found unable to keep the limit
    within_reach: ReachableLimit | None = None  # only if no method keeps the limit
    importance: dict[str, float] = {}  # by column, largest first: the AUC that is lost when it is shuffled
    later_rows: TemporalHoldout | None = None  # only if the class share drifts
    race: Race | None = None  # only for a large data set
    scores_sha256: str  # of the scores.csv that all this was worked out from

    @field_validator("goal", mode="before")
    @classmethod
    def _from_file(cls, goal: Any) -> Any:
        """The file's rule is that of the limit, and null without one."""
        return goal | {"rule": goal.get("rule") or "metric"} if isinstance(goal, dict) else goal

    @field_serializer("goal")
    def _to_file(self, goal: Goal) -> dict[str, Any]:
        return goal.as_record() | {"rule": goal.rule if goal.is_limit else None, "costs": goal.costs}

    def save(self, folder: Folder) -> None:
        text = json.dumps(self.model_dump(by_alias=True), indent=1) + "\n"
        write_atomically({folder.path / NAME: text.encode()})

    @classmethod
    def read(cls, folder: Folder) -> "ComparisonRecord | None":
        """The folder's record, or None if it has none that speaks of its present scores."""
        path = folder.path / NAME
        if not path.exists():
            return None
        try:
            stored = cls.model_validate(json.loads(path.read_bytes()))
            if stored.scores_sha256 == scores_digest(folder):
                return stored
            why = "is of an earlier run"
        except (OSError, ValueError):
            why = "is damaged"
        log.warning("%s %s, so no method is recommended. Run `imbal compare` again.", path, why)
        return None


def scores_digest(folder: Folder) -> str:
    """A hash of scores.csv that ignores the ends of its lines, which a checkout may have changed."""
    content = (folder.path / "scores.csv").read_bytes()
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
