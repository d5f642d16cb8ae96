"""An xlsx, an xls and an ods file give what a spreadsheet program shows in them."""

from decimal import Decimal
from xml.sax.saxutils import escape
from zipfile import ZipFile

import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from showonce.recipes.errors import InputError
from showonce.recipes.params import Param
from showonce.sheets import read_rows
from showonce.sheets.grid import Amount, Code
from showonce.sheets.number_formats import Renderer, as_shown, stored_number
from showonce.sheets.records import read_records
from xlsxwriter import Workbook

ZIP, PHONE = r"[<=99999]00000;00000\-0000", r"[<=9999999]###\-####;\(###\)\ ###\-####"
ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'
# The stored number, its format, what a spreadsheet program shows, and the value as text if that differs.
SHOWN = [
    (15, '0"%"', "15%", None),
    (15, r"0\%", "15%", None),
    (0.155, "0%", "16%", "15.5%"),
    (2134, ZIP, "02134", None),
    (21341234, ZIP, "02134-1234", None),
    (5551234, PHONE, "555-1234", None),
    (2125551234, PHONE, "(212) 555-1234", None),
    (1234567890, r"000\.000\.000\-00", "012.345.678-90", None),
    (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78", None),
    (1042, '"INV-"0000', "INV-1042", None),
    (2134, "[$-409]00000", "02134", None),
    (1.1, "0.00", "1.10", None),
    (1234.5, "#,##0.00", "1,234.50", None),
    (-1234.5, ACCOUNTING, " $(1,234.50)", "$(1,234.50)"),
    (0, ACCOUNTING, " $ -   ", "0"),
    (7.5, 'General" kg"', "7.5 kg", None),
    (19.567, "0.00", "19.57", "19.567"),
    (1234567, '#,##0,"K"', "1,235K", "1234567"),
    (1000, "0.00E+00", "1.00E+03", "1000"),
    (10, "0.00E+00", "1.00E+01", "10"),
    (1.5, "# ?/?", "1 1/2", "1.5"),
    (-7, "0;[Red]0", "7", "-7"),
    (7, "@", "7", None),
    (1234.56 - 1234.5, "General", "0.0599999999999454", "0.06"),
    (1234567.89 - 1234567.8, "0.00", "0.09", None),
    (3.14159265358979, "General", "3.141592654", "3.14159265358979"),
]
ODS = """<office:document-content xmlns:office="{0}office:1.0" xmlns:table="{0}table:1.0"
xmlns:text="{0}text:1.0"
xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"><office:body>
<office:spreadsheet><table:table table:name="S">{1}</table:table></office:spreadsheet></office:body>
</office:document-content>"""


def ods_cell(text, attributes='office:value-type="string"'):
    return f"<table:table-cell {attributes}><text:p>{escape(text)}</text:p></table:table-cell>"


def ods_row(cells, attributes=""):
    return f"<table:table-row {attributes}>{cells}</table:table-row>"


def save_ods(path, rows):
    with ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        content = ODS.format("urn:oasis:names:tc:opendocument:xmlns:", "".join(rows))
        archive.writestr("content.xml", content)
    return path


def ods(path, numbers, hidden, error):
    rows = [ods_row(ods_cell("x"))]
    for row, (number, code, shown, *_) in enumerate(numbers, 1):
        typed = f'office:value-type="{"percentage" if code == "0%" else "float"}" office:value="{number!r}"'
        rows.append(ods_row(ods_cell(shown, typed), 'table:visibility="filter"' if row == hidden else ""))
    failed = (
        'table:formula="of:=1/0" office:value-type="string" office:string-value="" calcext:value-type="error"'
    )
    save_ods(path, rows + [ods_row(ods_cell("#DIV/0!", failed))] * error)


def xls(path, numbers, hidden, error):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    sheet.write(0, 0, "x")
    for row, (number, code, *_) in enumerate(numbers, 1):
        sheet.write(row, 0, number, xlwt.easyxf(num_format_str=code))
        sheet.row(row).hidden = row == hidden
    if error:
        sheet.row(len(numbers) + 1).set_cell_error(0, "#DIV/0!")
    book.save(path)


def xlsx(path, numbers, hidden, error):
    with Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "x")
        for row, (number, code, *_) in enumerate(numbers, 1):
            sheet.write(row, 0, number, book.add_format({"num_format": code}))
            sheet.set_row(row, options={"hidden": row == hidden})
        if error:
            sheet.write_formula(len(numbers) + 1, 0, "=1/0", None, "#DIV/0!")


@pytest.fixture(params=[xlsx, xls, ods])
def made(request, tmp_path):
    def make(numbers, hidden=None, error=False):
        request.param(path := tmp_path / f"rows.{request.param.__name__}", numbers, hidden, error)
        return path

    return make


def column(path, kind="text"):
    return [row.values["x"] for row in read_rows(path, {"x": Param(type=kind)}).rows]


def test_text_is_what_the_cell_shows_unless_that_loses_a_digit(made):
    assert column(made(SHOWN)) == [text or shown for _, _, shown, text in SHOWN]


def test_a_number_is_the_stored_one_whatever_its_format(made):
    numbers = [one for one in SHOWN[:-3] if one[1] != "0%"]
    assert column(made(numbers), "number") == [Decimal(str(one[0])) for one in numbers]
    assert column(made(SHOWN[-3:-1]), "number") == [Decimal("0.06"), Decimal("0.09")]


def test_a_workflow_gets_codes_as_text_and_amounts_as_numbers(made):
    assert read_records(made([(12134, ZIP, "12134"), (2134, ZIP, "02134")]))[0] == [
        {"x": "12134"},
        {"x": "02134"},
    ]
    assert read_records(made([(1234.5, ACCOUNTING, "$ 1,234.50")]))[0] == [{"x": 1234.5}]


def test_hidden_rows_errors_and_percentages_are_refused(made):
    with pytest.raises(InputError) as refused:
        column(made([(1, "0", "1"), (2, "0", "2"), (0.15, "0%", "15%")], hidden=2, error=True), "number")
    assert str(refused.value).splitlines()[1:] == [
        "  row 3: is hidden; show it or delete it",
        '  row 4, x: "15%" could be 15 or 0.15; write it as a plain number',
        '  row 5, x: "#DIV/0!" is a spreadsheet\'s error, not a value',
        "To run the other rows now, add --skip-bad-rows.",
    ]


def test_an_ods_file_repeats_merges_and_words_cells_in_its_own_way(tmp_path):
    seven = ods_cell("007", 'office:value-type="float" office:value="7"')
    rows = [
        ods_row(ods_cell("x") + ods_cell("y")),
        ods_row(seven, 'table:number-rows-repeated="2"'),
        ods_row(ods_cell("North", 'office:value-type="string" table:number-rows-spanned="2"')),
        ods_row("<table:covered-table-cell/>" + ods_cell("other")),
        ods_row(ods_cell("19,50", 'office:value-type="float" office:value="19.5"')),
        ods_row(ods_cell("36:00", 'office:value-type="time" office:time-value="PT36H00M00S"')),
        ods_row("<table:table-cell/>", 'table:number-rows-repeated="1000000" table:visibility="collapse"'),
    ]
    assert column(save_ods(tmp_path / "a.ods", rows)) == ["007", "007", "North", "North", "19.50", "36:00"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (ods_row('<table:table-cell table:formula="of:=1+1"/>'), "never calculated"),
        (ods_row(ods_cell("#NV", 'office:value-type="string" calcext:value-type="error"')), "error"),
        (ods_row(ods_cell("a"), 'table:number-rows-repeated="99999999"'), "limit of 10,000,000 cells"),
    ],
)
def test_an_ods_file_that_could_mislead_is_refused(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        column(save_ods(tmp_path / "a.ods", [ods_row(ods_cell("x")), row]))


@pytest.mark.parametrize("mode", ["auto", "manual"])
def test_a_formula_that_was_never_calculated_is_not_zero(tmp_path, mode):
    with Workbook(path := tmp_path / "rows.xlsx") as book:
        book.set_calc_mode(mode)
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["x", 0, "=2+3"])
        sheet.write_array_formula("A4:A5", "{=B1:B2+1}")
    with pytest.raises(InputError) as refused:
        column(path, "number")
    lines = str(refused.value).splitlines()[1:-1]
    assert [line.partition(";")[0] for line in lines] == [
        f"  row {row}, x: is a formula that was never calculated" for row in (3, 4, 5)
    ]


def test_a_formula_that_was_calculated_may_be_zero(tmp_path):
    with Workbook(path := tmp_path / "rows.xlsx") as book:
        book.calc_on_load = False
        book.add_worksheet().write_column(0, 0, ["x", "=2-2"])
    assert column(path, "number") == [0]


def test_a_damaged_workbook_is_refused(made):
    path = made(SHOWN)
    path.write_bytes(path.read_bytes()[:700])
    with pytest.raises(InputError, match="not a workbook that can be read"):
        column(path)


cents = st.integers(-(10**7), 10**7).map(lambda count: Decimal(count) / 100)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(cents, cents)
def test_a_difference_of_amounts_has_no_noise(first, second):
    assert stored_number(float(first) - float(second)) == first - second


@settings(max_examples=300, derandomize=True, deadline=None)
@given(cents, st.lists(st.sampled_from([*'0#?.,;- ()"\\/@_*', "E+", "[<5]", "[Red]", '"x"']), max_size=9))
def test_no_format_changes_a_number(number, parts):
    cell = as_shown(number, Renderer().display(number, "".join(parts)))
    assert (cell.number if isinstance(cell, Code) else cell) == number
    if isinstance(cell, Code | Amount) and any(map(str.isdigit, shown := getattr(cell, "shown", cell))):
        assert f"{abs(number).normalize():f}".replace(".", "").lstrip("0") in "".join(
            filter(str.isdigit, shown)
        )
