"""Rules that were written for one state, compiled and run over a batch. They answer as a batched class does."""

import dis
import hashlib
import re
import warnings
from collections.abc import Collection
from contextlib import suppress
from linecache import getline
from pathlib import Path
from types import CodeType
from typing import Any

import numba
import numpy as np
from numba.core.errors import NumbaWarning

from envs.adapters.compile.batch_loops import batch_loops
from envs.adapters.compile.overflow import Overflow
from envs.adapters.compile.translate import OPTIONS, Translation
from envs.adapters.plain.members import Members, brief
from envs.adapters.rules import BrokenRule
from envs.arrays import ONGOING, Array
from envs.errors import UserError
from envs.progress import part

_MOST_CACHE_FILES = 400
"""Each version of each class has about 16. The oldest go first."""

_METHODS = {"play_on": "step", "results": "outcome"}
"""The user's method behind each kernel that has another name."""

_REASONS = {
    r"Cannot determine Numba type of <class '([\w.]+)'>": "it uses a {}, which compiled code cannot hold",
    r"[Uu]ntyped global name '(\w+)'": "compiled code cannot use {}",
    r"imprecise type": "nothing shows what an empty list holds. Make it alone on a line, and append to it",
    r"Can't unify return type": "it returns values of different types",
    r"Cannot unify (.+?) and (.+?) for '(\w+)": "{2} is {0} in one place and {1} in another",
    r"Unknown attribute '(\w+)' of type (\w+)": "compiled code has no {1}.{0}",
    r"unsupported NumPy function '([\w.]+)'": "compiled code has no {}",
    r"yield": "compiled code has no generators. Put the expression in square brackets, as a list",
    r"setattr": "it assigns to an attribute, and those are constants",
    r"(?s).*found for signature:\s+>>> ([^\n]+)": "compiled code has no {}",
}
"""What Numba says, and what that means."""


class CompiledRules:
    """`like` is a batch of one state, and `outcome_shape` is that of one state's outcome."""

    def __init__(self, user: Any, members: Members, like: Array, outcome_shape: tuple[int, ...] = ()) -> None:
        self._user = user
        self._members = members
        self._like = like
        self._outcome_shape = outcome_shape
        optional = sorted(members.optional & {"to_play", "observe", "board_rows"})
        if members.has_chance:
            optional.append("chances")
        moves = _move_table(members)
        move = (0,) * moves.shape[1] if moves.ndim > 1 else 0
        self._translation = Translation(user, ["legal", "step", "outcome", *optional], move)
        facts = self._translation.digest, moves.shape, moves.tobytes(), members.has_chance
        digest = hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
        loops = batch_loops(self._translation.this, moves, members.has_chance, digest)
        self._kernels: dict[str, Any] = {name: numba.njit(**OPTIONS)(loop) for name, loop in loops.items()}
        if self._translation.reusable:
            for kernel in self._kernels.values():
                _keep_on_disk(kernel, digest)
        self._answers: dict[str, Array] = {}
        """One answer of `observe` and of `board_rows`, for its shape and dtype."""
        self._events = 8
        """Room for this many is made at first. It grows when an event does not fit."""

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Another process finds the kernels on disk."""
        return CompiledRules, (self._user, self._members, self._like, self._outcome_shape)

    def step(self, states: Array, actions: Array) -> Array:
        return self._run("step", states, actions, np.empty_like(states))

    def legal(self, states: Array) -> Array:
        return self._run("legal", states, np.zeros((len(states), self._members.num_actions), np.bool_))

    def to_play(self, states: Array) -> Array:
        return self._run("to_play", states, np.empty(len(states), np.int64))

    def outcome(self, states: Array) -> Array:
        unfinished = np.nan if self._members.scale.score_range else float(ONGOING)
        kernel = "results" if self._outcome_shape else "outcome"
        return self._run(kernel, states, unfinished, np.empty((len(states), *self._outcome_shape)))

    def chances(self, states: Array) -> Array:
        while True:
            highest = np.zeros(1, np.int64)
            shares = np.zeros((len(states), self._events))
            self._run("chances", states, highest, shares)
            if highest[0] < shares.shape[1]:
                return shares
            self._events = int(highest[0]) + 1

    def observe(self, states: Array) -> Array:
        return self._numbers("observe", states)

    def board_rows(self, states: Array) -> Array:
        return self._numbers("board_rows", states)

    def play_on(self, states: Array, moves_left: Array, random: np.random.Generator) -> Array:
        """Play `states` at random, in place, and give the number of moves. A game stops early at any fault."""
        played = np.zeros(len(states), np.int64)
        try:
            return self._run("play_on", states, moves_left, random.integers(2**63, size=len(states)), played)
        except UserError:
            raise
        except Exception:  # whoever plays on, a move at a time, finds it again and can say where
            return played

    def _numbers(self, method: str, states: Array) -> Array:
        if method not in self._answers:
            self._answers[method] = np.asarray(getattr(self._user, method)(states[0].copy()))
        like = self._answers[method]
        exact = like.dtype.kind == "b" or like.itemsize == 1
        return self._run(method, states, np.empty((len(states), *like.shape), like.dtype if exact else np.float32))

    def _run(self, name: str, *arguments: Any) -> Array:
        """Call a kernel, and give its last argument, which it fills."""
        kernel = self._kernels[name]
        if kernel.overloads:
            try:
                kernel(*arguments)
            except Overflow as error:
                raise self._overflowed(name, *error.args) from None
            return arguments[-1]
        with part(status="compiling the rules"), warnings.catch_warnings(action="ignore", category=NumbaWarning):
            try:
                kernel.compile(tuple(map(numba.typeof, arguments)))
            except Exception as error:  # Numba's faults have no one base class
                raise _cannot_compile(
                    f"{self._members.name}.{_METHODS.get(name, name)}", error, self._translation.files
                ) from error
        return self._run(name, *arguments)

    def _overflowed(self, name: str, file: str, line: int, dtype: str) -> BrokenRule:
        method = _METHODS.get(name, name)
        lines = [line]
        if file not in self._translation.files:  # the method's answer did not fit the batch
            code = getattr(self._user, method).__code__
            file = code.co_filename
            lines = _return_lines(code)
        limits = np.iinfo(dtype)
        return BrokenRule(
            f"{self._members.name}.{method} overflows: a number does not fit in {dtype}, which holds whole numbers "
            f"from {limits.min:,} to {limits.max:,}.{''.join(_quoted(file, number) for number in lines)}\n"
            "Use a wider dtype. If bits or a fraction are meant to be dropped, say so with &, % or int()."
        )


def _return_lines(code: CodeType) -> list[int]:
    returns = [step.positions for step in dis.get_instructions(code) if step.opname == "RETURN_VALUE"]
    return sorted({place.lineno for place in returns if place and place.lineno})


def _quoted(file: str, line: int) -> str:
    return f"\n  {file}, line {line}\n    {getline(file, line).strip()}"


def _move_table(members: Members) -> Array:
    """`[num_actions]` whole numbers, or `[num_actions, n]` for moves that are tuples."""
    moves: Any = members.moves or range(members.num_actions)
    shapes = {np.shape(move) if type(move) is not tuple else (len(move),) for move in moves}
    numbers = (number for move in moves for number in (move if isinstance(move, tuple) else [move]))
    if len(shapes) > 1 or not all(isinstance(number, int | np.integer) for number in numbers):
        raise UserError(
            f"{members.name}.all_moves is {brief(list(moves))}, but compiled moves are all whole numbers, "
            "or all tuples of whole numbers, of one length"
        )
    if members.has_chance and shapes != {()}:
        raise UserError(f"{members.name}.step takes events too, so to be compiled, its moves must be whole numbers")
    return np.array(moves, np.int64)


def _keep_on_disk(dispatcher: Any, digest: str) -> None:
    """Cache a kernel under the `digest` of the user's code and constants."""
    with suppress(Exception):  # as in `envs.jit.kernel`
        from envs.kernel_cache import KernelCache

        cache: Any = KernelCache(dispatcher.py_func)
        # Numba's own key is a pickle of the closure, which differs from one process to the next.
        cache._index_key = lambda signature, codegen: (signature, codegen.magic_tuple(), digest)
        dispatcher._cache = cache
        files = sorted(Path(cache.cache_path).glob(f"{cache.source.stem}.*.nb[ic]"), key=lambda f: f.stat().st_mtime)
        for path in files[:-_MOST_CACHE_FILES]:
            path.unlink(missing_ok=True)


def _cannot_compile(label: str, error: Exception, files: Collection[str]) -> UserError:
    """Numba's message holds one error inside another. The first of the user's lines in it is the innermost."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    names = {Path(file).name: file for file in files}
    known = []
    for said, meaning in _REASONS.items():
        if found := re.search(said, text):
            known.append(meaning.format(*found.groups()))
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("Failed in")]
    reason = [*known, *lines, type(error).__name__][0]
    places = re.findall(r'File "([^"]+)", line (\d+)', text) + re.findall(r"at (.+) \((\d+)\)", text)
    own = [(names[Path(file).name], int(number)) for file, number in places if Path(file).name in names]
    where = "".join(_quoted(file, number) for file, number in own[:1])
    return UserError(
        f"{label} cannot be compiled: {reason[:400]}.{where}\n"
        "Compiled rules can use numbers, tuples, lists, NumPy arrays, loops and helper methods."
    )
