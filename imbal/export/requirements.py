"""The packages of a bundle, each at one version. imbal is on no index, so its source goes along."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from imbal import __version__
from imbal.experiment.versions import PACKAGE

SOURCE = "imbal-source"
NO_PACKAGES = ("imbal", "imbal's code", "python")  # among a run's versions
PROJECT = f"""[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "imbal"
version = "{__version__}"
scripts = {{ imbal = "imbal.__main__:main" }}
"""


def pinned(recorded: Mapping[str, str]) -> str:
    """A requirements file: the versions that the run recorded, and for the rest those that are installed now."""
    of_the_run = {canonicalize_name(name): version for name, version in recorded.items() if name not in NO_PACKAGES}
    versions = _with_dependencies(["imbal", *of_the_run]) | of_the_run
    lines = [f"{name}=={version}" for name, version in sorted(versions.items()) if name != "imbal"]
    return "\n".join([f"# For Python {recorded.get('python', 3)}", *lines, f"./{SOURCE}", ""])


def _with_dependencies(names: Iterable[str]) -> dict[str, str]:
    versions, waiting = {}, list(names)
    while waiting:
        name = canonicalize_name(waiting.pop())
        with suppress(metadata.PackageNotFoundError):
            if name not in versions:
                versions[name] = metadata.version(name)
                needed = map(Requirement, metadata.requires(name) or ())
                waiting += [each.name for each in needed if not each.marker or each.marker.evaluate({"extra": ""})]
    return {str(name): version for name, version in versions.items()}


def source_files() -> dict[str, bytes]:
    files = [file for file in sorted(PACKAGE.rglob("*")) if file.is_file() and "__pycache__" not in file.parts]
    own = {f"{SOURCE}/imbal/{file.relative_to(PACKAGE).as_posix()}": file.read_bytes() for file in files}
    return own | {f"{SOURCE}/pyproject.toml": PROJECT.encode()}
