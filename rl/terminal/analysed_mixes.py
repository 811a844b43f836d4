"""What `rl.analyze` prints where something is hidden: the mover's view, and the mix that it plays there."""

import json

from envs.notation import notation_for
from envs.notation.positions import Position, whose
from envs.text import printable
from rl.analysis.mixes import mix_analysis, mix_at
from rl.analysis.positions import require_turn
from rl.runs.model import Model
from rl.terminal.analysed_positions import heading, turn_json
from rl.terminal.analysis import describe_mix


def show_mixes(model: Model, positions: list[Position], as_json: bool) -> None:
    game = model.game
    notation = notation_for(game)
    player = model.player(0)
    for position in positions:
        require_turn(notation, position.state)

    for number, position in enumerate(positions):
        state = position.state
        mix = mix_at(game, player, state)
        if as_json:
            figures = turn_json(mix_analysis(notation, state, mix, mix.likeliest))
            print(json.dumps({"position": position.text, **figures, **whose(notation, position)}))
            continue
        if number:
            print()
        print(heading(notation, position))
        print(printable(game.render_as(state[0], int(game.to_play(state)[0]))), end="\n\n")
        print(describe_mix(notation, state, mix), flush=True)
