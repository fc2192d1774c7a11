"""Writes the exercises out: as pages to print, or as questions for Moodle and Canvas."""
