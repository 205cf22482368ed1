"""xl-defense recalc"""

from __future__ import annotations

from argparse import Namespace

from xl_defense.cli.output import FAILED, OK, error
from xl_defense.errors import FileError
from xl_defense.files import disk
from xl_defense.recalc import recalculate
from xl_defense.recalc.workbook import SUFFIXES


def run(options: Namespace) -> int:
    status = OK
    for given in options.paths:
        for path in disk.files_under(given, SUFFIXES) if given.is_dir() else [given]:
            try:
                report = recalculate(path, check=options.check)
            except FileError as problem:
                error(problem)
                status = FAILED
                continue
            for remark in report.errors:
                error(f"{path}: {remark.sheet}!{remark.cell}: {remark.reason}")
            if report.errors or (options.check and report.stale):
                status = FAILED
    return status
