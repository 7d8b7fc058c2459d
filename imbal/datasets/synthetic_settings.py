"""The keys of the data set `synthetic`. A list of values is a sweep, with a data set for each combination."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from imbal.sections import as_list

SYNTHETIC = "synthetic"
MOST_SETS_OF_A_SWEEP = 1000
FEWEST_MINORITY_ROWS = 2
Shape = Literal["checkerboard", "gaussians", "clover", "paw", "subclusters"]
Shapes = Annotated[list[Shape], BeforeValidator(as_list)]
RowCounts = Annotated[list[Annotated[int, Field(ge=10, le=1_000_000)]], BeforeValidator(as_list)]
Ratios = Annotated[list[Annotated[float, Field(ge=1, allow_inf_nan=False)]], BeforeValidator(as_list)]
Overlaps = Annotated[list[Annotated[float, Field(ge=0, le=0.9)]], BeforeValidator(as_list)]


class SyntheticSettings(NamedTuple):
    shape: str = "checkerboard"
    rows: int = 2200
    ratio: float = 10.0  # majority rows per minority row
    overlap: float = 0.3

    @property
    def minority_rows(self) -> int:
        return int(self.rows / (1 + self.ratio) + 0.5 - 1e-9)  # rounded, and never to more than half

    def __str__(self) -> str:
        return f"shape {self.shape}, ratio {self.ratio:g} and overlap {self.overlap:g}"


def name_with(start: str, settings: Mapping[str, Any]) -> str:
    """Name a data set by these settings, as in `synthetic/clover/ratio=5, overlap=0.1`."""
    numbers = ", ".join(f"{key}={value:.12g}" for key, value in settings.items() if key != "shape")
    return "/".join(filter(None, [start, settings.get("shape"), numbers]))
