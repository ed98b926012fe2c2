import type { Instance } from "./instance.ts";

export function score(instance: Instance, features: Uint8Array, weights: Int16Array): Int32Array {
  const kernel = instance.exports;
  const rows = Math.floor(features.length / weights.length) || 0;
  const address = kernel.openFeatures(rows, weights.length) >>> 0;
  new Int16Array(kernel.memory.buffer, address, weights.length).set(weights);
  instance.bytesAt(kernel.featureRows(), rows * weights.length).set(features.subarray(0, rows * weights.length));
  const scores = kernel.scoreFeatures(rows, weights.length) >>> 0;
  return new Int32Array(kernel.memory.buffer, scores, rows).slice();
}
