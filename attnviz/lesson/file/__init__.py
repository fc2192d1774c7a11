"""A lesson file as it is written: reading it, its schema, and overrides."""
