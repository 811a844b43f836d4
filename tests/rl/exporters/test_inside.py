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
from tests.rl.exporters.games import EncodedRace, Mounds
from tests.tabletop import Coins, HotPotato, OneCardPoker
from tests.untrained import untrained

pytestmark = pytest.mark.usefixtures("brief_checks")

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
    served = GameRules(notation_for(game), board_for(game, game.facts))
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
