"""Wound penalties and the health track (secondary)."""

from __future__ import annotations

from typing import Any

from xl_defense.fields import Choice, Penalty


class Incapacitated(int):
    """A wound penalty that also makes every defense inapplicable."""


INCAPACITATED = Incapacitated(4)
WOUND_LEVELS = {
    "Bruised": 0,
    "Hurt": 1,
    "Wounded": 2,
    "Crippled": 4,
    "Incapacitated": INCAPACITATED,
}


class Wounds(Penalty):
    choices = tuple(WOUND_LEVELS)

    def __init__(self) -> None:
        super().__init__()
        self._named = Choice(*WOUND_LEVELS, aliases={"Incap": "Incapacitated"})
        self.accepts = self._named.accepts = f"a penalty, {self._named.accepts}"

    def check(self, place: str, value: object) -> Any:
        if isinstance(value, str):
            return WOUND_LEVELS[self._named.check(place, value)]
        return super().check(place, value)

    def combine(self, earlier: Any, later: Any) -> Any:
        down = isinstance(earlier, Incapacitated) or isinstance(later, Incapacitated)
        return Incapacitated(earlier + later) if down else earlier + later
