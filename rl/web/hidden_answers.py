"""Everything that the page can ask about a game with something hidden. Moves count from 1 here.

The server keeps the deal, and moves for chance and the network until it is a person's turn. Every answer is one
person's sight. Where people share the screen, it is a `curtain` until the page asks for the sight of the next of them.
"""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from envs.chance import roll
from envs.chance_events import draw_events
from envs.errors import UserError
from rl.console.messages import say
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.levels import BEST_LEVEL
from rl.players.player import Player
from rl.players.strength import Strength
from rl.runs.model import Model
from rl.web import questions
from rl.web.deals import Deal, Deals, Refusal
from rl.web.rules import states_after_each
from rl.web.served import Served, Topic
from rl.web.sides import people_of
from rl.web.sights import plies_of, sight_json

Answer = dict[str, Any]


class HiddenAnswers(Served):
    def __init__(self, model: Model, side: str, level: int | None = None, seed: int | None = None) -> None:
        super().__init__(model, side, level)
        self.deals = Deals(seed)
        self._one_at_a_time = threading.Lock()

    def topics(self) -> dict[str, Topic]:
        return {
            "deal": Topic(questions.NewDeal, self._discreet(self.deal), threads=1),
            "look": Topic(questions.Look, self._discreet(self.look), threads=1),
            "move": Topic(questions.Move, self._discreet(self.move), threads=1),
            "undo": Topic(questions.Undo, self._discreet(self.undo), threads=1),
        }

    def warm_up(self) -> None:
        random = np.random.default_rng(0)
        state, _ = roll(self.game, self.game.initial(1), random)
        if not self.game.is_over(state)[0]:
            self._player(None, None)(state, random)

    def deal(self, side: str, level: int | None = None, checkpoint: int | None = None) -> Answer:
        """Start a game."""
        try:
            people_of(side, self.game.num_players)
        except UserError as error:
            raise Refusal(str(error)) from None
        player = self._player(level, checkpoint)
        deal = self.deals.new(side)
        deal.moves = self._played_on(deal, [], player)
        return self.look(deal.id, checkpoint=checkpoint)

    def look(self, deal: str, seat: int | None = None, at: int | None = None, checkpoint: int | None = None) -> Answer:
        """What a person sees now, or saw after `at` of their moves. People who share the screen name their `seat`."""
        kept = self.deals.find(deal)
        states = states_after_each(self._rules, kept.moves)
        people = self._people(kept) or [0]  # who watches the network looks over its first seat's shoulder
        may_look = people if self._has_stopped(states[-1], kept.moves) else [self._rules.to_play(states[-1])]
        answer = {"deal": kept.id, "side": kept.side, "changes": kept.changes, "undos": kept.undos}
        if len(people) == 1:
            seat = people[0]
        if seat is None or seat not in may_look:
            return answer | {"curtain": may_look}
        sight = sight_json(self._rules, kept.moves, seat, at)
        self._add_mixes(sight, states, self._player(BEST_LEVEL, checkpoint))
        return answer | {"sight": sight, "can_undo": self._ply_to_undo(kept, seat) is not None}

    def move(
        self, deal: str, changes: int, move: int, level: int | None = None, checkpoint: int | None = None
    ) -> Answer:
        """Play for the person whose turn it is, if the deal has had no `changes` since the page last looked."""
        kept = self.deals.find(deal)
        if changes != kept.changes:
            return self.look(deal, checkpoint=checkpoint)
        state = states_after_each(self._rules, kept.moves)[-1]
        if self._has_stopped(state, kept.moves) or move - 1 not in self._rules.legal(state):
            raise Refusal(f"{move} cannot be played there")
        kept.moves = self._played_on(kept, [*kept.moves, move], self._player(level, checkpoint))
        kept.changes += 1
        return self.look(deal, self._rules.to_play(state), checkpoint=checkpoint)

    def undo(self, deal: str, changes: int, seat: int, checkpoint: int | None = None) -> Answer:
        """Go back to that person's last move. It is counted, since they have seen what followed."""
        kept = self.deals.find(deal)
        if changes != kept.changes:
            return self.look(deal, checkpoint=checkpoint)
        ply = self._ply_to_undo(kept, seat)
        if ply is None:
            raise Refusal("there is no move of yours to take back")
        del kept.moves[ply:]
        kept.changes += 1
        kept.undos += 1
        return self.look(deal, seat, checkpoint=checkpoint)

    def _discreet(self, answer: Callable[..., Answer]) -> Callable[..., Answer]:
        """A fault in the rules may quote a whole state, so the page is told only that there was one."""

        def guarded(**question: Any) -> Answer:
            try:
                with self._one_at_a_time:
                    return answer(**question)
            except Refusal:
                raise
            except UserError as error:
                say(f"error: {error}")
                raise Refusal("the server's terminal says why, since the reason might give a secret away") from None

        return guarded

    def _people(self, deal: Deal) -> list[int]:
        return people_of(deal.side, self.game.num_players)

    def _player(self, level: int | None, checkpoint: int | None) -> Player:
        model = self._checkpoints.model_at(checkpoint)
        return AdjustablePlayer(model.player(), Strength(simulations=0, level=level or self._level))

    def _has_stopped(self, state: Any, moves: list[int]) -> bool:
        return self._rules.outcome(state) is not None or bool(self._rules.limit(state, len(moves)))

    def _played_on(self, deal: Deal, moves: list[int], player: Player) -> list[int]:
        """`moves`, and then those of chance and the network, up to a person's turn or the end."""
        rules = self._rules
        state = states_after_each(rules, moves)[-1]
        while not self._has_stopped(state, moves):
            if rules.chances(state):
                action = int(draw_events(self.game, state, deal.luck(moves).random(1))[0])
            elif rules.to_play(state) in self._people(deal):
                break
            else:
                action = int(player(state, deal.luck(moves))[0])
            state = rules.step(state, action)
            moves = [*moves, action + 1]
        return moves

    def _ply_to_undo(self, deal: Deal, seat: int) -> int | None:
        """People who share the screen cannot undo: one would take back another's move, or learn that there was one."""
        if self._people(deal) != [seat]:
            return None
        return max(plies_of(self._rules, states_after_each(self._rules, deal.moves), seat), default=None)

    def _add_mixes(self, sight: Answer, states: list[Any], player: Player) -> None:
        """How often the network would make each move that the person can make, and each that they have made."""
        own_states = [states[ply] for ply in plies_of(self._rules, states, sight["seat"])]
        own_steps = [step for step in sight["steps"] if "move" in step]
        for state, step in zip(own_states, own_steps, strict=True):
            step["probability"] = self._mix(player, state)[step["move"]]
        shown = [*own_states, states[-1]][sight["at"]]
        sight["mix"] = self._mix(player, shown) if sight["legal"] else {}

    def _mix(self, player: Player, state: Any) -> dict[int, float]:
        probabilities = player.probabilities(state, self.game.num_actions)[0]
        return {action + 1: float(probabilities[action]) for action in self._rules.legal(state)}
