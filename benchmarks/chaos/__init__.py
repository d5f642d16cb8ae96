"""Workers that are killed and frozen while they pay: `python -m benchmarks.chaos --help`."""
