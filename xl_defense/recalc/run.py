"""Recalculates one workbook on disk."""

from __future__ import annotations

import os
import stat
from pathlib import Path

from xl_defense.errors import FileError
from xl_defense.files import disk
from xl_defense.recalc.calculation import Calculation, reading
from xl_defense.recalc.report import Change, Locator, Recalculated, Remark, plain
from xl_defense.recalc.workbook import Workbook


def recalculate(
    path: str | os.PathLike[str],
    *,
    output: str | os.PathLike[str] | None = None,
    check: bool = False,
) -> Recalculated:
    """Stores fresh values in an .xlsx or .xlsm, or in a copy at `output`.

    With `check`, nothing is written. A file that cannot be done raises `FileError`, and is left
    as it was.
    """
    source = Path(path)
    original = disk.read_bytes(source, disk.MAX_WORKBOOK_BYTES)
    report = Recalculated(str(source))
    with reading(source):
        calculation = Calculation(Workbook(original, source))
        _describe(calculation, report)
        updated = original if check else calculation.written()
    report.stale = calculation.is_stale
    if not check:
        _write(source, original, updated, Path(output) if output else source)
    return report


def _describe(calculation: Calculation, report: Recalculated) -> None:
    locate = Locator(calculation)
    report.changes += [
        Change(*locate(address), plain(old), plain(new))
        for address, old, new in calculation.differences()
    ]
    report.errors += [Remark(*locate(address), why) for address, why in calculation.errors]
    report.kept += [Remark(*locate(address), why) for address, why in calculation.kept.items()]


def _write(source: Path, original: bytes, updated: bytes, target: Path) -> None:
    in_place = os.path.exists(target) and os.path.samefile(source, target)
    if in_place and updated is original:
        return

    def refuse_if_unsafe() -> None:
        disk.refuse_if_open(target)
        if target.exists() and not (
            target.stat().st_mode & stat.S_IWUSR and os.access(target, os.W_OK)
        ):
            raise FileError(target, "it is read-only. Make it writable, or write a copy with -o.")
        if in_place and disk.read_bytes(source, disk.MAX_WORKBOOK_BYTES) != original:
            raise FileError(source, "it was changed while this ran. Run it again.")

    disk.write_whole(target, updated, before_rename=refuse_if_unsafe)
