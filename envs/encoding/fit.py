"""Whether one game's encoding has room for another's states, as it must if a network is to go on learning there."""

import json
from collections.abc import Iterator

from envs.encoding.parts import SPARE, Layout

_LISTS = {"keys": "keys", "members": "different members", "texts": "different texts"}


def lack_of_room(stored: str, needed: str) -> str:
    """Compares two encodings. It names the first part that `stored` could only hash, and is empty if there is none."""
    old = json.loads(stored)
    new = json.loads(needed)
    if old["name"] != new["name"]:
        return f"it is shown the {old['name']}, and would be shown the {new['name']}"
    return next(_misfits(old["layout"], new["layout"], new["name"]), "")


def _misfits(old: Layout, new: Layout, path: str) -> Iterator[str]:
    """Random play may lay out the same part in two ways, so only what is plainly too large or too different counts."""
    if "either" not in (old["part"], new["part"]) and "kind" in new and old.get("kind") != new["kind"]:
        yield f"{path} is a {new['kind']}, which it was not"
    if old["part"] != new["part"]:
        return
    for name, words in _LISTS.items():
        known = set(map(repr, old.get(name, ())))
        unknown = set(map(repr, new.get(name, ()))) - known
        spare = SPARE if old.get("kind", "dict") in ("dict", "set", "sequence") else 0
        if known and len(unknown) > max(spare, len(known) // 4 if name == "members" else 0):
            yield f"{path} has {len(unknown)} {words} that it has no place for"
    if new["part"] == "row" and len(new["uses"]) > len(old["uses"]):
        yield f"{path} has {len(new['uses'])} entries, and it has places for {len(old['uses'])}"
    if new["part"] == "pile":
        yield from _misfits(old["item"], new["item"], f"a member of {path}")
    if "uses" in new:
        old_entries = _entries(old)
        for key, entry in _entries(new).items():
            if key in old_entries:
                yield from _misfits(old_entries[key], entry, f"{path}[{key}]")


def _entries(layout: Layout) -> dict[object, Layout]:
    keys = layout.get("keys", range(len(layout["uses"])))
    return {key: layout["layouts"][use] for key, use in zip(keys, layout["uses"], strict=True)}
