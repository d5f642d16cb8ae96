"""The tasks, by name."""

from . import forms, graphql, rest, rpc, sockets

TASKS = {task.name: task for module in (forms, rest, rpc, graphql, sockets) for task in module.TASKS}
