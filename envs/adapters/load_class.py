"""From the user's `FILE.py:Class`, class, instance or environment to a checked `Game`."""

import itertools
from types import ModuleType
from typing import Any

from envs.adapters.aec.names import environment_name, is_environment, stands_for_environment
from envs.adapters.arrays.batched_game import BatchedGame
from envs.adapters.arrays.single_states import OneAtATime, Uncompiled
from envs.adapters.checks.batches import check_batches
from envs.adapters.checks.drawings import check_shapes
from envs.adapters.checks.hidden_information import refuse_hidden_information
from envs.adapters.checks.likely_mistakes import warn_of_likely_mistakes
from envs.adapters.checks.listed_symmetries import checked_symmetries
from envs.adapters.checks.random_games import Played, play_to_an_end, random_games
from envs.adapters.checks.repeatable import check_rules
from envs.adapters.checks.views import check_views
from envs.adapters.identity.constants import Constants
from envs.adapters.identity.same_position import Sameness, Unproven
from envs.adapters.measure.slowness import measure_slowness
from envs.adapters.measure.survey import looks_large, survey, with_limit
from envs.adapters.plain.class_rules import UserRules
from envs.adapters.plain.members import Members, brief, read_members
from envs.adapters.plain.read_board import CellsGoMissing
from envs.adapters.plain.remembered_game import RememberedGame
from envs.adapters.plain.state_encoding import StateEncoding
from envs.adapters.rules import NotTheSame
from envs.code_spelling import arguments_in, code_name, read_arguments, split_spec
from envs.errors import UserError
from envs.facts import Survey
from envs.game import Game
from envs.progress import part
from envs.user_code import load_class, load_module, users_code

_MORE_ROUNDS = 3
"""Of random games, where the first leave it open whether the game is large."""

_COMPILED_DIFFERS = (
    "when compiled and another when not. The usual causes are arithmetic that overflows a small dtype such as int8, "
    "and a constant that changes"
)


def own_game(spec: Any, surveyed: str = "") -> Game:
    """`surveyed` is as `make_game` has it."""
    found = _named_in_file(spec) if isinstance(spec, str) else spec
    if stands_for_environment(found):
        return _environment_game(spec, found, surveyed)
    user = _instance(spec, found)
    name = code_name(spec)
    with part(status="checking the rules"):
        members = read_members(user)
        if members.form != "plain":
            rows = OneAtATime(user, members) if members.form == "batched" else Uncompiled(user, members)
            return _adapt(name, user, UserRules(rows, rows.members), surveyed)
        try:
            return _plain_game(name, user, members, surveyed, has_gaps=False)
        except CellsGoMissing:
            return _plain_game(name, user, members, surveyed, has_gaps=True)


def _plain_game(name: str, user: Any, members: Members, surveyed: str, has_gaps: bool) -> Game:
    try:
        return _adapt(name, user, UserRules(user, members, Constants(user), has_gaps=has_gaps), surveyed)
    except (NotTheSame, Unproven):
        # Something may count that the states' class says does not, or play has made new constants.
        return _adapt(name, user, UserRules(user, members, Constants(user), whole=True, has_gaps=has_gaps), surveyed)


def _named_in_file(spec: str) -> Any:
    path, name = split_spec(spec)
    found = getattr(load_module(path), name, None)
    return found if stands_for_environment(found) else load_class(spec)


def _environment_game(spec: Any, found: Any, surveyed: str) -> Game:
    """`found` is a PettingZoo environment, or the class, function or module that makes one."""
    from envs.adapters.aec.load import environment_game

    name = code_name(spec) if isinstance(spec, str) else environment_name(spec)
    given, named = read_arguments(arguments_in(spec)) if isinstance(spec, str) else ([], {})
    with users_code(name):
        make = found.env if isinstance(found, ModuleType) else found
        env = make(*given, **named) if callable(make) else make
    if not is_environment(env):
        raise UserError(f"{name} gave {brief(env)}. A game is a class, or a function that gives a PettingZoo AECEnv")
    return environment_game(name, env, surveyed)


def _instance(spec: Any, user: Any) -> Any:
    if not isinstance(user, type):
        return user
    given, named = read_arguments(arguments_in(spec)) if isinstance(spec, str) else ([], {})
    call = f"{user.__name__}(), which Nought calls with no arguments unless you add them, as in FILE.py:Class(size=7),"
    with users_code(code_name(spec) if given or named else call):
        return user(*given, **named)


def _adapt(name: str, user: Any, rules: UserRules, surveyed: str) -> Game:
    form = rules.members.form
    slowness = _slowness_alone(rules)
    played = check_rules(rules, slowness)
    if not rules.outcome_reader.form_is_known:
        play_to_an_end(rules)
    lines = [game.moves for game in played]
    large = surveyed == "large" or _looks_large(rules, played, slowness)
    symmetries = checked_symmetries(user, rules, lines, slowness)
    game: RememberedGame | BatchedGame
    if form == "plain":
        sameness = Sameness(rules, lines, slowness)
        sameness.check_lines(large)
        game = RememberedGame(name, rules, symmetries, counted=True, confirm_same=sameness.confirm)
        game.slowness = slowness
    else:
        game = BatchedGame(name, rules, symmetries, counted=True)
        ways = "for a state alone and another in a batch" if form == "batched" else _COMPILED_DIFFERS
        check_batches(game, RememberedGame("", rules, symmetries, counted=True), lines, ways)
    game.check_for_hidden = refuse_hidden_information
    found = Survey() if large else survey(game.uncounted, patient=surveyed == "small")
    limited = with_limit(game, found)
    if rules.scale != game.scale:  # no random game ended, and only then did `outcome` turn out to give lists
        return _adapt(name, user, rules, surveyed)
    rules.outcome_reader.assume_one_number()
    if "drawing" in rules.members.optional:
        check_shapes(rules, lines[0])
    if isinstance(limited, RememberedGame) and rules.hidden:
        check_views(limited, is_drawn="drawing" in rules.members.optional)
    if rules.encoded:
        limited = limited.encoded_by(StateEncoding(rules, slowness))
    if not surveyed:
        warn_of_likely_mistakes(limited, user, lines)
    return limited


def _slowness_alone(rules: UserRules) -> int:
    """Of the rules as the checks call them, for one state at a time."""
    if rules.members.form == "batched":
        return 1
    if rules.members.form == "compiled":  # it is checked both uncompiled and compiled
        return 2 * measure_slowness(rules)
    return measure_slowness(rules)


def _looks_large(rules: UserRules, played: list[Played], slowness: int) -> bool:
    seeds = range(1, 1 + _MORE_ROUNDS) if slowness == 1 else ()
    more = (game for seed in seeds for game in random_games(rules, seed=seed))
    return looks_large(game.identities for game in itertools.chain(played, more))
