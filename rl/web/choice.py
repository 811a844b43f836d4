"""The one place that asks whether the game hides something, to choose what the page may ask."""

from rl.runs.model import Model
from rl.web.answers import Answers
from rl.web.hidden_answers import HiddenAnswers
from rl.web.served import Served


def answers_for(
    model: Model,
    simulations: int,
    side: str,
    level: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
) -> Served:
    if model.player(0).mixed:
        return HiddenAnswers(model, side, level, seed)
    return Answers(model, simulations, side, level, seconds, seed)
