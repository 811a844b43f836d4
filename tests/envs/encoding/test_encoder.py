import enum
import json
import pickle
import shutil
import subprocess
import sys
from array import array
from collections import Counter, deque
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import pytest

from envs.encoding import encoder
from envs.encoding.encoder import Encoder
from envs.encoding.fit import lack_of_room
from envs.encoding.layout import Seen, lay_out
from envs.encoding.values import CannotEncode, freeze


class Suit(enum.Enum):
    HEARTS = 1
    SPADES = 2


@dataclass(frozen=True)
class Card:
    suit: Suit
    rank: int
    note: str = field(default="", compare=False)


class Pawn:
    def __init__(self, place):
        self.place = place

    def __eq__(self, other):
        return True

    def __hash__(self):
        return 0


class Table(NamedTuple):
    round: int
    extras: dict


def fitted(states):
    layout = lay_out(Seen(list(dict.fromkeys(map(freeze, states))), []), 1)
    return Encoder(json.dumps({"name": "state", "players": 1, "layout": layout}))


def slots(encoding, state):
    return np.frombuffer(encoding.encode(state, 0), np.float32)


def cards(random, most):
    return [Card(random.choice(list(Suit)), random.randrange(3 * most)) for _ in range(random.randrange(most))]


SHAPES = {
    "number": lambda random, most: random.randrange(-most, 10 * most),
    "huge": lambda random, most: random.getrandbits(8 * most),
    "fraction": lambda random, most: Fraction(random.randrange(most), 4),
    "name": lambda random, most: f"phase {random.randrange(most)}",
    "letters": lambda random, most: "".join(random.choices("abcdefghijkl"[:most], k=random.randrange(most))),
    "none at first": lambda random, most: (1, None if most < 5 else (random.randrange(9), "late")),
    "several forms": lambda random, most: random.choice(
        [None, 1, "a", (random.randrange(most),), *cards(random, most)]
    ),
    "growing row": lambda random, most: tuple(random.choices(range(3), k=3 if most < 5 else random.randrange(9))),
    "array": lambda random, most: np.array(random.choices(range(most), k=6), np.int8).reshape(2, 3),
    "deck": lambda random, most: deque(cards(random, most)),
    "set": lambda random, most: set(cards(random, most)),
    "sorted at first": lambda random, most: (sorted if most < 5 else list)(
        random.sample(range(9), random.randrange(4))
    ),
    "pairs": lambda random, most: sorted((key, random.randrange(most)) for key in random.sample(range(most), 2)),
    "pairs, later doubled": lambda random, most: {
        (key % 4, random.randrange(3)) for key in range(random.randrange(most))
    },
    "counter": lambda random, most: Counter(random.choices("abcdefghijkl"[:most], k=most)),
    "hands": lambda random, most: {name: cards(random, most) for name in ("ann", "bo")},
    "objects": lambda random, most: (Pawn(random.randrange(most)), 0),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_different_states_stay_different_far_beyond_what_was_seen(shape):
    random = Random(0)
    early = [SHAPES[shape](random, 4) for _ in range(60)]
    late = [SHAPES[shape](random, 12) for _ in range(60)]
    encoding = fitted(early)
    by_slots = {}
    for state in early + late:
        written = slots(encoding, state)
        assert written.shape == (encoding.size,)
        assert np.isfinite(written).all()
        assert by_slots.setdefault(written.tobytes(), freeze(state)) == freeze(state)


def test_equal_states_are_written_alike():
    encoding = fitted([({"a": 1, "b": 2}, {1, 9}, Card(Suit.HEARTS, 3)), ({"a": 0}, set(), Card(Suit.SPADES, 2))])
    one = ({"a": 1, "x": 2, "y": 3}, {8, 16, 24}, Card(Suit.HEARTS, 3, "new"))
    other = [{"y": 3.0, "x": np.int8(2), "a": True}, frozenset([24, 16, 8]), Card(Suit.HEARTS, 3, "worn")]
    assert encoding.encode(one, 0) == encoding.encode(other, 0)


def test_numbers_are_written_as_they_are():
    assert slots(fitted([(1, 2), (2, 5)]), (-7, 1000))[:2].tolist() == [-7, 1000]


def test_sorted_pairs_are_written_by_key_wherever_they_stand():
    random = Random(0)
    encoding = fitted([sorted((key, random.randrange(5)) for key in random.sample(range(6), 3)) for _ in range(40)])
    as_first = slots(encoding, [(3, 77), (4, 1)])
    as_last = slots(encoding, [(0, 1), (1, 1), (3, 77)])
    assert np.flatnonzero(as_first == 77).tolist() == np.flatnonzero(as_last == 77).tolist() == [3]


def test_a_card_adds_the_same_to_any_sorted_hand():
    random = Random(0)
    encoding = fitted([sorted(random.sample(range(10), random.randrange(5))) for _ in range(60)])
    at_the_front = slots(encoding, [4, 8]) - slots(encoding, [8])
    at_the_back = slots(encoding, [0, 1, 4]) - slots(encoding, [0, 1])
    assert at_the_front.tolist() == at_the_back.tolist()


def test_a_number_that_is_used_as_a_set_has_a_slot_for_each_bit():
    encoding = fitted([1 << bit for bit in range(40)])
    assert slots(encoding, 2**39 + 5)[1:41].tolist() == [1, 0, 1, *[0] * 36, 1]


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        (len, r"state.extras\['rule'\] is a function"),
        (object(), r"state.extras\['rule'\] is of type object"),
        ([1, iter(())], r"state.extras\['rule'\]\[1\] is of type tuple_iterator"),
        (Random(), r"state.extras\['rule'\] is of type Random"),
    ],
)
def test_a_part_that_cannot_be_encoded_is_named(part, cause):
    with pytest.raises(CannotEncode, match=cause):
        fitted([Table(1, {"rule": 0})]).encode(Table(1, {"rule": part}), 0)


def test_a_state_that_contains_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(CannotEncode, match="contains itself"):
        fitted([[1]]).encode(loop, 0)


def test_the_standard_library_alone_writes_the_same_in_another_process(tmp_path):
    shutil.copytree(Path(encoder.__file__).parent, tmp_path / "envs" / "encoding")
    encoding = pickle.loads(pickle.dumps(fitted([({"a", "b"}, {"wood": 1}), (set(), {})])))
    state = ({"a", "new", "newer"}, {"wood": 2, "gold": 1, "iron": "rusty"})
    code = (
        f"import sys; sys.path.append({str(tmp_path)!r}); from envs.encoding.encoder import Encoder; "
        f"print(Encoder({encoding.text!r}).encode({state!r}, 0).hex())"
    )
    printed = subprocess.run([sys.executable, "-I", "-S", "-c", code], capture_output=True, text=True, check=True)
    assert array("f", bytes.fromhex(printed.stdout)).tolist() == slots(encoding, state).tolist()


def test_an_encoding_has_room_for_higher_numbers_but_not_for_a_longer_board():
    stored = fitted([([0, 1, 0], 1), ([1, 1, 0], 2)]).text
    assert lack_of_room(stored, fitted([([0, 5, 0], 70), ([5, 5, 0], 90)]).text) == ""
    longer = fitted([([0, 1, 0, 0], 1), ([1, 1, 0, 0], 2)]).text
    assert lack_of_room(stored, longer) == "state[0] has 4 entries, and it has places for 3"
