"""The starwars-roster template."""

from __future__ import annotations

from collections.abc import Callable

from openpyxl import Workbook

from xl_defense.formulas.starwars_roster import ABILITIES, COLUMNS, OWN_COLUMNS, SCORE_TITLES
from xl_defense.importers.cast import Cast
from xl_defense.sheets.roster import Roster, RosterPlan

_PLAN = RosterPlan(
    COLUMNS,
    results={title: f'SW_ROW("{score}",{{cells}})' for score, title in SCORE_TITLES.items()},
    problem='IF(ISERROR($B{row}),SW_ROW_EXPLAIN("general",{cells}),"")',
    usual=("Kind", "Level", "Size", "BAB", "Armor", *(s.title for s, _ in ABILITIES.values())),
    rare=(
        *(modifier.title for _, modifier in ABILITIES.values()),
        *(column.title for column in OWN_COLUMNS.values()),
        "Encumbrance",
    ),
    key_trait="Kind",
)
HELP = {
    "Roster": "A row for each character, with ability scores such as 16. The + above Notes opens "
    "the columns for modifiers, and for each score's class, species and other terms. Columns of "
    "your own go after Problem.",
    "More rows": "Use the empty rows, or insert one. If it turns red, copy a row over it.",
}


def draw(book: Workbook, cast: Cast, advance: Callable[[], None]) -> None:
    Roster(book, _PLAN, cast.characters).draw(advance)
