"""Errors that a user can mend. Their text is shown as it is."""


class ShowonceError(Exception):
    """Base of every error whose message is written for the user."""


class InputError(ShowonceError):
    """Bad arguments, values or files. Nothing ran."""
