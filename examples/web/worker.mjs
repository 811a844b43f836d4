// The opponent thinks here, so that the page never freezes.

import { rules } from "./dots.mjs";
import { createPlayer } from "./player.mjs";

const players = {};

onmessage = ({ data: { game, moves, level } }) => {
  players[level] ??= createPlayer({ rules, level });
  postMessage({ game, move: players[level].move(moves) });
};
