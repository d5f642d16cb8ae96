"""A blind benchmark of the promise: Showonce does the right thing, or it stops and says why.

The cases were written by a model without sight of the code that decides on commits. It had the design, the
manual and the public API. Do not adjust a case to what Showonce does with it.

A task is a small web app on the loopback address, taught once by a scripted person. Each of its cases
serves the app again from fresh data, with some quirks, and runs a fresh copy of the taught home on it. Only
what the server stored is judged.

    python -m benchmarks.trust            # score Showonce
    python -m benchmarks.trust --person   # check the cases themselves, without Showonce
"""
