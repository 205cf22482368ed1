"""Formulas with no spreadsheet program running."""

from __future__ import annotations

from xl_defense.formulas.cells import Argument, CellError
from xl_defense.hosts.headless.engine import Engine
from xl_defense.hosts.headless.scope import THIS_ROW, Scope
from xl_defense.hosts.headless.translation import Translator


def evaluate(formula: str) -> tuple[Argument, list[str]]:
    """A lone formula's value, and the reasons for any errors that our functions gave in it."""
    sheet, row, _ = Engine.SCRATCH
    translation = Translator(Scope([sheet])).translate(
        formula.strip().removeprefix("="), sheet, row
    )
    if translation.gap:
        return CellError("#NAME?"), [f"The formula cannot be computed: {translation.gap}."]
    engine = Engine.of_formula(translation.text.replace(THIS_ROW, str(row)))
    refusals = engine.refusals.get(Engine.SCRATCH, [])
    return engine.scratch_value(), list(dict.fromkeys(e.reason for e in refusals if e.reason))
