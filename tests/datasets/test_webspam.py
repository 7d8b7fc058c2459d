"""The 96 content features of UK2006, whose files name no hosts."""

import shutil

import pytest

from imbal.datasets.corpora import webspam
from imbal.datasets.corpora.store import Store
from imbal.datasets.spec import DatasetSpec

SPEC = DatasetSpec(use="webspam-uk2006-content96")


@pytest.mark.parametrize("name", ["spamOutput.csv", "train.csv"])
def test_files_whose_rows_do_not_line_up_are_refused(data_dir, tmp_path, name):
    folder = shutil.copytree(data_dir / "webspam/uk2006", tmp_path / "webspam/uk2006", copy_function=shutil.copyfile)
    folder.chmod(0o755)
    header, _, *rest = (folder / name).read_text().splitlines()
    (folder / name).write_text("\n".join([header, *rest]))
    with pytest.raises(ValueError, match=f"{name}.* do not line up"):
        webspam.uk2006_content96(Store(tmp_path, download=False), SPEC)
