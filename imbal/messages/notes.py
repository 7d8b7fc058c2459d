"""Notes: how a method says that it could not do quite what was asked, and what a user can do about a finding."""

import re
import warnings
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager

SEPARATOR = "; "
LONGEST = 300
# What someone else's code said, after the name of its exception or warning. It runs to the end of a stored note.
FOREIGN_MESSAGE = re.compile(r"((?:^|\()\w+|\b[A-Z]\w*(?:Error|Warning|Exception)): .*")
# These are about code, not results, and some are given only once per process.
IGNORED = (DeprecationWarning, PendingDeprecationWarning, FutureWarning, ImportWarning, ResourceWarning)


class AdjustmentWarning(UserWarning):
    """A method could not do quite what was asked, and adjusted. A run copies these to the `note` column.

    Examples
    --------
    >>> import warnings, imbal
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     model = imbal.ARIRF(size=3).fit([[0], [1], [2], [3], [8], [9]], [0, 0, 0, 0, 1, 1])
    >>> caught[0].category is imbal.AdjustmentWarning, str(caught[0].message)
    (True, 'k lowered from 5 to 1: the training fold has 2 minority rows')
    """


class Note(str):
    """Text that advises the user, and so also has a wording for a reader who cannot act on it, such as a journal's."""

    finding: str
    with_advice: tuple[str, ...]  # the notes in it that are longer than their findings
    parts: tuple[str, ...] = ()  # that it was joined from

    def __new__(cls, text: str, finding: str = "", with_advice: Iterable[str] | None = None) -> "Note":
        made = super().__new__(cls, text)
        made.finding = finding
        made.with_advice = (text,) if with_advice is None else tuple(with_advice)
        return made

    @classmethod
    def advising(cls, finding: str, advice: str) -> "Note":
        return cls(f"{finding} {advice}", finding)

    @classmethod
    def joined(cls, parts: Iterable[str]) -> "Note":
        """Join notes and plain texts by blanks."""
        notes = [part if isinstance(part, Note) else cls(part, part, ()) for part in parts]
        finding = " ".join(part.finding for part in notes if part.finding)
        joined = cls(" ".join(notes), finding, [text for part in notes for text in part.with_advice])
        joined.parts = tuple(inner for part in notes for inner in parts_of(part))
        return joined


def parts_of(text: str) -> tuple[str, ...]:
    """The texts that a note was joined from, or else the text itself."""
    if isinstance(text, Note) and text.parts:
        return text.parts
    return (text,) if text else ()


class Recurring(str):
    """A warning that each block of a file, or each data set, may give with its own figures. All have one `topic`."""

    topic: Hashable

    def __new__(cls, text: str, topic: Hashable = None) -> "Recurring":
        made = super().__new__(cls, text)
        made.topic = topic
        return made


def topic_of(warning: str) -> Hashable:
    """What the warnings have in common of which a reader needs only one."""
    return warning.topic if isinstance(warning, Recurring) else warning


def note(text: str) -> None:
    warnings.warn(text, AdjustmentWarning, stacklevel=2)


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """When the block ends, the list holds each of its warnings once. A warning's topic is the line that gave it."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert caught is not None
        for category in IGNORED:
            warnings.simplefilter("ignore", category)
        yield notes
    notes += dict.fromkeys(Recurring(_worded(each), topic=(each.filename, each.lineno)) for each in caught)


def _worded(warning: warnings.WarningMessage) -> str:
    if warning.category is AdjustmentWarning:
        return one_line(str(warning.message))
    return one_line(f"{warning.category.__name__}: {warning.message}")


def one_line(text: str) -> str:
    printable = text.encode(errors="backslashreplace").decode().replace("\0", " ")
    return " ".join(printable.split()).replace(SEPARATOR, ", ")[:LONGEST]
