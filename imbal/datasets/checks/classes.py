"""Classes that a run can score as they are, but that a model should not be made of without asking."""

from imbal.datasets.dataset import Dataset
from imbal.datasets.inference import columns_named
from imbal.datasets.names import TRUTH_VALUES
from imbal.datasets.parsing.labels import says_no
from imbal.datasets.spec import DatasetSpec
from imbal.errors import counted, listing
from imbal.messages.questions import Answer, Question, ask

FEWEST_ROWS_OF_A_CLASS = 5
STRAY_SHARE = 0.005  # of the rows. A small table's small class is no stray


def ask_about_classes(data: Dataset, spec: DatasetSpec) -> None:
    if len(data.classes) == 2:
        _ask_for_the_positive_class(data, spec)
    elif data.schema.target not in columns_named(data, spec, "categorical"):
        _ask_about_stray_classes(data)


def _ask_for_the_positive_class(data: Dataset, spec: DatasetSpec) -> None:
    """Ask which class is to be found if the rarer one says no, as it does once the negative rows are thinned."""
    common, rare = data.classes
    is_an_initial = len(rare) == 1 and rare.isalpha() and common.lower() not in TRUTH_VALUES  # as f is beside m
    if not spec.positive and says_no(rare) and not says_no(common) and not is_an_initial:
        answers = tuple(Answer(f"'{label}' is the one to find", {"positive": label}) for label in data.classes)
        doubt = f"the rarer class is '{rare}', which is seldom the one to find"
        ask(Question(doubt, answers, data.schema.target, only_for_models=True))


def _ask_about_stray_classes(data: Dataset) -> None:
    """A model that weighs all classes alike gives a class of a row or two to many rows that are not of it."""
    fewest = min(FEWEST_ROWS_OF_A_CLASS, STRAY_SHARE * data.counts.sum())
    strays = {label: int(count) for label, count in zip(data.classes, data.counts, strict=True) if count < fewest}
    if not strays:
        return
    found = listing(f"'{label}' ({counted(count, 'row')})" for label, count in strays.items())
    answers = (
        Answer("those rows may be left out", {"drop_labels": list(strays)}),
        Answer("every label must be a class", {"categorical": str(data.schema.target)}),
    )
    doubt = f"too few rows have the class {found} to learn it, and a model would give it to many wrong rows"
    ask(Question(doubt, answers, data.schema.target, only_for_models=True))
