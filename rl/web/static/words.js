// A game with all in sight, in words: the line above the board, what has just happened, and who made each move.
// `position` is always the one that is shown.

import { endText, scoreLines } from "./endings.js";
import { byChance, hasStopped, isPersons, isReviewing, personsOf } from "./game.js";
import { lastRollsText, turnText, turnsOf } from "./turns.js";

const MOST_TURNS_TOLD = 24;

/** What a sentence calls a seat. "You" and "The network" are used only where they can mean just one. */
export function subjectOf(about, settings, seat) {
  const persons = personsOf(about, settings);
  if (persons.length === 1 && persons[0] === seat) return "You";
  const isOnlyNetwork = !persons.includes(seat) && persons.length === about.players - 1;
  return isOnlyNetwork && about.players <= 2 ? "The network" : about.names[seat];
}

/** The same, for a table. */
export const maker = (about, settings, seat) => subjectOf(about, settings, seat).replace("The network", "Network");

export function statusText(about, game, position) {
  const seat = position.turns.at(-1);
  const isPersonsTurn = isPersons(game, seat) && !byChance(position);
  if (isReviewing(game)) return `Before move ${game.at + 1}.${isPersonsTurn ? " Play to go on from here." : ""}`;
  const before = justBefore(about, game, position);
  if (hasStopped(position)) return before + endText(about, position, namesAtTheEnd(about, game));
  if (byChance(position)) return `${before}Chance moves…`;
  const pass = passText(about, position);
  if (!isPersonsTurn) return `${pass}The network is thinking${about.players > 2 ? `, as ${about.names[seat]}` : ""}…`;
  if (about.players === 1) return `${before}Your move.`;
  if (game.side === "both") return `${about.chance ? before : pass}${about.names[seat]} to move.`;
  return `${before}${pass}Your move, as ${about.names[seat]}.`;
}

/** A line for each turn, from a person's last move on. With dice or more players, that can be much. */
export function latestLines(about, game, position) {
  const since = personsLastPly(game, position);
  const turns = turnsOf(position).filter(({ deeds }) => deeds.at(-1).ply >= since);
  const lines = turns.map((turn) => ({ seat: turn.seat, text: `${whoseTurn(about, game, turn)} ${turnText(turn)}.` }));
  return [...lines.slice(-MOST_TURNS_TOLD), ...scoreLines(about, position, namesAtTheEnd(about, game))];
}

const whoseTurn = (about, { made }, { seat, deeds }) => subjectOf(about, made[deeds.at(-1).ply], seat);

function personsLastPly({ made }, position) {
  const isPersonsMove = (_, ply) => !byChance(position, ply) && isPersons(made[ply], position.turns[ply]);
  return position.played.findLastIndex(isPersonsMove);
}

function justBefore(about, game, position) {
  if (!about.chance) return about.players > 2 ? "" : networksTurn(about, game, position);
  const turn = turnsOf(position).at(-1);
  const rolls = turn && lastRollsText(turn);
  return rolls ? `${whoseTurn(about, game, turn)} ${rolls}. ` : "";
}

/** Every move that the network has made since the person's last. */
function networksTurn(about, game, position) {
  const moves = position.played.slice(personsLastPly(game, position) + 1);
  const between = about.board?.passes ? " and, as you had to pass, " : ", then ";
  return moves.length ? `It played ${moves.join(between)}. ` : "";
}

/** On a board with passes, a player who moves twice does so because the other could not. */
function passText({ board, names }, { turns }) {
  const movesAgain = turns.at(-2) === turns.at(-1);
  if (!board?.passes || !movesAgain) return "";
  const other = names.find((_, seat) => seat !== turns.at(-1));
  return `${other} has no move, and passes. `;
}

/** Only a person who kept to one seat against the network wins or loses. Setting up a position does not count. */
function namesAtTheEnd(about, { made }) {
  const sides = new Set(made.map(({ side }) => side).filter((side) => side !== "both"));
  return (seat) => (sides.size === 1 ? subjectOf(about, made.at(-1), seat) : about.names[seat]);
}
