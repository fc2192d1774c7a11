"""Resolving each section of a lesson file into the plain data that chapters read."""
