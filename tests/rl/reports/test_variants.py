import numpy as np
import pytest

from rl.judge.traits import Trait
from rl.reports.variants.figures import compare_variants, holm


def run_with(chance, random, traits=1, games=200):
    return {f"trait {number}": Trait("", random.random(games) < chance, games) for number in range(traits)}


def differences(*variants):
    rows = compare_variants(variants)["traits"]
    return [figure["differs"] for row in rows for figure in row["variants"][1:]]


def test_holms_correction():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_equal_variants_are_seldom_called_different_however_many_traits_are_compared():
    """Twelve comparisons with no correction would raise an alarm in nearly half of the trials."""
    random = np.random.default_rng(0)
    trials = [[[run_with(0.4, random, traits=6)] for _ in range(3)] for _ in range(60)]
    assert sum(any(differences(*variants)) for variants in trials) <= 6


def test_several_seeds_do_not_take_the_luck_of_training_for_a_difference():
    random = np.random.default_rng(0)
    first = [run_with(chance, random, games=2000) for chance in (0.3, 0.5, 0.7)]
    second = [run_with(chance, random, games=2000) for chance in (0.6, 0.4, 0.65)]
    assert differences(first[:1], second[:1]) == [True]
    assert differences(first, second) == [False]


def test_one_line_of_play_against_another_shows_nothing():
    wins, losses = ([{"wins": Trait("", np.full(200, won), samples=1)}] for won in (True, False))
    assert differences(wins, losses) == [False]


def test_seeds_that_all_agree_on_a_sure_win_and_a_sure_loss_show_a_difference():
    random = np.random.default_rng(0)
    wins, losses = ([run_with(chance, random) for _ in range(3)] for chance in (1, 0))
    assert differences(wins, losses) == [True]
