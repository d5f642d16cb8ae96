"""Requests in other words than the example's, with no model and no embeddings."""

from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from showonce.store.wordings.learned import Learned
from showonce.synthesizer.index.catalogue import Catalogue
from showonce.synthesizer.profile import Profile
from support.sample_recipes import SHOP, plan, taught

CATALOGUE = Catalogue(map(Profile, SHOP))


@pytest.fixture
def talk(no_model):
    async def talk(*turns, catalogue=CATALOGUE):
        result = None
        for turn in turns:
            result = await plan(turn, catalogue, no_model, result)
        return result

    return talk


def price(product, amount):
    return f'change-price product="{product}" price={amount}'


def calls(result):
    return [str(call) for call in result.calls] if result.status == "planned" else result.message


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("the desk lamp should cost 31 now", price("desk lamp", 31)),
        ("set Desk Lamp's price to a dozen", price("Desk Lamp", 12)),
        ("reprice Seven Seas at $8", price("Seven Seas", 8)),
        ("lower the Lamp price to 1.234,50", price("Lamp", 1234.5)),
        (
            "create a product named Wok for 12 under garden",
            'add-product name="Wok" price=12 category="Garden Tools"',
        ),
        ("remove Steel Pan from the catalogue", 'delete-product product="Steel Pan"'),
        ("Delete the product Terms and Conditions", 'delete-product product="Terms and Conditions"'),
        ("how much does the desk lamp cost?", 'get-price product="desk lamp"'),
        ("forward to Cy the email that Bob sent", 'forward sender="Bob" recipient="Cy"'),
        ("Find Bob's email and send it to Cy", 'forward sender="Bob" recipient="Cy"'),
        ("请把台灯的价格改为三十一元", price("台灯", 31)),
        ("添加一个名为炒锅的商品，价格12元", 'add-product name="炒锅" price=12'),
        ("デスクランプの価格を31円に変更してください", price("デスクランプ", 31)),
        ("Desk Lampの値段を１２００円にして", price("Desk Lamp", 1200)),
        ("set the stock of Desk Lamp to 4", 'kucun item="Desk Lamp" count=4'),
        ("マグの在庫を5個にして", 'kucun item="マグ" count=5'),
        ("invite Ann to the group Sales", 'shoutai guest="Ann" group="Sales"'),
        ("邀请张三加入销售组", 'shoutai guest="张三" group="销售"'),
        ("Change the price of the Red Mug from 8 to 9.50", price("Red Mug", 9.5)),
        ("把台灯的价格从20改成31", price("台灯", 31)),
        ("can u chnage desk lamp price to 31", price("desk lamp", 31)),
        ("price of Desk Lamp -> 31", price("Desk Lamp", 31)),
        ("ticket number 12 can be closed", "close-ticket ticket=12"),
        ("reserve the Orion Room on 5 May 2031", 'book-room room="Orion" day="2031-05-05"'),
        ("fwd Ann's mail to bo@example.com asap", 'forward sender="Ann" recipient="bo@example.com"'),
        ("remove the contact user", 'delete-user user="contact"'),
        ("把空调的价格改成500", price("空调", 500)),
        ("はさみの価格を300円に変更して", price("はさみ", 300)),
        ("田中さんをグループ営業に招待して", 'shoutai guest="田中" group="営業"'),
    ],
)
async def test_other_words_for_the_same_task_are_planned(talk, text, call):
    assert calls(await talk(text)) == [call]


@pytest.mark.parametrize(
    "text", ["reserve Vega for tomorrow", "预订明天的Vega会议室", "明日Vega会議室を予約して"]
)
async def test_a_relative_day_becomes_a_date(talk, text):
    before = date.today()
    [call] = (await talk(text)).calls
    assert call.params["day"] in {str(today + timedelta(1)) for today in (before, date.today())}


@pytest.mark.parametrize(
    "text",
    [
        "cancel my booking",
        "cancel the Orion room on 5 May 2027",
        "don't delete it",
        "hide the product Mug",
        "I deleted the product Mug",
        "how do I delete the product Mug",
        "Change the weight of Lamp to 5",
        "order pizza",
        "请",
        "，",
        "不要删除商品台灯",
        "如果没货就删除商品台灯",
        "取消明天的Vega会议室预订",
        "商品マグを削除しないで",
        "商品マグを削除しましたか",
        "Don't change the price of Lamp to 5 and delete the product Mug",
        "Change the price of Lamp to 5 and then order pizza",
    ],
)
async def test_a_near_miss_is_not_even_offered(talk, text):
    result = await talk(text)
    assert (result.status, result.calls) == ("no_match", [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("delete the reviews of the product Mug", '"reviews"'),
        ("delete the product Mug tomorrow", '"tomorrow"'),
        ("can I delete the product Mug?", "only a question"),
        ("台灯降价5元", "may be the change"),
        ("close 3 tickets", "may be a count"),
        ("raise the price of Lamp 5", "may be the change"),
        ("change the price of Lamp from 5", "another part"),
        ("create a product named new lamp for 3", 'just "lamp"'),
        ("get rid of Mug", "More than one recipe"),
        ("Change the price of Lamp and Mug to 6", "one value or several"),
        ("update the price of the desk lamp", "needs a value for price"),
    ],
)
async def test_what_is_in_doubt_is_asked_back(talk, text, cause):
    result = await talk(text)
    assert result.status == "needs_input"
    assert cause in result.message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Change the price of Lamp to 5, Mug to 6 and Wok to 7",
            [price("Lamp", 5), price("Mug", 6), price("Wok", 7)],
        ),
        (
            "Change the price of Lamp to 5 and its stock to 4",
            [price("Lamp", 5), 'kucun item="Lamp" count=4'],
        ),
        ("Change the prices of Lamp and Mug to 6", [price("Lamp", 6), price("Mug", 6)]),
        ("close tickets 4, 5 and 6", [f"close-ticket ticket={number}" for number in (4, 5, 6)]),
        ("把台灯的价格改成31，然后删除商品水壶", [price("台灯", 31), 'delete-product product="水壶"']),
        (
            "Add a product called Wok for 12 and then delete it",
            ['add-product name="Wok" price=12', 'delete-product product="Wok"'],
        ),
        *(
            (text, ['get-price product="Lamp"', 'change-price product="Mug" price=<price from call 1>'])
            for text in (
                "Look up the price of Lamp and set the price of Mug to that",
                "Get the price of Lamp, then change the price of Mug to the same",
                "Lampの価格を調べて、Mugの価格をそれに変更して",
            )
        ),
    ],
)
async def test_one_request_can_be_several_calls(talk, text, expected):
    assert calls(await talk(text)) == expected


@pytest.mark.parametrize(
    ("turns", "call"),
    [
        (["update the price of Lamp", "cheap", "make it thirty-one"], price("Lamp", 31)),
        (["update the price to 4", "New Lamp"], price("New Lamp", 4)),
        (["get rid of Mug", "the product one"], 'delete-product product="Mug"'),
        (["make Garden Hose $12.99", "yes"], price("Garden Hose", 12.99)),
        (["Change the price of Blue Kettle to 5", "no, the red one"], price("Red Kettle", 5)),
        (["Change the price of Lamp to 5", "not 5, 7"], price("Lamp", 7)),
        (["Change the price of Lamp to 5", "I meant New Lamp"], price("New Lamp", 5)),
        (["Change the price of Lamp to 5", "不对，是6"], price("Lamp", 6)),
        (["update the price of Lamp", "Close ticket 9"], "close-ticket ticket=9"),
        (
            ["Add a product called Wok for 3", "no, the garden one"],
            'add-product name="Wok" price=3 category="Garden Tools"',
        ),
    ],
)
async def test_a_reply_completes_corrects_or_replaces_the_plan(talk, turns, call):
    assert calls(await talk(*turns)) == [call]


@pytest.mark.parametrize("reply", ["no", "never mind", "don't"])
async def test_other_replies_leave_nothing_to_run(talk, reply):
    assert (await talk("Change the price of Lamp to 5", reply)).status == "no_match"


async def test_a_learned_wording_serves_its_like_and_nothing_else(talk):
    recipe = taught("add-product", "Add a product called {name}", name={})
    catalogue = Catalogue([Profile(recipe, [Learned(example="we sell {name}", values={"name": "Wok"})])])
    assert calls(await talk("We sell Big Pan", catalogue=catalogue)) == ['add-product name="Big Pan"']
    assert (await talk("we sell tickets to Ann", catalogue=catalogue)).status != "planned"


async def test_an_and_of_the_example_parts_values_and_not_calls(talk):
    recipe = taught("swap", "Swap {first} and {second}", "first", first={}, second={})
    result = await talk("Swap Desk Lamp and Red Mug", catalogue=[recipe])
    assert calls(result) == ['swap first="Desk Lamp" second="Red Mug"']


async def test_a_request_in_place_of_an_answer_needs_a_persons_yes(talk):
    assert (await talk("update the price to 4", "Close ticket 9")).guessed


PIECES = (
    "Change the price of|set|delete|the product|Add a product called|Lamp|red mug|"
    'to|for|5|a dozen|and|then|it|,|"|'
    "tomorrow|把|的价格改成|台灯|和|を|削除して|{x}|'s|no|the same|Look up the price of|\0|\ufffc|."
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=9), min_size=1, max_size=2))
async def test_no_value_is_invented_and_no_words_raise_an_error(no_model, turns):
    result, said = None, ""
    for pieces in turns:
        said += " ".join(pieces).lower()
        result = await plan(" ".join(pieces), CATALOGUE, no_model, result)
        texts = [value for call in result.calls for value in call.params.values() if isinstance(value, str)]
        assert all(text.lower() in said or text.startswith("20") for text in texts)


async def test_a_record_named_like_a_sentence_is_taken_whole(talk):
    params = {"subject": {"example": "Printer offline"}, "owner": {"example": "Bo Chen"}}
    catalogue = Catalogue([Profile(taught("assign", "Assign {subject} to {owner}", "subject", **params))])
    result = await talk("To Ann Lee, assign WLAN slow", catalogue=catalogue)
    assert [call.params for call in result.calls] == [{"subject": "WLAN slow", "owner": "Ann Lee"}]
