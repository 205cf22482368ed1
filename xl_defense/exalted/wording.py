"""Puts the steps of a calculation into the game's words."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from xl_defense.exalted.characters import MAX_SPECIALTY
from xl_defense.exalted.steps import CHARMS, INAPPLICABLE, POOL, RESULT, SPECIAL, Step

# Why a term counts for other than was given. {} is the step's detail.
_REMARKS = {
    "average": "the average of {} unrolled dice",
    "dice cap": "over the cap of {} dice",
    "excellency": "over the {} DV that the dice cap leaves for Excellencies",
    "most": f"{{}} given, at most {MAX_SPECIALTY} count",
    "no ability": "half of Ability 0",
    "static limit": "over the limit of {} DV",
}
# Why a term does not count at all.
_EXCLUSIONS = {
    "close only": "against a ranged attack",
    "cover is better": "cover is better",
    "has traits": "Dexterity is given",
    "ignored": "ignored by a charm",
    "inapplicable": "the defense is inapplicable",
    "no help": "no bonus against this attack",
    "no virtue": "virtue rule is none",
    "printed": "already in the printed DV",
    "reach": "cancelled by reach",
    "shield is better": "the shield is as good or better",
}
Row = tuple[str, str, float, float]
NOTES = {**_REMARKS, **_EXCLUSIONS}


def sentence(steps: Sequence[Step]) -> str:
    counted = [step for step in steps if step.note not in _EXCLUSIONS]
    phrases: list[str] = []
    for part, group in groupby(counted, key=lambda step: step.part):
        if part == POOL:
            phrases.append(_pool(list(group)))
        elif part == CHARMS:
            phrases.append(_charms(list(group)))
        else:
            phrases.extend(map(_phrase, group))
    left_out = [f"{step.term} ({_note(step)})" for step in steps if step.note in _EXCLUSIONS]
    return ", ".join(phrases) + (f"; not counted: {', '.join(left_out)}" if left_out else "")


def table(steps: Sequence[Step], halving: str, result: str, name: str) -> list[Row]:
    """Step, what, change and running total. `halving` and `result` name two steps of the source."""
    rows: list[Row] = []
    running = 0.0
    for part, group in groupby(steps, key=lambda step: step.part):
        for step in group:
            running += step.change
            rows.append((step.step, _describe(step), step.change, running))
        if part == POOL:
            rows.append((halving, f"pool of {2 * running:g}, halved", 0, running))
    if steps[-1].part != RESULT:
        rows.append((result, name, 0, running))
    return rows


def _describe(step: Step) -> str:
    if step.note in _EXCLUSIONS:
        return f"{step.term} not counted: {_note(step)}"
    if step.note == "doubled":
        return step.term
    return _dice(step, "-" if step.change < 0 else "") if step.part == POOL else _phrase(step)


def _pool(steps: list[Step]) -> str:
    value = sum(step.change for step in steps)
    if len(steps) == 1 and steps[0].note == "doubled":
        return f"printed DV {value:g}"
    dice = " ".join(f"{'-' if step.change < 0 else '+'} {_dice(step)}" for step in steps)
    return f"({dice[2:]}) / 2 = {value:g}"


def _dice(step: Step, sign: str = "") -> str:
    if step.note == "doubled":
        return f"printed DV {step.detail:g} x 2"
    count = abs(2 * step.change)
    if step.term == "wasted":
        return f"{count:g} wasted {_note(step)}"
    return f"{step.term} {sign}{count:g}" + _bracketed(step)


def _charms(steps: list[Step]) -> str:
    whole = f"charms {sum(step.change for step in steps):+g}"
    if len(steps) == 1 and steps[0].term in ("charm dv", "charm dv penalty"):
        return whole
    return f"{whole} ({', '.join(map(_phrase, steps))})"


def _phrase(step: Step) -> str:
    if step.part == INAPPLICABLE:
        return f"set to 0 ({step.term})"
    if step.part == RESULT:
        return step.term
    if step.term == "wasted":
        return f"{-step.change:g} wasted {_note(step)}"
    if step.part == SPECIAL:
        return f"{step.term} ({step.change:+g})" if step.change else f"{step.term} (no change)"
    return f"{step.term} {step.change:+g}" + _bracketed(step)


def _note(step: Step) -> str:
    return NOTES[step.note].format(f"{step.detail:g}")


def _bracketed(step: Step) -> str:
    return f" ({_note(step)})" if step.note else ""
