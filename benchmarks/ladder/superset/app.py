"""Superset over a small shop's orders."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from ...apps.base import PASSWORD, USER, App, Release, run
from ...apps.database import Database
from ...content import Snapshot

# Superset leaves some dependencies open, and later ones break it.
DEPENDENCIES_AS_OF = "2026-03-20"
OWNERS = """(select group_concat(name, ', ') from (select first_name || ' ' || last_name as name
    from {0}_user o join ab_user u on u.id = o.user_id where o.{0}_id = x.id order by 1)) as owners"""
CONTENT = {
    # Saving a dashboard's properties spells out its default metadata, so only the filters in it count.
    "dashboard": f"""select id, dashboard_title as name, published, nullif(slug, '') as slug,
        nullif(css, '') as css, nullif(certified_by, '') as certified_by, description, theme_id,
        position_json, nullif(certification_details, '') as certification_details,
        {OWNERS.format("dashboard")},
        nullif(json_extract(nullif(json_metadata, ''), '$.color_scheme'), '') as color_scheme,
        nullif(json_extract(nullif(json_metadata, ''), '$.native_filter_configuration'), '[]') as filters
        from dashboards x""",
    # Merely opening a chart stores its query context, so that is left out.
    "chart": f"""select id, slice_name as name, description, viz_type, datasource_id, params, cache_timeout,
        certified_by, certification_details, {OWNERS.format("slice")} from slices x""",
    # Importing a dashboard with no charts leaves a row here that refers to nothing.
    "placing": """select p.id, slice_name as name, dashboard_id from dashboard_slices p
        join slices s on s.id = p.slice_id""",
    "layer": "select id, name, descr as description from annotation_layer",
    "annotation": """select a.id, short_descr as name, l.name as layer, long_descr as description,
        substr(start_dttm, 1, 16) as start, substr(end_dttm, 1, 16) as end, json_metadata
        from annotation a left join annotation_layer l on l.id = a.layer_id""",
    "user": """select id, username as name, first_name, last_name, email, active, password,
        (select group_concat(r.name) from ab_user_role m join ab_role r on r.id = m.role_id
        where m.user_id = u.id) as roles from ab_user u""",
    "template": "select id, template_name as name, css from css_templates",
    # Tags of other types are Superset's own notes of owners and favourites.
    "tag": "select id, name, description from tag where type = 'custom'",
    "tagging": """select o.id, t.name, coalesce(d.dashboard_title, s.slice_name, o.object_id) as target
        from tagged_object o join tag t on t.id = o.tag_id and t.type = 'custom'
        left join dashboards d on o.object_type = 'dashboard' and d.id = o.object_id
        left join slices s on o.object_type = 'chart' and s.id = o.object_id""",
    "favorite": """select f.id, coalesce(d.dashboard_title, s.slice_name) as name from favstar f
        left join dashboards d on lower(class_name) = 'dashboard' and d.id = obj_id
        left join slices s on lower(class_name) = 'slice' and s.id = obj_id""",
    "theme": "select id, theme_name as name, json_data, is_system_default, is_system_dark from themes",
}
CONTENT_TABLES = {
    *("dashboards", "dashboard_user", "slices", "slice_user", "annotation_layer", "ab_user", "ab_user_role"),
    *("css_templates", "tag", "tagged_object", "favstar", "themes", "annotation", "dashboard_slices"),
}
BOOKKEEPING = {"logs", "key_value", "keyvalue", "cache_keys", "query", "tab_state", "table_schema"}


class Superset(App):
    name = "superset"
    versions: ClassVar[dict[Release, str]] = {"old": "6.0.0"}
    login_path = "/login/"
    session_cookie = "session"

    @property
    def database(self) -> Database:
        return Database(self.data / "superset.db")

    def install(self) -> None:
        self.install_python(f"apache-superset=={self.version}", f"--exclude-newer={DEPENDENCIES_AS_OF}")
        home = self.installed / "seed"
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir()
        run(self.python, self.site / "seed.py", USER, PASSWORD, cwd=home, env=self._settings(home))

    def _settings(self, home: Path) -> dict[str, str]:
        return {"SUPERSET_HOME": str(home), "SUPERSET_CONFIG_PATH": str(self.site / "settings.py")}

    def environment(self) -> dict[str, str]:
        return self._settings(self.data)

    def command(self) -> Sequence[str | Path]:
        # Flask's own server is one process, and listens only once the app is loaded.
        address = ["--host", "127.0.0.1", "--port", str(self.port)]
        return [self.python, "-m", "flask", "--app", "superset.app:create_app()", "run", *address]

    def reset(self) -> None:
        self.database.restore(self.installed / "seed/superset.db")

    def snapshot(self) -> Snapshot:
        return self.database.records(CONTENT) | self.database.other_tables(CONTENT_TABLES | BOOKKEEPING)


APP = Superset
