"""What a person can say to get a file read as it is."""

from zipfile import ZipFile

import pytest
from showonce.recipes.errors import InputError
from showonce.recipes.params import Param
from showonce.sheets import ReadOptions, read_rows, write_table, xlsx_formats

PARAMS = {"product": Param(), "price": Param(type="number")}


def read(tmp_path, content, params=PARAMS, **options):
    (file := tmp_path / "list.csv").write_bytes(content)
    return read_rows(file, params, options=ReadOptions(**options))


def test_excels_plain_csv_is_refused_with_its_way_out_and_read_with_it(tmp_path):
    content = "product;price\r\nCafé €;1,50\r\n".encode("cp1252")
    with pytest.raises(InputError, match="--encoding windows-1252"):
        read(tmp_path, content)
    assert read(tmp_path, content, encoding="windows-1252").rows[0].values["product"] == "Café €"
    for name in ("klingon", "rot13"):
        with pytest.raises(InputError, match="is not an encoding"):
            read(tmp_path, content, encoding=name)


def test_a_chosen_column_outranks_the_one_of_that_name(tmp_path):
    sheet = read(tmp_path, b"Title\nproduct,price,New price\nMug,1,2\n", columns={"price": "new price"})
    assert sheet.rows[0].values == {"product": "Mug", "price": 2}
    with pytest.raises(InputError, match='no column is headed "Cost"'):
        read(tmp_path, b"product,price\nMug,1\n", columns={"price": "Cost"})


def test_a_near_miss_can_be_called_something_else(tmp_path):
    params = {"product": Param(), "note": Param(optional=True)}
    assert read(tmp_path, b"product,notes\nMug,x\n", params, columns={"note": ""}).matched == {
        "product": "product"
    }


def test_bad_rows_are_skipped_only_when_told_and_never_all(tmp_path):
    content = b"product,price\nMug,x\nPan,2\nPot,3,4\n"
    with pytest.raises(InputError, match="--skip-bad-rows"):
        read(tmp_path, content)
    sheet = read(tmp_path, content, skip_bad_rows=True)
    assert ([row.number for row in sheet.rows], [row.number for row in sheet.bad_rows]) == ([3], [2, 4])
    with pytest.raises(InputError, match="1 problem"):
        read(tmp_path, b"product,price\nMug,x\n", skip_bad_rows=True)


@pytest.mark.parametrize(("cell", "is_refused"), [("<c><v>1</v></c>", True), ('<c s="1"/>', False)])
def test_a_workbook_of_too_many_rows_is_refused_before_any_is_parsed(tmp_path, monkeypatch, cell, is_refused):
    write_table(small := tmp_path / "small.xlsx", [{"product": "Mug", "price": 1}])
    with ZipFile(small) as source, ZipFile(large := tmp_path / "large.xlsx", "w", 8) as target:
        for name in source.namelist():
            rows = f"<row>{cell}</row>".encode() * 100_100
            target.writestr(name, source.read(name).replace(b"</sheetData>", rows + b"</sheetData>"))
    if is_refused:
        monkeypatch.delattr(xlsx_formats, "_looks")
        with pytest.raises(InputError, match="100,000 rows"):
            read_rows(large, PARAMS)
    else:
        assert len(read_rows(large, PARAMS).rows) == 1
