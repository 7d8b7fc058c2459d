"""Users' text stays text, in each format."""

import re
import unicodedata

# Control characters, and those that turn the direction of the text around.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-](?=[\s#=-]|$)|#$|(?<=\w):(?=//)")
LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: "{" + character + "}" for character in "[]*"},  # after \\ these would start an argument
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "−": "$-$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "§": r"\S{}",
    "–": "--",
    "…": r"\dots{}",
    **{c: f"$\\{unicodedata.name(c).split()[-1].lower().replace('lamda', 'lambda')}$" for c in "αβγδεηθκλμνπρστφχψω"},
}


def for_terminal(text: str) -> str:
    return UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def for_markdown(text: str) -> str:
    return MARKDOWN.sub(r"\\\g<0>", for_terminal(text))


def for_latex(text: str) -> str:
    unjoined = re.split(r"(?<=-)(?=-)|(?<=')(?=')", for_terminal(text))  # -- and '' are ligatures
    return "{}".join("".join(LATEX.get(character, character) for character in part) for part in unjoined)


def for_spreadsheet(text: str) -> str:
    """A leading quote keeps a spreadsheet from reading the text as a formula."""
    text = for_terminal(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
