// The front of the pattern network: a sum of the table's rows that a position selects, and a gate. See rl/nets/sparse/.

import { addRows } from "./dense.js";
import { selectLines } from "./lines.js";
import { selectSlots } from "./slots.js";
import { selectWindows } from "./windows.js";

/** Gives a function that fills `inputs`, and adds the direct path's share to `outputs`: logits, then a value. */
export function sparseFront(sparse, inputs, outputs) {
  const { table, width, per_player, most_selected, shared, direct, scales } = sparse;
  const sums = new Float64Array(2 * width);
  const rows = new Int32Array(most_selected);
  const ones = new Float64Array(most_selected).fill(1);
  return (observation, player, legal) => {
    const half = shared ? 0 : player;
    const views = selectViews(sparse, observation, half, legal);
    views.forEach((selected, view) => {
      selected.forEach((row, i) => {
        rows[i] = row + half * per_player;
      });
      rows[0] = player === 0 ? 0 : per_player - 1 + player; // the first row is always the player's own
      addRows(sums.fill(0), table, rows, ones, selected.length);
      for (let j = 0; j < width; j++) inputs[view * width + j] = Math.max(sums[j], 0) * sums[width + j];
    });
    // The game's own numbers follow its board in the observation, and go straight to the dense part.
    scales?.forEach((scale, i) => {
      inputs[views.length * width + i] = observation.at(i - scales.length) / scale;
    });
    if (direct) addDirect(direct, views[0], half * per_player, [...legal, outputs.length - 1], outputs);
  };
}

function selectViews({ lines, windows, state }, observation, half, legal) {
  if (lines) return selectLines(lines, observation);
  return windows ? selectWindows(windows, observation, half, legal) : selectSlots(state, observation);
}

/** The direct path: a pattern adds to a slot for each of its cells, and an output is the sum of its slots. */
function addDirect({ patterns, windows, slots, reads, weights, places, slot_count }, rows, base, wanted, outputs) {
  const totals = new Float64Array(slot_count);
  const each = reads.length / outputs.length;
  for (const row of rows) {
    const pattern = patterns[base + row];
    const window = windows[base + row];
    if (pattern < 0) continue;
    for (let place = 0; place < places; place++) {
      totals[slots[window * places + place]] += weights[pattern * places + place];
    }
  }
  for (const output of wanted) {
    for (let n = 0; n < each; n++) outputs[output] += totals[reads[output * each + n]];
  }
}
