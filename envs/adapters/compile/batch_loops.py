"""The loops that run a user's compiled rules over a batch. Each fills its last argument.

A wrong answer raises a bare error here. The uncompiled rules are then asked the same, and put it into words.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import types
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing import signature
from numba.extending import intrinsic, overload, register_jitable
from numba.np.unsafe.ndarray import to_fixed_tuple

from envs.adapters.compile.translate import OPTIONS, OVERLOADING
from envs.adapters.rules import MAX_ACTIONS
from envs.arrays import Array


def batch_loops(this: Any, moves: Array, has_chance: bool, digest: str) -> dict[str, Callable[..., None]]:
    """`this` is a `Translation`'s, and `moves` has each action's move. Code is linked by name, so each has `digest`."""

    def named(function: Any) -> Any:
        function.__qualname__ = f"{function.__name__}_{digest}"
        return function

    def helper(function: Any) -> Any:
        return numba.njit(**OPTIONS)(named(function))

    # A move's action is found by a binary search among codes, which read its numbers as digits.
    width = moves[0].size
    numbered = np.array_equal(moves, np.arange(len(moves)))
    flat = moves.reshape(len(moves), width)
    lowest = flat.min(axis=0)
    spans = np.ptp(flat, axis=0) + 1
    codes = np.ravel_multi_index(tuple((flat - lowest).T), spans)
    order = codes.argsort()
    sorted_codes = codes[order]

    def action_of(move: Any) -> int:
        if numbered:
            return _checked(_part(move, 0), len(order))
        code = 0
        for i in range(width):
            code = code * spans[i] + _checked(_part(move, i) - lowest[i], spans[i])
        low, high = 0, len(order) - 1
        while low < high:
            middle = (low + high) // 2
            if sorted_codes[middle] < code:
                low = middle + 1
            else:
                high = middle
        return order[low + _checked(sorted_codes[low] - code, 1)]

    def tuple_of(action: int) -> Any:
        return to_fixed_tuple(flat[action], width)  # type: ignore[call-arg]

    def number_of(action: int) -> Any:
        return flat[action, 0]

    def odds_at(state: Array) -> Any:
        return this.chances_or_none(state)

    def no_odds(state: Array) -> None:
        return None

    action_for = helper(action_of)
    move_for = helper(tuple_of if moves.ndim > 1 else number_of)
    odds_of = helper(odds_at if has_chance else no_odds)

    def apply(state: Array, action: int) -> Any:
        return this.step(state, action if numbered or _length(odds_of(state)) else move_for(action))

    def apply_tuple(state: Array, action: int) -> Any:
        return this.step(state, move_for(action))

    after_move = helper(apply_tuple if moves.ndim > 1 else apply)

    def step(states: Array, actions: Array, after: Array) -> None:
        for b in range(len(states)):
            _store(after[b], after_move(_row(states, b), actions[b]))

    def legal(states: Array, mask: Array) -> None:
        for b in range(len(states)):
            for move in _present(this.legal_or_none(_row(states, b))):
                mask[b, action_for(move)] = True

    def to_play(states: Array, players: Array) -> None:
        for b in range(len(states)):
            players[b] = this.to_play(_row(states, b))

    def outcome(states: Array, unfinished: float, outcomes: Array) -> None:
        for b in range(len(states)):
            result = this.outcome(_row(states, b))
            if result is None:
                outcomes[b] = unfinished
            else:  # a result must not pass for an unfinished game, and infinity is refused later
                outcomes[b] = np.inf if result == unfinished else result

    def results(states: Array, unfinished: float, each: Array) -> None:
        for b in range(len(states)):
            listed = this.outcome(_row(states, b))
            if listed is None:
                each[b] = unfinished
            else:
                _store(each[b], _present(listed))
                if not np.isfinite(each[b, 0]) or each[b, 0] == unfinished:  # as above
                    each[b] = np.inf

    def chances(states: Array, highest: Array, shares: Array) -> None:
        for b in range(len(states)):
            odds = this.chances_or_none(_row(states, b))
            if _length(odds):
                total = 0.0
                for pair in _present(odds):
                    event = _checked(int(pair[0]), MAX_ACTIONS)
                    total += pair[1]
                    highest[0] = max(highest[0], event)
                    if event < shares.shape[1]:
                        shares[b, event] += pair[1] if pair[1] >= 0 else np.nan
                shares[b, 0] += 0 if total else np.nan

    def observe(states: Array, seen: Array) -> None:
        for b in range(len(states)):
            _store(seen[b], this.observe(_row(states, b)))

    def board_rows(states: Array, rows: Array) -> None:
        for b in range(len(states)):
            _store(rows[b], this.board_rows(_row(states, b)))

    def play_on(states: Array, moves_left: Array, seeds: Array, played: Array) -> None:
        for b in range(len(states)):
            state = _row(states, b)
            bits = np.uint64(seeds[b])
            while played[b] < moves_left[b] and this.outcome(state) is None:
                bits = bits * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)  # Knuth's generator
                luck = (bits >> np.uint64(11)) / 2**53
                action = _drawn(odds_of(state), luck)
                if action < 0:
                    options = _present(this.legal_or_none(state))
                    action = action_for(options[int(luck * len(options))])
                _store(state, after_move(state, action))
                played[b] += 1

    loops = (step, legal, to_play, outcome, results, chances, observe, board_rows, play_on)
    return {loop.__name__: named(loop) for loop in loops}


@register_jitable
def _checked(number: int, end: int) -> int:
    if not 0 <= number < end:
        raise ValueError("an answer is out of range")
    return number


@register_jitable
def _store(array: Array, value: Any) -> None:
    _checked(_fill(array.reshape(-1), 0, value) - array.size, 1)


def _by_type(choose: Callable[..., Any]) -> Any:
    """A function for compiled code. `choose` is given the arguments' types, and gives the function to compile."""
    overload(choose, **OVERLOADING)(choose)
    return choose


@_by_type
def _fill(flat: Any, at: Any, value: Any) -> Any:
    """Write a number, or rows of numbers however deep, from `at` on. Gives where they end."""

    def number(flat: Array, at: int, value: Any) -> int:
        flat[at] = value
        return at + 1

    def array(flat: Array, at: int, value: Array) -> int:
        for part in value.flat:
            flat[at] = part
            at += 1
        return at

    def rows(flat: Array, at: int, value: Any) -> int:
        for part in value:
            at = _fill(flat, at, part)
        return at

    def mixed(flat: Array, at: int, value: Any) -> int:
        """A loop cannot go over parts of different types, such as an int8 and an int64."""
        return _fill(flat, _fill(flat, at, value[0]), value[1:])

    if isinstance(value, types.Array):
        return array
    if isinstance(value, types.Tuple) and len(value):
        return mixed
    return number if isinstance(value, types.Number | types.Boolean) else rows


@_by_type
def _part(move: Any, i: Any) -> Any:
    return (lambda move, i: move) if isinstance(move, types.Integer) else lambda move, i: move[i]


def _unwrap(_typing: Any, value: Any) -> Any:
    """A value that may be None, without that possibility. None itself raises."""
    kind = value.type if isinstance(value, types.Optional) else value

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return impl_ret_borrowed(context, builder, kind, context.cast(builder, arguments[0], value, kind))

    return signature(kind, value), emit


_present: Any = intrinsic(_unwrap)


def _borrow(_typing: Any, array: Any) -> Any:
    """The same array with no owner. Otherwise each call of a helper method counts references to it, atomically."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, value=arguments[0])
        view.meminfo = view.meminfo.type(None)
        return view._getvalue()

    return signature(array, array), emit


_borrowed: Any = intrinsic(_borrow)


@register_jitable
def _row(states: Array, b: int) -> Array:
    """A state, which is good for as long as the caller holds the batch."""
    return _borrowed(states)[b]


@_by_type
def _length(odds: Any) -> Any:
    if isinstance(odds, types.NoneType):
        return lambda odds: 0
    return lambda odds: 0 if odds is None else len(_present(odds))


@_by_type
def _drawn(odds: Any, luck: Any) -> Any:
    """The event that `luck` stands for, or -1 if there is none."""

    def draw(odds: Any, luck: float) -> int:
        event = -1
        if _length(odds):
            for pair in _present(odds):
                if luck >= 0 and pair[1]:
                    event = int(pair[0])
                luck -= pair[1]
        return event

    return (lambda odds, luck: -1) if isinstance(odds, types.NoneType) else draw
