"""The exported module in Node, against the Python that it was exported from."""

import json
import re

import numpy as np
import pytest

from envs.errors import UserError
from envs.game import replay
from rl.exporters import export_model, recorded_games, weights
from rl.players.levels import LEVELS, moves_at, simulations_at
from rl.runs.model import load_model
from tests.pawns import CountedPawns, Pawns
from tests.rl.exporters.games import EncodedRace, Mounds
from tests.rl.exporters.in_node import run_module
from tests.runs import ROOT
from tests.untrained import BOX, DOTS, PIG, untrained

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("brief_checks")]

SIMULATIONS = 40
TABLETOP = f"{ROOT}/tests/tabletop.py"

CASES = {
    "mlp": ("tictactoe", None, {}),
    "gumbel": ("tictactoe", None, {"search_algorithm": "gumbel", "search_gumbel_actions": 4}),
    "textbook": ("tictactoe", None, {"search_proofs": False, "search_policy": "visits", "search_unvisited": "draw"}),
    "lines with gravity": ("connect4", None, {"net_head": 8}),
    "lines with a direct path": ("mnk:6,5,4", None, {"net_direct": True, "search_lookahead": True}),
    "long lines": ("mnk:8,2,7", None, {"net_kind": "lines"}),
    "windows with legal moves": ("othello:6", None, {}),
    "windows": ("hex:4", None, {"net_kind": "windows", "net_direct": True}),
    "windows that the players share": ("hex:5", None, {"net_shared": True}),
    "extra turns": (DOTS, "dots", {}),
    "a user's board": (Pawns, "pawns", {"net_kind": "windows", "net_direct": True, "net_playable": True}),
    "a board and numbers": (CountedPawns, "pawns", {"net_kind": "windows", "net_board": True}),
    "one-hot, with dice": (PIG, "pig", {"net_kind": "one-hot", "search_chance_events": 4}),
    "a solitaire with a score": (BOX, "box", {}),
    "three players with scores": (f"{TABLETOP}:Coins", "coins", {"net_kind": "mlp"}),
    "an encoded state, with dice": (EncodedRace(goal=6), "race", {"net_kind": "state", "net_whole_rows": 64}),
    "layers and gaps": (Mounds(), "mounds", {"net_kind": "mlp"}),
}


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr(recorded_games, "MOST_GAMES", 6)


def exported(model, folder):
    """The module, its recorded games, and each decision in them as (moves so far, what was recorded)."""
    export_model(model, folder / "player.mjs", folder / "games.json")
    games = json.loads((folder / "games.json").read_text(encoding="utf-8"))["games"]
    plies = [(game["moves"][:ply], seen) for game in games for ply, seen in enumerate(game["positions"])]
    return folder / "player.mjs", games, [(moves, seen) for moves, seen in plies if "legal" in seen]


def searched(model, lines, simulations):
    states = np.concatenate([replay(model.game, moves) for moves in lines])
    return next(model.player(simulations).search(states))


@pytest.mark.parametrize("case", CASES)
def test_its_rules_network_and_search_are_pythons(tmp_path, case):
    spec, port, settings = CASES[case]
    model = untrained(spec, **settings)
    module, games, decisions = exported(model, tmp_path)
    decisions = decisions[:: len(decisions) // 40 + 1]
    lines = [moves for moves, _ in decisions]
    body = """
        const own = ports[given.port] ?? rules, [alone, player] = [0, given.sims].map((sims) => createPlayer({ rules: own, sims }));
        return [checkRules(own, given.games), ...[alone.evaluate, alone.move, player.think].map((ask) => given.lines.map((line) => ask(line)))];
    """  # noqa: E501
    given = {"port": port, "games": games, "lines": lines, "sims": SIMULATIONS}
    checked, outputs, moves_alone, thoughts = run_module(module, body, given)
    assert checked == sum(len(game["moves"]) + 1 for game in games)
    for output, (_, seen) in zip(outputs, decisions, strict=True):
        assert [*output["logits"], output["value"]] == pytest.approx([*seen["logits"], seen["value"]], abs=1e-4)
        assert output.get("values", []) == pytest.approx(seen.get("values", []), abs=1e-4)
    assert moves_alone == searched(model, lines, 0).moves.tolist()

    result, alike = searched(model, lines, SIMULATIONS), []
    for row, thought in enumerate(thoughts):
        considered = result.actions[row] >= 0
        assert [option["move"] for option in thought["options"]] == result.actions[row][considered].tolist()
        alike.append(
            [option["visits"] for option in thought["options"]] == result.visits[row][considered].tolist()
            and (thought["move"], thought["proven"]) == (result.moves[row], result.proven[row])
            and thought["value"] == pytest.approx(result.value[row], abs=1e-4)
        )
    assert np.mean(alike) >= 0.95  # the last bit of a float can settle a tie the other way


def test_a_large_table_is_rounded_to_bytes_and_stays_close(tmp_path):
    module, _, decisions = exported(load_model("pretrained:connect4"), tmp_path)
    body = "const player = createPlayer(); return given.map(player.evaluate)"
    outputs = run_module(module, body, [moves for moves, _ in decisions])
    guide = re.search(r"```js\n.*?\n(.*?)```", (ROOT / "docs/shipping.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    assert run_module(module, guide.replace("console.log", "return ")) in (2, 5)  # or X has three with both ends open
    errors = [abs(output["value"] - seen["value"]) for output, (_, seen) in zip(outputs, decisions, strict=True)]
    assert module.stat().st_size < 5.5e6 and 0 < np.mean(errors) < 0.01 and max(errors) < 0.1


def test_levels_choose_as_pythons_do_and_a_seed_repeats_them(tmp_path):
    model = untrained("tictactoe")
    module, _, decisions = exported(model, tmp_path)
    lines, luck = [moves for moves, _ in decisions], np.random.default_rng(0).random(len(decisions))
    body = """
        const at = (level) => given.lines.map((line, i) => createPlayer({ level, random: () => given.luck[i] }).move(line));
        const openings = (player) => Array.from({ length: 20 }, () => player.move([])).join("");
        return [[1, 2, 3, 4].map(at), [7, 7, 8, undefined].map((seed) => openings(createPlayer({ level: 1, seed })))];
    """  # noqa: E501
    by_level, openings = run_module(module, body, {"lines": lines, "luck": luck.tolist()})
    for level, moves in zip(LEVELS, by_level, strict=True):
        result = searched(model, lines, simulations_at(level, model.simulations(None)))
        assert moves == moves_at(level, result, luck).tolist()
    assert openings[0] == openings[1] and len(set(openings)) == 3


def test_a_hidden_games_player_draws_from_pythons_mixture_at_each_level(tmp_path):
    model = untrained(f"{TABLETOP}:OneCardPoker(players=3)")
    module, _, decisions = exported(model, tmp_path)
    lines = [moves for moves, _ in decisions]
    luck = np.random.default_rng(0).random(len(lines))
    body = """
        const player = (level, i) => createPlayer({ rules: ports.poker, level, random: () => given.luck[i] });
        return [1, 5].map((level) => given.lines.map((line, i) => player(level, i).think(line)));
    """
    by_level = run_module(module, body, {"lines": lines, "luck": luck.tolist()})
    states = np.concatenate([replay(model.game, moves) for moves in lines])
    for level, thoughts in zip((1, 5), by_level, strict=True):
        wanted = model.player().at_level(level).probabilities(states, 2)
        mixtures = [[option["probability"] for option in thought["options"]] for thought in thoughts]
        assert np.array(mixtures) == pytest.approx(wanted, abs=1e-5)
        assert [thought["move"] for thought in thoughts] == (luck >= wanted[:, 0]).tolist()
        assert {thought["simulations"] for thought in thoughts} == {0}


def test_the_first_difference_in_a_port_is_named(tmp_path):
    module, games, _ = exported(untrained(Pawns), tmp_path)
    body = """
        const { pawns } = ports, but = (members) => refusal(() => createPlayer({ rules: Object.assign(Object.create(pawns), members) }));
        return [
          but({}),
          but({ legal: (state) => pawns.legal(state).slice(0, -1) }),
          but({ to_play: () => 0 }),
          but({ outcome: () => null }),
          but({ board_rows: (state) => pawns.board_rows(state).toReversed() }),
          but({ step: (state, move) => Object.assign(state, pawns.step(state, move)) }),
          but({ key: (state) => state[1] }),
          but({ legal: () => [[0, 0]] }),
          but({ step: () => null.cells }),
          but({ all_moves: ["pass"] }),
          but({ board_rows: undefined }),
          refusal(() => createPlayer()),
        ];
    """  # noqa: E501
    first, count = games[0]["moves"][0], len(Pawns.all_moves)
    wanted = [
        rf'at the start, in recorded game 1: legal lacks {count - 1} \("pass"\)\.$',
        rf"after the moves \[{first}\], in recorded game 1: to_play gives 0, and Python's gave 1",
        r"outcome gives null, and Python's gave -?1",
        r"at the start.*board_rows gives 2 in row 0, column 0, and Python's gave 1",
        r"at the start.*changed the state",
        r"cannot be told from a different one",
        r"legal gave \[0,0\], which is not in all_moves",
        r"at the start.*reading 'cells'",
        rf"1 moves in all_moves, and {count} in Python",
        r"no method board_rows",
        r"Pawns is not built in, so its rules are needed",
    ]
    sound, *messages = run_module(module, body)
    assert sound is None
    for message, pattern in zip(messages, wanted, strict=True):
        assert re.search(pattern, message), message


def test_bad_moves_and_options_are_refused_with_their_cause(tmp_path):
    module = exported(untrained(PIG), tmp_path)[0]
    body = """
        const player = createPlayer({ rules: ports.pig });
        return [
          ...[[2], [0, 6], [0], [0, 5, 0, 5], [0, 5, 0, 5, 0], "0", ["0"]].map((moves) => refusal(() => player.move(moves))),
          ...[{ level: 6 }, { sims: 1.5 }, { simulations: 9 }].map((options) => refusal(() => createPlayer({ rules: ports.pig, ...options }))),
          refusal(() => checkRules({ ...ports.pig, chances: (state) => ports.pig.chances(state)?.slice(1) })),
        ];
    """  # noqa: E501
    wanted = [
        "moves[0] is 2, but the legal actions there are 0, 1",
        "moves[1] is 6, but the events there are 0, 1, 2, 3, 4, 5",
        "chance moves next",
        "the game is over, so",
        "moves[4] is 0, but the game is over",
        "moves should be a list",
        'moves[0] is "0"',
        "level should be a whole number from 1 to 5, not 6",
        "sims should be a whole number",
        "no option simulations",
        "chances gives [[1,",
    ]
    for message, part in zip(run_module(module, body), wanted, strict=True):
        assert part in message


def test_what_javascript_cannot_hold_is_refused_and_nothing_is_written(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="not resnet. Export it as ONNX"):
        export_model(untrained("tictactoe", net_kind="resnet"), tmp_path / "player.mjs")
    with pytest.raises(UserError, match="a level is for"):
        export_model(untrained("tictactoe"), tmp_path / "player.onnx", level=2)
    monkeypatch.setattr(weights, "MOST_WEIGHTS", 100)
    with pytest.raises(UserError, match="the limit in JavaScript is 100"):
        export_model(untrained("tictactoe"), tmp_path / "player.mjs")
    assert not list(tmp_path.iterdir())


def test_the_command_writes_a_module_that_imports_nothing_and_names_no_path(command, tmp_path, tictactoe_run):
    result = command("rl.export", tictactoe_run, "--out", "player.MJS", "--level", "1", "--recorded", "games.json")
    assert result.returncode == 0 and 'from "./player.MJS"' in result.stdout
    text = (tmp_path / "player.MJS").read_text(encoding="utf-8")
    assert not re.search(r"(?m)^import |import\(|require\(", text) and str(tictactoe_run) not in text
    assert '"level":1,' in text and json.loads((tmp_path / "games.json").read_bytes())["game"] == "tictactoe"
