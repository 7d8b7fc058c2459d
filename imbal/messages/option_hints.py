"""A data set's keys as a message advises them: for a config, for a shell, or for Python."""

import shlex
from collections.abc import Mapping, Sequence

import yaml

Value = str | int | float | Sequence[str]
Keys = Mapping[str, Value]


def option(name: str, value: Value) -> str:
    """An option for a message, quoted so that it can be pasted into a config, or into a shell."""
    return as_key_and_flag({name: value})


def as_key_and_flag(keys: Keys) -> str:
    return f"`{as_yaml(keys)}` (or {as_flags(keys)})"


def as_yaml(keys: Keys) -> str:
    return ", ".join(f"{name}: {in_yaml(value)}" for name, value in keys.items())


def as_flags(keys: Keys) -> str:
    return " ".join(f"{flag_of(name)} {shlex.quote(str(item))}" for name in keys for item in items_of(keys[name]))


def as_keywords(keys: Keys) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in keys.items())


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def items_of(value: Value) -> list[str | int | float]:
    return [value] if isinstance(value, str | int | float) else list(value)


def in_yaml(value: Value) -> str:
    """Quoted as it would have to be within braces, which is the stricter place."""
    if not isinstance(value, str | int | float):
        return f"[{', '.join(map(in_yaml, value))}]"
    style = None if str(value).isprintable() else '"'
    listed = yaml.safe_dump([value], default_flow_style=True, default_style=style, allow_unicode=True, width=2**31)
    return listed.strip()[1:-1]
