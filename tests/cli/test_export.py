"""The bundle: that it computes the same scores, and that it holds nothing but what it says."""

import io
import json
import os
import re
import shlex
import shutil
import zipfile
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from helpers import config, frame

import imbal
from imbal.export.redaction import PathHider, note_without_values

CONFIG = """# Kept as written.
datasets:
  - &first {path: inside/a.csv}
  - {<<: *first, name: tested, test: ../outside/b.csv}
  - {path: "../outside/*.csv"}
protocol: {folds: 2}
methods: {Own: {sampler: own.EveryOther, learner: logistic}}
metrics: [auc, own.found]
"""


@pytest.fixture
def study(own_classes, cli):
    for seed, name in enumerate(["work/inside/a.csv", "outside/b.csv", "outside/c.csv"]):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        frame(seed=seed).to_csv(name, index=False)
    shutil.move("own.py", "work")
    Path("work/study.yaml").write_text(CONFIG)
    cli("run", "work/study.yaml", "--jobs", 1)


def test_unpacked_elsewhere_a_bundle_prints_the_same_tables_and_computes_the_same_scores(study, cli):
    tables = cli("table", "results").stdout
    scores = Path("results/study/scores.csv").read_bytes()
    Path("work/own.py").write_text("edited after the run")
    cli("export", "results/study", "--output", "b.zip", "--with-data")
    shutil.unpack_archive("b.zip", "far/away")
    for folder in ("work", "outside", "results"):
        shutil.rmtree(folder)
    os.chdir("far/away")
    printing, computing = (
        shlex.split(line)[1:] for line in re.findall("^imbal .*", Path("README.md").read_text(), re.M)
    )
    assert cli(*printing).stdout == tables
    assert Path("study.yaml").read_text().startswith("# Kept as written.")
    assert "7 cells to run" in cli(*computing).stderr
    assert Path("recomputed/study/scores.csv").read_bytes() == scores
    requirements = Path("requirements.txt").read_text().splitlines()
    assert {f"numpy=={version('numpy')}", f"llvmlite=={version('llvmlite')}", "./imbal-source"} <= set(requirements)
    assert Path("imbal-source/imbal/report/page.html").exists()


def test_own_data_goes_in_only_on_request_and_only_as_it_was(study, cli):
    assert "--with-data" in cli("export", "results", "-o", "b.zip").stderr
    with zipfile.ZipFile("b.zip") as archive:
        assert not [name for name in archive.namelist() if name.endswith(("a.csv", "b.csv", "c.csv"))]
        assert "inside/a.csv, own-data/1/b.csv" in archive.read("README.md").decode()
    frame(seed=9).to_csv("outside/c.csv", index=False)
    assert "c.csv has changed since the run" in cli("export", "results", "-o", "b.zip", "--with-data", code=2).stderr


def test_a_bundle_replaces_only_a_bundle(cli):
    imbal.run(config(["constant"]))
    Path("mine.zip").write_text("mine")
    assert "no bundle of imbal's" in cli("export", "results", "-o", "mine.zip", code=2).stderr
    for _ in range(2):
        assert "Wrote b.zip" in cli("export", "results", "-o", "b.zip").stderr


def test_a_bundle_says_what_it_cannot_compute(cli):
    imbal.run(config(["constant"]))
    assert "not compute it" in cli("export", "results", "-o", "b.zip").stderr


def test_a_config_from_python_is_bundled_as_yaml(cli):
    ran = imbal.run({"datasets": ["breast-cancer"], "methods": {"no": {"use": "logistic", "C": 1e-5}}})
    cli("export", "results", "-o", "b.zip")
    shutil.unpack_archive("b.zip", "b")
    assert imbal.run("b/experiment.yaml", out="again").scores.equals(ran.scores)


def contents(archive):
    """The bytes of each member by its name, and of those of nested archives. imbal's own source is left out."""
    found = {}
    with zipfile.ZipFile(archive) as opened:
        for name in opened.namelist():
            if name.startswith("imbal-source/"):
                continue
            found[name] = opened.read(name)
            if name.endswith(".npz"):
                found |= {f"{name}/{inner}": each for inner, each in contents(io.BytesIO(found[name])).items()}
    return found


def holders(text, archive="b.zip"):
    """The members that hold the text, as UTF-8 or as NumPy stores it."""
    forms = (text.encode(), text.encode("utf-32-le"))
    return [name for name, content in contents(archive).items() if any(form in content for form in forms)]


TALKATIVE = """
import warnings
from sklearn.dummy import DummyClassifier

class Warns(DummyClassifier):
    def fit(self, X, y):
        warnings.warn(f"saw {X.max():.0f} in {__file__}")
        return super().fit(X, y)

class Raises(DummyClassifier):
    def fit(self, X, y):
        raise ValueError(f"saw {X.max():.0f} in {__file__}")
"""


@pytest.fixture
def private_study(cli):
    """A run by absolute paths, on a file with values that imbal's warnings and a user's classes repeat."""
    home = Path("Ann Lee").resolve()
    home.mkdir()
    table = frame(negatives=240, positives=60)
    table.loc[:5, "x0"] = 8675309
    (home / "t.csv").write_text("Sent by ann@example.org\n\n" + table.to_csv(index=False))
    Path("talkative.py").write_text(TALKATIVE)
    settings = {
        "datasets": [{"path": f"{home}/t.csv"}, {"path": f"{home}/absent.csv", "optional": True}],
        "protocol": {"folds": 2},
        "methods": {"W": "talkative.Warns", "R": "talkative.Raises", "S": {"sampler": "smote", "learner": "logistic"}},
    }
    Path("c.yaml").write_text(json.dumps(settings))
    cli("run", "c.yaml", "--jobs", 1, code=1)


def test_by_default_a_bundle_holds_no_value_no_row_and_no_path_of_this_machine(private_study, cli, tmp_path):
    assert "8675309" in Path("results/c/scores.csv").read_text()
    assert "ann@example.org" in Path("results/c/run.json").read_text()
    for flags in ([], ["--with-predictions"]):
        cli("export", "results", "-o", "b.zip", *flags)
        for secret in ("8675309", "ann@example.org", tmp_path.name, "Ann Lee"):
            assert holders(secret) == []
        arrays = {Path(name).stem for name in contents("b.zip") if name.endswith(".npy")}
        assert arrays == ({"about", "rows", "truth", "predicted", "scores"} if flags else set())
    shutil.unpack_archive("b.zip", "b")
    assert "ValueError" in cli("table", "b/results").stdout
    cli("export", "results", "-o", "b.zip", "--with-data")
    assert "own-data/1/t.csv" in holders("8675309")
    assert holders(tmp_path.name) == []


def test_a_public_data_set_keeps_its_predictions_and_its_view(cli):
    results = imbal.run({"datasets": ["breast-cancer"], "methods": ["naive-bayes"]}, jobs=1)
    cli("export", "results", "-o", "b.zip")
    shutil.unpack_archive("b.zip", "b")
    files = {file.relative_to("results"): file.read_bytes() for file in results.folder.glob("*/*.npz")}
    assert len(files) == 11
    for name in files:
        np.testing.assert_equal(dict(np.load("b/results" / name)), dict(np.load(io.BytesIO(files[name]))))


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("no file /srv/ann/t.csv, it seems", "no file …/t.csv, it seems"),
        ("{to: ../../srv/ann/log, from: ~/work/t.csv}", "{to: …/log, from: …/t.csv}"),
        (r"in C:\Users\Ann Lee\t.csv", "in …/t.csv"),
        ("'/home/Ann Lee/work/t.csv'", "'…/work/t.csv'"),
        ("keel/ecoli1 on %d/%m/%Y from https://example.org/a/b", None),
    ],
)
def test_paths_lose_their_folders(text, hidden):
    assert PathHider({}, [Path("/home/Ann Lee")]).in_text(text) == (hidden or text)


def test_a_note_keeps_imbals_own_adjustments():
    adjustment = "k lowered from 5 to 3: the training fold has 4 minority rows"
    assert note_without_values(f"{adjustment}; error: saw 12.5") == f"{adjustment}; error: …"


def edit_record(change):
    path = Path("results/study/run.json")
    record = json.loads(path.read_text())
    change(record)
    path.write_text(json.dumps(record))


def test_a_folder_from_someone_else_cannot_have_other_files_packed(study, cli):
    frame(seed=5).rename(columns={"x0": "PRIVATE"}).to_csv("work/mine.csv", index=False)
    Path("results/study/own-code/added.py").symlink_to(Path("work/mine.csv").resolve())
    added = CONFIG.replace("datasets:\n", "datasets:\n  - {path: mine.csv}\n")
    edit_record(lambda record: record.update(config_text=added))
    cli("export", "results", "-o", "b.zip", "--with-data")
    assert holders("PRIVATE") == []

    edit_record(lambda record: record["config"]["datasets"].append({"path": "mine.csv", "optional": True}))
    cli("export", "results", "-o", "b.zip", "--with-data")
    assert holders("PRIVATE") == []

    edit_record(lambda record: record["config"]["datasets"].append({"path": "mine.csv"}))
    assert "was not read by the run" in cli("export", "results", "-o", "b.zip", "--with-data", code=2).stderr

    edit_record(lambda record: record.pop("own_code"))  # as in an older folder
    assert "leads out of its results folder" in cli("export", "results", "-o", "b.zip", code=2).stderr


@pytest.mark.parametrize("name", ["../../x", "..", "/x", "a\\b", "C:x"])
def test_no_name_leads_out_of_a_bundle(cli, name):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/format-2/results", "results/study")
    edit_record(lambda record: record["config"].update(name=name))
    assert "cannot be a name in a bundle" in cli("export", "results", "-o", "b.zip", code=2).stderr
    assert not Path("b.zip").exists()


def test_a_run_json_cannot_add_a_requirement_of_its_own(cli):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/format-2/results", "results/study")
    edit_record(lambda record: record["versions"].update(numpy="2.0\n./elsewhere"))
    assert "versions in run.json are damaged" in cli("export", "results", "-o", "b.zip", code=2).stderr
