"""What installing into either program has in common."""

from __future__ import annotations

import contextlib
from typing import NamedTuple

import psutil

from xl_defense.errors import XlDefenseError


class InstallError(XlDefenseError):
    """An add-in could not be installed or removed. What was there before still is."""


class Finding(NamedTuple):
    state: str
    next_step: str = ""
    is_problem: bool = False


def refuse_while_running(program: str, *process_names: str) -> None:
    me = psutil.Process().username()
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if (
                process.name().lower() in process_names
                and process.username() == me
                and process.status() != psutil.STATUS_ZOMBIE
            ):
                raise InstallError(f"{program} is running. Close it, then run this again.")
