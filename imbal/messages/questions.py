"""Questions: what a file cannot settle, where the answers would give clearly different results.

A reader, a parser or a check calls `ask` and goes on with its likeliest reading, so that the user gets all questions
at once. Each answer is a few keys of a data set, from which the prompt, the flags, the YAML and the Python keywords
are all worded.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from imbal.errors import InputError
from imbal.messages.option_hints import Keys, as_key_and_flag, as_keywords

Wording = Callable[[Keys], str]
SYNTHETIC_ROWS = "(synthetic rows)"  # stands for a column in the question about a file that was over-sampled


@dataclass(frozen=True)
class Answer:
    condition: str  # follows "If", as in "it is known only after the class"
    keys: Keys  # that say so. With them, the question must not come again. An item is added to a key that is a list
    mend: str = ""  # what to do where no key can say it, as in "convert the amounts to one currency"

    def advice(self, wording: Wording) -> str:
        return f"If {self.condition}, {self.mend or f'add {wording(self.keys)}'}"


@dataclass(frozen=True)
class Question:
    doubt: str  # what was seen and why it matters, with no capital and no full stop
    answers: tuple[Answer, ...]
    column: str | None = None  # that it is about
    # The rows were read rightly, but their scores may be too good, as with a leak. A run then goes on and marks them.
    inflates_scores: bool = False
    only_for_models: bool = False  # a run's scores are true either way, so a run goes on with a warning
    further_columns: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column, *self.further_columns) if self.column else ()

    @property
    def stops_a_run(self) -> bool:
        return not self.inflates_scores and not self.only_for_models

    def text(self, wording: Wording = as_key_and_flag) -> str:
        return ". ".join([self.doubt, *(answer.advice(wording) for answer in self.answers)])


class OpenQuestions(InputError):
    """Work cannot go on until these questions are answered."""

    def __init__(self, questions: Sequence[Question], wording: Wording = as_key_and_flag) -> None:
        super().__init__(tuple(questions), wording)
        self.questions = tuple(questions)
        self.wording = wording

    def __str__(self) -> str:
        return "\n".join(f"{question.text(self.wording)}." for question in self.questions)


@contextmanager
def worded_for_python() -> Iterator[None]:
    """Questions that end the block advise keywords."""
    try:
        yield
    except OpenQuestions as error:
        raise OpenQuestions(error.questions, as_keywords) from None


_collected: ContextVar[list[Question] | None] = ContextVar("questions", default=None)


def ask(question: Question) -> None:
    """Record a question. Where none are being collected, as when a model reads new rows, it is raised at once."""
    questions = _collected.get()
    if questions is None:
        raise OpenQuestions([question])
    if question not in questions:
        questions.append(question)


@contextmanager
def collected_questions() -> Iterator[list[Question]]:
    """The list holds each question that is asked in the block, once."""
    questions: list[Question] = []
    token = _collected.set(questions)
    try:
        yield questions
    finally:
        _collected.reset(token)
