"""What was measured in real models: the files that hold it, and what can be said of it."""
