"""Running scenes. This package alone touches Manim's internals."""
