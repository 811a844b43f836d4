"""What the server tells a page about a game with something hidden."""

import json
import random
from collections import defaultdict

import pytest

from envs.errors import UserError
from rl.web import deals
from rl.web.choice import answers_for
from tests.untrained import untrained


class Pouches:
    """Each has a secret stone. The second player fidgets in secret, for any time, before each guess of the first's."""

    all_moves = ["0", "1", "2", "fidget", "done"]

    def initial(self):
        return ((), (), 0, 1)  # the stones, the guesses, the fidgets so far, and the mover

    def to_play(self, state):
        return state[3]

    def chances(self, state):
        return [(stone, 1 / 3) for stone in range(3)] if len(state[0]) < 2 else None

    def legal(self, state):
        if state[3] == 0:
            return self.all_moves[:3]
        return ["fidget", "done"] if state[2] < 3 else ["done"]

    def step(self, state, move):
        stones, guesses, fidgets, mover = state
        if len(stones) < 2:
            return ((*stones, move), guesses, fidgets, mover)
        if mover == 0:
            return (stones, (*guesses, move), fidgets, 1)
        return (stones, guesses, fidgets + 1, 1) if move == "fidget" else (stones, guesses, fidgets, 0)

    def outcome(self, state):
        stones, guesses, _, _ = state
        if len(guesses) < 2:
            return None
        return 1 if str(stones[1]) in guesses else -1

    def view(self, state, player):
        stones, guesses, fidgets, mover = state
        return {"stone": stones[player : player + 1], "guesses": guesses, "fidgets": (fidgets, mover) if player else 0}

    def observe(self, state):
        return [state[0][state[3]], len(state[1])]

    def render(self, state):
        return repr(state)


@pytest.fixture(scope="module")
def model():
    return untrained(Pouches)


@pytest.fixture
def answers(model):
    return answers_for(model, 0, "first", seed=0)


def ask(answers, topic, **question):
    return answers.topics()[topic].answer(**question)


def move(answers, last, number):
    return ask(answers, "move", deal=last["deal"], changes=last["changes"], move=number)


def test_what_a_player_cannot_see_changes_nothing_but_the_id_in_what_is_sent(answers):
    choices = random.Random(0)
    sent = defaultdict(set)
    secrets = defaultdict(set)
    for _ in range(40):
        guesses = (choices.randint(1, 2), 3)
        told = [ask(answers, "deal", side="first", level=1)]
        deal = answers.deals.find(told[0]["deal"])
        told.append(move(answers, told[0], guesses[0]))
        told.append(ask(answers, "look", deal=deal.id, seat=1, at=0))
        told.append(ask(answers, "undo", deal=deal.id, changes=1, seat=0))
        told.append(move(answers, told[-1], guesses[0]))
        with pytest.raises(UserError) as refusal:
            move(answers, told[-1], 4)
        told.append(move(answers, told[-1], guesses[1]))
        own_stone, other_stone, *_ = deal.moves
        known = (own_stone, guesses, other_stone in guesses)
        sent[known].add(json.dumps([told, str(refusal.value)]).replace(deal.id, "ID"))
        secrets[known].add(tuple(deal.moves))
    assert {len(texts) for texts in sent.values()} == {1}
    assert len(set.union(*sent.values())) == len(sent)
    assert any(len({len(moves) for moves in games}) > 1 for games in secrets.values())
    assert any(len({moves[1] for moves in games}) > 1 for games in secrets.values())


def test_the_page_can_ask_for_no_whole_position_and_is_not_told_the_seed(answers):
    assert set(answers.topics()) == {"deal", "look", "move", "undo"}
    assert "seed" not in answers.about()


def test_a_move_that_is_sent_twice_is_played_once(answers):
    start = ask(answers, "deal", side="first")
    assert move(answers, start, 1) == move(answers, start, 1)


def test_undoing_and_playing_again_draws_nothing_anew(answers):
    for _ in range(5):
        played = move(answers, ask(answers, "deal", side="first", level=1), 1)
        deal = answers.deals.find(played["deal"])
        moves = list(deal.moves)
        again = move(answers, ask(answers, "undo", deal=deal.id, changes=1, seat=0), 1)
        assert (deal.moves, again["undos"]) == (moves, 1)


def test_on_a_shared_screen_only_the_mover_may_look(answers):
    start = ask(answers, "deal", side="both")
    assert start["curtain"] == [1] and ask(answers, "look", deal=start["deal"], seat=0) == start
    assert ask(answers, "look", deal=start["deal"], seat=1)["sight"]["legal"] == [4, 5]
    assert "sight" not in move(answers, start, 5)


def test_a_fault_in_the_rules_is_told_to_the_terminal_alone(answers, monkeypatch, capsys):
    def fail(state, seat):
        raise UserError("view failed in the state with stone 2")

    monkeypatch.setattr(answers.game, "view_parts", fail)
    with pytest.raises(UserError, match="terminal says why") as refusal:
        ask(answers, "deal", side="first")
    assert "stone" not in str(refusal.value) and "stone 2" in capsys.readouterr().err


def test_the_deal_that_was_used_longest_ago_is_dropped(answers, monkeypatch):
    monkeypatch.setattr(deals, "KEPT_DEALS", 2)
    first, second = (ask(answers, "deal", side="first")["deal"] for _ in range(2))
    ask(answers, "look", deal=first)
    ask(answers, "deal", side="first")
    assert ask(answers, "look", deal=first)["deal"] == first
    with pytest.raises(UserError, match="that deal is gone"):
        ask(answers, "look", deal=second)


def test_a_seat_that_the_game_lacks_is_refused(answers):
    with pytest.raises(UserError, match="this game's seats are first, second"):
        ask(answers, "deal", side="third")
