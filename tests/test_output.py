"""Results, and the formats that they are written in."""

import csv
import io
import json
import re
from datetime import datetime

import duckdb
import pyarrow.parquet
import pytest

from raq2sql.model.errors import InputError
from raq2sql.output import FORMATS, results
from raq2sql.output.results import Notice, Result
from raq2sql.output.table import table_lines

TEXT_FORMATS = ["table", "csv", "json", "jsonl"]
NOON = datetime(2025, 3, 1, 12)


def texts(*values):
    return Result(["v"], ["VARCHAR"], lambda: iter([[(value,) for value in values]]))


def from_sql(sql):
    found = duckdb.connect().execute(sql)
    columns, types = zip(*((name, str(kind)) for name, kind, *_ in found.description), strict=True)
    rows = found.fetchall()
    return Result(columns, types, lambda: iter([rows]), lambda: duckdb.connect().sql(sql).to_arrow_reader())


@pytest.fixture
def printed(capsys):
    def write(result, format):
        result.write(format=format)
        return capsys.readouterr().out

    return write


def test_result_is_a_sequence_of_dicts():
    result = Result(["a", "b"], ["VARCHAR", "DOUBLE"], lambda: iter([[("x", 1.5)], [], [("y", None)]]))
    rows = [{"a": "x", "b": 1.5}, {"a": "y", "b": None}]
    assert (list(result), len(result), result[-1], result[:1]) == (rows, 2, rows[1], rows[:1])
    assert result.to_arrow().to_pylist() == rows
    assert list(result.to_pandas()["a"]) == ["x", "y"]


def test_rows_stream_and_an_abandoned_pass_lets_go_of_its_source():
    events = []

    def endless():
        try:
            while True:
                yield [(1,)]
        finally:
            events.append("closed")

    result = Result(["a"], ["INTEGER"], endless)
    assert next(iter(result)) == {"a": 1}
    assert events == ["closed"]


def test_second_pass_gives_the_same_rows_however_many(monkeypatch):
    monkeypatch.setattr(results, "_ROWS_IN_MEMORY", 2)
    changing = iter(range(100))
    result = Result(["a"], ["INTEGER"], lambda: ([(next(changing),)] for _ in range(5)))
    first = [row for row in result]  # noqa: C416 (list() would ask for the length first)
    assert first == list(result) == result.to_arrow().to_pylist() == [{"a": n} for n in range(5)]


def test_columns_that_share_a_name_are_all_kept():
    assert list(from_sql("SELECT 1 AS a, 2 AS a, 3 AS a_1")) == [{"a": 1, "a_2": 2, "a_1": 3}]


def test_previews_say_what_they_leave_out_and_keep_text_as_text():
    result = texts(*["<script>"] * 30)
    result.notices.append(Notice("a.html", "gave no rows"))
    assert repr(result).endswith("the first 20 of 30 rows\na.html: gave no rows")
    assert result._repr_html_().count("&lt;script&gt;") == 20


def test_json_keeps_nulls_exact_numbers_and_utc(printed):
    result = from_sql(
        "SELECT NULL AS a, 'nan'::DOUBLE AS b, 12345678901234567890.12 AS c,"
        " TIMESTAMP '2025-03-01 12:00' AS d, TIMESTAMPTZ '2025-03-01 14:00+02' AS e,"
        " MAP {1: [2]} AS f"
    )
    assert printed(result, "jsonl") == (
        '{"a":null,"b":"NaN","c":12345678901234567890.12,"d":"2025-03-01T12:00:00Z",'
        '"e":"2025-03-01T12:00:00Z","f":{"1":[2]}}\n'
    )


def test_no_rows(printed):
    assert [printed(texts(), format) for format in TEXT_FORMATS] == ["v\n-\n", "v\n", "[]\n", ""]


@pytest.mark.parametrize("format", FORMATS)
def test_every_sql_type_can_be_written(format, tmp_path):
    left_out = 'EXCLUDE (interval, "union", empty_struct)' if format == "parquet" else ""
    result, path = from_sql(f"SELECT * {left_out} FROM test_all_types()"), tmp_path / "rows"
    result.write(path, format)
    read = {
        "table": lambda: path.read_text("utf-8").splitlines()[2:],
        "csv": lambda: list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig")))),
        "json": lambda: json.loads(path.read_bytes()),
        "jsonl": lambda: list(map(json.loads, path.read_bytes().splitlines())),
        "parquet": lambda: pyarrow.parquet.read_table(path),
    }
    assert len(read[format]()) == 3


def test_type_that_parquet_lacks_is_named(tmp_path):
    with pytest.raises(InputError, match="interval"):
        from_sql("SELECT INTERVAL 1 DAY").write(tmp_path / "rows.parquet")


def test_csv_holds_no_formula_and_keeps_negative_numbers(printed):
    formulas = [
        "=1+1",
        "+A1",
        "@SUM(A1)",
        "-2+é()",
        "+1|2",
        "-cmd|' /C calc'!A0",
        " =1",
        "\tx",
        "\n=1",
        "＝1",
    ]
    harmless = [
        "-5",
        "-1,234.50",
        "-12%",
        "-$5",
        "-",
        "a=b",
        "+44 20 7946 0958",
        "+1 (555) 010-0199",
        "-₹5",
        "- 3 / 4",
        "--",
        'say "hi",\nthen go',
    ]
    cells = [cell for (cell,) in csv.reader(io.StringIO(printed(texts(*formulas, *harmless), "csv")))]
    assert cells == ["v", *(f"'{text}" for text in formulas), *harmless]
    assert printed(from_sql('SELECT -1e-9 AS "=a", 34::DOUBLE AS b'), "csv") == "'=a,b\n-1e-09,34\n"


def test_an_address_is_no_file_to_write():
    with pytest.raises(InputError, match="not an address"):
        texts("a").write("s3://bucket/rows.csv")


def test_csv_file_tells_excel_its_encoding(tmp_path):
    texts("Größe").write(tmp_path / "rows.csv")
    assert (tmp_path / "rows.csv").read_bytes() == "v\nGröße\n".encode("utf-8-sig")


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_nothing_acts_on_the_terminal(format, printed):
    text = "a\x1b[2J\x07\r\x9b\x7f\u202eb\u2066"
    out = printed(Result([text], ["VARCHAR"], lambda: iter([[(text,)]])), format)
    assert out.replace("\n", "").isprintable()
    if format == "jsonl":
        assert json.loads(out) == {text: text}


@pytest.mark.parametrize("width", [None, 10, 50])
def test_table_never_cuts_a_value(width):
    rows = [("x " * 90, "日" * 70)] + [("", "")] * 1000 + [("x" * 300, "日")]
    lines = list(table_lines(["a", "b"], [rows], width))
    assert ("".join(lines).count("x"), "".join(lines).count("日")) == (390, 71)
    if width == 50:
        assert max(len(line) + line.count("日") for line in lines) <= 50


def test_table_aligns_numbers_and_says_a_shared_source_once():
    rows = [("日本", 1.0, "a.html", NOON), (None, 12.5, "b.html", NOON)]
    assert list(table_lines(["name", "price", "_page", "_captured_at"], [rows])) == [
        "name  price  _page",
        "----  -----  ------",
        "日本      1  a.html",
        "NULL   12.5  b.html",
        "",
        "_captured_at  2025-03-01T12:00:00Z",
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_failure_leaves_the_old_file(format, tmp_path):
    def failing():
        yield [("x",)]
        raise KeyboardInterrupt

    (tmp_path / "rows").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        Result(["v"], ["VARCHAR"], failing).write(tmp_path / "rows", format)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_new_file_keeps_the_links_and_mode_of_the_old(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link.jsonl").symlink_to("real")
    texts("x").write(tmp_path / "link.jsonl")
    assert (tmp_path / "real").read_text() == '{"v":"x"}\n'
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "format", "reason"),
    [
        ("store", "csv", "it is a store"),
        ("rows.xlsx", None, "can't tell the format"),
        ("rows", "xml", "unknown format"),
        ("absent/rows.csv", None, "there is no folder"),
        (".", "csv", "it is a folder"),
    ],
)
def test_bad_targets_are_refused(name, format, reason, tmp_path):
    duckdb.connect(str(tmp_path / "store")).close()
    with pytest.raises(InputError, match=re.escape(reason)):
        texts("x").write(tmp_path / name, format)
