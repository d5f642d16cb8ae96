"""Files as people save them give the right values, or a message that names the cause."""

import csv
import json
from datetime import date, datetime
from decimal import Decimal
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from showonce.recipes.errors import InputError
from showonce.recipes.params import Param
from showonce.sheets import read_rows, write_outputs, write_table
from xlsxwriter import Workbook

PRICES = {"product_name": Param(), "price": Param(type="number")}
CLEAN = [{"product_name": "Café, large", "price": Decimal("1234.5")}, {"product_name": "007", "price": 3}]


@pytest.fixture
def read(tmp_path):
    def values(content, params=PRICES, name="rows.csv", given=()):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [row.values for row in read_rows(tmp_path / name, params, given).rows]

    return values


@pytest.fixture
def refusal(read):
    def message(*arguments, **options):
        with pytest.raises(InputError) as refused:
            read(*arguments, **options)
        return str(refused.value)

    return message


def workbook(tmp_path, fill):
    with Workbook(tmp_path / "made.xlsx") as book:
        fill(book, book.add_worksheet("Prices"))
    return (tmp_path / "made.xlsx").read_bytes()


@pytest.mark.parametrize(
    "content",
    [
        'product_name,price\n"Café, large",1234.5\n007,3',
        '\ufeffProduct Name , PRICE\r\n"Café, large", "1,234.50"\r\n\r\n,\r\n 007 ,3\r\n',
        "Preise 2026;\n\nproductName;Price\nCafé, large;1.234,50 €\n007;3\n;\n",
        "sep=|\nprice|product-name\n1\xa0234,5|Café,\xa0large\n3|007\n",
        "product name\tprice\nCafé, large\t1'234.5\n007\t3\n".encode("utf-16"),
        'product name,price,\r"Café, large",$1234.50,\r"=""007""",3,\r',
        'Price\nproduct name,price\n"Café, large",1234.5\nproduct name,price\n\'007,3\nTotal,1237.5\n',
        '{"product name": "Café, large", "price": 1234.5}\n\n{"Price": "3", "Product Name": "007"}\n',
        json.dumps([{"product_name": "Café, large", "price": 1234.5}, CLEAN[1]], indent=1),
    ],
)
def test_every_way_of_saving_gives_the_same_rows(read, content):
    assert read(content) == CLEAN


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("Kettle,3\nLamp,4\n", "no column is headed product_name, price"),
        ("product name,prize\nKettle,3\n", 'the column "prize" looks like price'),
        ("product name,price,Price\nKettle,3,4\n", '"price" and "Price" both stand for price'),
        ("product name,price\nKettle,19,50\n", "row 2: has 3 cells, and the header has 2"),
        ("product name,price,note\nA,1,\nKettle,19,50,\n", "row 3: has 4 cells, and the header has 3"),
        ('product name,price\nA,1\n"Kettle,3\nLamp,4\n', "row 3 has a quotation mark out of place"),
        ("product name,price\nA,1\nCafé,3\n".encode("cp1252"), "line 3 is not UTF-8"),
        ("product name,price\n4.00638E+12,3\n", "lost its digits"),
        ("product name,price\n#N/A,3\n", "a spreadsheet's error"),
        ("product name,price\n\x1b[32mA,3\n", "holds U+001B"),
        ("product name,price\nA,15%\n", "could be 15 or 0.15"),
        ("product name,price\nA,$1\nB,€2\n", "mixes $ and €"),
        ('{"product_name": "A", "price": 1}\n{"price": 2}\n', "row 2, product_name: is missing"),
        ('{"product_name": "A", "price": 1}\n{"price": }\n', "line 2 is not JSON"),
        ('{"product_name": "A", "price": 1e999999}', "not a number that can be typed"),
        ('{"product_name": ' + "[" * 100_000, "nested too deeply"),
        (b"PK\x03\x04 cut short", "not a workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not UTF-8"),
        ("product name,price\n" + "a,1\n" * 100_001, "limit of 100,000 rows"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_refused_with_its_cause(refusal, content, cause):
    assert cause in refusal(content)


def test_all_problems_are_named_by_row_and_column(refusal):
    assert refusal("Title\n\nProduct name,Price\nA,cheap\nB,2\n,\n,3\nC,\n").splitlines() == [
        "rows.csv has 3 problems, so nothing ran:",
        '  row 4, Price: "cheap" is not a number',
        "  row 7, Product name: is empty (if no text is meant, put two quotation marks in it)",
        "  row 8, Price: is empty",
        "To run the other rows now, add --skip-bad-rows.",
    ]


def test_a_blank_cell_never_means_the_default(read, refusal):
    params = {"name": Param(), "note": Param(default="shown"), "stock": Param(type="number", default="4")}
    assert read('name,note\nA,\n"""""",x\n', params) == [{"name": "A", "note": ""}, {"name": "", "note": "x"}]
    assert "row 2, stock: is empty, which never means the default" in refusal("name,stock\nA,\n", params)


def test_a_near_miss_is_refused_and_an_unrelated_column_is_not(read, refusal):
    params = {"name": Param(), "stock": Param(type="number", default="4")}
    for column in ("stok", "Stock level"):
        assert f'"{column}" looks like stock' in refusal(f"name,{column}\nA,1\n", params)
    assert read("name,supplier,old name\nA,B,C\n", params) == [{"name": "A"}]
    assert read("name,Stock level\nA,1\n", params, given=["stock"]) == [{"name": "A"}]
    assert "both as a value and as the column" in refusal("name,stock\nA,1\n", params, given=["stock"])


@pytest.mark.parametrize(
    ("kind", "cells", "first"),
    [
        ("number", ["1.234", "19,50"], 1234),
        ("number", ["1.234", "19.50"], Decimal("1.234")),
        ("number", ["1,234", "19.50"], 1234),
        ("number", ["1,234", "0,5"], Decimal("1.234")),
        ("number", ["(1,200.50)"], Decimal("-1200.5")),
        ("number", ["19,50-"], Decimal("-19.5")),
        ("number", ["1.925E+01"], Decimal("19.25")),
        ("number", ["1.234", "7"], "could be 1234 or 1.234"),
        ("number", ["1,234", "0,5", "0.5"], "could be 1234 or 1.234"),
        ("date", ["03/04/2026", "25/12/2026"], date(2026, 4, 3)),
        ("date", ["3/4/2026", "12/25/2026"], date(2026, 3, 4)),
        ("date", ["03.04.2026"], date(2026, 4, 3)),
        ("date", ["Fri, 3-Apr-2026"], date(2026, 4, 3)),
        ("date", ["Sept. 3rd, 2026"], date(2026, 9, 3)),
        ("date", ["2026-04-03 00:00:00"], date(2026, 4, 3)),
        ("date", ["20260403"], date(2026, 4, 3)),
        ("date", ["03/04/2026", "05/05/2026", "2026-12-25"], "could be 2026-03-04 or 2026-04-03"),
        ("date", ["03/04/2026", "25/12/2026", "12/25/2026"], "could be 2026-03-04 or 2026-04-03"),
        ("date", ["25/12/26"], "does not say its century"),
        ("date", ["2026-04-03 14:30"], "has a time of day"),
        ("date", ["31/02/2026"], "is not a date"),
    ],
)
def test_a_spelling_with_two_meanings_is_settled_by_its_column(read, refusal, kind, cells, first):
    content, params = "id;x\n" + "".join(f"1;{cell}\n" for cell in cells), {"x": Param(type=kind)}
    if isinstance(first, str):
        assert f'row 2, x: "{cells[0]}" {first}' in refusal(content, params)
    else:
        assert read(content, params)[0] == {"x": first}


def test_one_column_is_not_split_at_its_commas(read):
    assert read("name\nSmith, Jo\nLee\n", {"name": Param()}) == [{"name": "Smith, Jo"}, {"name": "Lee"}]


def test_a_file_is_looked_for_beside_the_sheet(read, tmp_path):
    (tmp_path / "scan.pdf").touch()
    assert read("scan\nscan.pdf\n", {"scan": Param(type="file")}) == [{"scan": tmp_path / "scan.pdf"}]


def test_typed_cells_read_as_they_are_shown(read, tmp_path):
    def fill(book, sheet):
        book.add_worksheet("Notes").write(0, 0, "Ask about the price")
        sheet.merge_range(0, 1, 0, 3, "Spring list")
        sheet.write_row(2, 1, ["Zip", "Code", "Version", "Price", "Due", "Paid", "Group"])
        sheet.merge_range(3, 7, 4, 7, "North")
        for row in (3, 4):
            sheet.write(row, 1, 1234, book.add_format({"num_format": "00000"}))
            sheet.write(row, 2, 4006381333931)
            sheet.write(row, 3, 1.1, book.add_format({"num_format": "0.00"}))
            sheet.write_formula(row, 4, "=0.1+0.2", None, 0.1 + 0.2)
            sheet.write(row, 5, datetime(2026, 3, 4), book.add_format({"num_format": "mm/dd/yy"}))
            sheet.write(row, 6, True)

    types = {"price": "number", "due": "date", "paid": "boolean"}
    texts = {"zip": "01234", "code": "4006381333931", "version": "1.10", "group": "North"}
    params = {name: Param(type=types.get(name, "text")) for name in [*texts, *types]}
    row = {**texts, "price": Decimal("0.3"), "due": date(2026, 3, 4), "paid": True}
    assert read(workbook(tmp_path, fill), params, "rows.xlsx") == [row, row]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda book, sheet: sheet.write_formula(1, 0, "=1/0", None, "#DIV/0!"), "a spreadsheet's error"),
        (lambda book, sheet: sheet.write_formula(1, 0, "=B2", None, ""), "never calculated"),
        (lambda book, sheet: sheet.write(1, 0, 4111111111111111), "lost its digits"),
        (lambda book, sheet: sheet.write(1, 1, 0.15, book.add_format({"num_format": 9})), "15 or 0.15"),
        (lambda book, sheet: sheet.set_row(1, options={"hidden": True}), "row 2: is hidden"),
        (lambda book, sheet: sheet.write(1_000_000, 16_000, "x"), "limit of 10,000,000 cells"),
        (lambda book, sheet: book.add_worksheet("Old").write_row(0, 0, list(PRICES)), '"Prices", "Old"'),
    ],
)
def test_a_workbook_that_could_mislead_is_refused(refusal, tmp_path, change, cause):
    def fill(book, sheet):
        sheet.write_row(0, 0, list(PRICES))
        sheet.write_row(1, 0, ["Kettle", 3])
        change(book, sheet)

    assert cause in refusal(workbook(tmp_path, fill), name="rows.xlsx")


HOSTILE = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "{=1}", "<r>x</r>", "https://example.com"]


def test_no_text_becomes_a_formula(tmp_path):
    rows = [{"=name": text, "n": -5} for text in HOSTILE]
    write_table(tmp_path / "out.csv", rows)
    cells = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert [row[0] for row in cells] == ["'=name", *(f"'{text}" for text in HOSTILE[:6]), *HOSTILE[6:]]
    assert cells[1][1] == "-5"
    write_table(tmp_path / "out.xlsx", rows)
    stored = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python()
    assert stored == [["=name", "n"], *([text, -5] for text in HOSTILE)]
    with ZipFile(tmp_path / "out.xlsx") as archive:
        assert b"<f" not in archive.read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(
    ("text", "is_escaped"),
    [
        *((text, False) for text in ("+49 30 1234567", "+49 (0)30 1234-56", "+1 (212) 555-1234", "+4930123")),
        *((text, False) for text in ("-5 °C", "+3.5%", "-$12.50", "---", "'tis", "007")),
        *((text, True) for text in ("+1-212-555-1234", "+1 - 2", "-A1", "- milk", "+1 2+SUM(A1)", "＝1")),
        *((text, True) for text in ("'=1", "''+1", "'007", '="007"')),
    ],
)
def test_only_what_would_be_calculated_is_escaped_and_it_reads_back(tmp_path, text, is_escaped):
    for name in ("out.csv", "out.xlsx", "out.json"):
        write_table(tmp_path / name, [{"x": text}])
        assert read_rows(tmp_path / name, {"x": Param()}).rows[0].values == {"x": text}
    [row] = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert row["x"] == "'" * is_escaped + text


@pytest.mark.parametrize("text", ["word " * 15_000 + "end", "😀" * 20_000], ids=["words", "emoji"])
def test_nothing_is_cut(tmp_path, text):
    rows = [{"text": text, "n": Decimal("1234567890.123456789")}, {"text": "short", "n": 2}]
    for name in ("out.csv", "out.xlsx"):
        write_table(tmp_path / name, rows)
        read = read_rows(tmp_path / name, {"text": Param(), "n": Param(type="number")})
        assert ([row.values for row in read.rows], read.columns) == (rows, ["text", "n"])
    header, first, _ = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python()
    assert (header[1], "".join(first[:-1])) == ("text (continued 1)", text)
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in first) <= 32_767


def test_a_very_long_cell_of_a_csv_file_is_copied_whole(tmp_path):
    write_table(tmp_path / "out.csv", rows := [{"name": "A", "page": "x" * 200_000}])
    assert [row.cells for row in read_rows(tmp_path / "out.csv").rows] == rows


def test_a_table_too_wide_for_a_workbook_is_refused(tmp_path):
    with pytest.raises(InputError, match="Column 16,385 does not fit"):
        write_table(tmp_path / "out.xlsx", [], [f"c{index}" for index in range(16_385)])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(
        st.fixed_dictionaries(
            {
                "text": st.text("ab0é=＝+-@,;|\"'\n ", min_size=3).map(lambda text: f"{text.strip()}x"),
                "number": st.decimals(-(10**9), 10**9, places=2),
                "day": st.dates(date(1950, 1, 1), date(2100, 1, 1)),
            }
        ),
        max_size=4,
    )
)
def test_what_is_written_reads_back(tmp_path_factory, rows):
    params = {"text": Param(), "number": Param(type="number"), "day": Param(type="date")}
    folder = tmp_path_factory.mktemp("tables")
    for suffix in ("csv", "tsv", "xlsx", *(("json", "jsonl") if rows else ())):
        write_table(folder / f"t.{suffix}", rows, list(params))
        assert [row.values for row in read_rows(folder / f"t.{suffix}", params).rows] == rows


def test_outputs_are_a_table_with_the_single_values_beside_it(tmp_path):
    outputs = {"total": 7, "items": [{"name": "A"}, {"name": "B"}], "tags": ["x"]}
    written = write_outputs(tmp_path / "out.csv", outputs, {})
    assert [(path.name, path.read_text()) for path in written] == [
        ("out.csv", "name,total\nA,7\nB,7\n"),
        ("out.tags.csv", "tags\nx\n"),
    ]
    write_outputs(tmp_path / "out.xlsx", outputs, {})
    assert CalamineWorkbook.from_path(tmp_path / "out.xlsx").sheet_names == ["Sheet1", "tags"]
    write_outputs(tmp_path / "out.json", outputs, {})
    assert json.loads((tmp_path / "out.json").read_text()) == outputs


def test_an_empty_table_keeps_its_header(tmp_path):
    write_outputs(tmp_path / "out.csv", {"items": []}, {"items": ["name", "price"]})
    assert (tmp_path / "out.csv").read_text() == "name,price\n"
