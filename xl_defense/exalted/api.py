"""The Python calls: each checks what it is given, then asks the rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from xl_defense.errors import InputError
from xl_defense.exalted.characters import (
    ABILITY,
    ATTRIBUTE,
    CHARACTER_TYPE,
    DEFENSE,
    DEXTERITY,
    ESSENCE,
    TYPES,
    published_cap,
)
from xl_defense.exalted.defense import defense_value
from xl_defense.exalted.modifiers import DV_OPTIONS, DVOptions
from xl_defense.exalted.result import Result
from xl_defense.exalted.situation import Defender
from xl_defense.fields import check_keywords

if TYPE_CHECKING:
    from typing import Unpack


def dv(
    defense: str,
    dexterity: int | None,
    ability: int | None,
    essence: int = 1,
    character_type: str = "Solar",
    **options: Unpack[DVOptions],
) -> Result:
    """The Defense Value for "dodge", "parry" or "none".

    >>> dv("dodge", 4, 4, 3, wounds=2, charm_dv=1).value
    5
    """
    defender = _defender(defense, dexterity, ability, essence, character_type)
    return defense_value(defender, check_keywords(DV_OPTIONS, options))


def dice_cap(
    character_type: str,
    attribute: int,
    ability: int,
    essence: int = 1,
    *,
    specialty: int = 0,
    martial_arts: bool = False,
) -> int:
    """The most dice that charms may add to a pool.

    >>> dice_cap("Terrestrial", 5, 3, specialty=2)
    5
    """
    character = TYPES[CHARACTER_TYPE.check(character_type)]
    cap = published_cap(
        character,
        ATTRIBUTE.check(attribute),
        ABILITY.check(ability),
        ESSENCE.check(essence),
        DV_OPTIONS["specialty"].check(specialty),
        DV_OPTIONS["uses_martial_arts"].check(martial_arts),
    )
    if cap is None:
        raise InputError(
            CHARACTER_TYPE.name,
            f'no dice cap is published for a {character.name}. Choose one and use it as "dice cap".',
        )
    return cap


def _defender(
    defense: str, dexterity: int | None, ability: int | None, essence: int, character_type: str
) -> Defender:
    return Defender(
        DEFENSE.check(defense),
        DEXTERITY.check(dexterity),
        ABILITY.check(ability),
        ESSENCE.check(essence),
        CHARACTER_TYPE.check(character_type),
    )
