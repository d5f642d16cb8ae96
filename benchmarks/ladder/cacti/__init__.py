"""Cacti, with the devices of a few sites."""
