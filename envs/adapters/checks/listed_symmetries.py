"""Reading the symmetries that a user's class lists, and checking that each really is one."""

import itertools
import math
import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from envs.adapters.plain.class_rules import UserRules
from envs.adapters.plain.members import brief, member
from envs.adapters.rules import BrokenRule, Odds, Outcome, identity_symmetry
from envs.arrays import ONGOING, Array
from envs.errors import RulesWarning, UserError
from envs.facts import Symmetry
from envs.user_code import users_code

MAX_SYMMETRIES = 1024
_EFFORT = 2000
"""How many positions are compared with their images, for all symmetries together."""
_LEAST_EFFORT = 100
"""The same, for each."""
_MOST_STATES = 4000
_MOST_NUMBERS = 2**24
_MOST_PRODUCTS = 64

Line = Sequence[int]


def checked_symmetries(user: Any, rules: UserRules, games: Sequence[Line], slowness: int = 1) -> list[Symmetry]:
    """The class's symmetries, with the identity first, whether or not it lists that."""
    listed = _read(user, rules)
    checker = _Checker(rules, games, max(_LEAST_EFFORT, _EFFORT // max(len(listed), 1)), slowness)
    unmet = [number for number, symmetry in enumerate(listed) if not checker.check(symmetry, f"symmetries[{number}]")]
    # Two symmetries in a row are a third, whose images may be reached even though theirs are not.
    for first, second in itertools.islice(itertools.product(unmet, range(len(listed))), _MOST_PRODUCTS):
        both = Symmetry(*(one[other] for one, other in zip(listed[first], listed[second], strict=True)))
        checker.check(both, f"symmetries[{first}] followed by symmetries[{second}]")
    if unmet:
        message = (
            f"{rules.name}.symmetries{brief(unmet)} could not be checked fully, because no game that was tried "
            "reaches both a position and its image. A false symmetry spoils training."
        )
        warnings.warn(message, RulesWarning, stacklevel=1)
    distinct = {np.concatenate(one).tobytes(): one for one in [identity_symmetry(rules), *listed]}
    return list(distinct.values())


def _read(user: Any, rules: UserRules) -> list[Symmetry]:
    with users_code(f"{rules.name}.symmetries"):
        listed = member(user, "symmetries")
        listed = listed() if callable(listed) else listed
        pairs = [] if listed is None else list(itertools.islice(listed, MAX_SYMMETRIES + 1))
    if len(pairs) > MAX_SYMMETRIES:
        raise UserError(f"{rules.name}.symmetries has more than the limit of {MAX_SYMMETRIES:,}")
    if pairs and rules.encoded:
        raise UserError(
            f"{rules.name}.symmetries permute an observation, but Nought makes this class's itself. "
            "Take them out, or add observe."
        )
    same = identity_symmetry(rules)
    found = []
    for number, pair in enumerate(pairs):
        label = f"{rules.name}.symmetries[{number}]"
        try:
            symmetry = Symmetry(*(np.array(list(part)).ravel() for part in pair))
        except (TypeError, ValueError):
            raise UserError(
                f"{label} should be a pair of permutations, of the flat observation and of the actions, "
                f"not {brief(pair)}"
            ) from None
        if rules.layout and not rules.observes and len(symmetry.observation) == math.prod(rules.layout[:2]):
            starts = np.arange(0, len(same.observation), len(symmetry.observation))  # it moves cells, in every plane
            symmetry = symmetry._replace(observation=(starts[:, None] + symmetry.observation).ravel())
        for name, part, whole in zip(Symmetry._fields, symmetry, same, strict=True):
            if part.dtype.kind not in "iu" or not np.array_equal(np.sort(part), whole):
                raise UserError(f"{label} should permute the {name} with each of 0 to {len(whole) - 1} once")
        found.append(Symmetry(*(part.astype(np.int64) for part in symmetry)))
    return found


class _Position(NamedTuple):
    state: Any
    line: Line
    player: int
    outcome: Outcome
    legal: Sequence[int]
    seen: Array
    odds: Odds


class _Checker:
    """Compares positions with their images. `effort` is how many, for one symmetry."""

    def __init__(self, rules: UserRules, games: Sequence[Line], effort: int, slowness: int) -> None:
        self.rules = rules
        self.games = games
        self.effort = effort // slowness + 1
        self.slowness = slowness
        self.start = self._position(rules.initial(), [])

    def check(self, symmetry: Symmetry, label: str) -> bool:
        """Raise a `UserError` if it is false. Gives whether any position's image was found."""
        fixes_start = np.array_equal(self.start.seen[symmetry.observation], self.start.seen)
        fixes_start &= not self.rules.has_chance  # nothing says which event is the image of which
        faults = self._play_beside(symmetry) if fixes_start else self._look_up_images(symmetry)
        wrong = [fault for fault in faults if fault]
        # Where the observation hides something, a position that looks like the image need not be the image.
        if wrong and (fixes_start or len(wrong) == len(faults) > 20 or not self._observation_hides_something):
            method, position, image = wrong[0]
            states = f"{brief(position.state)} and {brief(image.state)}"
            problem = f"{self.rules.name}.{label} is not a symmetry: {method} differs between {states}"
            raise BrokenRule(problem, self.rules).after(position.line)
        return bool(faults)

    def _play_beside(self, symmetry: Symmetry) -> list[Any]:
        """Play the games and their images side by side, from a start that is its own image."""
        images = np.argsort(symmetry.actions).tolist()
        faults = []
        for moves in self.games:
            position = image = self.start
            for action in [*moves, None]:
                faults.append(_fault(symmetry, images, position, image))
                if faults[-1]:
                    return faults
                if action is not None:
                    position = self._after(position, action)
                    image = self._after(image, images[action])
            if len(faults) >= self.effort:
                break
        return faults

    def _look_up_images(self, symmetry: Symmetry) -> list[Any]:
        """Find images by their observations, among the positions that games reach."""
        images = np.argsort(symmetry.actions).tolist()
        pairs = []
        for position, *_ in self._by_view.values():
            if found := self._by_view.get((position.player, position.seen[symmetry.observation].tobytes())):
                pairs.append((position, found[0]))
        some = pairs[:: 4 * len(pairs) // self.effort + 1]
        return [self._fault_within_a_move(symmetry, images, *pair) for pair in some]

    def _fault_within_a_move(self, symmetry: Symmetry, images: list[int], position: _Position, image: _Position) -> Any:
        if fault := _fault(symmetry, images, position, image):
            return fault
        for action in position.legal:
            if fault := _fault(symmetry, images, self._after(position, action), self._after(image, images[action])):
                return fault
        return None

    @cached_property
    def _by_view(self) -> dict[tuple[int, bytes], list[_Position]]:
        """Unfinished positions, by what the network sees: those of the games, and then the nearest to them."""
        most = min(_MOST_STATES // self.slowness, _MOST_NUMBERS // math.prod(self.rules.observation_shape))
        positions: list[_Position] = []
        identities: set[bytes] = set()

        def keep(position: _Position) -> None:
            usable = position.legal and len(position.line) < self.rules.max_moves and len(positions) < most
            if not usable:
                return
            identity = self.rules.identity(position.state)
            if identity not in identities:
                identities.add(identity)
                positions.append(position)

        for moves in self.games:
            for position in itertools.accumulate(moves[:most], self._after, initial=self.start):
                keep(position)
        steps = ((position, action) for position in positions for action in position.legal)
        for position, action in itertools.islice(steps, 2 * most):
            keep(self._after(position, action))
        views: dict[tuple[int, bytes], list[_Position]] = {}
        for position in positions:
            views.setdefault((position.player, position.seen.tobytes()), []).append(position)
        return views

    @cached_property
    def _observation_hides_something(self) -> bool:
        """Whether two positions look the same and play differently."""
        same = identity_symmetry(self.rules)
        images = same.actions.tolist()
        pairs = (pair for alike in self._by_view.values() for pair in itertools.pairwise(alike))
        return any(self._fault_within_a_move(same, images, *pair) for pair in pairs)

    def _after(self, position: _Position, action: int) -> _Position:
        try:
            state = self.rules.step(position.state, action)
        except BrokenRule as error:
            raise error.after(position.line) from error.__cause__
        return self._position(state, [*position.line, action])

    def _position(self, state: Any, line: Line) -> _Position:
        try:
            player, outcome, legal = self.rules.describe(state)
            odds = self.rules.chances(state) if outcome == ONGOING else ()
            seen = np.zeros(math.prod(self.rules.observation_shape), np.float32)
            if not odds:
                seen += np.frombuffer(self.rules.observe(state), np.float32)  # adding turns -0.0 into 0.0
            return _Position(state, line, player, outcome, legal, seen, odds)
        except BrokenRule as error:
            raise error.after(line) from error.__cause__


def _fault(symmetry: Symmetry, images: list[int], position: _Position, image: _Position) -> Any:
    """The method that shows `image` not to be the image of `position`, with the two of them. None if none does."""
    agree = {
        "observe": np.array_equal(position.seen[symmetry.observation], image.seen),
        "outcome": position.outcome == image.outcome,
        "legal": {images[action] for action in position.legal} == set(image.legal),
        "chances": sorted(share for _, share in position.odds) == sorted(share for _, share in image.odds),
        "to_play": position.player == image.player or not position.legal,
    }
    return next(((method, position, image) for method, agrees in agree.items() if not agrees), None)
