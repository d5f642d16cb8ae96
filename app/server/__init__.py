"""`showonce serve`: the web console and the HTTP API, a thin skin on the Python API."""
