"""Mail servers' addresses, whose mail counts, and reading a mail as a workflow's trigger."""
