"""An animated lecture and slides on transformer self-attention, from one lesson file."""

from attnviz.core import attention

__all__ = ["attention"]
