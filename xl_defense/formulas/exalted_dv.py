"""The cell functions that give an Exalted DV or say how it came about."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from xl_defense.exalted import api
from xl_defense.exalted.characters import (
    ABILITY,
    ATTRIBUTE,
    CHARACTER_TYPE,
    DEFENSE,
    DEXTERITY,
    ESSENCE,
)
from xl_defense.exalted.defense import defense_value
from xl_defense.exalted.modifiers import DV_OPTIONS
from xl_defense.exalted.result import Result
from xl_defense.exalted.situation import Defender
from xl_defense.fields import Choice, Field, YesNo
from xl_defense.formulas.cells import Argument
from xl_defense.formulas.columns import HEADERS, ROW
from xl_defense.formulas.declaration import NUMBER, TEXT, Formula
from xl_defense.formulas.exalted_roster import COLUMNS, DV_NAMES, Row
from xl_defense.formulas.options import Given, gather

_TRAITS = (DEFENSE, DEXTERITY, ABILITY, ESSENCE, CHARACTER_TYPE)
_ROW_DEFENSE = Field("defense", Choice("dodge", "parry", "best"), '"dodge", "parry" or "best".')
_SPECIALTY = Field("specialty", DV_OPTIONS["specialty"].kind, "Specialty dice.", default=0)
_MARTIAL_ARTS = Field(
    "martial arts", YesNo(), "TRUE for a Sidereal's parry with Martial Arts.", default=False
)
_EXAMPLE_ROW = '{"Dexterity", "Dodge", "Melee"}, {4, 2, 5}'


def _defense(*arguments: Any) -> tuple[Defender, dict[str, Any]]:
    *traits, given = arguments
    defender = Defender(*traits)
    return defender, gather(given, defender.defense)


def _like_dv(
    name: str,
    help: str,
    answer: Callable[[Defender, dict[str, Any]], Any],
    example: tuple[str, object],
    gives: str = NUMBER,
) -> Formula:
    def compute(*arguments: Any) -> Any:
        return answer(*_defense(*arguments))

    return Formula(name, help, compute, _TRAITS, 3, example, gives, DV_NAMES)


def _row_dv(defense: str, headers: Argument, cells: Argument, given: Given) -> Result:
    row = Row(*COLUMNS.of_row(headers, cells))
    return row.best(given) if defense == "best" else row.dv(defense, given)


def _dice_cap(*arguments: Any) -> int:
    *traits, specialty, martial_arts = arguments
    return api.dice_cap(*traits, specialty=specialty, martial_arts=martial_arts)


FORMULAS = (
    _like_dv(
        "EXALTED_DV",
        "The Defense Value of a dodge or a parry against one attack.",
        lambda defender, options: defense_value(defender, options).value,
        ('"parry", 3, 4, 2, "Dragon-Blooded", "weapon defense", 2, "wounds", -1', 4),
    ),
    _like_dv(
        "EXALTED_DV_EXPLAIN",
        "One line that shows how a DV adds up, or why the input gives an error.",
        lambda defender, options: defense_value(defender, options).explain(),
        (
            '"dodge", 4, 4, 5',
            "Dodge DV 7: (Dexterity 4 + Dodge 4 + Essence 5) / 2 = 6.5, rounded up",
        ),
        TEXT,
    ),
    Formula(
        "EXALTED_DV_ROW",
        "The DV of one row of a roster, read by its headers. It picks Melee or Martial Arts.",
        lambda *arguments: _row_dv(*arguments).value,
        (_ROW_DEFENSE, HEADERS, ROW),
        3,
        (f'"best", {_EXAMPLE_ROW}', 5),
        options=DV_NAMES,
    ),
    Formula(
        "EXALTED_DV_ROW_EXPLAIN",
        "One line that shows how a roster row's DV adds up, or why the row gives an error.",
        lambda *arguments: _row_dv(*arguments).explain(),
        (_ROW_DEFENSE, HEADERS, ROW),
        3,
        (f'"parry", {_EXAMPLE_ROW}', "Parry DV 5: (Dexterity 4 + Melee 5) / 2 = 4.5, rounded up"),
        TEXT,
        DV_NAMES,
    ),
    Formula(
        "EXALTED_DICE_CAP",
        "The most dice that charms may add to a pool.",
        _dice_cap,
        (CHARACTER_TYPE, ATTRIBUTE, ABILITY, ESSENCE, _SPECIALTY, _MARTIAL_ARTS),
        3,
        ('"Terrestrial", 5, 3, 4, 2', 5),
    ),
)
