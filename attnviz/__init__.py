"""Animated lectures and slides on transformers, from one lesson file."""

import warnings

from attnviz.core import attention

__all__ = ["attention"]

# Manim imports pydub. After an install by uv or pixi, Python compiles it on first use, and
# from 3.12 on it then prints warnings that a lecturer can do nothing about.
warnings.filterwarnings("ignore", category=SyntaxWarning, module=".*pydub")
