"""A config as plain data, with the place of each value in its file.

PyYAML parses, but does not construct the values: it would read `no` as false, `010` as 8 and `1e-3`
as text. Scalars stay the text as written, except for the parameters of methods.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from imbal.errors import InputError, suggest
from imbal.sections import Place, written_place

MOST_BYTES = 1_000_000
MOST_DEPTH = 40
MOST_VALUES = 200_000  # with aliases written out
MOST_PROBLEMS = 20
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
LOOKALIKE = re.compile(r"(^[ -]*|:)[\xa0\u3000]|^[ -]*[\w-]+：", re.MULTILINE)  # in place of an indent, or after a key
WORDS = {"true": True, "false": False, "null": None, "~": None}


class Problem(Exception):
    """A fault in a config, at the place that these keys lead to."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(place, message)
        self.place = place
        self.message = message


@contextmanager
def as_problem_at(place: Place) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise Problem(place, str(error)) from error


def unknown_names(names: Iterable[str], known: Collection[str], what: str, place: Place) -> Iterator[Problem]:
    for name in names:
        if name not in known:
            yield Problem(place, f"this config has no {what} '{name}'. {suggest(name, known)}")


def refuse_unknown_keys(keys: Iterable[str], known: Collection[str], place: Place) -> None:
    for key in keys:
        if key not in known:
            raise Problem((*place, key), f"unknown key '{key}'. {suggest(key, known)}")


@dataclass(frozen=True)
class Document:
    data: Any
    name: str = "the config"
    folder: Path = Path()  # where its paths start
    marks: dict[Place, str] = field(default_factory=dict)  # file:line:column
    text: str | None = None
    placed: bool = True  # false for a config that imbal made, whose keys the user has not seen
    origins: dict[Place, Place] = field(default_factory=dict)  # where an entry that imbal wrote out was written

    def as_text(self) -> str | None:
        """Give the config as it was written, or else as YAML. It is None for a mapping with Python objects in it."""
        try:
            return self.text or yaml.safe_dump(self.data, allow_unicode=True, sort_keys=False)
        except yaml.YAMLError:
            return None

    def locate(self, place: Place) -> str:
        """Write a place for a message, as in `study.yaml:3:19: methods.M.size`."""
        place = self._as_written(place)
        keys = written_place(place if self.placed else _as_argument(place))
        where = self.locate_in_file(place)
        return f"{where}: {keys}" if keys else where

    def locate_in_file(self, place: Place) -> str:
        """Give the file, and the line and column of the nearest key that has any."""
        while place and place not in self.marks:
            place = place[:-1]
        return self.marks[place] if place else self.name

    def _as_written(self, place: Place) -> Place:
        for length in range(len(place), 0, -1):
            if place[:length] in self.origins:
                return (*self.origins[place[:length]], *place[length:])
        return place

    def error(self, problems: Iterable[Problem]) -> InputError:
        """Make one error of all the problems, with a line for each."""
        lines = list(dict.fromkeys(f"{self.locate(problem.place)}: {problem.message}" for problem in problems))
        if len(lines) > MOST_PROBLEMS:
            lines[MOST_PROBLEMS:] = [f"… and {len(lines) - MOST_PROBLEMS:,} more"]
        return InputError("\n".join(lines))


def _as_argument(place: Place) -> Place:
    """Restate a place in a config that imbal made as the argument that the user gave for it."""
    match place:
        case ("datasets" | "methods",) | ("datasets" | "methods", _):
            return ()
        case ("datasets", _, *keys) | ("protocol", *keys):
            return tuple(keys)
        case ("methods", _, *keys):
            return ("method", *keys)
    return place


def read_document(path: Path) -> Document:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"{path} is over the limit of {MOST_BYTES:,} bytes for a config. Is it a data file?")
    try:
        text = content.decode("utf-8-sig")
        _check_depth(path, text)
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        hint = _mend(str(error.problem), text)
        raise InputError(f"{path}:{_position(mark)}: this is not valid YAML: {error.problem}. {hint}.") from None
    except (UnicodeDecodeError, yaml.YAMLError) as error:
        raise InputError(f"{path} is not UTF-8 text ({str(error).splitlines()[0]}). Save it as UTF-8.") from None
    reader = _Reader(path)
    data = None if root is None else reader.value(root, ())
    return Document(data, str(path), path.parent, reader.marks, text)


def values_by_key(node: yaml.Node | None) -> dict[str, yaml.Node]:
    """Give the nodes of a mapping's values, with those that `<<` merges in. Any other node has none."""
    if not isinstance(node, yaml.MappingNode):
        return {}
    return {name: value for name, (_, value) in _Reader(Path("the config")).pairs(node, depth=0).items()}


def items_of(node: yaml.Node | None) -> list[yaml.Node]:
    """Give the nodes of a list's items. A single value counts as a list of one."""
    if node is None:
        return []
    return node.value if isinstance(node, yaml.SequenceNode) else [node]


def _mend(problem: str, text: str) -> str:
    if "\\t" in problem:
        return "Indent with spaces, not tabs"
    found = LOOKALIKE.search(text)
    if found:
        line = text.count("\n", 0, found.start()) + 1
        return f"Line {line} has a {unicodedata.name(found[0][-1]).lower()}: type the plain character"
    return "Check indents, quotes and brackets"


def _position(mark: Any) -> str:
    return f"{mark.line + 1}:{mark.column + 1}"


def _check_depth(path: Path, text: str) -> None:
    """Refuse deep nesting before the text is composed, because composing recurses."""
    depth = 0
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > MOST_DEPTH:
            raise InputError(f"{path}:{_position(event.start_mark)}: nested over the limit of {MOST_DEPTH} levels.")


class _Reader:
    """Turns nodes into plain data, and records where each value stands."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.marks: dict[Place, str] = {}
        self.steps = 0

    def value(self, node: yaml.Node, place: Place) -> Any:
        self._count(node, len(place))
        self.marks.setdefault(place, self._mark(node))
        if not node.tag.startswith("tag:yaml.org,2002:") or "python/" in node.tag:
            raise self._error(node, "YAML tags are not read. Remove it, or quote the text.")
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*place, number)) for number, item in enumerate(node.value)]
        if not isinstance(node, yaml.MappingNode):
            return _scalar(node, place)
        pairs = self.pairs(node, len(place))
        self.marks.update({(*place, name): self._mark(key) for name, (key, _) in pairs.items()})
        return {name: self.value(item, (*place, name)) for name, (_, item) in pairs.items()}

    def pairs(self, node: yaml.Node, depth: int) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        """Give a mapping's own pairs of key and value, over those that `<<` merges in."""
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, item in node.value:
            self._count(key, depth)
            if key.tag.endswith(":merge"):
                for other in items_of(item):
                    if not isinstance(other, yaml.MappingNode):
                        raise self._error(other, "<< takes a mapping, or a list of them.")
                    merged = self.pairs(other, depth + 1) | merged
            elif not isinstance(key, yaml.ScalarNode):
                raise self._error(key, "a key must be text. Put it in quotes.")
            elif key.value in own:
                first = own[key.value][0].start_mark.line + 1
                raise self._error(key, f"'{key.value}' also stands on line {first}. Rename or remove one.")
            else:
                own[key.value] = (key, item)
        return merged | own

    def _count(self, node: yaml.Node, depth: int) -> None:
        self.steps += 1 + len(node.value) // 100
        if self.steps > MOST_VALUES or depth > MOST_DEPTH:
            limit = f"{MOST_VALUES:,} values and {MOST_DEPTH} levels"
            raise self._error(node, f"with its aliases written out, the config is over the limit of {limit}.")

    def _error(self, node: yaml.Node, message: str) -> InputError:
        return InputError(f"{self._mark(node)}: {message}")

    def _mark(self, node: yaml.Node) -> str:
        return f"{self.path}:{_position(node.start_mark)}"


def _scalar(node: Any, place: Place) -> Any:
    """Read a method's parameter as a number or a truth value where it looks like one. All else stays text."""
    text = node.value
    if node.style:  # quoted
        return text
    is_name = place[:1] == ("methods",) and place[2:3] in (("only",), ("best_of",))
    is_parameter = place[:1] in (("methods",), ("grid",), ("tune",)) and not is_name
    if not is_parameter:
        is_null = text in ("~", "null") and "positive" not in place  # a class may be called null
        return None if is_null or not text else text
    if NUMBER.fullmatch(text) and len(text) < 100:
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    return WORDS.get(text.lower(), text) if text else None
