"""A game with everything in sight, as the page is told it. Moves count from 1 here."""

from collections.abc import Sequence
from typing import Any

from rl.web.rules import Rules, labels_json, states_after_each


def position_json(rules: Rules, moves: Sequence[int], seat: int | None = None) -> dict[str, Any]:
    """The game so far, what may be played next, and the board as `seat` sees it, or else the mover.

    `turns` says whose turn it was at each move, and is now. `players` is the same but where chance moves: there it has
    the number after the last seat's, and at least 2.
    """
    states = states_after_each(rules, moves)
    state = states[-1]
    chance = max(rules.num_players, 2)
    turns = [rules.to_play(each) for each in states]
    players = [chance if rules.chances(each) else turn for each, turn in zip(states, turns, strict=True)]
    legal = rules.legal(state)
    chances = rules.chances(state)
    answer = {
        "players": players,
        "turns": turns,
        "to_play": turns[-1],
        "played": [rules.labels(states[ply], [move - 1])[0] for ply, move in enumerate(moves)],
        "legal": [action + 1 for action in legal],
        "labels": labels_json(rules, state, legal or list(chances)),
        "chances": {event + 1: probability for event, probability in chances.items()},
        "outcome": rules.outcome(state),
    }

    decisions = [ply for ply in range(len(moves)) if players[ply] != chance]
    before = states[max(decisions, default=0)]
    actions = {*legal, *(moves[ply] - 1 for ply in decisions)}
    picture = rules.picture(state, before, turns[-1] if seat is None else seat, actions)
    return answer | rules.limit(state, len(moves)) | picture
