"""What is derived from beats without playing them again. Nothing here imports Manim."""
