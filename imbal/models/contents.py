"""What a model is made of. All of it is plain data, but for a pickled part."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from imbal.datasets.layout import Layout
from imbal.features import Encoder, Rows
from imbal.models.profile import Profile
from imbal.predictors.base import Predictor
from imbal.scores import Scores


class About(BaseModel):
    """The part of model.json that is meant for people too."""

    model_config = ConfigDict(extra="allow")

    label: str
    dataset: str
    rows: int
    classes: list[str] = Field(min_length=2)  # of two, the second is positive
    labels: list[bool | int | float] | None = None  # the classes as a data frame had them, if not as texts
    score_kind: str | None = None
    missing: list[str] = []  # the words that meant missing in training
    details: dict[str, Any] = {}
    notes: list[str] = []
    versions: dict[str, str] = {}


@dataclass(frozen=True)
class Contents:
    layout: Layout
    encoder: Encoder
    predictor: Predictor
    profile: Profile | None = None  # format 1 had none

    def scores(self, X: Rows) -> Scores:
        scores = self.predictor.scores(self.encoder.transform(X))
        if not (is_number := np.isfinite(scores.values).all(axis=1)).all():
            raise ValueError(
                f"the score of row {is_number.argmin() + 1} is not a number. Look for values of extreme size"
            )
        return scores
