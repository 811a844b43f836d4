"""The one place that asks what kind of game it is, to choose how it is written."""

from envs.facts import Facts, Scale
from envs.game import Game
from envs.notation.base import Notation
from envs.notation.board_notations import Columns, LetteredCells, NumberedAndNamedCells, NumberedCells
from envs.notation.move_numbers import MoveNumbers, MoveOrEventNumbers
from envs.notation.own_names import OwnNames
from envs.notation.result_words import (
    CertainWins,
    OpposedScores,
    OwnScores,
    ResultWords,
    Scores,
    SharedWins,
    Solitaire,
    Wins,
)
from envs.notation.seats import Seats, seats_for


def notation_for(game: Game) -> Notation:
    facts = game.facts
    seats = seats_for(facts)
    board = facts.board
    if board is None:
        numbers = MoveOrEventNumbers(game) if facts.chance else MoveNumbers(game)
        return OwnNames(game, seats, _result_words(facts, game.scale, seats), numbers)

    results = CertainWins(game.scale, seats, winners=seats.names)
    if board.gravity and facts.in_a_row:
        return Columns(game, seats, results, board, facts.in_a_row)
    if board.look.marks == "discs":
        return LetteredCells(game, seats, results, board)
    if game.num_actions > 9:  # on a smaller board a digit says it all
        return NumberedAndNamedCells(game, seats, results, board)
    return NumberedCells(game, seats, results, board)


def _result_words(facts: Facts, scale: Scale, seats: Seats) -> ResultWords:
    if facts.players == 1:
        return Scores(scale, seats) if facts.scores else Solitaire(scale, seats)
    if facts.several:
        return OwnScores(scale, seats) if facts.scores else SharedWins(scale, seats, winners=seats.phrases)
    if facts.scores:
        return OpposedScores(scale, seats)
    if facts.chance or facts.hidden:
        return Wins(scale, seats, winners=seats.phrases)
    return CertainWins(scale, seats, winners=seats.phrases)
