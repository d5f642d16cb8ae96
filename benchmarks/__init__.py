"""Benchmarks. See docs/benchmarks.md."""
