// The module's public face.
//
//   const player = createPlayer({ rules, sims: 200, level: 5, seed: 1 });  // rules: only for a game of your own
//   player.move([3, 3, 4]);  // from the actions so far, counted from 0, to the next

import { builtInRules } from "./built_in.js";
import { compareWith } from "./check.js";
import { makeGame } from "./game.js";
import { seeded } from "./levels.js";
import { MODEL } from "./model.js";
import { sharedNetwork, thinkAt } from "./think.js";

const MOST_SIMULATIONS = 1_000_000;

/** The rules of a built-in game, and null for any other. */
export const rules = MODEL.board && builtInRules(MODEL.board);

/** Every option may be left out, but for the `rules` of a game that is not built in. */
export function createPlayer(options = {}) {
  const { rules: given = rules, sims = MODEL.sims, level = MODEL.level, seed, random, ...rest } = options;
  const [unknown] = Object.keys(rest);
  if (unknown) throw new Error(`createPlayer has no option ${unknown}. It has rules, sims, level, seed and random.`);
  needWhole("sims", sims, 0, MOST_SIMULATIONS);
  needWhole("level", level, 1, MODEL.best_level);
  if (seed !== undefined) needWhole("seed", seed, 0, Number.MAX_SAFE_INTEGER);
  if (MODEL.games.length) checkRules(given);
  const game = makeGame(given, MODEL.game);
  const network = sharedNetwork();
  const luck = random ?? (seed === undefined ? Math.random : seeded(seed));
  const think = (moves = []) => thinkAt(game, game.decisionAfter(moves), { level, sims, luck: luck() });

  return {
    /** The action to play after `moves`, which include what chance did. */
    move: (moves) => think(moves).move,

    /** Gives {move, value, proven, simulations, options}. An option is {move, prior, visits, value, eligible}. */
    think,

    /** The network alone: {legal, logits, value}, with a logit for each legal action. See network.js for `values`. */
    evaluate(moves = []) {
      const position = game.decisionAfter(moves);
      const legal = game.legal(position);
      const { logits, ...values } = network(game.observe(position), game.toPlay(position), legal);
      return { legal, logits: legal.map((action) => logits[action]), ...values };
    },
  };
}

/** Replays recorded games with these rules. Throws at the first difference, or counts the positions. */
export function checkRules(given, games = MODEL.games) {
  return compareWith(games, makeGame(given, MODEL.game));
}

function needWhole(name, value, least, most) {
  if (!Number.isInteger(value) || value < least || value > most) {
    throw new Error(`${name} should be a whole number from ${least} to ${most}, not ${JSON.stringify(value)}`);
  }
}
