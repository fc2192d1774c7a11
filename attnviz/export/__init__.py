"""Writes videos, decks, worksheets and reports from beats. Nothing here imports Manim."""
