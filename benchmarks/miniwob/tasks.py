"""The tasks tried, each with its intents.

An intent is taught on the first teaching seed whose sentence fits its pattern. A pattern serves only that
demonstration: Showonce is given the sentence, never the pattern. Tasks that need arithmetic, sight or
free wording are not tried.
"""

from dataclasses import dataclass

from . import demonstrations as show


@dataclass(frozen=True)
class Intent:
    pattern: str
    demonstrate: show.Demonstration
    name: str = "main"
    # Values that are neither typed nor the text of anything clicked, which a user names with --param.
    named: tuple[str, ...] = ()
    suits: str = "true"  # in the page: whether this episode can show the intent


_QUOTED = r'"(?P<name>.+)"'
_TEXT = r'"(?P<text>.+)"'
_SENDER = r"by (?P<sender>\S+) and "
_POST = r'user (?P<user>\S+), click on the "(?P<action>{})"'
_CONTACT = r"Find (?P<name>\S+) .* their "

_DELETE = Intent(_SENDER + "click the trash", show.marks_email(".trash"), "delete")
_STAR = Intent(_SENDER + "click the star", show.marks_email(".star"), "star")
_REPLY = Intent(_SENDER + f"reply .* text {_TEXT}", show.sends_email("reply", "#reply-text"), "reply")
_FORWARD = Intent(
    _SENDER + r"forward .* to (?P<text>.+)\.", show.sends_email("forward", ".forward-sender"), "forward"
)
_BUTTON = [Intent(_QUOTED, show.clicks_named("#area button"))]
_EXPAND = [Intent("", show.clicks("#area h3", "#area button"))]
_ENTER = [Intent(_TEXT, show.enters())]
_LOG_IN = [Intent(r'"(?P<username>.+)" and the password "(?P<password>.+)"', show.log_in)]
_MOVIES = [
    Intent(
        r"for (?P<genre>\w+) movies directed by (?P<director>.+) from year (?P<year>\d+)", show.search_movies
    )
]
_DATE = [Intent(r"(?P<date>[\d/]{10})", show.pick_date)]
_IN_TABS = [Intent(_QUOTED, show.finds_link_under("[role=tab]"))]
_COMPLETE = [
    Intent(r'starts with "(?P<start>[^"]+)"\.', show.complete, "starts"),
    Intent(r'"(?P<start>.+)" and ends with "(?P<end>.+)"', show.complete, "starts-and-ends", ("end",)),
]
_TICK = Intent(r"Select (?P<names>.+, .+) and click", show.tick, "some")
_TICK_NONE = Intent("Select nothing", show.clicks("#subbtn"), "none")
_POSTED_TWICE = """[...document.querySelectorAll(".username")]
    .filter((name) => core.getUtterance().includes(`${name.textContent} `)).length > 1"""

TASKS: dict[str, list[Intent]] = {
    # The same steps each time, with other values.
    "click-test": [Intent("", show.clicks("#subbtn"))],
    "click-test-2": [Intent("", show.clicks("#subbtn"))],
    "click-button": _BUTTON,
    "click-button-sequence": [Intent("", show.clicks("#subbtn", "#subbtn2"))],
    "click-link": [Intent(_QUOTED, show.clicks_named(".alink"))],
    "click-dialog": [Intent("", show.clicks(".ui-dialog-titlebar-close"))],
    "click-dialog-2": [
        Intent('"(?P<name>OK|Cancel)"', show.clicks_named(".ui-dialog-buttonset button"), "answer"),
        Intent('"x"', show.clicks(".ui-dialog-titlebar-close"), "close"),
    ],
    "click-tab": [Intent(r"#(?P<name>\d)", show.clicks_named("[role=tab] a", "Tab #"))],
    "click-tab-2-easy": _IN_TABS,
    "click-option": [Intent(r"Select (?P<names>\S+) and", show.tick)],
    "click-collapsible": _EXPAND,
    "click-collapsible-nodelay": _EXPAND,
    "choose-list": [Intent(r"Select (?P<name>.+) from", show.choose)],
    "enter-text": _ENTER,
    "enter-text-dynamic": _ENTER,
    "enter-password": _ENTER,
    "enter-date": [Intent(r"Enter (?P<text>.+) as", show.enter_by_segment)],
    "enter-time": [Intent(r"Enter (?P<text>.+) as", show.enter_by_segment)],
    "focus-text": [Intent("", show.clicks("#tt"))],
    "login-user": _LOG_IN,
    "unicode-test": _BUTTON,
    "email-inbox-delete": [_DELETE],
    "email-inbox-important": [_STAR],
    "email-inbox-forward": [_FORWARD],
    "email-inbox-reply": [_REPLY],
    "form-sequence-3": [Intent(r'Choose (?P<choice>.+) from .* "(?P<answer>.+)"', show.choose_and_answer)],
    # The page differs from the one demonstrated.
    "multi-layouts": _MOVIES,
    "multi-orderings": _MOVIES,
    "login-user-popup": _LOG_IN,
    # Several intents, so the sentence must also choose the recipe.
    "email-inbox": [_DELETE, _STAR, _REPLY, _FORWARD],
    "email-inbox-noscroll": [_DELETE, _STAR, _REPLY, _FORWARD],
    "email-inbox-star-reply": [_STAR, _REPLY],
    "social-media": [
        *(
            Intent(_POST.format(icon), show.act_on_post, icon.lower())
            for icon in ("Reply", "Retweet", "Like")
        ),
        *(Intent(_POST.format(item), show.act_on_post, item.lower()) for item in ("Mute", "Block")),
        Intent(_POST.format("Share.+|Copy.+|Embed.+|Report"), show.act_on_post, "menu"),
    ],
    # A value is not simply typed or clicked.
    "enter-text-2": [
        Intent(f"{_TEXT} in all upper", show.enters(str.upper), "upper"),
        Intent(f"{_TEXT} in all lower", show.enters(str.lower), "lower"),
    ],
    "choose-date": _DATE,
    "choose-date-easy": _DATE,
    "choose-date-medium": _DATE,
    "choose-date-nodelay": _DATE,
    "use-spinner": [Intent(r"Select (?P<number>-?[1-9]\d*)", show.spin)],
    "use-slider": [Intent(r"Select (?P<number>-?\d+)", show.slide)],
    "use-slider-2": [Intent(r"\[(?P<first>\d+),(?P<second>\d+),(?P<third>\d+)\]", show.slide)],
    "use-autocomplete": _COMPLETE,
    "use-autocomplete-nodelay": _COMPLETE,
    "click-color": [Intent(r"the (?P<colour>\w+) colored", show.click_colour, named=("colour",))],
    "click-checkboxes": [_TICK, _TICK_NONE],
    "click-scroll-list": [Intent(r"Select (?P<names>.+, .+) from", show.choose_several)],
    # A list, a position, or a value that is read from the page.
    "click-checkboxes-large": [_TICK],
    "click-checkboxes-transfer": [_TICK, _TICK_NONE],
    "social-media-all": [
        Intent(
            f'"(?P<action>{icon})" .* by (?P<user>\\S+)', show.act_on_posts, icon.lower(), suits=_POSTED_TWICE
        )
        for icon in ("Reply", "Retweet", "Like", "Share")
    ],
    "focus-text-2": [Intent(r"the (?P<place>\d)", show.focus_box)],
    "form-sequence": [Intent(r"Select (?P<number>-?\d+) .* the (?P<place>\d)", show.slide_and_tick)],
    "form-sequence-2": [
        Intent(r'the (?P<radio>\d).* "(?P<text>.+)" into the (?P<box>\d)', show.choose_and_enter)
    ],
    "search-engine": [Intent(r'enter "(?P<text>[^"]+)" .* the (?P<place>\d)', show.search_and_open)],
    "copy-paste": [Intent("", show.copy_and_paste)],
    "copy-paste-2": [Intent(r"the (?P<place>\d)", show.copy_and_paste)],
    "read-table": [Intent(r"value of (?P<label>.+) into", show.read_and_enter)],
    "text-transform": [Intent("", show.read_and_enter)],
    # The record is hidden until something is opened.
    "click-tab-2": _IN_TABS,
    "click-tab-2-medium": _IN_TABS,
    "click-tab-2-hard": _IN_TABS,
    "click-collapsible-2": _IN_TABS,
    "click-collapsible-2-nodelay": _IN_TABS,
    "navigate-tree": [Intent(_QUOTED, show.find_in_tree)],
    "phone-book": [
        Intent(_CONTACT + kind, show.finds_contact(kind), kind) for kind in ("phone", "email", "address")
    ],
}
