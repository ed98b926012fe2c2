const MULTIPLIERS = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f];

/**
 * 32 hex digits for a list of texts. Sinks store these, so the result must never change. It tells cuts apart
 * and guards nothing, and the platform's own digests are asynchronous.
 */
export function hashOf(texts: readonly string[]): string {
  const lanes = MULTIPLIERS.map((multiplier) => {
    let lane = multiplier;
    for (const text of texts) {
      for (let at = -1; at < text.length; at++) {
        lane = Math.imul(lane ^ (at < 0 ? text.length : text.charCodeAt(at)), multiplier);
        lane ^= lane >>> 15;
      }
    }
    return (lane >>> 0).toString(16).padStart(8, "0");
  });
  return lanes.join("");
}
