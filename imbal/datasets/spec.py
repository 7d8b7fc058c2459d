"""A data set's entry in a config."""

import codecs
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from imbal.datasets.dates import number_width
from imbal.datasets.names import find_name, writable
from imbal.errors import InputError
from imbal.features import Weights


def _as_text(value: Any) -> Any:
    return str(value).strip() if isinstance(value, str | int | float | Path) else value


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Text = Annotated[str, BeforeValidator(_as_text), Field(min_length=1)]
Texts = Annotated[list[Text], BeforeValidator(as_list)]
Format = Literal["csv", "excel", "parquet", "arff", "libsvm", "npz", "texts"]
ROW_ORDER = "row-order"  # as `time`, unless a column has this name
SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "whitespace": " ", "comma": ",", "semicolon": ";"}


class Section(BaseModel):
    """A part of a config, in which an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def checked(cls, keywords: dict[str, Any]) -> Self:
        """From a Python caller's keywords."""
        try:
            return cls(**keywords)
        except ValidationError as errors:
            error = errors.errors()[0]
            raise InputError(
                f"{'.'.join(map(str, error['loc']))}: {error['msg'].removeprefix('Value error, ')}."
            ) from None


class FileOptions(Section):
    """How to read a file. Whatever is not given is worked out from the file, and reported."""

    format: Format | None = None
    encoding: Text = "utf-8"
    sep: str | None = None
    decimal: Literal[".", ","] | None = None
    header: int | None = None  # the header's line; 0 for none
    sheet: Text | None = None
    dates: Text | None = None
    missing: Texts = []
    categorical: Texts = []
    target: Text | None = None
    text: Text | None = None
    drop: Texts = []
    group: Text | None = None
    time: Text | None = None

    @property
    def word_columns(self) -> Sequence[str]:
        """Those in which any word is data, be it "Total"."""
        return [*self.categorical, *filter(None, [self.text])]

    @property
    def may_pack(self) -> bool:
        """Whether a column of plain numbers is sure to be read as those numbers, unless it is named."""
        return False

    @property
    def only_column(self) -> str | None:
        """A column that is enough by itself, so that the file may have no separator."""
        return None

    def is_header(self, cells: Sequence[str]) -> bool:
        """Whether these cells hold a name that the header is known to have."""
        names = [column for column in (self.target, self.text) if column and not column.isdecimal()]
        return bool(names and find_name(names[0], cells))

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            "a".encode(name)
        except LookupError:
            raise ValueError("must be a text encoding, such as utf-8, utf-16, cp1252 or gb18030") from None
        return codecs.lookup(name).name

    @field_validator("sep")
    @classmethod
    def _one_character(cls, sep: str | None) -> str | None:
        if sep is not None and (len(sep := SEPARATORS.get(sep, sep)) != 1 or sep in '"\r\n'):
            raise ValueError("must be one character, or tab, or space")
        return sep

    @field_validator("header", mode="before")
    @classmethod
    def _header_line(cls, value: Any) -> int | None:
        if value is None:
            return None
        word = str(value).lower()
        if word.isdecimal():
            return int(word)
        if word not in ("none", "false", "no", "true", "yes"):
            raise ValueError("must be the number of the header's line, or none")
        return int(word in ("true", "yes"))


class DatasetSpec(FileOptions):
    use: Text | None = None
    path: Text | None = None
    openml: Annotated[int, Field(ge=1)] | None = None
    data: Any = Field(default=None, exclude=True)  # a data frame, from Python
    fold_files: Texts = []  # KEEL training files, each beside its test file; a glob fills this in
    name: Text | None = None
    without: Texts = []  # sets of a suite
    test: Text | None = None
    groups: Texts = []
    source: Texts = []
    noise: Texts = []
    positive: Texts = []
    imbalance: Annotated[float, Field(ge=1, allow_inf_nan=False)] | None = None
    weights: Weights | None = None
    stop_words: Literal["keep", "drop"] | None = None
    optional: bool = False
    remark: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"use": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if sum(origin is not None for origin in (self.use, self.path, self.openml, self.data)) != 1:
            raise ValueError("needs exactly one of use (a catalogue name), path (a file) and openml (an id)")
        if self.data is not None and not hasattr(self.data, "columns"):
            raise ValueError("data takes a data frame, from Python. Name a file with path")
        given = self.model_dump(exclude_defaults=True)
        if self.use and (stray := [key for key in (*FileOptions.model_fields, "test") if key in given]):
            raise ValueError(f"{stray[0]} is for files, and '{self.use}' is a catalogue name. Remove it")
        if self.groups and self.use != "20newsgroups":
            raise ValueError("groups is for 20newsgroups. To keep a column's groups together, write group")
        if (self.source or self.noise) and not (self.path or self.groups):
            raise ValueError("source and noise go with path, or with the groups of 20newsgroups")
        if self.test and (self.source or not self.path):
            raise ValueError("test goes with path, and not with source")
        return self

    @property
    def may_pack(self) -> bool:
        other_files = self.test or self.source or self.noise or self.fold_files
        return self.decimal != "," and not other_files and not number_width(self.dates)

    @property
    def label(self) -> str:
        if self.path and not self.name:
            return writable(stem_of(Path(self.path)))
        return writable(self.name or self.use or (f"openml-{self.openml}" if self.openml else "data"))


def stem_of(path: Path) -> str:
    """The name without its endings: `a.b.csv.gz` gives `a.b`."""
    packed = path.suffix.lower() in (".gz", ".bz2", ".xz", ".zip")
    return Path(path.stem).stem if packed else path.stem


def option(name: str, value: str | int) -> str:
    """An option for a message, quoted so that it can be pasted into a config, or into a shell."""
    return f"`{name}: {in_yaml(value)}` (or --{name} {shlex.quote(str(value))})"


def in_yaml(value: str | int) -> str:
    """Quoted as it would have to be within braces, which is the stricter place."""
    style = None if str(value).isprintable() else '"'
    listed = yaml.safe_dump([value], default_flow_style=True, default_style=style, allow_unicode=True, width=2**31)
    return listed.strip()[1:-1]
