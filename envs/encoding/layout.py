"""Deciding how each part of a state is written, from the values that it had in random games.

Values are frozen, as `encoder.freeze` gives them. Nothing here may depend on the order of a Python set.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from envs.encoding.parts import Layout, make_part
from envs.encoding.seats import Clue, evidence_of_blocks, is_signed, names_of_players
from envs.encoding.values import Group, is_sorted

MOST_KEYS = 1024
MOST_MEMBERS = 256
MOST_TEXTS = 200
_MOST_TRAITS = 96
_MOST_PLACED_SLOTS = 128
_MOST_PLACED = 48
_RECENT = 3
_MOST_OTHERS = 4
_SHORT_ROW = 8
"""Up to this length, a sequence may well be a record whose entries mean different things."""

_CONTAINERS = ("sequence", "set", "dict")
_ABSENT: Any = object()


class Seen(NamedTuple):
    """What random play showed of one part."""

    values: list[Any]
    """Each only once."""
    clues: list[Clue]

    def where(self, wanted: Callable[[Any], bool]) -> "Seen":
        return Seen(list(filter(wanted, self.values)), [clue for clue in self.clues if wanted(clue.after)])


def lay_out(seen: Seen, players: int) -> Layout:
    """`None` needs no layout of its own, since every part can write it."""
    kinds = sorted({_kind(value) for value in seen.values if value is not None})
    if len(kinds) > 1:
        forms = [_of_kind(seen, kind) for kind in kinds]
        layouts = [
            lay_out(form, players) if kind else _atom(form, players) for kind, form in zip(kinds, forms, strict=True)
        ]
        return {"part": "either", "forms": layouts, **_remembering(layouts)}
    if not kinds or kinds == [""]:
        return _without_parts(seen, players)
    kind = kinds[0]
    seen = _of_kind(seen, kind)
    if kind in ("sequence", "set"):
        return _collection(seen, kind, players)
    if len({key for value in seen.values for key, _ in value.contents}) > MOST_KEYS:
        return _pile(_changed(seen, _pairs_as_sequences), kind, players)
    return _table(seen, kind, lambda value: dict(value.contents), players)


def _kind(value: Any) -> str:
    return value.kind if type(value) is Group else ""


def _of_kind(seen: Seen, kind: str) -> Seen:
    found = seen.where(lambda value: _kind(value) == kind)
    clues = [clue if _kind(clue.before) == kind else clue._replace(before=_ABSENT) for clue in found.clues]
    return Seen(found.values, clues)


def _changed(seen: Seen, change: Callable[[Any], Any]) -> Seen:
    def changed(value: Any) -> Any:
        return value if value is _ABSENT else change(value)

    clues = [clue._replace(before=changed(clue.before), after=change(clue.after)) for clue in seen.clues]
    return Seen(list(map(change, seen.values)), clues)


def _pairs_as_sequences(value: Group) -> Group:
    return Group("set", tuple(Group("sequence", pair) for pair in value.contents))


def _remembering(layouts: Iterable[Layout], kind: str = "sequence") -> Layout:
    """An object's class decides what is equal, so what was written for one is not taken for another."""
    is_safe = not kind.endswith(" object") and all(layout.get("remember", True) for layout in layouts)
    return {} if is_safe else {"remember": False}


# Atoms.


def _without_parts(seen: Seen, players: int) -> Layout:
    values = [value for value in seen.values if value is not None]
    if values and all(type(value) is str for value in values) and _is_spelled_out(values):
        letters = _changed(
            seen.where(lambda value: value is not None), lambda text: Group("sequence", tuple(text or ""))
        )
        return _collection(letters, "text", players)
    if values and all(type(value) is int for value in values) and _is_a_mask(values, seen.clues):
        return {"part": "bits", "bits": min(MOST_KEYS, max(value.bit_length() for value in values) + 1)}
    return _atom(seen, players)


def _atom(seen: Seen, players: int) -> Layout:
    texts = sorted(value for value in seen.values if type(value) is str)
    signed = is_signed(seen.values, seen.clues, players)
    names = [] if signed else names_of_players(seen.values, seen.clues, players)
    return {"part": "atom", "texts": texts[:MOST_TEXTS], "players": names, "signed": signed}


def _is_spelled_out(texts: Sequence[str]) -> bool:
    """Whether each letter means something, as in a board or a history, and the text is not just a name."""
    letters = len({letter for text in texts for letter in text})
    return len(texts) > min(2 * letters + 2, MOST_TEXTS)


def _is_a_mask(values: Sequence[int], clues: Sequence[Clue]) -> bool:
    """A counter soon carries, which sets one bit and clears another. A set of bits only gains or only loses some."""
    if max(map(abs, values)) >= 2**20:
        return True
    changes = {(clue.before, clue.after) for clue in clues if type(clue.before) is int and type(clue.after) is int}
    between_sets = [(before, after) for before, after in changes if before > 0 and after > 0]
    one_way = sum(before & after in (before, after) for before, after in between_sets)
    return min(values) >= 0 and len(between_sets) >= 12 and one_way >= 0.9 * len(between_sets)


# Sequences and sets.


def _collection(seen: Seen, kind: str, players: int) -> Layout:
    contents = [value.contents for value in seen.values]
    lengths = set(map(len, contents))
    several = [each for each in contents if len(set(each)) > 1]
    is_unordered = kind == "set" or (len(several) >= 4 and all(map(is_sorted, several)))
    if is_unordered and _serves_as_a_dict(contents):
        return _table(seen, kind, lambda value: dict(pair.contents for pair in value.contents), players)
    if kind == "set" or len(lengths) > 1 or lengths == {0}:
        return _pile(seen, kind, players, is_unordered)
    columns = _columns(seen, range(max(lengths)), lambda value: dict(enumerate(value.contents)))
    if len(columns) > 2 and _are_alike(columns) and (is_unordered or _is_shuffled(contents)):
        return _pile(seen, kind, players)
    return {"part": "row", "kind": kind, **_entries(columns, kind, players)}


def _serves_as_a_dict(contents: Sequence[tuple[Any, ...]]) -> bool:
    items = [item for each in contents for item in each]
    if not items or not all(_kind(item) == "sequence" and len(item.contents) == 2 for item in items):
        return False
    keys = [[item.contents[0] for item in each] for each in contents]
    different = {key for each in keys for key in each}
    return len(different) <= MOST_KEYS and all(len(set(each)) == len(each) for each in keys)


def _is_shuffled(contents: Sequence[tuple[Any, ...]]) -> bool:
    """Whether it holds a few of many cards, each only once, so that which they are matters more than where."""
    cards = {item for each in contents for item in each}
    is_few = 2 * len(contents[0]) <= len(cards) <= MOST_MEMBERS
    return is_few and len(contents) >= 50 and all(len(set(each)) == len(each) for each in contents)


def _pile(seen: Seen, kind: str, players: int, is_unordered: bool = False) -> Layout:
    items = _distinct(item for value in seen.values for item in value.contents)
    clues = [clue._replace(before=_ABSENT, after=item) for clue in seen.clues for item in _added(clue)]
    item = lay_out(Seen(items, clues), players)
    parts = [make_part(item, seat, {}) for seat in range(players)]
    members = sorted({tuple(array("f", part.write(each))) for part in parts for each in items})
    traits = _traits(members)
    if len(members) > MOST_MEMBERS:
        members = []
    longest = max(len(value.contents) for value in seen.values)
    room = max(1, min(_MOST_PLACED, _MOST_PLACED_SLOTS // parts[0].size))
    is_counted = (is_unordered or kind == "dict") and members
    return {
        "part": "pile",
        "kind": kind,
        "item": item,
        "members": members,
        "traits": traits,
        "first": 0 if is_counted else min(longest + longest // 4 + 1, room),
        "last": 0 if is_unordered or kind == "dict" else min(_RECENT, longest, room),
        **_remembering([item]),
    }


def _added(clue: Clue) -> Iterable[Any]:
    if clue.role == "won":
        return ()
    before = () if clue.before is _ABSENT else clue.before.contents
    return Counter(clue.after.contents) - Counter(before)


def _traits(members: Sequence[tuple[float, ...]]) -> list[tuple[int, float]]:
    """The values that several members share in one slot, but not most."""
    shared = Counter(trait for member in members for trait in enumerate(member))
    return sorted(trait for trait, count in shared.items() if 1 < count <= len(members) / 2)[:_MOST_TRAITS]


# Parts with an entry for each index or key.


def _table(seen: Seen, kind: str, as_dict: Callable[[Any], dict[Any, Any]], players: int) -> Layout:
    keys = _distinct(key for value in seen.values for key in as_dict(value))
    if kind in _CONTAINERS:
        keys.sort(key=lambda key: (key, "") if type(key) in (int, float) else (0, repr(key)))
    entries = _entries(_columns(seen, keys, as_dict), kind, players)
    return {"part": "table", "kind": kind, "keys": list(map(repr, keys)), **entries}


def _columns(seen: Seen, keys: Iterable[Any], as_dict: Callable[[Any], dict[Any, Any]]) -> list[Seen]:
    """What was seen under each key."""
    columns = {key: Seen([], []) for key in keys}
    for value in seen.values:
        for key, entry in as_dict(value).items():
            columns[key].values.append(entry)
    for role, seat, before, after in seen.clues:
        earlier = {} if before is _ABSENT else as_dict(before)
        for key, entry in as_dict(after).items():
            if (old := earlier.get(key, _ABSENT)) != entry:
                columns[key].clues.append(Clue(role, seat, old, entry))
    return [Seen(_distinct(column.values), column.clues) for column in columns.values()]


def _entries(columns: Sequence[Seen], kind: str, players: int) -> Layout:
    """Entries that are alike share a layout, and so do the players' entries that take one another's place."""
    turn = _turn(columns, kind, players)
    uses = list(range(len(columns)))
    if kind in (*_CONTAINERS, "text") and _are_alike(columns):
        uses = [0] * len(columns)
    elif turn:
        for offset in range(turn["block"] * players):
            uses[turn["start"] + offset] = turn["start"] + offset % turn["block"]
    groups = _distinct(uses)
    pooled = [_pooled([column for column, use in zip(columns, uses, strict=True) if use == group]) for group in groups]
    layouts = [lay_out(each, players) for each in pooled]
    return {"layouts": layouts, "uses": list(map(groups.index, uses)), "turn": turn, **_remembering(layouts, kind)}


def _turn(columns: Sequence[Seen], kind: str, players: int) -> dict[str, int] | None:
    """The guesses are a block for each player with a few other entries at one end, and in a record one entry each."""
    count = len(columns)
    if not 1 < players <= count:
        return None
    others = [other for other in range(min(_MOST_OTHERS, count - players) + 1) if (count - other) % players == 0]
    guesses = [(start, (count - other) // players) for other in others for start in (0, other)]
    if count <= _SHORT_ROW or kind not in _CONTAINERS:
        guesses += [(start, 1) for start in range(count - players + 1)]
    best = None
    strongest = 0.0
    for start, block in _distinct(guesses):
        own = columns[start : start + block * players]
        if not all(_are_alike(own[offset::block]) for offset in range(block)):
            continue
        if (evidence := evidence_of_blocks([column.clues for column in own], block, players)) > strongest:
            best = {"start": start, "block": block, "players": players}
            strongest = evidence
    return best


def _are_alike(columns: Sequence[Seen]) -> bool:
    forms = [{_form(value) for value in column.values if value is not None} for column in columns]
    if len({frozenset(each) for each in forms if each}) > 1:
        return False
    if len(columns) > _SHORT_ROW:
        return True
    atoms = [{atom for value in column.values for atom in atoms_in(value)} for column in columns]
    return 3 * min(map(len, atoms), default=0) > len(set().union(*atoms))


def _form(value: Any) -> str:
    return _kind(value) or ("text" if type(value) is str else "number")


def atoms_in(value: Any) -> Iterable[Any]:
    if isinstance(value, tuple):
        for part in value.contents if type(value) is Group else value:
            yield from atoms_in(part)
    else:
        yield value


def _pooled(columns: Sequence[Seen]) -> Seen:
    values = _distinct(value for column in columns for value in column.values)
    return Seen(values, [clue for column in columns for clue in column.clues])


def _distinct(values: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(values))
