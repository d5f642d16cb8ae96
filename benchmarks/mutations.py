"""Changes to pages."""

Control = dict
