"""The numbers that chapters draw, as tables with their names and colours.

A scene does no arithmetic. Whatever it shows is computed here, by the core or by an operation on
tables, and is tested here. Most modules serve one chapter, and are named after it.
"""
