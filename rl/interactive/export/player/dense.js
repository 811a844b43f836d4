// The dense part of a network. A hidden layer's weights have a row for each input, so that an input of 0 costs nothing.
// The last layer's have a row for each output, so that an illegal action costs nothing.

/** sums += factor x that row of `matrix` */
export function addRow(sums, matrix, row, factor) {
  for (let j = 0, width = sums.length, at = row * width; j < width; j++) sums[j] += factor * matrix[at + j];
}

/** relu(the layer's output + `skipped`) */
function throughLayer({ weights, bias }, inputs, skipped) {
  const sums = new Float64Array(bias);
  for (let i = 0; i < inputs.length; i++) if (inputs[i] !== 0) addRow(sums, weights, i, inputs[i]);
  for (let j = 0; j < sums.length; j++) sums[j] = Math.max(sums[j] + (skipped ? skipped[j] : 0), 0);
  return sums;
}

/** Adds the `wanted` ones to `outputs`. If it is `residual`, the layers after the first are blocks of two. */
export function runDense({ hidden, last, residual }, inputs, wanted, outputs) {
  let x = throughLayer(hidden[0], inputs);
  for (let i = 1; i < hidden.length; i += residual ? 2 : 1) {
    x = residual ? throughLayer(hidden[i + 1], throughLayer(hidden[i], x), x) : throughLayer(hidden[i], x);
  }
  for (const output of wanted) {
    let sum = last.bias[output];
    for (let j = 0, at = output * x.length; j < x.length; j++) sum += last.weights[at + j] * x[j];
    outputs[output] += sum;
  }
}
