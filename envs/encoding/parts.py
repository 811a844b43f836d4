"""Writing each kind of part of a state down as a fixed number of float32 *slots*.

A number is written as it is. Everything else is a negative fraction, so that it is never taken for a number: a part
that is absent, `None`, and each known text. What the layout has no place for is written as a hash.
"""

import json
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from envs.encoding.values import Group, freeze, is_sorted, text_of, unpack

Layout = dict[str, Any]

ABSENT = -0.4321
"""The slots of a part that is not there. `None` is 1 less, and the known texts follow it downwards."""

SPARE = 4
"""The slots among which a dict's unknown keys, or a list's unknown members, are shared out."""

LARGEST = 2**24
"""Up to here, float32 has every whole number."""

_FAINT = 2**-24
"""A hash of this size tells states apart, and is no noise to a network."""

_REMEMBERED_BYTES = 2**21
_MISSING: Any = object()


def _fraction(value: Any) -> float:
    return _hash(text_of(value).encode(errors="backslashreplace"))


def _hash(data: bytes) -> float:
    """Between 0 and 1."""
    return (int.from_bytes(blake2b(data, digest_size=4).digest()) + 0.5) / 2**32


def packed(slots: Iterable[float]) -> bytes:
    return array("f", slots).tobytes()


class Part:
    """Writes one part of a state as one seat sees it: `write(value)` gives `size` slots, as bytes."""

    size: int

    def __init__(self, layout: Layout, seat: int, made: "dict[tuple[str, int], Part]") -> None:
        self.layout = layout
        self.made = made
        self.seat = seat
        self.kind = layout.get("kind")
        self.prepare()
        self.absent = packed([ABSENT] * self.size)
        self.write = self._remembering() if layout.get("remember", True) else self.write_afresh

    def prepare(self) -> None:
        """Set `size`, and whatever `write_group` needs."""
        raise NotImplementedError

    def write_group(self, contents: Sequence[Any]) -> bytes:
        raise NotImplementedError

    def write_unpacked(self, found: Any) -> bytes:
        if type(found) is Group and found.kind == self.kind:
            return self.write_group(found.contents)
        if type(found) is str and self.kind == "text":
            return self.write_group(found)
        return self.write_unknown(found)

    def write_unknown(self, found: Any, known_texts: int = 0) -> bytes:
        first = ABSENT - 1 if found is None else ABSENT - 1.5 - known_texts - SPARE * _fraction(found)
        return packed([first] + [ABSENT] * (self.size - 1))

    def write_afresh(self, value: Any) -> bytes:
        if self.kind == "sequence" and type(value) in (tuple, list):  # the usual case needs no unpacking
            return self.write_group(value)
        if value is _MISSING:
            return self.absent
        return self.write_unpacked(unpack(value))

    def _remembering(self) -> Callable[[Any], bytes]:
        """A move leaves most of a state as it was, so most parts have been written before."""
        afresh = self.write_afresh
        remembered = lru_cache(_REMEMBERED_BYTES // (4 * self.size + 400))(afresh)

        def write(value: Any) -> bytes:
            try:
                return remembered(value)
            except TypeError:  # it cannot be hashed
                return afresh(value)

        return write


class Atom(Part):
    """One slot. `players` are the values that name each player, if any do: the seat's own becomes the first of them.

    A number that is `signed` counts for the first of two players, and so against the second.
    """

    def prepare(self) -> None:
        self.size = 1
        self.codes = {text: ABSENT - 2 - place for place, text in enumerate(self.layout["texts"])}
        self.sign = -1 if self.layout["signed"] and self.seat else 1
        players = self.layout["players"]
        self.renamed = {name: players[(player - self.seat) % len(players)] for player, name in enumerate(players)}

    def write_unpacked(self, found: Any) -> bytes:
        if type(found) is Group:
            return self.write_unknown(found, len(self.codes))
        found = self.renamed.get(found, found)
        if type(found) in (int, float):
            return packed([_within_range(self.sign * found)])
        if found in self.codes:
            return packed([self.codes[found]])
        return self.write_unknown(found, len(self.codes))


def _within_range(number: float) -> float:
    """Huge numbers are squeezed, in order of their number of digits, and told apart by a hash."""
    if abs(number) <= LARGEST:
        return number
    size = LARGEST * (int(abs(number)).bit_length() + _fraction(number))
    return size if number > 0 else -size


class Bits(Part):
    """A whole number that is used as a set: the number, a slot for each bit, and one for whatever is above those."""

    def prepare(self) -> None:
        self.bits = self.layout["bits"]
        self.size = self.bits + 2

    def write_unpacked(self, found: Any) -> bytes:
        if type(found) is not int:
            return self.write_unknown(found)
        bits = [found >> bit & 1 for bit in range(self.bits)]
        return packed([found.bit_count(), *bits, _within_range(found >> self.bits)])


class Row(Part):
    """A sequence of fixed length: each entry by the layout that it `uses`, and a slot for any entries beyond those.

    With `turn`, the entries from its `start` on are a `block` for each player, and the seat's own block is put first.
    """

    spare = 1

    def prepare(self) -> None:
        parts = [make_part(layout, self.seat, self.made) for layout in self.layout["layouts"]]
        uses = self.layout["uses"]
        order = list(range(len(uses)))
        if turn := self.layout["turn"]:
            start = turn["start"]
            own = start + turn["block"] * self.seat
            end = start + turn["block"] * turn["players"]
            order[start:end] = order[own:end] + order[start:own]
        self.writers = [(parts[uses[place]].write, place) for place in order]
        self.size = sum(parts[use].size for use in uses) + self.spare
        self.nothing_more = packed([0] * self.spare)

    def write_entries(self, entries: Sequence[Any]) -> bytes:
        return b"".join([write(entries[place]) for write, place in self.writers])

    def write_group(self, contents: Sequence[Any]) -> bytes:
        length = len(self.writers)
        if len(contents) == length:
            return self.write_entries(contents) + self.nothing_more
        beyond = contents[length:]
        entries = [*contents, *[_MISSING] * length]
        return self.write_entries(entries) + packed([len(beyond) + _fraction(beyond) if beyond else 0])


class Table(Row):
    """A dict, an object, or pairs that serve as a dict: a `Row` with an entry for each of the known `keys`."""

    def prepare(self) -> None:
        self.holds_pairs = self.kind in ("sequence", "set")
        self.spare = SPARE if self.holds_pairs or self.kind == "dict" else 1
        super().prepare()
        places = {key: place for place, key in enumerate(self.layout["keys"])}
        self.place_of = lru_cache(4 * len(places))(lambda key: places.get(text_of(key)))

    def write_group(self, contents: Sequence[Any]) -> bytes:
        pairs = self._as_pairs(contents) if self.holds_pairs else contents
        if pairs is None:
            return self.write_unknown(Group(self.layout["kind"], tuple(contents)))
        entries = [_MISSING] * len(self.writers)
        strays = []
        for key, value in pairs:
            place = self.place_of(key)
            if place is None:
                strays.append((freeze(key), freeze(value)))
            else:
                entries[place] = value
        return self.write_entries(entries) + (self._write_strays(strays) if strays else self.nothing_more)

    def _as_pairs(self, contents: Sequence[Any]) -> list[tuple[Any, Any]] | None:
        """None if they are not like a dict after all."""
        groups = [unpack(pair) for pair in contents]
        if not all(type(group) is Group and group.kind == "sequence" and len(group.contents) == 2 for group in groups):
            return None
        pairs = [(freeze(group.contents[0]), group.contents[1]) for group in groups]
        keys = [key for key, _ in pairs]
        if len(set(keys)) < len(keys) or not (self.kind == "set" or is_sorted(keys)):
            return None
        return pairs

    def _write_strays(self, strays: list[tuple[Any, Any]]) -> bytes:
        """An unknown key always has the same slot, in which its numbers keep their order."""
        slots = [0.0] * self.spare
        for key, value in sorted(strays, key=repr):
            amount = _within_range(value) if type(value) in (int, float) else 0
            slots[int(self.spare * _fraction(key))] += 1 + amount + _fraction((key, value))
        return packed(slots)


class Pile(Part):
    """A set, or a sequence of any length. Its slots, in order:

    1                     its length
    `members`, `SPARE`    how many it has of each known member, and of the others
    `traits`              how many members have a certain value in a certain slot, such as the hearts in a hand
    `first`, `last`       so many members from each end
    1                     a hash of whatever all those leave out
    """

    def prepare(self) -> None:
        layout = self.layout
        self.item = make_part(layout["item"], self.seat, self.made)
        self.members = {packed(slots): place for place, slots in enumerate(layout["members"])}
        self.traits = [(4 * slot, packed([value])) for slot, value in layout["traits"]]
        self.counts = len(self.members) + SPARE + len(self.traits)
        self.size = 2 + self.counts + (layout["first"] + layout["last"]) * self.item.size
        self.counted_in = lru_cache(4096)(self._counted_in)

    def _counted_in(self, item: bytes) -> list[int]:
        """The counts to which a member adds."""
        known = len(self.members)
        place = self.members[item] if item in self.members else known + int(SPARE * _hash(item))
        traits = [trait for trait, (start, value) in enumerate(self.traits) if item.startswith(value, start)]
        return [place, *(known + SPARE + trait for trait in traits)]

    def write_group(self, contents: Sequence[Any]) -> bytes:
        first = self.layout["first"]
        last = self.layout["last"]
        items = list(map(self.item.write, contents))
        if self.kind == "set":
            items.sort()
        counts = array("f", bytes(4 * self.counts))
        for item in items:
            for place in self.counted_in(item):
                counts[place] += 1
        absent = [self.item.absent]
        ends = (items + absent * first)[:first] + (items[::-1] + absent * last)[:last]
        is_all_said = len(items) <= first + last or self._counts_say_all(contents, counts)
        rest = 0 if is_all_said else _FAINT * _hash(b"".join(items))
        return b"".join([packed([len(items)]), counts.tobytes(), *ends, packed([rest])])

    def _counts_say_all(self, contents: Sequence[Any], counts: Sequence[float]) -> bool:
        known = len(self.members)
        return not any(counts[known : known + SPARE]) and (self.kind == "set" or is_sorted(contents))


class Either(Part):
    """A part that has several forms: each has its own slots, which are absent while it has another."""

    def prepare(self) -> None:
        self.forms = [make_part(layout, self.seat, self.made) for layout in self.layout["forms"]]
        self.size = sum(form.size for form in self.forms)

    def write_unpacked(self, found: Any) -> bytes:
        kind = found.kind if type(found) is Group else None
        chosen = next((form for form in self.forms if form.kind == kind), self.forms[0])
        return b"".join([form.write_unpacked(found) if form is chosen else form.absent for form in self.forms])


_PARTS = {"atom": Atom, "bits": Bits, "row": Row, "table": Table, "pile": Pile, "either": Either}


def make_part(layout: Layout, seat: int, made: dict[tuple[str, int], Part]) -> Part:
    """Parts that would write the same are `made` only once, and so share what they remember."""
    key = json.dumps(layout), seat if _depends_on_the_seat(layout) else 0
    if key not in made:
        made[key] = _PARTS[layout["part"]](layout, seat, made)
    return made[key]


def _depends_on_the_seat(layout: Layout) -> bool:
    if layout.get("turn") or layout.get("players") or layout.get("signed"):
        return True
    inner = [layout["item"]] if "item" in layout else layout.get("layouts") or layout.get("forms", ())
    return any(map(_depends_on_the_seat, inner))
