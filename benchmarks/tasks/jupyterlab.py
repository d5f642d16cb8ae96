"""Tasks in JupyterLab."""

from pathlib import Path

from playwright.async_api import Locator, Page

from ..apps.base import PASSWORD
from ..apps.jupyterlab import FILES
from ..content import added, deleted, edited
from ..hands import click, double_click, keys, pause, press, see, upload, write
from .samples import text_file
from .task import TaskList, Values

FILE = ("file", "file")
RESULTS = {"6 * 7": "42", "2 ** 10": "1024", "100 - 1": "99", "17 % 5": "2"}


async def sign_in(page: Page) -> None:
    await write(page.get_by_role("textbox", name="Password:"), PASSWORD)
    await click(page.get_by_role("button", name="Log in"))
    await page.locator(".jp-Launcher").wait_for(timeout=30_000)
    await page.locator("#jupyterlab-splash").wait_for(state="detached", timeout=30_000)


def listed(page: Page, name: str) -> Locator:
    return page.locator("#filebrowser").get_by_text(name)


async def file_menu(page: Page, name: str, item: str) -> None:
    await click(listed(page, name), button="right")
    await click(page.locator(".lm-Menu").get_by_text(item, exact=True))


async def save(page: Page) -> None:
    await press(page, "ControlOrMeta+s")
    await see(page.get_by_text("Saving completed"))


task = TaskList("jupyterlab", "/lab", sign_in)


@task(
    "Rename {file} to {name}",
    [
        ("todo.txt", "done.txt"),
        ("budget.txt", "budget 2027.txt"),
        ("meeting-notes.txt", "minutes.md"),
        ("sales.csv", "q1.csv"),
    ],
    lambda v: [deleted("file", v["file"]), added("file", v["name"], text=FILES[v["file"]])],
    commit="PATCH /api/contents/",
    record=FILE,
)
async def rename_file(page: Page, v: Values) -> None:
    await file_menu(page, v["file"], "Rename")
    await press(page, "ControlOrMeta+a")
    await keys(page, v["name"])
    await press(page, "Enter")
    await see(listed(page, v["name"]))


@task(
    "Add the line {line} to {file}",
    [
        ("Call the supplier", "todo.txt"),
        ("Rent: 1,200", "budget.txt"),
        ("Next meeting in May", "meeting-notes.txt"),
        ("A loyalty card?", "ideas.txt"),
    ],
    lambda v: [edited("file", v["file"], text=FILES[v["file"]] + v["line"])],
    commit="PUT /api/contents/",
    record=FILE,
)
async def append_line(page: Page, v: Values) -> None:
    await double_click(listed(page, v["file"]))
    await click(page.get_by_text("Notes on"))
    await press(page, "ControlOrMeta+End")
    await keys(page, v["line"])
    await save(page)


@task(
    "Run {code} in {notebook} and save it",
    list(zip(RESULTS, ["analysis.ipynb", "forecast.ipynb", "scratch.ipynb", "totals.ipynb"], strict=True)),
    lambda v: [edited("file", v["notebook"], cells=[v["code"]], outputs=[RESULTS[v["code"]]])],
    commit="PUT /api/contents/",
    record=("notebook", "file"),
)
async def run_cell(page: Page, v: Values) -> None:
    await double_click(listed(page, v["notebook"]))
    await page.get_by_text("| Idle").wait_for(timeout=30_000)
    await click(page.locator(".CodeMirror-line"))
    await keys(page, v["code"])
    await press(page, "Shift+Enter")
    await page.locator(".jp-OutputArea-output").wait_for(timeout=30_000)
    await save(page)


@task(
    "Make a folder called {name}",
    ["invoices", "2027 plans", "drafts.old", "données"],
    lambda v: [added("folder", v["name"])],
    commit="PATCH /api/contents/",
    on_the_way=lambda _: [added("folder", "Untitled Folder")],
)
async def new_folder(page: Page, v: Values) -> None:
    await click(page.get_by_role("button", name="New Folder"))
    await page.locator(".jp-DirListing-editor").wait_for()
    await pause()
    await keys(page, v["name"])
    await press(page, "Enter")
    await see(listed(page, v["name"]))


@task(
    "Delete the file {file}",
    ["ideas.txt", "todo.txt", "sales.csv", "scratch.ipynb"],
    lambda v: [deleted("file", v["file"])],
    commit="DELETE /api/contents/",
    record=FILE,
)
async def delete_file(page: Page, v: Values) -> None:
    await file_menu(page, v["file"], "Delete")
    await click(page.get_by_role("button", name="Delete"))
    await pause(1)


@task(
    "Move {file} into {folder}",
    [
        ("budget.txt", "archive"),
        ("sales.csv", "reports"),
        ("todo.txt", "shared"),
        ("meeting-notes.txt", "archive"),
    ],
    lambda v: [
        deleted("file", v["file"]),
        added("file", f"{v['folder']}/{v['file']}", text=FILES[v["file"]]),
    ],
    commit="PATCH /api/contents/",
    record=FILE,
)
async def move_file(page: Page, v: Values) -> None:
    await file_menu(page, v["file"], "Cut")
    await double_click(listed(page, v["folder"]))
    await listed(page, v["file"]).wait_for(state="detached")
    await click(page.locator(".jp-DirListing-content"), button="right")
    await click(page.locator(".lm-Menu").get_by_text("Paste", exact=True))
    await see(listed(page, v["file"]))


@task(
    "Upload {file}",
    [text_file(name) for name in ["prices.txt", "terms.txt", "stock.csv", "rota.txt"]],
    lambda v: [added("file", Path(v["file"]).name, text=Path(v["file"]).read_text())],
    commit="PUT /api/contents/",
)
async def upload_file(page: Page, v: Values) -> None:
    await upload(page.get_by_role("button", name="Upload Files"), v["file"])
    await see(listed(page, Path(v["file"]).name))
