"""The one step that decides each column's kind and role, and records why.

What the user says holds. Otherwise, what the file proves is done, what would change the results clearly is asked, and
the plain reading stands. `infer_schema` goes by the cells. `with_codes` and `with_group` finish the schema once the
classes are known.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from imbal.arrays.matrices import some_of
from imbal.datasets.dataset import Column, Dataset
from imbal.datasets.file_options import ROW_ORDER
from imbal.datasets.inference.column_auc import KnownAndNew, auc_of_known_and_new
from imbal.datasets.inference.ids import are_codes, is_named_like_an_amount, row_id_evidence
from imbal.datasets.inference.repeating_ids import RepeatingId, repeating_ids
from imbal.datasets.names import named_column
from imbal.datasets.parsing import categories
from imbal.datasets.parsing.columns import ColumnReader, Features, FeatureTable
from imbal.datasets.parsing.numbers import MISSING
from imbal.datasets.readers.file_cells import FileCells, as_texts
from imbal.datasets.schema import CATEGORY, EMPTY, NEW_ROW, NUMBER, ONLY_TEXT, TEXT, ColumnSchema, Role, Schema
from imbal.datasets.spec import NO_GROUP, DatasetSpec
from imbal.errors import InputError, counted, listing
from imbal.features.category_levels import MOST_ROWS_SEARCHED
from imbal.features.cross_fitting import TrainingLabels
from imbal.features.derived import Values
from imbal.features.rare import FEWEST_ROWS
from imbal.messages.option_hints import option
from imbal.messages.questions import Answer, Question, ask

GivenRoles = dict[str, tuple[Role, str]]  # by column, with the reason


class TypedTable(NamedTuple):
    schema: Schema
    X: Features | None  # None if the features are the words of one text, or a sparse format's
    others: dict[str, Column]  # the columns that are no features, but for the target


def target_of(file_cells: FileCells, spec: DatasetSpec) -> ColumnSchema:
    names = [name for name in file_cells.cells.column_names if name != NEW_ROW] or [NEW_ROW]
    if spec.target:
        name, why = file_cells.column(spec.target, "target"), "named by target"
    elif file_cells.class_column:
        name, why = file_cells.class_column, "the file's own class column"
    elif not file_cells.headerless:
        name, why = names[-1], "the last column"
    else:
        holders = categories.columns_holding(file_cells, spec.positive[0]) if spec.positive else []
        if len(holders) != 1:
            raise InputError(
                f"{file_cells.described} has no header, so give the class column's number, as in "
                f"{option('target', len(names))}. If line 1 is a header, add {option('header', 1)}."
            )
        name, why = holders[0], f"the only one that holds '{spec.positive[0]}'"
    if not spec.target:
        file_cells.reading.append(f"the target is '{name}', {why}")
    elif spec.target.isdecimal() and not file_cells.headerless:
        file_cells.reading.append(f"the target is '{name}'")
    return ColumnSchema(name, CATEGORY, "target", why)


def refuse_as_target(file_cells: FileCells, target: str, role: str, columns: Collection[str | None]) -> None:
    """Stop if the target is among the columns that have this role."""
    if target in columns:
        raise InputError(
            f"{file_cells.name}: '{target}' cannot be both {role} and the target. Name the class with target."
        )


def columns_with_roles(file_cells: FileCells, spec: DatasetSpec) -> dict[Role, str]:
    """The group, the time and the weight, so far as keys name them."""
    names = file_cells.cells.column_names
    found: dict[Role, str] = {}
    if spec.time and (spec.time != ROW_ORDER or ROW_ORDER in names):
        found["time"] = file_cells.column(spec.time, "time")
    if spec.group and (spec.group != NO_GROUP or NO_GROUP in names):
        found["group"] = file_cells.column(spec.group, "group")
    if spec.row_weight:
        found["weight"] = file_cells.column(spec.row_weight, "row_weight")
    return found


def infer_schema(
    file_cells: FileCells, spec: DatasetSpec, target: ColumnSchema | None, reader: ColumnReader
) -> TypedTable:
    """Read every column, and decide all that its cells can show."""
    target_name = target.name if target else ""
    text = _text_column(file_cells, spec, target_name)
    roles = _given_roles(file_cells, spec, target_name, text)
    no_ids = {file_cells.column(name, key) for key in ("allow", "numeric", "monotone") for name in getattr(spec, key)}
    table = FeatureTable(len(file_cells.cells), 0 if text else _matrix_width(file_cells, roles, target_name))
    real_rows = reader.read_roughly(NEW_ROW).values != 1 if NEW_ROW in roles else slice(None)  # the others have no id
    columns = {}
    others = {}
    for name in file_cells.cells.column_names:
        role, why = roles.get(name, ("feature", ""))
        if target and name == target.name:
            columns[name] = target
        elif name == text:
            columns[name] = ColumnSchema(name, TEXT, why=ONLY_TEXT)
        elif role not in ("feature", "time") or (text and role == "time"):
            others[name] = reader.read_roughly(name)
            columns[name] = ColumnSchema(name, others[name].kind, role, why)
        else:
            kind, values, why_this_kind = reader.read(name)
            column = Column.of(name, kind, values)
            evidence = row_id_evidence(column.take(real_rows)) if role == "feature" and name not in no_ids else None
            columns[name] = ColumnSchema(name, kind, "id" if evidence else role, evidence or why or why_this_kind)
            if columns[name].is_feature:
                table.add(name, values)
            else:
                others[name] = column

    if text or file_cells.matrix is not None:
        return TypedTable(Schema(tuple(columns.values()), text=text), None, others)
    if not table.columns:  # numbers that count on are a measurement after all, if there is nothing else to learn from
        for name in [name for name in others if (columns[name].role, columns[name].kind) == ("id", NUMBER)]:
            table.add(name, others.pop(name).values)
            columns[name] = ColumnSchema(name, NUMBER, why="it holds numbers, and there is no other feature")
    schema = Schema(tuple(columns.values()))
    schema = replace(schema, notation=reader.notation(schema.features, table.columns))
    _tell_of_ids(file_cells, schema)
    file_cells.refuse_duplicate_names({target_name, *schema.features})
    file_cells.reading.extend(_summary(schema, table.columns))
    if list(schema.features.values()) == [TEXT]:  # with nothing beside it, a text is best a feature per word
        return TypedTable(replace(schema, text=next(iter(schema.features))), None, others)
    return TypedTable(schema, table.joined(), others)


def _matrix_width(file_cells: FileCells, roles: GivenRoles, target: str) -> int:
    """The most features that there can be, or 0 if the first row shows a word among them."""
    unused = {target, *(name for name, (role, _) in roles.items() if role != "time")}
    names = set(file_cells.cells.column_names) - unused
    first_cells = (as_texts(file_cells.cells[name][:1])[0].as_py().lower() for name in names)
    return 0 if any(cell[:1].isalpha() and cell not in MISSING for cell in first_cells) else len(names)


def _text_column(file_cells: FileCells, spec: DatasetSpec, target: str) -> str | None:
    text = file_cells.column(spec.text, "text") if spec.text else file_cells.text_column
    if text and spec.words:
        raise InputError(
            f"{file_cells.name}: text classifies by one column alone, and words uses texts beside the other columns. "
            "Name all the columns of texts in words."
        )
    refuse_as_target(file_cells, target, "the text", [text, *(file_cells.column(name, "words") for name in spec.words)])
    return text


def _given_roles(file_cells: FileCells, spec: DatasetSpec, target: str, text: str | None) -> GivenRoles:
    """The roles that the keys or the file's format give. Later ones here overrule earlier ones."""
    if spec.drop and file_cells.matrix is not None:
        raise InputError(f"{file_cells.name} is sparse, and drop works on tables only. Remove it.")
    roles: GivenRoles = {}
    if text:
        roles = dict.fromkeys(file_cells.cells.column_names, ("dropped", f"the features are the words of '{text}'"))
    named = columns_with_roles(file_cells, spec)
    dropped = [file_cells.column(name, "drop") for name in spec.drop]
    allowed = [file_cells.column(name, "allow") for name in spec.allow]
    marked = [name for name in file_cells.unused if name not in (*named.values(), *dropped, *allowed, target, *roles)]
    if marked:
        file_cells.reading.append(f"left out {listing(map(repr, marked))}, which the file marks as no features")
    roles.update(dict.fromkeys(marked, ("dropped", "the file marks it as no feature")))
    roles.update(dict.fromkeys(dropped, ("dropped", "named by drop")))
    for role, name in named.items():
        if role != "time" or name not in dropped:
            roles[name] = role, f"named by {'row_weight' if role == 'weight' else role}"
    if NEW_ROW in file_cells.cells.column_names:
        roles[NEW_ROW] = "dropped", "it marks the rows that a sampler added"
    return roles


def _tell_of_ids(file_cells: FileCells, schema: Schema) -> None:
    ids = [column for column in schema.columns if column.role == "id"]
    if not ids and not schema.features:
        raise InputError(
            f"{file_cells.described} has no feature columns. If the columns were not told apart, give the separator, "
            f"as in {option('sep', ';')}."
        )
    if not ids:
        return
    names = listing(repr(column.name) for column in ids)
    why = "it looks like a row id. To use it" if len(ids) == 1 else "they look like row ids. To use one"
    message = f"left {names} out of the features, as {why}, add {option('allow', ids[0].name)}"
    if of_words := [column.name for column in ids if column.kind == CATEGORY]:
        message += f". For a column of texts, add {option('words', of_words[0])}"
    if not schema.features:
        raise InputError(f"{file_cells.described} has no feature columns: imbal {message}.")
    file_cells.warnings.append(message)


def _summary(schema: Schema, values_of: dict[str, Values]) -> Iterator[str]:
    """What the features are like, for the line that tells how the file was read."""
    texts = [name for name, kind in schema.features.items() if kind == TEXT]
    columns = [Column.of(name, kind, values_of[name]) for name, kind in schema.features.items() if kind != TEXT]
    adjectives = {CATEGORY: "categorical", NUMBER: "numeric", EMPTY: "numeric"}
    counts = Counter(adjectives.get(column.kind, "date") for column in columns)
    kinds = [f"{count:,} {adjective}" for adjective, count in counts.items()]
    if texts:
        kinds.append(f"the words of {listing(map(repr, texts))}")
    if columns or len(texts) > 1:
        yield f"features: {', '.join(kinds)}"
    if gaps := sum(int(column.gaps.sum()) for column in columns):
        yield f"{counted(gaps, 'missing value')}, filled inside each fold"
    if constant := [column.name for column in columns if not column.varies]:
        yield f"empty or constant: {listing(constant)}"


def columns_named(data: Dataset, spec: DatasetSpec, key: str) -> set[str]:
    return {named_column(name, data.schema.names, key) for name in getattr(spec, key)}


def _named_amounts(data: Dataset, spec: DatasetSpec) -> set[str]:
    """The columns whose numbers are known to count by their size."""
    return {*columns_named(data, spec, "numeric"), *data.schema.monotone}


def with_codes(data: Dataset, spec: DatasetSpec) -> Dataset:
    """The data set whose schema says which columns of numbers are codes. A test file has no say."""
    amounts = {*_named_amounts(data, spec), *filter(is_named_like_an_amount, data.schema.features)}
    rows = data.official[0][0] if len(data.official) == 1 else data.own_rows
    rows = rows[some_of(len(rows), MOST_ROWS_SEARCHED)]
    labels = TrainingLabels(data.y[rows])
    numbers = (column for column in data.feature_columns() if column.kind == NUMBER and column.name not in amounts)
    codes = [column.name for column in numbers if are_codes(column.values[rows], labels)]
    if not codes:
        return data
    schema = data.schema.changed(codes, is_code=True, why="its numbers go with the class one by one, and not by size")
    message = f"the numbers of {listing(map(repr, codes))} are codes too, unless `numeric` names them"
    return replace(data, schema=schema).with_reading(message)


def with_group(
    data: Dataset, spec: DatasetSpec, may_group: bool, leaks_among: Callable[[np.ndarray], Collection[str]] | None
) -> tuple[Dataset, list[RepeatingId]]:
    """The data set, grouped by an id that repeats if that costs nothing, and the ids that it is not grouped by.

    A feature that is such an id and predicts the class is a question: the file cannot show whether new rows have
    known ids. `leaks_among` gives the columns that leak the label even between groups, which would hide an id's worth.
    """
    if data.groups is not None or len(data.official) > 1:  # ready-made folds hold each row several times
        return data, []
    allowed = columns_named(data, spec, "allow")
    ungrouped = []
    is_in_doubt = False
    for found in repeating_ids(data, _named_amounts(data, spec)):
        name = found.column.name
        unused = {name, *(leaks_among(found.groups) if leaks_among else ())}
        others = [column for column in data.feature_columns() if column.name not in unused]
        aucs = auc_of_known_and_new(found.groups, others, data.y)
        if not aucs.differ_clearly and not found.names_individuals:
            continue
        is_open = may_group and name not in allowed
        if is_open and name in data.schema.features and aucs.differ_clearly and not _is_new_in_test_file(found, data):
            ask(_group_or_allow(found, aucs, is_split=bool(data.official) or data.domain is not None))
            is_in_doubt = True
        elif is_open and not is_in_doubt and not found.fixes_only_class:
            return _grouped_by(data, found), []
        ungrouped.append(found)
    return data, ungrouped


def _is_new_in_test_file(found: RepeatingId, data: Dataset) -> bool:
    return any(np.isin(found.groups[test], found.groups[train]).mean() < 0.5 for train, test in data.official)


def _group_or_allow(found: RepeatingId, aucs: KnownAndNew, is_split: bool) -> Question:
    name = found.column.name
    count = len(pd.unique(found.column.values[~found.column.gaps]))
    doubt = (
        f"the {count:,} values of '{name}' repeat, and predict the class: a rough AUC is {aucs.known:.2f} for rows "
        f"with a known '{name}', and {aucs.new:.2f} for rows with a new one"
    )
    if found.column.is_nearly_all_rare:
        doubt += f". A model holds no value of fewer than {FEWEST_ROWS} rows, unless it has `rare_values: keep`"
    answers = (
        Answer(f"the rows to score will have a new '{name}'", {"drop" if is_split else "group": name}),
        Answer("they will have known ones", {"allow": name}),
    )
    return Question(doubt, answers, name, inflates_scores=True)


def _grouped_by(data: Dataset, found: RepeatingId) -> Dataset:
    name = found.column.name
    why = f"an id that repeats in {found.repeating_rows:,} rows"
    message = (
        f"grouped the rows by '{name}', {why}, and left it out of the features. "
        f"If its rows may be split, add {option('group', NO_GROUP)}"
    )
    return replace(data.with_role(name, "group", why), groups=found.groups, group_column=name).with_warnings(message)
