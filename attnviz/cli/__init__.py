"""The command line."""

from attnviz.cli.commands import main

__all__ = ["main"]
