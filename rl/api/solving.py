"""Minimax for a Python program."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from envs.notation import notation_for
from envs.notation.positions import player_asked_about
from envs.registry import make_game
from rl.api.checks import check_range
from rl.api.positions import given_position
from rl.settings.limits import MAX_NODES

if TYPE_CHECKING:
    from rl.drawings.svg import Drawing


@dataclass(frozen=True)
class Solution:
    """Minimax's answer. `value` and `score` are for `player`, and `best` and `scores` for `to_play`.

    With several players or something hidden it is an equilibrium's, and `best` has the moves of its mix.
    """

    value: float
    """1, 0 or -1. With chance, scores or one player it is the expected result, in the game's units, as `score` is."""
    score: float
    best: list[int]
    """The actions that keep the value. There are none where chance moves next."""
    scores: dict[int, float]
    """The score that each legal action gets."""
    draw: Callable[[], "Drawing"] = field(repr=False, compare=False)
    """Draws the minimax tree, as `python -m rl.solve --draw` does."""
    player: int
    """Who the position says is to move, from 0."""
    to_play: int
    """The same, unless that player has to pass."""
    values: list[float]
    """Each player's value."""
    probabilities: dict[int, float]
    """How often the equilibrium makes each legal action. Empty where minimax answers, or chance moves next."""
    assurances: dict[str, Any]
    """How far an equilibrium can be trusted, under the keys of `rl.solve --json`. Empty where minimax answers."""


def solve(
    game: Any = "tictactoe",
    position: Sequence[int | str] = (),
    *,
    state: Any = None,
    moves_played: int | None = None,
    max_nodes: int | None = None,
) -> Solution:
    """Solve a position exactly, as `python -m rl.solve` does.

    Where the class's `max_moves` may end a game, a `state` needs its `moves_played`.
    """
    from rl.analysis.solutions import solve_position
    from rl.drawings.minimax import draw_position

    check_range("max_nodes", max_nodes, 1, MAX_NODES)
    game = make_game(game)
    where = given_position(notation_for(game), position, state, moves_played)
    answer = solve_position(game, where, max_nodes)

    def draw() -> "Drawing":
        answer.task.require_minimax_tree()
        return draw_position(game, where.state, where.text, answer.task.values_below(where), max_nodes).drawing

    return Solution(
        value=answer.value,
        score=answer.score,
        best=answer.best,
        scores=answer.scores,
        draw=draw,
        player=player_asked_about(game, where),
        to_play=int(game.to_play(where.state)[0]),
        values=answer.values,
        probabilities=answer.probabilities,
        assurances=answer.assurances,
    )


def draw_tree(tree: Any) -> "Drawing":
    """Alpha-beta on nested lists of numbers, as `python -m rl.solve --tree --draw` draws it."""
    from rl.drawings.minimax import draw_written_tree
    from rl.exact.written_tree import check_tree

    check_tree(tree, "the tree")
    return draw_written_tree(tree).drawing
