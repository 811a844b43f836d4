"""Noticing that a user's method has changed a state in place."""

import io
import marshal
import pickle
from typing import Any, NamedTuple

from envs.adapters.identity.constants import Constants
from envs.adapters.identity.fingerprint import UNSHARED, fingerprint

MUTATED = "changed (mutated) the state that it was given. Make a new one."


def is_hashable(state: Any) -> bool:
    """A state that holds a list, a dict, a set or an array is not."""
    try:
        hash(state)
    except Exception:
        return False
    return True


class Snapshot(NamedTuple):
    """Bytes that change when a state does. They are quicker to make than a fingerprint, but are no identity."""

    content: bytes
    pickled: bool


def snapshot(state: Any, constants: Constants, user: Any) -> Snapshot:
    """`user` is the game, which a state may refer to."""
    try:
        return Snapshot(marshal.dumps(state, UNSHARED), pickled=False)
    except ValueError:  # it holds an object of some other class
        pass
    try:
        return Snapshot(_pickled(state, user), pickled=True)
    except Exception:  # such as a lambda, or a class that was made inside a function
        return Snapshot(fingerprint(state, constants), pickled=False)


def has_changed(before: Snapshot, after: Snapshot) -> bool:
    """A pickle also holds what is no part of the position, such as a cache that a state may fill in."""
    if before == after or not (before.pickled and after.pickled):
        return before != after
    try:
        return fingerprint(pickle.loads(before.content)) != fingerprint(pickle.loads(after.content))
    except Exception:  # its class cannot rebuild it, so the bytes are all there is to go by
        return True


def _pickled(state: Any, user: Any) -> bytes:
    """Without the game, whose caches change."""
    file = io.BytesIO()
    pickler = pickle.Pickler(file, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {type(user): lambda game: (str, ())}
    pickler.dump(state)
    return file.getvalue()
