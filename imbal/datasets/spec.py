"""A data set's entry in a config."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainValidator, field_validator, model_validator

from imbal.datasets.file_options import COLUMN, FileOptions
from imbal.datasets.names import writable
from imbal.datasets.synthetic_settings import (
    FEWEST_MINORITY_ROWS,
    MOST_SETS_OF_A_SWEEP,
    SYNTHETIC,
    Overlaps,
    Ratios,
    RowCounts,
    Shapes,
    SyntheticSettings,
    name_with,
)
from imbal.sections import Flag, Text, Texts, as_list, quoted

Copies = Literal["together", "split"]
NO_GROUP = "none"  # as `group`, unless a column has this name


def _price(given: Any) -> float | str:
    """Read a cost. Any text that is no number names a column."""
    try:
        number = math.nan if isinstance(given, bool) else float(given)
    except (TypeError, ValueError):
        if isinstance(given, str) and given.strip():
            return given.strip()
        number = math.nan
    if not 0 < number < math.inf:
        raise ValueError(f"must be a finite number greater than 0, or the name of a column, not {quoted(given)}")
    return number


def _directions(given: Any) -> Any:
    """Read `COLUMN=up`, as the command line gives it, into the mapping that a config has."""
    if isinstance(given, Mapping):
        return given
    directions: dict[str, str] = {}
    for text in as_list(given):
        name, _, direction = str(text).rpartition("=")
        if not name:
            raise ValueError(f"needs a column and its direction, as in AGE=up or {{AGE: up}}, not {quoted(text)}")
        if directions.setdefault(name, direction) != direction:
            raise ValueError(f"gives '{name}' two directions. Keep one of them")
    return directions


Directions = Annotated[dict[Text, Literal["up", "down"]], BeforeValidator(_directions)]
Costs = dict[Text, Annotated[float | str, PlainValidator(_price)]]


class DatasetSpec(FileOptions):
    use: Text | None = None
    path: Text | None = None
    openml: Annotated[int, Field(ge=1)] | None = None
    data: Any = Field(default=None, exclude=True)  # a data frame, from Python
    fold_files: Texts = []  # KEEL training files, each beside its test file; a glob fills this in
    name: Text | None = None
    without: Texts = []  # sets of a suite
    test: Annotated[Text | None, Flag("FILE", "Test on this file, in place of folds.")] = None
    groups: Texts = []
    source: Texts = []
    noise: Texts = []
    positive: Annotated[Texts, Flag("LABEL", "The class to find.  [default: the rarer]")] = []
    drop_labels: Annotated[Texts, Flag("LABEL", "Leave out the rows with this label.")] = []
    allow: Annotated[Texts, Flag(COLUMN, "Use this column, though it looks like an id or a leak.")] = []
    monotone: Annotated[Directions, Flag("COLUMN=up|down", "The score may only rise, or only fall, with it.")] = {}
    synthetic_rows: Annotated[
        Literal["drop", "keep"] | None, Flag("drop|keep", "What to do with rows that look as if SMOTE made them.")
    ] = None
    imbalance: Annotated[float, Field(ge=1, allow_inf_nan=False)] | None = None
    row_weight: Annotated[Text | None, Flag(COLUMN, "How many real rows each row stands for.")] = None
    base_rate: Annotated[
        float | None, Field(gt=0, lt=1), Flag("RATE", "The positive class's true share, if rows were thinned.")
    ] = None
    costs: Costs | None = None
    weights: Literal["binary", "counts", "tfidf"] | None = None
    stop_words: Literal["keep", "drop"] | None = None
    shape: Shapes = []
    rows: RowCounts = []
    ratio: Ratios = []
    overlap: Overlaps = []
    optional: bool = False
    remark: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"use": value} if isinstance(value, str) else value

    @field_validator("data")
    @classmethod
    def _as_frame(cls, data: Any) -> Any:
        from imbal.datasets.frames import as_frame  # not at the top, where --help would wait for pandas

        frame = None if data is None else as_frame(data)
        if frame is None and data is not None:
            raise ValueError("takes a data frame or a list of dicts, from Python. Name a file with path")
        return frame

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if sum(origin is not None for origin in (self.use, self.path, self.openml, self.data)) != 1:
            raise ValueError("needs exactly one of use (a catalogue name), path (a file) and openml (an id)")
        given = self.model_dump(exclude_defaults=True)
        stray = [key for key in (*FileOptions.model_fields, "test", "row_weight", "drop_labels") if key in given]
        if self.use and stray:
            raise ValueError(f"{stray[0]} is for files, and '{self.use}' is a catalogue name. Remove it")
        if self.groups and self.use != "20newsgroups":
            raise ValueError("groups is for 20newsgroups. To keep a column's groups together, write group")
        if (self.source or self.noise) and not (self.path or self.groups):
            raise ValueError("source and noise go with path, or with the groups of 20newsgroups")
        if self.test and (self.source or not self.path):
            raise ValueError("test goes with path, and not with source")
        return self

    @model_validator(mode="after")
    def _can_be_made_up(self) -> Self:
        levels = self.synthetic_levels
        if self.use != SYNTHETIC:
            if levels:
                mend = "To thin out real data, write imbalance" if "ratio" in levels else "Remove it"
                raise ValueError(f"{next(iter(levels))} is for the data set synthetic. {mend}")
            return self
        if self.imbalance:
            raise ValueError("imbalance thins out real data. For synthetic data, write ratio")
        if math.prod(map(len, levels.values())) > MOST_SETS_OF_A_SWEEP:
            raise ValueError(f"sweeps more than {MOST_SETS_OF_A_SWEEP:,} data sets. Give fewer values")
        usual = SyntheticSettings()
        rarest = usual._replace(rows=min(self.rows, default=usual.rows), ratio=max(self.ratio, default=usual.ratio))
        if rarest.minority_rows < FEWEST_MINORITY_ROWS:
            raise ValueError(
                f"{rarest.rows:,} rows at a ratio of {rarest.ratio:g} leave the minority fewer than "
                f"{FEWEST_MINORITY_ROWS}. Raise rows, or lower ratio"
            )
        return self

    @property
    def synthetic_levels(self) -> dict[str, list[Any]]:
        """The values of each key of `synthetic` that is given."""
        given = {key: getattr(self, key) for key in SyntheticSettings._fields}
        return {key: list(dict.fromkeys(levels)) for key, levels in given.items() if levels}

    @property
    def synthetic(self) -> SyntheticSettings | None:
        """What to make up, unless the entry is of real data, or a sweep that stands for several data sets."""
        levels = self.synthetic_levels
        if self.use != SYNTHETIC or any(len(values) > 1 for values in levels.values()):
            return None
        return SyntheticSettings(**{key: values[0] for key, values in levels.items()})

    @property
    def paths_read(self) -> list[str]:
        """The files that it is read from. Each of KEEL's training files comes with its test file."""
        if self.fold_files:
            return [file for train in self.fold_files for file in (train, train.removesuffix("tra.dat") + "tst.dat")]
        return [path for path in (self.path, self.test, *self.source, *self.noise) if path]

    @property
    def named_columns(self) -> list[str]:
        return [*super().named_columns, *self.monotone]

    @property
    def cost_columns(self) -> list[str]:
        return list(dict.fromkeys(price for price in (self.costs or {}).values() if isinstance(price, str)))

    @property
    def allows_early_floats(self) -> bool:
        from imbal.datasets.parsing.dates import number_width  # not at the top, where --help would wait for pandas

        other_files = self.test or self.source or self.noise or self.fold_files
        return self.decimal != "," and not other_files and not number_width(self.dates)

    @property
    def label(self) -> str:
        if self.path and not self.name:
            return writable(stem_of(Path(self.path)))
        if self.synthetic and not self.name:
            return name_with(SYNTHETIC, {key: values[0] for key, values in self.synthetic_levels.items()})
        return writable(self.name or self.use or (f"openml-{self.openml}" if self.openml else "data"))


def stem_of(path: Path) -> str:
    """The name without its endings: `a.b.csv.gz` gives `a.b`."""
    packed = path.suffix.lower() in (".gz", ".bz2", ".xz", ".zip")
    return Path(path.stem).stem if packed else path.stem
