// What the server's answers so far say about one game: whose turn it is, and which questions bear on it.

import { byChance, hasStopped, isPersons, isReviewing } from "./game.js";
import {
  known,
  positionQuestion,
  replyQuestion,
  reviewQuestion,
  rollQuestion,
  searchQuestion,
  solution,
} from "./knowledge.js";

export class Situation {
  constructor(about, game) {
    this.about = about;
    this.game = game;
    /** The position that the board shows, and the one after all the moves. Each is undefined until it has arrived. */
    this.position = known(this.positionQuestionAt(game.at));
    this.whole = known(this.positionQuestionAt(game.moves.length));

    const goesOn = this.position !== undefined && !hasStopped(this.position);
    this.playerIsToMove = goesOn && !byChance(this.position);
    this.personIsToMove = this.playerIsToMove && isPersons(game, this.position.turns.at(-1));
    // Nothing moves by itself while the person looks back.
    this.networkIsToMove = this.playerIsToMove && !this.personIsToMove && !isReviewing(game);
    this.chanceIsToMove = goesOn && !this.playerIsToMove && !isReviewing(game);
    this.needsThought = this.networkIsToMove || (game.help && this.playerIsToMove);
  }

  upTo(ply) {
    return this.game.moves.slice(0, ply);
  }

  positionQuestionAt(ply) {
    return positionQuestion(this.upTo(ply));
  }

  solutionAt(ply) {
    return solution(this.upTo(ply), this.about.efforts);
  }

  /** The review of each player's move, by its ply. It is undefined until the game has ended and been reviewed. */
  reviewed() {
    const review = known(reviewQuestion(this.game.moves));
    return review && new Map(review.moves.map((move) => [move.number - 1, move]));
  }

  /** The question for the search about the position that the board shows. */
  searchNow() {
    const { about, game } = this;
    const moves = this.upTo(game.at);
    return this.networkIsToMove ? replyQuestion(about, moves, game, game.seed) : searchQuestion(about, moves, game);
  }

  /** The same for an earlier move. It has the figures of looking back there, unless a level or a clock chose it. */
  searchWhenMade(ply) {
    const { about, game } = this;
    const settings = game.made[ply];
    const reply = replyQuestion(about, this.upTo(ply), settings, game.seed);
    const byNetwork = !isPersons(settings, this.whole.turns[ply]);
    // A search on the clock cannot be repeated, so an ordinary one may have to stand in.
    const wasItsOwn = settings.simulations === null ? known(reply) : settings.level < about.levels;
    return byNetwork && wasItsOwn ? reply : searchQuestion(about, this.upTo(ply), settings);
  }

  /** The move of the network or of chance, if one is due and has arrived. */
  dueMove() {
    if (this.networkIsToMove) return known(this.searchNow())?.move;
    if (this.chanceIsToMove) return known(rollQuestion(this.game.moves, this.game))?.move;
    return undefined;
  }

  // Each of the rest gives a list of questions, the most urgent first.

  positionQuestions() {
    return [this.positionQuestionAt(this.game.at), this.positionQuestionAt(this.game.moves.length)];
  }

  moveQuestions() {
    if (this.needsThought) return [this.searchNow()];
    return this.chanceIsToMove ? [rollQuestion(this.game.moves, this.game)] : [];
  }

  historyQuestions() {
    return this.game.help ? this.turnsNewestFirst().map((ply) => this.searchWhenMade(ply)) : [];
  }

  reviewQuestions() {
    const hasEnded = this.whole !== undefined && hasStopped(this.whole);
    return this.game.help && hasEnded ? [reviewQuestion(this.game.moves)] : [];
  }

  /** Minimax glances at every position before it works harder on any. */
  minimaxQuestions() {
    if (!this.game.help) return [];
    const plies = this.turnsNewestFirst();
    if (this.playerIsToMove) plies.unshift(this.game.at);
    const unsolved = plies.map((ply) => this.solutionAt(ply)).filter(({ solving }) => solving);
    return unsolved.sort((a, b) => a.effort - b.effort).map(({ next }) => next);
  }

  /** The plies at which a player moved. */
  turnsNewestFirst() {
    if (!this.whole) return [];
    const plies = [...this.game.moves.keys()];
    return plies.filter((ply) => !byChance(this.whole, ply)).reverse();
  }
}
