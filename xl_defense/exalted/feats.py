"""Unrolled values, which are not halved: a feat of strength, a leap."""

from collections.abc import Mapping
from typing import Any

from xl_defense.exalted.characters import TYPES, published_cap
from xl_defense.exalted.defense import rounded
from xl_defense.exalted.modifiers import (
    BonusDice,
    CharmDice,
    DiceCap,
    Rounding,
    Specialty,
    StuntDice,
    VirtueDice,
)
from xl_defense.exalted.pool import specialty_steps
from xl_defense.exalted.result import Result
from xl_defense.exalted.rulings import Rulings, with_defaults
from xl_defense.exalted.situation import needs_dice_cap, static_limit
from xl_defense.exalted.steps import CHARMS, PERSONAL, Step
from xl_defense.fields import declared


class UnrolledOptions(Rulings, total=False):
    specialty: Specialty
    stunt_dice: StuntDice
    virtue_dice: VirtueDice
    bonus_dice: BonusDice
    charm_dice: CharmDice
    dice_cap: DiceCap
    rounding: Rounding


UNROLLED_OPTIONS = declared(UnrolledOptions)


def unrolled_value(
    attribute: int, ability: int, essence: int, character_type: str, given: Mapping[str, Any]
) -> Result:
    options, character = with_defaults(given), TYPES[character_type]
    steps = [Step("", PERSONAL, "Attribute", attribute), Step("", PERSONAL, "Ability", ability)]
    steps += [s._replace(part=PERSONAL, change=2 * s.change) for s in specialty_steps("", options)]
    for keyword in ("stunt_dice", "virtue_dice", "bonus_dice"):
        if dice := options.get(keyword):
            steps.append(Step("", PERSONAL, UNROLLED_OPTIONS[keyword].name, dice))

    if dice := options.get("charm_dice"):
        specialty = options.get("specialty", 0)
        limit = options.get(
            "dice_cap", published_cap(character, attribute, ability, essence, specialty)
        )
        if limit is None:
            raise needs_dice_cap(f"a {character.name}")
        if options["unrolled_rule"] == "half":
            limit = static_limit(options["cap_basis"], limit, attribute + ability)
        steps.append(Step("", CHARMS, "charm dice", dice))
        if dice > limit:
            steps.append(Step("", CHARMS, "wasted", limit - dice, "dice cap", limit))
    return rounded("Unrolled value", steps, options.get("rounding", character.rounding))
