"""Games of random play with everything that the rules said in them. A port of the rules has to say the same."""

from itertools import islice
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.game import Game
from envs.random_play import random_plies
from rl.nets.evaluator import make_evaluator
from rl.runs.model import Model
from rl.search.cache import Evaluator

# Games are added until either of these is reached. A number takes two or three bytes.
MOST_GAMES = 100
MOST_NUMBERS = 300_000


def record_games(model: Model, with_outputs: bool = False, most_games: int | None = None) -> dict[str, Any]:
    """The same games every time. `with_outputs` adds the network's, to check how a port has wired it up."""
    game = model.game
    recorder = _Recorder(game, make_evaluator(game, model.network) if with_outputs else None)
    for _ in range(most_games or MOST_GAMES):
        recorder.add_game()
        if recorder.numbers >= MOST_NUMBERS:
            break
    return {
        "game": game.name,
        "num_actions": game.num_actions,
        "observation_shape": game.observation_shape,
        "games": [{"moves": moves, "positions": positions} for moves, positions in recorder.games.items()],
    }


class _Recorder:
    def __init__(self, game: Game, evaluate: Evaluator | None) -> None:
        self.games: dict[tuple[int, ...], list[dict[str, Any]]] = {}
        """By their moves, so that a game that comes up twice is kept once."""
        self.numbers = 0
        self._game = game
        self._evaluate = evaluate
        self._random = np.random.default_rng(0)

    def add_game(self) -> None:
        """It is cut short at the safety limit, or if it would fill the file several times over."""
        state = self._game.initial(1)
        moves = []
        positions = []
        for ply in islice(random_plies(self._game, state, self._random), self._game.max_moves):
            position = self._position(state)
            positions.append(position)
            moves.append(int(ply.moves[0]))
            state = ply.after
            self.numbers += sum(map(np.size, position.values()))
            if self.numbers >= 4 * MOST_NUMBERS:
                break
        self.games[tuple(moves)] = [*positions, self._position(state)]

    def _position(self, state: Array) -> dict[str, Any]:
        game = self._game
        if game.is_over(state)[0]:
            return {"outcome": outcome_in_units(game, state)}
        chances = game.chances(state)
        if len(chances.events):
            return {"events": chances.events.tolist(), "probabilities": _all_short(chances.probabilities)}
        legal = np.flatnonzero(game.legal(state)[0])
        position = {
            "to_play": int(game.to_play(state)[0]),
            "legal": legal.tolist(),
            "observation": _all_short(game.observe(state).ravel()),
        }
        if self._evaluate is None:
            return position
        logits, values = self._evaluate(state)
        own_value, *other_values = _all_short(values.ravel())
        outputs = {"logits": _all_short(logits[0, legal]), "value": own_value}
        if other_values:
            outputs["values"] = [own_value, *other_values]
        return position | outputs


def outcome_in_units(game: Game, state: Array) -> float | list[float]:
    """Of a batch of one finished game, as a class gives it."""
    scores = [_short(round(game.scale.in_units(float(result)), 9)) for result in game.results(state)[0]]
    return scores if game.scale.several else scores[0]


def _short(number: float) -> float:
    """With no more digits than a float32 has, and a whole number with no point."""
    return int(number) if number.is_integer() else float(f"{number:.7g}")


def _all_short(numbers: Array) -> list[float]:
    return [_short(number) for number in numbers.astype(np.float64).tolist()]
