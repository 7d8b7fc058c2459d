"""A user's data files: where a config names them, and where they go in a bundle."""

import glob
import json
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import yaml

FOLDER = "own-data"
PATH_KEYS = ("path", "test", "source", "noise")


class Moved(NamedTuple):
    config: str  # with paths that start in the bundle
    files: dict[str, Path]  # by their place in the bundle
    places: list[str]  # as the config names them


def moved_into_bundle(config: str, folder: Path) -> Moved:
    """A path that stays inside the config's folder is kept. Others are rewritten, and all else stays as written."""
    files, places, homes = dict[str, Path](), list[str](), dict[Path, str]()
    for node in sorted(set(_path_nodes(config)), key=lambda node: -node.start_mark.index):
        written = Path(node.value).expanduser()
        base, rest = _base_and_pattern(written, folder)
        home = base.as_posix()
        if written.is_absolute() or ".." in written.parts:
            home = homes.setdefault((folder / base).resolve(), f"{FOLDER}/{len(homes) + 1}")
            new = json.dumps(f"{home}/{rest}", ensure_ascii=False)
            config = (
                config[: node.end_mark.index - len(_as_written(config, node))] + new + config[node.end_mark.index :]
            )
        places.insert(0, str(PurePosixPath(home, rest)))
        files |= {str(PurePosixPath(home, name)): folder / base / name for name in _matches(folder / base, rest)}
    return Moved(config, files, list(dict.fromkeys(places)))


def _as_written(config: str, node: yaml.Node) -> str:
    """Without an anchor before it, which other places may refer to."""
    return re.sub(r"^&\S+\s+", "", config[node.start_mark.index : node.end_mark.index])


def _path_nodes(config: str) -> Iterator[yaml.Node]:
    for entry in _items(_values(yaml.compose(config, yaml.SafeLoader)).get("datasets")):
        values = _values(entry)
        if "path" in values:  # or source and noise are newsgroups
            yield from (node for key in PATH_KEYS for node in _items(values.get(key)) if node.value)


def _values(node: yaml.Node | None) -> dict[str, yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        return {}
    own = {key.value: value for key, value in node.value}
    return {key: value for merged in _items(own.get("<<"))[::-1] for key, value in _values(merged).items()} | own


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    return [] if node is None else node.value if isinstance(node, yaml.SequenceNode) else [node]


def _base_and_pattern(path: Path, folder: Path) -> tuple[Path, str]:
    """The folder that a file is in, or that a pattern starts in, and the rest."""
    base = path.parent
    while not (folder / path).exists() and re.search(r"[*?[]", str(base)):
        base = base.parent
    return base, path.relative_to(base).as_posix()


def _matches(base: Path, pattern: str) -> Iterator[str]:
    """KEEL's training and test files go together, whichever of them a pattern names."""
    names = [pattern] if (base / pattern).exists() else glob.glob(pattern, root_dir=base, recursive=True)  # noqa: PTH207
    if names != [pattern]:
        names += [re.sub(r"(tra|tst)\.dat$", part, name) for name in names for part in ("tra.dat", "tst.dat")]
    for name in sorted(set(names)):
        files = sorted((base / name).rglob("*")) if (base / name).is_dir() else [base / name]
        yield from (file.relative_to(base).as_posix() for file in files if file.is_file())
