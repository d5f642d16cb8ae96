"""What keeps a shared database from being read, or written to, without the queue key."""
