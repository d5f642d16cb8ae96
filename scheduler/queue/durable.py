"""All that Showonce asks of DBOS: one queue, on which each attempt at a run is a workflow."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from typing import NoReturn

from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, error
from dbos._serialization import DBOSDefaultSerializer
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from ...store.database import Database
from .payload import Payload

APPLICATION, QUEUE, WORKFLOW = "showonce", "runs", "attempt"
VERSION = "1"  # DBOS's own changes with the source, and would strand what was queued before an upgrade
POLL_SECONDS = 0.25
RECORD_SECONDS = 3600  # how long DBOS's record of a finished attempt is kept

TROUBLE = (DBAPIError, error.DBOSException)  # with the database away, or DBOS shutting down
Make = Callable[[str, str], Awaitable[None]]  # an attempt, from a run's id and its token
_make: Make | None = None  # DBOS is one to a process, and so is a worker


class Dispatcher:
    """Hands attempts to workers. Any process may have one; it runs nothing."""

    def __init__(self, database: Database) -> None:
        logging.getLogger("dbos").setLevel(logging.ERROR)
        with database.explaining():
            DBOS.migrate(database.engine.url.render_as_string(hide_password=False))
        self._client = DBOSClient(
            system_database_engine=database.engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            lazy=True,
        )

    def dispatch(self, connection: Connection, payload: Payload, token: str, delay: float = 0) -> None:
        """It happens if and only if the caller's transaction commits."""
        self._client.enqueue_in_transaction(
            connection,
            {
                "workflow_name": WORKFLOW,
                "workflow_id": token,
                "app_version": VERSION,
                "queue_name": QUEUE,
                "queue_partition_key": payload.site or payload.recipe,  # a workflow has no one site
                "priority": 2 if payload.row else 1,  # a long sheet must not hold up a schedule
                **({"delay_seconds": delay} if delay else {}),  # pyright: ignore[reportArgumentType]
            },
            payload.id,
            token,
        )


@asynccontextmanager
async def serving(
    database: Database, worker: str, make: Make, concurrency: int, per_site: int, drain_seconds: int
) -> AsyncIterator[None]:
    """Take attempts from the queue, and run them in this event loop, which owns the browser.

    `worker` must be new: a second launch under one id runs the first one's live work again.
    On the way out it takes no more, and waits for those it has.
    """
    global _make
    assert _make is None, "one worker to a process"
    _make, loop = make, asyncio.get_running_loop()
    # Whatever serializer it is given, DBOS unpickles a row that says it is a pickle, and that runs its code.
    DBOSDefaultSerializer.deserialize = _refuse_pickle
    try:
        DBOS(
            config={
                "name": APPLICATION,
                "system_database_engine": database.engine,
                "executor_id": worker,
                "application_version": VERSION,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "ERROR",
            }
        )
        with database.explaining():
            DBOS.launch()
        await DBOS.register_queue_async(
            QUEUE,
            worker_concurrency=concurrency,
            partition_concurrency=per_site,
            polling_interval_sec=POLL_SECONDS,
            on_conflict="always_update",
        )
        yield
    finally:
        with ThreadPoolExecutor(1) as thread:  # DBOS has made the loop's own pool its, and now ends it
            await loop.run_in_executor(
                thread, lambda: DBOS.destroy(workflow_completion_timeout_sec=drain_seconds)
            )
        loop.set_default_executor(ThreadPoolExecutor())
        del DBOSDefaultSerializer.deserialize
        _make = None


def _refuse_pickle(serialized_data: str) -> NoReturn:
    raise TypeError("Showonce stores no pickles, so somebody else put this one in the database.")


def look_for_work() -> None:
    """Now, rather than at the next poll."""
    with suppress(error.DBOSException):  # the worker has stopped
        DBOS.wake_queue(QUEUE)


def busy_workers() -> set[str]:
    pending = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
    return {workflow.executor_id for workflow in pending if workflow.executor_id}


def recover(workers: Collection[str]) -> None:
    """Put what they had back on the queue. DBOS never does that of itself."""
    DBOS.recover_workflows(list(workers))


def prune() -> None:
    before = datetime.fromtimestamp(time.time() - RECORD_SECONDS, UTC).isoformat()
    while finished := DBOS.list_workflows(
        name=WORKFLOW,
        status=["SUCCESS", "ERROR"],
        end_time=before,
        limit=500,
        load_input=False,
        load_output=False,
    ):
        DBOS.delete_workflows([workflow.workflow_id for workflow in finished])


@DBOS.workflow(name=WORKFLOW, max_recovery_attempts=None)
async def _workflow(run_id: str, token: str) -> None:
    if task := asyncio.current_task():
        task.add_done_callback(lambda _: look_for_work())
    await _step(run_id, token)


@DBOS.step(name="run")
async def _step(run_id: str, token: str) -> None:
    """The whole run, as a page does not survive a crash. DBOS may run it twice; a token is taken once."""
    assert _make
    await _make(run_id, token)
