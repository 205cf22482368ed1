"""The errors that a user can mend. Each message names the place, the value and the fix."""

from __future__ import annotations

_LONGEST_QUOTE = 60


class XlDefenseError(Exception):
    """The base of every error that this package raises on purpose."""


class InputError(XlDefenseError, ValueError):
    """A trait, option or argument that the rules cannot use."""

    def __init__(self, place: str, problem: str) -> None:
        super().__init__(place, problem)
        self.place = place
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}"


class FileError(XlDefenseError):
    """A file that cannot be read or written. It is left as it was."""

    def __init__(self, path: object, problem: str) -> None:
        super().__init__(path, problem)
        self.path = str(path)
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.path}: {self.problem}"


def quote(value: object) -> str:
    """A value as a message shows it: as it was typed, on one short line."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    text = " ".join(str(value).split())
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE] + "..."
    return f'"{text}"' if isinstance(value, str) else text
