"""ONNX files score as their models do, on rows that the export's own check has not seen."""

import io
import re
from functools import cache
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from helpers import frame

import imbal
from imbal.features.category_levels import CodeNumber, Levels
from imbal.features.category_pairs import JointScore
from imbal.features.cycles import DAYS_PER_CYCLE, Cycle, TimeBetween, calendar_values
from imbal.features.derived import Derived
from imbal.features.target_encoding import TargetEncoder
from imbal.models.onnx import checking, dates, trees
from imbal.models.onnx.features import export_derived
from imbal.models.onnx.graph import Graph, hstack
from imbal.models.onnx.inputs import CategoryColumn
from imbal.models.onnx.predictors import export_predictor
from imbal.models.onnx.runtime import run
from imbal.models.storage.codec import KINDS
from imbal.predictors.base import Predictor
from imbal.predictors.pipeline import nested_parts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
FIXTURES = Path(__file__).parents[1] / "fixtures"
BOOSTING = {"use": "gradient-boosting", "size": 10, "min_samples_leaf": 3}


@pytest.fixture(autouse=True)
def few_probe_rows(monkeypatch):
    monkeypatch.setattr(checking, "ROWS", 200)


def orders(rows, seed=0):
    """A table from which every kind of feature is derived."""
    rng = np.random.default_rng(seed)
    shop = rng.integers(40, size=rows)
    town = (shop + rng.integers(3, size=rows)) % 12
    item = rng.integers(15, size=rows)
    placed = pd.Timestamp("2022-01-01") + pd.to_timedelta(rng.integers(24 * 800, size=rows), "h")
    wait = rng.integers(9, size=rows)
    amount = rng.normal(50, 20, rows).round(1)
    risk = (shop % 3 == 0) * 2 + (shop > 25) + ((shop + town) % 2) * 4 + (item % 2) * 2 + (placed.day_of_week == 4) * 3
    table = {
        "amount": np.where(rng.random(rows) < 0.1, np.nan, amount),
        "shop": (100 + shop).astype(str),
        "town": np.where(rng.random(rows) < 0.05, "", np.char.add("Town ", town.astype(str))),
        "item": item,
        "placed": placed,
        "sent": (placed + pd.to_timedelta(wait, "D")).where(rng.random(rows) < 0.9),
        "call": pd.to_timedelta(rng.integers(600, size=rows), "s"),
        "late": np.where(risk + amount / 40 + rng.normal(size=rows) > 8.5, "yes", "no"),
    }
    return pd.DataFrame(table)


@cache
def model_of_orders():
    return imbal.fit(orders(2000), "late", BOOSTING, categorical=["shop"], scale="standard")


def scored(path, rows):
    session = onnxruntime.InferenceSession(path)
    inputs = {}
    for name in (each.name for each in session.get_inputs()):
        column = rows[name]
        if column.dtype.kind == "M":
            column = column - pd.Timestamp(0)
        if column.dtype.kind == "m":
            column = column.dt.total_seconds()
        inputs[name] = column.to_numpy(float) if column.dtype.kind in "if" else column.fillna("").to_numpy(object)
    return session.run(["score", "prediction"], inputs)


def assert_alike(model, rows):
    model.export("m.onnx")
    onnx.checker.check_model("m.onnx", full_check=True)
    scores, predictions = scored("m.onnx", rows)
    expected = model.predict_proba(rows)
    np.testing.assert_allclose(scores, expected[:, 1] if expected.shape[1] == 2 else expected, atol=1e-9, rtol=0)
    assert predictions.tolist() == model.predict(rows).astype(str).tolist()


def stored_table(name):
    if name != "format-3/table.csv":
        rows = pd.read_csv(FIXTURES / name)
        return rows.assign(day=pd.to_datetime(rows["day"])) if "day" in rows else rows
    rows = pd.read_csv(FIXTURES / name, sep=";", dtype={"town": str})
    price = rows["price"].str.replace(r"[. €]", "", regex=True).str.replace(",", ".").astype(float)
    return rows.assign(price=price, joined=pd.to_datetime(rows["joined"], dayfirst=True))


def with_classes(n_classes, **sizes):
    table = frame(**sizes)
    if n_classes > 2:
        table.loc[table["x0"] < -0.5, "label"] = "maybe"
    return table


def test_every_stored_predictor_and_feature_says_how_it_is_exported():
    for base, exporter in ((Predictor, export_predictor), (Derived, export_derived)):
        assert {kind for kind in KINDS.values() if base in kind.__mro__} <= exporter.registry.keys()


def test_every_kind_of_feature_on_new_rows_with_gaps_and_unseen_values():
    model = model_of_orders()
    parts = list(nested_parts(model._fitted.encoder.derived))
    assert {type(part) for part in parts} >= {CodeNumber, Cycle, TimeBetween, TargetEncoder, JointScore}
    assert {part.reading for part in parts if isinstance(part, Levels)} >= {"category", "code", "weekday"}
    [joint] = [part for part in parts if isinstance(part, JointScore)]
    assert any(pair.slots < joint.levels[pair.first].size * joint.levels[pair.second].size for pair in joint.pairs)

    rows = orders(400, seed=1)
    rows.loc[:7, "shop"] = ["99", "1000", "-3", "x", "", "107.0", " 112 ", "NULL"]
    rows.loc[8:13, "town"] = ["Atlantis", "TOWN 3", "town 4", " Town 5", "?", "NA"]
    rows.loc[14:16, "placed"] = pd.to_datetime(["1961-02-28 23:59:59", "2100-03-01 13:00:00", None])
    rows.loc[17:19, "item"] = [-1, 99, 0]
    assert_alike(model, rows)


@pytest.mark.parametrize("rows", [0, 1])
def test_no_row_or_one_row_of_gaps(rows):
    model_of_orders().export("m.onnx")
    gaps = orders(rows).assign(amount=np.nan, shop="", town="")
    scores, predictions = scored("m.onnx", gaps)
    assert scores.shape == predictions.shape == (rows,)
    np.testing.assert_allclose(scores, model_of_orders().predict_proba(gaps)[:, 1], atol=1e-9)


def test_the_calendar_and_the_cycles_have_numpys_very_bits(rng):
    any_day = np.append(rng.uniform(-800_000, 800_000, 2000), np.nan)
    minutes = np.append(rng.integers(5000 * 1440, 40_000 * 1440, 5000) / 1440, np.nan)
    graph = Graph(["x"])
    days = graph.input("x", np.float64)
    calendar = hstack([dates.calendar_values(days, unit) for unit in DAYS_PER_CYCLE])
    cycles = hstack([dates.cycle_features(days, length) for length in (1, 7)])
    content = graph.model({"calendar": (calendar, 4), "cycles": (cycles, 4)}).SerializeToString()
    expected = np.column_stack([calendar_values(any_day, unit) for unit in DAYS_PER_CYCLE])
    np.testing.assert_array_equal(run(content, {"x": any_day})[0], expected)
    expected = np.hstack([Cycle(0, length).features([minutes]) for length in (1, 7)])
    np.testing.assert_array_equal(run(content, {"x": minutes})[1], expected)


LEARNERS = ["cart", "logistic", "naive-bayes", "svm", "linear-svm", "constant", BOOSTING | {"size": 2}]
METHODS = {
    "mean": {"use": "bagging", "size": 1, "assign": "all", "learner": LEARNERS, "combine": "mean"},
    "vote": {"use": "bagging", "size": 1, "assign": "all", "learner": LEARNERS, "combine": "vote"},
    "product": {"use": "bagging", "size": 1, "assign": "all", "learner": LEARNERS, "combine": "product"},
    "rotation": {"use": "rotation-forest", "size": 2, "trees": 2, "calibration": "isotonic"},
    "margins": {"use": "svm", "calibration": "sigmoid", "threshold": "prior"},
    "symmetric": {"use": "gradient-boosting", "symmetric": True, "size": 5, "max_depth": 3},
    "boosting": {"use": "rusboost", "size": 4, "calibration": "sigmoid"},
    "additive": {"use": "additive", "calibration": "sigmoid"},
}


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("method", METHODS)
def test_methods(method, n_classes):
    assert_alike(imbal.fit(with_classes(n_classes), "label", METHODS[method], jobs=1), frame(seed=1))


@pytest.mark.parametrize("features", [5, 140])
def test_naive_bayes_on_a_new_value_in_a_constant_column(features):
    model = imbal.fit(frame(features=features, gap=0.3).assign(x1=1.0), "label", "naive-bayes")
    assert_alike(model, frame(features=features, gap=0.3, seed=1).assign(x1=30.0))


def test_a_budget_and_a_new_base_rate():
    model = imbal.fit(frame(), "label", {"use": "logistic", "threshold": {"budget": 0.4}})
    assert_alike(model, frame(seed=1))
    assert_alike(model.decide(base_rate=0.05), frame(seed=1))


def test_values_at_and_beside_each_threshold():
    model = imbal.fit(frame(features=1), "label", "cart")
    nodes = model._fitted.predictor.trees.nodes
    thresholds = nodes["threshold"][nodes["left"] > 0]
    values = [np.nextafter(thresholds, -np.inf), thresholds, np.nextafter(thresholds, np.inf)]
    assert_alike(model, pd.DataFrame({"x0": np.concatenate(values)}))


def test_a_tree_that_is_one_leaf():
    assert_alike(imbal.fit(frame(), "label", {"use": "cart", "min_samples_leaf": 90}), frame(seed=1))


@pytest.mark.parametrize("dropped", [[], ["loss"]])
@pytest.mark.parametrize("limit", [{}, {"budget": 0.2}, {"recall": 0.6}, {"precision": 0.3}], ids=str)
def test_costs_by_row(dropped, limit, rng):
    table = frame().assign(loss=rng.exponential(5, 100))
    method = {"use": "logistic", "threshold": {"metric": "cost"} | limit}
    model = imbal.fit(table, "label", method, costs={"fn": "loss"}, drop=dropped)
    assert_alike(model, table.assign(loss=table["loss"].to_numpy()[::-1]))
    assert scored("m.onnx", table[:3].assign(loss=[np.nan, -1, 0]))[1].tolist() == ["", "", "no"]


def test_a_cost_beside_a_number_that_meant_missing(rng):
    table = frame().assign(loss=rng.exponential(5, 100))
    method = {"use": "logistic", "threshold": "cost"}
    assert_alike(imbal.fit(table, "label", method, costs={"fn": "loss"}, missing=["9999"]), table)


def test_the_words_and_numbers_that_meant_missing():
    table = frame().assign(code=["1", "2", "3", "-9"] * 25, flag=["TRUE", "FALSE"] * 50, empty=np.nan)
    table.loc[::3, "x0"] = -9
    assert_alike(imbal.fit(table, "label", "logistic", missing=["-9"], categorical=["code"]), table)


def test_a_date_that_meant_missing():
    table = frame(features=1).assign(day=pd.date_range("2024-01-01", periods=100))
    table.loc[table["x0"] > 1, "day"] = pd.Timestamp("1900-01-01")
    table.to_csv("t.csv", index=False, date_format="%d.%m.%Y")
    model = imbal.fit("t.csv", "label", "logistic", missing=["01.01.1900"])
    model.export("m.onnx")
    np.testing.assert_allclose(scored("m.onnx", table)[0], model.predict_proba("t.csv")[:, 1], atol=1e-9)


def test_a_sparse_files_inputs_are_its_indices():
    table = frame(features=2)
    Path("t.svm").write_text("".join(f"{int(y == 'yes')} 3:{a} 7:{b}\n" for a, b, y in table.to_numpy()))
    model = imbal.fit("t.svm", method="logistic")
    model.export("m.onnx")
    rows = pd.DataFrame({"3": table["x0"], "7": table["x1"]}).reindex(columns=list("01234567"), fill_value=0.0)
    np.testing.assert_allclose(scored("m.onnx", rows)[0], model.predict_proba("t.svm")[:, 1], atol=1e-9)


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("format-1/models/table-arirf", "format-1/table.csv"),
        ("format-2/models/table-blend", "format-1/table.csv"),
        ("format-2/models/classes-widened", "format-1/table.csv"),
        ("format-2/models/votes-matching", "format-2/votes.csv"),
        ("format-3/models/table-budget", "format-3/table.csv"),
        ("format-4/models/table-subsets", "format-3/table.csv"),
    ],
)
def test_stored_models_give_their_recorded_scores(name, table, cli):
    cli("export", FIXTURES / f"{name}.imbal", "--output", "m.onnx", "--pickle")
    rows = stored_table(table)
    recorded = pd.read_csv(FIXTURES / f"{name}.csv", dtype={"prediction": str})
    scores, predictions = scored("m.onnx", rows)
    np.testing.assert_allclose(scores, recorded.filter(like="score").squeeze(), atol=1e-6)
    assert predictions.tolist() == recorded["prediction"].tolist()


def test_odd_column_names(cli):
    names = ["score", "input_score", "prediction", "_0", "__1", "收入 (€)", 'a/b:"c"', "N"]
    table = frame(features=len(names)).set_axis([*names, "label"], axis=1)
    table.to_csv("t.csv", index=False)
    imbal.fit(table, "label", "logistic").save("m.imbal")
    assert "'score' is 'input_input_score'" in cli("export", "m.imbal", "-o", "m.onnx").stderr
    onnx.checker.check_model("m.onnx", full_check=True)
    renamed = table.rename(columns={"score": "input_input_score", "prediction": "input_prediction"})
    predicted = pd.read_csv(io.StringIO(cli("predict", "m.imbal", "t.csv").stdout))
    np.testing.assert_allclose(scored("m.onnx", renamed)[0], predicted["score"], atol=1e-6)


def test_a_column_without_a_name():
    table = frame().rename(columns={"x0": ""})
    model = imbal.fit(table, "label", "logistic")
    model.export("m.onnx")
    np.testing.assert_allclose(
        scored("m.onnx", table.rename(columns={"": "input_"}))[0], model.predict_proba(table)[:, 1]
    )


def test_numbers_close_to_the_largest_that_imbal_reads():
    table = frame(features=1).assign(x0=lambda rows: rows["x0"] * 2e149)
    assert_alike(imbal.fit(table, "label", "cart"), table)


def test_the_file_holds_no_rare_value():
    table = frame().assign(town=["Paris"] * 50 + ["Rome"] * 46 + ["paris", "Zyxwv", "Zyxwv", "8675309"])
    imbal.fit(table, "label", "random-forest").export("m.onnx")
    content = Path("m.onnx").read_bytes()
    assert b"Paris" in content and not re.search(b"paris|(?i:zyxwv)|8675309", content)
    assert not any(value.tobytes() in content for value in table["x0"].to_numpy())


def test_a_kernel_svm_says_that_it_holds_training_rows():
    with pytest.warns(UserWarning, match=r"m\.onnx holds training rows"):
        imbal.fit(frame(), "label", "svm").export("m.onnx")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("format-2/models/table-learners", "it has a knn"),
        ("format-2/models/table-nested", "someone else's class, BaggingClassifier"),
        ("format-2/models/texts-filled", "free text in 'text'"),
        ("format-4/models/raw-codes", "free text in 'note'"),
    ],
)
def test_refusals_name_the_part(name, cause, cli):
    assert cause in cli("export", FIXTURES / f"{name}.imbal", "-o", "m.onnx", "--pickle", code=2).stderr
    assert not list(Path().iterdir())


def test_someone_elses_class_is_refused_without_loading_its_pickle(cli):
    refusal = cli("export", FIXTURES / "format-2/models/table-nested.imbal", "-o", "m.onnx", code=2).stderr
    assert "sklearn.ensemble.BaggingClassifier" in refusal and "--pickle" not in refusal
    refusal = cli("export", FIXTURES / "format-1/models/table-arirf.imbal", "-o", "m.onnx", code=2).stderr
    assert "add --pickle" in refusal


def test_the_check_finds_a_split_that_sends_an_equal_value_right(monkeypatch):
    model = imbal.fit(frame(), "label", "cart")
    model.export("m.onnx")
    earlier = Path("m.onnx").read_bytes()
    monkeypatch.setattr(trees, "BRANCH_LEQ", 1)  # which is BRANCH_LT
    with pytest.raises(imbal.InputError, match="scores differ from imbal's"):
        model.export("m.onnx")
    assert [path.read_bytes() for path in Path().iterdir()] == [earlier]


def test_the_check_finds_an_unseen_category_that_is_taken_for_a_known_one(monkeypatch):
    numbered = CategoryColumn.numbered
    monkeypatch.setattr(CategoryColumn, "numbered", lambda *given: numbered(*given).clip(0, len(given[1]) - 1))
    with pytest.raises(imbal.InputError, match="scores differ from imbal's"):
        model_of_orders().export("m.onnx")


def test_the_check_finds_another_class(monkeypatch):
    model = imbal.fit(frame(), "label", {"use": "logistic", "threshold": 0.1})
    monkeypatch.setattr("imbal.models.onnx.predictors.export_rule", lambda rule, scores: scores)
    with pytest.raises(imbal.InputError, match="another class than imbal"):
        model.export("m.onnx")


def test_an_export_replaces_only_an_export(cli):
    imbal.fit(frame(), "label", "cart").save("m.imbal")
    cli("export", "m.imbal", "-o", "m.onnx")
    cli("export", "m.imbal", "-o", "m.onnx")
    foreign = onnx.load("m.onnx")
    foreign.producer_name = "pytorch"
    onnx.save(foreign, "other.onnx")
    for output in ("m.imbal", "other.onnx"):
        assert "is no ONNX file of imbal's" in cli("export", "m.imbal", "-o", output, code=2).stderr


def test_a_model_is_no_bundle_and_a_folder_no_model(cli):
    Path("m.imbal").touch()
    assert "only a results folder" in cli("export", "m.imbal", "-o", "m.zip", code=2).stderr
    assert "only a results folder" in cli("export", "m.imbal", "-o", "m.onnx", "--with-data", code=2).stderr
    assert "only a model" in cli("export", ".", "-o", "m.onnx", code=2).stderr
    assert "does not exist" in cli("export", "absent", "-o", "m.onnx", code=2).stderr
