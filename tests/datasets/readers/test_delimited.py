"""CSV files as people and programs save them, be they small or large."""

import csv
import re
import shlex
from itertools import chain, repeat
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest
import yaml
from helpers import frame
from hypothesis import assume, given
from hypothesis import strategies as st
from saved_files import CLEAN, FEATURES, HEADER, ROWS, load, texts_in, with_cell, with_column

from imbal import InputError
from imbal.datasets.file_options import FileOptions
from imbal.datasets.new_rows import all_cells, cells_in_blocks
from imbal.datasets.readers import csv_parser, decoding, read_file
from imbal.datasets.readers import float_columns as float_columns
from imbal.datasets.readers.csv_parser import Dialect, parse
from imbal.datasets.readers.file_cells import stack
from imbal.messages.option_hints import option
from imbal.messages.questions import OpenQuestions

SUMS = ",".join(f"{total:.4f}" for total in frame().iloc[:, :4].sum())
BOX = "+----+----+----+----+-----+"


def as_r_writes(separator, names):
    table = frame().set_axis([str(name) for name in names])
    return table.to_csv(sep=separator, index_label=False, quoting=csv.QUOTE_NONNUMERIC)


SAME_AS_CLEAN = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "blanks": CLEAN.replace(",", "   "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": frame().to_csv(index=False, decimal=","),
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "title": "Sales, by month\nExported today\n\n" + CLEAN,
    "padded title": "Sales,,,,\nExported,today,,,\n,,,,\n" + CLEAN,
    "blank rows": "\n".join([HEADER, "", *ROWS[:9], ",,,,", " ", *ROWS[9:], "", ""]),
    "totals": CLEAN + "Total,1,2,3,\n",
    "totals as label": CLEAN + SUMS + ",Total\n",
    "unlabelled sums": CLEAN + SUMS + ",100\n",
    "units without a label": "\n".join([HEADER, "kg,m,$,%,", *ROWS]),
    "footnote": CLEAN + "Source: a survey\n",
    "spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "spaces and quotes": frame().to_csv(index=False, quoting=1).replace(",", " , "),
    "label case": CLEAN.replace("yes", "YES", 3),
    "header case": HEADER.upper() + "\n" + "\n".join(ROWS),
    "repeated header": "\n".join([HEADER, *ROWS[:9], HEADER, *ROWS[9:]]),
    "trailing separators": HEADER + "\n" + ",\n".join(ROWS) + ",",
    "full-width digits": with_cell(5, 1, "".join(chr(ord(c) + 0xFEE0) for c in str(frame().iloc[5, 1]))),
    "index": frame().to_csv(),
    "write.table": as_r_writes(" ", names=range(1, 101)),
    "write.table with tabs and named rows": as_r_writes("\t", names=[f"case {n}" for n in range(100)]),
    "psql": "\n".join([HEADER, "----+----+----+----+-----", *ROWS, "(100 rows)", "", ""]).replace(",", " | "),
    "sqlcmd": "\r\n".join([HEADER, "--,--,--,--,-----", *ROWS, "", "(100 rows affected)", ""]),
    "markdown": "\n".join(f"|{line}|" for line in [HEADER, "---:,---:,---:,---:,:---", *ROWS]).replace(",", "|"),
    "mysql": "\n".join([BOX, f"|{HEADER}|", BOX, *(f"|{row}|" for row in ROWS), BOX, "100 rows in set"]).replace(
        ",", "|"
    ),
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_a_file_as_people_save_it_reads_as_the_clean_one(form):
    data = load(SAME_AS_CLEAN[form], target="label")
    assert data.X.tolist() == FEATURES
    assert data.classes == ("no", "yes")
    assert data.y.tolist() == (frame()["label"] == "yes").tolist()


NEEDS_AN_OPTION = {
    "encoding": (
        CLEAN.replace("yes", "sí").encode("cp1252"),
        r"not utf-8 text, at .*s.xed.*--encoding",
        {"encoding": "cp1252"},
    ),
    "utf-16": (CLEAN.encode("utf-16"), "--encoding", {"encoding": "utf-16"}),
    "stray word": (with_cell(5, 1, "lost"), "line 7: 'x1' .* 'lost'.*--missing", {"missing": "lost"}),
    "no header": ("\n".join(ROWS), "no header.*--target 5", {"target": 5}),
    "tie": ("a,b\n" + "1,x\n2,y\n" * 50, "equally large.*--positive", {"positive": "y"}),
    "1,234": ("a;b\n" + "1,234;x\n" * 90 + "2,500;y\n" * 10, "line 2: .*--decimal", {"decimal": ","}),
    "01/02": (with_column(["01/02/2024", "03/04/2024"] * 50), "day first.*--dates", {"dates": "%d/%m/%Y"}),
    "24/03/15": (with_column(["24/03/15", "23/12/31"] * 50), "day first.*--dates", {"dates": "%y/%m/%d"}),
    "23-06-14": (with_column(["23-06-14", "21-07-25"] * 50), "day first.*--dates", {"dates": "%y-%m-%d"}),
    "mostly unknown": (with_column([*range(40), *["unknown"] * 60]), "line 42: .*--missing", {"missing": "unknown"}),
    "1,2 beside 9.691": (
        "a;b;y\n" + "1,2;9.691;n\n" * 90 + "2,3;1.204;p\n" * 10,
        "--decimal",
        {"categorical": "a", "decimal": "."},
    ),
    "two headers": ("A,B,C,D,E\n" + CLEAN, "line 2: .*--header 2", {"header": 2}),
    "one name twice": (CLEAN.replace("x1", "x0"), r"named 'x0'.*--drop 'x0 \(2\)'", {"drop": "x0 (2)"}),
}


@pytest.mark.parametrize("doubt", NEEDS_AN_OPTION)
def test_a_doubt_names_its_cause_and_the_option_mends_it(doubt):
    content, message, mend = NEEDS_AN_OPTION[doubt]
    with pytest.raises(InputError, match=message):
        load(content)
    assert len(load(content, **mend).y) == 100


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (HEADER, "no rows"),
        (CLEAN.replace("x1", "x\0"), "has NUL"),
        (CLEAN.encode("utf-16-le"), "has NUL.*utf-16"),
        (bytes(range(256)), "is not utf-8 text"),
        (frame().to_csv(index_label=False), "line 2: 6 fields.*row.names = FALSE"),
        (CLEAN.replace(ROWS[3], ROWS[3] + ",9"), "line 5: 6 fields, but the table has 5"),
        (CLEAN.replace(ROWS[3], "1,2"), "line 5: 2 fields"),
        (CLEAN.replace(ROWS[3], '"' + ROWS[3]), "line 5: a quoted value"),
        (CLEAN.replace("x1", "x0"), "more than one column named 'x0'"),
        (with_cell(5, 1, "１0²"), "line 7: 'x1' holds numbers"),
        (with_cell(5, 1, "inf"), "line 7: 'x1' is infinite"),
        ("1 1:2\n-1 3:x\n1 1:1\n1 2:1", "line 2: '3:x'"),
        ("1 1:2\n-1 99999999999:1", "line 2: the index .* limit"),
        ("@relation r\n@attribute a real\n@attribute c {x,y}\n@data\n1,x\n2,z", "line 6: a value is not among"),
    ],
)
def test_a_broken_file_is_refused_at_its_place(content, message):
    with pytest.raises(InputError, match=message):
        load(content)


def test_a_clean_file_gives_no_warning():
    assert load(CLEAN).warnings == ()


@pytest.mark.parametrize(
    "content",
    [
        't\ty\n"5 inch\ta\nfine\tb\na 7"\tc\nok\td\n',
        'n,t\n1,"5\n2,6\n3,7"\n4,8\n',
        't,y\n"big,no\nfine,yes\nwide",no\nok,yes\n',
        'n,t\n1,"big\n2,fine\n3,7"\n4,ok\n',
        'n,house,t\n1,4a,"big\n2,17,fine\n3,9b,wide"\n4,2c,ok\n',
    ],
)
def test_two_stray_quotes_that_join_rows_raise_a_question(content):
    Path("t.csv").write_text(content)
    with pytest.raises(OpenQuestions, match=r"line 2: a quoted value runs over.*--quote none"):
        texts_in("t.csv", target="t")
    assert len(texts_in("t.csv", target="t", quote="none")["t"]) == 4
    assert len(texts_in("t.csv", target="t", quote='"')["t"]) == 2


@pytest.mark.parametrize(("path", "end"), [("t.txt", ".|17"), ("t.data", " | seen twice, at least")])
def test_c45s_comments_are_skipped(path, end):
    data = load("| about\n" + "".join(f"{row}{end}\n" for row in ROWS), path, target=5, positive="yes")
    assert data.X.shape == (100, 4)
    assert data.y.sum() == 20


def test_bars_in_values_are_no_comments():
    assert load(CLEAN.replace("yes", "a|b").replace("no", "a|c")).classes == ("a|c", "a|b")


@pytest.mark.parametrize("options", [{"target": "class"}, {"header": 0}, {"sep": ";"}])
def test_a_message_about_columns_names_the_separator(options):
    with pytest.raises(InputError, match="separated by " + ("semicolons" if "sep" in options else "commas")):
        load(CLEAN, **options)


@pytest.mark.parametrize(
    "value", [">9K.", "a, b", "it's #1: {x}", "*", "no", "-", "1.50", "%d/%m", "$HOME", "中 文", "a\nb"]
)
def test_advice_can_be_pasted_into_yaml_and_a_shell(value):
    in_config, in_shell = re.fullmatch(r"`(.*)` \(or (.*)\)", option("drop", value), re.DOTALL).groups()
    assert yaml.safe_load(in_config) == yaml.safe_load(f"{{{in_config}}}") == {"drop": value}
    assert in_shell == shlex.join(["--drop", value])


def read_cells(path, **options):
    try:
        file_cells = read_file(Path(path), FileOptions(**options))
    except InputError as error:
        return str(error)
    return (
        file_cells.cells.to_pydict(),
        file_cells.lines.tolist(),
        file_cells.numbers.tolist(),
        file_cells.reading,
        file_cells.warnings,
    )


def in_small_pieces(lines):
    return mock.patch.multiple(decoding, PIECE_CHARACTERS=1, BLOCK_CHARACTERS=1, PIECE_LINES=lines)


CELLS = st.sampled_from(["1", "", " 2 ", "é", '"a,b"', '"a""b"', '"x\ny"', '"\n\n"', ' "q"', '"a"b', 'a"b', '"'])


@given(
    st.lists(st.lists(CELLS, min_size=1, max_size=3).map(",".join), max_size=8), st.integers(1, 3), st.integers(1, 9)
)
def test_any_text_is_split_as_pythons_strict_reader_splits_it(rows, usual_width, lines_at_once):
    lines = "".join(f"{row}\n" for row in rows).splitlines(keepends=True)
    pieces = ["".join(lines[start : start + lines_at_once]) for start in range(0, len(lines), lines_at_once)]
    parsed = parse("t", pieces, Dialect(","), usual_width)
    reader = csv.reader(lines, skipinitialspace=True, strict=True)
    expected = []
    first_line = 1
    try:
        for cells in reader:
            expected.append((first_line, [cell.strip() for cell in cells] or [""]))
            first_line = reader.line_num + 1
    except csv.Error:
        assume('" ' not in "".join(lines))  # which only Python refuses
        with pytest.raises(InputError, match=f"line {first_line}: a quoted value"):
            list(parsed)
    else:
        assert sorted(record for grids in parsed for grid in grids for record in grid.records()) == expected


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_a_file_reads_the_same_in_many_pieces(form):
    Path("t.csv").write_bytes(SAME_AS_CLEAN[form].encode())
    expected = read_cells("t.csv", target="label")
    with in_small_pieces(lines=20):
        assert read_cells("t.csv", target="label") == expected


@pytest.mark.parametrize("content", [CLEAN.replace(ROWS[30], "\n,,,,\n" + HEADER), "x0\n" + "1\n\n\n2\n" * 30 + "\n"])
def test_new_rows_are_the_same_in_blocks(content):
    Path("new.csv").write_text(content)
    schema = load(CLEAN, drop=["x1", "x2", "x3"]).schema
    whole = all_cells("new.csv", schema, FileOptions())
    with in_small_pieces(lines=6):
        blocks = list(cells_in_blocks("new.csv", schema, FileOptions()))
    assert len(blocks) > 10
    assert stack(blocks).cells.equals(whole.cells)
    assert stack(blocks).numbers.tolist() == whole.numbers.tolist()
    assert [line for block in blocks for line in block.empty_rows] == whole.empty_rows != []


EARLY_FLOATS = {
    "late gap": (with_cell(90, 1, "NA"), {}),
    "late word": (with_cell(90, 1, "lost"), {}),
    "late comma": (with_cell(90, 1, "1,5"), {}),
    "totals": (CLEAN + "Total," + SUMS.partition(",")[2] + ",20\n", {}),
    "thousands": ("a;y\n" + "2.050;n\n" * 90 + "950;p\n" * 10, {}),
    "codes": (with_column(["007", "7.05", "1.50", "1.5"] * 25), {"categorical": "EXTRA"}),
    "labels first": (with_column(["1.05", "1.050", "1.050", "1.050"] * 25), {"target": 1, "drop": "label"}),
}


@pytest.mark.parametrize("form", EARLY_FLOATS)
def test_holding_measurements_as_floats_changes_nothing(form, monkeypatch):
    def outcome():
        try:
            with in_small_pieces(lines=40):
                data = load(EARLY_FLOATS[form][0], **EARLY_FLOATS[form][1])
        except InputError as error:
            return str(error)
        return data.fingerprint, data.classes, data.reading, data.warnings

    monkeypatch.setattr(float_columns, "SAMPLE_ROWS", 30)
    with_floats = outcome()
    monkeypatch.setattr(float_columns, "MEASUREMENT", "never")
    assert outcome() == with_floats


def test_an_open_quote_is_refused_before_the_whole_file_is_held(monkeypatch):
    monkeypatch.setattr(csv_parser, "LONGEST_ROW", 100)
    with pytest.raises(InputError, match="line 2: a quoted value"):
        list(parse("t", chain(['a,b\n"1,2\n'], repeat("3,4\n")), Dialect(","), 2))


@pytest.mark.parametrize(
    ("content", "options"),
    [('a§b\n"x§y"§2\n', {"sep": "§"}), ("a;b\n'x§y';2\n", {"quote": "'"}), ('a  b\n "x§y"\t2 \n', {"sep": "space"})],
)
def test_any_separator_and_either_quote_can_be_named(content, options):
    Path("t.csv").write_text(content)
    assert texts_in("t.csv", **options) == {"a": ["x§y"], "b": ["2"]}


FLOATS = st.floats(-1e150, 1e150)

WORDS = st.text("abé中 ,;\"'\n|", max_size=6).map(lambda text: f"q{text}z")


@given(
    st.lists(st.tuples(FLOATS, WORDS), min_size=3, max_size=12),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("|", "."), (",", ",")]),
)
def test_any_table_that_pandas_writes_is_read_back(rows, marks):
    table = pd.DataFrame([(0.25, "qz"), *rows], columns=["n", "word"]).assign(y=["p"] + ["n"] * len(rows))
    data = load(table.to_csv(index=False, sep=marks[0], decimal=marks[1]))
    assert data.X.to_numpy().tolist() == table[["n", "word"]].to_numpy().tolist()


STARTS = ["", "a,b\n1,x\n", "1 1:1\n", "@relation r\n@attribute a real\n@attribute c {x,y}\n@data\n"]


@given(st.sampled_from(STARTS), st.text('01xy,;: \t\n"{}@?.-%', max_size=40))
def test_any_text_is_read_or_refused_and_never_crashes(start, rest):
    try:
        data = load(start + rest)
    except InputError as error:
        assert str(error)
    else:
        assert set(data.y) == {0, 1}
        assert data.X.shape[0] == len(data.y)


@pytest.mark.parametrize("text", ["Dear Sir,\nwell, yes, no, maybe", "one\ntwo", "a\r\n\r\nb, c"])
def test_a_quoted_text_over_several_lines_gives_no_warning(text):
    table = pd.DataFrame({"a": [1, 2], "b": [3, 4], "c": [5, 6], "text": [text, "plain"]})
    table.to_csv("t.csv", index=False)
    file_cells = read_file(Path("t.csv"), FileOptions())
    assert file_cells.cells["text"].to_pylist() == [text.replace("\r", ""), "plain"]
    assert file_cells.warnings == []


def test_a_quoted_title_is_no_header_of_r():
    Path("t.csv").write_text('"Report"\n"name","age"\n"Ann",31\n"Bo",45\n')
    assert texts_in("t.csv") == {"name": ["Ann", "Bo"], "age": ["31", "45"]}


def test_psqls_one_column_is_read_without_its_count():
    Path("t.txt").write_text(" age \n-----\n  31\n  45\n(2 rows)\n\n")
    assert texts_in("t.txt") == {"age": ["31", "45"]}
