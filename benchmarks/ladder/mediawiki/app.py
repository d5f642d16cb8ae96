"""MediaWiki from Debian on SQLite, as a company's wiki."""

import json
import shutil
from typing import ClassVar

from ...apps.base import PASSWORD, SITES, USER, Release
from ...apps.database import Database
from ...content import Snapshot
from .. import debian
from ..php import PhpApp

SEED = json.loads((SITES / "mediawiki/content.json").read_text(encoding="utf-8"))


def _title(table: str) -> str:
    """SQL for a page's full name."""
    space = f"{table}_namespace"
    prefix = (
        f"case {space} when 0 then '' when 1 then 'トーク:' when 6 then 'ファイル:' else {space} || ':' end"
    )
    return f"{prefix} || replace({table}_title, '_', ' ')"


# Tables of links, categories and the search index follow from the pages' text.
CONTENT = {
    "page": f"""select page_id as id, {_title("page")} as name, cast(old_text as text) as text,
        (select count(*) from revision where rev_page = page_id) as revisions
        from page join slots on slot_revision_id = page_latest join content on content_id = slot_content_id
        join text on old_id = cast(substr(content_address, 4) as integer)""",
    "protection": f"""select pr_id as id, {_title("page")} as name, pr_type, pr_level
        from page_restrictions join page on page_id = pr_page""",
    "reserved": f"select {_title('pt')} as id, {_title('pt')} as name from protected_titles",
    # A page's talk page is always watched with it.
    "watch": f"select wl_id as id, {_title('wl')} as name from watchlist where wl_namespace % 2 = 0",
    "file": "select img_name as id, cast(img_name as text) as name, img_width as width from image",
    "summary": """select rev_id as id, cast(comment_text as text) as name from revision
        join revision_comment_temp on revcomment_rev = rev_id
        join comment on comment_id = revcomment_comment_id where comment_text != '初版'""",
    "deletion": """select log_id as id, cast(comment_text as text) as name from logging
        join comment on comment_id = log_comment_id where log_type = 'delete'""",
    "user": "select user_id as id, user_name as name, user_real_name, user_email from user",
    "group": "select ug_user || ug_group as id, ug_group as name from user_groups",
    "block": "select ipb_id as id, ipb_address as name from ipblocks",
}


class MediaWiki(PhpApp):
    name = "mediawiki"
    versions: ClassVar[dict[Release, str]] = {"old": "1.39"}
    login_path = "/index.php"
    session_cookie = "wiki_session"
    public = "usr/share/mediawiki"

    @property
    def database(self) -> Database:
        return Database(self.data / "wiki.sqlite")

    def install(self) -> None:
        debian.install("php-cli", "php-sqlite3", "php-mbstring", "php-xml", "php-intl", "php-gd")
        debian.unpack(self.root, self.version, "mediawiki", "mediawiki-classes")
        program, seed = self.root / self.public, self.installed / "seed"
        shutil.rmtree(seed, ignore_errors=True)
        seed.mkdir()
        for folder in ("/var/cache/mediawiki", "/var/log/mediawiki"):
            debian.replace(program / "includes/PlatformSettings.php", folder, str(seed))
        database = ["--dbtype=sqlite", "--dbname=wiki", f"--dbpath={seed}", f"--confpath={seed}"]
        scripts = program / "maintenance"
        self.php(
            scripts / "install.php", *database, "--lang=ja", f"--pass={PASSWORD}", "wiki", USER, data=seed
        )
        shutil.copy(self.site / "LocalSettings.php", self.root / "etc/mediawiki")
        for name in ("seed.php", "content.json"):
            shutil.copy(self.site / name, scripts)
        for script in ("seed.php", "runJobs.php"):
            self.php(scripts / script, data=seed)

    def prepare(self) -> None:
        shutil.copytree(self.installed / "seed/cache", self.data / "cache")  # the translations, compiled
        Database(self.data / "wikicache.sqlite").restore(self.installed / "seed/wikicache.sqlite")
        self.reset()

    def reset(self) -> None:
        self.database.restore(self.installed / "seed/wiki.sqlite")
        shutil.rmtree(self.data / "images", ignore_errors=True)
        (self.data / "images").mkdir(exist_ok=True)

    def snapshot(self) -> Snapshot:
        return self.database.records(CONTENT)


APP = MediaWiki
