"""The base of every section of a config, the types that sections share, and the wording of pydantic's errors."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from imbal.errors import InputError, suggest

Place = tuple[str | int, ...]  # the keys and list positions that lead to a value
LONGEST_VALUE = 60  # characters, where a message quotes one


def _as_text(value: Any) -> Any:
    return str(value).strip() if isinstance(value, str | int | float | Path) else value


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Text = Annotated[str, BeforeValidator(_as_text), Field(min_length=1)]
Texts = Annotated[list[Text], BeforeValidator(as_list)]


@dataclass(frozen=True)
class Flag:
    """Among a key's annotations, this makes the key a flag of the command line too."""

    metavar: str
    help: str
    is_for_new_rows: bool = False


def flags_of(section: type[BaseModel]) -> dict[str, Flag]:
    fields = section.model_fields.items()
    return {key: found for key, field in fields for found in field.metadata if isinstance(found, Flag)}


class Section(BaseModel):
    """A part of a config, in which an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def checked(cls, keywords: dict[str, Any]) -> Self:
        """Make the section from a Python caller's keywords, or raise an InputError that names the key at fault."""
        try:
            return cls(**keywords)
        except ValidationError as errors:
            place, message = violations(errors, cls)[0]
            raise InputError(f"{written_place(place)}: {message}" if place else message) from None


class Violation(NamedTuple):
    place: Place
    message: str  # whole sentences, of which the first follows the key: "must be a valid string, not 3."


def violations(errors: ValidationError, section: type[BaseModel] | None = None) -> list[Violation]:
    """Put pydantic's errors into imbal's words. With the section that was checked, an unknown key gets a hint."""
    return [_violation(error, section) for error in errors.errors()]


def written_place(place: Place) -> str:
    """Write a place as in `datasets[1].target`, with a list's items numbered from 1."""
    steps = [f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in place]
    return "".join(steps).removeprefix(".")


def quoted(value: object) -> str:
    """Write a value for a message: on one line, and cut short if it is long."""
    if isinstance(value, str):
        return repr(value[:LONGEST_VALUE])
    return " ".join(repr(value).split())[:LONGEST_VALUE]


def _violation(error: Any, section: type[BaseModel] | None) -> Violation:
    place = error["loc"]
    match error["type"]:
        case "extra_forbidden":
            known = _keys_at(place[:-1], section)
            hint = suggest(place[-1], known) if known else "Remove it."
            return Violation(place, f"unknown key '{place[-1]}'. {hint}")
        case "missing":
            return Violation(place[:-1], f"the key '{place[-1]}' is missing. Add it.")
        case "value_error":  # one of imbal's own checks, which has chosen its words
            message = error["msg"].removeprefix("Value error, ")
            return Violation(place, message if message.endswith((".", "?")) else f"{message}.")
        case "model_type":
            wanted = "must be a mapping of keys to values"
        case _:
            wanted = re.sub(r"^\w+ should", "must", error["msg"])
    return Violation(place, f"{wanted}, not {quoted(error['input'])}.")


def _keys_at(place: Place, section: type[BaseModel] | None) -> list[str]:
    """List the keys of the section that stands at this place inside another."""
    for key in place:
        if section and key in section.model_fields:
            section = _section_in(section.model_fields[str(key)].annotation)
    return list(section.model_fields) if section else []


def _section_in(annotation: Any) -> type[BaseModel] | None:
    """Find the section in a type such as `list[Claim]` or `Protocol | None`."""
    for argument in get_args(annotation):
        section = _section_in(argument)
        if section:
            return section
    is_class = isinstance(annotation, type) and not get_args(annotation)
    return annotation if is_class and issubclass(annotation, BaseModel) else None
