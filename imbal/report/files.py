"""A report's file and the folder of its figures, which are written together."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from imbal.errors import InputError
from imbal.messages.progress import working
from imbal.report.drawing import draw_all
from imbal.report.pictures import Picture, PictureCollection, check_files, remove_outdated
from imbal.results.run import Run
from imbal.system.output_files import OutputKind


class ReportFiles:
    """It refuses a path that cannot be written at once, and gathers the pictures that are named after that."""

    def __init__(self, kind: OutputKind, output: Path, name_of_folder: str) -> None:
        kind.check(output)
        if output.exists() and not output.is_file():
            raise InputError(f"{output} is no file, so the figures have no place beside it. {kind.mend}")
        self.kind = kind
        self.output = output
        self.figures = output.with_name(name_of_folder)
        self.pictures: list[Picture] = []

    def collection(self, name: str, run: Run | None = None) -> PictureCollection:
        """The pictures of the folder with this name. Those of a part of a run are named after it."""
        return PictureCollection(self.figures / name, run.facet if run else {}, self.pictures)

    def write(self, runs: Sequence[Run], text: Callable[[], str], print_width: float | None) -> None:
        """Draw the pictures, write the text, which may hold them, and remove the figures of an earlier report."""
        check_files(self.pictures)
        names = [run.record.model_dump(include={"config", "datasets"}) for run in runs]
        draw_all(self.pictures, json.dumps(names, ensure_ascii=False), print_width)
        with working("Writing the report"):
            self.kind.write(self.output, text().encode())
        remove_outdated(self.figures, self.pictures)
