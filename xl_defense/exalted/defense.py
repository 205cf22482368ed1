"""The Defense Value, part by part in the order of the rules."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from xl_defense.exalted.charms import core_charms, plain_charms
from xl_defense.exalted.pool import core_pool, plain_pool
from xl_defense.exalted.result import Result
from xl_defense.exalted.situation import Defender, Situation
from xl_defense.exalted.steps import (
    CHARMS,
    ENVIRONMENT,
    INAPPLICABLE,
    PERSONAL,
    RESULT,
    SHIELD,
    SPECIAL,
    Step,
    total,
)

# For each `inapplicable rule`, the parts that count once the defense is set to zero.
SURVIVING_PARTS = {
    "everything": (PERSONAL, SHIELD, CHARMS, SPECIAL, ENVIRONMENT),
    "chart": (PERSONAL, SHIELD, SPECIAL, ENVIRONMENT),
    "shield": (SHIELD, SPECIAL, ENVIRONMENT),
    "environment": (ENVIRONMENT,),
}
_RESULT_NAMES = {"dodge": "Dodge DV", "parry": "Parry DV", "none": "Undefended DV"}


def defense_value(defender: Defender, options: Mapping[str, Any]) -> Result:
    """The DV for traits and options that have passed their checks."""
    now = Situation(defender, options)
    if now.options["rules"] == "core":
        pool, dice_used = core_pool(now)
        charms = core_charms(now, dice_used)
    else:
        pool, charms = plain_pool(now), plain_charms(now)
    personal = _personal(now)
    shield, cover = _shield(now), _cover(now)

    if total(shield) and total(cover):
        # They do not add: each is tried alone, and the better one counts.
        tries = (
            _add_up(now, pool, personal, shield, charms, _unused(cover, "shield is better")),
            _add_up(now, pool, personal, _unused(shield, "cover is better"), charms, cover),
        )
        steps = max(tries, key=total)
    else:
        steps = _add_up(now, pool, personal, shield, charms, cover)
    rounding = now.options.get("rounding", now.character.rounding)
    return rounded(_RESULT_NAMES[now.defense], steps, rounding, now.at.result)


def rounded(name: str, steps: list[Step], rounding: str, step: str = "") -> Result:
    """The last step: below zero becomes zero, and only now is a fraction rounded."""
    exact = total(steps)
    value = max(0, math.ceil(exact) if rounding == "up" else math.floor(exact))
    if value != exact:
        term = "never below 0" if exact < 0 else f"rounded {rounding}"
        steps.append(Step(step, RESULT, term, value - exact))
    return Result(name, value, tuple(steps))


def _add_up(
    now: Situation,
    pool: list[Step],
    personal: list[Step],
    shield: list[Step],
    charms: list[Step],
    cover: list[Step],
) -> list[Step]:
    if not now.inapplicable:
        steps = pool + personal + shield + charms
        return steps + _special(now, steps) + cover + _ground(now)

    surviving = SURVIVING_PARTS[now.options["inapplicable_rule"]]
    steps = list(pool)
    for part, terms in ((PERSONAL, personal), (SHIELD, shield), (CHARMS, charms), (SPECIAL, [])):
        if part == surviving[0]:
            steps.append(_set_to_zero(now, steps, part))
        if part == SPECIAL:
            terms = _special(now, steps)
        lost = part not in surviving and any(step.part == INAPPLICABLE for step in steps)
        steps += _unused(terms, "inapplicable") if lost else terms
    if surviving[0] == ENVIRONMENT:
        steps.append(_set_to_zero(now, steps, ENVIRONMENT))
    return steps + cover + _ground(now)


def _set_to_zero(now: Situation, steps: list[Step], before: str) -> Step:
    step = {PERSONAL: now.at.halving, SHIELD: now.at.personal, ENVIRONMENT: now.at.special}[before]
    return Step(step, INAPPLICABLE, now.inapplicable, 0 - total(steps))


def _personal(now: Situation) -> list[Step]:
    options, step = now.options, now.at.personal
    steps = _extra_dice(now, "stunt", "stunt_dice", "stunt_successes")
    if virtue := _extra_dice(now, "virtue", "virtue_dice", "virtue_successes"):
        steps += virtue if options["virtue_rule"] == "stunt" else _unused(virtue, "no virtue")
    if other := options.get("other"):
        steps.append(Step(step, PERSONAL, "other", other))
    for name in ("action", "onslaught", "coordinated"):
        if size := options.get(name):
            steps.append(now.penalty(step, PERSONAL, name, size))
    if options["wound_rule"] == "external" and (wounds := options.get("wounds")):
        steps.append(now.penalty(step, PERSONAL, "wounds", wounds))
    if now.mobility and now.defense == "dodge" and options["mobility_rule"] == "external":
        steps.append(now.penalty(step, PERSONAL, "mobility", now.mobility))
    return steps


def _extra_dice(now: Situation, term: str, dice_name: str, successes_name: str) -> list[Step]:
    dice, successes = now.options.get(dice_name), now.options.get(successes_name)
    if not dice and not successes:
        return []
    if dice and now.options["stunt_rule"] == "flat":
        return [Step(now.at.personal, PERSONAL, term, dice)]
    if successes is None:
        return [Step(now.at.personal, PERSONAL, term, (dice or 0) / 2, "average", dice or 0)]
    return [Step(now.at.personal, PERSONAL, term, successes)]


def _shield(now: Situation) -> list[Step]:
    if not now.options.get("shield"):
        return []
    bonus = now.shield.ranged if now.ranged else now.shield.close
    return [Step(now.at.personal, SHIELD, "shield", bonus, "" if bonus else "no help")]


def _cover(now: Situation) -> list[Step]:
    if not now.options.get("cover"):
        return []
    bonus = now.cover.ranged if now.ranged else now.cover.close
    return [Step(now.at.environment, ENVIRONMENT, "cover", bonus, "" if bonus else "no help")]


def _special(now: Situation, so_far: list[Step]) -> list[Step]:
    steps: list[Step] = []
    for effect, share_lost in (("halved", 0.5), ("zeroed", 1)):
        if now.options.get(effect):
            # These cut and reduce, so they leave a negative total as it is.
            lost = max(0, total(so_far + steps)) * share_lost
            steps.append(Step(now.at.special, SPECIAL, effect, 0 - lost))
    return steps


def _ground(now: Situation) -> list[Step]:
    steps, step = [], now.at.environment
    if terrain := now.options.get("terrain"):
        steps.append(now.penalty(step, ENVIRONMENT, "terrain", terrain))
    if height := now.options.get("high_ground"):
        term = "high ground" if height > 0 else "low ground"
        if now.ranged:
            steps.append(Step(step, ENVIRONMENT, term, 0, "close only"))
        elif height > 0:
            steps.append(Step(step, ENVIRONMENT, term, height))
        elif now.options.get("reach"):
            steps.append(Step(step, ENVIRONMENT, term, 0, "reach"))
        else:
            steps.append(now.penalty(step, ENVIRONMENT, term, -height))
    return steps


def _unused(steps: list[Step], note: str) -> list[Step]:
    return [step._replace(change=0, note=note) for step in steps if step.term != "wasted"]
