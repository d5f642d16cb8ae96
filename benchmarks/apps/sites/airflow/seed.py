"""Fill a migrated database. Airflow's own Python runs this."""

from airflow.models import Connection, Pool, Variable
from airflow.utils.session import create_session
from sample import CONNECTIONS, POOLS, VARIABLES

with create_session() as database:
    for name, (value, description) in VARIABLES.items():
        database.add(Variable(key=name, val=value, description=description))
    for name, (kind, host, port) in CONNECTIONS.items():
        database.add(Connection(conn_id=name, conn_type=kind, host=host, port=port, login="etl"))
    for name, slots in POOLS.items():
        database.add(Pool(pool=name, slots=slots, description="", include_deferred=False))
