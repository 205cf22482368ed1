"""Time in combat (secondary): what each action costs in ticks and in DV."""

from __future__ import annotations

from typing import NamedTuple

LATEST_FIRST_TICK = 6
PUNCH_DEFENSE = 2


class CombatAction(NamedTuple):
    name: str
    speed: int
    penalty: int
    by_weapon: bool = False  # the weapon's Speed counts, where it is known
    no_parry: bool = False
    no_defense: bool = False


_ATTACK = CombatAction("Attack", 5, 1, by_weapon=True)

ACTIONS = (
    _ATTACK,
    # A flurry has the highest Speed of its actions, and the sum of their penalties.
    *(_ATTACK._replace(name=f"{n} attacks", penalty=n * _ATTACK.penalty) for n in range(2, 6)),
    CombatAction("Guard", 3, 0),
    CombatAction("Aim", 3, 1),
    CombatAction("Dash", 3, 2, no_parry=True),
    *(CombatAction(name, 5, 1) for name in ("Miscellaneous", "Jump", "Rise", "Ready a weapon")),
    CombatAction("Simple charm", 6, 1),
    CombatAction("Coordinate", 5, 0),
    CombatAction("Inactive", 5, 0, no_defense=True),
)
