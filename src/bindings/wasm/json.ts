import type { Extent } from "../engine.ts";
import { ExtentSlot } from "./exports.ts";
import type { Instance } from "./instance.ts";

/** Most values are short, so the pieces that are copied in start small and grow. Both are whole blocks of 64. */
const FIRST_PIECE = 1 << 10;
const LARGEST_PIECE = 1 << 16;

export function measureValue(instance: Instance, json: Uint8Array, start: number): Extent {
  const kernel = instance.exports;
  kernel.beginValue();
  let end = json.length;
  for (let at = start, size = FIRST_PIECE; at < json.length; at += size, size = Math.min(2 * size, LARGEST_PIECE)) {
    const found = kernel.scanValue(instance.writeBytes(json.subarray(at, at + size)));
    if (found < 0) continue;
    end = at + found;
    break;
  }
  const extent = instance.integersAt(kernel.EXTENT.value, ExtentSlot.count);
  const [depth = 0, values = 0] = [extent[ExtentSlot.depth], extent[ExtentSlot.values]];
  return { end, depth, values, hasNumber: extent[ExtentSlot.hasNumber] === 1 };
}
