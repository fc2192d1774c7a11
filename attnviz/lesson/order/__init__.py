"""The running order: the chapters, slides and parts that a lesson plays, and their beats."""
