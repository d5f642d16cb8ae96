"""Sending one run to the workers."""

from ...executor.run import Order
from ...recipes.errors import InputError
from ...scheduler.limits import MOST_TRIES
from ...scheduler.packing import Packer
from ...scheduler.queue import Queue
from ...store.home import Home


def queue_run(home: Home, order: Order, tries: int) -> str:
    parcel = Packer(home, order).pack(order).model_copy(update={"tries": checked_tries(tries)})
    Queue(home).submit([parcel])
    return parcel.id


def checked_tries(tries: int) -> int:
    if not 1 <= tries <= MOST_TRIES:
        raise InputError(f"--tries takes a number from 1 to {MOST_TRIES}.")
    return tries
