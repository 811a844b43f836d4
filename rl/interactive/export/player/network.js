// The network: a front, which turns an observation into inputs, and then the dense part. See rl/nets/.

import { unpack } from "./arrays.js";
import { addRow, runDense } from "./dense.js";
import { selectLines } from "./lines.js";
import { selectWindows } from "./windows.js";

/** Gives a function from a flat observation, the mover and the legal actions to {logits, value}, by action. */
export function makeNetwork(packed) {
  const { dense, one_hot: oneHot, sparse } = unpack(packed), count = dense.last.bias.length;
  return (observation, player, legal) => {
    const outputs = new Float64Array(count), wanted = [...legal, count - 1];
    let inputs;
    if (sparse) {
      const views = (sparse.lines ? selectLines : selectWindows)(sparse.lines ?? sparse.windows, observation, player, legal);
      if (sparse.direct) addDirect(sparse.direct, views[0], player * sparse.per_player, wanted, outputs);
      const extras = Array.from(sparse.scales ?? [], (scale, i) => observation.at(i - sparse.scales.length) / scale);
      inputs = [...views.flatMap((rows) => sumAndGate(sparse, rows, player)), ...extras];
    } else inputs = [...(oneHot ? withLevels(oneHot, observation) : observation), player];
    runDense(dense, inputs, wanted, outputs);
    return { logits: outputs, value: Math.tanh(outputs[count - 1]) };
  };
}

/** The numbers, scaled, and then an input for each value that some place is known to take. */
function withLevels({ places, values, scales }, observation) {
  const hot = Array.from(places, (place, i) => (Math.fround(observation[place]) === values[i] ? 1 : 0));
  return [...observation.map((number, i) => number / scales[i]), ...hot];
}

/** relu(first half) x second half, of the sum of these rows in the player's half of the table. */
function sumAndGate({ table, width, per_player }, rows, player) {
  const sums = new Float64Array(2 * width), gated = [];
  for (const row of rows) addRow(sums, table, player * per_player + row, 1);
  for (let j = 0; j < width; j++) gated.push(Math.max(sums[j], 0) * sums[width + j]);
  return gated;
}

/** The direct path: a pattern adds to a slot for each of its cells, and an output is the sum of its slots. */
function addDirect({ patterns, windows, slots, reads, weights, places, slot_count }, rows, base, wanted, outputs) {
  const totals = new Float64Array(slot_count), each = reads.length / outputs.length;
  for (const row of rows) {
    const pattern = patterns[base + row], window = windows[base + row];
    for (let place = 0; pattern >= 0 && place < places; place++) totals[slots[window * places + place]] += weights[pattern * places + place];
  }
  for (const output of wanted) for (let n = 0; n < each; n++) outputs[output] += totals[reads[output * each + n]];
}
