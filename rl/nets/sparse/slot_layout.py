"""Laying out the readings, terms and rows of `Slots`, from the observations of seeded random play."""

import numpy as np

from envs.arrays import Array
from rl.nets.sparse.slot_levels import Levels
from rl.nets.sparse.slot_pairs import dependent_pairs, numbers_that_move_together
from rl.nets.sparse.slot_runs import ranges_of_one_hot_numbers
from rl.nets.sparse.slots import Slots
from rl.settings.games import NetSettings

_HASHES = 2
_CONSTANT = 0


def slot_features(seen: Array, settings: NetSettings) -> Slots:
    """`seen` is `[positions, slots]`."""
    levels = [Levels(column) for column in seen.T]
    table = _Table(levels)
    for slot, own in enumerate(levels):
        for codes in own.alone(settings.smooth):
            table.add_product(table.reading(slot, codes), _CONSTANT)

    coarse = [own.for_a_pair(settings.smooth) for own in levels]
    seen_coarsely = np.array([codes[own.seen] for codes, own in zip(coarse, levels, strict=True)])
    for a, b in dependent_pairs(seen_coarsely, settings.pairs):
        table.add_product(table.reading(a, coarse[a]), table.reading(b, coarse[b]))

    for pair in numbers_that_move_together(levels):
        table.add_difference(*(table.reading(slot, levels[slot].for_a_difference()) for slot in pair))
    for slots in ranges_of_one_hot_numbers(seen) if settings.smooth else ():
        table.add_shared([table.reading(slot, np.where(levels[slot].values == 1, 0, -1)) for slot in slots])
    return table.features(settings.whole_rows)


class _Table:
    """Numbers the readings, and hands out rows to the terms."""

    def __init__(self, levels: list[Levels]) -> None:
        self.levels = levels
        self.read_slots: list[int] = []
        self.codes: list[Array] = []
        self.terms: list[tuple[int, int, int, int]] = []
        self.rows = 1
        self._readings: dict[tuple[int, bytes], int] = {}
        self.reading(0, np.zeros_like(levels[0].all))

    def reading(self, slot: int, codes: Array) -> int:
        key = slot, codes.tobytes()
        if key not in self._readings:
            self._readings[key] = len(self.codes)
            self.read_slots.append(slot)
            self.codes.append(codes)
        return self._readings[key]

    def add_product(self, a: int, b: int) -> None:
        """A row for each code of one reading with each of the other."""
        self.terms.append((a, b, self.rows, self._count(b)))
        self.rows += self._count(a) * self._count(b)

    def add_shared(self, readings: list[int]) -> None:
        """One row, which any of these readings selects."""
        self.terms += [(reading, _CONSTANT, self.rows, 1) for reading in readings]
        self.rows += 1

    def add_difference(self, a: int, b: int) -> None:
        """A row for each value of b - a, which a stride of -1 gives."""
        self.terms.append((a, b, self.rows + self._count(a), -1))
        self.rows += self._count(a) + self._count(b)

    def features(self, whole_rows: int) -> Slots:
        longest = max(len(own.edges) for own in self.levels)
        edges = np.full((len(self.levels), longest), np.finfo(np.float32).max)
        for slot, own in enumerate(self.levels):
            edges[slot, : len(own.edges)] = own.edges
        hashes = _HASHES if whole_rows else 0
        hash_rows = max(1, whole_rows // _HASHES)
        return Slots(
            edges=edges,
            read_slots=np.array(self.read_slots, np.int32),
            codes=np.array([np.pad(own, (0, longest + 1 - len(own)), "edge") for own in self.codes], np.int16),
            terms=np.array(self.terms, np.int32),
            multipliers=np.random.default_rng(0).integers(2**30, size=(hashes, len(edges)), dtype=np.int32),
            hash_rows=hash_rows,
            per_player=self.rows + hashes * hash_rows,
            usually_selected=1
            + hashes
            + sum(float((self._speaks(a) & self._speaks(b)).mean()) for a, b, *_ in self.terms),
        )

    def _count(self, reading: int) -> int:
        return int(self.codes[reading].max()) + 1

    def _speaks(self, reading: int) -> Array:
        return self.codes[reading][self.levels[self.read_slots[reading]].seen] >= 0
