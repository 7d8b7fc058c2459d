"""Names, labels and categories that are the same but for how they were written."""

import re
from collections import defaultdict
from collections.abc import Sequence
from unicodedata import normalize

WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")  # as pandas writes a column that has a gap
SIGNED_OR_SCIENTIFIC = re.compile(r"\+\d+|[-+]?\d\.\d+e[-+]\d\d")  # as LIBSVM and NumPy write whole labels
UNWRITABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]")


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


def usual_spelling(code: str) -> str:
    """3 for 3.0, and True for TRUE."""
    if code.lower() in ("true", "false"):
        return code.capitalize()
    return whole[1] if (whole := WHOLE_NUMBER.fullmatch(code)) else code


def label_key(label: str) -> str:
    """The same for a label in quotes, and for one with the full stop that ends a row of C4.5's."""
    bare = re.sub(r"^'(.+)'$", r"\1", re.sub(r"(?<=[^.])\.$", "", folded(label)))
    return usual_spelling(str(float(bare)) if SIGNED_OR_SCIENTIFIC.fullmatch(bare) else bare)


def one_spelling_each(written: Sequence[str]) -> dict[str, str]:
    """The category of each text. Texts that differ only in Unicode form take the normal one."""
    usual = {text: usual_spelling(text) for text in written}
    normal = {text: usual_spelling(normalize("NFKC", text)) for text in written}
    spellings = defaultdict(set)
    for text in written:
        spellings[normal[text]].add(usual[text])
    return {text: usual[text] if len(spellings[normal[text]]) == 1 else normal[text] for text in written}


def writable(name: str) -> str:
    """With escapes such as %E9 for what would break a results file: line ends, and bytes that are not UTF-8."""
    return UNWRITABLE.sub(lambda match: f"%{ord(match[0]) % 256:02X}", name)
