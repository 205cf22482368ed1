"""The seven defense scores and CMAB. Abilities are modifiers, not scores."""

from __future__ import annotations

from xl_defense.fields import Field
from xl_defense.starwars import terms
from xl_defense.starwars.result import Result, Step

_BASE = {"hero": 10, "npc": 5}


def general_defense(
    kind: str,
    level: int,
    dexterity: int,
    *,
    size: str = "Medium",
    class_bonus: int = 0,
    armor: int = 0,
    other: int = 0,
) -> Result:
    """General Defense, which most attacks target.

    >>> general_defense("hero", 7, 3, armor=2).explain()
    'General Defense 18: base 10 + half level 3 + Dexterity 3 + armor 2'
    """
    return _add_up(
        "General Defense",
        _base_and_level(kind, level),
        _term(terms.DEXTERITY, dexterity),
        _term(terms.ARMOR, armor),
        _term(terms.CLASS_BONUS, class_bonus),
        _size(size),
        _term(terms.OTHER, other),
    )


def cmab(
    base_attack: int, strength: int, dexterity: int, *, size: str = "Medium", other: int = 0
) -> Result:
    """The Combat Maneuver Attack Bonus. Tiny and smaller creatures use Dexterity."""
    by_strength, by_dexterity = _term(terms.STRENGTH, strength), _term(terms.DEXTERITY, dexterity)
    tiny = terms.SIZE_MODIFIERS[terms.SIZE.check(size)] <= terms.SIZE_MODIFIERS["Tiny"]
    return _add_up(
        "CMAB",
        [Step(terms.BASE_ATTACK.name, terms.BASE_ATTACK.check(base_attack))],
        by_dexterity if tiny else by_strength,
        _size(size),
        _term(terms.OTHER, other),
    )


def cmd(
    kind: str,
    base_attack: int,
    strength: int,
    dexterity: int,
    *,
    size: str = "Medium",
    cmab_other: int = 0,
    other: int = 0,
    flat_footed: bool = False,
) -> Result:
    """Combat Maneuver Defense. Flat-footed drops a Dexterity bonus but keeps a penalty."""
    attack = cmab(
        base_attack, strength, dexterity, size=size, other=terms.CMAB_OTHER.check(cmab_other)
    )
    agility = _term(terms.DEXTERITY, dexterity)
    if terms.FLAT_FOOTED.check(flat_footed) and agility and agility[0].change > 0:
        agility = [Step(terms.DEXTERITY.name, 0, "flat-footed")]
    return _add_up(
        "CMD",
        [Step("base", _BASE[terms.KIND.check(kind)]), Step("CMAB", attack.value)],
        agility,
        _term(terms.OTHER, other),
    )


def fortitude(
    kind: str,
    level: int,
    constitution: int,
    *,
    size: str = "Medium",
    class_bonus: int = 0,
    species: int = 0,
    other: int = 0,
) -> Result:
    """Fortitude Defense, against poison, disease and the like."""
    return _add_up(
        "Fortitude Defense",
        _base_and_level(kind, level),
        _heroes_only(kind, _term(terms.SPECIES, species)),
        _term(terms.CONSTITUTION, constitution),
        _term(terms.CLASS_BONUS, class_bonus),
        _size(size),
        _term(terms.OTHER, other),
    )


def reflex(
    kind: str,
    level: int,
    dexterity: int,
    *,
    size: str = "Medium",
    class_bonus: int = 0,
    species: int = 0,
    other: int = 0,
    encumbrance: int = 0,
) -> Result:
    """Reflex Defense, the one score that is better for being small."""
    return _add_up(
        "Reflex Defense",
        _base_and_level(kind, level),
        _heroes_only(kind, _term(terms.SPECIES, species)),
        _term(terms.DEXTERITY, dexterity),
        _term(terms.CLASS_BONUS, class_bonus),
        _size(size, sign=-1),
        _term(terms.OTHER, other),
        _heroes_only(kind, _term(terms.ENCUMBRANCE, encumbrance, sign=-1)),
    )


def will(
    kind: str, level: int, wisdom: int, *, class_bonus: int = 0, species: int = 0, other: int = 0
) -> Result:
    """Will Defense, against attacks on the mind."""
    return _add_up(
        "Will Defense",
        _base_and_level(kind, level),
        _heroes_only(kind, _term(terms.SPECIES, species)),
        _term(terms.WISDOM, wisdom),
        _term(terms.CLASS_BONUS, class_bonus),
        _term(terms.OTHER, other),
    )


def injury_defense(
    kind: str,
    level: int,
    constitution: int,
    *,
    size: str = "Medium",
    class_bonus: int = 0,
    species: int = 0,
    other: int = 0,
) -> Result:
    """Devastating Injury Defense. Here it is the NPC whose level is halved."""
    level = terms.LEVEL.check(level)
    return _add_up(
        "Devastating Injury Defense",
        [Step("level", level) if _is_hero(kind) else Step("half level", level // 2, "completed")],
        _heroes_only(kind, _term(terms.SPECIES, species)),
        _term(terms.CONSTITUTION, constitution),
        _term(terms.CLASS_BONUS, class_bonus),
        _size(size),
        _term(terms.OTHER, other),
    )


def force_defense(kind: str, *, species: int = 0, size_modifier: int = 0, other: int = 0) -> Result:
    """Force Defense, which adds to whichever score a Force power targets."""
    steps = (
        _term(terms.SPECIES, species)
        + _term(terms.SIZE_MODIFIER, size_modifier)
        + _term(terms.OTHER, other)
    )
    return _add_up("Force Defense", [Step("base", 0)], _heroes_only(kind, steps))


def _add_up(name: str, *groups: list[Step]) -> Result:
    steps = tuple(step for group in groups for step in group)
    return Result(name, sum(step.change for step in steps), steps)


def _is_hero(kind: str) -> bool:
    return bool(terms.KIND.check(kind) == "hero")


def _base_and_level(kind: str, level: int) -> list[Step]:
    level = terms.LEVEL.check(level)
    if _is_hero(kind):
        return [Step("base", _BASE["hero"]), Step("half level", level // 2)]
    return [Step("base", _BASE["npc"]), Step("level", level)]


def _term(field: Field, value: int, sign: int = 1) -> list[Step]:
    value = field.check(value)
    return [Step(field.name, sign * value)] if value else []


def _size(size: str, sign: int = 1) -> list[Step]:
    size = terms.SIZE.check(size)
    modifier = terms.SIZE_MODIFIERS[size]
    return [Step(f"{size} size", sign * modifier)] if modifier else []


def _heroes_only(kind: str, steps: list[Step]) -> list[Step]:
    return steps if _is_hero(kind) else [Step(step.term, 0, "npc") for step in steps]
