import pytest
from showonce.recipes.shell import quoted


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("19.50", "19.50"),
        ("Blue Kettle", '"Blue Kettle"'),
        ("a&b", '"a&b"'),
        ("C:\\My files\\", '"C:\\My files\\\\"'),
        ('24" monitor', '"24\\" monitor"'),
        ("", '""'),
    ],
)
def test_windows_gets_double_quotes(word, written, monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert quoted(word) == written
