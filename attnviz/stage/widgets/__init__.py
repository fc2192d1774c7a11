"""The figures that chapters are made of."""
