import re

import pytest

from tests.support.cases import VALUE, Case
from tests.support.hosts import through_xlwings
from xl_defense.formulas import FORMULAS

VBA_KEYWORDS = "type option single string input case end date mod optional attribute caller"


@pytest.fixture(scope="module")
def answer():
    spill = -2146826243
    return through_xlwings([Case(VALUE, "EXALTED_DV", ("dodge", 4, _Com(spill)))])


class _Com(int):
    """An error's COM number, which must not be turned into a float on the way."""

    def __reduce__(self):
        return int, (int(self),)


def test_xlwings_generates_a_wrapper_for_each_function(answer):
    assert set(re.findall(r"^Function (\w+)\(", answer["vba"], re.MULTILINE)) == set(FORMULAS)
    assert max(map(len, answer["vba"].splitlines())) < 1023  # VBA's longest line


def test_help_fits_the_function_wizard(answer):
    for name, (description, *arguments) in answer["help"].items():
        assert description == FORMULAS[name].help
        assert len(arguments) <= 60
        assert sum(len(argument) + 1 for argument, _ in arguments) <= 254
        for argument, help in [(name, description), *arguments]:
            assert argument not in VBA_KEYWORDS.split()
            assert 0 < len(help) <= 255
            assert not help.startswith("Positional argument")


def test_an_error_that_xlwings_has_no_name_for_is_not_a_blank(answer):
    assert answer["results"] == [VALUE]
