"""What keeps secrets out of the home folder: its key, the variables that give them, and scrubbing."""
