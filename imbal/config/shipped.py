"""The configs that come with imbal."""

from pathlib import Path

from imbal.errors import InputError, suggest


def shipped_configs() -> dict[str, Path]:
    package = Path(__file__).parent.parent
    folder = package / "configs" if (package / "configs").is_dir() else package.parent / "configs"  # a checkout
    return dict(sorted((path.stem, path) for path in folder.glob("*.yaml")))


def find_config(name: str | Path) -> Path:
    """Find a file, or else a shipped config by its name, which may be written `configs/NAME.yaml`."""
    path = Path(name)
    shipped = shipped_configs()
    if path.is_file():
        return path
    if path.parent.name in ("", "configs") and path.name in shipped:
        return shipped[path.name]
    if path.parent == Path("configs") and not path.parent.exists() and path.stem in shipped:
        return shipped[path.stem]
    beside = [str(file) for file in path.parent.glob("*.y*ml")]
    raise InputError(f"{name} is neither a file nor a shipped config. {suggest(name, [*beside, *shipped])}")
