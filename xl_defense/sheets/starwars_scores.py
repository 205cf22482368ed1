"""The panel that shows one Star Wars character's scores with their terms."""

from __future__ import annotations

from xl_defense.formulas.starwars_roster import SCORE_TITLES
from xl_defense.sheets import look
from xl_defense.sheets.page import Page


def add_scores(page: Page, top: int, columns: str, cells: str, unused: str) -> dict[str, str]:
    """Gives each score's cell, by title."""
    label, value, _, _, terms = tuple(columns)
    at = {}
    for row, (score, title) in enumerate(SCORE_TITLES.items(), top + 1):
        page.text(f"{label}{row}", title)
        page.formula(f"{value}{row}", f'IF({unused},"",SW_ROW("{score}",{cells}))')
        explained = f'IF({unused},"",SW_ROW_EXPLAIN("{score}",{cells}))'
        page.formula(f"{terms}{row}", explained, look.RESULT_TEXT)
        at[title] = page.at(f"{value}{row}")
    return at
