"""Values that few training rows have cannot be read in a model. One that must hold rows says so."""

import io
import json
import re
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import imbal

ROWS = 301  # odd, so that a median is some row's value
METHODS = [
    "blend",
    "naive-bayes",
    "gradient-boosting",
    "cart",
    {"use": "logistic", "calibration": "isotonic"},
]


def people():
    """Every salary, bonus and refund is one row's, and each address three rows' or fewer."""
    rng = np.random.default_rng(0)
    salary = rng.lognormal(11, 0.5, ROWS).round(2)
    rows = pd.DataFrame(
        {
            "salary": salary,
            "bonus": np.where(np.arange(ROWS) < 40, np.nan, rng.uniform(100, 9000, ROWS)),
            "refund": 0.0,
            "email": [f"secret{number // 3}@example.com" for number in range(ROWS)],
            "doctor": rng.choice(["Dr Common", "Dr Usual"], ROWS).astype(object),
            "ill": rng.random(ROWS) < 0.1 + 0.4 * (salary > 70_000),
        }
    )
    rows.loc[:3, "doctor"] = "Dr Secret"
    rows.loc[7, ["refund", "ill"]] = [8123.47, True]
    return rows


def notes_of_visits():
    rng = np.random.default_rng(0)
    is_ill = rng.random(ROWS) < 0.3
    texts = [f"{'fever' if ill else 'well'} visit secret{number // 4}" for number, ill in enumerate(is_ill)]
    return pd.DataFrame({"note": texts, "ill": is_ill})


def saved(model):
    """Give the members of the model's file. Saving must not warn."""
    with warnings.catch_warnings(action="error"):
        model.save("m")
    return members_of("m")


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def holds_text(members, text):
    content = b"".join(members.values()).lower()
    return any(text.lower().encode(encoding) in content for encoding in ("utf-8", "utf-16-le", "utf-32-le"))


def numbers_in(members):
    """Give every number that is written as text, and every eight bytes in a row as a float."""
    found = [np.array(re.findall(rb"\d+\.?\d*", members["model.json"]), float)]
    for content in members.values():
        found += [np.frombuffer(content, "<f8", (len(content) - start) // 8, start) for start in range(8)]
    numbers = np.concatenate(found)
    return np.abs(numbers[np.isfinite(numbers)])


def readable(values, members):
    numbers = np.unique(numbers_in(members))
    return [value for value in values if (np.abs(numbers - value) < 1e-9 * value).any()]


@pytest.fixture(scope="module", params=METHODS, ids=str)
def of_people(request):
    return imbal.fit(people(), "ill", request.param, scale="minmax" if request.param == "cart" else None, jobs=1)


def test_no_rare_category_is_in_the_file(of_people):
    members = saved(of_people)
    assert holds_text(members, "Dr Common")
    assert not holds_text(members, "secret")


def test_no_rare_number_is_in_the_file(of_people):
    rows = people()
    assert readable([*rows["salary"], *rows["bonus"].dropna()], saved(of_people)) == []


def test_a_lone_number_cannot_be_worked_out_from_a_mean_or_a_threshold(of_people):
    assert readable([8123.47, 8123.47 / 2, 8123.47 / ROWS], saved(of_people)) == []


def test_the_search_finds_what_a_model_keeps():
    model = imbal.fit(people(), "ill", "logistic", rare_values="keep")
    with pytest.warns(UserWarning, match="may hold values that fewer than 5 training rows have"):
        model.save("m")
    assert holds_text(members_of("m"), "Dr Secret")
    assert people()["salary"].median() in readable(people()["salary"], members_of("m"))


def test_no_rare_word_is_in_the_file():
    members = saved(imbal.fit(notes_of_visits(), "ill", "logistic", text="note"))
    assert holds_text(members, "fever")
    assert not holds_text(members, "secret")


def test_a_guess_at_a_rare_word_cannot_be_checked_by_its_score():
    model = imbal.fit(notes_of_visits(), "ill", "logistic", text="note")
    right, wrong = model.predict_proba(pd.DataFrame({"note": ["visit secret1", "visit guess"]}))
    assert right.tolist() == wrong.tolist()


def test_the_copies_of_a_row_count_once():
    members = saved(imbal.fit(pd.concat([people()] * 3), "ill", "logistic"))
    assert not holds_text(members, "secret")


def test_a_warning_that_quotes_a_cell_is_shown_but_not_saved():
    Path("t.csv").write_text("Exported by Secret Person\n" + people().to_csv(index=False))
    model = imbal.fit("t.csv", "ill", "logistic")
    assert "Secret Person" in " ".join(model.notes)
    assert not holds_text(saved(model), "secret")


def test_predict_prints_no_rare_value(cli):
    saved(imbal.fit(people(), "ill", "logistic"))
    people().assign(doctor="Dr New", email="new@example.com").to_csv("new.csv", index=False)
    printed = cli("predict", "m", "new.csv", "--reasons", 2).output
    assert "Dr Common" in printed
    assert "secret" not in printed.lower()


def test_no_absolute_path_is_in_the_file(cli):
    Path("mine.py").write_text(
        "from sklearn.naive_bayes import GaussianNB\n"
        "class Mine(GaussianNB):\n"
        "    def fit(self, X, y):\n"
        "        return super().fit(X, y)\n"
    )
    people().to_csv("t.csv", index=False)
    config = {"datasets": [{"path": str(Path("t.csv").resolve()), "target": "ill"}], "methods": ["mine.Mine"]}
    Path("c.yaml").write_text(json.dumps(config))
    cli("fit", Path("c.yaml").resolve(), "-o", "m")
    assert not holds_text(members_of("m"), str(Path.cwd()))
    assert len(imbal.load("m", trust=True).predict("t.csv")) == ROWS


@pytest.mark.parametrize(
    "method", ["knn", "svm", {"use": "bagging", "size": 2, "learner": "knn"}, "sklearn.naive_bayes.GaussianNB"], ids=str
)
def test_a_model_that_holds_rows_says_so_when_it_is_saved(method):
    model = imbal.fit(people(), "ill", method)
    with pytest.warns(UserWarning, match="holds? training rows"):
        model.save("m")


def test_the_command_says_that_a_model_holds_rows(cli):
    people().to_csv("t.csv", index=False)
    Path("c.yaml").write_text("datasets: [{path: t.csv, target: ill}]\nmethods: [knn]")
    assert "warning: m holds training rows" in cli("fit", "c.yaml", "-o", "m").stderr


def test_a_model_with_a_class_of_few_rows_says_so():
    model = imbal.fit(people().assign(ill=np.arange(ROWS) < 3), "ill", "naive-bayes")
    with pytest.warns(UserWarning, match="a class of only 3 rows"):
        model.save("m")


def test_texts_of_rare_words_alone_are_refused():
    texts = pd.DataFrame({"note": [f"word{number}" for number in range(20)], "ill": np.arange(20) < 6})
    with pytest.raises(imbal.InputError, match="rare_values: keep"):
        imbal.fit(texts, "ill", "logistic", text="note")


def test_a_saved_model_scores_as_a_cell_that_drops_rare_values(cli):
    people()[:201].to_csv("train.csv", index=False)
    people()[201:].to_csv("test.csv", index=False)
    dataset = "{path: train.csv, test: test.csv, target: ill, rare_values: drop}"
    Path("c.yaml").write_text(f"datasets: [{dataset}]\nmethods: [logistic]\nmetrics: [brier]")
    cli("fit", "c.yaml", "-o", "m")
    scores = pd.read_csv(io.StringIO(cli("predict", "m", "test.csv").stdout))["score"].to_numpy()
    brier = ((scores - people()["ill"][201:]) ** 2).mean()
    assert imbal.run("c.yaml", jobs=1).table("brier").iloc[0, 0] == pytest.approx(brier, rel=1e-6)
