"""Fights in a real LibreOffice. Every expected number is worked from the rules in a comment."""

import pytest

from tests.support.workbooks import EXAMPLES
from xl_defense import fill, recalculate

CAST = """\
Name,Type,Essence,Dexterity,Dodge,Melee,Weapon Defense,Speed,Mobility,Shield,Wounds,DDV,PDV
Ash*,Solar,3,4,4,5,1,4,1,,,,
Ashen Birch,Terrestrial,2,3,3,4,1,6,,target,1,,
Cur,Extra,,,,,,,,,,3,2
"""
# At rest. Ash: dodge 11/2 - 1 = 4.5, so 5; parry 10/2 = 5.
# Birch: dodge 8/2 - 1 wound - 1 shield's mobility + 1 shield = 3; parry 8/2 - 1 + 1 = 4.
ASH, BIRCH, CUR = 7, 8, 9
JOIN, TICK, ACTION, FLURRY, DAMAGE, ONSLAUGHT, COVER, UNBLOCKABLE, UNDODGEABLE, UNEXPECTED, KIND = (
    "HIJKLMNOPQR"
)


class Table:
    def __init__(self, calc):
        self.calc = calc

    def enter(self, row, entries):
        for column, value in entries.items():
            self.calc.type("Combat", f"{column}{row}", str(value))

    def state(self):
        """For each: next tick, dodge, parry, best, DV penalty, wounds."""
        return [" ".join(row) for row in self.calc.shown("Combat", "B7:G9")]

    def clock(self):
        return self.calc.cell("Combat", "D1"), self.calc.cell("Combat", "J1")


@pytest.fixture
def table(calc, tmp_path):
    (tmp_path / "cast.csv").write_text(CAST)
    fill("exalted-roster", tmp_path / "cast.csv", tmp_path / "cast.xlsx")
    calc.open(tmp_path / "cast.xlsx")
    table = Table(calc)
    for row, name, successes in ((ASH, "Ash*", 8), (BIRCH, "Ashen Birch", 6), (CUR, "Cur", 1)):
        table.enter(row, {"A": name, JOIN: successes})
    return table


def test_three_rounds(table, calc, tmp_path):
    # First ticks: 8 - 8 = 0, 8 - 6 = 2, and 8 - 1 = 7 kept to 6.
    assert table.state() == ["0 5 5 5 0 0", "2 3 4 4 0 1", "6 3 2 3 0 0"]
    assert table.clock() == ("0", "Ash*, on tick 0")

    # Round 1. Ash attacks twice (Speed 4, -2). The second blow meets onslaught 1: parry 3.
    table.enter(ASH, {ACTION: "2 attacks"})
    table.enter(BIRCH, {ONSLAUGHT: 1})
    table.enter(4, {"A": "Ashen Birch", "B": 2, "C": 5})
    # Two dice beat DV 3 only with two tens.
    assert [calc.cell("Combat", c) for c in ("G4", "H4", "J4")] == ["3", "1%", "Hit, with 2 left"]
    # 4 levels is -2, which takes the place of Birch's -1. Birch attacks on 2 (Speed 6, -1).
    table.enter(BIRCH, {ONSLAUGHT: "", DAMAGE: 4, ACTION: "Attack"})
    assert table.state() == ["4 3 3 3 2 0", "8 1 2 2 1 2", "6 3 2 3 0 0"]
    assert table.clock() == ("2", "Ash*, on tick 4")

    # Round 2. Ash dashes on 4 (Speed 3, -2). With no parry, 0 - 2 + 3 cover against arrows is 1.
    table.enter(ASH, {TICK: 4, ACTION: "Dash", COVER: "75%", KIND: "ranged"})
    # Cur jumps and attacks on 6 (Speed 5, -2), and has taken 2 levels: -1 for an extra.
    table.enter(CUR, {ACTION: "Jump", FLURRY: "Attack", DAMAGE: 2})
    assert table.state() == ["7 6 1 6 2 0", "8 1 2 2 1 2", "11 0 0 0 2 1"]
    assert calc.cell("Combat", "U7") == (
        "Dodge DV 6: (Dexterity 4 + Dodge 4 + Essence 3) / 2 = 5.5, action -2, mobility -1, "
        "cover +3, rounded up"
    )

    # Round 3. Birch guards on 8 (Speed 3, -0); by then Ash's DV has refreshed.
    table.enter(ASH, {COVER: "", KIND: "", UNDODGEABLE: "yes"})
    table.enter(BIRCH, {TICK: 8, ACTION: "Guard", UNBLOCKABLE: "yes"})
    table.enter(CUR, {DAMAGE: 4})
    assert table.state() == ["7 0 5 5 0 0", "11 2 0 2 0 2", "out 0 0 0 2 Incapacitated"]
    table.enter(ASH, {TICK: 8, ACTION: "Guard", UNEXPECTED: "yes"})
    assert table.state()[0] == "11 0 0 0 0 0"
    assert table.clock() == ("8", "Ash* and 1 more, on tick 11")

    # One house rule reaches Combat and Roster: Birch's dodge is (8 - 2) / 2, and (8 - 1) / 2.
    calc.type("House rules", "B9", "internal")
    assert (calc.cell("Combat", "C8"), calc.cell("Roster", "B3")) == ("3", "4")
    report = recalculate(calc.save(tmp_path / "after.xlsx"))
    assert (report.changes, report.kept, report.errors) == ([], [], [])


def test_sorting_and_inserting_never_changes_whose_dv_is_whose(table, calc):
    before = table.state()
    calc.sort("Roster", "A1:AE54")
    assert calc.row("Roster", "A2:C2") == ["Cur", "3", "2"]
    assert calc.row("Roster", "A4:C4") == ["Ash*", "5", "5"]
    calc.insert_row("Roster", 2)
    assert table.state() == before

    calc.insert_column("Roster", 10)
    calc.type("Roster", "J1", "Charm Dice Penalty")
    calc.type("Roster", "J5", "2")
    assert (calc.row("Roster", "B5:C5"), table.state()[0]) == (["4", "4"], "0 4 4 4 0 0")

    for cell, value in (("A900", "Far"), ("H900", "4")):
        calc.type("Roster", cell, value)
    table.enter(CUR, {"A": "Far"})
    calc.sort("Combat", "A6:AE9")
    assert table.state() == ["6 2 2 2 0 0", "2 3 4 4 0 1", "0 4 4 4 0 0"]


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ({"A": "Nobody"}, "not on the Roster"),
        ({ACTION: "Sing"}, "no numbers for this action"),
        ({TICK: "soon"}, "take numbers"),
        ({DAMAGE: "lots"}, "Damage takes a whole number"),
        ({COVER: "wall"}, 'cover: "wall"'),
    ],
)
def test_a_bad_row_shows_its_reason_and_no_dv(table, calc, entries, reason):
    table.enter(ASH, entries)
    assert reason in calc.cell("Combat", "U7")
    assert calc.cell("Combat", "E7") in ("", "#VALUE!")
    assert table.state()[1] == "2 3 4 4 0 1"


@pytest.mark.parametrize("game", ["exalted", "starwars"])
def test_libreoffice_agrees_with_every_value_that_we_store(calc, tmp_path, game):
    source = EXAMPLES / f"{game}-cast.csv"
    roster = fill(f"{game}-roster", source, tmp_path / "roster.xlsx").files
    for path in roster + fill(f"{game}-character", source, tmp_path / "each").files[-3:-1]:
        calc.open(path)
        report = recalculate(calc.save(tmp_path / "saved.xlsx"), check=True)
        assert (report.changes, report.kept, report.errors) == ([], [], [])
