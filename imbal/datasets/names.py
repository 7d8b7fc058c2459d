"""Names and labels that are the same but for how a program wrote them."""

import re
from collections.abc import Sequence

WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")  # as pandas writes a column that has a gap


def find_name(wanted: str, names: Sequence[str]) -> str | None:
    """The name as written, or else the only one that differs in letter case or blanks."""
    if wanted in names:
        return wanted
    alike = [name for name in names if name.casefold().split() == wanted.casefold().split()]
    return alike[0] if len(alike) == 1 else None


def usual_spelling(code: str) -> str:
    """3 for 3.0, and True for TRUE."""
    if code.lower() in ("true", "false"):
        return code.capitalize()
    return whole[1] if (whole := WHOLE_NUMBER.fullmatch(code)) else code


def label_key(label: str) -> str:
    return usual_spelling(label).casefold()
