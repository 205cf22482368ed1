"""The defense pool: steps 0 to 5.5 of the core order, and step A of the no-pool order."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from xl_defense.exalted.characters import MAX_SPECIALTY
from xl_defense.exalted.situation import Situation
from xl_defense.exalted.steps import POOL, Step, total


def core_pool(now: Situation) -> tuple[list[Step], float]:
    """The pool's steps, and how many dice charms really changed it by."""
    steps = _start(now)
    start = 2 * total(steps)
    added = now.options.get("charm_dice", 0)
    taken = now.options.get("charm_dice_penalty", 0)
    if added:
        steps.append(_dice(now.at.magic, "charm dice", added))
    if taken:
        steps.append(_dice(now.at.dice_cap, "charm dice penalty", -taken))
    if now.options["reducer_rule"] == "net":
        added -= taken
    else:
        start -= taken

    if added > 0 and added > (limit := _dice_limit(now)):
        steps.append(_dice(now.at.dice_cap, "wasted", limit - added, "dice cap", limit))
        added = limit

    pool = _at_least_minimum(now, start + added)
    if pool > start + added:
        steps.append(_dice(now.at.minimum, "Essence minimum", pool - start - added))
    used = 0 if now.inapplicable else pool - _at_least_minimum(now, start)
    return steps + _internal_wounds(now), used


def plain_pool(now: Situation) -> list[Step]:
    """Step A, where the defense is a number and charms come later."""
    return _start(now) + _internal_wounds(now)


def _start(now: Situation) -> list[Step]:
    steps = _printed_dv(now) if now.printed else _traits(now)
    if now.mobility and now.defense == "dodge" and now.options["mobility_rule"] == "internal":
        steps.append(now.penalty(now.at.penalties, POOL, "mobility", now.mobility / 2))
    if bonus_dice := now.options.get("bonus_dice"):
        steps.append(_dice(now.at.magic, "bonus dice", bonus_dice))
    return steps


def _traits(now: Situation) -> list[Step]:
    defender, at = now.defender, now.at
    ability_name = defender.ability_name or ("Dodge" if now.defense == "dodge" else "Ability")
    steps = [
        Step(at.traits, POOL, "Dexterity", defender.dexterity / 2),
        Step(at.traits, POOL, ability_name, defender.ability / 2),
        *_trait_adders(now),
    ]
    if "printed_dv" in now.options:
        steps.append(_dice(at.traits, "printed DV", 0, "has traits"))
    steps += specialty_steps(at.bonuses, now.options)
    if now.defense == "dodge" and defender.essence >= 2:
        steps.append(_dice(at.bonuses, "Essence", defender.essence))
    if now.defense == "parry" and (weapon := now.options.get("weapon_defense")):
        steps.append(_dice(at.bonuses, "weapon defense", weapon))
    return steps


def specialty_steps(step: str, options: Mapping[str, Any]) -> list[Step]:
    dice = options.get("specialty", 0)
    if dice > MAX_SPECIALTY:
        return [_dice(step, "specialty", MAX_SPECIALTY, "most", dice)]
    return [_dice(step, "specialty", dice)] if dice else []


def _printed_dv(now: Situation) -> list[Step]:
    printed = now.options["printed_dv"]
    steps = [Step(now.at.traits, POOL, "printed DV", printed, "doubled", printed)]
    steps += _trait_adders(now)
    if now.options.get("specialty"):
        steps.append(_dice(now.at.bonuses, "specialty", 0, "printed"))
    if now.defense == "parry" and now.options.get("weapon_defense"):
        steps.append(_dice(now.at.bonuses, "weapon defense", 0, "printed"))
    return steps


def _trait_adders(now: Situation) -> list[Step]:
    steps = []
    if bonus := now.options.get("dexterity_bonus"):
        steps.append(_dice(now.at.traits, "dexterity bonus", bonus))
    if bonus := now.options.get("ability_bonus"):
        steps.append(_dice(now.at.traits, "ability bonus", bonus))
    return steps


def _dice_limit(now: Situation) -> float:
    limits = {"dice": now.dice_cap, "static": 2 * now.static_limit}
    return limits.get(now.options["cap_rule"], min(limits.values()))


def _at_least_minimum(now: Situation, pool: float) -> float:
    essence = now.defender.essence
    if pool >= essence or essence < 2 or now.printed or not now.options["minimum_rule"]:
        return pool
    return max(pool, min(essence, now.base))


def _internal_wounds(now: Situation) -> list[Step]:
    if now.options["wound_rule"] == "internal" and (wounds := now.options.get("wounds")):
        return [now.penalty(now.at.minimum, POOL, "wounds", wounds / 2)]
    return []


def _dice(step: str, term: str, dice: float, note: str = "", detail: float = 0) -> Step:
    return Step(step, POOL, term, dice / 2, note, detail)
