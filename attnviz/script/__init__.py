"""Wording: entries, placeholders, outcomes, and the facts that choose them."""
