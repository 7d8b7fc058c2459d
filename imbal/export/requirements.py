"""The packages of a bundle, each at one version. imbal is on no index, so its source goes along."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from imbal import __version__
from imbal.errors import InputError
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
    try:  # so that a run.json cannot add a line of its own, such as a path or an address
        python = Version(recorded.get("python", "3"))
        of_the_run = {
            str(canonicalize_name(name, validate=True)): str(Version(version))
            for name, version in recorded.items()
            if name not in NO_PACKAGES
        }
    except ValueError as error:
        raise InputError(f"the versions in run.json are damaged ({error}). Run the config again.") from error
    versions = _installed_with_dependencies(["imbal", *of_the_run]) | of_the_run
    lines = [f"{name}=={version}" for name, version in sorted(versions.items()) if name != "imbal"]
    return "\n".join([f"# For Python {python}", *lines, f"./{SOURCE}", ""])


def _installed_with_dependencies(names: Iterable[str]) -> dict[str, str]:
    """The installed version of each of these packages, and of all that they need."""
    versions: dict[str, str] = {}
    waiting = list(names)
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name in versions:
            continue
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
            needed = map(Requirement, metadata.requires(name) or ())
            waiting += [each.name for each in needed if not each.marker or each.marker.evaluate({"extra": ""})]
    return versions


def source_files() -> dict[str, bytes]:
    """imbal's own source as a project that pip can install, by the names in the bundle."""
    files = {f"{SOURCE}/pyproject.toml": PROJECT.encode()}
    for file in sorted(PACKAGE.rglob("*")):
        path = file.relative_to(PACKAGE)
        is_cache_or_hidden = any(part == "__pycache__" or part.startswith(".") for part in path.parts)
        if file.is_file() and not is_cache_or_hidden:  # compiled files hold the paths of this machine
            files[f"{SOURCE}/imbal/{path.as_posix()}"] = file.read_bytes()
    return files
