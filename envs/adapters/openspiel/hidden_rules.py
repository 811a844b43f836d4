"""An OpenSpiel game of imperfect information as `HiddenRules`. A view is OpenSpiel's information state."""

from typing import Any

from envs.adapters.openspiel.rules import OpenSpielRules
from envs.adapters.rules import make_scale
from envs.extras import require
from envs.facts import Scale


class HiddenOpenSpielRules(OpenSpielRules):
    hidden = True

    def __init__(self, game: Any, with_legal: bool = False) -> None:
        """The legal moves are never shown: they are the mover's, and could tell the others what the mover holds."""
        super().__init__(game, with_legal=False)

    def own_copy(self, state: Any) -> Any:
        """Of a state, or of a view, which is text."""
        return state if isinstance(state, str) else state.clone()

    def view_identity(self, state: Any, player: int) -> bytes:
        return self.view(state, player).encode()

    def view_parts(self, state: Any, player: int) -> list[tuple[str, str]]:
        """A part for each line, which OpenSpiel often writes as `label: text`, or for each pair of square brackets."""
        view = self.view(state, player).strip("\n")
        if view.startswith("[") and view.endswith("]") and "\n" not in view:
            view = view[1:-1].replace("][", "\n")
        parts = []
        for line in view.splitlines():
            label, colon, text = line.partition(": ")
            parts.append((label, text) if colon else ("", line))
        return parts

    def view(self, state: Any, player: int) -> str:
        try:
            return state.information_state_string(self.seated[player])
        except RuntimeError as error:
            raise self._refused(state, error) from None

    def _choose_scale(self) -> Scale:
        """Results keep OpenSpiel's own units, since how much is won decides how to play."""
        utilities = float(self.game.min_utility()), float(self.game.max_utility())
        opposed = self.num_players == 2 and self.game.get_type().utility.name == "ZERO_SUM"
        if opposed and utilities == (-1, 1):
            return make_scale(2, None)
        return make_scale(self.num_players, utilities)._replace(several=self.num_players > 1 and not opposed)

    def _make_observer(self) -> tuple[Any, list[int]]:
        """Where the information state has no tensor, the network gets that of what the player sees at the moment."""
        if not self.game.get_type().provides_information_state_tensor:
            return super()._make_observer()
        observation = require("open_spiel.python.observation", "games")
        observer = observation.make_observation(self.game, observation.INFO_STATE_OBS_TYPE)
        return observer, [observer.tensor.size]
