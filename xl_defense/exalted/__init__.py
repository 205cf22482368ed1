"""The rules of Exalted Second Edition. Bad input raises `xl_defense.InputError`."""

from xl_defense.exalted.api import dice_cap, dv
from xl_defense.exalted.result import Result
from xl_defense.exalted.steps import Step

__all__ = ["Result", "Step", "dice_cap", "dv"]
