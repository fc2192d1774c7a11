"""Exercises to work by hand, as plain data: what is given, the working, and what to mark."""
