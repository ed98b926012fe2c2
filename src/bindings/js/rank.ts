export function score(features: Uint8Array, weights: Int16Array): Int32Array {
  const scores = new Int32Array(Math.floor(features.length / weights.length) || 0);
  for (let row = 0, cell = 0; row < scores.length; row++) {
    let sum = 0;
    for (const weight of weights) sum += weight * (features[cell++] as number);
    scores[row] = sum;
  }
  return scores;
}
