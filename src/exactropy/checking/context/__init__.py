"""What a text has defined and assumed so far, and how long each of those things lasts."""
