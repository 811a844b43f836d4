"""From a state to its slots, by a layout that is plain JSON.

An exported page runs this very file and those that it imports, so they need only the standard library.
"""

import json
from typing import Any

from envs.encoding.parts import Part, make_part, packed
from envs.encoding.values import CannotEncode, freeze


class Encoder:
    """`text` is what a run stores. The last of the `size` slots is the seat."""

    def __init__(self, text: str) -> None:
        stored = json.loads(text)
        self.text = text
        self.players: int = stored["players"]
        self.name: str = stored["name"]
        """What is encoded, for messages: `state` or `view`."""
        made: dict[tuple[str, int], Part] = {}
        parts = [make_part(stored["layout"], seat, made) for seat in range(self.players)]
        self.size = parts[0].size + 1
        self._writers = [(part.write_afresh, packed([seat])) for seat, part in enumerate(parts)]

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Encoder, (self.text,)

    def encode(self, state: Any, seat: int) -> bytes:
        """`size` float32 values, from a state or that seat's view of one."""
        write, own_seat = self._writers[seat]
        try:
            return write(state) + own_seat
        except (CannotEncode, RecursionError):
            freeze(state, self.name)  # this finds the part again, and names it
            raise
