"""Everything that the page can ask about a game with all in sight, put together.

Each question carries the whole game, so an answer depends on no other tab. Moves count from 1 here, as people see them.
"""

from typing import Any

from rl.analysis.verdicts import EFFORTS
from rl.runs.model import Model
from rl.web import questions
from rl.web.luck import Luck
from rl.web.minimax_answers import MinimaxAnswers
from rl.web.priority import SearchPriority
from rl.web.rule_answers import RuleAnswers
from rl.web.search_answers import SearchAnswers
from rl.web.served import Served, Topic


class Answers(Served):
    """The settings that it is made with hold for a question that names none."""

    def __init__(
        self,
        model: Model,
        simulations: int,
        side: str,
        level: int | None = None,
        seconds: float | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(model, side, level)
        self._luck = Luck(seed)
        priority = SearchPriority()
        self.rules = RuleAnswers(self._rules, self._luck)
        self.searches = SearchAnswers(
            self._checkpoints, self._rules, self._luck, priority, simulations, self._level, seconds
        )
        self.minimax = MinimaxAnswers(model, self._rules, priority)

    def topics(self) -> dict[str, Topic]:
        return {
            "read": Topic(questions.Read, self.rules.read, threads=1),
            "position": Topic(questions.Position, self.rules.position, threads=2),
            "roll": Topic(questions.Roll, self.rules.roll, threads=1),
            "search": Topic(questions.Search, self.searches.search, threads=4),
            "thought": Topic(questions.Thought, self.searches.thought, threads=2),
            "tree": Topic(questions.Tree, self.searches.tree, threads=1),
            "simulation": Topic(questions.Simulation, self.searches.simulation, threads=1),
            "exact": Topic(questions.Exact, self.minimax.exact, threads=2),
            "review": Topic(questions.Position, self.minimax.review, threads=1),
        }

    def warm_up(self) -> None:
        self.searches.warm_up()

    def about(self) -> dict[str, Any]:
        return super().about() | {
            "words": self._rules.notation.cell_words,
            "simulations": self.searches.simulations,
            "max_simulations": self.searches.max_simulations,
            "seconds": self.searches.seconds,
            "seed": self._luck.seed,
            "efforts": 0 if self.game.scale.several else len(EFFORTS),  # minimax knows only two sides
            "picking": self.searches.picking,
        }
