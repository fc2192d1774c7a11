"""Writes videos and clips, with their sound, subtitles and transcript."""
