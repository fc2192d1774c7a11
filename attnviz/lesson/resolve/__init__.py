"""Turning what a lesson file gives into the plain data that chapters read."""
