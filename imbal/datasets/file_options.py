"""The keys that say how a file is read."""

import codecs
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, field_validator

from imbal.datasets.names import find_name
from imbal.sections import Flag, Section, Text, Texts, as_list, flags_of

Format = Literal[
    "csv", "excel", "parquet", "feather", "orc", "json", "stata", "sas", "spss", "arff", "libsvm", "npz", "mat", "texts"
]
ROW_ORDER = "row-order"  # as `time`, unless a column has this name
COLUMN = "COLUMN"
NEW_ROWS = True  # marks the flags that `predict` and `evaluate` take too
SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "whitespace": " ", "comma": ",", "semicolon": ";"}


class FileOptions(Section):
    """How to read a file. Whatever is not given is worked out from the file, and reported."""

    is_for_scoring: ClassVar[bool] = False  # new rows for a model: each counts, be it empty, and there may be none

    format: Format | None = None
    encoding: Annotated[Text, Flag("NAME", "Such as cp1252, utf-16 or gb18030.  [default: utf-8]", NEW_ROWS)] = "utf-8"
    sep: Annotated[str | None, Flag("CHAR", "The separator: a character, tab or space.", NEW_ROWS)] = None
    quote: Annotated[Literal['"', "'", "none"] | None, Flag("CHAR", "What quotes values: \", ' or none.", NEW_ROWS)] = (
        None
    )
    decimal: Annotated[Literal[".", ","] | None, Flag("CHAR", "The decimal mark: . or ,", NEW_ROWS)] = None
    header: Annotated[int | None, Flag("LINE", "The header's line number, or none.", NEW_ROWS)] = None  # 0 for none
    skip: Annotated[Texts, Flag("TEXT", "Skip the rows with this cell, such as Total. Or none.", NEW_ROWS)] = []
    sheet: Annotated[Text | None, Flag("NAME", "The sheet of a workbook.", NEW_ROWS)] = None
    dates: Annotated[Text | None, Flag("FORMAT", "The form of dates, such as %d/%m/%Y.", NEW_ROWS)] = None
    century: Annotated[
        int | None,
        Field(ge=1800, le=2100),
        Flag("YEAR", "The first of the hundred years that two digits stand for.", NEW_ROWS),
    ] = None
    durations: Annotated[
        Literal["mm:ss", "hh:mm"] | None, Flag("FORM", "What a time such as 4:29 is: mm:ss or hh:mm.", NEW_ROWS)
    ] = None
    missing: Annotated[Texts, Flag("WORD", "A word that means missing.", NEW_ROWS)] = []
    target: Annotated[Text | None, Flag(COLUMN, "The class column.  [default: the format's own, else the last]")] = None
    drop: Annotated[Texts, Flag(COLUMN, "Leave this column out.")] = []
    numeric: Annotated[Texts, Flag(COLUMN, "Read this column as amounts: never as ids or codes.")] = []
    categorical: Annotated[Texts, Flag(COLUMN, "Read this column as categories.")] = []
    words: Annotated[Texts, Flag(COLUMN, "Use this free text beside the other columns.")] = []
    text: Annotated[Text | None, Flag(COLUMN, "Classify by the words of this column alone.")] = None
    group: Annotated[Text | None, Flag(COLUMN, "Keep each group's rows on one side of every split. Or none.")] = None
    time: Annotated[Text | None, Flag(COLUMN, "Train on earlier rows, and test on later ones. Or row-order.")] = None

    @property
    def named_columns(self) -> list[str]:
        """Every column that a key names."""
        values = [getattr(self, key) for key, flag in flags_of(type(self)).items() if flag.metavar == COLUMN]
        return [name for value in values if value for name in as_list(value)]

    @property
    def as_written(self) -> "FileOptions":
        """The options that leave every cell as it is written, so that an id keeps its digits even in a large file."""
        return FileOptions(**{key: getattr(self, key) for key in FileOptions.model_fields})

    @property
    def word_columns(self) -> Sequence[str]:
        """The columns in which any word is data, be it "Total"."""
        return [*self.categorical, *self.words, *filter(None, [self.text])]

    @property
    def number_columns(self) -> Sequence[str]:
        """The columns that are known to hold numbers or dates, so that a word in one is no data."""
        return []

    @property
    def allows_early_floats(self) -> bool:
        """Whether a reader may turn columns of plain numbers into floats at once, as no option forbids it."""
        return False

    @property
    def has_row_names(self) -> bool:
        """Whether the first column names the rows and is wanted, even if it has no name itself."""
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
        if sep is None:
            return None
        character = SEPARATORS.get(sep, sep)
        if len(character) != 1 or character in '"\r\n':
            raise ValueError("must be one character, or tab, or space")
        return character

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
        return 1 if word in ("true", "yes") else 0
