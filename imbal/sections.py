"""The base of every section of a config, and the types that they share."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from imbal.errors import InputError


def _as_text(value: Any) -> Any:
    return str(value).strip() if isinstance(value, str | int | float | Path) else value


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Text = Annotated[str, BeforeValidator(_as_text), Field(min_length=1)]
Texts = Annotated[list[Text], BeforeValidator(as_list)]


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
