"""Create and fill the databases, given the administrator's login. Superset's own Python runs this."""

import json
import os
import sqlite3
import sys
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from flask_migrate import upgrade
from sample import CHARTS, DASHBOARDS, DATA, LAYERS, USERS
from superset.app import create_app

admin_name, password = sys.argv[1:]
shop = Path(os.environ["SUPERSET_HOME"]) / "shop.db"
COUNT = {"metric": "count"}
FORMS = {
    "big_number_total": COUNT,
    "pie": COUNT | {"groupby": ["product"]},
    "table": {"query_mode": "aggregate", "groupby": ["product"], "metrics": ["count"]},
}

with create_app().app_context():
    # The models can be imported only once there is an app.
    from superset import appbuilder, db, security_manager
    from superset.connectors.sqla.models import SqlaTable
    from superset.models.annotations import Annotation, AnnotationLayer
    from superset.models.core import Database
    from superset.models.dashboard import Dashboard
    from superset.models.slice import Slice

    upgrade()
    appbuilder.add_permissions(update_perms=True)
    security_manager.sync_role_definitions()
    role = security_manager.find_role
    admin = security_manager.add_user(
        admin_name, "Ada", "Admin", "admin@example.com", role("Admin"), password
    )
    for name, (first, last) in USERS.items():
        security_manager.add_user(name, first, last, f"{name}@example.com", role("Alpha"), password)

    with closing(sqlite3.connect(shop)) as connection, connection:
        for name, rows in DATA.items():
            connection.execute(f"create table {name} (region text, product text, units integer)")
            connection.executemany(f"insert into {name} values (?, ?, ?)", rows)
    database = Database(database_name="Shop", sqlalchemy_uri=f"sqlite:///{shop}")
    datasets = {name: SqlaTable(table_name=name, schema="main", database=database) for name in DATA}
    db.session.add_all(datasets.values())
    db.session.commit()
    for dataset in datasets.values():
        dataset.fetch_metadata()

    def changed(age: int) -> datetime:
        """Lists show the latest change first, so this fixes their order."""
        return datetime(2026, 3, 1) - timedelta(days=age)

    for age, (name, (kind, table)) in enumerate(CHARTS.items()):
        region = {"subject": "region", "operator": "==", "comparator": name.split()[0]}
        filters = [region | {"clause": "WHERE", "expressionType": "SIMPLE"}]
        chart = Slice(slice_name=name, viz_type=kind, owners=[admin], changed_on=changed(age))
        chart.datasource_type, chart.datasource_id = "table", datasets[table].id
        chart.params = json.dumps(FORMS[kind] | {"viz_type": kind, "adhoc_filters": filters})
        db.session.add(chart)
    for age, name in enumerate(DASHBOARDS):
        db.session.add(
            Dashboard(dashboard_title=name, owners=[admin], published=False, changed_on=changed(age))
        )
    for name, notes in LAYERS.items():
        layer = AnnotationLayer(name=name, descr=f"{name} to mark on charts")
        for age, (title, text) in enumerate(notes):
            days = {"start_dttm": changed(age + 1), "end_dttm": changed(age)}
            db.session.add(Annotation(layer=layer, short_descr=title, long_descr=text, **days))
    db.session.commit()
