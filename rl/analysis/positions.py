"""Working out the figures of positions."""

from collections.abc import Iterator

import numpy as np

from envs.arrays import Array
from envs.chance import at_chance
from envs.errors import UserError
from envs.notation import Notation
from envs.notation.positions import Position, must_pass, player_asked_about
from rl.analysis.figures import Analysis, ChanceAnalysis, EventFigures, MoveFigures
from rl.analysis.thoughts import in_units, in_units_if_known, options_of
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.past_chance import expected_results
from rl.search.root import Result


def analyse_together(
    notation: Notation, player: AdjustablePlayer, positions: list[Position]
) -> Iterator[tuple[Analysis | ChanceAnalysis, int]]:
    """Each position's figures, and the simulations of its search. They are searched in batches, which is quicker."""
    states = np.concatenate([position.state for position in positions])
    chance_moves = at_chance(notation.game, states)
    searched = ((result, row) for result in player.search(states[~chance_moves]) for row in range(len(result.value)))
    for position, is_chance in zip(positions, chance_moves, strict=True):
        if is_chance:
            yield analyse_chance(notation, player, position.state), 0
        else:
            result, row = next(searched)
            yield analysis_of(notation, position, result, row, int(result.moves[row])), result.simulations


def analysis_of(notation: Notation, position: Position, result: Result, row: int, move: int) -> Analysis:
    """From that `row` of a search's `result`, and the `move` that was chosen with it."""
    game = notation.game
    state = position.state
    options = options_of(game, state, result, row)
    names = notation.names_or_numbers(state, [option.action for option in options])
    moves = [
        MoveFigures(option.action, name, option.prior, option.visits, in_units_if_known(game, state, option.value))
        for option, name in zip(options, names, strict=True)
    ]
    policy = np.zeros(game.num_actions + 1, np.float32)  # the padding, whose action is -1, goes to the spare place
    policy[result.actions[row]] = result.policy[row]
    value = in_units(game, state, float(result.value[row]))
    if must_pass(game, position):  # so the search was the other player's
        value = 0.0 - value
    name = next(figures.name for figures in moves if figures.move == move)
    return Analysis(move, value, policy[:-1].tolist(), name, moves, player_asked_about(game, position))


def analyse_chance(notation: Notation, player: AdjustablePlayer, state: Array) -> ChanceAnalysis:
    """What chance may do in a batch of one, and the search's value after each event."""
    game = notation.game
    _, events, probabilities = game.chances(state)
    after = game.step(state.repeat(len(events), axis=0), events)
    values = expected_results(game, player, after)[:, game.to_play(state)[0]]
    names = notation.names_or_numbers(state, events.tolist())
    columns = zip(events.tolist(), names, probabilities.tolist(), values.tolist(), strict=True)
    figures = [EventFigures(event, name, share, in_units(game, state, value)) for event, name, share, value in columns]
    return ChanceAnalysis(figures)


def require_turn(notation: Notation, state: Array) -> None:
    """Refuse a batch of one in which chance moves."""
    if at_chance(notation.game, state)[0]:
        raise UserError(
            f"chance moves next, so add what it gave to the position: {notation.events_text(state)}. "
            "In a list of actions, events count from 0."
        )
