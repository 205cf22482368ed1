"""One defense against one attack: the facts that several steps of the calculation share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from xl_defense.errors import InputError
from xl_defense.exalted import protection
from xl_defense.exalted.characters import TYPES, published_cap
from xl_defense.exalted.health import Incapacitated
from xl_defense.exalted.modifiers import IGNORABLE
from xl_defense.exalted.rulings import with_defaults
from xl_defense.exalted.steps import STEP_NAMES, Step

_CHARM_BONUSES = (
    "charm_dice",
    "charm_dv",
    "first_excellency",
    "second_excellency",
    "third_excellency",
)
_INAPPLICABLE_WHEN = {
    "dodge": ("undodgeable", "unexpected", "inapplicable"),
    "parry": ("unblockable", "unexpected", "inapplicable"),
}


class Defender(NamedTuple):
    defense: str
    dexterity: int
    ability: int
    essence: int
    character_type: str
    ability_name: str = ""


def needs_dice_cap(whom: str) -> InputError:
    return InputError(
        "dice cap",
        f'a charm bonus needs one, and there is none for {whom}. Add "dice cap" and your number.',
    )


def static_limit(cap_basis: str, dice_cap: int, traits: int) -> float:
    return (traits if cap_basis == "traits" else dice_cap) / 2


class Situation:
    def __init__(self, defender: Defender, given: Mapping[str, Any]) -> None:
        self.defender = defender
        self.defense = defender.defense
        self.character = TYPES[defender.character_type]
        self.options: dict[str, Any] = with_defaults(given)
        options = self.options
        self.at = STEP_NAMES[options["rules"]]
        self.printed = not defender.dexterity
        if self.printed and "printed_dv" not in options:
            raise InputError(
                "Dexterity",
                f"it is blank or 0. Type a Dexterity, or give a printed DV for the {self.defense}.",
            )
        self.attribute: int = defender.dexterity + options.get("dexterity_bonus", 0)
        self.ability: int = defender.ability + options.get("ability_bonus", 0)
        self.base = self.attribute + self.ability
        self.ranged: bool = options.get("attack_type") == "ranged"
        self.shield = protection.of_shield(options.get("shield", 0))
        self.cover = protection.of_cover(options.get("cover", 0))
        self.mobility: int = options.get("mobility", 0) + self.shield.mobility
        ignored = options.get("ignore", ())
        self.ignored = IGNORABLE if "all" in ignored else ignored
        self.inapplicable = self._why_inapplicable()
        self.has_charm_bonus = any(map(options.get, _CHARM_BONUSES))
        # A cap binds bonuses only, so without any its size does not matter.
        self.dice_cap = self._dice_cap() if self.has_charm_bonus else 0
        basis = "type" if self.printed else options["cap_basis"]
        self.static_limit = static_limit(basis, self.dice_cap, self.base)

    def _why_inapplicable(self) -> str:
        if self.defense == "none":
            return "not defending"
        if isinstance(self.options.get("wounds"), Incapacitated):
            return "incapacitated"
        return next(filter(self.options.get, _INAPPLICABLE_WHEN[self.defense]), "")

    def _dice_cap(self) -> int:
        cap: int | None = self.options.get("dice_cap")
        if cap is None and not self.printed:
            cap = published_cap(
                self.character,
                self.attribute,
                self.ability,
                self.defender.essence,
                self.options.get("specialty", 0),
                self.defense == "parry" and self.options.get("uses_martial_arts", False),
            )
        if cap is None:
            raise needs_dice_cap("a printed DV" if self.printed else f"a {self.character.name}")
        return cap

    def penalty(self, step: str, part: str, name: str, size: float) -> Step:
        """A penalty's step, which changes nothing where a charm ignores it."""
        if name in self.ignored:
            return Step(step, part, name, 0, "ignored")
        return Step(step, part, name, -size)
