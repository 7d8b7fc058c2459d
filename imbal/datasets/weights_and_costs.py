"""Weights and costs: from a config's keys and a file's columns to each row's weight and costs."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from imbal.datasets.dataset import Dataset, Prices
from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name, label_key
from imbal.datasets.parsing import numbers
from imbal.datasets.parsing.columns import ColumnReader
from imbal.datasets.readers.file_cells import FileCells, distinct
from imbal.datasets.schema import NUMBER, Schema
from imbal.deciding.weights_and_costs import WeightsAndCosts
from imbal.errors import InputError, listing, suggest
from imbal.features.tabular import columns_of
from imbal.messages.option_hints import option
from imbal.messages.questions import ask, collected_questions

LARGEST_AMOUNT = 1e30  # a weight times a cost is squared


def read_amounts(
    file_cells: FileCells, column: str, role: str, options: FileOptions, schema: Schema | None = None
) -> np.ndarray:
    """Read a column in which every row needs a number of 0 or more. `role` is "cost" or "weight".

    With a model's `schema`, the numbers are read as those of its training file were.
    """
    name = file_cells.column(column, f"each row's {role}")
    wanted = f"Give every row a {role} of 0 or more."
    texts, text_of_row = distinct(file_cells.cells[name])
    is_gap = np.array([text.lower() in numbers.MISSING for text in texts], bool)
    if is_gap.any():
        raise InputError(
            f"{file_cells.place(int(is_gap[text_of_row].argmax()))}: the {role} '{name}' is absent. {wanted}"
        )

    as_numbers = options.model_copy(update={"categorical": [], "words": [], "dates": None})
    of_column = replace(file_cells, nominal={}, warnings=[], reading=[])
    with collected_questions() as questions:
        kind, values, _ = ColumnReader(of_column, as_numbers, schema.notation if schema else None).read(name)
    if kind != NUMBER or (questions and not all(map(numbers.is_number, texts))):  # no answer makes a word an amount
        row = int(np.array([numbers.is_number(text) for text in texts])[text_of_row].argmin())
        text = texts[text_of_row[row]]
        raise InputError(f"{file_cells.place(row)}: the {role} '{name}' is {text[:60]!r}, which is no number. {wanted}")
    for question in questions:
        ask(question)
    problem = _first_unusable(np.asarray(values))
    if problem:
        raise InputError(f"{file_cells.place(problem[0])}: the {role} '{name}' {problem[1]}. {wanted}")
    return np.asarray(values)


def _first_unusable(values: np.ndarray) -> tuple[int, str] | None:
    """Find the first row whose amount cannot be used, and say what is wrong with it."""
    is_usable = (values >= 0) & (values <= LARGEST_AMOUNT)
    if is_usable.all():
        return None
    row = int(is_usable.argmin())
    if np.isnan(values[row]):
        return row, "is absent"
    return row, f"is {values[row]:g}, which is {'negative' if values[row] < 0 else 'too large'}"


def prices_by_class(costs: Mapping[str, float | str] | None, classes: tuple[str, ...]) -> Prices | None:
    """Put a config's `costs` in the order of the classes. `fn` and `fp` are for two, and any not named costs 1."""
    if not costs:
        return None
    class_numbers = {"fp": 0, "fn": 1} if len(classes) == 2 else {}
    class_numbers |= {label_key(name): number for number, name in enumerate(classes)}
    class_numbers |= {name: number for number, name in enumerate(classes)}
    by_class = {}
    for name, cost in costs.items():
        number = class_numbers.get(name, class_numbers.get(label_key(name)))
        if number is None or number in by_class:
            wanted = "fn and fp" if len(classes) == 2 else f"the cost of missing each class: {listing(classes, 30)}"
            raise InputError(f"costs cannot take '{name}' here. Give {wanted}.")
        by_class[number] = cost
    return tuple(by_class.get(number, 1.0) for number in range(len(classes)))


def cost_array(prices: Prices, columns: Mapping[str, np.ndarray]) -> np.ndarray:
    """Give the cost of missing a row of each class or, if a price is a column, rows × classes."""
    costs = [columns[price] if isinstance(price, str) else price for price in prices]
    return np.stack(np.broadcast_arrays(*costs), axis=-1).astype(float)


def with_costs(data: Dataset, costs: Mapping[str, float | str] | None) -> Dataset:
    """The data set with a config's `costs`."""
    prices = prices_by_class(costs, data.classes)
    if prices is None:
        return data
    columns = {price: _cost_column(data, price) for price in prices if isinstance(price, str)}
    return replace(data, prices=prices, weighting=replace(data.weighting, costs=cost_array(prices, columns)))


def _cost_column(data: Dataset, wanted: str) -> np.ndarray:
    """Take the costs that were read with the file or, of a catalogue's set, a feature."""
    if wanted in data.cost_columns:
        return data.cost_columns[wanted]
    usable = [] if data.is_sparse else [name for name, kind in data.schema.features.items() if kind == NUMBER]
    name = find_name(wanted, usable)
    if not name:
        raise InputError(f"there is no column of numbers '{wanted}' for each row's cost. {suggest(wanted, usable)}")
    values = np.asarray(columns_of(data.X)[list(data.schema.features).index(name)], float)
    problem = _first_unusable(values)
    if problem:
        raise InputError(f"row {data.file_rows[problem[0]] + 1}: the cost '{name}' {problem[1]}. Name another column.")
    return values


def with_base_rate(data: Dataset, rate: float) -> Dataset:
    """The data set with weights that give its positive class this share.

    A test file is weighed by itself, because it is often left whole where the training file was thinned.
    """
    if len(data.classes) > 2:
        mend = f"Name the class that it is of, as in {option('positive', data.classes[data.counts.argmin()])}"
        raise InputError(f"base_rate needs two classes, and there are {len(data.classes)}. {mend}, or use row_weight.")
    weights = np.ones(len(data.y))
    for rows in _parts_thinned_alike(data):
        weighting = WeightsAndCosts(data.weighting.weights).take(rows)
        is_weighable = weighting.class_totals(data.y[rows], 2).all()  # the protocol refuses a part that lacks a class
        if is_weighable:
            weights[rows] = weighting.at_base_rate(data.y[rows], rate).weights
    message = f"the rows are weighted so that '{data.classes[1]}' has a share of {rate:g}"
    return replace(data, weighting=replace(data.weighting, weights=weights), base_rate=rate).with_reading(message)


def _parts_thinned_alike(data: Dataset) -> list[np.ndarray]:
    if len(data.official) == 1:
        return list(data.official[0])
    if data.domain is not None:
        return [data.own_rows]  # other rows are never tested or held out
    return [np.arange(len(data.y))]
