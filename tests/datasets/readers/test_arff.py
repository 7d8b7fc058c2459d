"""ARFF as Weka describes it, and as its tools, KEEL and the UCI files write it."""

from pathlib import Path

import numpy as np
import pytest

from imbal import InputError
from imbal.datasets.corpora.store import Store
from imbal.datasets.loading import load_rows
from imbal.datasets.spec import DatasetSpec

HEADER = "@relation r\n@attribute size numeric\n@attribute hue {red,'sky blue'}\n@attribute class {no,yes}\n@data\n"
ROWS = "1.5,red,no\n?,'sky blue',yes\n0,red,no\n"


def load(content, **options):
    Path("t.arff").write_bytes(content.encode())
    return load_rows(DatasetSpec(path="t.arff", **options), Path(), Store(Path()))


def with_attribute(declaration, values, **options):
    rows = "".join(f"{value},{label}\n" for value, label in zip(values, "pn", strict=True))
    return load(f"@relation r\n@attribute a {declaration}\n@attribute class {{p,n}}\n@data\n{rows}", **options)


SAME = {
    "comments": (HEADER + ROWS).replace("\n", " % it's {a, b}\n"),
    "comments without a blank": (HEADER + ROWS).replace("\n", "%note\n"),
    "comment lines": "% about\n" + HEADER + "%\n\n" + ROWS + "%\n",
    "tabs": (HEADER + ROWS).replace(",", "\t").replace("@attribute ", "@attribute\t"),
    "blanks": (HEADER + ROWS).replace(",", "  "),
    "stray tabs and commas": HEADER + "1.5,\tred,no\t\n\t?,,'sky blue',yes\n0,red,no,\n",
    "double quotes": (HEADER + ROWS).replace("'", '"'),
    "all in quotes": HEADER.replace("size", "'size'") + ROWS.replace("1.5,red", "'1.5','r\\u0065d'"),
    "no quotes": (HEADER + ROWS).replace("'", ""),
    "an empty value": HEADER + ROWS.replace("?", ""),
    "capitals": HEADER.replace("@attribute", "@ATTRIBUTE").replace("numeric", "REAL").replace("@data", "@DATA") + ROWS,
    "ranges": HEADER.replace("numeric", "integer[0, 9]").replace("class {", "class{") + ROWS.replace("?", "<null>"),
    "weights of attributes": HEADER.replace("numeric", "numeric {0.5}").replace("yes}", "yes} {2}") + ROWS,
    "weights of rows": HEADER + ROWS.replace("yes\n", "yes, {2.5}\n"),
    "a relation as Weka's filters name it": HEADER.replace(" r\n", " 'r-weka.filters.Remove-R1,2 \\'x\\''\n") + ROWS,
    "sparse and full rows": HEADER + "{0 1.5}, {3}\n?,'sky blue',yes\n{}\n",
    "full-width letters": HEADER + ROWS.replace("0,red", "0,ｒｅｄ"),
    "the end-of-file mark of DOS": HEADER + ROWS + "\x1a",
    "cr": (HEADER + ROWS).replace("\n", "\r"),
}


@pytest.mark.parametrize("form", SAME)
def test_every_way_to_write_a_file_gives_the_same_data(form):
    data = load(SAME[form])
    assert data.X["size"].tolist() == pytest.approx([1.5, np.nan, 0], nan_ok=True)
    assert data.X["hue"].tolist() == ["red", "sky blue", "red"]
    assert data.classes == ("no", "yes")
    assert data.y.tolist() == [0, 1, 0]
    assert (data.weighting.weights is not None) == (form.endswith("rows"))


def test_sparse_rows_leave_out_zeros_and_first_values():
    data = load(HEADER + "{0 1.5} % note\n{0 ?,1 'sky blue',2 yes},{4}\n{ }\n")
    assert np.array_equal(data.X, [[1.5, 0], [np.nan, 1], [0, 0]], equal_nan=True)
    assert data.y.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("declaration", "written", "values"),
    [
        ("{1,1.0}", ["1", "1.0"], ["1", "1.0"]),
        ("{true,TRUE}", ["true", "TRUE"], ["true", "TRUE"]),
        ("{10%,20%}", ["10%", "20%"], ["10%", "20%"]),
        ("{'\\'(-inf-5.5]\\'','5 \\%'}", ["'\\'(-inf-5.5]\\''", "'5 \\%'"], ["'(-inf-5.5]'", "5 %"]),
        ("string", ["007", "'a,b\\n{c}'"], ["007", "a,b\n{c}"]),
        ("string", ["01", "1"], ["01", "1"]),
    ],
)
def test_declared_words_stay_as_declared(declaration, written, values):
    assert with_attribute(declaration, written).X["a"].tolist() == values


def test_declared_classes_stay_apart():
    data = load("@relation r\n@attribute a real\n@attribute c {Mb,MB,kB}\n@data\n1,Mb\n2,MB\n3,kB\n4,MB\n")
    assert data.classes == ("MB", "Mb", "kB")
    assert data.y.tolist() == [1, 0, 2, 0]
    assert data.warnings == ()


@pytest.mark.parametrize(
    ("pattern", "written", "days"),
    [
        ('"dd/MM/yyyy"', "02/01/1970", 1),
        ("MM/dd/yyyy", "02/01/1970", 31),
        ("yyyyMMdd", "19700103", 2),
        ("yyyy", "1971", 365),
        ("'d MMM yy h:mm a'", "'2 Jan 70 6:00 PM'", 1.75),
        ("\"yyyy-dd-MM'T'HH:mm:ss.SSSZ\"", "1970-02-01T13:00:00.000+0100", 1.5),
        ("", "1970-01-02T12:00:00", 1.5),
    ],
)
def test_dates_are_read_in_the_declared_form(pattern, written, days):
    assert with_attribute(f"date {pattern}", [written, "?"]).X[:, 0] == pytest.approx([days, np.nan], nan_ok=True)


def test_only_the_inputs_of_a_keel_file_are_features():
    text = (HEADER + ROWS).replace("@data", "@inputs Size\n@outputs class\n@data")
    assert list(load(text).schema.features) == list(load(text, target="hue").schema.features) == ["size"]
    assert list(load(text.replace("size", "'the size'").replace("Size", "the size")).schema.features) == ["the size"]
    assert load(text, group="hue").groups.tolist() == [0, 1, 0]


def test_a_file_of_texts_alone_is_read_by_its_words():
    rows = "".join(f"'word{n} and more',{n % 2}\n" for n in range(30))
    text = f"@relation r\n@attribute 'the review' string\n@attribute c {{0,1}}\n@data\n{rows}"
    assert load(text).X.shape == (30, 32)
    assert load(text, text="the review").X.shape == (30, 32)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,red\n", "line 6: the row does not fit the 3 attributes"),
        (HEADER + "{3 1}\n", "line 6: the row does not fit"),
        (HEADER + "big,red,no\n", "line 6: a value is not a number: big in 'size'"),
        (HEADER.replace("size", "the size") + ROWS, "line 2: .* in quotes if it has blanks"),
        (HEADER.replace("numeric", "relational") + ROWS, "line 2: 'size' holds a table"),
        (HEADER.replace("numeric", "date yyyy-ww") + ROWS, "line 2: .* 'w' of a date"),
        (HEADER.replace("numeric", "date dd/MM/yyyy") + "01/13/2020,red,no\n", "line 6: 'size' holds dates"),
        (HEADER.replace("numeric", "date dd-dd") + ROWS, "'%d-%d' is not"),
        (HEADER.strip() + " " + ROWS, "line 5: .* @data on a line alone"),
        (HEADER.replace("hue", "size") + ROWS, "declares 'size' twice"),
        (HEADER.replace("@data", "@inputs sise\n@data") + ROWS, "line 5: no attribute above is named 'sise'"),
        (HEADER.replace("@data\n", ""), "no @data line"),
    ],
)
def test_a_broken_file_is_refused_at_its_place(text, message):
    with pytest.raises(InputError, match=message):
        load(text)
