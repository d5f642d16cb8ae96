"""Benchmarks. See benchmarks/README.md."""
