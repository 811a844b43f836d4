"""Choosing how a run's games are reviewed."""

from rl.analysis.mix_review import MixReviewer
from rl.analysis.review import Reviewer
from rl.analysis.verdicts import solver_for
from rl.players.strength import Strength
from rl.runs.model import Model


def reviewer_for(model: Model, strength: Strength | None = None) -> Reviewer | MixReviewer:
    if model.player(0).mixed:
        return MixReviewer(model)
    return Reviewer(model, solver_for(model.game), strength)
