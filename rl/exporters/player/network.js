// The network: a front, which turns an observation into inputs, and then the dense part. See rl/nets/.

import { unpack } from "./arrays.js";
import { makeDense } from "./dense.js";
import { sparseFront } from "./sparse.js";

/**
 * Gives a function from a flat observation, the mover and the legal actions to {logits by action, value}.
 * Where each seat has a value of its own, it also gives all those `values`, counted from the mover.
 */
export function makeNetwork(packed) {
  const { dense, one_hot: oneHot, sparse, swap, values: seats } = unpack(packed);
  const runDense = makeDense(dense);
  const [first] = dense.hidden;
  const inputs = new Float64Array(first.weights.length / first.bias.length);
  const outputs = new Float64Array(dense.last.bias.length);
  const actions = outputs.length - seats;
  const valuePlaces = Array.from({ length: seats }, (_, seat) => actions + seat);
  const front = sparse ? sparseFront(sparse, inputs, outputs.subarray(0, actions + 1)) : plainFront(oneHot, inputs);
  const run = (observation, player, legal) => {
    const wanted = [...legal, ...valuePlaces];
    for (const output of wanted) outputs[output] = 0;
    front(observation, player, legal);
    runDense(inputs, wanted, outputs);
    const values = valuePlaces.map((place) => Math.tanh(outputs[place]));
    const answer = { logits: outputs, value: values[0] }; // the next call overwrites these logits
    return seats > 1 ? { ...answer, values } : answer;
  };
  // Where the colours can be swapped, the second player's positions are turned, and their logits turned back.
  return (observation, player, legal) => {
    if (!swap || !player) return run(observation, player, legal);
    const turned = Array.from(swap.observation, (place) => observation[place]);
    const { logits, value } = run(
      turned,
      player,
      Array.from(legal, (action) => swap.actions[action]),
    );
    return { logits: Float64Array.from(swap.actions, (action) => logits[action]), value };
  };
}

/** The numbers and the mover. A one-hot network scales the numbers, and adds an input for each value that they take. */
function plainFront(oneHot, inputs) {
  return (observation, player) => {
    observation.forEach((number, i) => {
      inputs[i] = oneHot ? number / oneHot.scales[i] : number;
    });
    oneHot?.places.forEach((place, i) => {
      inputs[observation.length + i] = Math.fround(observation[place]) === oneHot.values[i] ? 1 : 0;
    });
    inputs[inputs.length - 1] = player;
  };
}
