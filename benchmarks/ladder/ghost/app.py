"""Ghost's admin over a small food magazine's posts, tags and members."""

import hashlib
import json
import re
import shutil
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar
from urllib.request import ProxyHandler, build_opener

from ...apps.base import PASSWORD, START_SECONDS, App, Release, run
from ...apps.database import Database
from ...content import Snapshot

# Ghost pins its own dependencies, but not theirs.
DEPENDENCIES_AS_OF = "2026-01-09"
# The news feeds, fonts and logos that the admin has the browser fetch. No setting turns them off.
ELSEWHERE = re.compile(
    rb"https://(?=ghost\.org/(changelog\.json|explore/api)"
    rb"|resources\.ghost\.io|static\.ghost\.org|fonts\.bunny\.net)"
)
CONTENT = {
    "post": """select p.id, title as name, type, slug, status, featured, visibility, lexical, feature_image,
        custom_excerpt as excerpt, substr(published_at, 1, 16) as published_at, newsletter_id,
        codeinjection_head, codeinjection_foot, custom_template, canonical_url,
        meta_title, meta_description, og_title, og_description, og_image, twitter_title, twitter_description,
        twitter_image, feature_image_alt, feature_image_caption, email_subject,
        nullif(email_only, 0) as email_only,
        (select json_group_array(name) from (select name from posts_tags join tags t on t.id = tag_id
            where post_id = p.id order by name)) as tags,
        (select group_concat(email) from posts_authors join users u on u.id = author_id
            where post_id = p.id) as authors
        from posts p left join posts_meta m on m.post_id = p.id""",
    "member": """select id, name, email, note, status,
        (select json_group_array(name) from (select name from members_labels join labels l on l.id = label_id
            where member_id = m.id order by name)) as labels,
        (select count(*) from members_newsletters where member_id = m.id) as newsletters
        from members m""",
    "tag": "select * from tags",
    "label": "select id, name, slug from labels",
    # `accessibility` holds the interface's state.
    "user": """select id, name, slug, email, password, status, bio, website, location, profile_image
        from users""",
    "setting": "select id, key as name, value from settings",
}
CONTENT_TABLES = {
    *("posts", "posts_meta", "posts_tags", "posts_authors", "tags", "users", "settings"),
    *("members", "members_labels", "members_newsletters", "labels"),
}
BOOKKEEPING = {
    *("sessions", "brute", "actions", "jobs", "milestones", "post_revisions", "mobiledoc_revisions"),
    *("members_created_events", "members_status_events", "members_subscribe_events"),
    "members_email_change_events",
    "posts_products",  # the editor writes every tier here, whoever may read the post
}


class Ghost(App):
    name = "ghost"
    versions: ClassVar[dict[Release, str]] = {"old": "5.130.6"}
    user = "admin@example.com"
    login_path = "/ghost/api/admin/session"
    session_cookie = "ghost-admin-api-session"

    @property
    def package(self) -> Path:
        return self.installed / "package"

    @property
    def database(self) -> Database:
        return Database(self.data / "db.sqlite3")

    def install(self) -> None:
        if not (built := self.installed / "built").exists():
            self._build()
            built.touch()
        for asset in (self.package / "core/built/admin/assets").rglob("*"):
            if asset.suffix in {".js", ".css"}:
                asset.write_bytes(ELSEWHERE.sub(b"/ghost/assets/absent/", asset.read_bytes()))
        self._seed()

    def _build(self) -> None:
        """Ghost is meant to be unpacked and installed in place, by Yarn."""
        archive = run("npm", "pack", "--silent", f"ghost@{self.version}", cwd=self.installed).strip()
        run("tar", "--extract", "--file", archive, cwd=self.installed)
        (self.package / "yarn.lock").unlink()  # it names Git repositories, for development only
        manifest = json.loads((self.package / "package.json").read_text())
        pins = manifest["resolutions"].items()
        manifest["overrides"] = {name: pin for name, pin in pins if not pin.startswith("file:")}
        manifest["dependencies"] |= manifest.pop("optionalDependencies")  # SQLite's driver is among them
        del manifest["devDependencies"]
        (self.package / "package.json").write_text(json.dumps(manifest))
        options = ["--ignore-scripts", "--no-audit", "--no-fund", "--omit=optional", "--legacy-peer-deps"]
        run("npm", "install", *options, f"--before={DEPENDENCIES_AS_OF}", cwd=self.package)
        # Its binary is not on npm. Unoptimised, it compiles several times faster.
        node = Path(run("node", "--print", "process.execPath").strip())
        build = {"npm_config_build_from_source": "true", "npm_config_nodedir": str(node.parents[1])}
        flags = {"CFLAGS": "-O0", "CXXFLAGS": "-O0 -g0"}
        run("npm", "rebuild", "sqlite3", cwd=self.package, env=build | flags)

    def _seed(self) -> None:
        self.data = self.installed / "seed"
        shutil.rmtree(self.data, ignore_errors=True)
        shutil.copytree(self.package / "content", self.data / "content")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.launch()
        try:
            run(sys.executable, self.site / "seed.py", self.url, self.user, PASSWORD)
        finally:
            self.halt()
        self.database.query("delete from sessions")
        # The API does not take the day on which a member joined.
        self.database.query("update members set created_at = datetime('2025-06-20', (-5 * rowid) || ' days')")

    def environment(self) -> dict[str, str]:
        return {
            "NODE_ENV": "benchmark",  # only in production and development does it check for updates
            "TZ": "UTC",
            "url": self.url,
            "server__host": "127.0.0.1",
            "server__port": str(self.port),
            "server__shutdownTimeout": "1000",
            "paths__contentPath": str(self.data / "content"),
            "database__client": "sqlite3",
            "database__connection__filename": str(self.database.path),
            "logging__level": "warn",
            "privacy__useTinfoil": "true",  # no Gravatar and no pings
            "mail__transport": "stub",
            "sendWelcomeEmail": "false",
            "security__staffDeviceVerification": "false",  # or signing in needs a code from an email
            "imageOptimization__resize": "false",  # it needs sharp
        }

    def command(self) -> Sequence[str | Path]:
        return ["env", f"--chdir={self.package}", "node", "index.js"]

    def launch(self) -> None:
        """Ghost listens at once, and answers 503 until it has booted."""
        super().launch()
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                build_opener(ProxyHandler({})).open(f"{self.url}/ghost/api/admin/site/", timeout=30).close()
                return
            time.sleep(0.2)
        self.halt()
        raise RuntimeError(f"Ghost did not boot:\n{(self.data / 'server.log').read_text()[-2000:]}")

    def prepare(self) -> None:
        shutil.copytree(self.installed / "seed/content", self.data / "content")
        self.database.restore(self.installed / "seed/db.sqlite3")

    def reset(self) -> None:
        seed = Database(self.installed / "seed/db.sqlite3")
        stale = self.database.query(CONTENT["setting"]) != seed.query(CONTENT["setting"])
        logins = self.database.query("select * from sessions")
        self.database.restore(seed.path)
        for login in logins:
            marks = ", ".join("?" * len(login))
            self.database.query(f"insert into sessions values ({marks})", *login.values())
        shutil.rmtree(self.data / "content/images")
        (self.data / "content/images").mkdir()
        if stale:  # the server keeps its settings in memory
            self.halt()
            self.launch()

    def snapshot(self) -> Snapshot:
        records = self.database.records(CONTENT)
        for (kind, _), record in records.items():
            if kind == "post":
                record["tags"] = json.loads(record["tags"])
                record["body"] = _blocks(record.pop("lexical"))
                record["feature_image"] = self._image(record["feature_image"])
            elif kind == "member":
                record["labels"] = json.loads(record["labels"])
                record["note"] = record["note"] or None
            elif kind == "tag":
                del record["updated_at"], record["updated_by"]
        return records | self.database.other_tables(CONTENT_TABLES | BOOKKEEPING)

    def _image(self, address: str | None) -> str | None:
        """An upload goes by its content, since its address holds the month."""
        stored = self.data / (address or "").removeprefix("__GHOST_URL__/")
        return fingerprint(stored) if stored.is_file() else address


def fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:12]


def _blocks(lexical: str | None) -> list[str]:
    """The text of each paragraph. Merely opening a post rewrites its markup."""

    def text(node: dict[str, Any]) -> str:
        if "children" in node:
            return "".join(map(text, node["children"]))
        return node.get("text", f"[{node['type']}]")

    blocks = json.loads(lexical)["root"]["children"] if lexical else []
    return list(filter(None, map(text, blocks)))


APP = Ghost
