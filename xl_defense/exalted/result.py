"""A value together with the steps that led to it."""

from __future__ import annotations

from dataclasses import dataclass

from xl_defense.exalted import wording
from xl_defense.exalted.steps import Step


@dataclass(frozen=True)
class Result:
    name: str
    value: int
    steps: tuple[Step, ...]

    def explain(self) -> str:
        """One line that a player can check by hand."""
        return f"{self.name} {self.value}: {wording.sentence(self.steps)}"

    def __int__(self) -> int:
        return self.value
