"""The chance that an attack roll equals or exceeds a score."""

from __future__ import annotations

from xl_defense.fields import Field, Number, YesNo

_SIDES = 20

ATTACK_BONUS = Field("attack bonus", Number(), "What the attacker adds to the d20.", default=0)
DEFENSE = Field("defense", Number(), "The score that is targeted.", default=0)
FORCE_DEFENSE = Field(
    "force defense", Number(), "The target's Force Defense, against a Force power.", default=0
)
NATURALS = Field(
    "naturals", YesNo(), "TRUE if a 1 always misses and a 20 always hits.", default=False
)


def hit_chance(
    attack_bonus: int, defense: int, *, force_defense: int = 0, naturals: bool = False
) -> float:
    """The chance, from 0 to 1. A Force power faces the score plus Force Defense.

    >>> hit_chance(5, 15)
    0.55
    """
    score = DEFENSE.check(defense) + FORCE_DEFENSE.check(force_defense)
    faces: int = _SIDES + 1 - (score - ATTACK_BONUS.check(attack_bonus))
    certain = int(NATURALS.check(naturals))
    return min(max(faces, certain), _SIDES - certain) / _SIDES
