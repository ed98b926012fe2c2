import { AnchorKind, Trait, Voice, type Weights } from "./engine.ts";

/** Where each weight lies in the packed form. Lists are indexed by voice, by anchor kind and by a trait's bit. */
export const WeightSlot = {
  halfLife: 0,
  recency: 1,
  anchorCap: 2,
  lineAnchorCap: 3,
  mention: 4,
  voice: 12,
  anchor: 20,
  trait: 32,
  count: 48,
} as const;

function entriesOf<Name extends string>(table: Record<Name, number>): [Name, number][] {
  return Object.entries(table) as [Name, number][];
}

/** Both engines score from this form, so even a weight that is no 32-bit integer is read alike by both. */
export function packWeights(weights: Weights): Int32Array {
  const packed = new Int32Array(WeightSlot.count);
  packed[WeightSlot.halfLife] = Math.max(1, weights.halfLife | 0);
  packed[WeightSlot.recency] = weights.recency;
  packed[WeightSlot.anchorCap] = weights.anchorCap;
  packed[WeightSlot.lineAnchorCap] = weights.lineAnchorCap;
  for (const [name, voice] of entriesOf(Voice)) {
    packed[WeightSlot.mention + voice] = weights.mention[name];
    packed[WeightSlot.voice + voice] = weights.voice[name];
  }
  for (const [name, kind] of entriesOf(AnchorKind)) packed[WeightSlot.anchor + kind] = weights.anchor[name];
  for (const [name, bit] of entriesOf(Trait)) packed[WeightSlot.trait + 31 - Math.clz32(bit)] = weights.trait[name];
  return packed;
}
