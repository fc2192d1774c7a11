"""The built-in lessons, the chapter list, the script and the themes."""
