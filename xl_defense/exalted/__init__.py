"""The rules of Exalted Second Edition. Bad input raises `xl_defense.InputError`."""

from xl_defense.exalted.api import attack, compare, dice_cap, dv, hit_chance, mdv, motes, unrolled
from xl_defense.exalted.result import Result
from xl_defense.exalted.steps import Step

__all__ = [
    "Result",
    "Step",
    "attack",
    "compare",
    "dice_cap",
    "dv",
    "hit_chance",
    "mdv",
    "motes",
    "unrolled",
]
