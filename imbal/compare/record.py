"""comparison.json: what a comparison was for, and what it advises."""

import hashlib
import json
import logging
from typing import Literal

from pydantic import BaseModel

from imbal.outputs import write_atomically
from imbal.results.folder import Folder

NAME = "comparison.json"
BASELINE = "Always the majority"  # the label of the method that learns nothing
Rule = Literal["precision", "recall", "budget"]
log = logging.getLogger(__name__)


class Aim(BaseModel, frozen=True):
    """What the methods are ranked by, and the costs or the limit that they are tuned to."""

    metric: str = "f1"
    costs: dict[str, float] | None = None
    rule: Rule | None = None
    level: float = 0.0

    @property
    def threshold(self) -> dict[str, str | float] | None:
        """As a config has it, if every method is tuned."""
        if self.rule:
            return {self.rule: self.level}
        return {"metric": "cost"} if self.costs else None


class Comparison(BaseModel, frozen=True):
    aim: Aim
    recommended: str | None  # None if every method failed
    importance: dict[str, float] = {}  # by column, largest first: the AUC that is lost when it is shuffled
    scores_sha256: str  # of the scores.csv that all this was worked out from

    def save(self, folder: Folder) -> None:
        write_atomically({folder.path / NAME: (json.dumps(self.model_dump(), indent=1) + "\n").encode()})

    @classmethod
    def read(cls, folder: Folder) -> "Comparison | None":
        """None if there is none, or if it no longer speaks of the folder's scores."""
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
    """A checkout may have changed the ends of the lines."""
    return hashlib.sha256((folder.path / "scores.csv").read_bytes().replace(b"\r\n", b"\n")).hexdigest()
