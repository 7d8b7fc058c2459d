"""A file's class column: which rows have a label, and which spellings are one class."""

import re
from collections.abc import Sequence

import numpy as np

from imbal.datasets.names import TRUTH_VALUES, label_key, usual_spelling
from imbal.datasets.parsing.categories import is_abbreviation
from imbal.datasets.readers.file_cells import FileCells, distinct
from imbal.datasets.spec import DatasetSpec
from imbal.errors import InputError, counted, listing, suggest
from imbal.messages.option_hints import option
from imbal.messages.questions import Answer, Question, ask

MOST_CLASSES = 100
# How databases, spreadsheets and SAS write a gap. NA is not among them, because it may be North America.
NO_LABEL = ("null", "<null>", "\\n", ".", "#n/a", "n/a", "nan", "<na>")
DENYING_WORDS = ("negative", "neg", "否", "nein", "non")  # beyond the truth values
NEGATIVE_WORDS = ("0", "0.0", "-1", "-1.0", "no", "n", "false", "f", "none", *DENYING_WORDS)
AFFIRMING_WORDS = ("positive", "pos", "是", "ja", "oui", "si", "sí")  # beyond the truth values
UNKNOWN_WORDS = ("na", "unknown", "missing", "unlabelled", "unlabeled", "tbd")
NEGATION = re.compile(r"(no|not|non)[ _-]", re.IGNORECASE)


def says_no(label: str) -> bool:
    """Whether the label is 0, no, false or the like, or begins with a negation."""
    return label.lower() in NEGATIVE_WORDS or bool(NEGATION.match(label))


def known_class(label: str, classes: Sequence[str]) -> int | None:
    """The number of the one class that a label of new rows stands for: as written, in any case, or as a truth value."""
    for key in (str, label_key, _truth):
        matches = [number for number, name in enumerate(classes) if key(name) == key(label)]
        if matches:
            return matches[0] if len(matches) == 1 else None
    return None


def _truth(label: str) -> str:
    key = label_key(label).lower()
    return TRUTH_VALUES.get(key, key)


def has_labels(file_cells: FileCells, target: str, spec: DatasetSpec) -> bool:
    labels, _ = distinct(file_cells.cells[target])
    return not _are_gaps(labels, spec, _declared_classes(file_cells, target, spec, labels)).all()


def labelled_rows(file_cells: FileCells, target: str, spec: DatasetSpec) -> FileCells:
    """The rows that have a label. A warning counts the others."""
    labels, label_of_row = distinct(file_cells.cells[target])
    is_gap = _are_gaps(labels, spec, _declared_classes(file_cells, target, spec, labels))
    is_gap |= _are_dropped(labels, spec, target)
    is_unlabelled = is_gap[label_of_row]
    if is_unlabelled.all():
        raise InputError(f"{file_cells.name}: no row has a label in '{target}'. Name the class column with target.")
    if not is_unlabelled.any():
        return file_cells
    first = file_cells.place(int(is_unlabelled.argmax()))
    words = listing(f"'{label}'" for label, is_word in zip(labels, is_gap, strict=True) if is_word and label)
    written = f" (written {words})" if words else ""
    rows = counted(int(is_unlabelled.sum()), "row")
    file_cells.warnings.append(f"left out {rows} without a label{written}, first at {first}")
    return file_cells.keep(~is_unlabelled)


def _are_dropped(labels: Sequence[str], spec: DatasetSpec, target: str) -> np.ndarray:
    keys = [label_key(label) for label in labels] if spec.drop_labels else []
    for label in spec.drop_labels:
        if label_key(label) not in keys:
            raise InputError(f"no row has the label '{label}' in '{target}' to drop. {suggest(label, labels)}")
    return np.isin(keys, [label_key(label) for label in spec.drop_labels]) if keys else np.zeros(len(labels), bool)


def _are_gaps(labels: Sequence[str], spec: DatasetSpec, declared: set[str]) -> np.ndarray:
    """Which labels stand for none. A word such as NULL does, unless it is needed as the second class."""
    always = {"", "?", *map(usual_spelling, spec.missing)}
    is_blank = np.array([usual_spelling(label) in always for label in labels])
    others = {label_key(label) for label in labels if usual_spelling(label) not in always}
    others -= {label_key(word) for word in (*NO_LABEL, "na")}
    if len(others) < 2:
        return is_blank
    is_yes_or_no = any(map(says_no, labels))
    words = (*NO_LABEL, "na") if is_yes_or_no else NO_LABEL
    return is_blank | np.array([label.lower() in words and label not in declared for label in labels])


def _declared_classes(file_cells: FileCells, target: str, spec: DatasetSpec, labels: Sequence[str]) -> set[str]:
    """The labels that are classes just as they are written, because the file or the user says so."""
    if target in {file_cells.column(name, "categorical") for name in spec.categorical}:
        return set(labels)
    return {
        *file_cells.nominal.get(target, ()),
        *(label for label in spec.positive if label.lower() in (*NO_LABEL, "na")),
    }


def labels_of(file_cells: FileCells, target: str, spec: DatasetSpec) -> np.ndarray:
    """Each row's label. Spellings such as yes and YES are one class, unless they are declared, or are the only two."""
    labels, label_of_row = distinct(file_cells.cells[target])
    written = [label.replace("\r\n", "\n").replace("\r", "\n") for label in labels]
    # A class is spelled as it most often is in the first file.
    counts = np.bincount(label_of_row[file_cells.file == 0], minlength=len(written))
    usual = {label_key(written[number]): written[number] for number in np.argsort(-counts, kind="stable")[::-1]}
    declared = set(written) if len(usual) == 1 else _declared_classes(file_cells, target, spec, written)
    classes = [label if label in declared else usual[label_key(label)] for label in written]
    merged = [f"'{old}' as '{new}'" for old, new in zip(written, classes, strict=True) if old != new]
    if merged:
        mend = option("categorical", target)
        file_cells.warnings.append(f"read the label {listing(merged)}. To keep them apart, add {mend}")
    if not declared.issuperset(classes) and 2 < len(set(classes)) <= MOST_CLASSES:
        _ask_about_spellings(list(dict.fromkeys(classes)), target, spec)
    return np.array(classes, object)[label_of_row]


def _ask_about_spellings(classes: list[str], target: str, spec: DatasetSpec) -> None:
    """Ask about each class that may stand for no label, and about two that may be one."""
    as_written = Answer("each label is a class of its own", {"categorical": target})
    named = {label_key(label) for label in spec.positive}
    blanks = [label for label in classes if _may_be_no_label(label, classes) and label_key(label) not in named]
    others = [label for label in classes if label not in blanks]
    if len(others) < 2:  # such as + and -, or their strengths
        return
    if blanks:
        doubt = f"the label {listing(map(repr, blanks))} may mean that a row has none"
        ask(Question(doubt, (Answer("such a row has no label", {"missing": blanks}), as_written), target))

    by_meaning = _by_meaning(others)
    alike = [labels for labels in by_meaning if len(labels) > 1]
    if named:  # the others are one class anyway
        alike = [labels for labels in alike if len({label_key(label) in named for label in labels}) > 1]
    if len(by_meaning) > 2:  # single letters may then be grades or the like
        alike = [labels for labels in alike if max(map(len, labels)) > 1]
    if not alike or len(by_meaning) < 2:
        return
    spellings = ", and ".join(" and ".join(map(repr, labels)) for labels in alike)
    doubt = f"the labels {spellings} may be one class written in two ways"
    answers = [Answer("they are one class", {}, mend="write each class in one way")]
    if named or len(by_meaning) == 2:
        choices = alike if named else [labels for labels in by_meaning if not says_no(labels[0])]
        answers = [
            Answer(f"{' and '.join(map(repr, labels))} are both the class to find", {"positive": labels})
            for labels in choices
        ]
    ask(Question(doubt, (*answers, as_written), target))


def _may_be_no_label(label: str, classes: Sequence[str]) -> bool:
    is_a_mark = not any(character.isalnum() for character in label)
    return is_a_mark or (label.lower() in UNKNOWN_WORDS and not is_abbreviation(label, classes))


def _by_meaning(classes: Sequence[str]) -> list[list[str]]:
    """The labels in lists: those for true, those for false, and each other word with its initial."""
    meanings = {label: _truth(label) for label in classes}
    meanings |= {label: "1" for label in classes if label.lower() in AFFIRMING_WORDS}
    meanings |= {label: "0" for label in classes if label.lower() in DENYING_WORDS}
    for initial in (label for label in classes if len(label) == 1 and label.isalpha()):
        words = [
            word
            for word in classes
            if word.isalpha() and len(set(word.lower())) > 1 and word[0].lower() == initial.lower()
        ]
        if len(words) == 1 and len(classes) <= 4:
            meanings[initial] = meanings[words[0]]
    return [[label for label in classes if meanings[label] == meaning] for meaning in dict.fromkeys(meanings.values())]
