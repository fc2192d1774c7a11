"""Playing a lesson's scenes into videos and slides. Only the worker processes import Manim."""
