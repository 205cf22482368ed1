"""What it costs in motes to reach a DV for certain (secondary)."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count
from typing import Any

from xl_defense.exalted.characters import TYPES
from xl_defense.exalted.defense import defense_value
from xl_defense.exalted.situation import Defender
from xl_defense.fields import MAX_MODIFIER, Field, Number

MOTES_PER_SUCCESS = 2
TARGET_DV = Field("target dv", Number(0), "The DV to reach.", default=0)


def fewest_motes(target: int, defender: Defender, given: Mapping[str, Any]) -> int | None:
    """The cheaper of the Second and Third Excellency, or None if neither reaches the target."""
    # Dice that are not rolled yet may all fail.
    options = {"stunt_successes": 0, "virtue_successes": 0, **given}
    bought = options.get("second_excellency", 0)

    def reaches(**more: object) -> bool:
        return defense_value(defender, {**options, **more}).value >= target

    if reaches():
        return 0
    third_costs = TYPES[defender.character_type].third_excellency_motes
    if third_costs is None or options.get("third_excellency"):
        return None
    costs = []
    if reaches(second_excellency=bought + MAX_MODIFIER):
        successes = next(more for more in count(1) if reaches(second_excellency=bought + more))
        costs.append(successes * MOTES_PER_SUCCESS)
    if not bought and not options.get("first_excellency") and reaches(third_excellency=True):
        costs.append(third_costs)
    return min(costs, default=None)
