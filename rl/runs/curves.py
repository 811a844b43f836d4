"""From the trainer's reports to points for a run's curves, and from those to the words of its progress line."""

from collections.abc import Iterator, Mapping

from rl.console.figures import rough_percent, roughly
from rl.learn.trainer import LearningReport, SelfPlayReport
from rl.runs.loop import Scalars

WIDEST_ELO_MARGIN = 300
"""Past this, a rating moves more by luck than by learning."""


def training_points(played: SelfPlayReport, learned: LearningReport, per_game: Mapping[str, str]) -> Scalars:
    """`per_game` has the curves of self-play, each with the total in `played` that it is the mean of."""
    points = {
        "speed/simulations_per_second": played.simulations / played.seconds,
        "speed/evaluations_per_second": played.evaluations / played.seconds,
        "speed/selfplay_seconds": played.seconds,
        "speed/learning_seconds": learned.seconds,
    }
    work = {"rules": played.rules_seconds, "network": played.network_seconds, "search": played.search_seconds}
    for phase, seconds in work.items():
        points[f"speed/{phase}_seconds"] = played.seconds * seconds / sum(work.values())
    if played.games:
        points |= {f"selfplay/{name}": getattr(played, total) / played.games for name, total in per_game.items()}
    points["training/replay"] = learned.replay
    points["training/rate"] = learned.rate
    if learned.losses:
        points |= {f"loss/{name}": loss for name, loss in learned.losses._asdict().items()}
    return points


def status_figures(latest: Scalars, margins: Scalars) -> Iterator[str]:
    """`margins` has those of the figures that come from a sample."""

    def percent(tag: str) -> str:
        return rough_percent(latest[tag], margins.get(tag, 0))

    if "minimax/optimal_share" in latest:
        yield f"optimal {percent('minimax/optimal_share')}"
    if "minimax/mistake_rate" in latest:
        yield f"mistakes {percent('minimax/mistake_rate')}"
    if "minimax/given_away" in latest:
        yield f"gives away {latest['minimax/given_away']:.2%}"
    if "solitaire/mean_score" in latest:
        yield f"score {roughly(latest['solitaire/mean_score'], margins.get('solitaire/mean_score', 0))}"
    if "solitaire/solve_rate" in latest:
        yield f"solves {percent('solitaire/solve_rate')}"
    if "exploitability/mean" in latest:
        yield f"exploitability {latest['exploitability/mean']:.3g}"
    elif "random/win_share" in latest:
        yield f"wins {percent('random/win_share')} vs random"
    if "ladder/elo" in latest:
        elo, margin = latest["ladder/elo"], latest["ladder/elo_error"]
        yield "Elo unclear (few matches)" if margin > WIDEST_ELO_MARGIN else f"Elo {roughly(elo, margin)}"
    if "loss/total" in latest:
        yield f"loss {latest['loss/total']:.3f}"
