"""Pictures that several chapters share, or that are too long to stand in one."""
