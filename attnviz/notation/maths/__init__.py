"""Formulas that are typed in LaTeX: `parser` reads one into a `tree`, and the rest write it out."""
