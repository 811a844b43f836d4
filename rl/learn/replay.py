"""The replay buffer: a ring of the newest samples, and batches drawn from it under the game's symmetries."""

import math
from typing import Any, NamedTuple

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.game import Game
from envs.gym_parts import first_turns
from envs.jit import kernel
from rl.learn.samples import Samples, widened
from rl.nets.network import values_for
from rl.settings.games import LearnSettings

MAX_REPLAY_BYTES = 8 * 2**30


class Batch(NamedTuple):
    observation: Array
    """`[B, *observation_shape]`"""
    to_play: Array
    policy: Array
    """`[B, num_actions]`, -1 for a move that is illegal or that the look-ahead ruled out."""
    value: Array
    outputs: Array | None = None
    """As in `Inputs`. If there are any, `policy` has a column for each but the last."""


def _first_observation(game: Game) -> Array:
    """For its dtype and its size."""
    states, _ = first_turns(game, 1, np.random.default_rng(0))
    return game.observe(states)[0]


def check_size(game: Game, size: int, name: str = "learn.replay_size") -> None:
    per_sample = _first_observation(game).nbytes + 6 * min(game.max_legal, 256) + 9 + 4 * values_for(game)
    if size * per_sample > MAX_REPLAY_BYTES:
        raise UserError(
            f"{name} = {size:,} is too large for {game.name}: "
            f"the limit is {MAX_REPLAY_BYTES // per_sample:,}, which takes {MAX_REPLAY_BYTES // 2**30} GiB"
        )


class Replay:
    """The newest `replay_size` samples, of which a newest share is drawn from."""

    def __init__(self, game: Game, settings: LearnSettings) -> None:
        self.game = game
        self.settings = settings
        size = settings.replay_size
        cells = math.prod(game.observation_shape)
        values = values_for(game)
        self.ring: Samples = {
            "observation": np.empty((size, cells), _first_observation(game).dtype),
            "to_play": np.empty(size, np.int8),
            "actions": np.empty((size, 0), np.int16),
            "policy": np.empty((size, 0), np.float32),
            "value": np.empty(size if values == 1 else (size, values), np.float32),
            "key": np.empty((size, 1 if settings.distinct else 0), np.uint64),
        }
        self.added = 0
        """How many samples have ever been. Sample number n is in slot n % size."""
        self.window = 0
        """How many of the newest are drawn from."""
        self._distinct = np.empty(0, np.int64)
        """The numbers of those in the window that are the newest of their position."""
        symmetries = game.symmetries if settings.symmetries else game.symmetries[:1]
        self._cell_sources = np.array([s.observation for s in symmetries], np.uint32)
        self._action_images = np.array([np.argsort(s.actions) for s in symmetries], np.uint32)

    def __len__(self) -> int:
        return min(self.added, self.settings.replay_size)

    def add(self, samples: Samples) -> None:
        """Store `samples` in place of the oldest."""
        size = self.settings.replay_size
        count = len(samples["value"])
        self._widen(samples["actions"].shape[1])
        samples = widened(samples, self.ring["actions"].shape[1])
        if self.settings.distinct:
            samples = samples | {"key": self._keys(samples)[:, None]}
        kept = min(count, size)
        first = (self.added + count - kept) % size
        before_end = min(kept, size - first)
        for name, array in samples.items():
            self.ring[name][first : first + before_end] = array[-size:][:before_end]
            self.ring[name][: kept - before_end] = array[-size:][before_end:]
        earliest, latest = self.added - self.window, self.added
        self.added += count
        self.window = min(len(self), max(count, math.ceil(self.settings.replay_share * self.added)))
        if self.settings.distinct:
            self._find_distinct(earliest, latest)

    def _find_distinct(self, earliest: int, latest: int) -> None:
        """Of the samples numbered from `earliest` up to `latest`, only those that were distinct can be so now."""
        start = self.added - self.window
        newer = np.arange(max(start, latest), self.added)
        known = self._distinct[self._distinct >= start]
        older = np.arange(start, earliest)  # where the window has grown backwards
        candidates = np.concatenate([newer[::-1], known, older[::-1]])  # `unique` keeps the first, so the newest
        keys = self.ring["key"][candidates % self.settings.replay_size, 0]
        self._distinct = candidates[np.unique(keys, return_index=True)[1]]

    def draw(self, size: int, random: np.random.Generator) -> Array:
        """`[size, 2]`: a slot of the ring and a symmetry for each sample. `add` comes first."""
        picks = np.empty((size, 2), np.int64)
        if self.settings.distinct:
            picks[:, 0] = self._distinct[random.integers(len(self._distinct), size=size)] % len(self)
        else:
            picks[:, 0] = (self.added - 1 - random.integers(self.window, size=size)) % len(self)
        picks[:, 1] = random.integers(len(self._cell_sources), size=size)
        return picks

    def batch(self, picks: Array, legal_only: bool = False) -> Batch:
        """The samples for `picks` `[B, 2]`. With `legal_only` they have `outputs`, and a policy for those alone."""
        ring = self.ring
        slots = picks[:, 0]
        observation = np.empty((len(picks), ring["observation"].shape[1]), ring["observation"].dtype)
        policy = np.full((0 if legal_only else len(picks), self.game.num_actions), -1, np.float32)
        stored = ring["observation"], ring["actions"], ring["policy"]
        _gather(*stored, picks, self._cell_sources, self._action_images, observation, policy)
        observation = observation.reshape(len(picks), *self.game.observation_shape)
        batch = Batch(observation, ring["to_play"][slots], policy, ring["value"][slots])
        if not legal_only:
            return batch
        from rl.learn.legal_outputs import legal_outputs

        policy, outputs = legal_outputs(ring, picks, self._action_images, self.game.num_actions)
        return batch._replace(policy=policy, outputs=outputs)

    def state(self, added: int) -> dict[str, Any]:
        """The replay when `added` samples had been added.

        A later `add` may have overwritten the oldest. A run that resumes makes those same samples again, and puts them
        in the same slots before it draws any.
        """
        return {"added": added, "ring": {name: array[:added] for name, array in self.ring.items()}}

    def restore(self, state: dict[str, Any], window: int = 0) -> None:
        """With the `window` that it had, it can be drawn from before the next `add`."""
        self._widen(state["ring"]["actions"].shape[1])
        self.added = state["added"]
        self.window = window
        self._distinct = np.empty(0, np.int64)
        for name, array in state["ring"].items():
            self.ring[name][: len(self)] = array
        if self.settings.distinct:
            self._find_distinct(self.added, self.added)

    def _widen(self, width: int) -> None:
        """Only as many moves are stored as the widest position so far had."""
        if width > self.ring["actions"].shape[1]:
            used = widened({name: self.ring[name][: len(self)] for name in ("actions", "policy")}, width)
            for name, array in used.items():
                self.ring[name] = np.empty((self.settings.replay_size, width), array.dtype)
                self.ring[name][: len(self)] = array

    def _keys(self, samples: Samples) -> Array:
        """A hash of what the network sees, the same for a position's every image."""
        cells = samples["observation"].view(f"u{samples['observation'].itemsize}").astype(np.uint64)
        factors = np.asarray(np.random.PCG64(0).random_raw(cells.shape[1]))
        of_each_image = cells @ factors[self._cell_sources].T
        return of_each_image.min(axis=1) + samples["to_play"].astype(np.uint64)


@kernel(_nrt=False)
def _gather(
    observations: Array,
    actions: Array,
    policies: Array,
    picks: Array,
    cell_sources: Array,
    action_images: Array,
    observation: Array,
    policy: Array,
) -> None:
    """Write each pick's image under its symmetry to `observation`, and to `policy` if that has rows."""
    for b in range(len(picks)):
        slot, symmetry = picks[b, 0], picks[b, 1]
        stored = observations[slot]
        sources = cell_sources[symmetry]
        image = observation[b]
        for cell in range(len(image)):
            image[cell] = stored[sources[cell]]
        for i in range(actions.shape[1] if len(policy) else 0):
            if actions[slot, i] >= 0:
                policy[b, action_images[symmetry, actions[slot, i]]] = policies[slot, i]
