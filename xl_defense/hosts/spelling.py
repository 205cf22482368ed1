"""The names under which spreadsheet programs save a call to one of our functions."""

from __future__ import annotations

import re

from xl_defense.formulas import FORMULAS

CALC_SERVICE = "org.xldefense.Functions"
EXCEL_PREFIXES = ("_xludf.", "_xll.")

_SQUEEZED = {name.replace("_", ""): name for name in FORMULAS}
_NAMES = "|".join(name.replace("_", "_?") for name in FORMULAS)
_CALL = re.compile(
    rf"""
    "(?:[^"]|"")*"                                        # text stays as it is
    | (?<![\w.\]'])
      (?:'(?:[^']|'')+'! | \[\d+\]! | [\w.]+\.xl[a-z]+!)?  # Excel: the add-in's file
      (?P<prefix>_xldudf_\w*? | [\w.]+\.)?                 # Office.js, a module or a service
      (?P<name>{_NAMES})(?=\()
    | '(?:[^']|'')+'                                      # and so does a sheet's name
    """,
    re.IGNORECASE | re.VERBOSE,
)
_OUR_PREFIXES = (
    *EXCEL_PREFIXES,
    "_xlfn.",
    "_xldudf_",
    "xl_defense",
    "xlwings",
    CALC_SERVICE.lower(),
)


def _bare(found: re.Match[str]) -> str:
    typed, prefix = (found["name"] or "").upper(), (found["prefix"] or "").lower()
    ours = prefix.startswith(_OUR_PREFIXES) if prefix else typed in FORMULAS
    return _SQUEEZED[typed.replace("_", "")] if typed and ours else found[0]


def bare(formula: str) -> str:
    """The formula with each of our functions under its plain name."""
    return _CALL.sub(_bare, formula)
