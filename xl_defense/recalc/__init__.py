"""Workbooks that users bring: evaluate them, and write the values back."""

from xl_defense.recalc.run import recalculate

__all__ = ["recalculate"]
