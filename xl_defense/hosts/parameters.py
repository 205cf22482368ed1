"""A function's parameters for a host that needs each one declared."""

from __future__ import annotations

from typing import NamedTuple

from xl_defense.formulas.declaration import Formula

# Excel's function wizard breaks once the names pass 254 letters. This many is 16 pairs.
FURTHER_ARGUMENTS = 32

_VBA_KEYWORDS = {"attribute": "attribute_rating"}


class Parameter(NamedTuple):
    name: str
    help: str


def parameters_of(formula: Formula) -> list[Parameter]:
    """Options get numbered parameters, because a list of any length will not do.

    VBA allows none after an optional parameter. In an array formula, Calc would call the function
    once for each cell of a range in such a list.
    """
    named = [Parameter(_VBA_KEYWORDS.get(f.keyword, f.keyword), f.help) for f in formula.parameters]
    if not formula.rest:
        return named
    prefix, help = formula.rest.keyword[:3], formula.rest.help
    return named + [Parameter(f"{prefix}{n}", help) for n in range(1, FURTHER_ARGUMENTS + 1)]
