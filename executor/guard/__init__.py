"""The guard, which every request of a run passes. Only `guard.py` waits or writes; the rest is pure."""
