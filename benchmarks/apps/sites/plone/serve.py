"""Serve the seeded site: serve.py SEED_FOLDER PORT CONTROL_PORT.

The seed is only read. Changes lie in a layer over it, and a reset writes the seed's objects back.
The control port is for the judge, so that no page can reach /snapshot or /reset.
"""

import json
import sys
import threading
from pathlib import Path
from wsgiref.simple_server import make_server

import instance
import transaction
import waitress
import Zope2
from stored import records
from ZODB.Connection import TransactionMetaData
from ZODB.POSException import POSKeyError
from ZODB.utils import get_pickle_metadata, load_current, p64, u64

SEED, PORT, CONTROL_PORT = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
one_at_a_time = threading.Lock()
zope = instance.start(f"<demostorage>\n{instance.file_storage(SEED, 'read-only true')}\n</demostorage>")
storage = Zope2.DB.storage
clean_at = storage.lastTransaction()


def reset():
    global clean_at
    since = p64(u64(clean_at) + 1)
    touched = {record.oid for commit in storage.changes.iterator(since) for record in commit}
    # A connection's own view of the storage tells all other connections what to forget.
    with Zope2.DB.transaction() as connection:
        writer, commit = connection._storage, TransactionMetaData()
        writer.tpc_begin(commit)
        for oid in touched:
            try:
                seeded, _ = load_current(storage.base, oid)
            except POSKeyError:
                continue  # a new object, to which nothing will refer
            if get_pickle_metadata(seeded)[0].startswith("plone.keyring"):
                continue  # signing in renews the keys that logins are signed with
            writer.store(oid, load_current(storage, oid)[1], seeded, "", commit)
        writer.tpc_vote(commit)
        clean_at = writer.tpc_finish(commit)
        connection.cacheMinimize()


def snapshot():
    connection = Zope2.DB.open()
    try:
        return list(records(connection.root()["Application"].Plone))
    finally:
        transaction.abort()
        connection.close()


def control(environ, respond):
    with one_at_a_time:
        answer = {"/reset": reset, "/snapshot": snapshot}[environ["PATH_INFO"]]()
    respond("200 OK", [("Content-Type", "application/json")])
    return [json.dumps(answer, default=str).encode()]


def site(environ, respond):
    """Put the site at the root of whichever host was asked for, as a web server in front of Zope would."""
    host = environ["HTTP_HOST"]
    environ["PATH_INFO"] = f"/VirtualHostBase/http/{host}/Plone/VirtualHostRoot{environ['PATH_INFO']}"
    with one_at_a_time:
        return zope(environ, respond)


threading.Thread(target=make_server("127.0.0.1", CONTROL_PORT, control).serve_forever, daemon=True).start()
waitress.serve(site, host="127.0.0.1", port=PORT, threads=2)
