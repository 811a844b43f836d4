// One game, and the ways in which it can change. It knows nothing of the rules, the page or the server.
//
//   {moves, made, at, side, simulations, checkpoint, level, seed, help}
//
// `at` counts the moves that the board shows. `made` has the settings under which each move was made, and so says who
// made it and what the search thought of it, whatever the settings are now. `simulations` is null where the server's
// clock decides. The `seed` fixes the dice, and what a level plays. What chance does is one of the `moves`.
//
// A `side` says which seats people take: "first", several as in "first-third", "both" for all, or "none".

const SEATS = ["first", "second", "third", "fourth", "fifth", "sixth"];

export const settingsOf = ({ side, simulations, checkpoint, level }) => ({ side, simulations, checkpoint, level });

export const freshGame = (about) => ({
  moves: [],
  made: [],
  at: 0,
  ...settingsOf(about),
  simulations: about.seconds ? null : about.simulations,
  seed: about.seed ?? Math.floor(Math.random() * 1e9),
  help: true,
});

/** Whether a person moves for `seat` under these settings. */
export const isPersons = ({ side }, seat) => side === "both" || side.split("-").includes(SEATS[seat]);

export function personsOf({ players }, settings) {
  return [...Array(players).keys()].filter((seat) => isPersons(settings, seat));
}

/** The `side` for a list that says of each seat whether a person takes it. */
export function sideOf(taken) {
  if (taken.every(Boolean)) return "both";
  return SEATS.filter((_, seat) => taken[seat]).join("-") || "none";
}

/** Whether the page can offer this side. In a solitaire, the second one watches. */
export function isSide({ players }, side) {
  if (players <= 2) return ["first", "second", "both"].includes(side);
  return side === "both" || side === "none" || side.split("-").every((name) => SEATS.slice(0, players).includes(name));
}

/** Whether chance made that move or, with no `ply`, makes the next. Only then is the mover not the turn's owner. */
export const byChance = ({ players, turns }, ply = -1) => players.at(ply) !== turns.at(ply);

/** Whether play has stopped at a position. At the safety limit it has, although the rules give no outcome. */
export const hasStopped = ({ outcome, limit }) => outcome !== null || limit !== undefined;

export const isReviewing = (game) => game.at < game.moves.length;

export const cutTo = (game, ply) => ({
  ...game,
  moves: game.moves.slice(0, ply),
  made: game.made.slice(0, ply),
  at: ply,
});

/** The game after a move on the board that is shown. Any moves that followed it are dropped. */
export function withMove(game, move) {
  const { moves, made, at } = cutTo(game, game.at);
  return { ...game, moves: [...moves, move], made: [...made, settingsOf(game)], at: at + 1 };
}

/** The game at the person's last turn before the board that is shown, if there is one. Looking back deletes nothing. */
export function undone(game, position) {
  const isPersonsMove = (_, ply) => !byChance(position, ply) && isPersons(game, position.turns[ply]);
  const ply = position.played.findLastIndex(isPersonsMove);
  if (ply < 0) return undefined;
  return isReviewing(game) ? { ...game, at: ply } : cutTo(game, ply);
}

/** The game with people in other seats. If none has moved yet it starts again, or the network would play all seats. */
export function withSide(game, position, side) {
  const wasPersonsMove = (_, ply) => !byChance(position, ply) && isPersons(game.made[ply], position.turns[ply]);
  const goesOn = isReviewing(game) || position.played.some(wasPersonsMove);
  return { ...(goesOn ? game : cutTo(game, 0)), side };
}
