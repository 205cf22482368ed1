"""The results on an Exalted character's page."""

from __future__ import annotations

from collections.abc import Mapping

from xl_defense.sheets import look
from xl_defense.sheets.one_character import Workings
from xl_defense.sheets.page import Page

_ATTACK_TYPES = ("close", "ranged")


class Panels:
    def __init__(
        self, page: Page, workings: Workings, at: Mapping[str, str], options: str, weapons: range
    ) -> None:
        self._page, self._workings, self._at, self._options = page, workings, at, options
        self._weapons = weapons
        given = "&".join(
            at[t] for t in ("Name", "Dexterity", "Printed Dodge DV", "Printed Parry DV")
        )
        self._unused = workings.helper("Nothing typed yet", f'{given}=""')

    def _result(self, cells: str, formula: str, style: str = look.RESULT) -> None:
        self._page.formula(cells, f'IF({self._unused},"",{formula})', style)

    def _arguments(self, defense: str, ability: str, more: str = "") -> str:
        """The arguments of EXALTED_DV, which several other functions share."""
        at = self._at
        traits = f"{at['Dexterity']},{ability},{at['Essence']},{at['Type']}"
        return f"{defense},{traits},{self._options}{more}"

    def _parry(self, ability: str, specialty: str, defense: str, name: str = '"parry"') -> str:
        unarmed = f'{ability}="Martial Arts"'
        # An Ability that is neither is handed on as it is, so that the reason names it.
        melee = f'IF(OR({ability}="",{ability}="Melee"),{self._at["Melee"]},{ability}&"?")'
        rating = f"IF({unarmed},{self._at['Martial Arts']},{melee})"
        more = (
            f',"parry specialty",{specialty},"weapon defense",{defense},'
            f'"uses martial arts",{unarmed}'
        )
        return self._arguments(name, f'IF({name}="dodge",{self._at["Dodge"]},{rating})', more)

    def draw(self) -> None:
        page, helper = self._page, self._workings.helper
        rows = self._weapons
        by_weapon = {row: self._parry(*(page.at(f"{c}{row}") for c in "BCD")) for row in rows}
        listed = {row: f"COUNTA({page.at(f'A{row}:D{row}')})>0" for row in rows}
        listed[rows[0]] = f"OR({listed[rows[0]]},COUNTA({page.at(f'A{rows[0]}:D{rows[-1]}')})=0)"
        for row in rows:
            self._result(f"E{row}", f'IF({listed[row]},EXALTED_DV({by_weapon[row]}),"")')
        dodge = self._arguments('"dodge"', self._at["Dodge"])
        page.text("G2:H2", "Defense Values", look.SECTION)
        for column, title in zip("IJK", ("Dodge", "Parry", "Best"), strict=True):
            page.text(f"{column}2", title, look.HEADER)
        for top, attack in zip((3, 5), _ATTACK_TYPES, strict=True):
            against = f',"attack type","{attack}"'
            parries = [
                helper(
                    f"Weapon {number}, {attack}",
                    f'IF({self._unused},"",IF({listed[row]},EXALTED_DV({by_weapon[row]}{against}),""))',
                )
                for number, row in enumerate(rows, 1)
            ]
            page.text(f"G{top}:H{top + 1}", f"Against a {attack} attack")
            formulas = (
                f"EXALTED_DV({dodge}{against})",
                f"MAX({','.join(parries)})",
                f"MAX(I{top},J{top})",
            )
            for column, formula in zip("IJK", formulas, strict=True):
                self._result(f"{column}{top}:{column}{top + 1}", formula, look.BIG_RESULT)
        self._workings.results(
            {"Dodge DV": page.at("I3"), "Parry DV": page.at("J3"), "Best DV": page.at("K3")}
        )
