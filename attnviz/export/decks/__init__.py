"""Writes slides in each format. `formats.py` lists them, behind one interface."""
