"""A proof for a report: the player's optimal share, and whether it is unbeatable or the game that beats it."""

from typing import Any

import numpy as np

from envs.game import for_mover
from rl.exact.table import PositionTable
from rl.judge.examiner import Defeat
from rl.judge.judge import Finding
from rl.judge.match_figures import SEATS
from rl.judge.proof import ProofJudge
from rl.players.player import Player


class ReportingProofJudge(ProofJudge):
    def __init__(self, table: PositionTable) -> None:
        super().__init__(table)
        self.known["unfinished_positions"] = len(self.examiner.states)
        self.known["game_value"] = int(for_mover(table.game, table.game.initial(1), table.values[:1])[0])

    def report(self, player: Player, random: np.random.Generator) -> Finding:
        """Nothing is proven of a player whose moves vary."""
        moves = self.examiner.moves_of(player, random) if player.repeatable else None
        if moves is None:
            return Finding({}, player)
        defeat = self.examiner.find_defeat(moves)
        figures: dict[str, Any] = {"optimal_share": self.examiner.optimal_share(moves), "unbeatable": defeat is None}
        if defeat is not None:
            figures["beaten_by"] = _fields_of(defeat)
        return Finding(figures, self.examiner.as_player(moves))


def _fields_of(defeat: Defeat) -> dict[str, Any]:
    fields = {"side": SEATS[defeat.side], "moves": defeat.moves, "result": defeat.result}
    if defeat.endless:
        fields["endless"] = True
    return fields
