"""The chapters, one Manim scene a file."""
