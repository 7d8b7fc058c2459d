"""A report's pictures and their files: how they are named, written, and removed once they are outdated."""

import base64
import re
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from imbal.system.output_files import OutputKind

MAKER = "imbal report"  # in each file's metadata
ENDINGS = (".png", ".pdf")
LONGEST_NAME = 60
FIGURE = OutputKind(
    "figure of imbal's",
    recognises=lambda path: MAKER.encode() in path.read_bytes(),
    mend="Move it, or choose another --output.",
)


@dataclass
class Picture:
    """A figure with its caption. It is named first, and drawn later."""

    caption: str
    draw: Callable[[Any], Figure]  # may be called in another process
    gather: Callable[[], Any]  # reads what `draw` is given. It raises NotStored if the results lack that
    stem: Path  # of its two files
    name: str = ""  # that the stem was made of
    png: bytes = b""
    width: int = 0  # in CSS pixels
    why_not: str | None = None  # it was not drawn

    @property
    def files(self) -> list[Path]:
        return [self.stem.with_suffix(ending) for ending in ENDINGS]

    @property
    def address(self) -> str:
        """The PNG as an address that holds it, so that the page needs no other file."""
        return "data:image/png;base64," + base64.b64encode(self.png).decode()


@dataclass(frozen=True)
class PictureCollection:
    """Names the files of one run's pictures, and adds them to those of the whole report."""

    folder: Path
    facet: Mapping[str, str]
    pictures: list[Picture]
    is_shared: bool = False  # whether a picture that another part of the run has named already is the same one

    def shared_along(self, axes: Collection[str]) -> "PictureCollection":
        """The collection for pictures that are the same for each value of these axes, and so are drawn once."""
        facet = {axis: value for axis, value in self.facet.items() if axis not in axes}
        return replace(self, facet=facet, is_shared=True)

    def add(self, name: str, caption: str, draw: Callable[[Any], Figure], gather: Callable[[], Any]) -> Picture:
        words = " ".join([name, *self.facet.values()])
        same = (picture for picture in self.pictures if (picture.stem.parent, picture.name) == (self.folder, words))
        earlier = next(same, None)
        if earlier and self.is_shared:
            return earlier
        stem = re.sub(r"\W+", "-", words)[:LONGEST_NAME].strip("-").lower() or "figure"
        taken = {picture.stem for picture in self.pictures}
        while self.folder / stem in taken:
            stem += "_"
        picture = Picture(caption, draw, gather, self.folder / stem, words)
        self.pictures.append(picture)
        return picture


def signature(path: Path) -> str:
    """What a figure's metadata names as its maker.

    It depends on the names of the file and its folder. A copy that a user keeps under another name then does not
    pass for imbal's own, and nor does a manuscript that includes the figure.
    """
    place = f"{path.parent.name}/{path.stem}"
    return f"{MAKER} {zlib.crc32(place.encode(errors='replace')):08x}"


def check_files(pictures: Sequence[Picture]) -> None:
    """Raise an InputError if a picture's file could not be written, or would replace someone else's."""
    for picture in pictures:
        for path in picture.files:
            FIGURE.check(path)


def remove_outdated(figures: Path, pictures: Sequence[Picture]) -> None:
    """Remove the figures that an earlier report left in the folder, and any run's folder that this leaves empty."""
    current = {path for picture in pictures if picture.png for path in picture.files}
    for path in list(_signed_files(figures)):
        if path not in current:
            path.unlink()
            with suppress(OSError):  # it is not empty
                path.parent.rmdir()


def _signed_files(figures: Path) -> Iterator[Path]:
    """The files that stand where a report wrote them. A link is the user's own work."""
    for path in figures.glob("*/*"):
        is_linked = path.is_symlink() or path.parent.is_symlink()
        if path.suffix not in ENDINGS or is_linked or not FIGURE.is_own(path):
            continue
        if signature(path).encode() in path.read_bytes():
            yield path
