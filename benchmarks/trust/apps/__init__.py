"""The servers that make a task and some quirks into a web app."""
