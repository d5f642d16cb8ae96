"""`python -m showonce.app`, for where the `showonce` command is not on the path."""

from .cli import main

main()
