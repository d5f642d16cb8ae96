"""The scripted person, who does a task with trusted input and waits to see how it went."""

from collections.abc import Mapping

from playwright.async_api import Locator, Page

from .. import hands
from .fields import Field, Kind
from .task import Flow, Habit, Task


async def perform(task: Task, values: Mapping[str, str], page: Page) -> None:
    view = (page.frame_locator("iframe") if Habit.FRAMED in task.habits else page).locator("body")
    if Habit.CONFIRMS_IN_BROWSER in task.habits:
        page.once("dialog", lambda dialog: dialog.accept())
    if Habit.SEARCH in task.habits:
        await hands.write(view.get_by_role("searchbox"), values[task.key])
        await hands.press(page, "Enter")
    rows = [_row(view, name) for name in task.records(values)]

    match task.flow:
        case Flow.EDIT | Flow.CREATE:
            if Habit.WRITE_ONLY not in task.habits:
                await hands.click(
                    view.locator(".new") if task.flow is Flow.CREATE else rows[0].locator(".name")
                )
            await _fill_in(task, values, view)
            if Habit.AUTOSAVE not in task.habits:
                await hands.click(view.locator(".buttons .primary").last)
        case Flow.ROW:
            await hands.click(rows[0].locator(".primary").last)
        case Flow.SWITCH:
            if await rows[0].get_by_role("switch").is_checked():
                return
            await hands.click(rows[0].get_by_role("switch"))
        case Flow.BULK:
            for row in rows:
                await hands.click(row.get_by_role("checkbox"))
            await hands.click(view.locator(".buttons .primary").last)

    if Habit.CONFIRMS_IN_PAGE in task.habits:
        await hands.click(view.locator(".question .yes"))
    if Habit.NO_MESSAGE in task.habits:
        await hands.pause(1)
        await hands.see(view.locator("main:not(.busy)"))
    else:
        await hands.see(view.locator(".notice"))


def _row(view: Locator, name: str) -> Locator:
    return view.locator("tr, li").filter(has=view.page.get_by_text(name, exact=True)).first


async def _fill_in(task: Task, values: Mapping[str, str], view: Locator) -> None:
    for field in task.entered:
        control = view.locator("form").get_by_label(field.label, exact=True)
        if field.kind is Kind.CHOICE and Habit.POSTBACKS in task.habits:
            async with view.page.expect_navigation():
                await _enter(field, values[field.name], control)
        else:
            await _enter(field, values[field.name], control)
    for name in task.ticks:
        box = view.locator("form").get_by_label(task.by_name[name].label, exact=True)
        if not await box.is_checked():
            await hands.click(box)


async def _enter(field: Field, value: str, control: Locator) -> None:
    if field.kind is Kind.CHOICE:
        await hands.choose(control, value)
    elif field.kind is Kind.FILE:
        await hands.upload(control, value)
    else:
        await hands.write(control, value)
