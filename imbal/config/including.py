"""The key `include`: further files whose keys count as if they stood in the config itself."""

from dataclasses import replace
from pathlib import Path

from imbal.config.document import Document, Problem, read_document
from imbal.config.variants import without
from imbal.sections import Place, as_list


def included_files(document: Document) -> list[str]:
    """The paths that the config includes, as it writes them."""
    written = document.data.get("include") if isinstance(document.data, dict) else None
    return [] if written is None else [str(path) for path in as_list(written)]


def with_included_files(document: Document) -> Document:
    """The config as one document. Its text then holds all keys, so that a results folder can be run again alone."""
    paths = included_files(document)
    if not paths:
        return document
    whole = replace(document, data=without(document.data, "include"))
    for number, path in enumerate(paths):
        whole = _joined(whole, _read_included(document, path, ("include", number)))
    if document.text is None:
        return whole
    return replace(whole, text=replace(whole, text=None).as_text())


def _read_included(document: Document, path: str, place: Place) -> Document:
    file = document.folder / Path(path).expanduser()
    if not file.is_file():
        mend = "A path starts at the config's folder. `imbal init` copies a shipped config with its files."
        raise document.error([Problem(place, f"there is no file {file}. {mend}")])
    included = read_document(file)
    if not isinstance(included.data, dict):
        raise included.error([Problem((), "an included file has a config's keys, such as tables or claims.")])
    if "include" in included.data:
        raise included.error(
            [Problem(("include",), f"only the config itself includes files. Move it to {document.name}.")]
        )
    return included


def _joined(first: Document, second: Document) -> Document:
    """Add the second's keys. A list that both have is continued."""
    data = dict(first.data)
    items_before = {}
    for key, value in second.data.items():
        if key not in data:
            data[key] = value
        elif isinstance(data[key], list) and isinstance(value, list):
            items_before[key] = len(data[key])
            data[key] = [*data[key], *value]
        else:
            raise second.error(
                [Problem((key,), f"this key also stands in {first.locate_in_file((key,))}. Remove one.")]
            )
    marks = {_moved(place, items_before): mark for place, mark in second.marks.items()}
    return replace(first, data=data, marks=marks | first.marks)


def _moved(place: Place, items_before: dict[str, int]) -> Place:
    match place:
        case (str(key), int(number), *rest):
            return (key, number + items_before.get(key, 0), *rest)
    return place
