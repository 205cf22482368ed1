"""Workbooks that we make: the templates, and filling them."""

from xl_defense.sheets.filling import fill

__all__ = ["fill"]
