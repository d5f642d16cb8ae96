"""Fitting into an office: its network and its mail."""
