"""What `rl.analyze` prints for its positions: boards and tables, or lines of JSON."""

import json
from typing import Any

from envs.chance import at_chance
from envs.game import Game
from envs.notation import Notation, notation_for
from envs.notation.positions import Position, must_pass, player_asked_about, shown_position, whose
from rl.analysis.explaining_player import ExplainingPlayer
from rl.analysis.figures import Analysis, ChanceAnalysis
from rl.analysis.positions import analyse_chance, analyse_together
from rl.analysis.verdicts import solver_for
from rl.console.progress import waiting
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.strength import Strength
from rl.runs.model import Model
from rl.terminal.analysis import describe_chance, judge_and_describe


def show_tables(model: Model, positions: list[Position], strength: Strength) -> int:
    """Gives the simulations of the last search."""
    game = model.game
    notation = notation_for(game)
    player = ExplainingPlayer(model, model.simulations(strength.simulations), strength.seconds)
    with waiting("Preparing minimax"):
        solver = solver_for(game)
    simulations = 0
    for number, position in enumerate(positions):
        state = position.state
        if number:
            print()
        print(heading(notation, position))
        print(notation.diagram(state), end="\n\n", flush=True)
        with waiting("Thinking"):
            if at_chance(game, state)[0]:
                analysis = analyse_chance(
                    notation, AdjustablePlayer(model.player(strength.simulations), strength), state
                )
                table = describe_chance(notation, state, analysis)
            else:
                thought = player.think(state)
                simulations = thought.simulations
                table = judge_and_describe(solver, state, thought)
        print(table, flush=True)
    return simulations


def heading(notation: Notation, position: Position) -> str:
    game = notation.game
    names = notation.seats.names
    state = position.state
    mover = "chance" if at_chance(game, state)[0] else names[game.to_play(state)[0]]
    turn = f"{mover} to move"
    if must_pass(game, position):
        turn = f"{names[player_asked_about(game, position)]} must pass, so {turn}"
    on_one_line = " ".join(shown_position(game, position).split())
    return f"Position {on_one_line}, {turn}"


def show_json(model: Model, positions: list[Position], strength: Strength) -> int:
    """Asks minimax nothing. Moves and events count from 1. Gives the simulations of the last search."""
    game = model.game
    notation = notation_for(game)
    player = AdjustablePlayer(model.player(strength.simulations), strength)
    simulations = 0
    for position, analysed in zip(positions, analyse_together(notation, player, positions), strict=True):
        analysis, simulations = analysed
        figures = turn_json(analysis) if isinstance(analysis, Analysis) else _chance_json(game, analysis)
        print(json.dumps({"position": position.text, **figures, **whose(notation, position)}))
    return simulations


def turn_json(analysis: Analysis) -> dict[str, Any]:
    moves = [figures._asdict() | {"move": figures.move + 1} for figures in analysis.moves]
    return {"move": analysis.move + 1, "value": analysis.value, "policy": analysis.policy, "moves": moves}


def _chance_json(game: Game, analysis: ChanceAnalysis) -> dict[str, Any]:
    chances = [figures._asdict() | {"event": figures.event + 1} for figures in analysis.events]
    return {"move": None, "value": analysis.value, "policy": [0.0] * game.num_actions, "moves": [], "chances": chances}
