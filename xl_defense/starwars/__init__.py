"""The rules of the Star Wars d20 variant. Bad input raises `xl_defense.InputError`."""

from xl_defense.starwars.attacks import hit_chance
from xl_defense.starwars.result import Result, Step
from xl_defense.starwars.scores import (
    cmab,
    cmd,
    force_defense,
    fortitude,
    general_defense,
    injury_defense,
    reflex,
    will,
)

__all__ = [
    "Result",
    "Step",
    "cmab",
    "cmd",
    "force_defense",
    "fortitude",
    "general_defense",
    "hit_chance",
    "injury_defense",
    "reflex",
    "will",
]
