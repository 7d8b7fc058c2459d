"""Model files: what they hold, and what happens when they are damaged."""

import io
import json
import os
import pickle
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import frame
from hypothesis import given, settings
from hypothesis import strategies as st

import imbal

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
FORMAT_3 = Path(__file__).parents[1] / "fixtures" / "format-3"
ALL_KINDS = ["cart", "knn", "svm", "naive-bayes", "constant", {"use": "logistic", "calibration": "isotonic"}]
TREES = [
    {"use": "gradient-boosting", "size": 2, "min_samples_leaf": 3},
    {"use": "rotation-forest", "size": 1, "trees": 2},
]
TABLE = frame().assign(town=list("abcd") * 25, day=pd.date_range("2024-01-01", periods=100))
TEXTS = pd.DataFrame(
    {"t": ["good fine day", "fine good", "good enough", "bad poor day"] * 10, "label": list("aaab") * 10}
)


@cache
def members(of_texts=False):
    method = {"use": "bagging", "size": 1, "assign": "all", "threshold": 0.4, "calibration": "sigmoid"}
    if of_texts:
        model = imbal.fit(TEXTS, "label", method | {"learner": ALL_KINDS}, text="t")
    else:
        model = imbal.fit(TABLE, "label", method | {"learner": ALL_KINDS + TREES}, scale="minmax")
    model.save("whole")
    rows = TEXTS if of_texts else TABLE
    assert np.array_equal(model.predict_proba(rows), imbal.load("whole").predict_proba(rows))
    with zipfile.ZipFile("whole") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def written(files, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile("m", "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return "m"


def array_in(files, name):
    return np.load(io.BytesIO(files[name]))


def with_array(files, name, array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return written(files | {name: buffer.getvalue()})


def refused_or_sound(path, of_texts):
    try:
        scores = imbal.load(path).predict_proba(TEXTS if of_texts else TABLE)
    except imbal.InputError:
        return True
    return scores.shape[1] == 2 and np.isfinite(scores).all()


@pytest.mark.parametrize("of_texts", [False, True])
def test_a_model_of_imbals_own_learners_is_json_and_arrays(of_texts):
    assert {Path(name).suffix for name in members(of_texts)} == {".json", ".npy"}
    assert json.loads(members(of_texts)["model.json"])["format_version"] == 4


@cache
def arrays_of(of_texts):
    """Give the names of the arrays that are not empty."""
    files = members(of_texts)
    return [name for name in files if name.endswith(".npy") and array_in(files, name).size]


@pytest.mark.parametrize("of_texts", [False, True])
def test_any_array_that_is_a_row_short_is_refused(of_texts):
    files = members(of_texts)
    for name in arrays_of(of_texts):
        with pytest.raises(imbal.InputError, match="is damaged"):
            imbal.load(with_array(files, name, array_in(files, name)[:-1]))


def test_an_array_that_is_a_byte_short_is_refused():
    with pytest.raises(imbal.InputError, match="is damaged"):
        imbal.load(written(members() | {"parts/1.npy": members()["parts/1.npy"][:-1]}))


def test_an_absent_array_is_refused():
    files = {name: content for name, content in members().items() if name != "parts/1.npy"}
    with pytest.raises(imbal.InputError, match=r"it lacks parts/1\.npy"):
        imbal.load(written(files))


@pytest.mark.parametrize(("field", "value"), [("left", 1), ("left", 10**6), ("feature", 999), ("threshold", np.nan)])
def test_a_tree_with_a_cycle_or_an_index_out_of_range_is_refused(field, value):
    files = members()
    name = next(name for name in files if name.endswith(".npy") and array_in(files, name).dtype.names)
    nodes = array_in(files, name)
    nodes[field][1] = value
    with pytest.raises(imbal.InputError, match="trees are damaged"):
        imbal.load(with_array(files, name, nodes))


def test_a_member_that_expands_hugely_is_refused():
    with pytest.raises(imbal.InputError, match=r"would expand to 6[0-9] MB"):
        imbal.load(written(members() | {"parts/0.npy": bytes(2**26)}, zipfile.ZIP_DEFLATED))


@settings(max_examples=60)
@given(st.booleans(), st.randoms(use_true_random=False), st.sampled_from([-1, 0, 1, 7, 2**31 - 1]))
def test_no_value_in_an_array_crashes_or_gives_nan(of_texts, random, value):
    files = members(of_texts)
    name = random.choice(arrays_of(of_texts))
    array = array_in(files, name)
    changed = array[random.choice(array.dtype.names)] if array.dtype.names else array
    changed.flat[random.randrange(changed.size)] = np.array(value).astype(changed.dtype)
    assert refused_or_sound(with_array(files, name, array), of_texts)


def places(node):
    """Give each list or mapping in the JSON, with each of its keys."""
    if not isinstance(node, list | dict):
        return
    for key in range(len(node)) if isinstance(node, list) else node:
        yield node, key
        yield from places(node[key])


@settings(max_examples=80)
@given(
    st.booleans(), st.randoms(use_true_random=False), st.sampled_from([None, -1, 10**12, "x", [], {}, "forest", 0.5])
)
def test_no_value_in_the_json_crashes_or_gives_nan(of_texts, random, value):
    described = json.loads(members(of_texts)["model.json"])
    node, key = random.choice(list(places(described["model"])))
    node[key] = value
    assert refused_or_sound(written(members(of_texts) | {"model.json": json.dumps(described)}), of_texts)


@given(st.floats(0, 1), st.booleans())
def test_a_cut_file_or_a_changed_byte_gives_no_other_scores(share, is_cut):
    content = bytearray(Path(written(members(), zipfile.ZIP_DEFLATED)).read_bytes())
    place = int(share * (len(content) - 1))
    content[place] ^= 0x55
    Path("damaged").write_bytes(content[:place] if is_cut else content)
    try:
        model = imbal.load("damaged")
    except imbal.InputError as error:
        assert "is damaged" in str(error)
    else:
        assert np.array_equal(model.predict_proba(TABLE), imbal.load("m").predict_proba(TABLE))


@pytest.fixture
def pickled_model():
    frame().to_csv("t.csv", index=False)
    imbal.fit("t.csv", method="sklearn.naive_bayes.GaussianNB").save("m")
    return "m"


def test_a_pickle_needs_trust_from_python(pickled_model):
    with pytest.raises(imbal.InputError, match="pass trust=True"):
        imbal.load(pickled_model)
    assert len(imbal.load(pickled_model, trust=True).predict("t.csv")) == 100


def test_predict_loads_a_pickle_when_it_is_asked_to(pickled_model, cli):
    done = cli("predict", pickled_model, "t.csv", "--pickle")
    assert len(done.stdout.splitlines()) == 101
    assert not done.stderr


@pytest.mark.parametrize("flags", [[], ["--no-pickle"]])
def test_predict_does_not_run_a_pickle_unasked(pickled_model, cli, flags):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, ("has-run",)

    with zipfile.ZipFile(pickled_model) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    path = written(files | {name: pickle.dumps(MakesAFolder()) for name in files if name.endswith(".pickle")})
    assert "add --pickle" in cli("predict", path, "t.csv", *flags, code=2).stderr
    assert not Path("has-run").exists()


def test_no_pickle_names_a_class_of_imbals():
    nested = {"use": "sklearn.ensemble.BaggingClassifier", "n_estimators": 2, "estimator": {"use": "cart"}}
    imbal.fit(frame(), method=nested).save("m")
    with zipfile.ZipFile("m") as archive:
        pickled = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".pickle"))
    assert b"sklearn" in pickled
    assert b"imbal" not in pickled


@pytest.mark.parametrize(
    "model", sorted(FORMAT_3.parent.glob("format-[34]/models/*.imbal")), ids=lambda path: path.stem
)
def test_a_model_of_format_3_or_4_scores_as_it_did(cli, model):
    """Never write these fixtures anew."""
    rows = "raw-new.csv" if model.stem.startswith("raw") else "table.csv"
    found = pd.read_csv(io.StringIO(cli("predict", model, FORMAT_3 / rows, "--reasons", 1).stdout))
    expected = pd.read_csv(model.with_suffix(".csv")).filter(regex="^(prediction|score)")
    pd.testing.assert_frame_equal(found[list(expected)], expected, rtol=1e-9)


def test_a_model_replaces_no_other_file():
    Path("data.csv").write_text("mine")
    with pytest.raises(imbal.InputError, match="is no imbal model"):
        imbal.fit(frame(), method="constant").save("data.csv")
    assert Path("data.csv").read_text() == "mine"


def test_a_model_replaces_a_model_and_equal_models_give_equal_files():
    imbal.fit(frame(), method="constant").save("m")
    first = Path("m").read_bytes()
    imbal.fit(frame(), method="constant").save("m")
    assert Path("m").read_bytes() == first


def test_fit_refuses_an_output_that_cannot_be_written_before_the_work(cli):
    Path("file").write_text("mine")
    assert "cannot be written" in cli("fit", "absent.yaml", "-o", "file/m", code=2).stderr
