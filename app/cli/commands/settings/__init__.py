"""The commands that set up this machine, its network and its notices."""
