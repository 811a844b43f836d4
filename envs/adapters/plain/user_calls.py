"""Calling the methods of a user's class, so that a failure or a state changed in place names the call."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar, cast

from envs.adapters.checks.mutation import MUTATED, has_changed, is_hashable, snapshot
from envs.adapters.identity.constants import Constants
from envs.adapters.plain.members import brief
from envs.adapters.rules import BrokenRule, Rules
from envs.shapes import MOST_SHAPES
from envs.user_code import describe_failure

Answer = TypeVar("Answer")


class UserCalls:
    """The base of `UserRules`."""

    def __init__(self, user: Any, name: str, constants: Constants) -> None:
        self.user = user
        self.name = name
        self.constants = constants
        self._watches = False
        """Whether states can be changed in place, so that every call is watched for that."""
        self._watched: Any = None
        """The state that is being watched at the moment."""

    def broken(self, method: str, arguments: Sequence[Any], problem: str) -> BrokenRule:
        return BrokenRule(f"{self.name}.{method}({', '.join(map(brief, arguments))}) {problem}", cast(Rules, self))

    def own_drawing(self, state: Any, player: int) -> Any:
        """As the class gives it. It may yield its shapes."""
        answer = self._ask("drawing", state, player)
        try:
            return list(islice(answer, MOST_SHAPES + 1)) if isinstance(answer, Iterator) else answer
        except Exception as error:
            raise self.broken("drawing", [state, player], describe_failure(error)) from error

    def _ask(self, method: str, *arguments: Any) -> Any:
        if self._watches and arguments and arguments[0] is not self._watched:
            return self._watching(method, arguments, lambda: self._ask(method, *arguments))
        try:
            return getattr(self.user, method)(*arguments)
        except BrokenRule as error:
            error.rules = cast(Rules, self)
            raise
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise self.broken(method, arguments, describe_failure(error)) from error

    def _watching(self, methods: str, arguments: Sequence[Any], ask: Callable[[], Answer]) -> Answer:
        """What `ask` gives, which calls those `methods`. They must leave the state, their first argument, as it is.

        Nought keeps states, so one change in place, however rare, would spoil every answer that follows.
        """
        state = arguments[0]
        before = snapshot(state, self.constants, self.user)
        self._watched = state
        try:
            answer = ask()
        finally:
            self._watched = None
        if has_changed(before, snapshot(state, self.constants, self.user)):
            raise self.broken(methods, arguments, MUTATED)
        return answer

    def _listed(self, method: str, state: Any) -> Any:
        """The method's answer, as a list if it can be one."""
        answer = self._ask(method, state)
        if (
            answer is None
            or type(answer) is list
            or not hasattr(answer, "__iter__")
            or (method == "chances" and type(answer) is dict)
        ):
            return answer
        try:
            return list(answer)  # a generator runs only now
        except Exception as error:
            raise self.broken(method, [state], describe_failure(error)) from error

    def _text(self, method: str, *arguments: Any) -> str:
        text = self._ask(method, *arguments)
        if not isinstance(text, str):
            raise self.broken(method, arguments, f"gave {brief(text)}; it should return text")
        return text

    def _state(self, method: str, *arguments: Any) -> Any:
        state = self._ask(method, *arguments)
        if state is None:
            raise self.broken(method, arguments, "gave None; it should return a state")
        self._watches = self._watches or not is_hashable(state)
        return state
