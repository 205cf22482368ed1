"""Calc does not connect our functions in a file from another program, so they are entered anew."""

from __future__ import annotations

from typing import Any

from xl_defense.hosts.spelling import for_calc

_FORMULA_CELLS = 16  # com.sun.star.sheet.CellFlags.FORMULA


def rebind(document: Any) -> None:
    was_modified, was_automatic = document.isModified(), document.isAutomaticCalculationEnabled()
    undo = document.getUndoManager()
    undo.lock()
    document.enableAutomaticCalculation(False)
    changed = False
    try:
        changed |= _rebind_names(document.NamedRanges)
        for sheet in document.Sheets:
            changed |= _rebind_names(sheet.NamedRanges)
            for block in sheet.queryContentCells(_FORMULA_CELLS):
                changed |= _rebind_block(sheet, block)
    finally:
        document.enableAutomaticCalculation(was_automatic)
        undo.unlock()
    if changed:
        document.calculateAll()
    if document.isModified() != was_modified:
        document.setModified(was_modified)


def _rebind_names(names: Any) -> bool:
    changed = False
    for name in names:
        if (bound := for_calc(name.Content)) != name.Content:
            name.Content, changed = bound, True
    return changed


def _rebind_block(sheet: Any, block: Any) -> bool:
    changed = False
    for down, formulas in enumerate(block.getFormulaArray()):
        for across, formula in enumerate(formulas):
            if (bound := for_calc(formula)) != formula:
                _enter(sheet, block.getCellByPosition(across, down), bound)
                changed = True
    return changed


def _enter(sheet: Any, cell: Any, formula: str) -> None:
    if not formula.startswith("{"):
        cell.Formula = formula
    elif cell.Formula != formula and for_calc(cell.Formula) != cell.Formula:
        array = sheet.createCursorByRange(cell)
        array.collapseToCurrentArray()
        array.setArrayFormula(formula[1:-1])
