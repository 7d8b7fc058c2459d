"""The error that users are meant to see, and help in wording it."""

from collections.abc import Iterable
from difflib import get_close_matches
from unicodedata import normalize


class InputError(Exception):
    """Bad input or missing data. The message names the place and the mend.

    Examples
    --------
    >>> import imbal
    >>> try:
    ...     imbal.run({"datasets": ["breast-cancer"], "methods": ["arif"]})
    ... except imbal.InputError as error:
    ...     print(error)
    the config: methods.arif.use: there is no method 'arif'. Did you mean 'arirf'?
    """


class GoalNotKept(InputError):
    """No threshold can be expected to keep the goal on new rows, so there is no model.

    Examples
    --------
    >>> import imbal, pandas as pd
    >>> rows = pd.DataFrame({"calls": [0, 1, 2, 8] * 10, "churned": ["no", "no", "no", "yes"] * 10})
    >>> try:
    ...     imbal.fit(rows, target="churned", method={"use": "cart", "threshold": {"recall": 0.99}})
    ... except imbal.GoalNotKept:
    ...     print("Ten rows cannot vouch for it.")
    Ten rows cannot vouch for it.
    """


def suggest(name: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or else the choices."""
    by_folded = {choice.casefold(): choice for choice in known}
    if nearest := get_close_matches(normalize("NFKC", str(name)).casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Choose from: {listing(by_folded.values(), most=30)}." if by_folded else "There are none."


def listing(items: Iterable[object], most: int = 8) -> str:
    """Items joined by commas, or by semicolons if they hold commas, and cut short where there are many."""
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ("; " if any(", " in text for text in texts[:most]) else ", ").join(texts[:most]) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capitalised(text: str) -> str:
    """The text as the start of a sentence, unless it starts with the name of a file."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].isalpha() else text
