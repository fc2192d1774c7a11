"""`attnviz edit`: a local page on one lesson file. Nothing here is public, nor are its routes."""
