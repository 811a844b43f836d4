"""AlphaZero's selection rule, PUCT (Silver et al., 2018)."""

from dataclasses import dataclass

from rl.algorithm.formulas import score
from rl.algorithm.selection import AnyNode, Scores, Terms, completed_values, priors_of
from rl.algorithm.tree import LOST

FORMULA = "score = Q + U, where U = {:g} × P × √max(sum of N, 1) / (1 + N). An unvisited move's Q is estimated."


@dataclass(frozen=True)
class Puct:
    """The defaults are AlphaZero's, in which an unvisited move counts as a draw."""

    exploration: float = 1.5
    from_parent: bool = False
    """Whether an unvisited move is taken to be worth what its node is."""
    unvisited_penalty: float = 0.0
    """Below the root, it is worth this much less."""
    uniform_share: float = 0.0
    """Of the root's priors."""

    def __call__(self, node: AnyNode, at_root: bool) -> Scores:
        priors = priors_of(node, self.uniform_share if at_root else 0.0)
        values = completed_values(node, self._unvisited(node, at_root))
        parent_visits = node.visits
        terms: list[Terms] = []
        for move, prior, q in zip(node.moves, priors, values, strict=True):
            u = score(0.0, prior, move.visits, parent_visits, self.exploration)
            total = None if move.proof == LOST else q + u
            terms.append({"P": prior, "N": move.visits, "Q": q, "U": u, "score": total})
        return Scores(FORMULA.format(self.exploration), terms)

    def _unvisited(self, node: AnyNode, at_root: bool) -> float:
        guess = node.value if self.from_parent else 0.0
        return guess if at_root else guess - self.unvisited_penalty
