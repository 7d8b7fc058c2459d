"""The former names of `schema`, while their last uses are renamed."""

from imbal.datasets.schema import CATEGORY, DURATION, EMPTY, NUMBER
from imbal.datasets.schema import TEXT as WORDS
from imbal.datasets.schema import Schema as Layout

__all__ = ["CATEGORY", "DURATION", "EMPTY", "NUMBER", "WORDS", "Layout"]
