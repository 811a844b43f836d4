"""The environments, with several players and with hidden cards."""

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import api_test

from envs.adapters.pettingzoo import PettingZooEnv
from envs.errors import UserError
from envs.gym import GameEnv
from envs.registry import make_game
from envs.vector_modes import make_vector_env
from tests.tabletop import Coins, LastStone, OneCardPoker

LEFT = 0
PASS = 0


@pytest.fixture(scope="module")
def coins():
    return make_game(Coins)


@pytest.fixture(scope="module")
def poker():
    return make_game(OneCardPoker)


def versus(game, **arguments):
    return gymnasium.make("envs:Versus-v0", game=game, **arguments).unwrapped


def test_the_last_step_gives_every_players_score(coins):
    env = GameEnv(coins)
    env.reset()
    *_, (_, reward, over, _, info) = (env.step(LEFT) for _ in range(6))
    assert over and info["results"] == [3 + 1, 1 + 5, 4 + 2]
    assert reward == 6


@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
def test_a_batch_gives_every_players_score(coins, mode):
    env = make_vector_env(coins, 2, autoreset_mode=mode)
    env.reset()
    *_, (*_, infos) = (env.step([LEFT, 1 - LEFT]) for _ in range(6))
    assert infos.get("final_info", infos)["results"].tolist() == [[4, 6, 6], [2 + 4, 5 + 1, 1 + 3]]


@pytest.mark.parametrize(("side", "score"), [("first", 4), ("second", 6), ("third", 6)])
def test_the_agent_takes_any_seat_and_gets_that_seats_score(coins, side, score):
    env = versus(coins, side=side, opponent=lambda turn: LEFT)
    env.reset()
    assert [env.step(LEFT)[1] for _ in range(2)] == [0, score]


def test_a_random_side_is_any_seat():
    env = versus(LastStone(players=4, stones=9))
    assert {env.reset(seed=seed)[1]["to_play"] for seed in range(30)} == {0, 1, 2, 3}


def test_a_seat_that_the_game_lacks_is_refused(coins):
    with pytest.raises(UserError, match="is for 3 players, so it has no fourth side"):
        versus(coins, side="fourth")


def test_an_opponent_is_told_its_own_card_and_moves_and_no_more(poker):
    turns = []
    env = versus(poker, side="second", opponent=lambda turn: turns.append(turn) or PASS, render_mode="ansi")
    env.reset(seed=0)
    cards = OneCardPoker().deals[env.moves[0]]
    assert str(cards[1]) in env.render() and str(cards[0]) not in env.render()
    env.step(1 - PASS)
    assert [turn.moves for turn in turns] == [(), (PASS,)]
    assert [turn.view for turn in turns] == [(cards[0], ()), (cards[0], ("pass", "bet"))]
    assert all(turn.state is None for turn in turns)


def test_each_pettingzoo_agent_observes_only_its_own_card(poker):
    env = PettingZooEnv(poker)
    seen = {}
    for seed in range(40):
        env.reset(seed=seed)
        cards = OneCardPoker().deals[env._env.moves[0]]
        for agent, card in zip(env.agents, cards, strict=True):
            seen.setdefault((agent, card), set()).add(env.observe(agent)["observation"].tobytes())
    assert len(seen) == 6
    assert all(len(observations) == 1 for observations in seen.values())
    assert len({observation for (agent, _), (observation,) in seen.items() if agent == "player_1"}) == 3


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoos_own_check_passes(coins, poker):
    for game in (coins, poker):
        env = PettingZooEnv(game)
        api_test(env, num_cycles=20)
        assert len(env.possible_agents) == game.num_players
        assert np.issubdtype(env.observation_space("player_0")["observation"].dtype, np.floating)
