"""Tasks in MediaWiki."""

from pathlib import Path
from urllib.parse import quote

from playwright.async_api import Locator, Page

from ...apps.base import PASSWORD, USER
from ...content import Change, added, deleted, edited
from ...hands import click, hover, keys, mistype, press, read, see, stray_click, upload, write
from ...outputs import file_with, table, value
from ...tasks.samples import picture
from ...tasks.task import TaskList, Values
from ..words import items
from .app import SEED

POSTED = "POST /index.php"
WIDTHS = {"Floor-plan.png": 120, "座席表.png": 140, "Logo2027.jpg": 160}


async def sign_in(page: Page) -> None:
    await write(page.get_by_role("textbox", name="利用者名"), USER)
    await write(page.get_by_label("パスワード", exact=True), PASSWORD)
    await click(page.get_by_role("button", name="ログイン"))


def heading(page: Page) -> Locator:
    return page.locator("#firstHeading")


async def search(page: Page, title: str) -> None:
    """The search box leads straight to a page that has the title."""
    await write(page.locator("#searchInput"), title)
    await press(page, "Enter")


async def open_page(page: Page, title: str) -> None:
    await search(page, title)
    await see(heading(page).filter(has_text=title))


async def follow(page: Page, link: str) -> None:
    await click(page.locator("#mw-content-text").get_by_role("link", name=link, exact=True).first)


async def open_tab(page: Page, name: str) -> None:
    await click(page.locator("#mw-head").get_by_role("link", name=name))


async def more(page: Page, action: str) -> None:
    await hover(page.locator("#p-cactions"))
    await click(page.locator("#p-cactions").get_by_role("link", name=action))


async def save(page: Page, text: str) -> None:
    await click(page.locator("#wpSave"))
    await see(page.locator(".mw-parser-output").get_by_text(text))


# With `returnto`, someone who is signed in goes straight on to the main page.
task = TaskList("mediawiki", f"/index.php?title=Special:UserLogin&returnto={quote('メインページ')}", sign_in)


@task(
    "「{title}」というページを作り、本文に「{text}」と書く",
    [
        ("駐車場の利用", "来客用の区画は三台分あります。"),
        ("Wi-Fiの使い方", "来客には「ゲスト」を案内します。"),
        ("忘年会 2027", "会費は4,500円（税込）です。"),
    ],
    lambda v: [added("page", v["title"], text=v["text"], revisions=1), added("summary", ...)],
    commit=POSTED,
)
async def create_page(page: Page, v: Values) -> None:
    await search(page, v["title"])
    await click(page.locator(".mw-search-createlink").get_by_role("link", name=v["title"]))
    await mistype(page.locator("#wpTextbox1"), v["text"])
    await save(page, v["text"])


@task(
    "「{title}」の末尾に「{text}」と書き足し、要約を「{summary}」として保存する",
    [
        ("休暇の申請", "半日単位でも取得できます。", "半休について追記"),
        ("VPNの設定", "不明点は help@example.com まで。", "問い合わせ先"),
        ("防災マニュアル", "訓練は毎年9月1日に行います。", "訓練の日程を追加"),
    ],
    lambda v: [
        edited("page", v["title"], text=f"{SEED['guides'][v['title']]}\n{v['text']}", revisions=2),
        added("summary", v["summary"]),
    ],
    commit=POSTED,
)
async def add_to_page(page: Page, v: Values) -> None:
    await open_page(page, v["title"])
    await open_tab(page, "編集")
    await click(page.locator("#wpTextbox1"))  # below the text, so the caret is on the empty last line
    await keys(page, v["text"])
    await mistype(page.locator("#wpSummary"), v["summary"])
    await save(page, v["text"])


@task(
    "「{title}」の議論ページに、題名「{subject}」で「{text}」と投稿する",
    [
        ("出張規程", "宿泊費の上限", "上限額も載せませんか。"),
        ("在宅勤務ガイド", "通信費について", "手当は出ますか？"),
        ("名刺の発注", "英語表記", "Sales & Marketing でよいでしょうか。"),
    ],
    lambda v: [
        added("page", f"トーク:{v['title']}", text=f"== {v['subject']} ==\n\n{v['text']}", revisions=1),
        added("summary", ...),
    ],
    commit=POSTED,
)
async def start_topic(page: Page, v: Values) -> None:
    await follow(page, v["title"])
    await open_tab(page, "議論")
    await open_tab(page, "話題")
    await write(page.get_by_role("textbox", name="題名"), v["subject"])
    await write(page.locator("#wpTextbox1"), v["text"])
    await save(page, v["text"])


@task(
    "「{title}」のページ名を「{new_title}」に変える",
    [
        ("よくある質問", "質問と回答"),
        ("会議室の予約", "会議室・応接室の予約"),
        ("第208回定例会", "臨時会 2026年秋"),
    ],
    lambda v: [
        edited("page", v["title"], name=v["new_title"], revisions=2),
        added("page", v["title"], text=f"#転送 [[{v['new_title']}]]", revisions=1),
        *[added("summary", ...)] * 2,
    ],
    commit=POSTED,
)
async def move_page(page: Page, v: Values) -> None:
    await open_page(page, v["title"])
    await stray_click(heading(page))
    await more(page, "移動")
    await write(page.locator("input[name=wpNewTitleMain]"), v["new_title"])
    await click(page.get_by_role("button", name="ページを移動"))
    await see(page.get_by_text("移動に成功"))


@task(
    "議事録の「{title}」を、理由を「{reason}」として削除する",
    [
        ("第012回定例会", "重複のため"),
        ("第147回定例会", "会議が中止になった"),
        ("第211回定例会", "誤って作成"),
    ],
    lambda v: [deleted("page", v["title"]), added("deletion", v["reason"])],
    commit=POSTED,
)
async def delete_minutes(page: Page, v: Values) -> None:
    await follow(page, "議事録")
    await see(page.locator("#mw-pages"))
    if not await page.get_by_role("link", name=v["title"]).count():
        await follow(page, "次のページ")
    await follow(page, v["title"])
    await more(page, "削除")
    await write(page.locator("input[name=wpReason]"), v["reason"])
    await click(page.get_by_role("button", name="ページを削除"))
    await see(page.get_by_text("削除されました"))


@task(
    "{titles}をウォッチリストに追加する",
    [
        "出張規程、経理部、東京本社",
        "休暇の申請、VPNの設定",
        "総務部、防災マニュアル、第203回定例会、札幌営業所",
    ],
    lambda v: [added("watch", title) for title in items(v["titles"])],
    commit="POST /api.php",
)
async def watch_pages(page: Page, v: Values) -> None:
    for title in items(v["titles"]):
        await open_page(page, title)
        await click(page.locator("#ca-watch a"))
        await see(page.get_by_text("ウォッチリストに追加しました"))


def uploaded(v: Values) -> list[Change]:
    name = Path(v["file"]).name
    return [
        added("file", name, width=WIDTHS[name]),
        added("page", f"ファイル:{name}", text=f"== 概要 ==\n{v['description']}", revisions=1),
        added("summary", v["description"]),
    ]


@task(
    "{file}を、概要を「{description}」としてアップロードする",
    [
        (picture(name, width), description)
        for (name, width), description in zip(
            WIDTHS.items(), ["本社3階の見取り図", "4月からの座席表", "新しいロゴ（案）"], strict=True
        )
    ],
    uploaded,
    commit=POSTED,
)
async def upload_picture(page: Page, v: Values) -> None:
    await click(page.locator("#t-upload a"))
    await upload(page.locator("#wpUploadFile"), v["file"])
    await write(page.locator("#wpUploadDescription"), v["description"])
    await click(page.get_by_role("button", name="ファイルをアップロード"))
    await see(page.get_by_role("heading", name="ファイルの履歴"))


@task(
    "{department}の内線番号を調べる",
    ["経理部", "情報システム部", "営業部"],
    gives=lambda v: value(SEED["departments"][v["department"]]["内線番号"]),
)
async def read_extension(page: Page, v: Values) -> None:
    await open_page(page, v["department"])
    await read(page.get_by_role("row", name="内線番号").locator("td"))


@task(
    "{office}の備品の一覧を取得する",
    ["東京本社", "大阪支店", "札幌営業所"],
    gives=lambda v: table(SEED["offices"][v["office"]]),
)
async def list_equipment(page: Page, v: Values) -> None:
    await stray_click(page.get_by_text("社内ウィキへようこそ"))
    await follow(page, v["office"])
    await read(page.locator(".wikitable td").first, whole_list=True)


@task(
    "「{title}」をXMLファイルに書き出す",
    ["経費精算の手順", "新入社員の手引き", "VPNの設定"],
    gives=lambda v: file_with(SEED["guides"][v["title"]]),
)
async def export_page(page: Page, v: Values) -> None:
    await click(page.locator("#t-specialpages a"))
    await follow(page, "ページの書き出し")
    await write(page.locator("textarea[name=pages]"), v["title"])
    async with page.expect_download():
        await click(page.get_by_role("button", name="書き出し"))
