from itertools import product

import icepool
import pytest

from xl_defense import InputError, exalted


def successes(face, target=7, extra=False):
    return (face >= target) + (face == 10 and not extra)


@pytest.mark.parametrize("dice", [0, 1, 7, 20, 60, 200])
@pytest.mark.parametrize(
    ("target", "extra", "defense_dice"), [(7, False, 0), (7, True, 3), (4, False, 2), (10, True, 0)]
)
def test_odds_agree_with_icepool(dice, target, extra, defense_dice):
    attack = dice @ icepool.d10.map(lambda face: successes(face, target, extra))
    lead = attack - defense_dice @ icepool.d10.map(lambda face: successes(face))
    for dv in (0, 1, dice // 3, dice // 2, dice, 2 * dice, 999):
        ours = exalted.hit_chance(
            dice, dv, target_number=target, extra=extra, defense_dice=defense_dice
        )
        assert abs(ours - lead.probability(">", dv)) < 1e-12


@pytest.mark.parametrize(
    ("options", "needed"),
    [
        ({}, lambda dv: dv),
        ({"bonus_successes": 3}, lambda dv: dv - 3),
        ({"external_penalty": -1}, lambda dv: dv + 1),
        ({"external_penalty": 2, "ignores_penalties": True}, lambda dv: dv),
        ({"ignores_penalties": True, "dv_rule": "penalty"}, lambda dv: 0),
    ],
)
def test_odds_agree_with_counting_every_roll(options, needed):
    for dice, defense_dice, dv in product(range(4), range(2), range(5)):
        rolls = list(product(range(1, 11), repeat=dice + defense_dice))
        hits = sum(
            sum(map(successes, roll[:dice])) > needed(dv + sum(map(successes, roll[dice:])))
            for roll in rolls
        )
        assert exalted.hit_chance(dice, dv, defense_dice=defense_dice, **options) == hits / len(
            rolls
        )


@pytest.mark.parametrize(("dice", "defense_dice"), [(201, 0), (10**9, 0), (5, 201)])
def test_more_than_200_dice_is_refused(dice, defense_dice):
    with pytest.raises(InputError, match="0 to 200"):
        exalted.hit_chance(dice, 3, defense_dice=defense_dice)


def test_successes_left_never_go_below_zero():
    assert exalted.attack(2, 5) == 0
    assert exalted.attack(5, 4, bonus_successes=2, external_penalty=1) == 2
