"""Sending a task's learned requests with no browser. It is a benchmark only: the product never does so."""
