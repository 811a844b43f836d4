"""Runs on a class that gives the network nothing."""

import pytest
import torch

from envs.adapters.plain import state_encoding
from envs.encoding import samples
from envs.errors import UserError
from rl import api
from rl.runs.model import load_model
from rl.settings.files import read_toml
from tests.runs import ROOT

MARKET = f"{ROOT / 'tests' / 'market.py'}:Market"
GAME = f"{MARKET}(players=2, rounds=2)"
TINY = {"iterations": 1, "threads": 1, "judge.every": 0, "selfplay.games": 8, "learn.steps": 2, "learn.batch": 16}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", autouse=True)
def few_random_games():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(samples, "_GAMES", 20)
        yield


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return api.train(GAME, settings=TINY | {"net.width": 16}, run_dir=tmp_path_factory.mktemp("encoded") / "run")


def test_a_run_opens_and_resumes_with_the_encoding_that_it_stored(run, monkeypatch):
    monkeypatch.setattr(state_encoding, "find_encoding", None)
    api.train(GAME, settings={"iterations": 2}, run_dir=run, resume=True)
    model = load_model(run, GAME)
    assert model.iteration == 2
    assert model.game.encoding() == read_toml(run / "config.toml")["net.encoding"] != ""


def test_a_variant_begins_with_the_weights_and_the_encoding_of_the_original(run, tmp_path):
    variant = f"{MARKET}(players=2, rounds=1)"
    new = api.train(variant, settings=TINY | {"learn.rate": 1e-9}, start_from=run, run_dir=tmp_path / "new")
    original = load_model(run, GAME)
    model = load_model(new, variant)
    assert model.game.encoding() == original.game.encoding()
    assert torch.allclose(model.network.table, original.network.table, atol=1e-6)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("players=3, rounds=1", "is for 2 players"), ("players=2, rounds=1, cards=9", "does not fit.*stall.*9 entries")],
)
def test_a_variant_that_the_network_does_not_fit_is_told_why(run, tmp_path, arguments, cause):
    with pytest.raises(UserError, match=cause):
        api.train(f"{MARKET}({arguments})", settings=TINY, start_from=run, run_dir=tmp_path / "new")
    assert not (tmp_path / "new").exists()
