"""An OpenSpiel game of imperfect information as a `Game`."""

from envs.adapters.plain.node_game import Node, TreeGame


class HistoryGame(TreeGame):
    """A state is its whole history, so no two lines meet, and C++ answers sooner than a table of its answers would."""

    origin = "openspiel"

    def _grow(self, parent: Node, action: int) -> Node:
        """No node keeps its children: whoever holds the start of a game would hold all that was ever played."""
        return self._child(parent, action)
