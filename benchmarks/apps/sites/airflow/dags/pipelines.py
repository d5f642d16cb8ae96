"""The sample DAGs. Nothing ever runs them, as there is no scheduler."""

from datetime import datetime

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG
from sample import DAGS

for name, (owner, schedule) in DAGS.items():
    with DAG(
        name,
        schedule=schedule,
        start_date=datetime(2026, 1, 1),
        default_args={"owner": owner},
        tags=[name.rpartition("_")[2]],
        is_paused_upon_creation=False,
    ):
        EmptyOperator(task_id="extract") >> EmptyOperator(task_id="load")
