"""What charms add to DV and take from it, and the limits on that."""

from __future__ import annotations

from xl_defense.errors import InputError
from xl_defense.exalted.situation import Situation
from xl_defense.exalted.steps import CHARMS, Step, total


def core_charms(now: Situation, dice_used: float) -> list[Step]:
    """Step 6 of the core order, where charm dice have already used up part of each limit."""
    losses = _terms(now, -1, "charm_dv_penalty")
    if not now.has_charm_bonus:
        return losses
    excellencies = _excellencies(now)
    excellencies += _wasted(now, excellencies, max(0, (now.dice_cap - dice_used) / 2), "excellency")
    gains = _terms(now, 1, "charm_dv") + excellencies
    if now.options["cap_rule"] == "dice":
        return gains + losses
    return _limited(now, gains, losses, now.static_limit - dice_used / 2)


def plain_charms(now: Situation) -> list[Step]:
    """Steps C and D of the no-pool order, where a charm's die is half a DV."""
    gains = _terms(now, 1, "charm_dv") + _excellencies(now) + _terms(now, 0.5, "charm_dice")
    losses = _terms(now, -1, "charm_dv_penalty") + _terms(now, -0.5, "charm_dice_penalty")
    return _limited(now, gains, losses, now.static_limit)


def _excellencies(now: Situation) -> list[Step]:
    steps = _terms(now, 1, "first_excellency") + _terms(now, 1, "second_excellency")
    if not now.options.get("third_excellency"):
        return steps
    if steps:
        raise InputError(
            "third excellency", f"it cannot be used with the {steps[0].term}. Clear one of them."
        )
    note = "" if now.ability else "no ability"
    return [Step(now.at.charms, CHARMS, "third excellency", now.ability / 2, note)]


def _limited(now: Situation, gains: list[Step], losses: list[Step], room: float) -> list[Step]:
    if now.options["reducer_rule"] == "net":
        return gains + losses + _wasted(now, gains + losses, room, "static limit")
    after_the_limit = [step._replace(step=now.at.charm_limit) for step in losses]
    return gains + _wasted(now, gains, room, "static limit") + after_the_limit


def _wasted(now: Situation, steps: list[Step], room: float, note: str) -> list[Step]:
    excess = total(steps) - room
    return [Step(now.at.charm_limit, CHARMS, "wasted", -excess, note, room)] if excess > 0 else []


def _terms(now: Situation, worth: float, keyword: str) -> list[Step]:
    amount = now.options.get(keyword)
    if not amount:
        return []
    return [Step(now.at.charms, CHARMS, keyword.replace("_", " "), worth * amount)]
