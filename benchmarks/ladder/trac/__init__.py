"""Trac, an issue tracker with a wiki: Jinja pages with jQuery."""
