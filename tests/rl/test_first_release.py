"""Programs written against the manual of version 0.1.0. They speak for its users, so they do not follow the code."""

import json
import re
import shutil
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from torch import nn

from rl import api
from tests.runs import ROOT

TINY = {"iterations": 2, "selfplay.games": 16, "learn.steps": 2, "judge.every": 0, "judge.simulations": 4}

PLAYER = "--game --net --sims"
TRAINING = "--seed --run-dir --set --minutes --resume"
FLAGS = {
    "rl.train": f"--game --net {TRAINING} --from --threads --device",
    "rl.eval": f"{PLAYER} --vs --games --positions --all-checkpoints --seed --save-games --json",
    "rl.analyze": f"{PLAYER} --position --positions --json",
    "rl.play": f"{PLAYER} --side --web --host --port",
    "rl.solve": "--game --position --positions --play-out --tree --best --json --no-book --max-nodes",
    "rl.compare": "--against --metric --csv --png",
    "rl.export": "--game --net --out",
    "rl.bench": "--seconds --threads --json",
    "rl.nav.__main__ train": f"--model {TRAINING}",
    "rl.nav.__main__ route": "--map --json --from --to --bound --png --geojson",
    "rl.nav.__main__ eval": "--map --json --scenarios --queries --seed",
}


class Stones:
    """Take one or two of seven stones, and win by taking the last. It has every optional member."""

    num_actions, max_moves = 2, 20
    symmetries = [(list(range(8)), [0, 1])]

    def initial(self):
        return (7, 0)

    def to_play(self, state):
        return state[1]

    def legal(self, state):
        return [action for action in range(2) if action < state[0]]

    def step(self, state, action):
        return (state[0] - action - 1, 1 - state[1])

    def outcome(self, state):
        return None if state[0] else (1 if state[1] else -1)

    def observe(self, state):
        return [state[0] == count for count in range(8)]

    def render(self, state):
        return "o" * state[0]

    def move_name(self, state, action):
        return ("one", "two")[action]


class BatchedStones:
    batched, num_actions = True, 2

    def initial(self, count):
        return np.tile([7, 0], (count, 1))

    def to_play(self, states):
        return states[:, 1]

    def legal(self, states):
        return np.arange(2) < states[:, :1]

    def step(self, states, actions):
        return np.stack([states[:, 0] - actions - 1, 1 - states[:, 1]], axis=1)

    def outcome(self, states):
        return np.where(states[:, 0] > 0, 2, 2 * states[:, 1] - 1)

    def observe(self, states):
        return states[:, :1] == np.arange(8)


class Net(nn.Module):
    def __init__(self, observation_shape, num_actions):
        super().__init__()
        self.layer = nn.Linear(observation_shape[0] + 1, num_actions + 1)

    def forward(self, observation, to_play):
        out = self.layer(torch.cat([observation, to_play[:, None]], dim=1))
        return out[:, 1:], out[:, :1].tanh()


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", FLAGS)
def test_every_flag_is_still_offered(command, name):
    assert set(re.findall(r"--[a-z-]+", command(*name.split(), "--help").stdout)) >= set(FLAGS[name].split())


@pytest.mark.parametrize(
    "name", ["alphazero", "connect4", "default", "gomoku", "large-game", "small-board", "tictactoe"]
)
def test_every_preset_is_still_a_name_and_a_file(command, name):
    for source in (name, ROOT / "configs" / f"{name}.toml"):
        refused = command("rl.train", source, "--set", "learn.rate=-1")
        assert refused.returncode == 2 and "learn.rate" in refused.stderr


def test_train_takes_every_argument_and_writes_the_described_checkpoints():
    first = api.train(game="tictactoe", net=None, preset="alphazero", settings=TINY, seed=1, run_dir="first")
    assert isinstance(first, Path)
    api.train(settings={"iterations": 3}, run_dir=first, resume=True)
    saved = torch.load(max(first.glob("checkpoints/state-*.pt")), weights_only=True)
    assert [saved[key] for key in ("format", "version", "kind", "iteration")] == ["nought", 1, "game", 3]
    assert saved.keys() >= {"seconds", "settings", "weights"} and saved["settings"]["seed"] == 1
    assert saved["state"].keys() >= {"counters", "judge", "ranks"}
    [rank] = saved["state"]["ranks"]
    assert rank.keys() >= {"split", "games", "replay", "optimiser", "random"}
    assert rank["games"][0].keys() >= {"moves", "waiting", "starts", "random"}
    assert rank["replay"].keys() >= {"ring", "added"} and rank["optimiser"].keys() >= {"means", "squares", "steps"}
    by_the_clock = {key: value for key, value in TINY.items() if key != "iterations"}
    second = api.train(settings=by_the_clock, minutes=0.001, start_from=first)
    assert second.parent.name == "runs" and api.load_player().move([4, 0]) not in (4, 0)


def test_a_player_moves_and_analyses(tictactoe_run):
    player = api.load_player(run=tictactoe_run, game="tictactoe", net=None, sims=50)
    assert isinstance(player, api.Player)
    assert player.move(position=[0, 3, 1, 4]) == player.move("1425") == 2
    analysis = player.analyze(position=[0, 3, 1, 4])
    assert isinstance(analysis, api.Analysis) and (analysis.move, analysis.value) == (2, 1)
    assert isinstance(analysis.policy, list) and len(analysis.policy) == 9
    assert api.load_player("pretrained:connect4", sims=0).move() == 3


def test_evaluate_gives_what_the_command_prints(command, tictactoe_run):
    Path("positions.txt").write_text("15\n152\n", encoding="utf-8")
    report = api.evaluate(
        run=tictactoe_run, game="tictactoe", net=None, vs="minimax", positions="positions.txt", games=6, sims=4, seed=2
    )
    flags = ["--vs", "minimax", "--positions", "positions.txt", "--games", 6, "--sims", 4, "--seed", 2, "--json"]
    assert report == json.loads(command("rl.eval", tictactoe_run, *flags).stdout)
    assert report["network"]["losses"] == 0


def test_export_writes_the_described_inputs_outputs_and_metadata(tictactoe_run):
    onnxruntime = pytest.importorskip("onnxruntime")
    assert api.export(run=tictactoe_run, out="player.onnx", game="tictactoe", net=None).samefile("player.onnx")
    session, board = onnxruntime.InferenceSession("player.onnx"), np.array([[1, 1, 0], [2, 2, 0], [0, 0, 0]])
    inputs = {"observation": np.float32([[board == 1, board == 2]]), "to_play": np.float32([0])}
    logits, value = session.run(["logits", "value"], inputs)
    assert np.where(board.ravel() == 0, logits[0], -np.inf).argmax() == 2 and value[0] > 0.5
    described = {"nought_format": "1", "game": "tictactoe", "lookahead": "0", "k": "3", "gravity": "0"}
    assert session.get_modelmeta().custom_metadata_map.items() >= described.items()


@pytest.mark.parametrize(("game", "net"), [(Stones, None), (Stones(), Net), (BatchedStones, None)])
def test_a_class_or_an_instance_is_a_game_and_a_module_is_a_network(game, net):
    run = api.train(game, net=net, settings=TINY)
    player = api.load_player(run, game=game, net=net, sims=200)
    assert player.move() == 0 and player.move(state=(5, 0)) == player.analyze(state=(5, 0)).move == 1
    assert api.evaluate(run, game=game, net=net, vs="random", games=2)["game_value"] == 1


def test_a_mistake_is_a_value_error():
    with pytest.raises(ValueError) as raised:
        api.train("no such game")
    assert isinstance(raised.value, api.UserError)


@pytest.mark.parametrize("name", ["random", "minimax", "minimax:2", "mcts:10", "player"])
def test_each_opponent_plays_in_versus(name, tictactoe_run):
    opponent = api.load_player(tictactoe_run, sims=0) if name == "player" else api.opponent(name=name)
    env = gymnasium.make("envs:Versus-v0", game="tictactoe", opponent=opponent, side="second", render_mode="ansi")
    observation, info = env.reset(seed=0)
    assert observation.sum(axis=(1, 2)).tolist() == [0, 1] and info["action_mask"].sum() == 8
    assert env.render().count("X") >= 1


def test_a_function_sees_a_turn_and_the_reward_is_the_agents():
    turns = []

    def lowest(turn):
        turns.append(turn)
        return int(turn.action_mask.argmax())

    env = gymnasium.make("envs:Versus-v0", opponent=lowest, side="first", render_mode="rgb_array")
    env.reset(seed=0)
    assert [env.step(action)[1:3] for action in (6, 7, 8)] == [(0, False), (0, False), (1, True)]
    turn = turns[-1]
    assert (turn.to_play, list(turn.moves), turn.action_mask.dtype) == (1, [6, 0, 7], bool)
    assert turn.observation.sum(axis=(1, 2)).tolist() == [1, 2] and isinstance(turn.random, np.random.Generator)
    assert env.render().shape[2] == 3


@pytest.mark.parametrize(
    ("name", "options", "win"),
    [
        ("envs:TicTacToe-v0", {}, [0, 3, 1, 4, 2]),
        ("envs:ConnectFour-v0", {}, [0, 1, 0, 1, 0, 1, 0]),
        ("envs:Game-v0", {"game": "mnk:4,4,3"}, [0, 4, 1, 5, 2]),
    ],
)
def test_the_agent_plays_both_sides_alone_and_in_a_batch(name, options, win):
    env, batch = gymnasium.make(name, render_mode="ansi", **options), gymnasium.make_vec(name, num_envs=2, **options)
    start, info = env.reset()
    assert info["action_mask"].dtype == np.int8 and env.unwrapped.action_masks().dtype == bool
    batch.reset()
    for number, action in enumerate(win):
        assert info["to_play"] == number % 2
        observation, reward, over, _, info = env.step(action)
        observations, rewards, _, _, infos = batch.step(np.array([action, action]))
    assert (reward, over, info["outcome"], rewards.tolist()) == (1, True, 1, [1, 1]) and "X" in env.render()
    assert (observations[0] == start).all() and (infos["final_obs"][0] == observation).all()
    assert infos["final_info"]["outcome"].tolist() == [1, 1]
    batch.step(np.array([0, 0]))
    observations, _ = batch.reset(options={"reset_mask": np.array([True, False])})
    assert observations.sum(axis=(1, 2, 3)).tolist() == [0, 1]


def test_a_walk_costs_something():
    env = gymnasium.make("envs.maps:Walk-v0")
    _, info = env.reset(seed=0)
    assert env.step(int(info["action_mask"].argmax()))[1] < 0


def test_pettingzoo_is_where_it_was():
    pytest.importorskip("pettingzoo")
    from envs.adapters.pettingzoo import PettingZooEnv

    env, moves, rewards = PettingZooEnv(game="tictactoe", render_mode=None), iter([0, 3, 1, 4, 2]), {}
    env.reset(seed=0)
    for agent in env.agent_iter():
        seen, rewards[agent], over, _, _ = env.last()
        assert seen.keys() == {"observation", "action_mask"}
        env.step(None if over else next(moves))
    assert rewards == {"player_0": 1, "player_1": -1}


@pytest.mark.parametrize("name", ["tictactoe", "resnet", "connect4"])
def test_a_stored_run_is_judged_compared_and_started_from(command, name):
    old = shutil.copytree(ROOT / "tests" / "stored" / "format-1" / name, "old")
    report = api.evaluate(old, vs="random", games=2, sims=2)
    assert report["iteration"] == 2
    assert command("rl.compare", old).returncode == 0
    new = api.train(start_from=old, settings=TINY | {"learn.rate": 1e-9, "learn.batch": 64})
    before, after = (api.load_player(run, sims=0).analyze([1]).value for run in (old, new))
    assert after == pytest.approx(before, abs=0.02)
