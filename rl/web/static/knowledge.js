// What the server has said, and the fetching of what it has not.
//
// A question is [path, body], and its answer depends on nothing else. Answers are filed under their question, so a
// late one cannot land in the wrong place.

import { ask } from "./server.js";

const answers = new Map();
const refused = new Set();
const keyOf = JSON.stringify;

export const known = (question) => answers.get(keyOf(question));

export async function learn(question) {
  if (!known(question)) answers.set(keyOf(question), await ask(...question));
}

/** Lets the questions that were refused be asked again. */
export const forgetRefusals = () => refused.clear();

/**
 * Gives a function that asks the first of the `wanted()` questions that has no answer. One request is out at a time,
 * so dragging a slider skips whatever it has already passed.
 */
export function errand(wanted, onAnswer, onRefusal) {
  let busy = false;
  return async () => {
    if (busy) return;
    const question = wanted().find((each) => !known(each) && !refused.has(keyOf(each)));
    if (!question) return;
    busy = true;
    try {
      await learn(question);
    } catch (error) {
      refused.add(keyOf(question));
      onRefusal(error);
    }
    busy = false;
    onAnswer();
  };
}

export const positionQuestion = (moves) => ["position", { moves }];

export const reviewQuestion = (moves) => ["review", { moves }];

export const rollQuestion = (moves, { seed }) => ["roll", { moves, seed }];

/** What the search thinks at its best, with no clock, and one simulation at a time. */
export function searchQuestion(about, moves, { simulations, checkpoint }) {
  return ["thought", { moves, simulations: simulations ?? about.simulations, checkpoint }];
}

/** What the network plays. */
export function replyQuestion(about, moves, { simulations, checkpoint, level }, seed) {
  const body = { moves, simulations, checkpoint, level };
  if (level < about.levels) body.seed = seed;
  return ["search", body];
}

/** Minimax's best answer so far as `exact`, and the `next` question if more effort could add to it. */
export function solution(moves, efforts) {
  let exact;
  for (let effort = 0; effort < efforts; effort++) {
    const next = ["exact", { moves, effort }];
    if (!known(next)) return { exact, solving: true, next, effort };
    exact = known(next);
    if (!Object.values(exact.verdicts).includes(null)) break;
  }
  return { exact, solving: false };
}
