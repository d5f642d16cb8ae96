"""Which of the messages on a socket answer the one that was sent."""

from showonce.browser.network.request import Reply, Request
from showonce.browser.provenance.answers import own_replies
from showonce.browser.provenance.sources import Sources

SESSION = "5f1c9a7e-3b2d-4c8e-9a61-0d7e2b4f8c13"


def answers_to(fields, *talk):
    message = Request("WS", "ws://shop.test/live", "websocket", 0, fields)
    message.replies = [Reply(1, one) for one in talk]
    return own_replies(message, Sources([], [], 1))


def test_the_answer_to_another_message_of_the_session_is_not_its_own():
    other = {"to": {"session": SESSION, "id": "6"}, "ok": True}
    own = {"to": {"session": SESSION, "id": "7"}, "ok": False}
    assert answers_to({"session": SESSION, "id": "7"}, other, own) == [own]


def test_an_answer_is_kept_beside_news_that_repeats_more_of_the_message():
    news, answer = {"ticket": 42, "revision": 3}, {"id": 7, "revision": 4, "error": "stale"}
    assert answers_to({"id": "7", "ticket": "42", "revision": "3"}, news, answer) == [news, answer]
