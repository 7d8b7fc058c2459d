"""Users' text stays text, in each format."""

import re
import unicodedata

# Control characters, and those that turn the direction of the text around.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

MARKDOWN = re.compile(
    r"""
      [\\`*\[\]<>|&~$]
    | (?<![^\W_])_ | _(?![^\W_])    # an underscore, unless it is inside a word
    | ^[#+=-](?=[\s#=-]|$) | \#$    # a heading, a list or a rule
    | (?<=\w):(?=//) | (?<=\w)@     # an address, which would become a link
    """,
    re.VERBOSE,
)
LIST_NUMBER = re.compile(r"^\d+(?=[.)](\s|$))")

RST = re.compile(
    r"""
      [\\`*|@]
    | _(?![^\W_])                                           # the end of a reference
    | (?<=[^\W\d]):(?=\S) | :(?=/) | (?<=:):                # an address, or the :: before a literal block
    | ^(?![-+(\[][-+]?\w)[!-/:-@\[-`{-~•‣⁃]                 # a list, a directive or a rule, but not -0.1 or [0, 1]
    | ^(?=\(?(?:\d+|[A-Za-z]|[ivxlcdmIVXLCDM]+)[.)](?:\s|$)).   # a numbered list
    """,
    re.VERBOSE,
)

# Org has no escape character. Its manual gives two ways: an entity, or a zero-width space that breaks the syntax up.
ZERO_WIDTH_SPACE = "\u200b"
ORG_ENTITIES = {"|": r"\vert{}", "$": r"\dollar{}"}
ORG = re.compile(
    r"""
      [|$\\]
    | (?<![^\W_])([*/_=~+])(?=\S)(?=.*(?<=\S)\1)   # emphasis that is closed later on
    | \[(?=\[|fn:|cite|\d{4}-|\d*[]/%]) | <(?=\S)  # a link, a footnote, a date, a count or a column's width
    | \{(?=\{) | @(?=@)                            # a macro, or raw output
    | [_^](?=\{)                                   # a subscript or a superscript
    | (?<=src)_ | (?<=call)_                       # code
    | (?<=[^\W\d]):(?=\S) | :(?=:)                 # an address, or a list of definitions
    | ^[*#:=] | ^[-+](?![\d.]) | ^[/!^_]$          # a heading, a keyword, a formula, a list or a special row
    | ^\w(?=\w*[.)]\s)(?<=\d)                      # a numbered list
    """,
    re.VERBOSE,
)

GREEK = "αβγδεηθκλμνπρστφχψω"
LIGATURES = re.compile(r"(?<=-)(?=-)|(?<=')(?=')")  # the middle of -- and of two apostrophes
MINUS = re.compile(r"(?<![^\s(\[=,/])-(?=\.?\d)")  # a hyphen that starts a number, and is in no name or range
STATISTIC = re.compile(r"(?<!\S)(\(?)([pzF]) (=|\$<\$) (?=[\d$])")  # as it stands once it is escaped


def _latex_letter(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].lower()
    command = name.replace("lamda", "lambda")  # Unicode's spelling
    return f"$\\{command}$"


LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: "{" + character + "}" for character in "[]*"},  # after \\ these would start an argument
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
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
    # As text, these come from a font that some installations have only as bitmaps, which publishers refuse.
    "†": r"$\dagger$",
    "‡": r"$\ddagger$",
    "§": r"$\mathsection$",
    "¶": r"$\mathparagraph$",
    "²": r"$^2$",
    "–": "--",
    "…": r"\dots{}",
    **{letter: _latex_letter(letter) for letter in GREEK},
}
LATEX_BY_CODE = str.maketrans(LATEX)


def for_terminal(text: str) -> str:
    """Write control characters out, as Python would."""
    return UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def for_markdown(text: str) -> str:
    escaped = MARKDOWN.sub(r"\\\g<0>", _single_spaced(text))
    return LIST_NUMBER.sub(r"\g<0>\\", escaped)


def for_rst(text: str) -> str:
    return RST.sub(r"\\\g<0>", _single_spaced(text))


def for_org(text: str) -> str:
    return ORG.sub(_as_org_text, _single_spaced(text))


def _as_org_text(match: re.Match[str]) -> str:
    character = match[0]
    return ORG_ENTITIES.get(character, ZERO_WIDTH_SPACE + character + ZERO_WIDTH_SPACE)


def _single_spaced(text: str) -> str:
    """Drop the spaces that a markup language would read as an indent, or as the gap after an option."""
    return re.sub(" +", " ", for_terminal(text)).strip()


def for_latex(text: str) -> str:
    parts = LIGATURES.split(MINUS.sub("−", for_terminal(text)))
    return "{}".join(part.translate(LATEX_BY_CODE) for part in parts)


def prose_for_latex(text: str) -> str:
    """A note or a caption, in which a statistic such as p is in italics, and stays on one line with its value."""
    return STATISTIC.sub(r"\1$\2$~\3~", for_latex(text))


def for_spreadsheet(text: str) -> str:
    """Put a quote before a text that a spreadsheet would read as a formula."""
    text = for_terminal(text)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + text if is_formula else text
