"""The shop's handbook. All of it is made up, so no model can know it without looking."""

import re

ARTICLES = {
    "Kettle returns in spring": (
        "Customers returned 31 Blue Kettles in spring, three times the usual number. "
        "In 26 of them the lid seal had split after a few weeks."
    ),
    "A new seal for the kettle": (
        "Since June the Blue Kettle has a silicone lid seal from Harlow Mouldings, not a rubber one. "
        "Returns have fallen to 2 a month."
    ),
    "Descaling a kettle": (
        "Fill it halfway with one part vinegar to three parts water, and leave it for an hour. Rinse twice."
    ),
    "Desk lamp bulbs": "The Desk Lamp takes an E14 bulb of up to 6 watts. We sell it without one.",
    "Why the lamp flickered": (
        "One batch of 40 Desk Lamps had a loose switch contact. We replaced the switches in October."
    ),
    "Washing linen aprons": "Wash at 40 degrees and dry flat. The Linen Apron shrinks by 3 cm at first.",
    "Oiling oak bookends": "Rub in linseed oil once a year. Keep the Oak Bookend away from radiators.",
    "Watering cans in winter": "Empty the Watering Can before the first frost, or its seam may open.",
    "Cart wheels and punctures": "The Garden Cart has had solid wheels since March, so it gets no punctures.",
    "Opening hours": "The shop is open from 9 to 18 on weekdays, and until 13 on Saturdays.",
    "Delivery times": "Orders placed before noon leave that day. Assembled goods take 4 more working days.",
    "Gift vouchers": "A voucher is valid for 18 months, and can be spent in parts.",
}
MOST_FOUND = 4


def search(query: str) -> list[str]:
    """Titles, those that share most words first. A word counts double in a title."""
    wanted = _stems(query)
    scores = {
        title: len(wanted & _stems(title)) + len(wanted & _stems(f"{title} {text}"))
        for title, text in ARTICLES.items()
    }
    return sorted(filter(scores.get, scores), key=lambda title: -scores[title])[:MOST_FOUND]


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"\w{4,}", text.lower())}
