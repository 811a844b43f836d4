// The game in words: the line above the board, and who made each move. `position` is always the one that is shown.

import { playerNames } from "./elements.js";
import { isPersons, isReviewing } from "./game.js";

export function maker(about, settings, player) {
  if (settings.side === "both") return playerNames(about)[player];
  return isPersons(settings, player) ? "You" : "Network";
}

export function statusText(about, game, position) {
  const { players, outcome } = position, player = players.at(-1), names = playerNames(about);
  if (isReviewing(game)) return `Before move ${game.at + 1}.${isPersons(game, player) ? " Play to go on from here." : ""}`;
  const before = networksTurn(about, game, position);
  if (outcome !== null) return before + result(game, outcome, names);
  const pass = about.board?.passes && players.at(-2) === player ? `${names[1 - player]} has no move, and passes. ` : "";
  if (game.side === "both") return `${pass}${names[player]} to move.`;
  return isPersons(game, player) ? `${before}${pass}Your move, as ${names[player]}.` : `${pass}The network is thinking…`;
}

/** Every move that the network has made since the person's last. */
function networksTurn(about, { made }, { players, played }) {
  const moves = played.slice(made.findLastIndex((settings, ply) => isPersons(settings, players[ply])) + 1);
  return moves.length ? `It played ${moves.join(about.board?.passes ? " and, as you had to pass, " : ", then ")}. ` : "";
}

/** Only a person who kept to one side against the network wins or loses. Setting up a position does not count. */
function result({ made }, outcome, names) {
  if (outcome === 0) return "A draw.";
  const winner = outcome > 0 ? 0 : 1;
  const sides = new Set(made.map(({ side }) => side).filter((side) => side !== "both"));
  if (sides.size !== 1 || made.at(-1).side === "both") return `${names[winner]} wins.`;
  return isPersons(made.at(-1), winner) ? "You win!" : "The network wins.";
}

export function checkpointText({ checkpoints }, checkpoint) {
  if (!checkpoint) return "untrained";
  return `iteration ${checkpoint}${checkpoints.length > 1 ? ` of ${checkpoints.at(-1)}` : ", the only one kept"}`;
}
