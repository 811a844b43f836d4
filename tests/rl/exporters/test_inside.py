"""The Python that a page runs, here in Nought's own, against the `Game` that the same class makes."""

import json

import pytest

from envs.errors import UserError
from envs.notation import notation_for
from rl.exporters.class_page.origin import Origin
from rl.exporters.class_page.python_part import describe_class
from rl.exporters.inside.answers import Answers
from rl.exporters.inside.description import Description
from rl.exporters.recorded_games import record_games
from rl.web.boards import board_for
from rl.web.game_rules import GameRules
from rl.web.positions import position_json
from rl.web.sights import sight_json
from tests.pawns import CountedPawns
from tests.tabletop import Coins, DiceRace, HotPotato, OneCardPoker
from tests.untrained import untrained

pytestmark = pytest.mark.usefixtures("brief_checks")


class Mounds:
    """A move raises a cell and leaves its maker's flag there. The board has two layers, and no middle."""

    num_actions = 3
    marks = (".12", " ab")

    def initial(self):
        return ((0, 0),) * 3

    def to_play(self, state):
        return sum(height for height, _ in state) % 2

    def legal(self, state):
        return [cell for cell in range(3) if state[cell][0] < 2]

    def step(self, state, move):
        return (*state[:move], (state[move][0] + 1, self.to_play(state) + 1), *state[move + 1 :])

    def outcome(self, state):
        return None if self.legal(state) else 3 - 2 * state[0][1]

    def board_rows(self, state):
        return [[state[0], None], [state[1], state[2]]]

    def move_cells(self, move):
        return [[(0, 0), (1, 0), (1, 1)][move]]


class EncodedRace(DiceRace):
    observe = None


CASES = {
    "layers and gaps": (Mounds(), {}),
    "a board and numbers": (CountedPawns, {"net_board": True}),
    "three scores": (Coins(), {}),
    "dice and an encoded state": (EncodedRace(), {}),
    "a limit on moves": (HotPotato(max_moves=1), {}),
    "an encoded view": (OneCardPoker(players=3), {}),
}


def as_json(value):
    return json.loads(json.dumps(value))


def inside_and_outside(rules, **settings):
    """The page's `Answers` for a class, its `Game`, and some recorded games."""
    model = untrained(rules, net_kind="mlp", **settings)
    game = model.game
    description = describe_class(game, Origin(model.path, "", "", "()"))
    answers = Answers(game.rules.instance, Description(**as_json(description._asdict())))
    return answers, game, as_json(record_games(model, most_games=4)["games"])


@pytest.mark.parametrize("case", CASES)
def test_the_page_is_told_what_the_server_would_tell_it_and_the_network_sees_the_same(case):
    rules, settings = CASES[case]
    answers, game, games = inside_and_outside(rules, **settings)
    answers.check(games)
    served = GameRules(notation_for(game), board_for(game))
    for recorded in games:
        for length in {0, len(recorded["moves"]) // 2, len(recorded["moves"])}:
            moves = [move + 1 for move in recorded["moves"][:length]]
            if game.facts.hidden:
                assert as_json(answers.sight(moves, 1)) == as_json(sight_json(served, moves, 1))
            else:
                assert as_json(answers.position(moves)) == as_json(position_json(served, moves))


def test_rules_that_answer_otherwise_than_at_export_fail_the_check():
    answers, game, games = inside_and_outside(Coins())
    game.rules.instance.coins = (3, 1, 4, 1, 4, 3)
    with pytest.raises(UserError, match="they differ in `observation` after the moves"):
        answers.check(games)
