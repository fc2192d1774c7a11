"""Words, numbers and formulas as outlines."""
