"""LIBSVM and sparse ARFF."""

from hypothesis import given
from hypothesis import strategies as st
from saved_files import load
from scipy import sparse

FLOATS = st.floats(-1e150, 1e150)


def test_a_wide_sparse_file_stays_sparse():
    assert sparse.issparse(load("".join(f"{int(row % 9 == 0)} {row + 1}:1\n" for row in range(5000))).X)


def test_a_far_index_adds_one_column():
    data = load("1 1:1\n-1 33554431:5\n-1 2:3\n")
    assert data.X.tolist() == [[1, 0, 0], [0, 0, 5], [0, 3, 0]]


def test_a_near_index_adds_the_columns_before_it():
    assert load("1 1:1\n-1 50:5\n-1 2:3\n").X.shape == (3, 50)


@given(st.lists(st.dictionaries(st.integers(1, 9), FLOATS), min_size=2, max_size=8), st.booleans())
def test_any_sparse_rows_are_read_back(rows, as_arff):
    rows = [{9: 1.0}, *rows]
    if as_arff:  # the class comes first, and its first value is left out
        header = "@relation r\n@attribute class {n,p}\n" + "".join(f"@attribute a{i} integer\n" for i in range(9))
        pairs = [["0 p"] * (not n) + [f"{i} {v!r}" for i, v in sorted(row.items())] for n, row in enumerate(rows)]
        text = header + "@data\n" + "\n".join("{" + ",".join(row) + "}" for row in pairs)
    else:
        text = "\n".join(
            " ".join(["n" if n else "p", *(f"{i}:{v!r}" for i, v in row.items())]) for n, row in enumerate(rows)
        )
    data = load(text, "t")
    assert data.X.tolist() == [[row.get(i, 0) for i in range(1, 10)] for row in rows]
    assert data.classes == ("n", "p")
