// Choosing a move at a level: by the search or, where something is hidden, from the network's mixture.

import { moveAt, simulationsAt } from "./levels.js";
import { mix } from "./mixture.js";
import { MODEL } from "./model.js";
import { makeNetwork } from "./network.js";
import { search } from "./search.js";

let unpacked;

/** All players share it. */
export function sharedNetwork() {
  unpacked ??= makeNetwork(MODEL.network);
  return unpacked;
}

/** For a position in which a player is to move. `luck` runs from 0 up to 1. */
export function thinkAt(game, position, { level, sims, luck }) {
  const manner = MODEL.levels[level];
  if (game.facts.hidden) return mix(game, sharedNetwork(), position, manner?.careless ?? 0, luck);
  const thought = search(game, sharedNetwork(), MODEL.search, position, simulationsAt(manner, sims));
  return { ...thought, move: moveAt(manner, thought, luck) };
}
