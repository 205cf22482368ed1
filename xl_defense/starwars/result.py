"""A score with its terms, and the sentence that explains them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

_NOTES = {
    "flat-footed": "flat-footed",
    "npc": "an NPC's formula lacks it",
}
_COMPLETED = "the source's NPC formula breaks off, so it is completed on the pattern of the others"


class Step(NamedTuple):
    """One term of a score. The changes of all steps add up to it."""

    term: str
    change: int
    note: str = ""  # "npc" or "flat-footed" where the term is left out; "completed" for a guess


@dataclass(frozen=True)
class Result:
    name: str
    value: int
    steps: tuple[Step, ...]

    def explain(self) -> str:
        """One line that a player can check by hand."""
        first, *rest = [step for step in self.steps if step.note not in _NOTES]
        line = f"{self.name} {self.value}: {first.term} {first.change}"
        for step in rest:
            line += f" {'-' if step.change < 0 else '+'} {step.term} {abs(step.change)}"
        left_out = [f"{s.term} ({_NOTES[s.note]})" for s in self.steps if s.note in _NOTES]
        if left_out:
            line += f"; not counted: {', '.join(left_out)}"
        if any(step.note == "completed" for step in self.steps):
            line += f"; {_COMPLETED}"
        return line

    def __int__(self) -> int:
        return self.value
