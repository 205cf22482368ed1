"""Mental Defense Values (secondary)."""

import math
from collections.abc import Mapping
from typing import Annotated, Any

from xl_defense.exalted.characters import ABILITY
from xl_defense.exalted.defense import rounded
from xl_defense.exalted.modifiers import Action, Specialty
from xl_defense.exalted.pool import specialty_steps
from xl_defense.exalted.result import Result
from xl_defense.exalted.rulings import Rulings
from xl_defense.exalted.steps import PERSONAL, POOL, RESULT, Step, total
from xl_defense.fields import Choice, Choices, Field, Number, declared, option

MAX_APPEARANCE = 3
STRENGTH_OF = {"intimacy": 1, "virtue": 2, "motivation": 3}

MENTAL_DEFENSE = Field("defense", Choice("dodge", "parry"), '"dodge" or "parry".')
TRAIT = Field(
    "trait", ABILITY.kind, "Willpower for a dodge; Charisma or Manipulation for a parry.", default=0
)
MENTAL_ABILITY = Field(
    "Ability", ABILITY.kind, "Integrity for a dodge; the social Ability for a parry.", default=0
)
_TIES = Choices(*STRENGTH_OF)


class MDVOptions(Rulings, total=False):
    specialty: Specialty
    appearance: Annotated[
        int, option(Number(), "The defender's Appearance less the attacker's. At most 3 count.")
    ]
    opposed_by: Annotated[
        str, option(_TIES, "What in the defender opposes the attack. The strongest counts.")
    ]
    supported_by: Annotated[
        str, option(_TIES, "What in the defender supports the attack. The strongest counts.")
    ]
    other: Annotated[int, option(Number(), "Signed MDV from anything else.")]
    action: Action


MDV_OPTIONS = declared(MDVOptions)


def mental_defense_value(
    defense: str, trait: int, ability: int, essence: int, options: Mapping[str, Any]
) -> Result:
    dodges = defense == "dodge"
    names = ("Willpower", "Integrity") if dodges else ("Attribute", "Ability")
    steps = [Step("", POOL, names[0], trait / 2), Step("", POOL, names[1], ability / 2)]
    steps += specialty_steps("", options)
    if dodges:
        steps.append(Step("", POOL, "Essence", max(essence, 1) / 2))
    rounding, half = "down" if dodges else "up", total(steps)
    if half % 1:
        whole = math.floor(half) if dodges else math.ceil(half)
        steps.append(Step("", RESULT, f"rounded {rounding}", whole - half))

    appearance = max(-MAX_APPEARANCE, min(options.get("appearance", 0), MAX_APPEARANCE))
    changes = {"appearance": appearance}
    for keyword, sign in (("opposed_by", 1), ("supported_by", -1)):
        if ties := options.get(keyword):
            strongest = max(ties, key=STRENGTH_OF.__getitem__)
            changes[f"{MDV_OPTIONS[keyword].name} {strongest}"] = sign * STRENGTH_OF[strongest]
    changes.update(other=options.get("other", 0), action=-options.get("action", 0))
    steps += [Step("", PERSONAL, term, change) for term, change in changes.items() if change]
    return rounded(f"{defense.title()} MDV", steps, rounding)
