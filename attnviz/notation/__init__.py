"""How numbers, text, tables and lines of arithmetic are written, before anything draws them."""
