"""Widgets: drawings that are made to fit a box. Most figures are drawn by one of them."""
