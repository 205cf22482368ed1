"""A roster row parries with one weapon; a character's page lists several."""

from __future__ import annotations

import contextlib
from collections.abc import MutableMapping

from xl_defense.errors import InputError
from xl_defense.formulas.cells import Cell
from xl_defense.formulas.exalted_roster import (
    COLUMNS,
    MARTIAL_ARTS,
    MELEE,
    PARRY_WITH,
    SPECIALTY_OF,
    Row,
)
from xl_defense.importers.cast import Character, Weapon

_DEFENSE, _SPECIALTY = "Weapon Defense", "Parry Specialty"
_SKILLS = (MELEE.title, MARTIAL_ARTS.title)


def _row(cells: MutableMapping[str, Cell], titles: tuple[str, ...]) -> Row:
    layout = [(index, COLUMNS.by_title[title]) for index, title in enumerate(titles)]
    return Row(layout, [cells.get(title) for title in titles])


def take_weapons(character: Character, cells: MutableMapping[str, Cell]) -> list[Weapon]:
    """The character's weapons. The cells that they stand for are taken out of `cells`."""
    if character.weapons:
        for title in (PARRY_WITH.title, _SPECIALTY, _DEFENSE):
            cells.pop(title, None)
        return character.weapons
    if not cells:
        return []
    ability = cells.get(PARRY_WITH.title, MELEE.title)
    specialties = [_SPECIALTY]
    with contextlib.suppress(InputError):  # a bad row stays as typed
        titles = (*_SKILLS, *(SPECIALTY_OF[skill].title for skill in _SKILLS), PARRY_WITH.title)
        ability = _row(cells, titles).parries_with()
        specialties.append(SPECIALTY_OF[ability].title)
    cells.pop(PARRY_WITH.title, None)
    dice = [cells.pop(title) for title in specialties if title in cells]
    numbers = all(isinstance(count, (int, float)) for count in dice)
    specialty = (sum(dice) if numbers else " + ".join(map(str, dice))) if dice else None
    return [Weapon("Weapon", ability, specialty, cells.pop(_DEFENSE, None))]
