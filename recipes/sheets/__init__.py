"""Spreadsheets: rows in, tables out."""
