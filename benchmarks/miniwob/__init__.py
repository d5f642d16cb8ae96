"""MiniWoB++: one demonstration an intent, then each task's own sentence on unseen seeds."""
