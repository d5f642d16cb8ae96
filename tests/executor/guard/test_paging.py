import pytest
from showonce.browser.network.request import Request
from showonce.executor.guard.paging import asks_for_page, places_after


@pytest.mark.parametrize(
    ("fields", "asks"),
    [
        ({"start": "25", "token": "x"}, True),
        ({"__EVENTARGUMENT": "Page$2"}, True),
        ({"query.pageIndex": "1"}, True),
        ({"page": "7"}, False),
        ({"action": "next", "step": "2"}, False),
        ({"action": "next page"}, False),
    ],
)
def test_a_request_turns_the_page_only_if_it_asks_for_the_next(fields, asks):
    request = Request("POST", "http://shop.example/list", "document", 0, fields)
    assert asks_for_page(request, places_after(pages=1, rows=25, is_numbered=True)) is asks


def test_a_small_number_is_no_place_in_a_list_without_numbered_pages():
    assert places_after(pages=1, rows=25, is_numbered=False) == {25, 26}
    assert places_after(pages=1, rows=2, is_numbered=False) == set()
