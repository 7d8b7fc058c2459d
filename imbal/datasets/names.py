"""Names, labels and categories that are the same but for how they were written."""

import re
from collections import defaultdict
from collections.abc import Sequence
from unicodedata import normalize

from imbal.errors import InputError, suggest

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")  # as pandas writes a column that has a gap
SIGNED_OR_SCIENTIFIC = re.compile(r"\+\d+|[-+]?\d\.\d+e[-+]\d\d")  # as LIBSVM and NumPy write whole labels
UNWRITABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]")
# In lower case, as databases write them, and spreadsheets in several languages.
TRUTH_VALUES = {
    **dict.fromkeys(("1", "true", "t", "yes", "y", "wahr", "vrai", "verdadero", "verdadeiro", "vero"), "1"),
    **dict.fromkeys(("0", "false", "f", "no", "n", "falsch", "faux", "falso"), "0"),
}


def folded(text: str) -> str:
    """What is left without letter case, spacing, and the Unicode form that a keyboard chose."""
    return "".join(normalize("NFKC", text).casefold().split())


def find_name(wanted: str, names: Sequence[str]) -> str | None:
    """The name as written, or else the only one that differs in letter case, spacing or single quotes."""
    if wanted in names:
        return wanted
    key = folded(wanted).strip("'")
    alike = [name for name in names if folded(name).strip("'") == key]
    return alike[0] if len(alike) == 1 else None


def named_column(wanted: str, names: Sequence[str], key: str) -> str:
    """The column that a key names, by its name or by its number from 1."""
    name = find_name(wanted, names) or {str(number): name for number, name in enumerate(names, 1)}.get(wanted)
    if name is None:
        raise InputError(f"there is no column '{wanted}' for {key}. {suggest(wanted, names)}")
    return name


def words_of(name: str) -> list[str]:
    """The words of a column's name: `customerID` and `customer_id` both give customer and id."""
    return [word.lower() for word in WORD.findall(name)]


def usual_spelling(code: str) -> str:
    """The code as most programs write it: 3 for 3.0, and True for TRUE."""
    if not code.endswith(("e", "E", "0")):
        return code
    if code.lower() in ("true", "false"):
        return code.capitalize()
    whole = WHOLE_NUMBER.fullmatch(code)
    return whole[1] if whole else code


def usual_spellings(written: Sequence[str]) -> dict[str, str]:
    """The usual spelling of each text. Texts that differ only in Unicode form take the normal one."""
    usual = {text: usual_spelling(text) for text in written}
    if all(map(str.isascii, written)):
        return usual
    normal = {text: usual_spelling(normalize("NFKC", text)) for text in written}
    variants = defaultdict(set)
    for text in written:
        variants[normal[text]].add(usual[text])
    return {text: usual[text] if len(variants[normal[text]]) == 1 else normal[text] for text in written}


def label_key(label: str) -> str:
    """A key that a label shares with its other spellings, such as one in quotes."""
    key = folded(label)
    key = re.sub(r"(?<=[^.])\.$", "", key)  # a full stop ends each row of C4.5's files
    key = re.sub(r"^'(.+)'$", r"\1", key)
    if SIGNED_OR_SCIENTIFIC.fullmatch(key):
        key = str(float(key))
    return usual_spelling(key)


def writable(name: str) -> str:
    """The name with escapes such as %E9 for what would break a results file: line ends, and bytes of no UTF-8."""
    return UNWRITABLE.sub(lambda match: f"%{ord(match[0]) % 256:02X}", name)
