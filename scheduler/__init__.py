"""The queue, schedules and workers. Only `durable.py` and `worker.py` import DBOS, which is slow."""
