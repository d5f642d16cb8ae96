"""How a person does each task, with mouse and keyboard. Arguments are the values in the task's sentence."""

import re
from collections.abc import Awaitable, Callable
from datetime import datetime

from playwright.async_api import Locator, Page

Demonstration = Callable[..., Awaitable[None]]
AIM_MILLISECONDS = 200  # some icons vanish while their hover picture loads
GLANCE_MILLISECONDS = 500  # also outlasts jQuery UI's animations


def _exactly(page: Page, selector: str, text: str) -> Locator:
    return page.locator(selector).filter(has_text=re.compile(f"^{re.escape(text)}$"))


async def _click(locator: Locator) -> None:
    await locator.first.hover()
    await locator.page.wait_for_timeout(AIM_MILLISECONDS)
    await locator.first.click()
    await locator.page.wait_for_timeout(GLANCE_MILLISECONDS)


async def _type(box: Locator, text: str) -> None:
    await box.click()
    await box.page.keyboard.type(text, delay=30)


async def _submit(page: Page) -> None:
    await _click(page.locator("#area button").last)


def clicks(*selectors: str) -> Demonstration:
    async def demonstrate(page: Page) -> None:
        for selector in selectors:
            await _click(page.locator(selector))

    return demonstrate


def clicks_named(selector: str, prefix: str = "") -> Demonstration:
    async def demonstrate(page: Page, name: str) -> None:
        await _click(_exactly(page, selector, prefix + name))

    return demonstrate


def finds_link_under(headers: str) -> Demonstration:
    async def demonstrate(page: Page, name: str) -> None:
        link = _exactly(page, ".alink", name).filter(visible=True)
        for header in await page.locator(headers).all():
            if await link.count():
                break
            if await header.get_attribute("aria-selected") != "true":
                await _click(header)
        await _click(link)

    return demonstrate


def enters(convert: Callable[[str], str] = str) -> Demonstration:
    async def demonstrate(page: Page, text: str) -> None:
        for box in await page.locator("#area input").all():
            await _type(box, convert(text))
        await _submit(page)

    return demonstrate


async def enter_by_segment(page: Page, text: str) -> None:
    await page.click("#tt", position={"x": 8, "y": 8})
    await page.keyboard.type("".join(part.zfill(2) for part in re.findall(r"\w+", text)), delay=30)
    await _submit(page)


async def tick(page: Page, names: str) -> None:
    for name in names.split(", "):
        await _click(_exactly(page, "label", name).locator("input"))
    await _submit(page)


async def choose(page: Page, name: str) -> None:
    await _click(page.locator("select"))
    await page.keyboard.type(name, delay=30)
    await page.keyboard.press("Enter")
    await _submit(page)


async def choose_several(page: Page, names: str) -> None:
    for name in names.split(", "):
        await _exactly(page, "option", name).click(modifiers=["ControlOrMeta"])
    await _submit(page)


async def choose_and_answer(page: Page, choice: str, answer: str) -> None:
    await _click(page.locator(".selectric"))
    await _click(_exactly(page, ".selectric-items li", choice))
    await _click(_exactly(page, "button", answer))


async def log_in(page: Page, username: str, password: str) -> None:
    for box, text in [(page.locator("#username"), username), (page.locator("#password"), password)]:
        await box.click()
        if await page.locator("#popup").count():
            await _click(page.locator("#popup-cancel"))
            await box.click()
        await page.keyboard.type(text, delay=30)
    await _click(page.locator("#subbtn"))


async def search_movies(page: Page, genre: str, director: str, year: str) -> None:
    for label, text in [("Genre", genre), ("Director", director), ("Year|Date", year)]:
        row = page.locator("#area :is(p, tr, .row, .field, .ui-entry)").filter(has_text=re.compile(label))
        await _type(row.locator("input"), text)
    await _click(page.locator("#area :is(button, .final, .ui-submit)"))


def _email(page: Page, sender: str) -> Locator:
    return page.locator("#main .email-thread").filter(has=_exactly(page, ".email-sender", sender))


def marks_email(icon: str) -> Demonstration:
    async def demonstrate(page: Page, sender: str) -> None:
        await _click(_email(page, sender).locator(icon))

    return demonstrate


def sends_email(action: str, box: str) -> Demonstration:
    async def demonstrate(page: Page, sender: str, text: str) -> None:
        await _click(_email(page, sender).locator(".email-sender"))
        await _click(page.locator(f".email-{action}"))
        await _type(page.locator(box), text)
        await _click(page.locator(f"#send-{action}"))

    return demonstrate


async def act_on_post(page: Page, user: str, action: str) -> None:
    post = page.locator(".media").filter(has=_exactly(page, ".username", user)).first
    if action in ("Reply", "Retweet", "Like"):
        await _click(post.locator(f".{action.lower()}"))
    else:
        await _click(post.locator(".more"))
        await _click(post.locator("li", has_text=action))


async def pick_date(page: Page, date: str) -> None:
    day = datetime.strptime(date, "%m/%d/%Y")
    await _click(page.locator("#datepicker"))
    for _ in range(12 - day.month):  # the calendar opens on its last month, December
        await _click(page.locator(".ui-datepicker-prev"))
    await _click(_exactly(page, ".ui-datepicker-calendar a", str(day.day)))
    await _submit(page)


async def spin(page: Page, number: str) -> None:
    arrow = page.locator(".ui-spinner-up" if int(number) > 0 else ".ui-spinner-down")
    for _ in range(abs(int(number))):
        await _click(arrow)
    await _submit(page)


async def slide(page: Page, **numbers: str) -> None:
    await _drag_handles(page, list(numbers.values()))
    await _submit(page)


async def _drag_handles(page: Page, numbers: list[str]) -> None:
    """Drag each handle along its track, watching the number beside it."""
    for index, number in enumerate(numbers):
        track, shown = page.locator(".ui-slider").nth(index), page.locator("[id^=val]").nth(index)
        await track.locator(".ui-slider-handle").hover()
        await page.mouse.down()
        box = await track.bounding_box()
        assert box is not None
        upright = box["height"] > box["width"]
        for offset in range(-8, round(max(box["height"], box["width"])) + 8):
            x, y = (box["width"] / 2, offset) if upright else (offset, box["height"] / 2)
            await page.mouse.move(box["x"] + x, box["y"] + y)
            if await shown.inner_text() == number:
                break
        await page.mouse.up()


async def complete(page: Page, start: str, end: str = "") -> None:
    await _type(page.locator("#tags"), start)
    await _click(page.locator(".ui-menu-item").filter(has_text=re.compile(f"{re.escape(end)}$")))
    await _submit(page)


async def click_colour(page: Page, colour: str) -> None:
    await _click(page.locator(f"#area [data-color={colour}]"))


async def find_in_tree(page: Page, name: str) -> None:
    item = _exactly(page, "#tree span", name).first
    while not await item.is_visible():
        await _click(page.locator(".expandable-hitarea").filter(visible=True))
    await _click(item)


def finds_contact(detail: str) -> Demonstration:
    async def demonstrate(page: Page, name: str) -> None:
        while not await _exactly(page, ".name", name).count():
            await _click(page.locator(".next a"))
        await _click(page.locator(f"a.{detail}"))

    return demonstrate


def _nth(page: Page, selector: str, place: str) -> Locator:
    return page.locator(f"#area {selector}").nth(int(place) - 1)


async def act_on_posts(page: Page, action: str, user: str) -> None:
    for post in await page.locator(".media").filter(has=_exactly(page, ".username", user)).all():
        await _click(post.locator(f".{action.lower()}"))
    await _submit(page)


async def focus_box(page: Page, place: str) -> None:
    await _click(_nth(page, "input", place))


async def slide_and_tick(page: Page, number: str, place: str) -> None:
    await _drag_handles(page, [number])
    await _click(_nth(page, "input", place))
    await _submit(page)


async def choose_and_enter(page: Page, radio: str, text: str, box: str) -> None:
    await _click(_nth(page, "[type=radio]", radio))
    await _type(_nth(page, "[type=text]", box), text)
    await _submit(page)


async def search_and_open(page: Page, text: str, place: str) -> None:
    await _type(page.locator("#search-text"), text)
    await _click(page.locator("#search"))
    turns, index = divmod(int(place) - 1, 3)
    for _ in range(turns):
        await _click(page.locator(".next a"))
    await _click(page.locator(".search-title").nth(index))


async def copy_and_paste(page: Page, place: str = "1") -> None:
    await _click(_nth(page, "textarea", place))
    await page.keyboard.press("ControlOrMeta+a")
    await page.keyboard.press("ControlOrMeta+c")
    await _click(page.locator("#answer-input"))
    await page.keyboard.press("ControlOrMeta+v")
    await _submit(page)


async def read_and_enter(page: Page, label: str = "") -> None:
    value = _exactly(page, "td", label).locator("+ td") if label else page.locator("#captcha")
    await (value if label else value.locator("span").first).click(modifiers=["Alt"])
    await _type(page.locator("#tt"), await value.inner_text())
    await _submit(page)
