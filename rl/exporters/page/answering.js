// What every exported page's worker does. Moves count from 1 in its questions and answers, as they do in the page.

import { drawnPlace, seeded } from "../player/levels.js";
import { MODEL } from "../player/model.js";
import { thinkAt } from "../player/think.js";

/** `answers` has a function for each name of a question. */
export function answerWith(answers) {
  onmessage = async ({ data: { name, question } }) => {
    try {
      postMessage({ answer: await answers[name](question) });
    } catch (error) {
      postMessage({ error: error.message ?? `${error}` });
    }
  };
}

/** What chance or the network does at the `position` that `moves` lead to. Taking it back does not change it. */
export function nextMove(game, position, { moves, level, seed }) {
  const luck = luckAfter(moves, seed);
  const chances = game.chances(position);
  if (chances.length) {
    const probabilities = chances.map(([, probability]) => probability);
    const [event] = chances[drawnPlace(probabilities, luck)];
    return event + 1;
  }
  const legal = game.legal(position);
  if (legal.length === 1) return legal[0] + 1;
  return thinkAt(game, position, { level, sims: MODEL.sims, luck }).move + 1;
}

/** From 0 up to 1. It depends on the seed and the moves alone. */
function luckAfter(moves, seed) {
  let luck = seeded(seed)();
  for (const move of moves) luck = seeded(Math.floor(luck * 2 ** 52) + move)();
  return luck;
}
