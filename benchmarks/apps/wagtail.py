"""Wagtail with a small blog."""

import json
import re
import shutil
import uuid
from typing import Any, ClassVar

from ..content import Snapshot
from .base import Release
from .django import ACCOUNT_TABLES, ACCOUNTS, BOOKKEEPING, Django

REQUIREMENTS = {"old": ["django==3.2.25", "setuptools==75.8.0"], "new": ["django==5.2.20"]}
CONTENT = {
    "page": """select p.id, title as name, slug, live, locked, seo_title, search_description, show_in_menus,
        go_live_at, expire_at, intro, body, has_unpublished_changes as draft,
        (select title from wagtailcore_page up
        where up.path = substr(p.path, 1, length(p.path) - 4)) as parent
        from wagtailcore_page p left join blog_blogpage b on b.page_ptr_id = p.id""",
    "author": "select id, name, email from blog_author",
    "image": "select id, title as name, width, height from wagtailimages_image",
    "document": "select id, title as name, file from wagtaildocs_document",
    "redirect": """select id, old_path as name, redirect_link as link, redirect_page_id as page, is_permanent
        from wagtailredirects_redirect""",
}
REVISIONS = {
    "old": "select page_id as page, content_json as content from wagtailcore_pagerevision order by id",
    "new": "select cast(object_id as int) as page, content from wagtailcore_revision order by id",
}
DRAFT_FIELDS = {"title": "name", "intro": "intro", "body": "body", "seo_title": "seo_title"}
READ_ABOVE = re.compile(r"blog_|wagtailcore_(page|pagerevision|revision)$|wagtail(images|docs|redirects)_")
NOT_CONTENT = re.compile(r"wagtailsearch_|wagtailadmin_|.*(logentry|referenceindex|subscription|userprofile)")


class Wagtail(Django):
    name = "wagtail"
    versions: ClassVar[dict[Release, str]] = {"old": "2.16.3", "new": "7.4.5"}
    name_columns: ClassVar[dict[str, tuple[str, str]]] = {
        "author": ("blog_author", "name"),
        "user": ("auth_user", "username"),
    }

    def install(self) -> None:
        self.install_python(f"wagtail=={self.version}", *REQUIREMENTS[self.release])
        # The blog's migration depends on the release, so it is made beside the installed copy.
        shutil.rmtree(self.installed / "site", ignore_errors=True)
        shutil.copytree(self.site, self.installed / "site")
        self.seed()

    def environment(self) -> dict[str, str]:
        return super().environment() | {"PYTHONPATH": str(self.installed / "site"), "PYTHONSAFEPATH": "1"}

    def reset(self) -> None:
        super().reset()
        shutil.rmtree(self.data / "media", ignore_errors=True)

    def snapshot(self) -> Snapshot:
        database = self.database
        records = database.records(CONTENT | ACCOUNTS)
        revisions = database.query(REVISIONS[self.release])
        for (kind, key), page in records.items():
            if kind == "page":
                _add_revisions(page, [row["content"] for row in revisions if row["page"] == key])
        tables = [row["name"] for row in database.query("select name from sqlite_master")]
        known = {table for table in tables if READ_ABOVE.match(table) or NOT_CONTENT.match(table)}
        return records | database.other_tables(known | ACCOUNT_TABLES | BOOKKEEPING)

    def clone(self, kind: str, name: str, new_name: str) -> None:
        if kind != "page":
            return super().clone(kind, name, new_name)
        database = self.database
        page = database.query("select * from wagtailcore_page where title = ?", name)[0]
        parent = page["path"][:-4]
        sql = "update wagtailcore_page set numchild = numchild + 1 where path = ? returning numchild"
        place = database.query(sql, parent)[0]["numchild"]
        slug = f"{page['slug']}-{place}"
        copy = database.copy_row(
            "wagtailcore_page",
            "id",
            page["id"],
            title=new_name,
            draft_title=new_name,
            slug=slug,
            path=parent + "000" + "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[place],
            url_path=f"/home/{slug}/",
            translation_key=uuid.uuid4().hex,
            latest_revision_created_at="2024-06-01 12:00:00",
            **{column: None for column in page if column.endswith("revision_id")},
        )
        database.copy_row("blog_blogpage", "page_ptr_id", page["id"], page_ptr_id=copy)
        return None

    def rename(self, kind: str, name: str, new_name: str) -> None:
        if kind != "page":
            return super().rename(kind, name, new_name)
        sql = "update wagtailcore_page set title = ?, draft_title = ? where title = ?"
        self.database.query(sql, new_name, new_name, name)
        return None


def _add_revisions(page: dict[str, Any], revisions: list[str]) -> None:
    """Count the page's revisions, and turn `draft` into what the latest one changes."""
    page["body"] = _rich_text(page["body"])
    page["revisions"] = len(revisions)
    latest = json.loads(revisions[-1]) if revisions and page["draft"] else {}
    if latest:
        latest["body"] = _rich_text(latest.get("body"))
    page["draft"] = {
        field: latest[field] for field, ours in DRAFT_FIELDS.items() if latest and latest[field] != page[ours]
    }


def _rich_text(html: str | None) -> str:
    """The editor gives each block a random key, and may leave an empty paragraph."""
    return re.sub(r' data-block-key="\w+"', "", html or "").replace("<p></p>", "")
