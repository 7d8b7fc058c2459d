"""Questions about a file, put to the user in a terminal. Anywhere else, they end the command."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import click

from imbal.cli.terminal import say
from imbal.errors import InputError, capitalised
from imbal.tables.formats.escaping import for_terminal

if TYPE_CHECKING:
    from imbal.config import Config
    from imbal.datasets.dataset import Dataset
    from imbal.messages.questions import Question

Result = TypeVar("Result")
Entry = dict[str, Any]


def with_answered_flags(entry: Entry, work: Callable[[Entry], Result]) -> Result:
    """Do the work on a data set's entry, and again with the answers to any questions that it raises."""
    from imbal.messages.option_hints import as_flags
    from imbal.messages.questions import OpenQuestions

    answers: Entry = {}
    while True:
        try:
            return work(_with_keys(entry, answers))
        except OpenQuestions as error:
            if not _can_ask(error.questions):
                raise
            answers = _with_keys(answers, _answers(error.questions))
            say(f"To skip {_these(error.questions)} next time, add: {as_flags(answers)}")


def with_answered_config(config: "Config", work: Callable[["Config", Any], Result], for_a_model: bool) -> Result:
    """The same for a config's data sets. The work is given the config, and the function that loads a data set."""
    from imbal.datasets.loading import load_task
    from imbal.messages.option_hints import as_yaml
    from imbal.messages.questions import OpenQuestions

    def load(spec: Any, *arguments: Any) -> "Dataset":
        try:
            data = load_task(spec, *arguments)
            if for_a_model:
                data.refuse_if_in_doubt()
        except OpenQuestions as error:
            if not _can_ask(error.questions):
                raise
            raise _Interrupted(spec.label, error.questions) from None
        return data

    while True:
        try:
            return work(config, load)
        except _Interrupted as stop:
            label, questions = stop.args
            say(f"About {label}:")
            answers = _answers(questions)
            say(
                f"To skip {_these(questions)} next time, add to its entry in {config.document.name}: {as_yaml(answers)}"
            )
            config = _with_answers(config, label, answers)


class _Interrupted(Exception):
    """Carries a data set's label and questions past the code that gathers the faults of a config."""


def _with_answers(config: "Config", label: str, answers: Entry) -> "Config":
    """The config in which the entry that gives this data set has the answers. Results record it as it then is."""
    from imbal.config import load_config
    from imbal.datasets.corpora.store import MissingData
    from imbal.datasets.loading import expand
    from imbal.sections import as_list

    document = config.document
    entries = list(as_list(document.data["datasets"]))
    for number, written in enumerate(config.settings.datasets):
        with suppress(MissingData):
            if label in (entry.label for entry in expand(written, document.folder)):
                entries[number] = _with_keys(entries[number], answers)
    data = {"name": config.settings.name} | document.data | {"datasets": entries}
    answered = replace(document, data=data, text=None)
    return load_config(replace(answered, text=answered.as_text()))


def _with_keys(entry: Entry, keys: Mapping[str, Any]) -> Entry:
    """The entry with these keys. Those that are lists keep the items that they have."""
    from imbal.datasets.spec import DatasetSpec
    from imbal.sections import as_list

    merged = dict(entry)
    for key, value in keys.items():
        is_list = key in entry and DatasetSpec.model_fields[key].default == []
        merged[key] = list(dict.fromkeys([*as_list(entry[key]), *as_list(value)])) if is_list else value
    return merged


def _is_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def _can_ask(questions: Sequence["Question"]) -> bool:
    return _is_terminal() and all(any(answer.keys for answer in question.answers) for question in questions)


def _these(questions: Sequence["Question"]) -> str:
    return "this question" if len(questions) == 1 else "these questions"


def _answers(questions: Sequence["Question"]) -> Entry:
    """Ask each question by numbered answers. There is no default, which would be a guess again."""
    from imbal.messages.questions import OpenQuestions

    keys: Entry = {}
    for question in questions:
        click.echo(for_terminal(capitalised(f"{question.doubt}.")), err=True)
        for number, answer in enumerate(question.answers, 1):
            click.echo(for_terminal(f"  {number}. {capitalised(answer.condition)}"), err=True)
        try:
            number = click.prompt(
                "Which is it", type=click.IntRange(1, len(question.answers)), prompt_suffix="? ", err=True
            )
        except click.Abort:  # the input has ended
            raise OpenQuestions(questions) from None
        answer = question.answers[number - 1]
        if not answer.keys:
            raise InputError(f"{answer.mend}, and run the command again.")
        keys = _with_keys(keys, answer.keys)
    return keys
